"""Counts the instructions that two builds take for each row of ci/bench, which a busy machine does
not change. It fails if a row takes over 5% more than before.

Usage: instructions.py WORKLOADS BEFORE NOW [REGEX]
"""
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from costs import Command
from measure import table_row
from rows import GUIDE_ROWS, OTHER_ROWS, Row

MOST_GROWTH = 0.05


def instructions_of(build: str, command: Command) -> int | None:
    """On one thread, and without the sandbox, in which valgrind cannot work. None if the build does
    not know the command."""
    _, name, *arguments = (str(word).replace("--sandbox=require", "--sandbox=off")
                           for word in command)
    threads = ["-j1"] if name == "check" else []
    done = subprocess.run(["valgrind", "--tool=cachegrind", "--cache-sim=no",
                           "--cachegrind-out-file=/dev/null", build, name, *threads, *arguments],
                          env={**os.environ, "PROFCHECK_OPTIONS": "--sandbox=off"},
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, errors="replace")
    counted = re.search(r"I +refs: +([\d,]+)", done.stderr)
    if done.returncode == 2 and "--help" in done.stderr:
        return None
    if done.returncode != 0 or not counted:
        sys.exit(f"failed: {build} {name} {' '.join(arguments)}\n{done.stderr}")
    return int(counted[1].replace(",", ""))


def main(workloads: str, before: str, now: str, pattern: str = "") -> None:
    """The synthetic workloads are taken at a tenth of their size, since valgrind is slow."""
    rows = [row for row in GUIDE_ROWS + OTHER_ROWS if re.search(pattern, row.label())]
    if not rows:
        sys.exit(f"no row matches {pattern}")

    def count(row: Row) -> list[int | None]:
        command = row.work.ours(row.path(Path(workloads), "0.1"))
        return [instructions_of(build, command) for build in (before, now)]

    print(table_row(["Work", "Before", "Now", "Change"]), "|---" * 4 + "|", sep="\n")
    grown = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for row, (old, new) in zip(rows, pool.map(count, rows)):
            if not new:
                sys.exit(f"{now} does not know the command of {row.label()}")
            earlier, change = (f"{old:,}", f"{new / old - 1:+.1%}") if old else ("", "")
            print(table_row([row.label(), earlier, f"{new:,}", change]), flush=True)
            grown += [row.label()] if old and new > old * (1 + MOST_GROWTH) else []
    if grown:
        sys.exit(f"over {MOST_GROWTH:.0%} more instructions: {', '.join(grown)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
