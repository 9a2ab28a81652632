"""docs/pgo-guide.md, run as it stands."""
import json
import shutil
import unittest
from xml.etree import ElementTree

from command import MADE, TestCase, content, main

TOOLS = {"clang": "clang-22", "llvm-profdata": "llvm-profdata-22"}
PROGRAM = r"""
#include <stdio.h>
static int twice(int v) { return 2 * v; }
static int mix(int v) { return v % 7 ? v ^ 5 : v / 7; }
int (*volatile steps[])(int) = {mix, mix, mix, twice};
int main(void) {
    int rounds, sum = 0;
    if (scanf("%d", &rounds) != 1) return 1;
    for (int i = 0; i < rounds; i++) sum += steps[i % 4](i) & 3;
    return sum < 0;
}
"""


@unittest.skipUnless(all(map(shutil.which, TOOLS.values())), "needs LLVM 22")
class Guide(TestCase):
    def setUp(self):
        super().setUp()
        (self.folder / "program.c").write_text(PROGRAM)
        (self.folder / "training").mkdir()
        self.new = self.folder / "new.profdata"
        self.shards = self.train(range(1000, 1040))

    def step(self, heading, status=0):
        done = self.follow("pgo-guide.md", heading, TOOLS)
        self.assertEqual(done.returncode, status, done)
        return done.stdout

    def train(self, inputs):
        for number, text in enumerate(inputs):
            (self.folder / f"training/{number}").write_text(str(text))
        self.step("Train")
        return sorted((self.folder / "profiles").iterdir())

    def test_killed_writers_and_strays(self):
        self.shards[0].write_bytes(self.shards[0].read_bytes()[:200])
        shutil.copy(MADE / "llvm22-fe.profraw", self.shards[1])
        (self.folder / "profiles/run.log").write_text("done\n")
        self.assertIn("2 of 40 refused, within the 2 allowed", self.step("Merge"))
        self.step("Build")
        ours = content(self.new), (self.folder / "program.o").read_bytes()

        self.step("If LLVM must do the merge")
        self.step("Build")
        self.assertEqual(ours, (content(self.new), (self.folder / "program.o").read_bytes()))

        self.step("Report to the CI system")
        self.assertEqual(json.loads((self.folder / "summary.json").read_text())["refused"], 2)
        suite, = ElementTree.parse(self.folder / "profcheck.xml").getroot()
        self.assertEqual(suite.get("failures"), "2")

        self.new.unlink()
        self.shards[2].write_bytes(b"")
        self.step("Merge", 1)
        self.assertFalse(self.new.exists())

    def test_runs_that_die_at_start_up_fail_the_gate(self):
        self.step("Merge")
        self.new.rename(self.folder / "shipped.profdata")
        for inputs, status in ((range(900, 940), 0), (["no number"] * 40, 1)):
            self.train(inputs)
            self.step("Merge")
            shown = self.step("Compare with the last release", status)
        self.assertRegex(shown, r"diff.drop(.|\n)*diff.overlap")

    def test_a_tree_of_merges(self):
        self.step("Merge")
        whole = self.new.read_bytes()
        for number, shard in enumerate(self.shards):
            machine = self.folder / f"machines/{number % 4}"
            machine.mkdir(parents=True, exist_ok=True)
            shard.rename(machine / shard.name)
        self.step("Merge on many machines")
        self.assertEqual(self.new.read_bytes(), whole)


if __name__ == "__main__":
    main()
