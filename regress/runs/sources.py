"""Writes a small project from a seed. It includes no system header, so that it compiles quickly."""
from dataclasses import dataclass, replace
from enum import Enum
from random import Random


class Edit(Enum):
    """How a later revision differs from the first."""
    NONE = "none"
    CONSTANT = "a constant"
    BRANCH = "a branch in a function that runs"
    UNRUN = "a branch in a function that never runs"
    RENAME = "a function's name"
    ADDITION = "a new function"
    PATH = "the sources' folder"
    SETTINGS = "cargo's settings"


@dataclass(frozen=True)
class Syntax:
    """Statements that change `n`. K is a small constant, and CALLEE an earlier function."""
    statements: tuple[str, ...]
    indirect_call: str
    new_branch: str
    function: str
    local: str
    exported: str
    rarely: str


C = Syntax(
    statements=("if (n % K == 1)\n        n += 3;\n    else\n        sink = n;",
                "for (unsigned i = 0; i < n % K; i++)\n        sink += i;",
                "if (n % K && n & 4)\n        sink = K;",
                "switch (n % K) {\n    case 0: sink = 1; break;\n    case 1: return n;\n    }",
                "if (n % K != 2)\n        n += CALLEE(n + K);",
                "__builtin_memset(buffer, K, n % 3 ? 8 : n % 64);",
                "if (hook)\n        n += hook(n);",
                "n += shared_mix(n) + shared_pick(n % K);"),
    indirect_call="unsigned (*volatile call)(unsigned) = n % K ? CALLEE : shared_mix;\n"
                  "    n += call(n);",
    new_branch="while (sink % 97 == 1)\n        sink++;",
    function="__attribute__((noinline)) unsigned NAME(unsigned n) {\n    BODY\n    return n;\n}\n",
    local="static ", exported="", rarely="if (n == 1234567)\n        n = CALLEE(n);")

RUST = Syntax(
    statements=("if n % K == 1 {\n        n += 3;\n    } else {\n        black_box(n);\n    }",
                "for i in 0..n % K {\n        black_box(i);\n    }",
                "if n % K > 0 && n & 4 > 0 {\n        black_box(K);\n    }",
                "match n % K {\n        0 => return n,\n        _ => n += 1,\n    }",
                "if n % K != 2 {\n        n += CALLEE(n + K) % 99;\n    }",
                "n += shared_mix(n) + shared_pick(n as u8) + shared_pick(n);"),
    indirect_call="n += black_box(CALLEE as fn(u32) -> u32)(n) % K;",
    new_branch="while black_box(n) % 97 == 1 {\n        n += 1;\n    }",
    function="fn NAME(mut n: u32) -> u32 {\n    BODY\n    n\n}\n",
    local="#[inline(never)] ", exported="#[inline(never)] pub ",
    rarely="if black_box(n) == 1234567 {\n        n = CALLEE(n);\n    }")

DECLARATIONS = """extern volatile unsigned sink;
extern char buffer[64];
extern unsigned (*hook)(unsigned);
"""
HEADERS = {
    "c": """static inline unsigned shared_mix(unsigned n) { return n % 3 ? n ^ 5 : n / 3; }
static inline unsigned shared_pick(unsigned n) { return n > 1; }
static inline unsigned shared_unused(unsigned n) { return n ? 1 : 2; }
""",
    "cpp": """inline unsigned shared_mix(unsigned n) { return n % 3 ? n ^ 5 : n / 3; }
template <class T> T larger(T a, T b) { return a > b ? a : b; }
inline unsigned shared_pick(unsigned n) { return larger(n, 2u) + larger<char>(n, 1); }
inline unsigned shared_unused(unsigned n) { return n ? 1 : 2; }
"""}
RUST_PRELUDE = """#![allow(unused)]
use std::hint::black_box;
#[inline] fn shared_mix(n: u32) -> u32 { if n % 3 > 0 { n ^ 5 } else { n / 3 } }
fn shared_pick<T: Into<u32>>(n: T) -> u32 { if n.into() > 40 { 1 } else { 2 } }
"""
RUST_MAIN = """fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    for n in 0..line.trim().parse().unwrap() { std::hint::black_box(program::core_entry(n)); }
}
"""
RUST_TEST = """#[test] fn NAME() {
    for n in 0..std::env::var("ROUNDS").unwrap().parse().unwrap() { CRATE::core_entry(n + 1); }
}
"""


def functions_of(unit: str, syntax: Syntax, random: Random, edit: Edit) -> str:
    """UNIT_entry runs all the functions but two."""
    def define(linkage: str, name: str, body: list[str]) -> str:
        return linkage + syntax.function.replace("NAME", name).replace("BODY", "\n    ".join(body))

    names = [f"{unit}_{number}" for number in range(random.randint(2, 5))]
    if edit == Edit.RENAME:
        names[-1] += "_renamed"
    text = ""
    for number, name in enumerate(names):
        body = [statement.replace("K", str(random.randint(3, 9)))
                .replace("CALLEE", random.choice(names[:number] or ["shared_mix"]))
                for statement in random.sample(syntax.statements, random.randint(1, 3))]
        is_edited = edit == Edit.BRANCH and number == 0
        linkage = random.choice([syntax.local, syntax.exported]) if number else syntax.local
        text += define(linkage, name, [syntax.new_branch] * is_edited + body)
    if edit == Edit.ADDITION:
        names.append(f"{unit}_added")
        text += define(syntax.exported, names[-1], [syntax.new_branch])
    text += define(syntax.exported, f"{unit}_unrun",
                   ["n += 1;"] + [syntax.new_branch] * (edit == Edit.UNRUN))
    text += define(syntax.exported, f"{unit}_unused", ["n += 2;"])
    return text + define(syntax.exported, f"{unit}_entry", [
        f"n += {1 + (edit == Edit.CONSTANT)};", syntax.rarely.replace("CALLEE", f"{unit}_unrun"),
        *(f"n += {name}(n) % 7;" for name in names)])


def main_calling(units: list[str], tests: int, callback: str) -> str:
    """It reads the number of rounds, and leaves the libraries idle if that is 1.

    Programs with as many `tests` share their `main`'s hash."""
    return "".join([
        "#ifdef __cplusplus\nextern \"C\"\n#endif\nint scanf(const char *, ...);\n",
        "volatile unsigned sink;\nchar buffer[64];\nunsigned (*hook)(unsigned);\n",
        *(f"unsigned {unit}_entry(unsigned);\n" for unit in units),
        "int main(void) {\n    unsigned rounds = 0;\n    scanf(\"%u\", &rounds);\n",
        "    if (sink == 5)\n        sink = 6;\n" * tests,
        f"    hook = {callback};\n    for (unsigned n = 1; n < rounds; n++) {{\n",
        *(f"        sink = {unit}_entry(n);\n" for unit in units), "    }\n    return 0;\n}\n"])


@dataclass(frozen=True)
class Sources:
    """Programs, and their static library `core` or shared library `plugin`, or both."""
    seed: int
    language: str
    programs: tuple[str, ...]
    libraries: tuple[str, ...]
    edited_unit: str
    has_equal_mains: bool
    has_indirect_calls: bool

    def files(self, edit: Edit) -> dict[str, bytes]:
        texts = self.rust_files(edit) if self.language == "rust" else self.c_files(edit)
        return {name: text.encode() for name, text in texts.items()}

    def functions(self, unit: str, syntax: Syntax, edit: Edit) -> str:
        if self.has_indirect_calls:
            syntax = replace(syntax, statements=(*syntax.statements, syntax.indirect_call))
        return functions_of(unit, syntax, Random(f"{self.seed} {unit}"),
                            edit if unit == self.edited_unit else Edit.NONE)

    def c_files(self, edit: Edit) -> dict[str, str]:
        folder = "moved" if edit == Edit.PATH else "src"
        files = {f"{folder}/shared.h": DECLARATIONS + HEADERS[self.language]}
        for unit in self.libraries + self.programs:
            text = '#include "shared.h"\n' + self.functions(unit, C, edit)
            if unit in self.programs:
                text += main_calling([*self.libraries, unit],
                                     0 if self.has_equal_mains else self.programs.index(unit),
                                     "shared_mix" if self.has_indirect_calls else "0")
            files[f"{folder}/{unit}.{self.language}"] = text
        return files

    def rust_files(self, edit: Edit) -> dict[str, str]:
        """A package whose program has no tests, perhaps with a build script and outside tests."""
        random = Random(self.seed)
        settings = f"debug = false\ncodegen-units = {2 if edit == Edit.SETTINGS else 1}\n"
        files = {
            "Cargo.toml": '[package]\nname = "program"\nversion = "0.1.0"\nedition = "2021"\n'
                          f"[workspace]\n[profile.dev]\n{settings}incremental = false\n"
                          f"[profile.release]\n{settings}opt-level = 1\n",
            "src/lib.rs": RUST_PRELUDE + self.functions("core", RUST, edit)
            + RUST_TEST.replace("NAME", "inside").replace("CRATE", "crate"),
            "src/main.rs": RUST_MAIN}
        if random.random() < 0.7:
            files["build.rs"] = "fn main() {}\n"
        if random.random() < 0.5:
            files["tests/outside.rs"] = (RUST_TEST.replace("NAME", "outside")
                                         .replace("CRATE", "program"))
        return files


def choose_sources(seed: int, language: str, may_have_equal_mains: bool) -> Sources:
    random = Random(f"sources {seed}")
    has_indirect_calls = random.random() < 0.6
    if language == "rust":
        return Sources(seed, language, ("program",), ("core",), "core", False, has_indirect_calls)
    programs = ("app", "tool")[:random.choice([1, 1, 2])]
    libraries = random.choice([("core",), ("plugin",), ("core", "plugin")])
    return Sources(seed, language, programs, libraries, random.choice(programs + libraries),
                   may_have_equal_mains and random.random() < 0.5, has_indirect_calls)


# Programs that are no part of a project, but leave their shards beside its own.
BYSTANDERS = {
    "launcher": 'int execl(const char *, const char *, ...);\n'
                'int main(void) { return execl("/bin/true", "true", (char *)0); }\n',
    "generator": "static int cell(int n) { return n % 3 ? n : -n; }\n"
                 "int main(int count, char **words) {\n"
                 "    do count += cell(*words[0]) != 0; while (count < 9);\n    return 0;\n}\n",
    "testless": "static inline int unused(void) { return 1; }\n"
                "__attribute__((no_profile_instrument_function)) int main(void) { return 0; }\n",
    # Its profile is longer than a buffer of stdio, and its workers all end at one moment.
    "server": "int fork(void), pipe(int *), close(int), wait(int *);\n"
              "long read(int, void *, unsigned long);\n"
              + "".join(f"int handler{n}(int x) {{ return x + {n}; }}\n" for n in range(150))
              + """int main(void) {
    int ends[2], is_worker = 0;
    pipe(ends);
    for (int i = 0; i < 3 && !is_worker; i++) is_worker = !fork();
    close(ends[1]);
    read(ends[0], ends, 1);
    while (wait(0) > 0) {}
    return handler0(0);
}
"""}
