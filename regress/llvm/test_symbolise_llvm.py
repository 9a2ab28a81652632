"""Symbolising and debug-info correlation against LLVM 22, on fresh builds.

LARGE=1 adds a C++ program of over 10,000 allocation contexts; ci/real-programs runs that.
"""
import os
import re
import shutil
import subprocess
import unittest

from bench.heap_program import write_program
from command import (PROFCHECK, SOURCE, TestCase, commands_in, content, main, only_if, reports,
                     rules, run)
from memprof_files import RAW_MAGIC, dump, mib
from recipe import name_hash, words

PAIRS = SOURCE / "corpus/memprof/pairs"
HEAP = SOURCE / "corpus/memprof/programs/heap.c"
GAUGE = [SOURCE / "corpus/coverage/programs" / name for name in ("gauge.c", "scale.c")]
PROFILED = ["-fmemory-profile", "-fno-omit-frame-pointer", "-Wl,--build-id"]
ALL_COLD = ["-mllvm", "-memprof-ave-lifetime-cold-threshold=0"]
IS_LARGE = os.environ.get("LARGE") == "1"


def tool(*arguments, **options):
    return subprocess.run(list(map(str, arguments)), stdout=subprocess.PIPE, check=True,
                          **options).stdout


def records(path):
    """As LLVM shows them, with the sites of each in their order. The pointer says nothing."""
    shown = tool("llvm-profdata-22", "show", "--memory", path).decode().removesuffix("...\n")
    return sorted(re.sub(r" *AccessHistogram: .*\n", "", shown).split("  - GUID:"))


@unittest.skipUnless(shutil.which("clang-22"), "needs clang-22")
class WithClang(TestCase):
    def build(self, *arguments, compiler="clang-22"):
        tool(compiler, *arguments, "-o", self.folder / "program", cwd=self.folder)
        return self.folder / "program"

    def profile(self, program, *arguments):
        tool(program, *arguments, cwd=self.folder,
             env={"MEMPROF_OPTIONS": "log_path=raw", "LLVM_PROFILE_FILE": "raw.counts"})
        written, = self.folder.glob("raw.*")
        return written.replace(self.folder / "profile")


class Symbolising(WithClang):
    def assert_agrees(self, raw, binary, ours=(), theirs=("--memprof-full-schema",)):
        run("convert", raw, "--binary", binary, *ours, "-o", self.folder / "ours", check=True)
        tool("llvm-profdata-22", "merge", raw, "--profiled-binary", binary, *theirs, "-o",
             self.folder / "theirs")
        expected = records(self.folder / "theirs")
        self.assertGreater(len(expected), 1)
        self.assertTrue(records(self.folder / "ours") == expected, "the records differ")

    def assert_agrees_everywhere(self, raw, binary, step=1):
        """With a dump that allocates at every byte of the code."""
        segment = content(raw)["dumps"][0]["segments"][0]
        start, end, build_id = segment["start"], segment["end"], segment["build_id"]
        addresses = range(start, end + 2, step)
        made = dump([mib(n) for n in range(len(addresses))], list(enumerate(addresses)),
                    [(start, end, len(build_id))])
        made = made[:72] + words(segment["offset"], len(build_id)) + build_id + made[
            88 + len(build_id):]
        (self.folder / "everywhere").write_bytes(made)
        self.assert_agrees(self.folder / "everywhere", binary, ["--hot-cold-fields"], [])

    def test_the_pairs_of_the_corpus(self):
        for name in ("inline", "four-dumps", "names"):
            with self.subTest(name):
                raw, binary = PAIRS / f"{name}.memprofraw", PAIRS / f"{name}.elf"
                self.assert_agrees(raw, binary)
                self.assert_agrees_everywhere(raw, binary, step=1 if IS_LARGE else 3)

    def test_every_target(self):
        raw, binary, output = PAIRS / "inline.memprofraw", PAIRS / "inline.elf", self.folder / "out"
        for version in (2, 3, 4):
            option = f"--memprof-version={version}"
            self.assert_agrees(raw, binary, [option, "--hot-cold-fields"], [option])
        expected = content(self.folder / "theirs")["memprof"]["records"]
        for target in ("--to=memprof-yaml", "--memprof-version=0", "--memprof-version=1"):
            run("convert", raw, "--binary", binary, target, "--hot-cold-fields", "-o", output,
                check=True)
            self.assertEqual(content(output)["memprof"]["records"], expected)

    def test_merge_and_info_take_the_binary_too(self):
        raw, binary = PAIRS / "inline.memprofraw", PAIRS / "inline.elf"
        run("merge", raw, "--binary", PAIRS, "-o", self.folder / "ours", check=True)
        tool("llvm-profdata-22", "merge", raw, "--profiled-binary", binary,
             "--memprof-full-schema", "-o", self.folder / "theirs")
        self.assertEqual(records(self.folder / "ours"), records(self.folder / "theirs"))
        named, stored, hashed = (
            reports("info", "--top=99", *arguments)[0]["hottest"]
            for arguments in ([raw, "--binary", binary], [self.folder / "ours", "--binary", binary],
                              [self.folder / "ours"]))
        self.assertEqual(named, stored)
        self.assertEqual(
            sorted((name_hash(entry["name"].encode()), entry["count"]) for entry in named),
            sorted((int(entry["name"], 16), entry["count"]) for entry in hashed))
        self.assertGreater(len(named), 2)

    def test_every_raw_version(self):
        raw, binary = PAIRS / "four-dumps.memprofraw", PAIRS / "four-dumps.elf"
        for version in (3, 4):
            run("convert", raw, f"--to=memprof-raw:{version}", "--lossy", "-o", self.folder / "raw",
                check=True)
            self.assert_agrees(self.folder / "raw", binary, ["--hot-cold-fields", "--llvm=22"], [])

    def test_fresh_builds(self):
        builds = [["-O2", "-g"], ["-O0", "-gdwarf-4", "-no-pie"], ["-O2", "-gmlt"],
                  ["-O2", "-g", "-gdwarf64", "-gz=zlib"],
                  ["-O2", "-gmlt", "-fdebug-info-for-profiling", "-fbasic-block-sections=all"]]
        for flags in builds:
            with self.subTest(flags):
                program = self.build(HEAP, *PROFILED, *flags)
                self.assert_agrees(self.profile(program, "dump"), program)

    def test_copies_of_the_binary(self):
        raw, binary, copy = PAIRS / "names.memprofraw", PAIRS / "names.elf", self.folder / "copy"
        for option in ("--only-keep-debug", "--compress-debug-sections=zstd"):
            tool("llvm-objcopy-22", option, binary, copy)
            self.assert_agrees(raw, copy)
        for command in (["llvm-objcopy-22", "--strip-debug"],
                        ["objcopy", "--compress-debug-sections=zlib-gnu"]):
            tool(*command, binary, copy)
            self.assertEqual(rules(reports("--binary", copy, raw)[0]), ["binary.not-symbolised"])
            with self.assertRaises(subprocess.CalledProcessError):
                tool("llvm-profdata-22", "merge", raw, "--profiled-binary", copy, "-o", "/dev/null",
                     stderr=subprocess.DEVNULL)
            self.assertEqual(run("--binary", copy, "--binary", binary, raw).returncode, 0)

    def test_discarded_code_that_covers_live_code(self):
        """GNU ld leaves it at address 0, and LLVM then loses frames."""
        lines = "".join(f"    sink[{n}] = malloc({n});\n" for n in range(300))
        (self.folder / "dead.c").write_text(
            "#include <stdlib.h>\nvoid *volatile sink[300];\n"
            "static inline void one(int n) { sink[n] = malloc(n); }\n"
            "int main(void) { one(1); one(2); }\n"
            f"void dead(void)\n{{\n    one(3);\n{lines}}}\n")
        runtime = tool("clang-22", "-print-file-name=libclang_rt.memprof-x86_64.so").decode()
        program = self.build("dead.c", *PROFILED, "-shared-libsan", "-O2", "-g",
                             f"-Wl,-rpath,{os.path.dirname(runtime)}",
                             "-ffunction-sections", "-Wl,--gc-sections,-z,noseparate-code")
        self.assert_agrees_everywhere(self.profile(program), program)

    @unittest.skipUnless(shutil.which("clang-14"), "needs clang-14")
    def test_a_dump_without_build_ids(self):
        program = self.build(HEAP, *PROFILED, "-O1", "-gdwarf-4", "-no-pie", compiler="clang-14")
        raw = self.profile(program)
        report, = reports("convert", "--llvm=22", raw, "--binary", program, "-o",
                          self.folder / "ours")
        self.assertEqual((raw.read_bytes()[:16], rules(report)),
                         (words(RAW_MAGIC, 1), ["binary.no-build-id"]))
        # LLVM 22 gets the same addresses in a dump that it reads.
        old, = content(raw)["dumps"]
        start, size = (int(number, 16) for number in re.search(
            rb"LOAD +\S+ (\S+) \S+ \S+ (\S+) R E", tool("readelf", "-lW", program)).groups())
        build_id = bytes.fromhex(reports("--binary", program, raw)[0]["binary"]["binaries"][0][
            "build_id"])
        stacks = [(n, *stack["addresses"]) for n, stack in enumerate(old["stacks"])]
        new = dump([mib(n) for n, *_ in stacks], stacks, [(start, start + size, 20)])
        (self.folder / "new").write_bytes(new.replace(b"\1" * 20, build_id, 1))
        tool("llvm-profdata-22", "merge", self.folder / "new", "--profiled-binary", program, "-o",
             self.folder / "theirs")
        ours, theirs = (sorted(sorted(re.findall(r"Function.*", record))
                               for record in records(self.folder / name))
                        for name in ("ours", "theirs"))
        self.assertEqual(ours, theirs)

    def test_split_dwarf_is_refused(self):
        program = self.build(HEAP, *PROFILED, "-g", "-gsplit-dwarf")
        raw, output = self.profile(program), self.folder / "out"
        report, = reports("convert", raw, "--binary", program, "-o", output)
        self.assertEqual((rules(report), output.exists()),
                         (["binary.debug-info-unread", "convert.needs-symbols"], False))

    def assert_marks_the_same(self, flags, *sources):
        for source in sources:
            ours, theirs = (
                tool("clang++-22", *flags, f"-fmemory-profile-use={name}", *ALL_COLD, "-S",
                     "-emit-llvm", source, "-o", "-", cwd=self.folder).replace(name.encode(), b"")
                for name in ("ours", "theirs"))
            self.assertTrue(b'"cold"' in ours and b'"notcold"' in ours, "nothing was marked")
            self.assertTrue(ours == theirs, "the compiler's output differs")

    def test_the_guide(self):
        (self.folder / "server.cpp").write_text(
            "char *volatile sink;\n"
            "static char *buffer(int size) { return sink = new char[size]; }\n"
            "int main() {\n"
            "    char *idle = buffer(1 << 20), *busy = buffer(64);\n"
            "    for (int i = 0; i < 64; i++) sink[i] = 1;\n"
            "    delete[] idle; delete[] busy;\n}\n")
        (self.folder / "bin").mkdir()
        (self.folder / "bin/clang++").symlink_to(shutil.which("clang++-22"))
        script = "".join(commands_in("memprof-guide.md", heading)
                         for heading in ("Profile", "Check and symbolise", "Use the profile"))
        shown = tool("sh", "-ec", script, cwd=self.folder, stderr=subprocess.STDOUT, env={
            "PATH": f"{self.folder}/bin:{PROFCHECK.parent}:{os.environ['PATH']}"})
        self.assertEqual(shown.count(b"addresses, which do not symbolise"), 4)
        self.assertIn(b"operator new[](unsigned long, __hot_cold_t)", shown)
        first, _ = self.folder.glob("dumps/*")
        self.assert_agrees(first, self.folder / "server", theirs=[], ours=["--hot-cold-fields"])
        self.assert_marks_the_same(["-O2", "-gmlt", "-fdebug-info-for-profiling"], "server.cpp")

    @only_if(IS_LARGE)
    def test_a_large_program(self):
        write_program(self.folder)
        lld = "-fuse-ld=lld-22"
        builds = [(["-O2", "-g"], []),
                  (["-O0", "-gdwarf-4", "-fno-pie"], ["-no-pie", lld]),
                  (["-O2", "-gmlt", "-fdebug-info-for-profiling", "-flto=thin"], [lld, "-gz=zlib"]),
                  (["-O1", "-g", "-flto", "-ffunction-sections"],
                   [lld, "-gz=zstd", "-Wl,--icf=all,--gc-sections"])]
        for flags, link_flags in builds:
            with self.subTest(flags):
                program = self.build(*sorted(self.folder.glob("*.cpp")), *PROFILED, *flags,
                                     *link_flags, compiler="clang++-22")
                raw = self.profile(program)
                contexts = reports("--binary", program, raw)[0]["binary"]["symbolised"]["contexts"]
                self.assertGreater(contexts["total"] - contexts["dropped"], 10000)
                self.assert_agrees_everywhere(raw, program, step=97)
                self.assert_agrees(raw, program)
                self.assert_agrees(raw, program, ["--hot-cold-fields"], [])
                run("convert", raw, "--binary", program, "-o", self.folder / "ours", check=True)
                if "-O0" not in flags:  # where clang does not use the profile
                    self.assert_marks_the_same(flags, self.folder / "unit0.cpp")


class Correlation(WithClang):
    def test_counters_get_llvm_s_records(self):
        ours, theirs = self.folder / "ours", self.folder / "theirs"
        for flags in (["-g", "-O2"], ["-gdwarf-4", "-no-pie", "-Wl,--build-id=none"],
                      ["-g", "-gz=zlib", "-mllvm", "-pgo-block-coverage"]):
            with self.subTest(flags):
                program = self.build(*GAUGE, "-fprofile-generate", *flags, "-mllvm",
                                     "-profile-correlate=debug-info")
                raw = self.profile(program)
                tool("llvm-objcopy-22", "--only-keep-debug", program, self.folder / "debug")
                tool("llvm-profdata-22", "merge", raw, "--debug-info", program, "-o", theirs)
                for binary in (program, self.folder / "debug"):
                    report, = reports("convert", raw, "--binary", binary, "--to=instr-indexed",
                                      "-o", ours)
                    self.assertEqual((rules(report), report["binary"]["compared"]),
                                     ([], "checksums"))
                    self.assertEqual(content(ours)["functions"], content(theirs)["functions"])
                    self.assertEqual(content(ours)["flags"], content(theirs)["flags"])

    def test_shards_merge_with_their_binary(self):
        ours, theirs = self.folder / "ours", self.folder / "theirs"
        for mode, option in (("debug-info", "--debug-info"), ("binary", "--binary-file")):
            with self.subTest(mode):
                program = self.build(*GAUGE, "-fprofile-generate", "-g", "-mllvm",
                                     f"-profile-correlate={mode}")
                shards = [self.profile(program).replace(self.folder / name) for name in "ab"]
                self.assertEqual(rules(reports("merge", *shards, "-o", ours)[0])[-1],
                                 "merge.needs-binary")
                run("merge", *shards, "--binary", program, "-o", ours, check=True)
                tool("llvm-profdata-22", "merge", *shards, option, program, "-o", theirs)
                self.assertEqual(content(ours)["functions"], content(theirs)["functions"])


if __name__ == "__main__":
    main()
