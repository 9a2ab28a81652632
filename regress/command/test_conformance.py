"""The exported suite, away from the checkout: profcheck passes it, and a reader's faults show.

test_cases replays the same cases under the sanitizers, so that build leaves all this out.
"""
import copy
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from xml.etree import ElementTree

from command import (PROFCHECK, SANITIZED, SOURCE, TestCase, commands_in, main, only_if, reports,
                     rules)

sys.path += [str(SOURCE / "conformance"), str(SOURCE / "regress/conformance")]
from llvm_table import as_lines, lists_of_faults, load_faults, table_under  # noqa: E402
from runner.content import difference  # noqa: E402

HOME = tempfile.TemporaryDirectory()
SUITE = Path(HOME.name) / "a suite"
MANIFEST = []
SOUND = "files/instr-raw/real.instr.llvm22-ir.profraw"
CUT = "files/instr-raw/instr_raw.cut-in-counters"
STRICT = "files/instr-indexed/instr_indexed.unused"
OUTCOMES = ("passed", "wrongly_accepted", "wrongly_refused", "misread", "crashed", "timed_out")


def setUpModule():
    unittest.addModuleCleanup(HOME.cleanup)
    subprocess.run([SOURCE / "ci/conformance", "export", SUITE.with_name("first")], check=True)
    SUITE.with_name("first").rename(SUITE)
    MANIFEST.extend(map(json.loads, (SUITE / "manifest.jsonl").read_text().splitlines()))


def content_of(ending):
    entry, = (entry for entry in MANIFEST if entry["file"].endswith(ending))
    return json.loads((SUITE / entry["content"]).read_text())


class WithSuite(TestCase):
    def run_suite(self, *arguments):
        """Gives the report, with the runner's exit status and text."""
        report = self.folder / "report.json"
        report.unlink(missing_ok=True)
        done = subprocess.run([sys.executable, "-S", SUITE / "run", "--report", report, *arguments],
                              cwd=self.folder, env={"PATH": os.environ["PATH"]}, text=True,
                              capture_output=True, timeout=600)
        self.assertNotIn("Traceback", done.stderr)
        return (json.loads(report.read_text()) if report.exists() else {}) | {
            "status": done.returncode, "text": done.stdout + done.stderr}

    def outcome(self, file, script, *options):
        report = self.run_suite("--only", file, *options, "--", "sh", "-c", script, "sh", "{}")
        outcome, = (outcome for outcome in OUTCOMES if report[outcome])
        self.assertEqual(report["status"], outcome != "passed")
        return outcome


@only_if(not SANITIZED)
class Export(WithSuite):
    def test_profcheck_passes(self):
        report = self.run_suite("--content", "always", "--timeout", "60", "--",
                                PROFCHECK, "dump", "--format", "json", "{}")
        self.assertEqual((report["status"], report["failures"]), (0, []))
        self.assertEqual(report["passed"], len(MANIFEST))
        self.assertEqual(report["compared"], sum("content" in entry for entry in MANIFEST))
        self.assertGreater(min(report["compared"], report["passed"] - report["compared"]), 700)

    def test_each_file_leads_to_a_page(self):
        for page, _, anchor in {entry["see"].partition("#") for entry in MANIFEST}:
            self.assertIn(f'id="{anchor}"' * bool(anchor), (SUITE / page).read_text())
        for page in SUITE.rglob("*.md"):
            for target in re.findall(r"\]\((?!\w+:)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page} links to {target}")

    def test_it_names_no_folder_of_this_machine(self):
        for path in filter(Path.is_file, SUITE.rglob("*")):
            for folder in (SOURCE / "corpus", SOURCE / "regress", PROFCHECK.parents[1], HOME.name):
                self.assertFalse(f"{folder}/".encode() in path.read_bytes(), path)

    def test_it_replaces_no_other_folder(self):
        (self.folder / "docs").mkdir()
        done = subprocess.run([SOURCE / "ci/conformance", "export", self.folder],
                              capture_output=True)
        self.assertEqual((done.returncode, os.listdir(self.folder)), (1, ["docs"]))

    def test_the_guide(self):
        for heading, says in (("A first result", r"(\d\d+) of \1 files passed.* compared: \1"),
                              ("Known failures", r"Known failures: [1-9]")):
            done = subprocess.run(["sh", "-ec", commands_in("conformance.md", heading)], cwd=SUITE,
                                  env={"PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin"},
                                  capture_output=True, text=True)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
            self.assertRegex(done.stdout.splitlines()[-1], says)
        guide = (SUITE / "README.md").read_text()
        shown = re.search(r"(?m)(^    wrongly_accepted.*\n(    .*\n)+)", guide)
        self.assertIn(re.sub(r"(?m)^    ", "", shown[1]), done.stdout)


@only_if(not SANITIZED)
class Runner(WithSuite):
    def test_each_way_to_end(self):
        for file, script, outcome, *options in (
                (SOUND, "echo some text", "passed"),
                (SOUND, "true", "misread", "--content", "always"),
                (SOUND, "echo {", "passed", "--content", "never"),
                (SOUND, "exit 255", "wrongly_refused"),
                (CUT, "exit 1", "passed"),
                (CUT, "true", "wrongly_accepted", "--level", "safe"),
                (STRICT, "true", "wrongly_accepted"),
                (STRICT, "true", "passed", "--level", "safe"),
                (STRICT, "kill -SEGV $$", "crashed", "--level", "safe"),
                (CUT, "sh -c 'kill -ABRT $$'; exit $?", "crashed"),
                (CUT, "kill -KILL 0", "crashed"),
                (CUT, "no-such-reader", "crashed"),
                (CUT, "exit 101", "crashed", "--crash-status", "101"),
                (CUT, "cat; exit 1", "passed"),
                (CUT, "trap '' TERM; sleep 600", "timed_out", "--timeout", "0.1"),
                (CUT, "exec >&- 2>&-; sleep 600", "timed_out", "--timeout", "0.1"),
                (CUT, "yes >&2", "timed_out", "--timeout", "0.1"),
                (SOUND, "yes", "timed_out", "--timeout", "600"),
                (SOUND, "head -c 30M /dev/zero | tail | sleep 600", "crashed", "--memory", "20")):
            with self.subTest(script=script, options=options):
                self.assertEqual(self.outcome(file, script, *options), outcome)

    def test_children_are_ended(self):
        self.assertEqual(self.outcome(SOUND, "sleep 600 & echo $! >child"), "passed")
        status = Path("/proc", (self.folder / "child").read_text().strip(), "cmdline")
        for _ in range(100):
            if subprocess.run(["grep", "-qs", "sleep", status]).returncode != 0:
                return
            time.sleep(0.1)
        self.fail("the child still runs")

    def test_a_reader_s_bytes_are_escaped_in_every_report(self):
        report = self.run_suite("--only", SOUND, "--junit", "junit.xml", "--", "sh", "-c",
                                r"printf '\033[2J\377\0<&' >&2; exit 1")
        failure, = ElementTree.parse(self.folder / "junit.xml").iter("failure")
        for text in (report["text"], report["failures"][0]["detail"], failure.text):
            self.assertIn(r"\x1b[2J\ufffd\x00<&", text)

    def test_known_failures_cannot_go_stale(self):
        for listed, reader, status in ((f"{CUT} wrongly_accepted # why\n{SOUND}", "true", 0),
                                       (CUT, "true", 0), ("", "true", 1), (CUT, "false", 1),
                                       (f"{CUT} crashed", "true", 1), ("files/gone", "false", 1)):
            (self.folder / "known").write_text(listed)
            report = self.run_suite("--only", CUT, "--known-failures", "known", "--", reader)
            self.assertEqual(report["status"], status, listed)

    def test_picking(self):
        report = self.run_suite("--formats", "instr-raw", "--versions", "4,7-8", "--only", "real.*",
                                "--", "false")
        self.assertEqual({(entry["format"], entry["version"]) for entry in report["failures"]},
                         {("instr-raw", 4), ("instr-raw", 7), ("instr-raw", 8)})
        for wrong in (["--formats", "raw", "--", "true"], ["--only", "no-such-file", "--", "true"],
                      ["--", "no-such-reader"]):
            self.assertEqual(self.run_suite(*wrong)["status"], 2)


@only_if(not SANITIZED)
class Fuzzing(WithSuite):
    def fuzz(self, *reader):
        return subprocess.run(
            [SOURCE / "ci/conformance", "fuzz", "faults", "1", "--formats", "sample-binary",
             "--expect", "accept", "--", *reader], cwd=self.folder, capture_output=True, text=True,
            env={**os.environ, "FUZZ_SEED": "1"})

    def test_a_planted_fault_becomes_a_suite(self):
        sound = [PROFCHECK, "dump", "--format", "json", "{}"]
        faulty = ["sh", "-c", """"$@" | sed 's/"total": *[0-9]*/"total": 77/'""", "sh", *sound]
        done = self.fuzz(*faulty)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertRegex(done.stdout, r"misread  faults/files/sample-binary/fault-1\n.*/total: ")
        for reader, status in ((faulty, 1), (sound, 0)):
            done = subprocess.run([self.folder / "faults/run", "--", *reader], capture_output=True)
            self.assertEqual(done.returncode, status)

    def test_a_sound_reader_has_none(self):
        done = self.fuzz(PROFCHECK, "dump", "--format", "json", "{}")
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertRegex(done.stdout, r"^[1-9]\d* files were judged. Faults: 0")


@only_if(not SANITIZED)
class FaultsOfLlvm(TestCase):
    def test_the_page_lists_them(self):
        for heading, rows in lists_of_faults().items():
            self.assertEqual(table_under(heading)[1], as_lines(rows))

    def test_each_is_refused(self):
        found = reports("--llvm", 22, SOURCE / "regress/llvm_faults/inputs")
        self.assertNotIn("valid", [report["verdict"] for report in found])
        self.assertEqual({Path(report["path"]).name: set(rules(report)) for report in found},
                         {fault.file: {fault.rule} for fault in load_faults()})


def differs(expected, printed, *ignored):
    text = printed if isinstance(printed, bytes) else json.dumps(printed).encode()
    return difference(json.dumps(expected).encode(), text, list(ignored))


def numbers_in(value):
    """The holder and the key of each number."""
    for key in value if isinstance(value, dict) else range(len(value)):
        if isinstance(value[key], (dict, list)):
            yield from numbers_in(value[key])
        elif type(value[key]) is int:
            yield value, key


@only_if(not SANITIZED)
class Content(TestCase):
    def test_every_number_counts(self):
        """In the smallest real file that has each set of keys."""
        smallest = {}
        for entry in MANIFEST:
            if "/real." in entry["file"]:
                text = (SUITE / entry["content"]).read_text()
                keys = frozenset(re.findall(r'"(\w+)":', text))
                smallest[keys] = min(smallest.get(keys, text), text, key=len)
        self.assertGreater(len(smallest), 20)
        for text in smallest.values():
            expected, changed = json.loads(text), json.loads(text)
            places = list(numbers_in(changed))
            for holder, key in places[::len(places) // 20 + 1]:
                holder[key] += 1 << 20
                self.assertTrue(differs(expected, changed), f"{key} of {holder}")
                holder[key] -= 1 << 20

    def test_order_counts_only_where_it_means_something(self):
        expected = content_of(SOUND)
        other = copy.deepcopy(expected)
        names = other.pop("names")
        other["functions"].reverse()
        for function in other["functions"]:
            function |= {"name": {"hex": names[function["name"]].encode().hex()}, "bitmap": ""}
            for site in function.get("call_targets", []):
                site.reverse()
        self.assertIsNone(differs(expected, {"content": other, "more": 1}))
        other["functions"][2]["counters"].reverse()
        self.assertEqual(differs(expected, other),
                         "/functions['main']/counters[0]: expected 30, found 6")
        self.assertIsNone(differs(expected, other, "counters"))

    def test_sites_repeats_and_parents_count(self):
        def instr(*functions):
            return {"family": "instr", "functions": [{"name": "f", "vtables": sites}
                                                     for sites in functions]}

        def sample(*tree):
            return {"family": "sample", "functions": [{"name": "f", "inlinees": [
                {"name": name, "depth": int(depth)} for name, depth in tree]}]}

        self.assertTrue(differs(instr([[[1, 2]], []]), instr([[], [[1, 2]]])))
        self.assertTrue(differs(instr([[[1, 2]]]), instr([[[2, 1]]])))
        self.assertTrue(differs(instr([]), instr([], [])))
        self.assertFalse(differs(sample("a1", "b2", "c1"), sample("c1", "a1", "b2")))
        self.assertTrue(differs(sample("a1", "b2", "c1"), sample("a1", "c1", "b2")))

    def test_any_output_gets_an_answer_quickly(self):
        chain = {"family": "contextual", "contexts": [{"guid": 1}] + [
            {"guid": 1, "caller": index} for index in range(50000)]}
        shared = {"family": "instr", "names": ["n" * 10**6], "functions": [{"name": 0}] * 10000}
        for printed in (b"{", b"{}", b'{"\xff": 1}', b'{"content": 1}', b'{"family": []}',
                        b'{"a": 1e999}', b'{"a": NaN}', b'{"a": ' + b"9" * 10**6 + b"}",
                        b'{"a": ' + b"[" * 10**6, b'{"hex": "zz"}', b'{"hex": "00"}', chain, shared,
                        {"family": "instr", "functions": 1},
                        {"family": "instr", "names": ["f"], "functions": [{"name": -1}]}):
            start = time.process_time()
            self.assertTrue(differs(content_of(SOUND), printed))
            self.assertLess(time.process_time() - start, 5)


if __name__ == "__main__":
    main()
