"""The reader of DWARF against llvm-symbolizer and libdw, on what real tools write; and on the
same with damage. LARGE=1 damages 20,000 sections in place of 300; ci/real-programs runs that.
"""
import json
import os
import re
import resource
import subprocess
from collections import Counter
from random import Random

from command import BUILD, SOURCE, TestCase, capped, content, main, needs, reports, rules, run
from damage.mutations import OF_BINARY
from memprof_files import dump, mib

# It needs no headers, so it builds for any machine.
SHARED = """
namespace store {
extern volatile int sink;
struct Shelf {
    int items[4];
    int sum(int count) const;
    __attribute__((always_inline)) void put(int at) { items[at & 3] = sink; sink = at; }
};
template <typename T> static inline T twice(T value) { sink = value; return value + sink; }
__attribute__((cold, noinline)) void complain(int code);
}
"""
SOURCES = {
    "shelf.cpp": SHARED + """
volatile int store::sink;
void store::complain(int code) { sink = twice(code); }
int store::Shelf::sum(int count) const {
    int total = 0;
    for (int i = 0; i < count; i++) {
        if (items[i & 3] < 0) { complain(twice(i)); sink = total; }
        total += twice(items[i & 3]);
    }
    return total;
}
int unused(int value) { return store::twice(value) + store::twice<char>(value); }
""",
    "main.cpp": SHARED + """
int main() {
    static store::Shelf shelf;
    auto fill = [](int count) { while (count--) shelf.put(store::twice(count)); };
    fill(store::sink);
    return shelf.sum(store::sink);
}
"""}
RUST = """
#[inline(always)] fn weigh(word: &str) -> usize { word.bytes().filter(|b| *b > 99).count() }
fn main() { std::process::exit(std::env::args().map(|a| weigh(&a)).sum::<usize>() as i32) }
"""
ALONE = ["-nostdlib", "-static", "-fno-exceptions", "-Wl,-e,main"]
LLD = "-fuse-ld=lld-22"
DISCARD = ["-ffunction-sections", "-Wl,--gc-sections"]
MOST_ADDRESSES = 4000
DAMAGED_SECTIONS = 20000 if os.environ.get("LARGE") == "1" else 300


class WithSources(TestCase):
    def setUp(self):
        super().setUp()
        for name, text in SOURCES.items():
            (self.folder / name).write_text(text)

    def tool(self, *arguments, **options):
        return subprocess.run(list(map(str, arguments)), cwd=self.folder, stdout=subprocess.PIPE,
                              text=True, check=True, **options).stdout


@needs("llvm-symbolizer-22")
class Producers(WithSources):
    def addresses_in(self, binary):
        """Of its code, one to a line."""
        size, start = (int(number, 16) for number in re.search(
            r"[._]text +(\w+) (\w+)", self.tool("llvm-objdump-22", "-h", binary)).groups())
        step = size // MOST_ADDRESSES + 1
        return "".join(f"{address:#x}\n" for address in range(start, start + size, step))

    def assert_agrees(self, binary="program", libdw_reads_it=True):
        addresses = self.addresses_in(binary)
        counts, *ours = self.tool(BUILD / "bin/frames", binary, input=addresses).splitlines()
        if libdw_reads_it:
            entries = self.tool("llvm-dwarfdump-22", "--debug-info", binary).partition(
                ".debug_types contents")[0]
            self.assertEqual(counts, f"{len(re.findall(r'(?m)^0x.*: +DW_TAG_', entries))} 0")
        # Without symbols, since it would prefer their names.
        if binary == "program":
            self.tool("llvm-objcopy-22", "--strip-all", "--keep-section=.debug_*", "--wildcard",
                      binary)
        theirs = self.tool("llvm-symbolizer-22", "--obj", binary, "--no-demangle",
                           "--output-style=JSON", input=addresses).splitlines()
        for line, answer in zip(ours, map(json.loads, theirs), strict=True):
            expected = "".join("{FunctionName}\t{StartLine}\t{Line}\t{Column}\t".format(**frame)
                               for frame in answer["Symbol"]
                               if frame["FunctionName"] or len(answer["Symbol"]) > 1)
            self.assertEqual(line, expected, answer["Address"])
        self.assertTrue(any(line.count("\t") > 4 for line in ours), "nothing was inlined")

    def assert_builds_agree(self, compiler, *builds, **options):
        for flags in builds:
            with self.subTest(flags):
                self.tool(compiler, "-O2", "-g", *ALONE, *flags, *SOURCES, "-o", "program")
                self.assert_agrees(**options)

    def test_gcc(self):
        self.assert_builds_agree(
            "g++", ["-gdwarf-2"], ["-gdwarf-3", "-gstrict-dwarf"], ["-gdwarf-4", "-flto"],
            ["-gdwarf-5", "-flto", "-gz"], ["-gdwarf-5", "-gdwarf64", *DISCARD],
            ["-gdwarf-4", "-fdebug-types-section"], ["-gdwarf-5", "-fdebug-types-section", "-O0"])

    @needs("clang-22", "ld.lld-22")
    def test_clang_22(self):
        self.assert_builds_agree(
            "clang-22", ["-gdwarf-2"], ["-gdwarf-3", "-gdwarf64"], ["-gdwarf-4", LLD, *DISCARD],
            ["-gdwarf64", "-flto", LLD], ["-flto=thin", LLD, "-gz=zstd"],
            ["-fdebug-types-section", LLD, *DISCARD], ["-fbasic-block-sections=all"])

    @needs("clang-22")
    def test_an_address_with_an_addend(self):
        self.assert_builds_agree("clang-22", ["-mllvm", "-minimize-addr-in-v5=Form"],
                                 libdw_reads_it=False)

    @needs("clang-22", "ld.lld-22")
    def test_other_machines(self):
        self.assert_builds_agree("clang-22", *(
            [f"--target={machine}-linux-gnu", LLD, *flags] for machine, *flags in (
                ("powerpc", "-gdwarf-2"), ("powerpc", "-gz"), ("s390x", "-gdwarf64"),
                ("i386", "-gdwarf-4", *DISCARD), ("i386", *DISCARD), ("aarch64", "-flto"),
                ("riscv64",))))

    @needs("clang-22", "ld.lld-22")
    def test_addresses_of_two_bytes(self):
        self.tool("clang-22", "--target=avr", "-mmcu=atmega328", "-w", "-O2", "-g", "-c", *SOURCES)
        self.tool("ld.lld-22", "-e", "main", "--unresolved-symbols=ignore-all", "--image-base=0",
                  "-Ttext=0x400", "shelf.o", "main.o", "-o", "program")
        self.assert_agrees(libdw_reads_it=False)

    @needs("clang-14", "clang-16")
    def test_older_clangs(self):
        for compiler in ("clang-14", "clang-16"):
            self.assert_builds_agree(compiler, ["-gdwarf-4"], ["-gdwarf-5", *DISCARD])

    @needs("rustc")
    def test_rustc(self):
        (self.folder / "main.rs").write_text(RUST)
        self.tool("rustc", "-g", "-O", "main.rs", "-o", "program")
        self.assert_agrees()

    def test_a_file_of_only_debug_information(self):
        self.tool("g++", "-O2", "-g", *ALONE, *SOURCES, "-o", "program")
        self.tool("objcopy", "--only-keep-debug", "--compress-debug-sections=zstd", "program")
        self.assert_agrees()

    @needs("clang-22", "ld64.lld-22", "dsymutil-22")
    def test_dsymutil(self):
        for version in (4, 5):
            with self.subTest(version):
                self.tool("clang-22", "--target=arm64-apple-macos13", "-O2", f"-gdwarf-{version}",
                          "-fno-exceptions", "-c", *SOURCES)
                self.tool("ld64.lld-22", "-arch", "arm64", "-platform_version", "macos", 13, 13,
                          "-dead_strip", "shelf.o", "main.o", "-o", "program")
                self.tool("dsymutil-22", "program")
                self.assert_agrees("program.dSYM/Contents/Resources/DWARF/program")


class Bitmaps(TestCase):
    def test_they_are_those_of_a_build_without_correlation(self):
        """The files are from two builds of corpus/coverage/programs/vote.c by clang 23."""
        files = SOURCE / "regress/accidents"
        ours, plain = self.folder / "ours", self.folder / "plain"
        run("merge", files / "bitmaps-23.profraw", "--binary", files / "bitmaps-23.debug", "-o",
            ours, check=True)
        run("merge", files / "bitmaps-23-plain.profraw", "-o", plain, check=True)
        expected = content(plain)["functions"]
        self.assertEqual(sum(any(function.get("bitmap", b"")) for function in expected), 2)
        self.assertEqual(content(ours)["functions"], expected)


@needs("clang-22", "ld.lld-22")
class Damage(WithSources):
    def build(self, compiler, *flags):
        self.tool(compiler, "-O2", "-g", *flags, *SOURCES, "-o", "program")
        return (self.folder / "program").read_bytes()

    def with_heap_profile(self, compiler, *flags):
        """The dump has allocations all over the code."""
        program = self.build(compiler, *ALONE, "-Wl,--build-id=0x" + "01" * 20, *flags)
        start, size = (int(number, 16) for number in re.search(
            r"LOAD +\S+ (\S+) \S+ \S+ (\S+) R E", self.tool("readelf", "-lW", "program")).groups())
        stacks = list(enumerate(range(start + 1, start + size, 5)))
        profile = dump([mib(n) for n, _ in stacks], stacks, [(start, start + size, 20)])
        return program, self.debug_sections(), profile

    def with_counters(self):
        program = self.build("clang-22", "-fprofile-generate", "-mllvm",
                             "-profile-correlate=debug-info")
        self.tool("./program", env={"LLVM_PROFILE_FILE": "counts"})
        return program, self.debug_sections(), (self.folder / "counts").read_bytes()

    def debug_sections(self):
        """The start and size of each that is read."""
        found = re.findall(r"\.debug_(?:info|abbrev|line\w*|str\w*|addr|ranges|rnglists) "
                           r"+\w+ +\w+ (\w+) (\w+)", self.tool("readelf", "-SW", "program"))
        return [(int(start, 16), int(size, 16)) for start, size in found]

    def outcome(self, program, profile):
        """The first rule of a conversion, which may take two seconds."""
        (self.folder / "program").write_bytes(program)
        (self.folder / "profile").write_bytes(profile)
        written = reports("convert", "profile", "--binary", "program", "--to=instr-indexed", "-o",
                          "out", cwd=self.folder, **capped(resource.RLIMIT_CPU, 2))
        self.assertEqual(len(written), 1, "there is no verdict")
        return [*rules(written[0]), "none"][0]

    def test_each_damaged_section_gets_a_verdict(self):
        subjects = [self.with_heap_profile("g++", "-gdwarf-4"),
                    self.with_heap_profile("g++", "-gdwarf-5", "-flto"),
                    self.with_heap_profile("clang-22", "-gdwarf64", *DISCARD),
                    self.with_heap_profile("clang-22", "-flto", LLD), self.with_counters()]
        for program, _, profile in subjects:
            self.assertEqual(self.outcome(program, profile), "none")
        outcomes = Counter()
        for seed in range(DAMAGED_SECTIONS):
            random = Random(seed)
            program, sections, profile = random.choice(subjects)
            start, size = random.choice(sections)
            damaged = section = program[start:start + size]
            while damaged == section:
                for _ in range(random.choice([1, 1, 2, 4])):
                    damaged = random.choice(OF_BINARY)(random, damaged)[:size].ljust(size, b"\0")
            with self.subTest(seed=seed):
                changed = program[:start] + damaged + program[start + size:]
                outcomes[self.outcome(changed, profile)] += 1
        print(dict(outcomes))
        self.assertLessEqual({"none", "dwarf.damaged"}, set(outcomes))


if __name__ == "__main__":
    main()
