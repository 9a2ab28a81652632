"""The tests, as judges of a mutant.

Each runs once on the sound code, which notes where a mutant would have decided otherwise. A mutant
is then switched on only for those tests, since it changes nothing in the rest.
"""
import json
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

# The working folder is a copy of the sources, which ci/mutants has configured.
BUILD = Path("build/sanitize").resolve()
WORK = BUILD / "work"
MAX_MUTANTS = 4096

Command = list[str | Path]


def passes(command: Command, settings: dict[str, str], seconds: float | None = None,
           folder: str | None = None) -> bool:
    try:
        return subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                              timeout=seconds, cwd=folder,
                              env={**os.environ, **settings}).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def empty(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


@dataclass
class Test:
    name: str
    command: Command
    settings: dict[str, str]
    folder: str
    seconds: float = 0
    reached: set[int] = field(default_factory=set)

    def prepare(self) -> None:
        differed = WORK / f"{self.name}.differed"
        differed.write_bytes(bytes(MAX_MUTANTS))
        start = time.monotonic()
        if not passes(self.command, {**self.settings, "PROFCHECK_MUTANTS_DIFFERED": str(differed)},
                      folder=self.folder):
            sys.exit(f"{self.name} fails without a mutant")
        self.seconds = time.monotonic() - start
        self.reached = {number for number, flag in enumerate(differed.read_bytes()) if flag}

    def reaches(self, mutant: int) -> bool:
        return mutant in self.reached

    def catches(self, mutant: int) -> bool:
        return not passes(self.command, {**self.settings, "PROFCHECK_MUTANT": str(mutant)},
                          20 + 5 * self.seconds, self.folder)


def case_groups() -> dict[str, list[str]]:
    """Most mutants are reached by few groups, so these are run singly."""
    groups = {path.name.split(".")[0] for path in (BUILD / "cases/files").iterdir()}
    return {f":{group}": [f"{group}.*"] for group in sorted(groups)}


def list_tests(left_out: str) -> list[Test]:
    listing = subprocess.check_output(["ctest", "--show-only=json-v1", "-E", left_out], cwd=BUILD)
    tests = []
    for test in json.loads(listing)["tests"]:
        stated = {entry["name"]: entry["value"] for entry in test["properties"]}
        settings = dict(setting.split("=", 1) for setting in stated.get("ENVIRONMENT", []))
        settings["CMOCKA_TEST_ABORT"] = "1"
        parts = case_groups() if test["name"] == "test_cases" else {"": []}
        tests += [Test(test["name"] + part, [*test["command"], *arguments], settings,
                       stated["WORKING_DIRECTORY"]) for part, arguments in parts.items()]
    return tests
