"""What the command shows of sample profiles, and what large ones cost."""
import json
import resource

from command import SOURCE, TestCase, content, main, reports, run
from sample_files import (CLAMP, METADATA, PROFILES, SUMMARY, Body, Ext, chain, chain_summary,
                          numbers, own, raw, summary)

MADE = SOURCE / "corpus/sample/made"


def small_stack():
    resource.setrlimit(resource.RLIMIT_STACK, (512 * 1024, 512 * 1024))


class Content(TestCase):
    def test_it_is_what_the_text_says(self):
        path = self.folder / "profile"
        path.write_text("main:90:1\n 3: z:20\n  1.2: 20\n 2: 70 z:30 a:40\n 2: a:0\n")
        self.assertEqual(content(path), {
            "family": "sample", "flags": [], "names": [b"a", b"main", b"z"],
            "functions": [{
                "name": 1, "head": 1, "total": 90, "lines": [[2, 0, 70]],
                "calls": [[2, 0, 40, 0], [2, 0, 30, 2]],
                "inlinees": [{"depth": 1, "line": 2, "discriminator": 0, "name": 0, "total": 0},
                             {"depth": 1, "line": 3, "discriminator": 0, "name": 2, "total": 20,
                              "lines": [[1, 2, 20]]}]}]})
        layout = json.loads(run("dump", "--format=json", path).stdout)["layout"]
        self.assertEqual(layout["order"], [0, 5, 6, 1, 3, 2, 4])

    def test_it_does_not_depend_on_the_format(self):
        for source, *names in (
                ["lines.txt", "llvm8-raw.afdo", "llvm14-ext-zlib.afdo", "llvm20-ext-split.afdo",
                 "llvm20-split.proftext"],
                ["contexts.txt", "llvm12-ext-contexts.afdo", "llvm13-ext-contexts.afdo",
                 "llvm14-ext-contexts.afdo"],
                ["probes.txt", "llvm12-ext-probes.afdo", "llvm14-ext-probes.afdo"],
                ["vtables.txt", "llvm22-ext-vtables.afdo"]):
            for name in names:
                with self.subTest(name):
                    self.assertEqual(content(MADE / name),
                                     content(MADE.parent / "programs" / source))
        self.assertEqual(content(MADE / "llvm8-compact.afdo")["functions"],
                         content(MADE / "llvm11-ext-md5-partial.afdo")["functions"])


class Report(TestCase):
    def test_info_prints_the_section_table(self):
        file = Ext.of().compress(PROFILES).change(SUMMARY, flags=own(0))
        (self.folder / "profile").write_bytes(file.file())
        shown = run("info", self.folder / "profile").stdout.decode()
        sizes = len(file[PROFILES].data), len(Ext.of()[PROFILES].data)
        self.assertRegex(shown, rf"profiles +{file.offset(PROFILES)} +%d +%d +32  compressed\n"
                         % sizes)
        self.assertRegex(shown, r"summary( +\d+){3} +1  partial\n")
        self.assertRegex(shown, r"symbols +\d+ +0 +0 +3\n")
        self.assertRegex(shown, r"functions +2\n +inlinees +1\n")

    def test_a_fault_in_compressed_data_has_an_inner_offset(self):
        file = Ext.of([CLAMP, Body(3)]).compress(PROFILES)
        (self.folder / "profile").write_bytes(file.file())
        finding = reports(self.folder / "profile")[0]["findings"][0]
        self.assertEqual((finding["rule"], finding["where"], finding["inner_offset"]),
                         ("sample.index", "profiles[1]", len(CLAMP.function()) + 1))


class Cost(TestCase):
    def assert_survives(self, data, *options):
        path = self.folder / "profile"
        path.write_bytes(data)
        dump = run("dump", "--format=cbor", *options, path, preexec_fn=small_stack, check=True)
        self.assertLess(len(dump.stdout), 20 * len(data))
        converted = run("convert", *options, path, "-o", "-", preexec_fn=small_stack, check=True)
        self.assertTrue(converted.stdout == data)

    def test_a_raised_limit_does_not_overflow_the_stack(self):
        depth = 30000
        metadata = numbers(0, 4) + numbers(1, 2, 0, 0, 4) * depth + numbers(0)
        file = (Ext.of([CLAMP]).change(SUMMARY, chain_summary(depth))
                .change(PROFILES, chain(depth)).change(METADATA, metadata, flags=own(0)))
        self.assert_survives(file.file(), f"--max-nesting={depth}")

    def test_a_long_name_is_paid_for_once(self):
        """Reading the name at each use would take minutes."""
        function = Body(0, [(line, 1, (1, 1), (2, 1)) for line in range(20000)],
                        [(line, Body(1)) for line in range(20000)])
        long = b"x" * 4000000
        self.assert_survives(raw([function], [b"f", long + b"a", long + b"b"],
                                 summary([function], [999999])), "--max-expansion=1T")


if __name__ == "__main__":
    main()
