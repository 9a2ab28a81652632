"""Programs for other platforms. None of them can run here, so a twin for this machine, built from
the same source with the same options, writes the profile. Those of Windows are in the corpus."""
import json
import re
import shutil
import subprocess
import unittest
from itertools import product

from command import CASES, SOURCE, TestCase, content, main, reports, rules, run
from recipe import Field

PROGRAMS = SOURCE / "corpus/coverage/programs"
KEPT = SOURCE / "corpus/instr/kept"
VOTE = PROGRAMS / "vote.c"
STACK = [PROGRAMS / "stack_a.cpp", PROGRAMS / "stack_b.cpp"]
FRONT_END, IR = ["-fprofile-instr-generate"], ["-fprofile-generate"]
COVERAGE = [*FRONT_END, "-fcoverage-mapping"]
MCDC = [*COVERAGE, "-fcoverage-mcdc"]
BY_BINARY = ["-mllvm", "-profile-correlate=binary"]
BY_DWARF = ["-g", "-mllvm", "-profile-correlate=debug-info"]
VERSION = "__llvm_profile_raw_version"


@unittest.skipUnless(all(map(shutil.which, ["clang-22", "llvm-cov-22", "lld-22"])),
                     "needs clang, llvm and lld 22")
class Builds(TestCase):
    def tool(self, name, *arguments, **options):
        return subprocess.run([f"{name}-22", *arguments], cwd=self.folder, text=True,
                              capture_output=True, **{"check": True, **options})

    def source(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def compile(self, target, source, *flags):
        built = self.folder / f"{source.stem}-{target}.o"
        self.tool("clang", f"--target={target}", "-fno-exceptions", *flags, "-c", source, "-o",
                  built)
        return built

    def runtime(self, target):
        return self.compile(target, self.source("runtime.c", "int __llvm_profile_runtime;"))

    def run_here(self, *arguments, name="twin"):
        """The profile has no build id, as on Darwin."""
        self.tool("clang", "-fno-exceptions", "-Wl,--build-id=none", *arguments, "-o", name)
        profile = self.folder / f"{name}.profraw"
        subprocess.run([self.folder / name], env={"LLVM_PROFILE_FILE": profile}, check=True)
        return profile

    def merged_by_llvm(self, *arguments):
        self.tool("llvm-profdata", "merge", *arguments, "-o", "llvm.profdata")
        return self.folder / "llvm.profdata"

    def merge(self, profile, *binaries, options=()):
        return run("merge", *options,
                   *(f"--binary={binary}" for binary in binaries), profile, "-o",
                   self.folder / "our.profdata")

    def assert_merges_as(self, expected, profile, *binaries, options=()):
        done = self.merge(profile, *binaries, options=options)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertNotRegex(done.stderr + done.stdout, b"warning|no profile came")
        ours, llvms = (self.tool("llvm-profdata", "merge", "--text", path).stdout
                       for path in ("our.profdata", expected))
        self.assertIn("# Counter Values", llvms)
        self.assertEqual(ours, llvms)

    def llvm_cov_reads(self, binary, *options):
        return self.tool("llvm-cov", "report", "--empty-profile", binary, *options,
                         check=False).returncode == 0


class Windows(Builds):
    def link(self, *flags, machine="x86_64", sources=(VOTE,), options=()):
        target = f"{machine}-windows-msvc"
        objects = [self.compile(target, source, *flags) for source in sources]
        self.tool("lld-link", "/entry:main", "/nodefaultlib", "/out:program.exe", *options,
                  *objects, self.compile(target, PROGRAMS / "msvc_marks.c"))
        return self.folder / "program.exe"

    def test_real_profiles_match_the_records_in_data(self):
        for flags, name in (MCDC, "mcdc"), (["-O2", *IR], "ir"):
            program, profile = self.link(*flags), KEPT / f"llvm22-windows-{name}.profraw"
            self.assertNotIn(".lprfd", self.tool("llvm-objdump", "-h", program).stdout)
            report, = reports("--binary", program, "--max-stale=0", self.merged_by_llvm(profile))
            self.assertEqual((report["findings"], report["binary"]["functions"]["total"]), ([], 3))
            other = SOURCE / "regress/accidents/unrelated.profdata"
            self.assertEqual(run("--binary", program, "--max-stale=0", other).returncode, 1)

    def test_merging_hides_no_record_on_any_machine(self):
        """The last record has value sites, and only zeros follow it."""
        runtime = self.source("value.c", "void __llvm_profile_instrument_target(void) {}")
        last = "int (*p)(void); int main(void) { return p() + p(); }"
        for machine, count in product(["i686", "x86_64", "thumbv7", "aarch64"], [1, 2]):
            target = f"{machine}-windows-msvc"
            calls = self.source("calls.c", "int f(void) { return 1; }" * (count - 1) + last)
            program = self.link(*IR, machine=machine, sources=[calls],
                                options=[self.compile(target, runtime)])
            self.assertEqual(reports(program)[0]["findings"], [])
            self.assertEqual(content(program), content(self.compile(target, calls, *IR)))
            self.assertEqual(len(content(program)["functions"]), count)

    def test_a_correlated_profile_keeps_its_bitmaps(self):
        self.assert_merges_as(self.merged_by_llvm(KEPT / "llvm22-windows-mcdc.profraw"),
                              KEPT / "llvm22-windows-binary-correlated.profraw",
                              self.link(*MCDC, *BY_BINARY))


class Apple(Builds):
    def link(self, name, *flags, arch="arm64", sources=(VOTE,), options=("-fixup_chains",)):
        target = f"{arch}-apple-macos13"
        objects = [self.compile(target, source, *flags) for source in sources]
        self.tool("ld64.lld", "-arch", arch, "-platform_version", "macos", "13", "13", *options,
                  *objects, self.runtime(target), "-o", name)
        if "-g" in flags:
            self.tool("dsymutil", name)
        return self.folder / name

    def test_chained_fixups_give_what_an_ordinary_build_has(self):
        many = self.source("many.c", "".join(
            f"int f{n}(int x) {{ return x > {n} && x % 3; }}" for n in range(300)) +
            "int main(void) { return " + "+".join(f"f{n}(200)" for n in range(300)) + " < 0; }")
        for flags, sources in (MCDC, [many]), (IR, [VOTE]):
            expected = self.merged_by_llvm(self.run_here(*flags, *sources))
            profile = self.run_here(*flags, *BY_BINARY, *sources)
            for arch, options in [("arm64", ["-fixup_chains"]), ("arm64", ["-no_fixup_chains"]),
                                  ("x86_64", ["-fixup_chains", "-dylib"])]:
                with self.subTest(flags=flags, arch=arch, options=options):
                    self.assert_merges_as(expected, profile, self.link(
                        "program", *flags, *BY_BINARY, arch=arch, sources=sources, options=options))

    def test_chaining_changes_nothing_for_inline_functions(self):
        """The twin has these in another order, so its counts go to the wrong ones either way."""
        profile = self.run_here(*COVERAGE, *BY_BINARY, *STACK)
        chained, plain = (self.link(option[1:], *COVERAGE, *BY_BINARY, sources=STACK,
                                    options=[option])
                          for option in ("-fixup_chains", "-no_fixup_chains"))
        run("merge", "--binary", plain, profile, "-o", self.folder / "plain.profdata", check=True)
        self.assert_merges_as("plain.profdata", profile, chained,
                              options=["--ignore=coverage.negative"])

    def test_llvm_finds_the_same_pointers_in_the_built_cases(self):
        """LLVM knows only these two formats, and lld writes only the first."""
        for name in "64", "64-offset":
            listed = self.tool("llvm-objdump", "--macho", "--dyld-info",
                               CASES / f"platforms.chained-{name}").stdout
            targets = [int(target, 16) for target in re.findall(r"rebase +(\w+)", listed)]
            self.assertEqual(sorted(targets), [0x100000400 + 16 * n for n in range(25)])

    def test_a_program_and_its_dsym_are_one_binary(self):
        for flags in IR, FRONT_END:
            (self.folder / "bin").mkdir(exist_ok=True)
            program, profile = self.link("bin/vote", *flags, *BY_DWARF), self.run_here(
                *flags, *BY_DWARF, VOTE)
            dsym = self.folder / "bin/vote.dSYM"
            expected = self.merged_by_llvm("--debug-info", dsym, profile)
            for given in [program, dsym], [dsym, program], [dsym], [program.parent]:
                self.assert_merges_as(expected, profile, *given)
            alone = self.merge(profile, program)
            self.assertEqual(alone.returncode, 1)
            self.assertRegex(alone.stdout, rb"--binary\s+PROGRAM.dSYM")

    def test_a_dsym_beside_a_program_that_needs_none(self):
        for flags in COVERAGE, [*COVERAGE, *BY_BINARY]:
            program, profile = self.link("vote", "-g", *flags), self.run_here(*flags, VOTE)
            report, = reports("--expect=coverage", "--binary", f"{program}.dSYM", "--binary",
                              program, profile)
            self.assertEqual((report["findings"], report["binary"]["matches"]), ([], True))
            report, = reports("--binary", f"{program}.dSYM", profile)
            self.assertIn("only a .dSYM", report["findings"][0]["message"])

    def test_a_universal_program_and_its_dsym(self):
        slices = [self.link(arch, *IR, *BY_DWARF, arch=arch) for arch in ("arm64", "x86_64")]
        self.tool("llvm-lipo", "-create", *slices, "-output", "vote")
        parts = [f"{path}.dSYM/Contents/Resources/DWARF/{path.name}" for path in slices]
        self.tool("llvm-lipo", "-create", *parts, "-output", "vote.dwarf")
        profile = self.run_here(*IR, *BY_DWARF, VOTE)
        self.assert_merges_as(self.merged_by_llvm("--debug-info", "arm64.dSYM", profile), profile,
                              self.folder / "vote", self.folder / "vote.dwarf")

    def test_the_dsym_of_another_program_is_not_taken(self):
        other = self.source("other.c", VOTE.read_text().replace("veto", "other"))
        program, profile = self.link("vote", *IR, *BY_DWARF), self.run_here(*IR, *BY_DWARF, VOTE)
        self.link("other", *IR, *BY_DWARF, sources=[other])
        for own in program, f"{program}.dSYM":
            report, = reports("--binary", own, "--binary", self.folder / "other.dSYM", profile)
            self.assertEqual(rules(report), ["binary.counters"])

    def test_llvm_cov_takes_each_slice_that_is_listed(self):
        targets = ["i386-apple-macos", "x86_64-apple-macos", "x86_64h-apple-macos",
                   "armv7-apple-ios", "armv7s-apple-ios", "armv7k-apple-watchos",
                   "arm64-apple-macos", "arm64e-apple-macos", "arm64_32-apple-watchos"]
        slices = [self.compile(target, VOTE, *COVERAGE) for target in targets]
        plain = self.compile("armv6-apple-ios", VOTE)
        for chosen in slices, slices[:1], [slices[0], plain]:
            self.tool("llvm-lipo", "-create", *chosen, "-output", "fat")
            expected = self.tool("llvm-lipo", "-archs", "fat").stdout.split()
            report, = reports("info", self.folder / "fat")
            self.assertEqual((rules(report), 22 in report["llvm"]), (["coverage.needs-arch"], True))
            listed = report["findings"][0]["message"].split(": ")[1].split(", ")
            self.assertEqual([name.split()[0] for name in listed], expected)
            self.assertLessEqual(set(expected), {part["name"] for part in report["sections"]})
            self.assertFalse(self.llvm_cov_reads("fat"))
            for name in listed:
                self.assertEqual(self.llvm_cov_reads("fat", f"-arch={name.split()[0]}"),
                                 "without" not in name, name)


class FrontEndWithDebugInfo(Builds):
    def test_it_merges_as_in_llvm(self):
        for flags, sources in (FRONT_END, STACK), (COVERAGE, [VOTE]):
            profile = self.run_here(*flags, *BY_DWARF, *sources)
            self.assert_merges_as(self.merged_by_llvm("--debug-info=twin", profile), profile,
                                  self.folder / "twin")

    def test_what_llvm_cannot_correlate_gets_a_warning(self):
        """The names of unused functions stay in the profile."""
        profile = self.run_here(*COVERAGE, *BY_DWARF, PROGRAMS / "gauge.c", PROGRAMS / "scale.c")
        self.assertRaises(subprocess.CalledProcessError, self.merged_by_llvm, "--debug-info=twin",
                          profile)
        self.assertEqual(rules(reports("--binary", self.folder / "twin", profile)[0]),
                         ["instr.no-records", "binary.no-build-id"])

    def test_bitmaps_that_are_not_described_are_named(self):
        profile = self.run_here(*MCDC, *BY_DWARF, VOTE)
        self.assertEqual(rules(reports("--binary", self.folder / "twin", profile)[0]),
                         ["binary.no-bitmaps"])


class OtherTargets(Builds):
    def records_in_ir(self, target, *flags):
        text = self.tool("clang", f"--target={target}", *flags, "-S", "-emit-llvm", VOTE, "-o",
                         "-").stdout
        found = re.findall(
            r"@__profd_(\w+) = .*?} { i64 \S+ i64 (\S+), .* i32 (\d+), .* i32 (\d+) }", text)
        return [{"name": name.encode(), "hash": int(hash) % 2**64, "counter_count": int(counters),
                 "bitmap_size": int(bitmap)} for name, hash, counters, bitmap in found]

    def test_the_records_are_those_that_the_compiler_made(self):
        for target in "avr", "msp430", "m68k", "mipsel-windows-msvc", "wasm64":
            built = self.compile(target, VOTE, *IR)
            expected = self.records_in_ir(target, *IR)
            self.assertEqual((content(built)["functions"], len(expected)), (expected, 3), target)
            if target in ("avr", "msp430"):
                self.tool("ld.lld", "--unresolved-symbols=ignore-all", "-Ttext=0x100",
                          "--image-base=0", built, "-o", "linked")
                self.assertEqual(content(self.folder / "linked")["functions"], expected)

    def test_what_llvm_cov_reads_is_valid(self):
        built = [self.compile(target, VOTE, *flags) for target, flags in [
            ("avr", COVERAGE), ("msp430", COVERAGE), ("m68k", MCDC), ("mipsel-windows-msvc", MCDC)]]
        for bits, memory in ("64", []), ("64", ["--import-memory"]), ("32", ["--import-memory"]):
            threads = ["-matomics", "-mbulk-memory"]
            objects = [self.compile(f"wasm{bits}", VOTE, *threads, *MCDC), self.compile(
                f"wasm{bits}", self.source("runtime.c", "int __llvm_profile_runtime;"), *threads)]
            built.append(self.folder / f"{len(built)}.wasm")
            self.tool("wasm-ld", f"-mwasm{bits}", "--no-entry", "--no-gc-sections",
                      "--shared-memory", *memory, *objects, "-o", built[-1])
        for path, report in zip(built, reports(*built), strict=True):
            self.assertTrue(self.llvm_cov_reads(path), path)
            self.assertEqual((report["findings"], 22 in report["llvm"]), ([], True), path)

    def test_llvm_cov_refuses_other_versions_of_webassembly(self):
        self.assertTrue(self.llvm_cov_reads(SOURCE / "corpus/coverage/kept/llvm22-stack.wasm"))
        module = (SOURCE / "corpus/coverage/kept/llvm22-stack.wasm").read_bytes()
        for version in 0, 2, 0x1000D:
            (self.folder / "other").write_bytes(Field(4, 4).set(module, version))
            self.assertFalse(self.llvm_cov_reads("other"))
            self.assertEqual(reports(self.folder / "other")[0]["verdict"], "unsupported")


class RawVersion(Builds):
    def test_a_later_one_is_unsupported_in_every_container(self):
        for target in ("x86_64-linux", "powerpc-linux", "arm64-apple-macos", "i686-windows-msvc",
                       "x86_64-windows-msvc", "wasm32"):
            for version, expected in (10, []), (12, ["version.newer"]):
                source = self.source("a.c", f"const long long {VERSION} = {version}; "
                                     "int f(void) { return 1; }")
                self.assertEqual(rules(reports(self.compile(target, source, *COVERAGE))[0]),
                                 expected, target)

    def test_its_symbol_is_found_among_very_many_sections(self):
        def section(name, value):
            return f'.section .rodata.{name},"a"\n{name}: .quad {value}\n.size {name}, 8\n'
        source = self.source("many.s", '.section __llvm_prf_cnts,"aw"\n.quad 0\n' + "".join(
            section(f"v{n}", 8) for n in range(66000)) + section(VERSION, 10))
        report, = reports(self.compile("x86_64-linux", source))
        self.assertEqual((report["findings"], report["version"]), ([], 10))


class Causes(Builds):
    def test_an_empty_file_is_explained_where_the_runtime_leaves_one(self):
        for flags in COVERAGE, IR, [*COVERAGE, "-fprofile-continuous"], [
                *IR, "-mllvm", "-runtime-counter-relocation"]:
            self.tool("clang", *flags, VOTE, "-o", "vote")
            profile = self.folder / "run.profraw"
            profile.unlink(missing_ok=True)
            subprocess.run([self.folder / "vote"], capture_output=True, check=True,
                           env={"LLVM_PROFILE_FILE": self.folder / "%crun.profraw"})
            was_empty = profile.stat().st_size == 0
            self.assertEqual(was_empty, flags in (COVERAGE, IR))
            profile.write_bytes(b"")
            report, = reports("--binary", self.folder / "vote", profile)
            self.assertEqual("%c" in report["findings"][0]["message"], was_empty)

    def test_a_runtime_that_misses_its_sections_is_named(self):
        bounds = [f"-Wl,--defsym=__{end}___llvm_prf_{name}=0" for end in ("start", "stop")
                  for name in ("data", "cnts", "names")]
        profile = self.run_here(*COVERAGE, VOTE, "-no-pie", *bounds)
        self.assertIn("Total functions: 0", self.tool("llvm-profdata", "show", profile).stdout)
        report, = reports("--binary", self.folder / "twin", profile)
        self.assertEqual(rules(report), ["instr.no-functions"])
        self.assertIn("did not find its sections", report["findings"][0]["message"])

    def test_the_hint_on_probes_knows_when_clang_drops_them(self):
        def has_probes(*flags):
            built = self.compile("x86_64-linux", VOTE, "-O2", "-fpseudo-probe-for-profiling",
                                 *flags)
            return ".pseudo_probe" in self.tool("llvm-objdump", "-h", built).stdout, built
        use = f"-fprofile-use={self.merged_by_llvm(self.run_here(*IR, VOTE))}"
        self.assertEqual([has_probes(*flags)[0] for flags in ([], IR, [use])], [True, False, False])
        built = has_probes(use)[1]
        samples = self.source("samples.txt", "main:9:1\n 1: 9\n !CFGChecksum: 1\n")
        for report in *reports(built), *reports("--binary", built, samples):
            self.assertRegex(report["findings"][0]["hint"], "in silence beside -fprofile-use")

    def test_a_cut_binary_has_no_format(self):
        cut = self.folder / "cut"
        cut.write_bytes(self.compile("x86_64-linux", VOTE).read_bytes()[:-100])
        report = json.loads(run("--format=json", cut).stdout)
        self.assertEqual([report[key] for key in ("verdict", "format", "container")],
                         ["invalid", None, "elf"])


if __name__ == "__main__":
    main()
