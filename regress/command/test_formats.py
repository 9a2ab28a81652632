"""docs/formats and docs/rules.md say what the files and the command say."""
import json
import re
import subprocess
from collections import defaultdict

from command import CASES, CORPUS, SOURCE, TestCase, content, main, reports, rules, run
from walks import check_walk

FORMATS = SOURCE / "docs/formats"
PAGES = {page.name: page.read_text() for page in FORMATS.glob("*.md")}
REFERENCE = SOURCE / "docs/rules.md"
CATALOGUE = [line.split(None, 2) for line in run("explain").stdout.decode().splitlines()]
RULES = {rule for rule, _, _ in CATALOGUE}


def blocks(language):
    """Each block that says what it shows: its page, the file, any further words, and its text."""
    return [(name, SOURCE / path, words.split(), text) for name, page in sorted(PAGES.items())
            for path, words, text in re.findall(rf"^```{language} (\S+)(.*)\n((?s:.*?))^```",
                                                page, re.MULTILINE)]


def rules_named(text):
    return set(re.findall(r"rules\.md#([a-z]+\.[a-z0-9-]+)\)", text))


def page_of(report):
    return "memprof-indexed.md" if "memprof_version" in report else f"{report['format']}.md"


def with_its_bases(name):
    """The text of a page, of those that its introduction links to, and of the index."""
    bases = re.findall(r"\]\(([\w-]+\.md)", PAGES[name].split("\n## ")[0])
    return "".join(PAGES[base] for base in (name, *bases, "README.md"))


def prose_of(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text())


def anchors_of(page):
    text = prose_of(page)
    headings = re.findall(r"(?m)^#+ (.*)", text)
    return {*re.findall(r'<a id="(.*?)">', text),
            *(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)}


def table_under(page, heading):
    """The first table there, as a list of cells for each row, with its head."""
    table = re.search(rf"(?m)^## {heading}\n(?s:.*?)((?:^\|.*\n)+)", PAGES[page])[1]
    return [[cell.strip() for cell in row.split("|")[1:-1]]
            for row in table.splitlines() if not row.startswith("|-")]


class Examples(TestCase):
    def test_each_walk_is_its_file_or_the_sections_that_it_names(self):
        for page, path, names, walk in blocks("walk"):
            with self.subTest(page=page):
                self.assertIn(path, CORPUS)
                spans = [(section["offset"], section["offset"] + section["size"])
                         for section in reports("info", path)[0]["sections"]
                         if section["name"] in names]
                self.assertEqual(len(spans), len(names))
                start, end = (min(spans)[0], max(spans)[1]) if names else (0, None)
                check_walk(walk, path.read_bytes()[start:end], start)

    def test_each_binary_format_has_a_walk_on_its_page(self):
        walked = {page for page, path, _, _ in blocks("walk") if page_of(reports(path)[0]) == page}
        formats = {page_of(report) for report in reports(*CORPUS)}
        self.assertEqual({page for page in formats - walked if not re.search("text|yaml", page)},
                         set())

    def test_a_wrong_walk_is_found(self):
        file = b"\x88\x4f\x7f\x02\x00a"
        walk = '0000  88 4f 7f  uleb 10120 sleb -1  # a remark\n0003  02 00 61  u16 2 text "a"\n'
        check_walk(walk, file)
        for old, new in (("10120", "10121"), ("4f", "4e"), ("0003", "0004"), ("u16", "u8"),
                         ("u16 2", "u16 65538"), ('"a"', '"b"'), (' text "a"', ""), (" 61", ""),
                         ("7f  uleb 10120 sleb -1", "7f  uleb 10120")):
            with self.subTest(new), self.assertRaises(ValueError):
                check_walk(walk.replace(old, new), file)
        with self.assertRaises(ValueError):
            check_walk(walk, file + b"\0")

    def test_texts_and_contents_are_those_of_their_files(self):
        self.assertTrue(blocks("text") and blocks("json"))
        for page, path, _, text in blocks("text"):
            self.assertEqual(text.split("\n"), path.read_text().split("\n"), page)
        for page, path, _, text in blocks("json"):
            dump = json.loads(run("dump", "--format", "json", path).stdout)
            self.assertEqual(json.loads(text), dump["content"], page)


class RawTables(TestCase):
    """Real files of every version are read by the offsets that instr-raw.md gives."""

    def places(self, heading, version, is_narrow):
        head, *rows = table_under("instr-raw.md", heading)
        versions = [[int(number) for number in re.findall(r"\d+", cell)] for cell in head]
        column, = [n for n, span in enumerate(versions) if span and span[0] <= version <= span[-1]]
        widths = {"`u16`": 2, "`u32`": 4, "`ptr`": 4 if is_narrow else 8}
        return {row[0]: (int(row[column].split("/")[-1 if is_narrow else 0]), widths.get(row[1], 8))
                for row in rows if row[column]}

    def first_records(self, data):
        """The function hash, counters, sites and bitmap bytes of each record of one profile."""
        order, is_narrow = "big" if data[0] == 0xff else "little", b"R" in data[:8]
        version = int.from_bytes(data[8:16], order) % 2**32

        def fields(start, places):
            return defaultdict(int, {name: int.from_bytes(data[start + at:][:width], order)
                                     for name, (at, width) in places.items()})

        in_header, in_record = (self.places(heading, version, is_narrow)
                                for heading in ("Header", "Records"))
        header = fields(0, in_header)
        start = in_header["size of the header"][0] + header["BinaryIdsSize"]
        size = in_record["size of a record"][0]
        counters = start + header["NumData"] * size + header["PaddingBeforeCounters"]
        for index in range(header["NumData"]):
            record = fields(start + index * size, in_record)
            at = counters + record["CounterPtr"] - header["CountersDelta"]
            at += index * size if version >= 8 else 0
            yield (record["FuncHash"],
                   [int.from_bytes(data[at % 2**64 + 8 * n:][:8], order)
                    for n in range(record["NumCounters"])],
                   [record[f"sites of kind {kind}"] for kind in range(3)], record["NumBitmapBytes"])

    def test_they_lead_to_the_content(self):
        versions = set()
        for report in reports(*(path for path in CORPUS if path.suffix == ".profraw")):
            path = SOURCE / report["path"]
            whole = content(path)
            if {"temporal", "byte-coverage"} & set(whole["flags"]):
                continue
            functions = [(function["hash"], function["counters"],
                          [len(function.get(kind, ()))
                           for kind in ("call_targets", "memory_sizes", "vtables")],
                          len(function.get("bitmap", b""))) for function in whole["functions"]]
            for record in self.first_records(path.read_bytes()):
                self.assertIn(record, functions, path)
                versions.add(report["version"])
        self.assertLessEqual({2, 4, 5, 7, 8, 9, 10, 11}, versions)


class Rules(TestCase):
    def test_the_reference_is_current(self):
        subprocess.run([SOURCE / "ci/make-rules", self.folder / "rules.md"], check=True)
        self.assertTrue((self.folder / "rules.md").read_text() == REFERENCE.read_text(),
                        "run ci/make-rules")

    def test_the_reference_has_the_rules_of_the_command(self):
        text = re.sub(r"\\(.)", r"\1", REFERENCE.read_text())
        entries = re.findall(r'<a id="(.*)"></a>\n### \1\n\n`(.*?)`\. (.*)', text)
        self.assertEqual(sorted(map(list, entries)), sorted(CATALOGUE))

    def test_each_rule_that_a_page_names_exists(self):
        groups = "|".join({rule.split(".")[0] for rule in RULES})
        no_rule = re.compile(r"binary\.symbolised|.*\.(c|h|md|def|py)")  # a report's key, or a file
        for page in SOURCE.glob("docs/**/*.md"):
            named = set(re.findall(rf"`((?:{groups})\.[a-z0-9-]+)`", prose_of(page)))
            unknown = {name for name in named - RULES if not no_rule.fullmatch(name)}
            self.assertEqual(unknown, set(), page)

    def test_each_rule_that_a_format_gets_is_on_its_page(self):
        found = defaultdict(set)
        for report in reports(CASES):
            if report["format"]:
                found[page_of(report)].update(rules(report))
        self.assertGreater(len(found), 10)
        for page, got in found.items():
            self.assertEqual(got - rules_named(with_its_bases(page)), set(), page)

    def test_each_rule_of_a_family_is_on_some_page(self):
        named = rules_named("".join(PAGES.values()) + (SOURCE / "docs/coverage.md").read_text())
        for family in SOURCE.glob("codecs/*/features.h"):
            own = re.findall(r'RULE\(\w+, "(.*?)"', family.with_name("rules.def").read_text())
            self.assertEqual(set(own) - named, set(), family.parent)


class Links(TestCase):
    def test_each_link_of_the_manual_leads_somewhere(self):
        pages = [*SOURCE.glob("*.md"), *SOURCE.glob("docs/**/*.md")]
        anchors = {page: anchors_of(page) for page in pages}
        broken = []
        for page in pages:
            for path, anchor in re.findall(r"\]\(([^):#\s]*)#?([^):\s]*)\)", prose_of(page)):
                target = (page.parent / path).resolve() if path else page
                if not target.exists() or (anchor and anchor not in anchors.get(target, [anchor])):
                    broken.append(f"{page.relative_to(SOURCE)}: {path}#{anchor}")
        self.assertEqual(broken, [])


if __name__ == "__main__":
    main()
