"""Runs two builds of the command on the same command lines, and lists how they differ."""
import argparse
import hashlib
import os
import resource
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from commands import Command, Planner
from differences import Difference, Kinds, in_lines
from runs import make_real_runs

MOST_SECONDS = 10  # of processor time; a command that takes more is killed, with the status -9


def summary_of(output: bytes) -> str:
    return f"{len(output)} bytes, MD5 {hashlib.md5(output).hexdigest()}"


def run(build: Path, command: Command) -> subprocess.CompletedProcess[bytes]:
    with subprocess.Popen([build, *command.arguments], stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE) as child:
        resource.prlimit(child.pid, resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
        output, errors = child.communicate()
    return subprocess.CompletedProcess(child.args, child.returncode, output, errors)


def differences_in(command: Command, builds: list[Path]) -> tuple[int, list[Difference]]:
    """Also gives the earlier build's exit status."""
    before, now = (run(build, command) for build in builds)
    statuses = before.returncode, now.returncode
    found = []
    if statuses[0] != statuses[1] or min(statuses) < 0:
        found.append(Difference("/status {} to {}".format(*statuses), "status", *statuses))
    if min(statuses) < 0:
        return before.returncode, found
    found += in_lines(before.stderr, now.stderr)
    if not command.writes_file:
        found += in_lines(before.stdout, now.stdout)
    elif before.stdout != now.stdout:
        found.append(Difference("/bytes", "bytes", summary_of(before.stdout),
                                summary_of(now.stdout)))
    return before.returncode, found


def compare_commands(options: argparse.Namespace, kinds: Kinds) -> None:
    """Every difference is also written to the file `all-differences`."""
    work = options.work / "inputs"
    shutil.rmtree(work, ignore_errors=True)
    make_real_runs(work / "runs", options.clang)
    runs = [run for folder in (work / "runs", *options.runs) for run in sorted(folder.iterdir())]
    commands = list(Planner(options.before, options.cases, work).everything(runs))
    passed: Counter[str] = Counter()
    builds = [options.before, options.now]
    with ThreadPoolExecutor(os.cpu_count()) as pool, \
            (options.work / "all-differences").open("w", errors="replace") as log:
        outcomes = pool.map(lambda command: differences_in(command, builds), commands)
        for command, (status, differences) in zip(commands, outcomes):
            passed[command.step] += status == 0
            line = shlex.join(["profcheck", *map(str, command.arguments)])
            for difference in differences:
                kinds.add(command.step, line, difference)
                print(*difference, line, sep="\t", file=log)
    for step, count in Counter(command.step for command in commands).items():
        print(f"{count:6} times {step}, of which {passed[step]} had the status 0", file=sys.stderr)


def add_transcripts(listing: Path, kinds: Kinds) -> None:
    """Takes what target.c printed."""
    for line in listing.read_bytes().splitlines():
        path, step, before, new_step, now = line.split(b"\t")
        differences = (in_lines(before, now) if step == new_step else
                       [Difference("/step", "step", step.decode(), new_step.decode())])
        for difference in differences:
            kinds.add(f"the library's {step.decode()}", path.decode(), difference)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("before", "now", "cases", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--clang", required=True)
    parser.add_argument("--ignore", default="", metavar="KEY,KEY")
    parser.add_argument("--runs", type=Path, action="append", default=[])
    parser.add_argument("--transcripts", type=Path)
    options = parser.parse_args()

    kinds = Kinds(options.ignore.split(","))
    compare_commands(options, kinds)
    if options.transcripts:
        add_transcripts(options.transcripts, kinds)
    print(*kinds.lines() if kinds.met else ["no change was found"], sep="\n")
    sys.exit(1 if kinds.met else 0)


if __name__ == "__main__":
    main()
