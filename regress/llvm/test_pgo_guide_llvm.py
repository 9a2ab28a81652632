"""docs/pgo-guide.md, run as it stands."""
import json
import shutil
import subprocess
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
    if (scanf("%d", &rounds) != 1) return 0;
    for (int i = 0; i < rounds; i++) sum += steps[i % 4](i) & 3;
    return sum < 0;
}
"""
BYSTANDERS = {
    "launcher": '#include <unistd.h>\nint main(void) { execl("/bin/true", "true", (char *)0); }',
    "functionless": "__attribute__((no_profile_instrument_function)) int main(void) {}"}
RUST = {"Cargo.toml": '[package]\nname = "program"\nversion = "0.1.0"\nedition = "2021"\n',
        "build.rs": "fn main() {}", "src/main.rs": 'fn main() { println!("done"); }'}
KILLED = "Allow for killed writers"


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

    def annotated(self, *options):
        return subprocess.check_output(["clang-22", "-O2", "-Werror", *options, "-S", "-emit-llvm",
                                        "-o", "-", "./program.c"], cwd=self.folder, text=True)

    def test_a_healthy_run_passes_quietly(self):
        (self.folder / "profiles/run.log").write_text("done\n")
        for name, source in BYSTANDERS.items():
            subprocess.run(["clang-22", "-fprofile-generate", "-xc", "-", "-o", name], input=source,
                           text=True, cwd=self.folder, check=True)
            subprocess.run([self.folder / name], check=True,
                           env={"LLVM_PROFILE_FILE": self.folder / f"profiles/{name}.profraw"})
        self.assertEqual((self.folder / "profiles/launcher.profraw").stat().st_size, 0)
        self.assertNotRegex(self.step("Merge"), "warning|error")
        # The targets of every process count, so that the compiler can promote the call.
        calls = sum(i % 4 < 3 for rounds in range(1000, 1040) for i in range(rounds))
        shown = subprocess.check_output(["llvm-profdata-22", "show", "--ic-targets", self.new,
                                         "--function=main"], text=True)
        self.assertRegex(shown, rf";mix, +{calls} ")
        self.assertRegex(self.annotated("-fprofile-use=new.profdata"), r"icmp eq ptr %\d+, @mix")

        self.step("Report to the CI system")
        self.assertEqual(json.loads((self.folder / "summary.json").read_text())["refused"], 0)
        suite, = ElementTree.parse(self.folder / "profcheck.xml").getroot()
        self.assertEqual(suite.get("failures"), "0")

    def test_killed_writers(self):
        self.shards[0].write_bytes(self.shards[0].read_bytes()[:200])
        shutil.copy(MADE / "llvm22-fe.profraw", self.shards[1])
        self.step("Merge", 1)
        self.assertIn("2 of 40 refused, within the 2 allowed", self.step(KILLED))
        self.step("Build")
        ours = content(self.new), (self.folder / "program.o").read_bytes()

        self.step("If LLVM must do the merge")
        self.step("Build")
        self.assertEqual(ours, (content(self.new), (self.folder / "program.o").read_bytes()))

        self.new.unlink()
        self.shards[2].write_bytes(b"")
        self.step(KILLED, 1)
        self.assertFalse(self.new.exists())

    def test_two_stages(self):
        self.step("Merge")
        self.assertNotRegex(self.step("Context-sensitive PGO"), "warning|error")
        self.assertIn("CSProfileSummary", self.annotated("-fprofile-use=both.profdata"))

    def test_continuous_mode_keeps_the_counts_of_killed_runs(self):
        (self.folder / "program.c").write_text(
            PROGRAM.replace("return sum < 0;", "__builtin_trap();"))
        self.assertNotRegex(self.step("Continuous mode"), "warning|error")
        self.assertIn('"function_entry_count", i64 40}',
                      self.annotated("-fprofile-use=new.profdata", "-mllvm", "-disable-vp"))

    def test_samples(self):
        """Few test machines record branches, so llvm-profgen gets a range for each function."""
        self.step("Sample PGO")
        ranges = {}
        for probe in content(self.folder / "program")["probes"]:
            ranges.setdefault(probe["guid"], []).append(probe["address"])
        (self.folder / "trace").write_text(f"{len(ranges)}\n" + "".join(
            f"{min(places):x}-{max(places):x}:100\n" for places in ranges.values()) + "0\n")
        (self.folder / "samples").mkdir()
        subprocess.run(["llvm-profgen-22", "--binary=program", "--use-offset=0", "-o=samples/1",
                        "--unsymbolized-profile=trace"], cwd=self.folder, capture_output=True,
                       check=True)
        self.assertNotRegex(self.step("Merge the samples"), "warning|error")
        self.assertIn("branch_weights", self.annotated("-g", "-fpseudo-probe-for-profiling",
                                                       "-fprofile-sample-use=new.afdo"))

        (self.folder / "program.c").write_text(
            PROGRAM.replace("return sum < 0;", "while (sum % 5) sum = steps[0](sum);"))
        self.step("Sample PGO")
        self.assertIn("binary.too-stale", self.step("Merge the samples", 1))

    @unittest.skipUnless(shutil.which("cargo"), "needs cargo")
    def test_rust(self):
        (self.folder / "src").mkdir()
        for name, text in RUST.items():
            (self.folder / name).write_text(text)
        self.step("Train with Rust")
        self.assertNotRegex(self.step("Merge"), "warning|error")
        shown = subprocess.check_output(["llvm-profdata-22", "show", "--function=main", "--counts",
                                         self.new], text=True)
        self.assertIn("Block counts: [40]", shown)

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
