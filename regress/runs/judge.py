"""Builds and runs small projects, lets things happen to the runs, and judges the guides' gates."""
import argparse
import os
import re
import secrets
import shutil
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from itertools import groupby
from pathlib import Path
from random import Random

from events import stage
from gates import Gate
from guides import NoSection
from projects import NEWEST, Project
from shell import Broken, call, empty_folder
from truth import Truth
from verdicts import Ruling, Verdict, rule_on

RUNS_OF_A_PROJECT = 16
LEAST_SHARE_OF_CAUSES = 0.95


@dataclass(frozen=True)
class Record:
    seed: int
    project: str
    events: list[str]
    is_harmful: bool
    ruling: Ruling


@cache
def llvm_of_rustc() -> str:
    version = call(Path(), "rustc", "-vV") if shutil.which("cargo") else ""
    return "".join(re.findall(r"LLVM version: (\d+)", version))


def is_installed(project: Project) -> bool:
    return (all(shutil.which(f"{tool}-{project.release}") for tool in ("clang", "llvm-profdata"))
            and (not project.is_rust or llvm_of_rustc() == str(NEWEST)))


def judge_run(options: argparse.Namespace, project: Project, truth: Truth, seed: int) -> Record:
    scene, events = stage(project, Random(f"run {seed}"))
    gate = Gate(scene, project.folder / "gate", options.work / "programs")
    outcome = gate.run()
    ruling = rule_on(scene, outcome, truth, gate.folder / project.gate.output)
    if ruling.verdict != Verdict.RIGHT and options.keep:
        (gate.folder / "log").write_text(outcome.log)
        shutil.copytree(gate.folder, empty_folder(options.keep / str(seed)), dirs_exist_ok=True)
    return Record(seed, str(project), events, scene.cause is not None, ruling)


def judge_project(options: argparse.Namespace, seeds: list[int]) -> list[Record]:
    """There are none for a project whose compiler or section of the guide is missing."""
    store = options.work / f"store-{os.getpid()}"
    store.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=options.work) as folder:
        try:
            project = Project(seeds[0] // RUNS_OF_A_PROJECT, options.docs, Path(folder), store)
        except NoSection:
            return []
        truth, records = Truth(project), []
        for seed in seeds if is_installed(project) else []:
            try:
                records.append(judge_run(options, project, truth, seed))
            except Broken as failure:
                raise Broken(f"seed {seed} ({project}): {failure}") from None
        return records


def show(record: Record) -> None:
    print(f"{record.seed}: {record.ruling.verdict.value} "
          f"({record.project}: {', '.join(record.events) or 'no event'})", flush=True)
    if record.ruling.detail:
        print(f"    {record.ruling.detail}")


def summarise(records: list[Record], wanted: int) -> bool:
    """Whether the gates are good enough."""
    harmful = [record for record in records if record.is_harmful]
    named = sum(record.ruling.names_cause for record in harmful)
    verdicts = Counter(record.ruling.verdict for record in records)
    events = Counter(name for record in records for name in record.events)
    print("\nevents:", ", ".join(f"{name} {count}" for name, count in sorted(events.items())))
    print(f"\n{len(records):6} runs: {len(records) - len(harmful)} healthy, {len(harmful)} harmful")
    if len(records) < wanted:
        print(f"{wanted - len(records):6} skipped, for want of a compiler or a section of a guide")
    for verdict in Verdict:
        print(f"{verdicts[verdict]:6} {verdict.value}")
    if harmful:
        print(f"{named / len(harmful):6.1%} of the harmful runs got their true cause first")
    return (bool(records) and set(verdicts) <= {Verdict.RIGHT, Verdict.OTHER_CAUSE}
            and named >= LEAST_SHARE_OF_CAUSES * len(harmful))


def parse_options() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).absolute()

    parser = argparse.ArgumentParser(prog="ci/judge", description=__doc__)
    parser.add_argument("--runs", type=int, default=1000, help="default: 1000")
    parser.add_argument("--seed", type=int, help="of the first run; default: a fresh one",
                        default=secrets.randbelow(10**6) * RUNS_OF_A_PROJECT)
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="projects at a time")
    parser.add_argument("--profcheck", type=path, required=True, help="the command to judge")
    parser.add_argument("--docs", type=path, default=Path(__file__).resolve().parents[2] / "docs",
                        help="the folder of its guides")
    parser.add_argument("--keep", type=path, help="a folder for the runs that were not right")
    parser.add_argument("--verbose", action="store_true", help="also list the runs that were")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    seeds = range(options.seed, options.seed + options.runs)
    print(f"seeds {seeds[0]} to {seeds[-1]}", flush=True)
    projects = [list(group) for _, group in groupby(seeds, lambda seed: seed // RUNS_OF_A_PROJECT)]
    records = []
    with tempfile.TemporaryDirectory() as work, ProcessPoolExecutor(options.jobs) as pool:
        options.work = Path(work)
        (empty_folder(options.work / "programs") / "profcheck").symlink_to(options.profcheck)
        for judged in pool.map(partial(judge_project, options), projects):
            records += judged
            for record in judged:
                if options.verbose or record.ruling.verdict != Verdict.RIGHT:
                    show(record)
    return 0 if summarise(records, options.runs) else 1


if __name__ == "__main__":
    sys.exit(main())
