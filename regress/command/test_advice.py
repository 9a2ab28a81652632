"""What a tired person reads in a log: one true cause, and a remedy that works on this file."""
import re

from command import (CASES, CUT, MADE, RAW, SOURCE, WARNED, TestCase, content, main, reports, rules,
                     run)
from recipe import Field


def fault(name):
    return CASES / f"faults.{name}"


def hints(*arguments):
    text = run(*arguments).stdout.decode()
    return [" ".join(hint.split()) for hint in re.findall(r"  hint (.*\n(?: {11}.*\n)*)", text)]


class Advice(TestCase):
    def assert_hint(self, arguments, says, never="$^"):
        hint, = hints(*arguments)
        self.assertRegex(hint, says)
        self.assertNotRegex(hint, never)

    def test_a_fault_of_the_build_is_one_finding_and_never_a_bad_copy(self):
        for name, says in [("clang22-object-runtime14", "one compiler"),
                           ("absolute-delta", "writes the header"),
                           ("shifted-records", "every run"), ("foreign-record", "bounds"),
                           ("old-library", "one compiler"), ("buffer-api", "Continuous.*buffer")]:
            with self.subTest(name):
                path = fault(f"{name}.profraw")
                self.assertEqual(len(rules(reports(path)[0])), 1)
                self.assert_hint([path], says, never="fresh|[Cc]opy")

    def test_salvage_is_offered_if_and_only_if_it_works(self):
        offered = set()
        for size in range(200, RAW.stat().st_size, 24):
            (self.folder / "cut").write_bytes(RAW.read_bytes()[:size])
            works = run("convert", "--salvage", self.folder / "cut", "-o", "-").returncode == 0
            self.assertEqual("--salvage" in " ".join(hints(self.folder / "cut")), works, size)
            offered.add(works)
        self.assertEqual(offered, {False, True})
        self.assert_hint([fault("pooled-8415118732784790863_0.profraw")], "killed", "salvage")

    def test_salvage_undoes_an_accident_without_loss(self):
        indexed = MADE / "llvm22-ir.profdata"
        samples = SOURCE / "corpus/sample/made/llvm14-ext.afdo"
        damaged = [(RAW, (CASES / f"causes.names-after-{zeros}").read_bytes()) for zeros in (1, 8)]
        damaged += [(path, path.read_bytes().replace(b"\n", b"\r\n"))
                    for path in (RAW, indexed, samples, CASES / "causes.noflag.profraw")]
        for original, data in damaged:
            (self.folder / "in").write_bytes(data)
            self.assert_hint([self.folder / "in"], "--salvage", never="[Cc]opy .*again")
            for command in ("convert", "merge"):
                run(command, "--salvage", self.folder / "in", "-o", self.folder / "a", check=True)
                run(command, original, "-o", self.folder / "b", check=True)
                self.assertEqual(content(self.folder / "a"), content(self.folder / "b"), original)
                (self.folder / "a").unlink()
                (self.folder / "b").unlink()

    def test_salvage_does_not_guess(self):
        """Git leaves a CR LF alone, so nothing tells which carriage returns were the file's own."""
        data = (CASES / "causes.noflag.profraw").read_bytes()
        (self.folder / "in").write_bytes(re.sub(rb"\r?\n", b"\r\n", Field(0x120).set(data, 0xA0D)))
        self.assert_hint([self.folder / "in"], "text mode", never="salvage")
        self.assertEqual(run("convert", "--salvage", self.folder / "in", "-o-").returncode, 1)

    def test_a_cut_pool_may_have_lost_many_runs(self):
        self.assert_hint([fault("pooled-8415118732784790863_0.profraw")], "many runs")
        self.assert_hint([CUT], "killed", never="many runs")

    def test_remedies_that_work(self):
        self.assert_hint([CASES / "causes.interleaved-at-256"], "%m", never="Sanitizer")
        self.assert_hint([fault("aslr-online-merge.profraw")], "%p beside the %m")
        self.assert_hint([fault("buffer-api.profraw")], "-disable-vp.*optimised")
        self.assert_hint([CASES / "files.empty"], "exec.*-fprofile-continuous")
        self.assert_hint(["--expect=ir", CASES / "causes.noflag.profraw"], "raw_version")

    def test_convert_is_offered_only_if_it_works(self):
        self.assert_hint(["--llvm", 14, RAW], "convert")
        found = hints("--llvm", 22, fault("partial-inlining.elf"))
        self.assertIn("partial-inlining", found[0])
        self.assertNotRegex(" ".join(found), "rustup|convert")

    def test_a_conversion_says_what_llvm_13_cannot_hold(self):
        result = run("convert", "--llvm", 13, fault("ctx-inlinee.txt"), "-o", "-")
        self.assertEqual((result.returncode, result.stdout), (1, b""))
        self.assertIn(b"inlinees", result.stderr)

    def test_an_empty_file_may_come_from_a_sample_converter(self):
        self.assert_hint([CASES / "files.empty"], "_exit.*llvm-profgen")

    def test_loose_indents_give_the_content_of_exact_ones(self):
        loose = fault("over-indented.txt")
        (self.folder / "exact").write_bytes(re.sub(rb"(?m)^    ", b"  ", loose.read_bytes()))
        self.assertEqual(rules(reports(self.folder / "exact")[0]), [])
        self.assertEqual(content(loose), content(self.folder / "exact"))

    def test_compressed_names_are_a_trait_that_convert_removes(self):
        plain = run("convert", "--no-compress", fault("zlib-names.profraw"), "-o", "-").stdout
        self.assertIn(b"compressed-names", run("info", fault("zlib-names.profraw")).stdout)
        self.assertNotIn(b"compressed-names", run("info", "-", input=plain).stdout)

    def test_our_own_json_is_named(self):
        for arguments in (["dump", "--format=json", RAW], ["--format=json", CUT]):
            self.assertEqual(rules(reports("-", input=run(*arguments).stdout)[0]),
                             ["file.profcheck-json"])

    def test_a_failing_strict_run_says_so_last(self):
        self.assertRegex(run("--strict", RAW, WARNED).stdout.splitlines()[-1], rb"1 .*refused")

    def test_a_release_may_be_given_in_full(self):
        self.assertEqual(run("--llvm", "22.1.2", RAW).stdout, run("--llvm", 22, RAW).stdout)

    def test_part_of_a_rule_suggests_the_whole(self):
        self.assertIn(b"file.truncated", run("explain", "truncated").stderr)


if __name__ == "__main__":
    main()
