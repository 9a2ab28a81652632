"""convert as a user runs it: options, edited dumps, and salvage."""
import json

import cbor2
from command import CASES, SOURCE, TestCase, content, main, reports, run

INSTR = SOURCE / "corpus/instr/made"
HEAP = SOURCE / "corpus/memprof/made"
SAMPLES = SOURCE / "corpus/sample/made"


class Converting(TestCase):
    def convert(self, source, *options, status=0):
        """Gives the report on the input. The output is self.out."""
        self.out = self.folder / "out"
        if isinstance(source, dict):
            source = cbor2.dumps(source)
        given = source if isinstance(source, bytes) else None
        result = run("convert", source if given is None else "-", "--format", "json",
                     "-o", self.out, *options, input=given)
        self.assertEqual(result.returncode, status, result)
        return json.loads(result.stdout or "null")

    def info(self):
        return reports("info", self.out)[0]


class Options(Converting):
    def test_a_report_never_follows_the_profile(self):
        raw = INSTR / "llvm22-ir.profraw"
        for name in ("-", "/dev/stdout"):
            result = run("convert", raw, "-o", name, "--format", "json", check=True)
            self.assertEqual(result.stdout, raw.read_bytes())
            self.assertEqual(json.loads(result.stderr)["verdict"], "valid")

    def test_llvm_keeps_what_the_release_reads(self):
        source = INSTR / "llvm14-fe.profdata"
        self.assertEqual(self.convert(source, "--llvm", 22)["findings"], [])
        self.assertEqual(self.out.read_bytes(), source.read_bytes())

    def test_llvm_picks_the_nearest_form(self):
        for source, major, form in [
                (INSTR / "llvm14-ir.profraw", 22, ("instr-raw", 10, None)),
                (INSTR / "llvm22-ir.profdata", 16, ("instr-indexed", 9, None)),
                (HEAP / "llvm16-v0.profdata", 22, ("instr-indexed", 9, 3)),
                (HEAP / "llvm22-v4.profdata", 20, ("instr-indexed", 12, 3)),
                (HEAP / "llvm22.yaml", 19, ("instr-indexed", 12, 3)),
                (HEAP / "llvm22.memprofraw", 19, ("memprof-raw", 4, None)),
                (SAMPLES / "llvm9-compact.afdo", 22, ("sample-ext", 103, None)),
                (SAMPLES / "llvm8-lines.proftext", 8, ("sample-text", None, None))]:
            with self.subTest(source.name):
                self.convert(source, "--llvm", major)
                info = self.info()
                self.assertEqual((info["format"], info["version"], info.get("memprof_version")),
                                 form)

    def test_llvm_falls_back_on_the_format_that_loses_least(self):
        for name, form in [("llvm14-ext", "sample-binary"),
                           ("llvm14-ext-md5-partial", "sample-compact")]:
            self.convert(SAMPLES / f"{name}.afdo", "--llvm", 9, "--lossy")
            self.assertEqual(self.info()["format"], form)

    def test_a_raw_file_gets_the_label_of_its_compiler(self):
        for major in (9, 13, 18, 22):
            self.convert(INSTR / f"llvm{major}-fe.profraw", "--to", "instr-indexed", "--lossy")
            stated, = reports(INSTR / f"llvm{major}-fe.profdata")
            # These hashes are too small to tell 22 from 19, and mean the same in 12 as in 13.
            if major >= 18:
                self.assertEqual(self.info()["version"], min(stated["version"], 12))
            self.assertEqual(content(self.out)["functions"],
                             content(stated["path"])["functions"])
        self.convert(INSTR / "rust-coverage.profraw", "--to", "instr-indexed")
        self.assertEqual(self.info()["version"], 12)

    def test_a_section_version_may_lower_the_container(self):
        self.convert(HEAP / "llvm22-v3.profdata", "--memprof-version", 1)
        self.assertEqual((self.info()["version"], self.info()["llvm"]), (12, [19]))
        self.convert(HEAP / "llvm22-v3.profdata", "--memprof-version", 1,
                     "--to", "instr-indexed:13", status=1)

    def test_zlib_and_md5(self):
        source = SAMPLES / "llvm14-ext.afdo"
        self.convert(source, "--md5-names", status=1)
        self.convert(source, "--md5-names", "--compress", "--lossy")
        names, = [part for part in self.info()["sections"] if part["name"] == "names"]
        self.assertEqual(names["flags"], ["compressed", "md5", "fixed-length"])
        self.convert(self.out.read_bytes(), "--no-compress")
        self.assertNotIn("compressed", json.dumps(self.info()["sections"]))

    def test_an_option_that_the_format_lacks_is_refused(self):
        for option in ("--compress", "--md5-names", "--pointer-size=4", "--memprof-version=3"):
            report = self.convert(INSTR / "llvm22-ir.proftext", option, status=1)
            self.assertEqual(report["verdict"], "unsupported")

    def test_strict_refuses_a_changed_meaning(self):
        self.convert(INSTR / "llvm22-fe.profdata", "--llvm", 19, "--strict", status=1)
        self.assertFalse(self.out.exists())

    def test_equal_content_gives_equal_bytes(self):
        self.convert(INSTR / "llvm22-ir.profraw", "--to", "instr-indexed:12")
        from_raw = self.out.read_bytes()
        self.convert(INSTR / "llvm22-ir.profdata", "--to", "instr-indexed:12")
        self.assertEqual(self.out.read_bytes(), from_raw)


class Dumps(Converting):
    def test_an_edit_reaches_the_file_and_its_summary(self):
        dump = cbor2.loads(run("dump", "--format", "cbor", INSTR / "llvm16-ir.profdata").stdout)
        dump["content"]["functions"][0]["counters"].append(10**12)
        self.assertEqual(self.convert(dump)["format"], "cbor")
        self.assertEqual((self.info()["version"], self.info()["findings"]), (9, []))
        self.assertEqual(content(self.out), dump["content"])

    def test_content_alone_is_enough(self):
        for source in (INSTR / "llvm22-vtables.profraw", HEAP / "llvm22-data-access.yaml",
                       HEAP / "llvm22-with-counts.profdata", HEAP / "llvm22-histogram.memprofraw",
                       HEAP / "llvm15.memprofraw", HEAP / "llvm16.memprofraw",
                       SAMPLES / "llvm14-ext-nested.afdo"):
            with self.subTest(source.name):
                self.convert({"content": content(source)})
                self.assertEqual(content(self.out), content(source))

    def test_repeats_add_up(self):
        def function(counts, targets):
            return {"name": 0, "hash": 1, "counters": counts, "bitmap": bytes(counts[:1]),
                    "memory_sizes": [targets, []]}
        self.convert({"family": "instr", "flags": ["ir"], "names": ["f"], "functions": [
            function([1, 2], [[8, 3], [4, 1]]), function([4, 5], [[4, 9]])]})
        self.assertEqual(content(self.out)["functions"], [function([5, 7], [[4, 10], [8, 3]])])

    def test_sums_and_sites_that_overflow_are_losses(self):
        def function(first):
            return {"name": 0, "hash": 1, "counters": [2**63],
                    "memory_sizes": [[[size, size] for size in range(first, first + 200)]]}
        report = self.convert({"family": "instr", "names": ["f"],
                               "functions": [function(0), function(200)]}, "--lossy")
        self.assertRegex(report["findings"][-1]["message"], r"sums above.*255 hottest \(145, ")
        merged, = content(self.out)["functions"]
        self.assertEqual(merged["counters"], [2**64 - 3])
        self.assertEqual(merged["memory_sizes"], [[[size, size] for size in range(399, 144, -1)]])

    def test_text_holds_names_that_look_like_other_lines(self):
        names = [b"$s1", b"$s2", b"12", b"a\r"]
        ours = {"family": "instr", "flags": [], "names": names, "binary_ids": [],
                "vtable_names": [],
                "functions": [{"name": n, "hash": 1, "counters": [n]} for n in range(4)]}
        self.convert(ours, "--to", "instr-text")
        self.assertEqual((content(self.out), self.info()["llvm"][-1]), (ours, 23))

    def test_uniform_counters_become_bits(self):
        self.convert(CASES / "convert.uniform-counters", "--to", "instr-indexed", "--lossy")
        self.assertEqual(content(self.out)["functions"][0]["uniformity"], b"\xfd")


class Salvage(Converting):
    def test_every_cut_keeps_only_what_was_written(self):
        source = INSTR / "llvm22-dso.profraw"
        data, whole = source.read_bytes(), content(source)
        sections = reports("info", source)[0]["sections"]
        ends = [part["offset"] + part["size"] for part in sections if part["name"] == "names"]
        counts = [part["size"] // 64 for part in sections if part["name"] == "records"]
        self.assertEqual(len(ends), 2)
        originals = [{**f, "name": whole["names"][f["name"]]} for f in whole["functions"]]
        for size in [*range(9, len(data), 23), *ends, *(end - 1 for end in ends)]:
            expected = sum(count for count, end in zip(counts, ends) if end <= size)
            self.convert(data[:size], "--salvage", status=0 if expected else 1)
            if expected:
                kept = content(self.out)
                self.assertEqual(len(kept["functions"]), expected)
                for function in kept["functions"]:
                    self.assertTrue(any(
                        self.is_part({**function, "name": kept["names"][function["name"]]}, f)
                        for f in originals), function)

    @staticmethod
    def is_part(kept, original):
        return kept.keys() == original.keys() and all(
            value == original[key] or isinstance(value, list) and value == [[]] * len(original[key])
            for key, value in kept.items())

    def test_missing_values_need_it_and_leave_empty_sites(self):
        source = CASES / "instr_raw.values-missing"
        self.convert(source, "--to", "instr-indexed", "--lossy", status=1)
        report = self.convert(source, "--to", "instr-indexed", "--salvage")
        self.assertEqual(report["findings"][-1]["rule"], "convert.salvaged")
        totals = self.info()["totals"]
        self.assertGreater(totals["value_sites"], 0)
        self.assertEqual(totals["values"], 0)

    def test_a_cut_in_the_vtables_loses_them(self):
        source = INSTR / "llvm22-vtables.profraw"
        start, = [part["offset"] for part in reports("info", source)[0]["sections"]
                  if part["name"] == "vtables"]
        report = self.convert(source.read_bytes()[:start + 30], "--salvage", "--to", "cbor")
        self.assertIn("vtables are lost", json.dumps(report))
        self.assertEqual(cbor2.loads(self.out.read_bytes())["content"]["vtable_names"], [])

    def test_other_damage_is_not_salvaged(self):
        data = (CASES / "instr_raw.dangling-name").read_bytes()
        self.convert(data + data[:200], "--salvage", status=1)
        self.convert((INSTR / "llvm22-ir.profdata").read_bytes()[:-9], "--salvage", status=1)


if __name__ == "__main__":
    main()
