"""The lists of readers and the tables of versions, against the oracle of every release."""
import os
import re
import subprocess
from functools import cache
from pathlib import Path

import cbor2
from command import BUILD, SOURCE, TestCase, content, main, reports, well_formed_files
from oracle import Oracle

ORACLES = [Oracle(path) for path in os.environ["PROFCHECK_ORACLES"].split(":")]

# An oracle can find our content in a file with one of these, though its release cannot use it.
BEYOND_THE_READER = (
    "MC/DC decisions", "steps to evaluate",  # llvm-cov goes wrong as it evaluates them
    "coverage-map version 7",  # in a later unit, which is then read as one of the first's version
    "a function without a descriptor", "a dangling probe",  # llvm-profgen goes wrong
    "has no frames",  # clang crashes
    "a function without a name",  # llvm-profdata stops
    "attributes in a profile without contexts", "stored as names",  # the oracle does not show them
    # LLVM refuses these raw MemProf dumps as it symbolises them, which takes their binary.
    "position-independent", "at a fixed address", "no dump has a call stack", "a second segment",
)

ROW = re.compile(r"^\| `?([a-z-]+)`? \| (\d+|none) \| (none|\d+)-?(\d*) \|.* ([a-z]+) \|$",
                 re.MULTILINE)

files = cache(well_formed_files)
our_content = cache(content)


def read(oracle, report):
    """The content that it finds, or None."""
    family = our_content(report["path"])["family"]
    answer = oracle.ask(f"read-{family}", Path(report["path"]).read_bytes()).get("answer")
    return answer if answer is not cbor2.undefined else None


def agree(ours, theirs):
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return all(agree(ours.get(key), theirs.get(key)) for key in {*ours, *theirs})
    if isinstance(ours, list) and isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(agree, ours, theirs))
    return theirs is cbor2.undefined or ours == theirs


def is_of(report, form, version):
    if form == "section":
        return report["format"] == "instr-indexed" and str(report.get("memprof_version")) == version
    return report["format"] == form and version in ("none", str(report.get("version")))


def tearDownModule():
    for oracle in ORACLES:
        oracle.stop()


class Releases(TestCase):
    def test_listed_releases_find_our_content(self):
        oracles = ":".join(os.environ[name] for name in ("PROFCHECK_ORACLES",
                                                         "PROFCHECK_SANITIZED_ORACLE"))
        done = subprocess.run(
            [BUILD / "bin/fuzz-llvm-reads", "corpus", BUILD / "cases/files", "regress/fuzzed",
             *SOURCE.glob("fuzz/corpus/*")], cwd=SOURCE, capture_output=True, text=True,
            env={**os.environ, "PROFCHECK_ORACLES": oracles})
        self.assertEqual(done.returncode, 0, done.stderr[-1000:])
        for find in SOURCE.glob("regress/fuzzed/llvm-reads-known-*"):
            self.assertTrue(f"known disagreement: {find.name.split('-known-')[1]}\n" in done.stderr,
                            f"{find.name} is no disagreement")

    def test_other_releases_do_not(self):
        faults = []
        for report in files():
            for oracle in ORACLES:
                if oracle.major not in report["llvm"] and agree(our_content(report["path"]),
                                                                read(oracle, report)):
                    findings = reports("--llvm", oracle.major, report["path"])[0]["findings"]
                    cause = findings[-1]["message"]
                    if not any(feature in cause for feature in BEYOND_THE_READER):
                        faults.append(f"LLVM {oracle.major} reads {report['path']}, but: {cause}")
        self.assertFalse(faults, "\n".join(faults))

    def test_each_row_names_its_reference(self):
        """A row that says "oracle" is read by that of each of its releases, and no other row is."""
        rows = [row for page in SOURCE.glob("docs/formats/*.md")
                for row in ROW.findall(page.read_text())]
        self.assertGreater(len(rows), 50)
        for form, version, first, last, reference in rows:
            with self.subTest(form=form, version=version):
                self.assertIn(reference, ("oracle", "library", "clang", "gcc", "neighbour"))
                own = [report for report in files() if is_of(report, form, version)]
                listed = [oracle for oracle in ORACLES
                          if first != "none" and int(first) <= oracle.major <= int(last or first)]
                reading = [oracle.major for oracle in listed if any(
                    oracle.major in report["llvm"] and read(oracle, report) for report in own)]
                self.assertEqual(reference == "oracle", bool(reading))
                self.assertEqual(reading, [oracle.major for oracle in listed])


if __name__ == "__main__":
    main()
