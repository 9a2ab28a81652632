"""--mergeable and --write-list against llvm-profdata."""
import os
import shutil
import subprocess
import unittest

from cases.merging import CASES as MERGING
from command import CASES, INSTALLED, MADE, TestCase, content, main, reports, run

HARMLESS = {"32-bit", "64-bit", "little-endian", "context-sensitive", "temporal", "memprof",
            "partial", "compressed-names"}
needs_22 = unittest.skipUnless(22 in INSTALLED, "needs LLVM 22")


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
        if merge.returncode != 0 or b"mismatch" in merge.stderr:
            return False
        heaps = [content(path).get("memprof", {}).get("records") for path in (first, second, out)]
        counted = [report for report in parts if report["totals"].get("functions")]
        if len(counted) == 1 and any(heaps):
            return heaps[2] == (heaps[0] or heaps[1]) and self.is_of_use_to_clang(out)
        traits = [set(report["traits"]) - HARMLESS for report in parts + reports("info", out)]
        return traits[0] == traits[1] == traits[2]

    def is_of_use_to_clang(self, profile):
        return subprocess.run(["clang-22", f"-fprofile-instr-use={profile}", "-c", "-xc", "-", "-o",
                               self.folder / "empty.o"], input=b"",
                              capture_output=True).returncode == 0

    def test_the_cases_agree_with_llvm(self):
        # Without the binary, LLVM cannot show what it does with these.
        left_out = {"merging.debug-info", "merging.memprof-raw"}
        for case in MERGING:
            majority = case.options.get("merge_with")
            # An overwritten counter merges like any other, and a stale bitmap changes no trait.
            if (majority and majority not in left_out and
                    case.rule not in ("merge.suspect-counts", "merge.only-alone")):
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


if __name__ == "__main__":
    main()
