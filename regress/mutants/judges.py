"""What may notice a mutant: a test, a sweep, or a fuzzer that starts from the real files alone.

Each runs once on the sound code, which notes where a mutant would have decided otherwise. A mutant
is then switched on only for those tests and inputs, since it changes nothing on the rest.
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
BUILD = Path("build/mutants").resolve()
BIN = BUILD / "bin"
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


@dataclass
class Search:
    """A sweep or a fuzzer's run."""
    name: str
    target: str
    command: Command

    @property
    def inputs(self) -> Path:
        return WORK / self.name / "inputs"

    def prepare(self) -> None:
        find = WORK / self.name / "find"
        if not passes(self.command, {"PROFCHECK_MUTANT_INPUTS": str(empty(self.inputs)),
                                     "PROFCHECK_SWEPT": str(find)}):
            print(f"{self.name} stops early, without a mutant, at {find}", file=sys.stderr)

    def reaches(self, mutant: int) -> bool:
        return (self.inputs / str(mutant)).exists()

    def catches(self, mutant: int) -> bool:
        replay: Command = [BIN / f"fuzz-{self.target}", "-runs=0", "-timeout=20",
                           "-exact_artifact_path=/dev/null", self.inputs / str(mutant)]
        return not passes(replay, {"PROFCHECK_MUTANT": str(mutant)}) and passes(replay, {})


def families() -> list[str]:
    return sorted(path.name for path in Path("corpus").iterdir() if path.is_dir())


def real_files(family: str) -> list[Path]:
    paths = [*Path("corpus", family).glob("made/*"), *Path("corpus", family).glob("kept/*")]
    return sorted(paths, key=lambda path: (path.stat().st_size, path))


def fuzzer(name: str, target: str, seeds: list[Path], seconds: int, options: list[str]) -> Search:
    corpus = empty(WORK / name / "corpus")
    for index, path in enumerate(seeds):
        shutil.copy(path, corpus / str(index))
    dictionary = f"fuzz/dictionaries/{'dump' if name.endswith('dump') else 'profiles'}.dict"
    return Search(name, target, [BIN / f"fuzz-{target}", *options, f"-dict={dictionary}", "-seed=1",
                                 f"-max_total_time={seconds}",
                                 f"-exact_artifact_path={WORK / name / 'find'}", corpus])


def list_searches(seconds: int, options: list[str]) -> list[Search]:
    """A family's code gets so many seconds from its own files. So do, together, the targets that
    take no profile."""
    searches = []
    for family in families():
        files = real_files(family)
        searches += [Search(f"sweep-{target}-{family}", target, [BIN / f"sweep-{target}", *files])
                     for target in ("check", "llvm-reads")]
        searches += [fuzzer(f"fuzz-{target}-{family}", target, files, seconds // 3, options)
                     for target in ("check", "llvm-reads", "convert")]
    pairs = Path("corpus/memprof/pairs")
    others = {"dwarf": [pairs / "names.elf"], "llvm-reads-heap": sorted(pairs.glob("*.memprofraw")),
              "check-cached": real_files("instr"),
              **{target: sorted(Path("fuzz/seeds", target).iterdir())
                 for target in ("dump", "llvm-writes", "llvm-merges")}}
    return searches + [fuzzer(f"fuzz-{target}", target, seeds, seconds // len(others), options)
                       for target, seeds in others.items()]


def list_comparisons(seconds: int, options: list[str]) -> list[Search]:
    """The same with the sound code as the judge, as in ci/unchanged."""
    seeds = {family: real_files(family) for family in families()}
    seeds["pairs"] = sorted(Path("corpus/memprof/pairs").glob("names.*"))
    sweeps = [Search(f"sweep-unchanged-{name}", "unchanged", [BIN / "sweep-unchanged", *files])
              for name, files in seeds.items()]
    seeds["dump"] = sorted(Path("fuzz/seeds/dump").iterdir())
    return sweeps + [fuzzer(f"fuzz-unchanged-{name}", "unchanged", files, seconds, options)
                     for name, files in seeds.items()]
