"""LLVM 22's decoder finds the same probes, contexts and addresses in linked files."""
import unittest
from pathlib import Path

from command import content, well_formed_files
from oracle import OracleTestCase


class Oracle(OracleTestCase):
    def test_linked_files(self):
        paths = [Path(report["path"]) for report in well_formed_files("probe")
                 if 22 in report["llvm"] and not report["findings"]]
        linked = [path for path in paths if path.read_bytes()[16] != 1]
        self.assertGreater(len(linked), 15)
        for path in linked:
            with self.subTest(path):
                self.assertEqual(self.ask("probe", path.read_bytes()), {"content": content(path)})


if __name__ == "__main__":
    unittest.main()
