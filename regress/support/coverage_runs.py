"""Small programs on which llvm-cov goes wrong, and what builds, runs and reports them."""
import shutil
import subprocess
from collections import Counter
from pathlib import Path

from command import InFolder

SOURCES = {
    "h.h": "inline int used(int x) { return x + 1; }\n"
           "inline int other(int x) { if (x) return 1; return 0; }\n",
    "a.cpp": '#include "h.h"\nint main() { return used(-1); }\n',
    "b.cpp": '#include "h.h"\nint main() { for (;;) return other(0); }\n',
    "a.c": "int main(void) { return 0; }\n",
    "b.c": "int main(void) {\n    return 1 - 1;\n}\n",
    "f.c": "int f(int x) {\n#ifdef A\n  if (x > 1)\n    return 1;\n#else\n  while (x > 5)\n"
           "    x--;\n#endif\n  return 0;\n}\n",
    "main.c": "int f(int); int main(void) { return f(7) * 0; }\n",
    "k.c": "#include <sys/wait.h>\n#include <unistd.h>\nstatic int spawn(void) {\n"
           "  int pid = fork();\n  if (pid >= 0) {\n    if (pid == 0) _exit(0);\n    wait(0);\n"
           "  } else {\n    return -1;\n  }\n  return 0;\n}\n"
           "int main(void) { for (int i = 0; i < 5; i++) spawn(); }\n",
}

# Each has clang's arguments for each of its programs.
PLACEHOLDERS = {"a": ["a.cpp"], "b": ["b.cpp"]}
MAINS = {"a": ["a.c"], "b": ["b.c"]}
VARIANTS = {"a": ["-DA", "f.c", "main.c"], "b": ["f.c", "main.c"]}
NEGATIVE = {"k": ["-fprofile-continuous", "k.c"]}


def records_of(tracefile):
    """The counts of an lcov file, by the last part of the path, the kind of record and its key."""
    counts = Counter()
    for line in tracefile.splitlines():
        kind, _, value = line.partition(":")
        fields = value.split(",")
        if kind == "SF":
            file = Path(value).name
        elif kind == "FNDA":
            counts[file, kind, fields[1]] += int(fields[0])
        elif kind in ("DA", "BRDA"):
            counts[(file, kind, *map(int, fields[:-1]))] += int(fields[-1].replace("-", "0"))
    return dict(counts)


class CoverageRuns(InFolder):
    def build(self, programs, *flags):
        for name, text in SOURCES.items():
            Path(name).write_text(text)
        for name, arguments in programs.items():
            subprocess.run(["clang-22", "-fprofile-instr-generate", "-fcoverage-mapping",
                            "-Wl,--build-id", *flags, *arguments, "-o", name], check=True)

    def build_and_run(self, programs, running=None, flags=(), pattern=""):
        """Leaves shards/NAME.profraw for each, and all.profdata."""
        self.build(programs, *flags)
        shutil.rmtree("shards", ignore_errors=True)
        for name in running or programs:
            subprocess.run([f"./{name}"], check=True,
                           env={"LLVM_PROFILE_FILE": f"shards/{name}{pattern}.profraw"})
        self.merge("all.profdata", "shards")

    def merge(self, output, *inputs):
        subprocess.run(["llvm-profdata-22", "merge", *inputs, "-o", output], check=True)
        return output

    def write_drawn(self, binary, profile):
        Path("drawn").write_bytes(binary)
        Path("drawn.proftext").write_bytes(profile)
        self.merge("all.profdata", "drawn.proftext")

    def llvm_cov(self, profile, *binaries):
        return subprocess.run(
            ["llvm-cov-22", "export", "-format=lcov", "-instr-profile", profile,
             *(f"-object={binary}" for binary in binaries)],
            capture_output=True, text=True, check=True, timeout=60)
