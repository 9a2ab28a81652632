"""A few dozen of ci/judge's runs: one project for each gate of the guides."""
import re
import shutil
import subprocess
import sys
import unittest

from command import PROFCHECK, SOURCE, TestCase, main

TOOLS = ("cargo", "clang-22", "jq", "ld.lld-22", "llvm-cov-22", "llvm-profdata-22")
# What each seed gives, and the number of runs from it.
PROJECTS = [("pgo guide, cpp, clang 22", 192, 12), ("pgo guide, c, clang 22, %c", 240, 4),
            ("coverage guide, cpp, clang 22", 64, 12), ("coverage guide, c, clang 22", 48, 8),
            ("coverage guide, rust, rustc", 384, 4), ("pgo guide, rust, rustc", 27881, 2),
            ("upload guide, c, clang 22", 848, 4)]


@unittest.skipUnless(all(map(shutil.which, TOOLS)), f"needs {', '.join(TOOLS)}")
class Judge(TestCase):
    def judge(self, project, seed, runs, *options):
        done = subprocess.run(
            [sys.executable, "-B", SOURCE / "regress/runs/judge.py", "--profcheck", PROFCHECK,
             f"--seed={seed}", f"--runs={runs}", "--verbose", *options],
            capture_output=True, text=True)
        if "skipped" in done.stdout:
            self.skipTest("needs a rustc with LLVM 22")
        verdicts = re.findall(rf"^\d+: (.*) \({project}: ", done.stdout, re.MULTILINE)
        self.assertEqual(len(verdicts), runs, done)
        return verdicts, done.stdout

    def test_the_gates_are_right(self):
        for project, seed, runs in PROJECTS:
            with self.subTest(project):
                verdicts, shown = self.judge(project, seed, runs)
                self.assertEqual(set(verdicts), {"right"}, shown)

    def test_a_gate_that_counts_shards_twice_is_found_out(self):
        docs = shutil.copytree(SOURCE / "docs", self.folder / "docs")
        page = docs / "pgo-guide.md"
        twice = "profcheck merge new.profdata new.profdata -o new.profdata\n"
        page.write_text(page.read_text().replace("-o new.profdata\n", "-o new.profdata\n" + twice))
        verdicts, _ = self.judge(*PROJECTS[0][:2], 4, "--docs", docs)
        self.assertIn("passed with a wrong result", verdicts)


if __name__ == "__main__":
    main()
