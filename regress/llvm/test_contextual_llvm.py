"""Contextual profiles against llvm-ctxprof-util 22."""
import shutil
import subprocess
import unittest

from command import SOURCE, TestCase, content, main, run, well_formed_files

TOOL = "llvm-ctxprof-util-22"
KEPT = SOURCE / "corpus/contextual/kept"


def converted(path, *options):
    return run("convert", path, *options, "-o", "-", check=True).stdout


@unittest.skipUnless(shutil.which(TOOL), f"there is no {TOOL}")
class Tool(TestCase):
    def tool(self, command, data):
        (self.folder / "input").write_bytes(data)
        return subprocess.run([TOOL, command, "--ctx-prof-include-empty", "--output", "-",
                               "--input", self.folder / "input"],
                              capture_output=True, check=True).stdout

    def test_it_reads_every_conversion_for_22_with_the_same_contexts(self):
        files = [report["path"] for report in well_formed_files("contextual")]
        self.assertGreater(len(files), 20)
        for path in files:
            with self.subTest(path):
                (self.folder / "new").write_bytes(converted(path, "--to=contextual:4"))
                text = self.tool("toYAML", (self.folder / "new").read_bytes())
                self.assertTrue(text == converted(self.folder / "new", "--to=contextual-yaml"))
                (self.folder / "text").write_bytes(text)
                self.assertEqual(content(self.folder / "text"), content(path))
                self.assertEqual(self.tool("fromYAML", text),
                                 converted(self.folder / "text", "--to=contextual"))

    def test_it_takes_a_file_of_20_for_empty_until_that_is_converted(self):
        old = KEPT / "llvm20-tree.ctxprof"
        self.assertEqual(self.tool("toYAML", old.read_bytes()), b"{}\n")
        lines = self.tool("toYAML", converted(old, "--llvm=22")).splitlines()[2:]
        self.assertEqual([line[2:] for line in lines if b"Total" not in line],
                         (KEPT / "llvm20-tree.yaml").read_bytes().splitlines()[1:])

    def test_it_reads_the_deepest_valid_tree(self):
        function = "{Guid: 1, Counters: [1]"
        (self.folder / "deep").write_text(
            f"[{function}" + f", Callsites: [[{function}" * 1000 + "}]]" * 1000 + "}]")
        data = converted(self.folder / "deep", "--to=contextual:4")
        self.assertEqual(self.tool("fromYAML", self.tool("toYAML", data)), data)

    def test_every_file_of_the_corpus_is_reproduced(self):
        for path in [*KEPT.iterdir(), *KEPT.with_name("made").iterdir()]:
            self.assertEqual(converted(path), path.read_bytes(), path)


if __name__ == "__main__":
    main()
