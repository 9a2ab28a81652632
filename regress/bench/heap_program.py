"""Writes a C++ program that allocates along many paths, through the standard containers.

Usage: heap_program.py FOLDER [UNITS]

Each unit is one level of a call graph, and adds about 600 allocation contexts. Some buffers
are never touched, so a compiler that is given the profile finds both cold and warm allocations.
"""
import sys
from pathlib import Path

WIDTH = 12  # functions in each unit

HEADER = """\
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

extern char *volatile sink;

template <int Tag> struct Item {
    std::string name;
    std::vector<long> values;
};

inline char *buffer(unsigned size, bool is_used)
{
    char *bytes = sink = new char[size];
    for (unsigned i = 0; is_used && i < size; i++) {
        sink[i] = 1;
    }
    return bytes;
}
"""

BODIES = [
    "std::vector<Item<TAG>> all; for (int i = 0; i < 3; i++) all.push_back({std::string(40, 'x'),"
    " {1, 2}}); sink = all[0].name.data();",
    "std::map<int, Item<TAG>> all; all[depth].values.resize(9); sink = all[1].name.data();",
    "delete[] buffer(4096, depth % 2); delete[] buffer(512, true);",
    "std::unordered_map<long, Item<TAG>> all; all[depth].name.assign(99, 'y');"
    " sink = all[depth].name.data();",
    "auto one = std::make_shared<Item<TAG>>(); std::function<void()> grow = [one, depth] {"
    " one->values.resize(depth + 1); }; grow(); sink = one->name.data();",
    "std::unique_ptr<char[]> idle(buffer(8192, false)); std::vector<std::string> words(2,"
    " std::string(33, 'z')); sink = words[1].data();",
]


def function(unit: int, index: int, units: int) -> str:
    body = BODIES[(unit + index) % len(BODIES)].replace("TAG", str(unit * WIDTH + index))
    callees = [f"step_{(unit + 1) % units}_{(index * 5 + n) % WIDTH}" for n in range(3)]
    return ("".join(f"void {callee}(int);\n" for callee in callees) +
            f"static void work_{index}(int depth)\n{{\n    {body}\n}}\n"
            f"void step_{unit}_{index}(int depth)\n{{\n    work_{index}(depth);\n" +
            "".join(f"    if (depth > 0) {callee}(depth - 1);\n" for callee in callees) + "}\n")


def write_program(folder: Path, units: int = 20) -> None:
    (folder / "heap.h").write_text(HEADER)
    for unit in range(units):
        (folder / f"unit{unit}.cpp").write_text(
            '#include "heap.h"\n' + "".join(function(unit, i, units) for i in range(WIDTH)))
    roots = [f"step_{unit}_{index}" for unit in range(units) for index in (0, 7)]
    (folder / "main.cpp").write_text(
        "char *volatile sink;\n" + "".join(f"void {root}(int);\n" for root in roots) +
        "int main()\n{\n" + "".join(f"    {root}(4);\n" for root in roots) + "}\n")


if __name__ == "__main__":
    write_program(Path(sys.argv[1]), *map(int, sys.argv[2:]))
