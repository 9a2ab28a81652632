"""Changes one comparison of codecs/ or validators/ at a time, and says what notices.

The tests get each mutant, and so do the sweep and the fuzzers, which start from the real files
alone. One that escapes them all counts only if it changes the report on some input of the sweep.
"""
import argparse
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

from comparisons import Mutation, mutations_of

# The working folder is a copy of the sources, which ci/mutants has configured.
BUILD = Path("build/fuzz")
BIN = BUILD / "bin"
WORK = Path("build/work")
SOUND = WORK / "bin"
FIND = WORK / "find"

SWEEPS = ("check", "llvm-reads")
HANG_SECONDS = 600


@dataclass(frozen=True)
class Outcome:
    test: str | None
    fuzzer: str | None
    changes_behaviour: bool


def passes(*command: str | Path, **settings: str) -> bool:
    try:
        return subprocess.run(command, capture_output=True, timeout=HANG_SECONDS,
                              env={**os.environ, **settings}).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def build(*targets: str) -> None:
    subprocess.run(["cmake", "--build", BUILD, "--target", *targets], check=True,
                   stdout=subprocess.DEVNULL)


def empty(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def families_of(mutation: Mutation) -> list[str]:
    """Those whose files can reach the code."""
    folder = mutation.path.parts[1]
    families = sorted(path.name for path in Path("corpus").iterdir() if path.is_dir())
    if folder == "object":
        return ["coverage", "probe"]
    return [folder] if folder in families else families


def real_files(family: str) -> list[Path]:
    paths = [*Path("corpus", family).glob("made/*"), *Path("corpus", family).glob("kept/*")]
    return sorted(paths, key=lambda path: (path.stat().st_size, path))


def failing_test(pattern: str) -> str | None:
    """The cases come first, since they are quick and catch the most."""
    build("test_cases")
    if not passes(BIN / "test_cases"):
        return "test_cases"
    build("all")
    if passes("ctest", "--test-dir", BUILD, "--stop-on-failure", "-LE", "llvm", "-R", pattern,
              "-E", "^test_cases$"):
        return None
    failed = BUILD / "Testing/Temporary/LastTestsFailed.log"
    return failed.read_text().split(":")[1].split()[0] if failed.exists() else "a hang"


def is_mutants_doing(target: str) -> bool:
    """Whether the sound code passes what the target has just failed on."""
    if FIND.exists() and passes(SOUND / f"fuzz-{target}", FIND):
        return True
    kept = FIND.exists() and shutil.copy(FIND, f"build/unexplained-{target}")
    print(f"{target} fails, but not for the mutant; the input: {kept or 'none'}", file=sys.stderr)
    return False


def failing_fuzzer(mutation: Mutation, seconds: int, options: list[str]) -> str | None:
    files = [path for family in families_of(mutation) for path in real_files(family)]
    build("profcheck")
    if not passes(BIN / "profcheck", *files):
        return "a real file"
    for target in SWEEPS:
        build(f"sweep-{target}")
        if (not passes(BIN / f"sweep-{target}", *files, PROFCHECK_SWEPT=str(FIND))
                and is_mutants_doing(target)):
            return f"sweep-{target}"
    reads_dumps = "dump" in mutation.path.parts or "document" in mutation.path.parts
    targets = ("convert", "llvm-reads", "llvm-writes", "dump" if reads_dumps else "check")
    for target in targets:
        build(f"fuzz-{target}")
        corpus = empty(WORK / "corpus")
        own_seeds = Path("fuzz/seeds", target)
        for path in own_seeds.iterdir() if own_seeds.exists() else files:
            shutil.copy(path, corpus)
        dictionary = f"fuzz/dictionaries/{'dump' if target == 'dump' else 'profiles'}.dict"
        FIND.unlink(missing_ok=True)
        if (not passes(BIN / f"fuzz-{target}", *options, f"-dict={dictionary}", "-seed=1",
                       f"-max_total_time={max(seconds // len(targets), 1)}", "-timeout=20",
                       f"-exact_artifact_path={FIND}", corpus) and is_mutants_doing(target)):
            return f"fuzz-{target}"
    return None


def reports(folder: Path, inputs: Path) -> bytes:
    return subprocess.run([folder / "profcheck", "--format=json", inputs],
                          capture_output=True).stdout


@cache
def swept(family: str) -> tuple[Path, bytes]:
    """The inputs of the sweep, and what the sound code says of them."""
    inputs = empty(WORK / family)
    passes(SOUND / "sweep-check", *real_files(family), PROFCHECK_SWEPT=str(FIND),
           PROFCHECK_SWEPT_ALL=str(inputs))
    return inputs, reports(SOUND, inputs)


def judge(mutation: Mutation, options: argparse.Namespace) -> Outcome:
    source = mutation.path.read_text()
    mutation.path.write_text(mutation.applied_to(source))
    try:
        test = failing_test(options.tests)
        fuzzer = None
        if options.seconds > 0:
            fuzzer = failing_fuzzer(mutation, options.seconds, options.libfuzzer.split())
        return Outcome(test, fuzzer, bool(test or fuzzer) or any(
            reports(BIN, inputs) != sound for inputs, sound in map(swept, families_of(mutation))))
    finally:
        mutation.path.write_text(source)


def main() -> None:
    parser = argparse.ArgumentParser(prog="ci/mutants", description=__doc__)
    parser.add_argument("--count", type=int, default=150, help="mutants in the sample")
    parser.add_argument("--seed", type=int, default=1, help="of the sample")
    parser.add_argument("--seconds", type=int, default=60,
                        help="of fuzzing for each mutant; with 0, only the tests run")
    parser.add_argument("--tests", default=".", metavar="REGEX",
                        help="the tests to run after test_cases (default: all that need no LLVM)")
    parser.add_argument("--libfuzzer", default="", help=argparse.SUPPRESS)
    options = parser.parse_args()

    if test := failing_test(options.tests):
        sys.exit(f"{test} fails without a mutant")
    build(*(f"sweep-{target}" for target in SWEEPS))
    shutil.copytree(BIN, empty(WORK) / SOUND.name)

    mutations = [mutation for folder in ("codecs", "validators")
                 for path in sorted(Path(folder).rglob("*.c")) for mutation in mutations_of(path)]
    Random(options.seed).shuffle(mutations)
    outcomes = []
    for mutation in mutations[:options.count]:
        outcome = judge(mutation, options)
        outcomes.append(outcome)
        print(mutation, outcome.test or "-", outcome.fuzzer or "-",
              "changed" if outcome.changes_behaviour else "no change seen", sep="\t", flush=True)
    print(f"{len(outcomes)} of {len(mutations)} mutants tried; "
          f"{sum(outcome.changes_behaviour for outcome in outcomes)} change behaviour; "
          f"the tests catch {sum(bool(outcome.test) for outcome in outcomes)}, "
          f"the sweep and the fuzzers {sum(bool(outcome.fuzzer) for outcome in outcomes)}")


if __name__ == "__main__":
    main()
