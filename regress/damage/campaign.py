"""Damages corpus files at random, and has LLVM 22 use each one that profcheck calls valid."""
import argparse
import os
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from random import Random

from subjects import CORPUS, FAMILIES, Subject
from tools import BIN, Failure, Tools, profcheck

FINDS = BIN.parent / "false-passes"


@dataclass(frozen=True)
class Job:
    family: str
    path: Path
    count: int
    seed: int


def jobs_for(family: str, count: int, seed: int) -> list[Job]:
    """Each format gets the same share, however many files it has."""
    by_format = defaultdict(list)
    folders = [path for name in ("made", "kept") if (path := CORPUS / family / name).exists()]
    for report in profcheck("--llvm=22", *folders):
        # llvm-profgen takes linked files only.
        is_probe_object = family == "probe" and report["path"].endswith(".o")
        if report["verdict"] == "valid" and not is_probe_object:
            by_format[report["format"]].append(Path(report["path"]))
    random, formats = Random(seed), list(by_format.values())
    shares = Counter(random.choice(random.choice(formats)) for _ in range(count))
    return [Job(family, path, share, seed) for path, share in sorted(shares.items())]


def write_damaged(subject: Subject, job: Job, folder: Path) -> None:
    """No two files are the same, and none is the sound one."""
    random, seen = Random(f"{job.seed} {job.path.name}"), {subject.data}
    folder.mkdir()
    while len(seen) <= job.count:
        data = subject.damaged(random)
        if data not in seen:
            (folder / f"{job.family}-{job.seed}-{len(seen)}-{job.path.name}").write_bytes(data)
            seen.add(data)


def run(job: Job) -> Counter[str]:
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder, Tools(Path(folder)) as tools:
        subject = FAMILIES[job.family](job.path, tools)
        assert subject.is_valid(), job.path
        try:
            subject.use(subject.info)
        except Failure as failure:
            raise Failure(f"even the sound {job.path}: {failure}") from None
        write_damaged(subject, job, tools.folder / "damaged")
        for report in profcheck(*subject.check_options, tools.folder / "damaged"):
            tally["damaged"] += 1
            if report["verdict"] == "valid":
                tally["valid"] += 1
                try:
                    subject.use(report)
                except Failure as failure:
                    tally["false passes"] += 1
                    print(f"{shutil.copy(report['path'], FINDS)}: {failure}", flush=True)
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(prog="ci/damage", description=__doc__)
    parser.add_argument("--count", type=int, default=20000, help="files for each family")
    parser.add_argument("--seed", type=int, default=1, help="of the random choices")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="processes at a time")
    parser.add_argument("--family", action="append", choices=FAMILIES, help="default: all")
    options = parser.parse_args()

    FINDS.mkdir(exist_ok=True)
    false_passes = 0
    with ProcessPoolExecutor(options.jobs) as pool:
        for family in options.family or FAMILIES:
            tally: Counter[str] = sum(
                pool.map(run, jobs_for(family, options.count, options.seed)), Counter())
            print(f"{family}: {tally['damaged']} damaged, {tally['valid']} valid, "
                  f"{tally['false passes']} of those fail in LLVM", flush=True)
            false_passes += tally["false passes"]
    return 1 if false_passes else 0


if __name__ == "__main__":
    sys.exit(main())
