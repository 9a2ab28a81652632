"""Runs the built command for the Python tests."""
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import cbor2

SOURCE = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ["PROFCHECK_BUILD"])
PROFCHECK = BUILD / "bin" / "profcheck"
CASES = BUILD / "cases" / "files"
CORPUS = sorted([*SOURCE.glob("corpus/*/made/*"), *SOURCE.glob("corpus/*/kept/*")])
INSTALLED = [major for major in range(8, 24) if shutil.which(f"llvm-profdata-{major}")]


def run(*arguments, **options):
    options.setdefault("stdout", subprocess.PIPE)
    return subprocess.run([PROFCHECK, *map(str, arguments)], stderr=subprocess.PIPE, timeout=60,
                          **options)


def reports(*arguments):
    return [json.loads(line) for line in run("--format", "json", *arguments).stdout.splitlines()]


def content(path):
    return cbor2.loads(run("dump", "--format", "cbor", path).stdout)["content"]


def family_of(report):
    if report["format"] == "pseudo-probe":
        return "probe"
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
