"""Readable names: those of real compilers against llvm-cxxfilt, and hostile ones."""
import os
import re
import subprocess
import time

import command
from command import needs, reports, rules, run

CXX = """
namespace shapes {
struct Shape { virtual int area(int scale) const = 0; };
struct Square : Shape { int area(int scale) const override { return scale * scale; } };
template <class... Sizes> int sum(Sizes... sizes) { return (sizes + ...); }
}
static int hidden(const shapes::Shape &shape, int times) {
    int total = 0;
    for (int i = 0; i < times; i++) total += EXTRA + shape.area(i);
    return total;
}
int main() { return hidden(shapes::Square(), shapes::sum(1, 2L, 'c')) < 0; }
"""
CONSTRAINED = """
namespace ns {
template <class T> concept Small = sizeof(T) < 8;
template <Small T> T twice(T t) { return 2 * t; }
template <auto N> int value() { return N; }
template <class T> struct Box {
    template <class U, decltype(sizeof(U)) = sizeof(T), U = U()> void put(U) {}
    T get() requires Small<T> { return 0; }
};
}
int main() { ns::Box<int> box; box.put(1); return ns::twice(box.get()) + ns::value<3>(); }
"""
RUST = """
mod größe { pub struct Meter(pub u32); impl Meter { pub fn twice(&self) -> u32 { 2 * self.0 } } }
fn first<T: Copy>(items: &[T]) -> T { items[0] }
fn main() { std::process::exit((größe::Meter(first(&[0])).twice()) as i32) }
"""


def output_of(*arguments, **options):
    return subprocess.run(arguments, check=True, capture_output=True, text=True, **options).stdout


def by_llvm(name):
    file, separator, symbol = name.rpartition(";")
    return file + separator + output_of("llvm-cxxfilt-22", symbol).strip()


def listed(path):
    [report] = reports("info", "--top", 1000, path)
    return {function["name"]: function.get("readable_name", function["name"])
            for function in report["hottest"]}


def found(path, name):
    [report] = reports("info", "--function", name, path)
    return [function["readable_name"] for function in report["functions"]]


def text_of(*arguments):
    return " ".join(run(*arguments).stdout.decode().split())


@needs("clang++-22", "llvm-cxxfilt-22")
class RealNames(command.InFolder):
    def train(self, name, extra="0"):
        (self.folder / "a.cc").write_text(CXX)
        output_of("clang++-22", "-fprofile-generate", "-mllvm", "-disable-preinline",
                  f"-DEXTRA={extra}", "a.cc", "-o", name)
        output_of(f"./{name}", env={"LLVM_PROFILE_FILE": f"{name}.profraw"})
        return f"{name}.profraw"

    def test_cxx(self):
        old, new = self.train("old"), self.train("new", "(i % 2 ? i : times)")
        names = listed(old)
        self.assertEqual(names, {name: by_llvm(name) for name in names})
        [stored] = (name for name in names if "hidden" in name)
        hidden, area = "a.cc;hidden(shapes::Shape const&, int)", "shapes::Square::area(int) const"
        self.assertEqual(names[stored], hidden)

        self.assertEqual(found(old, stored), [hidden])
        for name in area, "Square::area", "4area":
            self.assertEqual(found(old, name), [area])
        for arguments in (("info", "--top", 9, old), ("info", "--function", "hidden(", old),
                          ("diff", old, new), ("--binary", "new", "--allow-other-builds", old),
                          (old, new), ("--format", "github", old, new),
                          ("--format", "junit", "--strict", old, new)):
            with self.subTest(arguments):
                self.assertIn("a.cc;hidden(shapes::Shape const", text_of(*arguments))
                self.assertNotIn("_Z", text_of(*arguments))
                self.assertIn(stored, text_of(*arguments, "--no-demangle"))
                self.assertNotIn("shapes::", text_of(*arguments, "--no-demangle"))

        self.assertIn(f"calls {area}", text_of("info", "--function", stored, old))
        [finding] = reports("--strict", "--no-demangle", old, new)[-1]["findings"]
        self.assertIn(f'"{stored}"', finding["message"])
        self.assertEqual(finding["readable_message"], finding["message"].replace(stored, hidden))

    def test_what_libiberty_cannot_read_is_readable_at_its_start(self):
        (self.folder / "a.cc").write_text(CONSTRAINED)
        code = output_of("clang++-22", "-std=c++20", "-S", "-emit-llvm", "a.cc", "-o", "-")
        path = write_profile(self.folder, re.findall(r"(?m)^define .*@(_Z\w+)", code))
        names = listed(path)
        self.assertEqual(len(names), 4)
        for stored, readable in names.items():
            self.assertIn(readable.removesuffix(f"... ({stored})"), by_llvm(stored))
        for name in "ns::twice", "ns::Box<int>::put", "ns::Box<int>::get", "ns::value":
            self.assertEqual(len(found(path, name)), 1, name)

    @needs("rustc")
    def test_both_schemes_of_rust(self):
        """Its objects say what the symbols are, so no runtime for profiles is needed."""
        (self.folder / "a.rs").write_text(RUST)
        for scheme in "legacy", "v0":
            output_of("rustc", "--emit=llvm-ir", "-Zunstable-options", "a.rs",
                      f"-Csymbol-mangling-version={scheme}",
                      env={**os.environ, "RUSTC_BOOTSTRAP": "1"})
            code = (self.folder / "a.ll").read_text()
            symbols = re.findall(r'(?m)^define .*@"?(_[RZ][\w$.]+)', code)
            names = listed(write_profile(self.folder, symbols))
            self.assertTrue({"a::first", "a::first::<u32>"} & {*names.values()})
            self.assertFalse([name for name in names.values() if name.startswith("_")])
            if scheme == "v0":
                self.assertIn("<a::größe::Meter>::twice", names.values())
                self.assertEqual(names, {name: by_llvm(name) for name in names})


def write_profile(folder, names):
    path = folder / "names.proftext"
    path.write_text("".join(f"{name}\n1\n1\n{i + 1}\n\n" for i, name in enumerate(names)))
    return path


def doubling(levels, first=0):
    """C++ types, each of which has the one before it twice, from substitution `first` on."""
    def reference(number):
        digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
        return f"S{digits[(number - 1) // 36].strip('0')}{digits[(number - 1) % 36]}_" \
            if number else "S_"
    return "1a" + "".join(f"Fv{2 * reference(first + level)}E" for level in range(levels))


LONG_OUTPUT = "_Z1f" + doubling(60)
SILENT_SEARCH = "_Z1fDpFv" + doubling(60) + "E"
SILENT_LOOP = "_RNvMINtC1a1bFGzzzzzzzzzz_EuEu1f"
DEEP = "_Z1f" + "P" * 1015 + "i"
LARGE_STACK = "_Z1fIiEv" + "1aIE" * 128 + "RT_" * 168


class HostileNames(command.TestCase):
    def test_a_name_past_a_bound_stays_as_it_is(self):
        names = [LONG_OUTPUT, SILENT_SEARCH, SILENT_LOOP, "_Z1f" + "i" * 100000, "_Zbroken"]
        self.assertEqual(listed(write_profile(self.folder, [*names, "_Z1fi"])),
                         {**{name: name for name in names}, "_Z1fi": "f(int)"})

    def test_many_stalling_names_take_a_second(self):
        path = write_profile(self.folder, [f"{i}.c;{SILENT_SEARCH}" for i in range(1000)])
        start = time.monotonic()
        self.assertEqual(found(path, "nothing"), [])
        self.assertLess(time.monotonic() - start, 15)

    def test_threads_have_the_stack_and_the_timer(self):
        for i, name in enumerate([DEEP, LARGE_STACK, SILENT_SEARCH, SILENT_LOOP] * 2):
            (self.folder / f"{i}.proftext").write_text(f"{name}\n1\n1\nx\n")
        results = reports("-j", 4, self.folder)
        self.assertEqual([rules(report) for report in results], 8 * [["text.number"]])

    def test_a_readable_name_is_escaped(self):
        name = "_ZN18$u5b$2J$u20$..warn1f17h0123456789abcdefE"
        path = write_profile(self.folder, [name, "_RNvC1au5a_vin", "_Z6a\x1b\xe9bcv"])
        for output in str(listed(path)), run("info", "--top", 9, path).stdout.decode():
            self.assertNotRegex(output, "[\x1b\u202e]| ::")
        self.assertIn(r"[2J \x3a:warn::f", listed(path)[name])


if __name__ == "__main__":
    command.main()
