"""What we call valid for LLVM 22, its own readers decode to the same MemProf content."""
import unittest
from pathlib import Path

from command import CASES, content, run, well_formed_files
from oracle import OracleTestCase


class Oracle(OracleTestCase):
    def test_files_and_their_re_encodings(self):
        paths = [report["path"] for report in well_formed_files("memprof")
                 if 22 in report["llvm"] and report["format"] != "memprof-raw"]
        self.assertGreater(len(paths), 40)
        for path in paths:
            with self.subTest(path):
                ours = content(path)
                for data in (Path(path).read_bytes(), run("convert", path, "-o", "-").stdout):
                    self.assertEqual(self.ask("memprof", data), {"content": ours["memprof"]})
                    if ours["family"] == "instr":
                        counts = {key: ours[key] for key in ours if key != "memprof"}
                        self.assertEqual(self.ask("instr", data), {"content": counts})

    def test_llvm_silently_loses_a_record_with_a_dangling_id(self):
        answer = self.ask("memprof", (CASES / "memprof_section.dangling-call-stack").read_bytes())
        sound = content(Path(__file__).parent.parent / "corpus/memprof/made/llvm22-v2.profdata")
        self.assertEqual(len(answer["content"]["records"]), len(sound["memprof"]["records"]) - 1)


if __name__ == "__main__":
    unittest.main()
