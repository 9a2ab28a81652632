"""--mergeable and --write-list against llvm-profdata, and the recipe in docs/ci-gate.md."""
import os
import resource
import shutil
import subprocess
import unittest

from cases.merging import CASES as MERGING
from command import (CASES, INSTALLED, MADE, PROFCHECK, RAW, SOURCE, TestCase, capped, commands_in,
                     content, main, reports, run)

PROGRAM = [SOURCE / "corpus/instr/programs" / name for name in ("main.c", "library.c")]
HARMLESS = {"32-bit", "64-bit", "little-endian", "context-sensitive", "temporal", "memprof",
            "partial", "compressed-names"}
needs_22 = unittest.skipUnless(22 in INSTALLED and shutil.which("clang-22"), "needs LLVM 22")


def counters(path):
    return [function["counters"] for function in content(path)["functions"]]


@needs_22
class Mixtures(TestCase):
    def is_sound(self, first, second):
        """Whether LLVM merges the two, and each is in the result as what it was."""
        parts = [reports("info", path)[0] for path in (first, second)]
        out = self.folder / "out"
        options = ["--sample", "--extbinary"] if parts[0]["format"].startswith("sample") else []
        merge = subprocess.run(["llvm-profdata-22", "merge", *options, first, second, "-o", out],
                               capture_output=True)
        traits = [set(report["traits"]) - HARMLESS for report in parts + reports("info", out)]
        return merge.returncode == 0 and traits[0] == traits[1] == traits[2]

    def test_the_cases_agree_with_llvm(self):
        # Without the binary, LLVM cannot show what it does with these.
        left_out = {"merging.debug-info", "merging.memprof-raw"}
        for case in MERGING:
            majority = case.options.get("merge_with")
            # An overwritten counter merges like any other.
            if majority and majority not in left_out and case.rule != "merge.suspect-counts":
                pair = CASES / majority, CASES / f"merging.{case.name}"
                with self.subTest(case.name):
                    self.assertEqual(self.is_sound(*pair) and self.is_sound(*reversed(pair)),
                                     case.rule is None)


class Lists(TestCase):
    def test_every_release_finds_every_listed_path(self):
        profile = MADE / "llvm9-ir.profdata"
        names = ["plain", "a,b", "2,c", "#d", "#e,f", " g", "\th", "i j", "k\rl", "-", "é\udcff"]
        for name in names:
            shutil.copy(profile, self.folder / name)
        result = run("--write-list", "good.txt", "--files-from=-", "--null", cwd=self.folder,
                     input=os.fsencode("\0".join(names)))
        self.assertEqual(result.returncode, 0)
        self.assertTrue(INSTALLED, "no llvm-profdata-N on PATH")
        for major in INSTALLED:
            subprocess.run([f"llvm-profdata-{major}", "merge", "-f", "good.txt", "-o", "all"],
                           cwd=self.folder, stdin=subprocess.DEVNULL, check=True)
            self.assertEqual(counters(self.folder / "all"),
                             [[len(names) * count for count in row] for row in counters(profile)])


@needs_22
class CiGatePage(TestCase):
    def build(self, name, *options):
        subprocess.run(["clang-22", "-O1", "-fprofile-generate", *options, *PROGRAM, "-o",
                        self.folder / name], check=True)

    def train(self, program, number, **options):
        path = self.folder / f"profiles/{number}.profraw"
        return subprocess.run([self.folder / program], env={"LLVM_PROFILE_FILE": path},
                              cwd=self.folder, **options).returncode

    def kill_writers(self, numbers):
        """The kernel kills each at another point of its file."""
        size = (self.folder / "profiles/0.profraw").stat().st_size
        for index, number in enumerate(numbers):
            limit = capped(resource.RLIMIT_FSIZE, size * index // len(numbers))
            self.assertLess(self.train("program", number, **limit), 0)

    def follow(self, heading):
        path = f"{self.folder}:{PROFCHECK.parent}:{os.environ['PATH']}"
        return subprocess.run(["sh", "-ec", commands_in("ci-gate.md", heading)], cwd=self.folder,
                              env={"PATH": path}, capture_output=True, text=True)

    def test_300_shards(self):
        (self.folder / "llvm-profdata").symlink_to(shutil.which("llvm-profdata-22"))
        self.build("program")
        self.build("coverage", "-mllvm", "-pgo-block-coverage")
        for number in range(285):
            self.train("program", number)
        self.kill_writers(range(285, 298))
        self.train("coverage", "0-coverage")
        shutil.copy(MADE / "llvm14-ir.profraw", self.folder / "profiles/old.profraw")

        gate = self.follow("Merge what is sound")
        self.assertEqual(gate.returncode, 0, gate.stdout + gate.stderr)
        self.assertIn("285 valid, 2 incompatible, 13 invalid\n", gate.stdout)
        merged = self.folder / "all.profdata"
        self.assertEqual(reports("info", merged)[0]["traits"], ["ir"])
        self.assertEqual(counters(merged), [[285 * count for count in row] for row in
                                            counters(self.folder / "profiles/0.profraw")])
        self.assertEqual(self.follow("Check the result").returncode, 0)
        self.assertEqual(len(self.follow("Keep a record").stdout.splitlines()), 15)

        merged.unlink()
        (self.folder / "profiles/1.profraw").write_bytes(RAW.read_bytes()[:200])
        self.assertEqual((self.follow("Merge what is sound").returncode, merged.exists()),
                         (1, False))


if __name__ == "__main__":
    main()
