"""What we call valid for LLVM 22, its own readers decode to the same content."""
import unittest
from pathlib import Path

from command import CASES, content, run, well_formed_files
from oracle import OracleTestCase


class Oracle(OracleTestCase):
    def test_files_and_their_re_encodings(self):
        paths = [report["path"] for report in well_formed_files("instr") if 22 in report["llvm"]]
        self.assertGreater(len(paths), 100)
        for path in paths:
            with self.subTest(path):
                ours = content(path)
                ours.pop("correlated", None)
                self.assertEqual(self.ask("instr", Path(path).read_bytes()), {"content": ours})
                converted = run("convert", path, "-o", "-")
                if b"convert.unrepresentable" not in converted.stderr:
                    self.assertEqual(self.ask("instr", converted.stdout), {"content": ours})

    def test_llvm_refuses_what_we_say_it_refuses(self):
        for name in ("instr_raw.cut-in-values", "instr_raw.values-missing",
                     "instr_raw.counter-too-large", "instr_raw.sign-extended-delta",
                     "instr_raw.misaligned-profile", "instr_text.accent-in-byte-8",
                     "instr_text.bitmap-256", "instr_text.byte-order-mark"):
            with self.subTest(name):
                self.assertIn("error", self.ask("instr", (CASES / name).read_bytes()))


if __name__ == "__main__":
    unittest.main()
