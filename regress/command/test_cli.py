"""The command line, as users and their scripts see it."""
import io
import json
import os
import pty
import re
import resource
import subprocess

import cbor2
from command import (CASES, CUT, MADE, PROFCHECK, RAW, SOURCE, WARNED, TestCase, capped, content,
                     main, reports, run, verdicts)

INDEXED = MADE / "llvm22-ir.profdata"
INCOMPATIBLE = CASES / "instr_raw.values-missing"


class Check(TestCase):
    def test_exit_status(self):
        missing = self.folder / "missing"
        for status, arguments in [
                (0, [RAW]), (0, ["check", RAW, INDEXED]), (0, [WARNED]), (0, [RAW, "--llvm=22"]),
                (1, ["--strict", WARNED]), (1, [RAW, CUT]), (1, ["--llvm", 18, RAW]),
                (1, ["--max-file-size", 100, RAW]), (2, [missing, CUT]), (2, [self.folder]),
                (2, ["info", MADE])]:
            with self.subTest(arguments):
                self.assertEqual(run(*arguments).returncode, status)

    def test_wrong_usage_is_explained_on_standard_error(self):
        for arguments in [
                [], ["--bogus", RAW], ["-x", RAW], [RAW, "--llvm"], ["--llvm", 99, RAW],
                ["--llvm", "22.x", RAW], ["--format", "xml", RAW], ["--max-memory", "-1", RAW],
                ["--max-work", "99999999999T", RAW], ["info", RAW, RAW], ["convert", RAW],
                ["dump", "--format", "text", RAW], [RAW, "-o", "out"], ["explain", "no.such"],
                ["convert", RAW, "--to", "instr", "-o", "out"], ["--sandbox=yes", RAW], ["-", "-"],
                ["--files-from", "-", "-"], ["-j", "two", RAW], ["--null", RAW],
                ["--allow-refused", "101%", RAW], ["--allow-refused", "1.5", RAW],
                ["--allow-refused", "-1", RAW], ["--ignore", "file.truncated", RAW],
                ["--ignore", "no.such", RAW], ["info", "--mergeable", RAW]]:
            with self.subTest(arguments):
                result = run(*arguments)
                self.assertEqual((result.returncode, result.stdout), (2, b""))
                self.assertTrue(result.stderr.startswith(b"profcheck: "))

    def test_llvms_spellings_are_refused_with_ours(self):
        for words, ours in [(["-output=out"], "--output"), (["-output", "out"], "--output"),
                            (["-o=out"], "-o and"), (["-out", "x"], "--output"),
                            (["-oout", "-sparse"], "--sparse"), (["-oout", "-j=1"], "-j and"),
                            (["-oout", "-format=json"], "--format"), (["-qo=out"], "unknown"),
                            (["-oout", "-failure-mode=all"], "unknown")]:
            done = run("merge", *words, RAW, cwd=self.folder)
            self.assertEqual((done.returncode, os.listdir(self.folder)), (2, []), words)
            self.assertIn(ours, done.stderr.decode())
        for words in (["-oout"], ["-qj2", "-o", "-output=x"], ["--output=-o=x", "--"]):
            run("merge", *words, RAW, cwd=self.folder, check=True)
        self.assertEqual(sorted(os.listdir(self.folder)), ["-o=x", "-output=x", "out"])

    def test_json_report(self):
        report, = reports(CUT)
        del report["findings"][0]["hint"]
        self.assertEqual(report, {
            "path": str(CUT), "verdict": "invalid", "format": "instr-raw", "version": 10,
            "accepted": False, "llvm": [],
            "findings": [{
                "rule": "file.truncated", "severity": "error", "offset": 40,
                "where": "profiles[0]/counters",
                "message": "the file ends in the counters: 20 bytes present, 56 needed"}]})

    def test_findings_give_lines_and_places_in_compressed_data(self):
        text, packed = (report["findings"][0] for report in reports(
            CASES / "instr_text.negative", CASES / "instr_raw.empty-packed-name"))
        self.assertEqual((text["line"], text["offset"]), (4, 9))
        self.assertEqual(packed["inner_offset"], 2)

    def test_cbor_reports_are_the_json_reports(self):
        stream = io.BytesIO(run("--format", "cbor", CASES).stdout)
        for report in reports(CASES):
            self.assertEqual(cbor2.load(stream), report)
        self.assertEqual(stream.read(), b"")

    def test_one_bad_path_does_not_end_a_batch(self):
        self.assertEqual(verdicts(CUT, self.folder / "missing", RAW),
                         ["invalid", "unreadable", "valid"])

    def test_standard_input(self):
        large = RAW.read_bytes() * 300
        self.assertEqual(run("-", input=large).returncode, 0)
        self.assertEqual(run("--max-file-size", len(large), "-", input=large).returncode, 0)
        self.assertIn(b"limit.file-size", run("--max-file-size", "64K", "-", input=large).stdout)

    def test_folders_are_walked_in_order(self):
        (self.folder / "b").mkdir()
        (self.folder / "b/loop").symlink_to(self.folder)
        (self.folder / "b/z").symlink_to(RAW)
        (self.folder / "a").symlink_to(CUT)
        (self.folder / "c").symlink_to("nowhere")
        os.mkfifo(self.folder / "pipe")
        found = [(os.path.relpath(report["path"], self.folder), report["verdict"])
                 for report in reports("--follow-links", self.folder)]
        self.assertEqual(found, [("a", "invalid"), ("b/z", "valid"), ("c", "unreadable"),
                                 ("pipe", "unreadable")])

    def test_a_file_may_be_named_like_a_command(self):
        (self.folder / "info").symlink_to(RAW)
        for arguments in (["--", "info"], ["check", "info"]):
            self.assertTrue(run(*arguments, cwd=self.folder).stdout.startswith(b"valid"))

    def test_paths_cannot_forge_output(self):
        name = b"a\nvalid \x1b[2J\xff\"b"
        (self.folder / os.fsdecode(name)).symlink_to(RAW)
        self.assertIn(rb'a\x0avalid \x1b[2J\xff"b', run(self.folder).stdout)
        report, = reports(self.folder)
        self.assertTrue(bytes.fromhex(report["path_bytes"]).endswith(name))

    def test_the_deciding_finding_survives_the_cap(self):
        path = self.folder / "many"
        path.write_bytes(WARNED.read_bytes() * 9 + b"leftover")
        report, = reports("--max-findings", 2, path)
        self.assertEqual([finding["rule"] for finding in report["findings"]],
                         ["instr.counter-suspicious", "file.trailing-bytes"])
        self.assertEqual(report["findings_omitted"], 8)

    def test_ignored_warnings_leave_no_trace(self):
        path = self.folder / "many"
        path.write_bytes(WARNED.read_bytes() * 9)
        arguments = ["--strict", "--ignore", "file.padding,instr.counter-suspicious", path]
        self.assertEqual(reports(*arguments), [{**reports(RAW)[0], "path": str(path)}])
        self.assertEqual(run(*arguments).returncode, 0)
        self.assertEqual(run("--strict", "--ignore", "file.padding", path).returncode, 1)

    def test_names_cannot_forge_output(self):
        text = b":ir\nf\x1b[2J\xc2\x9b\xff\"\r1\n1\n1\nx\n"
        shown = run("-", input=b"#" * 100 + b"\n" + text).stdout
        self.assertIn(rb"f\x1b[2J\xc2\x9b\xff", shown)
        self.assertRegex(shown, rb"\A[ -~\n]*\Z")
        report, = reports("-", input=b"#" * 100 + b"\n" + text)
        self.assertIn(r"f\x1b[2J", report["findings"][0]["message"])

    def test_colour_needs_a_terminal_and_no_objection(self):
        def on_terminal(**environment):
            ours, theirs = pty.openpty()
            run(RAW, stdout=theirs, env={"TERM": "xterm", **environment})
            output = os.read(ours, 4096)
            os.close(ours)
            os.close(theirs)
            return output

        self.assertIn(b"\x1b[32mvalid", on_terminal())
        self.assertNotIn(b"\x1b", on_terminal(NO_COLOR="1"))
        self.assertNotIn(b"\x1b", run(RAW).stdout)

    def test_a_full_standard_output_is_trouble(self):
        with open("/dev/full", "wb") as full:
            self.assertEqual(run(RAW, stdout=full).returncode, 2)


class OtherCommands(TestCase):
    def test_info(self):
        info, = reports("info", MADE / "llvm22-dso.profraw")
        self.assertEqual(info["traits"], ["64-bit", "little-endian", "ir", "compressed-names"])
        self.assertEqual([info["totals"][key] for key in ("profiles", "functions", "max_count")],
                         [2, 5, 30])
        self.assertEqual(info["sections"][0], {"name": "header", "offset": 0, "size": 128})
        self.assertRegex(run("info", INDEXED).stdout, rb"LLVM 22-23(?s:.*)\n  summary +72 +448\n")

    def test_explain(self):
        self.assertIn(b"git lfs pull", run("explain", "file.git-lfs").stdout)
        self.assertRegex(run("explain").stdout, rb"\ninstr.no-functions +warning ")

    def completions(self, *words):
        script = ('source "$0"; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)); _profcheck "$1"; '
                  'printf "%s\\n" "${COMPREPLY[@]}"')
        return subprocess.check_output(
            ["bash", "-c", script, SOURCE / "packaging/profcheck.bash", PROFCHECK, *words],
            text=True, cwd=self.folder).split()

    def test_help_completion_and_manuals_have_every_option(self):
        source = (SOURCE / "cli/options/options.def").read_text()
        options = {f"--{name}" for name in re.findall(r'"([a-z0-9-]+)",.*_argument', source)}
        self.assertEqual(set(self.completions("--")), options)
        for text in (run("--help").stdout.decode(),
                     (SOURCE / "packaging/profcheck.1").read_text().replace("\\-", "-"),
                     "".join(page.read_text() for page in SOURCE.glob("docs/*.md")
                             if page.name != "rules.md")):
            self.assertEqual(options - set(re.findall(r"--[a-z0-9-]+", text)), set())

    def test_completion_of_values(self):
        self.assertEqual(self.completions("con"), ["convert"])
        self.assertEqual(self.completions("--sandbox", "=", "r"), ["require"])
        self.assertEqual(self.completions("--format", "="),
                         ["text", "json", "cbor", "github", "junit"])
        self.assertEqual(self.completions("explain", "file.tru"), ["file.truncated"])
        self.assertEqual(self.completions("--ignore", "file."), ["file.padding"])

    def test_dump(self):
        dump = json.loads(run("dump", "--format", "json", RAW).stdout)["content"]
        self.assertEqual(dump["names"], ["copy", "in_range", "main", "main.c;negate", "twice"])
        self.assertEqual(dump["functions"][0]["memory_sizes"], [[[8, 24], [32, 6]]])
        self.assertEqual(dump["functions"][4]["counters"], [20])

    def test_content_does_not_depend_on_the_format(self):
        for name in ("ir", "vtables", "mcdc", "loop-entries"):
            raw, indexed, text = (content(MADE / f"llvm22-{name}.{suffix}")
                                  for suffix in ("profraw", "profdata", "proftext"))
            self.assertEqual(raw, indexed)
            self.assertEqual({**raw, "binary_ids": []}, text)

    def test_a_damaged_file_is_not_dumped(self):
        result = run("dump", CUT)
        self.assertEqual((result.returncode, result.stdout), (1, b""))
        self.assertIn(b"file.truncated", result.stderr)


class Convert(TestCase):
    def setUp(self):
        super().setUp()
        self.out = self.folder / "out"
        self.out.write_bytes(b"old")

    def assert_untouched(self):
        self.assertEqual(os.listdir(self.folder), ["out"])
        self.assertEqual(self.out.read_bytes(), b"old")

    def test_it_replaces_the_file_behind_a_link_and_keeps_its_mode(self):
        self.out.chmod(0o640)
        (self.folder / "link").symlink_to("out")
        result = run("convert", INDEXED, "--to", "instr-indexed:13", "-o", self.folder / "link")
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, b"", b""))
        self.assertEqual(self.out.read_bytes(), INDEXED.read_bytes())
        self.assertEqual(self.out.stat().st_mode & 0o777, 0o640)

    def test_to_cbor_is_the_dump(self):
        self.assertEqual(run("convert", RAW, "--to", "cbor", "-o", "-").stdout,
                         run("dump", "--format", "cbor", RAW).stdout)

    def test_a_refusal_leaves_the_old_file(self):
        for arguments in ([CUT], [INCOMPATIBLE], [RAW, "--llvm", 9, "--to", "instr-raw"],
                          [RAW, "--to", "instr-raw:6"], [WARNED, "--strict"]):
            with self.subTest(arguments):
                self.assertEqual(run("convert", *arguments, "-o", self.out).returncode, 1)
                self.assert_untouched()

    def test_a_failed_write_leaves_the_old_file(self):
        result = run("convert", RAW, "-o", self.out, **capped(resource.RLIMIT_FSIZE, 100))
        self.assertEqual(result.returncode, 2)
        self.assert_untouched()

    def test_a_missing_folder_is_trouble(self):
        self.assertEqual(run("convert", RAW, "-o", self.folder / "no/out").returncode, 2)


if __name__ == "__main__":
    main()
