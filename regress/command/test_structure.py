"""The check of the layers can fail, and the docs state each feature as the code does."""
import re
import subprocess

from command import SOURCE, TestCase, main


def feature_table(header):
    """The table that a family's page must have."""
    text = header.read_text()
    rows, scope = ["| Feature | In | Read by LLVM |", "|---|---|---|"], "any format"
    for heading, name, readers in re.findall(
            r'^/\* In (.*)\. \*/$|struct feature \w+ = \{\s*"(.*)",\s*([^}]*)\}',
            text, re.MULTILINE):
        scope = heading or scope
        for constant, value in re.findall(r"(\w+_LLVM) = (\d+)", text):
            readers = readers.replace(constant, value)
        for pattern, words in ((r"RELEASES_SINCE\((\d+)\)", r"\1 and later"),
                               (r"RELEASES_UNTIL\((\d+)\)", r"up to \1"),
                               (r"RELEASES\((\d+), \1\)", r"only \1"),
                               (r"RELEASES\((\d+), (\d+)\)", r"\1 to \2"),
                               (r"NO_RELEASES", "none"), (r"ALL_RELEASES & ~", "all but ")):
            readers = re.sub(pattern, words, readers)
        if name:
            rows.append(f"| {name} | {scope} | {readers} |")
    return "\n".join(rows) + "\n"


class Structure(TestCase):
    def test_each_page_lists_its_features(self):
        headers = list(SOURCE.glob("codecs/*/features.h"))
        self.assertGreater(len(headers), 3)
        pages = {"coverage": "coverage-map", "probe": "pseudo-probe"}
        for header in headers:
            table = feature_table(header)
            family = header.parent.name
            page = SOURCE / "docs/formats" / f"{pages.get(family, family)}.md"
            self.assertGreater(table.count("\n"), 2)
            self.assertTrue(table in page.read_text(), f"{page.name} lacks\n{table}")

    def test_what_breaks_the_layers_is_found(self):
        for path, line, is_fault in (
                ("codecs/instr/a.c", '#include "codecs/base/reader.h"', False),
                ("validators/match/a.c", '#include "codecs/sample/model.h"', False),
                ("codecs/base/a.c", '#include "codecs/report/context.h"', True),
                ("codecs/instr/a.c", '#include "validators/instr/common.h"', True),
                ("codecs/instr/a.c", '#include "codecs/memprof/model.h"', True),
                ("validators/instr/a.c", '#include "codecs/sample/model.h"', True),
                ("codecs/probe/a.c", '#include "codecs/object/elf/elf.h"', True),
                ("lib/check/a.c", '#include "codecs/instr/flags.h"', True),
                ("lib/families/a.c", '#include "lib/check/checked.h"', True),
                ("cli/a.c", '#include "codecs/base/bytes.h"', True),
                ("cli/a.c", 'printf("%ju", count);', True),
                ("codecs/instr/a.c", "void read_a(void)\n{\n    report(c);\n}", True),
                ("codecs/instr/a.c", "first = name.data[0];", True)):
            with self.subTest(path=path, line=line):
                file = self.folder / path
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_text(line + "\n")
                done = subprocess.run([SOURCE / "ci/layers", self.folder], capture_output=True)
                file.unlink()
                self.assertEqual((done.returncode, done.stderr.split(b":")[0]),
                                 (1, path.encode()) if is_fault else (0, b""))


if __name__ == "__main__":
    main()
