"""What a CI job asks of the command: expectations, summaries, and reports in its own formats."""
import json
import os
import pty
import shutil
from xml.etree import ElementTree

from cases.sets import text
from command import CUT, MADE, RAW, SOURCE, WARNED, TestCase, main, reports, rules, run

SAMPLES = SOURCE / "corpus/sample/made/llvm14-ext.afdo"
HOSTILE = "a,b: <c d=\"e\">&]]>%0A\n::error::\x1b\uffff\udcff"


class Batches(TestCase):
    def test_include(self):
        (self.folder / "deep").mkdir()
        for name in ("a.profraw", "deep/b.profraw", "deep/c.profdata"):
            shutil.copy(RAW, self.folder / name)
        (self.folder / ".gitkeep").touch()
        (self.folder / "dangling").symlink_to("nowhere")
        for patterns, names in ((["*.profraw"], ["a.profraw", "b.profraw"]),
                                (["deep/*"], ["b.profraw", "c.profdata"]),
                                (["a.*", "c.*"], ["a.profraw", "c.profdata"])):
            found = reports(self.folder, *(f"--include={pattern}" for pattern in patterns))
            self.assertEqual([os.path.basename(report["path"]) for report in found], names)
        self.assertEqual(len(reports(RAW, "--include=*.txt")), 1)
        done = run(self.folder, "--include=*.txt")
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"no file matches --include", done.stderr)

    def test_min_files(self):
        for least, status in ((1, 0), (2, 1)):
            done = run(RAW, CUT, "--allow-refused=1", "--format=json", "--min-files", least)
            self.assertEqual((done.returncode, b"--min-files" in done.stderr), (status, status))
            done = run("convert", RAW, "--min-files", least, "-o", self.folder / str(least))
            self.assertEqual(done.returncode, status)
        self.assertEqual(os.listdir(self.folder), ["1"])

    def test_accepted_takes_strict_into_account(self):
        for options, accepted in (([], True), (["--strict"], False)):
            for command in (["check"], ["info"], ["convert", "-o", self.folder / "out"]):
                report, = reports(*command, WARNED, *options)
                self.assertEqual((report["verdict"], report["accepted"]), ("valid", accepted))

    def test_summary(self):
        (self.folder / "other").mkdir()
        path = self.folder / "other/summary.json"
        for allowed, passed in ((1, True), (0, False)):
            run("merge", RAW, RAW, CUT, "--allow-refused", allowed, "--summary", path,
                "-o", self.folder / "out")
            summary = json.loads(path.read_text())
            self.assertEqual([summary[key] for key in ("passed", "files", "accepted", "refused")],
                             [passed, 3, 2, 1])
            self.assertEqual(summary["causes"],
                             [{"name": "file.truncated", "files": 1, "refused": 1}])
            self.assertEqual(summary["verdicts"]["invalid"], 1)
        self.assertEqual(json.loads(run(RAW, "--summary=-").stdout)["accepted"], 1)
        self.assertEqual(run("merge", RAW, "--summary", path, "-o", path).returncode, 2)

    def test_convert_stores_only_what_is_expected(self):
        (self.folder / "newline").write_text("\n")
        (self.folder / "dump").write_bytes(run("dump", "--format=cbor", RAW).stdout)
        out = self.folder / "out"
        for path in (SAMPLES, self.folder / "newline", self.folder / "dump"):
            for target in ("--llvm=22", "--to=cbor"):
                report, = reports("convert", path, "--expect=ir", target, "-o", out)
                self.assertEqual((report["accepted"], out.exists()), (False, False), report)
        report, = reports("convert", MADE / "llvm14-ir.profraw", "--expect=ir", "--llvm=22",
                          "-o", out)
        self.assertEqual(report["output"], {"format": "instr-raw", "version": 10,
                                            "llvm": [19, 20, 21, 22], "size": out.stat().st_size})


class Formats(TestCase):
    def setUp(self):
        super().setUp()
        self.hostile = self.folder / HOSTILE
        self.hostile.write_bytes(b":ir\nf<&\"%\x1b\n1\n2\n3\nx\n")

    def test_github(self):
        lines = run("--format=github", "--min-files=3", RAW, self.hostile, WARNED).stdout.decode()
        minimum, error, warning = lines.split("\n")[:-1]
        self.assertRegex(error, r"^::error file=[^:,]*a%2Cb%3A <c[^:,]*%250A[^:,]*,line=6,title=")
        self.assertRegex(warning, r"^::warning file=.*title=instr.counter-")
        self.assertRegex(minimum, r"^::error title=profcheck::2 accepted, fewer than the 3")
        self.assertNotIn("\x1b", lines)
        self.assertRegex(run("--format=github", "--strict", WARNED).stdout, rb"^::error ")

    def test_junit(self):
        for arguments, tests, failures in (
                ([RAW, self.hostile, WARNED], 3, 1), (["-q", RAW], 1, 0),
                (["--min-files=2", RAW], 2, 1), (["info", RAW], 1, 0),
                (["merge", RAW, RAW, "-o", self.folder / "out"], 3, 0),
                (["convert", self.hostile, "-o", self.folder / "out"], 1, 1),
                (["diff", RAW, RAW], 1, 0)):
            suite, = ElementTree.fromstring(run("--format=junit", *arguments).stdout)
            self.assertEqual((suite.get("tests"), suite.get("failures")),
                             (str(tests), str(failures)))
            self.assertEqual((len(suite), len(suite.findall("*/failure"))), (tests, failures))
        case = ElementTree.fromstring(run("--format=junit", self.hostile).stdout)[0][0]
        self.assertIn('a,b: <c d="e">&]]>%0A\\x0a\\x3a:error::', case.get("name"))
        self.assertEqual(case[0].get("type"), rules(reports(self.hostile)[0])[0])


class WorkflowCommands(TestCase):
    def test_no_name_can_issue_one(self):
        """GitHub's runner obeys ##[ anywhere in a line, and :: after any white space."""
        for name in ("f##[error]x", "f###[error]x", "::error::x", "\u3000::error::x",
                     "x" * 254 + "##[error]", *("w" * n + " ::error::x" for n in range(0, 60, 5))):
            sound, cut = self.folder / f"{name[-200:]}.txt", self.folder / "cut"
            sound.write_text(f":ir\nfirst\n1\n1\n1\n{name}\n1\n1\n9\n1\n0\n1\n1\n{name}:1\n")
            cut.write_text(f":ir\nfirst\n1\n1\n1\n{name}\n1\n2\n9\n")
            commands = [[*words, "--format", form] for form in ("text", "json", "junit")
                        for words in ([sound, cut, name], ["info", "--top=1", sound],
                                      ["info", f"--function={name[-1]}", sound],
                                      ["diff", RAW, sound], ["--binary", name, sound])]
            for command in commands + [["dump", sound], ["--write-list=-", sound], ["--" + name]]:
                done = run(*command)
                self.assertNotRegex((done.stdout + done.stderr).decode(), r"(?m)##\[|^\s*::")
            self.assertIn(name, json.loads(run("dump", sound).stdout)["content"]["names"])

    def test_a_scope_stays_readable(self):
        self.assertIn(b"a::b", run("a::b").stdout)


class LookingInside(TestCase):
    def test_totals_build_ids_and_the_hottest(self):
        report, = reports("info", "--top=2", RAW)
        self.assertEqual([report["totals"][key] for key in ("total_count", "executed_functions")],
                         [127, 5])
        self.assertEqual(report["hottest"], [{"name": "copy", "count": 30},
                                             {"name": "in_range", "count": 30}])
        build_id, = report["build_ids"]
        self.assertIn(bytes.fromhex(build_id), RAW.read_bytes())
        self.assertIn(build_id.encode(), run("info", RAW).stdout)

    def test_a_function_and_its_call_targets(self):
        function, = reports("info", "--function=main", RAW)[0]["functions"]
        self.assertEqual(function["counters"], [30, 1, 6])
        self.assertEqual([(call["target"], call["count"]) for call in function["calls"]],
                         [("twice", 20), ("main.c;negate", 10)])
        self.assertIn(b"site 0 calls twice: 20", run("info", "--function=main", RAW).stdout)
        self.assertEqual([function["name"] for function in
                          reports("info", "--function=nega", RAW)[0]["functions"]],
                         ["main.c;negate"])
        self.assertIn(b"no function", run("info", "--function=absent", RAW).stdout)

    def test_samples_also_by_the_hash_of_a_name(self):
        path = self.folder / "samples"
        path.write_text("f:30:1\n 1: 10 g:7\n 2.1: h:20\n  3: 20\ng:7:7\n 1: 7\n")
        report, = reports("info", "--top=1", "--function=f", path)
        self.assertEqual(report["hottest"], [{"name": "f", "count": 30}])
        self.assertEqual(report["functions"][0]["places"][1],
                         {"line": 3, "discriminator": 0, "inlinee": "h"})
        run("convert", path, "--to=sample-ext", "--md5-names", "--lossy", "-o", path)
        function, = reports("info", "--function=f", path)[0]["functions"]
        self.assertEqual(function["counters"], [10, 20])

    def test_a_binary_names_what_is_hashed(self):
        path = self.folder / "samples"
        path.write_text("main:30:1\n 1: 30 absent:7\n")
        run("convert", path, "--to=sample-ext", "--md5-names", "--lossy", "-o", path)
        for binary in ("probe/made/llvm22-quicksort.elf", "memprof/pairs/inline.elf"):
            function, = reports("info", "--function=main", "--binary", SOURCE / "corpus" / binary,
                                path)[0]["functions"]
            self.assertEqual(function["name"], "main")
            self.assertRegex(function["calls"][0]["target"], "^0x")

    def test_names_stay_text(self):
        (self.folder / "a").write_bytes(text(("f\x1b[2J", 1, [5])))
        (self.folder / "b").write_bytes(text(("g", 1, [5])))
        for arguments in (["info", "--top=1", "--function=f", "a"], ["diff", "a", "b"]):
            self.assertIn(b"f\\x1b[2J", run(*arguments, cwd=self.folder).stdout)


class Diff(TestCase):
    def setUp(self):
        super().setUp()
        self.old, self.new = self.folder / "old", self.folder / "new"
        self.old.write_bytes(text(("edited", 1, [10]), ("gone", 1, [20]), ("idle", 1, [5]),
                                  ("cooler", 1, [55]), ("same", 1, [10]), ("woken", 1, [0])))
        self.new.write_bytes(text(("edited", 2, [20]), ("fresh", 1, [90]), ("idle", 1, [0]),
                                  ("cooler", 1, [30]), ("same", 1, [20]), ("woken", 1, [40])))

    def test_what_changed(self):
        report, = reports("diff", self.old, self.new)
        self.assertEqual({key: [function["name"] for function in report[key]["largest"]]
                          for key in ("changed", "lost", "gained", "moved")},
                         {"changed": ["edited"], "lost": ["gone", "idle"],
                          "gained": ["fresh", "woken"], "moved": ["cooler"]})
        self.assertEqual((report["overlap_per_million"], report["old"], report["new"]), (
            250000, {"functions": 6, "executed_functions": 5, "total_count": 100},
            {"functions": 6, "executed_functions": 5, "total_count": 200}))
        lost = reports("diff", "--top=1", self.old, self.new)[0]["lost"]
        self.assertEqual((lost["count"], len(lost["largest"])), (2, 1))

    def test_the_gates(self):
        for status, arguments in ((0, ["--min-overlap=25", "--max-drop=0", self.old, self.new]),
                                  (1, ["--min-overlap=25.1", self.old, self.new]),
                                  (1, ["--max-drop=49%", self.new, self.old]),
                                  (2, [self.old]), (2, [self.folder / "absent", self.new])):
            self.assertEqual(run("diff", *arguments).returncode, status, arguments)

    def test_a_damaged_file_is_the_one_reported(self):
        for pair in ((CUT, self.new), (self.old, CUT)):
            report, = reports("diff", *pair)
            self.assertEqual((report["path"], rules(report)), (str(CUT), ["file.truncated"]))

    def test_any_form_will_do(self):
        self.old.write_bytes(run("dump", "--format=cbor", RAW).stdout)
        for old in (self.old, MADE / "llvm22-ir.proftext", MADE / "llvm22-ir.profdata"):
            self.assertEqual(reports("diff", old, RAW)[0]["overlap_per_million"], 10 ** 6)

    def test_bars_are_for_terminals(self):
        self.assertNotIn(b"#", run("diff", self.old, self.new).stdout)
        screen, terminal = pty.openpty()
        run("diff", "--top=1", self.old, self.new, stdout=terminal, env={"NO_COLOR": "1"})
        os.close(terminal)
        shown = b""
        with open(screen, "rb", buffering=0) as stream:
            while b"cooler" not in shown:
                shown += stream.read(4096)
        self.assertRegex(shown, rb"25.000%  #{6} ")


if __name__ == "__main__":
    main()
