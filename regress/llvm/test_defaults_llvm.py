"""The default output of a merge against the tools of the release that made its shards."""
import re
import subprocess
import unittest

from command import (CASES, INSTALLED, MADE, SOURCE, TestCase, content, main, needs, reports, rules,
                     run)

LLVM_22 = MADE / "llvm22-ir.profraw"


def shards():
    """Each real raw profile that needs no binary, with the release that made it."""
    for path in sorted(MADE.glob("llvm*.profraw")):
        if not re.search("correlated|continuous", path.name):
            yield int(re.match(r"llvm(\d+)", path.name)[1]), path


def counts(path):
    found = content(path)
    return sorted((found["names"][function["name"]], function["hash"], function["counters"])
                  for function in found["functions"])


class Versions(TestCase):
    def setUp(self):
        super().setUp()
        self.out = self.folder / "out"

    def merge(self, *arguments):
        report = reports("merge", *arguments, "-o", self.out)[-1]
        self.assertTrue(report["accepted"], report)
        return report

    def test_each_listed_release_reads_the_merge_of_its_own_shards(self):
        tried = set()
        for major, shard in shards():
            for options in ([], ["--llvm", major], ["--llvm", major, "--to", "instr-indexed"]):
                with self.subTest(shard.name, options=options):
                    report = self.merge(*options, shard, shard)
                    self.assertIn(major, report["llvm"])
                    # Raw version 4 spans a change of the hash, so only --llvm can tell.
                    unsure = {"convert.changed-meaning"} if major == 9 and not options else set()
                    self.assertLessEqual(set(rules(report)), unsure | {
                        "instr.context-sensitive-only", "instr.entry-coverage"})
                    if major in INSTALLED and not (major == 9 and b"x\xda" in shard.read_bytes()):
                        for name, inputs in (("ours", [self.out]), ("theirs", [shard, shard])):
                            subprocess.run([f"llvm-profdata-{major}", "merge", *inputs, "-o", name],
                                           cwd=self.folder, check=True)
                        self.assertEqual(counts(self.folder / "ours"),
                                         counts(self.folder / "theirs"))
                        tried.add(major)
        self.assertGreater(len(tried), 1)

    @unittest.skipUnless({14, 22} <= set(INSTALLED), "needs LLVM 14 and 22")
    def test_each_compiler_optimises_with_the_merge_of_its_run(self):
        (self.folder / "t.c").write_text(
            "int main(int n, char **v) { int s = 0; for (int i = 0; i < 9; i++) "
            "if (i > n && i % 2 && v) s += i > 3 ? 1 : 2; return !s; }")
        for major in (14, 22):
            for mode in ("profile", "profile-instr"):
                done = subprocess.run(
                    f"clang-{major} -f{mode}-generate -Wl,--build-id t.c -o t && "
                    "LLVM_PROFILE_FILE=t.profraw ./t", shell=True, cwd=self.folder)
                self.assertEqual(done.returncode, 0)
                self.assertEqual(rules(self.merge("--strict", self.folder / "t.profraw")), [])
                self.assertIn(b"function_entry_count", subprocess.check_output(
                    [f"clang-{major}", f"-f{mode}-use=out", "-Werror", "-S", "-emit-llvm", "t.c",
                     "-o-"], cwd=self.folder))

    def test_one_newer_shard_does_not_shut_the_others_out(self):
        report = self.merge(*[LLVM_22] * 3, MADE / "llvm23-ir.profraw")
        self.assertEqual((report["version"], rules(report)), (12, []))
        report = self.merge("--llvm=23", LLVM_22, MADE / "llvm23-ir.profraw")
        self.assertEqual(report["version"], 14)

    def test_a_shard_that_needs_a_newer_reader_is_named(self):
        needy = MADE / "llvm22-vtables.profraw"
        finding, = (finding for finding in self.merge(MADE / "llvm17-ir.profraw", needy)["findings"]
                    if finding["rule"] == "merge.newer-reader")
        self.assertRegex(finding["message"], f"LLVM 19 or later, since {needy} has vtable")

    @needs("clang-22", "llvm-cov-22")
    def test_an_older_shard_does_not_change_what_bitmaps_mean(self):
        def shell(line):
            return subprocess.check_output(line, shell=True, cwd=self.folder)

        (self.folder / "t.c").write_text(
            "int main(void) { int s = 0; for (int i = 0; i < 7; i++) "
            "s += (i & 1) && (i & 2) || (i & 4); return !s; }")
        shell("clang-22 -w -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc t.c -o t && "
              "LLVM_PROFILE_FILE=t.profraw ./t && llvm-profdata-22 merge t.profraw -o theirs")
        for older in "llvm14-fe.profraw", "llvm14-fe.profdata", "llvm18-fe.profraw":
            self.assertIn("merge.newer-reader",
                          rules(self.merge(MADE / older, self.folder / "t.profraw")))
            self.assertEqual(*(shell(f"llvm-cov-22 show --show-mcdc t -instr-profile {profile}")
                               for profile in ("out", "theirs")))

    def test_a_release_that_keeps_binary_ids_gets_them(self):
        for options, count in (([], 0), (["--llvm=15"], 0), (["--llvm=16"], 1), (["--llvm=22"], 1)):
            self.merge(*options, MADE / "llvm16-ir.profraw")
            self.assertEqual(len(content(self.out)["binary_ids"]), count, options)

    def test_memprof_sections_stay_readable(self):
        for path in sorted(SOURCE.glob("corpus/memprof/made/llvm*-v?.profdata")):
            major = int(re.match(r"llvm(\d+)", path.name)[1])
            self.assertIn(major, self.merge(path, path)["llvm"], path)


class Uniformity(TestCase):
    """LLVM 23 adds up the uniform counters. A block is uniform if nine tenths of the sum are."""

    def bits(self, weight_of_divergent):
        uniform, divergent = (CASES / f"causes.uniform-{name}.profraw" for name in "ab")
        run("merge", uniform, f"--weighted-input={weight_of_divergent},{divergent}",
            "-o", self.folder / "out", check=True)
        return content(self.folder / "out")["functions"][0]["uniformity"]

    def test_the_summed_counters_decide(self):
        # 1000 of 1000 are uniform in one shard, and none of 10 in the other.
        self.assertEqual([self.bits(weight) for weight in (1, 11, 12)], [b"\xff", b"\xff", b"\xfe"])


if __name__ == "__main__":
    main()
