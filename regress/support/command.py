"""Runs the built command for the Python tests."""
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import cbor2

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["PROFCHECK_BUILD"])
PROFCHECK = BUILD / "bin" / "profcheck"
CASES = BUILD / "cases" / "files"
CORPUS = sorted([*SOURCE.glob("corpus/*/made/*"), *SOURCE.glob("corpus/*/kept/*")])
INSTALLED = [major for major in range(8, 24) if shutil.which(f"llvm-profdata-{major}")]

SANITIZED = bool(re.search(rb"__[atm]san_init", PROFCHECK.read_bytes()))
COUNTS_COVERAGE = bool(re.search(rb"LLVM_PROFILE_FILE\0|GCOV_PREFIX\0", PROFCHECK.read_bytes()))
MADE = SOURCE / "corpus/instr/made"
RAW = MADE / "llvm22-ir.profraw"
CUT = CASES / "instr_raw.cut-in-counters"
WARNED = CASES / "instr_raw.counter-fill-word"


def run(*arguments, **options):
    options.setdefault("stdout", subprocess.PIPE)
    options.setdefault("stderr", subprocess.PIPE)
    result = subprocess.run([PROFCHECK, *map(str, arguments)], timeout=60, **options)
    # So that the tests also pass in a container without Landlock.
    result.warning = re.match(rb"(profcheck: warning: the sandbox .*\n)?", result.stderr or b"")[0]
    result.stderr = (result.stderr or b"")[len(result.warning):]
    # And where a sandbox or a limit keeps a coverage build from writing its own counts.
    result.stderr = re.sub(rb"(?m)^(LLVM Profile |(libgcov )?profiling).*\n", b"", result.stderr)
    return result


def capped(limit, value):
    """Options for run."""
    return {"preexec_fn": lambda: resource.setrlimit(limit, (value, value))}


def intruding(**settings):
    """Options for run that load intruder.c."""
    return {"env": {**os.environ, "LD_PRELOAD": BUILD / "bin/libintruder.so",
                    "ASAN_OPTIONS": "verify_asan_link_order=0", **settings}}


def commands_in(page, heading):
    """The first shell block under a heading of a page in docs/."""
    text = (SOURCE / "docs" / page).read_text()
    return re.search(rf"^#+ {heading}\n.*?^```sh\n(.*?)^```", text, re.DOTALL | re.MULTILINE)[1]


def reports(*arguments, **options):
    output = run("--format", "json", *arguments, **options).stdout
    return [json.loads(line) for line in output.splitlines()]


def verdicts(*arguments, **options):
    return [report["verdict"] for report in reports(*arguments, **options)]


def rules(report):
    return [finding["rule"] for finding in report["findings"]]


def content(path):
    return cbor2.loads(run("dump", "--format", "cbor", path).stdout)["content"]


def family_of(report):
    if report["format"] == "pseudo-probe":
        return "probe"
    if report["format"] == "instr-binary":
        return "records"
    return "memprof" if "memprof_version" in report else report["format"].split("-")[0]


def well_formed_files(family=None):
    """The reports on the corpus, and on the cases that are valid or incompatible."""
    return [report for report in reports(*CORPUS, CASES)
            if report["verdict"] in ("valid", "incompatible")
            and family in (None, family_of(report))]


class TestCase(unittest.TestCase):
    """Has an empty folder of its own."""
    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def follow(self, page, heading, tools=None, **variables):
        """Runs a page's commands in the folder. `tools` says which program each name stands for."""
        programs = self.folder / "tools"
        programs.mkdir(exist_ok=True)
        for name, program in {"profcheck": PROFCHECK, **(tools or {})}.items():
            if not (programs / name).exists():
                (programs / name).symlink_to(shutil.which(program))
        return subprocess.run(
            ["sh", "-ec", commands_in(page, heading)], cwd=self.folder, capture_output=True,
            text=True, env={**os.environ, **variables, "PATH": f"{programs}:{os.environ['PATH']}"})


class InFolder(TestCase):
    """Works in that folder."""

    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        self.list = self.folder / "good.txt"

    def copy(self, source, *names):
        for name in names:
            shutil.copy(source, name)

    def link(self, target, *names):
        for name in names:
            os.symlink(target, name)


def needs(*tools):
    return unittest.skipUnless(all(map(shutil.which, tools)), f"needs {' and '.join(tools)}")


def only_if(applies):
    """For a test that makes no sense in some builds, and runs in another. That is no skip."""
    return lambda test: test if applies else None


def main():
    """A skip must not look like a pass: ctest shows 77 as skipped, and CI makes it a failure."""
    result = unittest.main(exit=False).result
    for test, reason in result.skipped:
        print(f"skipped {test}: {reason}")
    if not result.wasSuccessful() or (result.skipped and os.environ.get("PROFCHECK_NO_SKIPS")):
        sys.exit(1)
    sys.exit(77 if result.skipped else 0)
