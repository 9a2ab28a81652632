"""Folders that strangers fill: nothing outside is read or written, and nothing goes uncounted."""
import os
import shutil
from pathlib import Path

from command import (CASES, CUT, MADE, RAW, InFolder, content, intruding, main, reports, rules, run,
                     verdicts)

INDEXED = MADE / "llvm22-ir.profdata"
BINARY = CASES / "merging.elf"


def causes(*arguments, **options):
    return {report["path"]: " ".join(rules(report)) for report in reports(*arguments, **options)}


def total(path):
    return sum(sum(function["counters"]) for function in content(path)["functions"])


class Uploads(InFolder):
    """`up` is the stranger's folder, and `other` another user's."""

    def setUp(self):
        super().setUp()
        os.mkdir("up")
        os.mkdir("other")
        self.copy(RAW, "up/a", "other/theirs")
        Path("other/secret").write_text("a secret of 16 bytes")


class Links(Uploads):
    def test_one_that_leads_out_is_refused_and_not_quoted(self):
        for target in ("../other", "../other/secret", "../other/theirs", "../other/absent", "..",
                       self.folder / "other/secret", "/dev/zero", "inner/../../other/secret"):
            with self.subTest(target):
                os.makedirs("up/inner", exist_ok=True)
                self.link(target, "up/link")
                self.assertEqual(causes("up"), {"up/a": "", "up/link": "file.link"})
                self.assertEqual(run("up").returncode, 1)
                done = run("merge", "up/", "--allow-refused=1", "-o", "sum")
                self.assertEqual((done.returncode, total("sum")), (0, total(RAW)))
                os.unlink("up/link")

    def test_one_that_stays_inside_is_followed_however_it_is_spelt(self):
        os.mkdir("up/deep")
        self.link("up", "alias")
        for number, target in enumerate(["../a", "../../up/a", self.folder / "alias/a"]):
            self.link(target, f"up/deep/{number}")
        self.link("deep", "up/folder")
        for operand in ("up", "alias", self.folder / "up"):
            self.assertEqual(verdicts(operand), ["valid"] * 7)

    def test_follow_links_follows_all_but_upwards(self):
        self.link("../other/theirs", "up/file")
        self.link("..", "up/top")
        self.assertEqual(causes("--follow-links", "up"),
                         {"up/a": "", "up/file": "", "up/top": "file.link-upwards"})

    def test_an_operand_is_always_followed(self):
        self.link("../other/theirs", "up/file")
        self.assertEqual(verdicts("up/file", "--files-from=-", input=b"up/file"), ["valid"] * 2)

    def test_what_is_opened_decides(self):
        """A folder becomes a link after the walk has listed it, and before its file is opened."""
        os.makedirs("hold/in")
        self.copy(RAW, "hold/in/a", "hold/in/secret")
        self.link(self.folder / "other", "hold/in.swap")
        found = causes("--sandbox=off", "-j1", "--include=a", "--include=secret", "hold",
                       **intruding(INTRUDER_SWAP="hold/in"))
        self.assertEqual(found["hold/in/secret"], "file.link")

    def test_binaries_behind_a_link_are_left_out_with_a_word(self):
        os.mkdir("bin")
        self.copy(BINARY, "bin/a", "other/b")
        os.chmod("other/b", 0o755)
        self.link("../other/b", "bin/b")
        self.assertIn(b"link 'bin/b'", run("--binary", "bin", RAW).stderr)
        self.assertNotIn(b"link", run("--follow-links", "--binary", "bin", RAW).stderr)

    def test_devices_and_loops_do_not_end_a_batch(self):
        self.link("/dev/zero", "up/0")
        self.link("2", "up/1")
        self.link("1", "up/2")
        self.assertEqual(verdicts("--follow-links", "up"), ["unreadable"] * 3 + ["valid"])

    def test_links_cannot_multiply_the_walk(self):
        for level in range(31):
            os.mkdir(str(level))
            self.link(f"../{level + 1}" if level < 30 else RAW, f"{level}/a", f"{level}/b")
        self.assertEqual(verdicts("--follow-links", "0"), ["valid", "valid"])


class Files(Uploads):
    def test_no_name_hides_a_file(self):
        self.copy(CUT, "up/.profcheck-0", "up/.profcheck-", "up/.hidden")
        self.assertEqual(verdicts("up"), ["invalid"] * 3 + ["valid"])

    def test_what_a_killed_run_left_is_refused_and_not_added_again(self):
        self.copy(INDEXED, "up/.profcheck-0123456789abcdef")
        self.assertEqual(list(causes("up").values()), ["file.left-over", ""])

    def test_a_file_that_shrinks_while_it_is_read(self):
        first, second = reports("--sandbox=off", "-j1", "up/a", RAW,
                                **intruding(INTRUDER_SHRINK="up/a"))
        self.assertEqual((first["verdict"], first["findings"][0]["message"], second["verdict"]),
                         ("unreadable", "the file changed while it was read", "valid"))


class Outputs(Uploads):
    def writing_to(self, path, operand="up"):
        return (["merge", operand, "-o", path], [operand, "--write-list", path],
                [operand, "--summary", path], ["merge", "--follow-links", operand, "-o", path])

    def assert_refused(self, arguments, says):
        def snapshot():
            return {path: path.read_bytes() for path in self.folder.glob("*/*") if path.is_file()}
        before = snapshot()
        done = run(*arguments)
        self.assertEqual((done.returncode, snapshot()), (2, before), arguments)
        self.assertIn(says, done.stderr.decode(), arguments)

    def test_a_planted_link_or_pipe_is_not_written_through(self):
        self.link("../other/secret", "up/link")
        self.link("../other/new", "up/dangling")
        self.link("../other", "up/folder")
        self.link("up", "alias")
        os.mkfifo("up/pipe")
        for name in ("link", "dangling", "pipe", "folder/secret", "folder/new"):
            for path in (f"up/{name}", f"alias/{name}", self.folder / f"other/../up/{name}"):
                for arguments in self.writing_to(path):
                    self.assert_refused(arguments, "among the inputs")
        for arguments in self.writing_to("up/link", operand="up/a"):
            self.assert_refused(arguments, "among the inputs")

    def test_a_link_that_is_planted_later_is_replaced(self):
        self.copy(INDEXED, "up/out")
        self.link("../other/secret", "up/out.swap")
        run("merge", "--sandbox=off", "--include=a", "up", "-o", "up/out",
            **intruding(INTRUDER_SWAP="up/out"), check=True)
        self.assertEqual((Path("other/secret").read_text(), total("up/out")),
                         ("a secret of 16 bytes", total(RAW)))

    def test_the_users_own_link_is_written_through(self):
        self.copy(INDEXED, "other/sum")
        self.link("other/sum", "latest")
        os.chdir("up")
        run("merge", ".", "-o", "../latest", check=True)
        self.assertEqual((os.path.islink("../latest"), total("../other/sum")), (True, total(RAW)))

    def test_no_input_is_destroyed(self):
        self.copy(BINARY, "other/program")
        self.copy(MADE / "llvm22-ir.proftext", "other/a.proftext", "other/b.proftext")
        os.link("other/secret", "other/alias")
        for arguments in (["up/a", "--summary", "up/a"], ["up/a", "--write-list", "./up/a"],
                          ["other/secret", "--summary", "other/alias"], ["up", "--summary", "up/a"],
                          ["--write-list", "up/a", "other/theirs"],
                          ["--files-from", "other/secret", "--write-list", "other/secret"],
                          ["convert", RAW, "--binary", "other/program", "-o", "other/program"],
                          ["merge", RAW, "--binary", "other", "-o", "other/program"],
                          ["convert", "other/program", "-o", "other/program"],
                          ["merge", "-o", "up/a", "other/theirs"], ["merge", "up", "-o", "up/a"],
                          ["merge", "up/a", "-o", "up/a"],
                          ["merge", "-o", "other/a.proftext", "other/b.proftext"]):
            self.assert_refused(arguments, "would destroy")

    def test_a_sum_that_is_refused_as_an_input_is_not_replaced(self):
        front_end = MADE / "llvm22-fe.profdata"
        self.copy(front_end, "sum")
        done = run("merge", "sum", "up", "other/theirs", "--allow-refused=1", "-o", "sum")
        self.assertEqual((done.returncode, Path("sum").read_bytes()), (1, front_end.read_bytes()))

    def test_a_sum_can_be_added_to_and_a_file_converted_in_place(self):
        shutil.copy(RAW, "sum")
        run("convert", "sum", "--to", "instr-indexed", "-o", "sum", check=True)
        run("merge", "sum", "up", "-o", "sum", check=True)
        self.assertEqual(total("sum"), 2 * total(RAW))


if __name__ == "__main__":
    main()
