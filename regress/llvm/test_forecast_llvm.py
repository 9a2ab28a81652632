"""What profcheck says that llvm-cov would get wrong, llvm-cov does get wrong."""
import re
import shutil
import subprocess
import unittest

from command import SOURCE, main, reports, rules, run
from coverage_runs import MAINS, NEGATIVE, PLACEHOLDERS, VARIANTS, CoverageRuns, records_of
from drawn_mappings import draw
from mapping_bombs import MAPPING_BOMBS


@unittest.skipUnless(shutil.which("clang-22") and shutil.which("llvm-cov-22"), "needs LLVM 22")
class Forecast(CoverageRuns):
    def foresee(self, *binaries, profile="all.profdata"):
        """The report, whose number of mismatches is llvm-cov's."""
        report, = reports(*(f"--binary={binary}" for binary in binaries), profile)
        warning = re.search(r"(\d+) functions have mismatched data",
                            self.llvm_cov(profile, *binaries).stderr)
        self.assertEqual(report["binary"]["llvm_cov"]["mismatched"],
                         int(warning[1]) if warning else 0)
        return report

    def test_a_placeholder_is_harmless_only_beside_the_function(self):
        self.build_and_run(PLACEHOLDERS)
        alone = self.foresee("a")
        self.assertNotIn("_Z5otheri", self.llvm_cov("all.profdata", "a").stdout)
        self.assertEqual((rules(alone), alone["binary"]["llvm_cov"]),
                         (["coverage.dropped"], {"mismatched": 1, "harmless": 0, "dropped": 1}))
        self.assertRegex(alone["findings"][0]["message"], r"other.* at .*h\.h:2")

        both = self.foresee("a", "b")
        self.assertIn("_Z5otheri", self.llvm_cov("all.profdata", "a", "b").stdout)
        self.assertEqual((rules(both), both["binary"]["llvm_cov"]),
                         ([], {"mismatched": 2, "harmless": 2, "dropped": 0}))
        text = run("--strict", "--binary=a", "--binary=b", "all.profdata", check=True).stdout
        self.assertRegex(b" ".join(text.split()),
                         b"2 functions have mismatched data.*nothing is lost")

    def test_max_stale_counts_what_is_dropped(self):
        self.build_and_run(PLACEHOLDERS)
        for binaries, status in ((["--binary=a"], 1), (["--binary=a", "--binary=b"], 0)):
            done = run("--expect=coverage", "--max-stale=0", *binaries, "all.profdata")
            self.assertEqual(done.returncode, status, done)

    def test_two_mains(self):
        self.build_and_run(MAINS, "a")
        shown = records_of(self.llvm_cov("all.profdata", "a", "b").stdout)
        self.assertEqual(shown["b.c", "DA", 2], 1)
        self.assertEqual(rules(self.foresee("a", "b")), ["coverage.shared-record"])
        self.build_and_run(MAINS)
        self.assertEqual(rules(self.foresee("a", "b")), [])

    def test_two_variants(self):
        self.build_and_run(VARIANTS)
        self.assertNotEqual(self.llvm_cov("all.profdata", "a", "b").stdout,
                            self.llvm_cov("all.profdata", "b", "a").stdout)
        for order in ("ab", "ba"):
            self.assertEqual(rules(self.foresee(*order)), ["coverage.variants"])

    def test_a_fork_in_continuous_mode(self):
        self.build_and_run(NEGATIVE, pattern="%c")
        negative = [key[2] for key, count in records_of(
            self.llvm_cov("all.profdata", "k").stdout).items() if key[1] == "DA" and count >= 2**63]
        finding, = self.foresee("k")["findings"]
        self.assertEqual(finding["rule"], "coverage.negative")
        self.assertIn(int(re.search(r"k\.c:(\d+)", finding["message"])[1]), negative)

    def test_mcdc_with_a_profile_of_version_11(self):
        source = SOURCE / "corpus/coverage/programs/vote.c"
        self.build_and_run({"vote": ["-fcoverage-mcdc", source]})
        run("convert", "all.profdata", "--to=instr-indexed:11", "--lossy", "-o", "old", check=True)
        right, wrong = (subprocess.run(["llvm-cov-22", "export", "vote", "-instr-profile", profile],
                                       capture_output=True).stdout
                        for profile in ("all.profdata", "old"))
        self.assertNotEqual(right, wrong)
        new, old = reports("--binary=vote", "all.profdata", "old")
        self.assertEqual((rules(new), rules(old), old["verdict"]),
                         ([], ["coverage.profile-version"], "incompatible"))

    def test_drawn_mappings_have_the_same_mismatches(self):
        compared = 0
        for seed in range(20):
            self.write_drawn(*draw(seed))
            if "llvm_cov" in reports("--binary=drawn", "all.profdata")[0]["binary"]:
                compared += self.foresee("drawn")["binary"]["llvm_cov"]["mismatched"]
        self.assertGreater(compared, 5)

    def test_each_kind_of_cost_has_a_limit(self):
        """ci/bombs measures that what stays below it is cheap enough."""
        sizes = {"shared expressions": 999, "a long expression": 2000, "MC/DC paths": 2000,
                 "a high counter": 200, "a high bit": 200,
                 "long functions": 6000, "long files": 99, "nested regions": 500,
                 "crossing functions": 250, "expansions": 400, "deep branches": 2000,
                 "a long directory": 999, "a long filename": 999}
        for name, size in sizes.items():
            with self.subTest(name):
                for path, scale in (("small", 1), ("large", size)):
                    (self.folder / path).write_bytes(MAPPING_BOMBS[f"mapping: {name}"](scale))
                self.assertEqual(list(map(rules, reports("small", "large"))),
                                 [[], ["limit.expansion"]])


if __name__ == "__main__":
    main()
