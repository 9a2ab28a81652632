"""One odd file cannot spoil a merge, and the log of a large run can be read."""
import json
from pathlib import Path
from xml.etree import ElementTree

from bombs import raw
from command import CASES, CUT, MADE, RAW, WARNED, InFolder, main, reports, rules, run
from instr_files import raw_v11_uniform

HOT = 2 ** 64 - 1


def text(*functions):
    """An IR-level profile; a function is its name, its counters and perhaps more lines."""
    return ":ir\n" + "".join("\n".join(map(str, [name, 1, len(counts), *counts, *rest])) + "\n\n"
                             for name, counts, *rest in functions)


def probes(samples, checksum):
    return f"main:{samples}:0\n 1: {samples}\n !CFGChecksum: {checksum}\n"


def merged(files, *options):
    """The refused files of a merge, and its output as text."""
    for name, content in files.items():
        Path(name).write_text(content)
    form = "instr-text" if content.startswith(":") else "sample-text"
    done = run("merge", *files, "--allow-refused=99", "--format=json", "--to", form, "-o", "out",
               *options)
    lines = map(json.loads, done.stdout.splitlines())
    return [line["path"] for line in lines if not line["accepted"]], Path("out").read_text()


class OneOddFile(InFolder):
    def assert_left_out(self, odd, usual, *options):
        """Wherever the odd file stands, the output is that of the others alone."""
        others = [(f"good{i}", usual) for i in range(4)]
        _, expected = merged(dict(others))
        for place in (0, 1, 4):
            files = dict(others[:place] + [("odd", odd)] + others[place:])
            self.assertEqual(merged(files, *options), (["odd"], expected))

    def test_a_mark(self):
        self.assert_left_out(text(("f", [HOT, 0])), text(("f", [100, 5])))

    def test_other_value_sites(self):
        self.assert_left_out(text(("f", [1]), ("g", [1])),
                             text(("f", [100], 1, 0, 1, 1, "g:100"), ("g", [100])))

    def test_impossible_counts(self):
        self.assert_left_out(text(("f", [2 ** 62])), text(("f", [100])))
        self.assert_left_out(text(("f", [1], 1, 0, 1, 1, f"f:{2 ** 62}")),
                             text(("f", [1], 1, 0, 1, 1, "f:1")))
        self.assert_left_out(probes(2 ** 62, 7), probes(1000, 7))

    def test_another_checksum(self):
        self.assert_left_out(probes(10, 8), probes(1000, 7))

    def test_a_large_share(self):
        self.assert_left_out(text(("f", [10 ** 9])), text(("f", [100])), "--max-share", 50)

    def test_one_giant_hides_no_other_and_something_is_left(self):
        for counts, refused in (([10 ** 9, 10 ** 5, 5, 5, 5], ["0", "1"]), ([80, 15, 5], ["0"])):
            files = {str(i): text(("f", [count])) for i, count in enumerate(counts)}
            self.assertEqual(merged(files, "--max-share", 50)[0], refused)

    def test_a_loser_decides_no_tie(self):
        files = {"a": text(("f", [1, 1]), ("g", [1, 1]), ("h", [1, 1])),
                 "b": text(("f", [1]), ("g", [1])), "c": text(("f", [1]), ("h", [1]))}
        self.assertEqual(merged(files)[0], ["a"])

    def test_a_stream_takes_part_in_every_round(self):
        Path("odd").write_text(text(("f", [1, 1])))
        Path("good").write_text(text(("f", [3])))
        done = run("merge", "odd", "-", "good", "--allow-refused=1", "--to=instr-text", "-o-",
                   input=text(("f", [4])).encode())
        self.assertEqual((done.returncode, done.stdout.split()[-1]), (0, b"7"))

    def test_what_the_reader_does_not_know(self):
        bitmap = text(("g", [1], "$1", 1))
        self.assertEqual(merged({"odd": bitmap, "good": text(("f", [1]))}, "--llvm", 17)[0],
                         ["odd"])

    def assert_merges_without(self, files, rule, *options):
        run("merge", RAW, "-o", "alone", *options)
        for number, data in enumerate(files):
            Path(f"odd{number}").write_bytes(data)
        found = reports("merge", *(f"odd{number}" for number in range(len(files))), RAW,
                        "--allow-refused=99", "-o", "out", *options)
        self.assertEqual([rules(report) for report in found], [[rule]] * len(files) + [[], []])
        self.assertEqual(Path("out").read_bytes(), Path("alone").read_bytes())

    def test_files_that_are_each_just_within_the_limits(self):
        self.assert_merges_without([raw(2000, 16000, b"f%d" % i) for i in range(3)],
                                   "merge.too-costly")

    def test_files_that_pass_a_limit_only_together(self):
        self.assert_merges_without([raw(500, 2000, b"f%d" % i) for i in range(6)],
                                   "merge.too-costly", "--max-memory=30M")

    def test_a_shard_of_a_gpu(self):
        self.assert_merges_without([raw_v11_uniform()], "convert.unrepresentable", "--llvm=22")

    def test_the_summary_names_the_largest_share(self):
        merged({"a": text(("f", [1])), 'b"': text(("f", [3]))}, "--summary", "summary")
        self.assertEqual(json.loads(Path("summary").read_text())["largest_share"],
                         {"path": 'b"', "percent": 75})

    def test_an_empty_file(self):
        Path("launcher").touch()
        self.assertEqual(run("merge", RAW, "launcher", "-o", "out").returncode, 1)
        done = run("merge", RAW, "launcher", "--allow-empty", "--summary", "-", "-o", "out")
        summary = json.loads(done.stdout)
        self.assertEqual((done.returncode, summary["files"], summary["empty"]), (0, 1, 1))
        self.assertEqual(run(CUT, "--allow-empty").returncode, 1)


class Logs(InFolder):
    def test_many_files_take_few_lines(self):
        Path("list").write_text(f"{RAW}\n{CUT}\n{WARNED}\n" * 500)
        for options in ([], ["-q"], ["--strict"], ["--mergeable"]):
            lines = run("--files-from", "list", *options).stdout.decode().splitlines()
            self.assertLessEqual(len(lines), 100)
            self.assertRegex(lines[0], r"^\d+ valid.* 500 invalid")
            self.assertIn("file.truncated: 500 files refused", lines)
        self.assertGreater(run("--files-from", "list", "--verbose").stdout.count(b"\n"), 1500)

    def test_many_causes_take_few_lines(self):
        self.assertLessEqual(run(CASES).stdout.count(b"\n"), 100)

    def test_strictness_shows_in_the_headline(self):
        self.assertTrue(run("--strict", WARNED).stdout.startswith(b"refused "))

    def test_a_tolerated_refusal_is_no_failure(self):
        for allowed, failures, errors in ((1, 0, 0), (0, 2, 2)):
            options = [RAW, CUT, "--allow-refused", allowed, "--format"]
            suite = ElementTree.fromstring(run(*options, "junit").stdout)
            self.assertEqual(len(suite.findall(".//failure")), failures)
            self.assertEqual(len(suite.findall(".//skipped")), allowed)
            self.assertEqual(run(*options, "github").stdout.count(b"::error"), errors)

    def test_the_error_of_the_run_comes_first(self):
        output = run(*[CUT] * 12, "--allow-refused=1", "--format=github").stdout
        self.assertTrue(output.startswith(b"::error title=profcheck::12 of 12 refused"))

    def test_junit_always_has_a_test(self):
        Path("none").mkdir()
        for arguments, failures in (([RAW, "-q"], 0), (["none"], 1), ([RAW, "--binary=lost"], 1)):
            suite = ElementTree.fromstring(run(*arguments, "--format=junit").stdout)
            self.assertEqual(len(suite.findall(".//testcase")), 1)
            self.assertEqual(len(suite.findall(".//failure")), failures)

    def test_info_takes_a_dump(self):
        Path("dump").write_bytes(run("dump", "--format=cbor", MADE / "llvm22-ir.profraw").stdout)
        self.assertEqual(run("info", "--top=1", "dump").stdout.splitlines()[-1],
                         run("info", "--top=1", MADE / "llvm22-ir.profraw").stdout.splitlines()[-1])


if __name__ == "__main__":
    main()
