"""What we call valid for LLVM 22, its own readers decode to the same content."""
import unittest
from pathlib import Path

from command import CASES, content, run, well_formed_files
from oracle import OracleTestCase


class Oracle(OracleTestCase):
    def test_files_and_their_re_encodings(self):
        paths = [report["path"] for report in well_formed_files("sample") if 22 in report["llvm"]]
        self.assertGreater(len(paths), 100)
        for path in paths:
            with self.subTest(path):
                ours = {"content": content(path)}
                self.assertEqual(self.ask("sample", Path(path).read_bytes()), ours)
                self.assertEqual(self.ask("sample", run("convert", path, "-o", "-").stdout), ours)

    def test_llvm_refuses_what_we_say_it_refuses(self):
        for name in ("text.spaces-first", "text.indented-comment-first", "text.tab",
                     "text.space-after-count", "text.number-as-inlinee", "text.inlinee-line",
                     "text.unnamed-target", "text.vtable-twice", "text.sum-of-lines",
                     "text.sum-of-targets", "text.sum-of-totals", "text.flat-inlinee",
                     "text.sample-after-metadata", "raw.line", "raw.compact", "ext.context-line",
                     "ext.vtable-line", "ext.names-last", "ext.contexts-lost",
                     "ext.contexts-as-names", "ext.unknown-not-inflating", "ext.version-104",
                     "gcov.stamp", "gcov.version-1", "gcov.string-of-no-words"):
            with self.subTest(name):
                self.assertIn("error", self.ask("sample", (CASES / f"sample_{name}").read_bytes()))


if __name__ == "__main__":
    unittest.main()
