"""Dumps and reports are canonical CBOR and follow docs/schema."""
import io

import cbor2
from cddl import Schema
from command import (CASES, CORPUS, SANITIZED, SOURCE, TestCase, main, only_if, run,
                     well_formed_files)

SCHEMA = Schema("".join(path.read_text() for path in SOURCE.glob("docs/schema/*.cddl")))


class Conformance(TestCase):
    def assert_conforms(self, rule, encoded):
        stream = io.BytesIO(encoded)
        items = []
        while stream.tell() < len(encoded):
            items.append(cbor2.load(stream))
            self.assertTrue(SCHEMA.matches(rule, items[-1]), items[-1])
        self.assertTrue(items)
        self.assertEqual(b"".join(cbor2.dumps(item, canonical=True) for item in items), encoded)

    @only_if(not SANITIZED)  # where the replays make the same dumps
    def test_dumps(self):
        for report in well_formed_files():
            with self.subTest(report["path"]):
                self.assert_conforms("dump", run("dump", "--format=cbor", report["path"]).stdout)

    def test_reports(self):
        self.assert_conforms("report", run("--format=cbor", CASES, self.folder / "\udcff").stdout)
        self.assert_conforms("report", run("info", "--format=cbor", CORPUS[0]).stdout)

    def test_the_schema_can_refuse(self):
        dump = cbor2.loads(run("dump", "--format=cbor", CORPUS[0]).stdout)
        for change in ({"schema": 0}, {"extra": 1}, {"content": {**dump["content"], "names": [1]}}):
            self.assertFalse(SCHEMA.matches("dump", {**dump, **change}), change)


if __name__ == "__main__":
    main()
