"""profcheck coverage, held against llvm-cov's export of each binary with its own counts."""
import json
import re
import shutil
import subprocess
import unittest
from collections import Counter
from pathlib import Path

from command import SOURCE, main, reports, run
from coverage_files import BODY, binary, filenames, function, mapping, names, record, unit
from coverage_runs import MAINS, NEGATIVE, PLACEHOLDERS, VARIANTS, CoverageRuns, records_of
from drawn_mappings import draw

PROGRAMS = SOURCE / "corpus/coverage/programs"
NO_ID = "-Wl,--build-id=none"
# The program and its library each have a copy of used(), and only the library calls other().
LIBRARY = {"lib.so": ["-shared", "-fPIC", "-fvisibility-inlines-hidden", "lib.cpp"],
           "host": ["-fvisibility-inlines-hidden", "host.cpp", "./lib.so"]}


def lcov(*arguments, binaries):
    return run("coverage", *arguments, *(f"--binary={name}" for name in binaries), "-o", "-",
               check=True).stdout.decode()


def warnings(*arguments, binaries):
    found = reports("coverage", *arguments, *(f"--binary={name}" for name in binaries), "-o", "out")
    return [finding["rule"] for report in found for finding in report["findings"]]


@unittest.skipUnless(shutil.which("clang-22") and shutil.which("llvm-cov-22"), "needs LLVM 22")
class Reports(CoverageRuns):
    def sum_of_exports(self, shards_by_binary):
        total = Counter()
        for name, shards in shards_by_binary.items():
            Path("other").write_text("other\n1\n1\n1\n")
            export = self.llvm_cov(self.merge("own.profdata", *shards or ["other"]), name).stdout
            total.update(records_of(export))
        return dict(total)

    def test_one_binary_has_the_bytes_of_llvm_cov(self):
        programs = {"gauge": [PROGRAMS / "gauge.c", PROGRAMS / "scale.c"],
                    "vote": ["-fcoverage-mcdc", PROGRAMS / "vote.c"],
                    "bytes": ["-mllvm", "-enable-single-byte-coverage", PROGRAMS / "vote.c"],
                    "stack": ["--driver-mode=g++", *PROGRAMS.glob("stack_*.cpp")]}
        for name, arguments in programs.items():
            with self.subTest(name):
                self.build_and_run({name: arguments})
                expected = self.llvm_cov("all.profdata", name).stdout
                self.assertRegex(expected, r"\nDA:\d+,[1-9]")
                for source in ("shards", "all.profdata"):
                    self.assertEqual(lcov(source, binaries=[name]), expected)

    def test_every_container_and_version(self):
        """The counts are made up, so those that come out negative are passed over."""
        kept = [report["path"] for report in reports(SOURCE / "corpus/coverage/kept")
                if 22 in report["llvm"]]
        self.assertGreater(len(kept), 15)
        for path in kept:
            with self.subTest(path):
                dumped = json.loads(run("dump", path, check=True).stdout)["content"]["functions"]
                Path("counts").write_text("".join(
                    f"{each['name']}\n{each['hash']}\n40\n" + "".join(
                        f"{4**(20 - min(index, 20)) >> 16}\n" for index in range(40)) +
                    "$64\n" + "0\n" * 64 for each in dumped if each["hash"]))
                arch = ["-arch=x86_64"] * ("universal" in path)
                exported = subprocess.check_output(
                    ["llvm-cov-22", "export", "-format=lcov", path, *arch, "-instr-profile",
                     self.merge("all.profdata", "counts")], text=True, stderr=subprocess.DEVNULL)
                expected = records_of(exported)
                ours = records_of(lcov("all.profdata", "--max-stale=100", binaries=[path]))
                self.assertEqual(ours.keys(), expected.keys())
                self.assertEqual({key: ours[key] for key in ours if expected[key] < 2**31},
                                 {key: count for key, count in expected.items() if count < 2**31})

    def test_drawn_mappings(self):
        compared = 0
        for seed in range(60):
            self.write_drawn(*draw(seed))
            done = run("coverage", "all.profdata", "--binary=drawn", "-o", "-")
            if done.returncode == 0:  # the profile may fit too few functions
                compared += 1
                self.assertEqual(done.stdout.decode(),
                                 self.llvm_cov("all.profdata", "drawn").stdout, seed)
        self.assertGreater(compared, 35)

    def test_several_binaries_add_up_in_any_order(self):
        for programs, flags in ((PLACEHOLDERS, []), (PLACEHOLDERS, [NO_ID]), (VARIANTS, []),
                                (VARIANTS, [NO_ID]), (MAINS, [])):
            with self.subTest(programs=programs, flags=flags):
                self.build_and_run(programs, flags=flags)
                forwards = lcov("shards", "--strict", binaries="ab")
                self.assertEqual(records_of(forwards), self.sum_of_exports(
                    {name: [f"shards/{name}.profraw"] for name in "ab"}))
                self.assertEqual(lcov("shards", binaries="ba"), forwards)
                self.assertEqual(sum(map(int, re.findall(r"LF:(\d+)", forwards))),
                                 forwards.count("\nDA:"))

    def test_an_archive_of_the_shards_gives_their_report(self):
        self.build_and_run(MAINS)
        subprocess.run(["tar", "-czf", "shards.tgz", "shards"], check=True)
        self.assertEqual(lcov("shards.tgz", "--strict", binaries="ab"),
                         lcov("shards", binaries="ab"))

    def test_a_program_that_never_ran_has_no_hits(self):
        self.build_and_run(MAINS, "a")
        expected = self.sum_of_exports({"a": ["shards"], "b": []})
        self.assertEqual(expected["b.c", "DA", 2], 0)
        for source in ("shards", "all.profdata"):
            self.assertEqual(records_of(lcov(source, binaries="ab")), expected)

    def test_programs_that_nothing_tells_apart_get_a_warning(self):
        self.build_and_run(MAINS, "a", flags=[NO_ID])
        self.assertEqual(warnings("shards", binaries="ab"), ["coverage.shared-record"])

    def test_a_merged_profile_counts_a_common_function_once(self):
        self.build_and_run(PLACEHOLDERS | {"c": ["-g", "b.cpp"]})
        counts = records_of(lcov("all.profdata", binaries="abc"))
        self.assertEqual(counts["h.h", "FNDA", "_Z5otheri"], 2)
        for order in ("abc", "cba"):
            self.assertEqual(lcov("all.profdata", binaries=order), lcov("shards", binaries="abc"))

    def test_a_copy_of_a_binary_doubles_nothing(self):
        self.build_and_run(PLACEHOLDERS, "b")
        shutil.copy("b", "copy")
        self.assertEqual(records_of(lcov("shards", binaries=["b", "copy"])),
                         self.sum_of_exports({"b": ["shards"]}))

    def test_a_file_of_several_modules(self):
        Path("lib.cpp").write_text('#include "h.h"\nint lib() { return used(1) + other(1); }\n')
        Path("host.cpp").write_text(
            '#include "h.h"\nint lib();\nint main() { return used(lib()) - 4; }')
        for flags in ([], [NO_ID]):
            self.build_and_run(LIBRARY, ["host"], flags, pattern="%m")
            pools = {name: [report["path"] for report in reports(f"--binary={name}", "shards")
                            if report["binary"]["functions"]["absent"] == 0 and report["accepted"]]
                     for name in LIBRARY}
            expected = self.sum_of_exports(pools)
            self.assertEqual(expected["h.h", "FNDA", "_Z4usedi"], 2)
            self.assertEqual(records_of(lcov("shards", binaries=LIBRARY)), expected)
            Path("both").unlink(missing_ok=True)
            subprocess.run(["./host"], env={"LLVM_PROFILE_FILE": "both"}, check=True)
            self.assertEqual(records_of(lcov("both", binaries=LIBRARY)), expected)

    def test_correlated_and_weighted_shards(self):
        self.build_and_run(VARIANTS)
        expected = self.sum_of_exports({"a": ["shards/a.profraw"] * 3, "b": ["shards/b.profraw"]})
        self.build(VARIANTS, "-mllvm", "-profile-correlate=binary")
        for name in VARIANTS:
            subprocess.run([f"./{name}"], env={"LLVM_PROFILE_FILE": f"{name}.raw"}, check=True)
        self.assertEqual(records_of(lcov("--weighted-input=3,a.raw", "b.raw", binaries="ab")),
                         expected)

    def test_a_negative_count_is_0(self):
        self.build_and_run(NEGATIVE, pattern="%c")
        theirs = records_of(self.llvm_cov("all.profdata", "k").stdout)
        self.assertGreaterEqual(theirs["k.c", "DA", 9], 2**63)
        self.assertEqual(records_of(lcov("shards", binaries="k")),
                         {key: count * (count < 2**31) for key, count in theirs.items()})
        self.assertEqual(warnings("shards", binaries="k"), ["coverage.negative"])

    def test_a_refused_shard_adds_nothing(self):
        self.build_and_run(PLACEHOLDERS)
        Path("shards/cut").write_bytes(Path("shards/a.profraw").read_bytes()[:-30])
        done = run("coverage", "shards", "--binary=a", "--binary=b", "-o", "out")
        self.assertEqual((done.returncode, Path("out").exists()), (1, False))
        self.assertEqual(lcov("shards", "--allow-refused=1", binaries="ab"),
                         lcov("shards/a.profraw", "shards/b.profraw", binaries="ab"))

    def test_the_merge_foresees_for_its_output(self):
        self.build_and_run(MAINS, "a")
        done = run("merge", "shards", "--binary=a", "--binary=b", "-o", "sum", "--format=json")
        output = json.loads(done.stdout.splitlines()[-1])
        self.assertEqual(([finding["rule"] for finding in output["findings"]], output["binary"]),
                         (["coverage.shared-record"],
                          {"llvm_cov": {"mismatched": 0, "harmless": 0, "dropped": 0}}))

    def test_the_totals_are_those_of_llvm_cov(self):
        self.build_and_run({"gauge": [PROGRAMS / "gauge.c", PROGRAMS / "scale.c"]})
        theirs = json.loads(subprocess.check_output(
            ["llvm-cov-22", "export", "gauge", "-instr-profile=all.profdata"]))["data"][0]["totals"]
        ours = reports("coverage", "shards", "--binary=gauge", "-o", "out")[-1]["coverage"]
        text = run("coverage", "shards", "--binary=gauge", "-o", "out").stdout.decode()
        for kind in ("lines", "functions", "branches"):
            hit, total = theirs[kind]["covered"], theirs[kind]["count"]
            self.assertEqual(ours[kind], {"total": total, "hit": hit})
            self.assertIn(f"{kind} {1000 * hit // total / 10}% ({hit}/{total})", text)


class Paths(CoverageRuns):
    def report(self, *arguments, path=b"src/main.c", name=b"main"):
        stored = filenames(b"/build", path)
        Path("program").write_bytes(binary(function(mapping([BODY]), name, stored=stored),
                                           unit(stored), names(name), record(name)))
        Path("dump").write_text("main\n4660\n2\n1\n0\n")
        return lcov("dump", *arguments, binaries=["program"])

    def test_options_remap_and_exclude(self):
        for arguments, expected in {
                (): "/build/src/main.c", ("--remap-source=/build=/home",): "/home/src/main.c",
                ("--remap-source=/build/=",): "src/main.c",
                ("--remap-source=/build=/",): "/src/main.c",
                ("--remap-source=/bui=/x", "--remap-source=/build/src=a",
                 "--remap-source=/=b"): "a/main.c",
                ("--exclude-source=*.h",): "/build/src/main.c", ("--exclude-source=*/src/*",): None,
                ("--remap-source=/build=", "--exclude-source=src/*"): None}.items():
            self.assertEqual(re.findall("SF:(.*)", self.report(*arguments)),
                             [expected] * bool(expected), arguments)

    def test_a_path_cannot_forge_a_line(self):
        honest = self.report().splitlines()
        for separator in ("\n", "\r", "\x85", "\u2028", "\x0b"):
            forged = self.report(path=f"a.c{separator}DA:99,1".encode()).splitlines()
            self.assertEqual(forged[1:], honest[1:])
        self.assertIn("SF:/build/größe \\b.c\n", self.report(path="größe \\b.c".encode()))

    def test_a_name_cannot_forge_a_line_or_a_field(self):
        listed = [b"main", b"f\nDA:99,1", b"12,g"]
        Path("program").write_bytes(binary(b"".join(function(name=name) for name in listed),
                                           listed=names(*listed)))
        Path("counts").write_text("main\n4660\n2\n1\n0\n")
        self.assertEqual(re.findall("(?m)^FN:1,(.*)", lcov("counts", binaries=["program"])),
                         ["main", "f\\x0aDA:99,1", "12\\x2cg"])

    def test_wrong_uses(self):
        self.report()
        for arguments in (["-o", "out"], ["--binary=program"], ["--binary=program", "-o", "dump"],
                          *(["--binary=program", "-o", "out", option] for option in (
                              "--remap-source=x", "--to=instr-text", "--expect=ir"))):
            self.assertEqual(run("coverage", "dump", *arguments).returncode, 2, arguments)


if __name__ == "__main__":
    main()
