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
from measure import ROWS, Work, table_row

MOST_GROWTH = 0.05


def instructions_of(build: str, command: Command) -> int:
    """On one thread, and without the sandbox, in which valgrind cannot work."""
    _, name, *arguments = (str(word).replace("--sandbox=require", "--sandbox=off")
                           for word in command)
    threads = ["-j1"] if name == "check" else []
    done = subprocess.run(["valgrind", "--tool=cachegrind", "--cache-sim=no",
                           "--cachegrind-out-file=/dev/null", build, name, *threads, *arguments],
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, errors="replace")
    counted = re.search(r"I +refs: +([\d,]+)", done.stderr)
    if done.returncode != 0 or not counted:
        sys.exit(f"failed: {build} {name} {' '.join(arguments)}\n{done.stderr}")
    return int(counted[1].replace(",", ""))


def main(workloads: str, before: str, now: str, pattern: str = "") -> None:
    """The synthetic workloads are taken at a tenth of their size, since valgrind is slow."""
    rows = {f"{work.title} {Path(name).name}": (work, Path(workloads, re.sub("^1/", "0.1/", name)))
            for work, name in ROWS}
    rows = {label: row for label, row in rows.items() if re.search(pattern, label)}
    if not rows:
        sys.exit(f"no row matches {pattern}")

    def count(row: tuple[Work, Path]) -> list[int]:
        work, path = row
        return [instructions_of(build, work.ours(path)) for build in (before, now)]

    print(table_row(["Work", "Before", "Now", "Change"]), "|---" * 4 + "|", sep="\n")
    grown = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for label, (old, new) in zip(rows, pool.map(count, rows.values())):
            print(table_row([label, f"{old:,}", f"{new:,}", f"{new / old - 1:+.1%}"]), flush=True)
            grown += [label] if new > old * (1 + MOST_GROWTH) else []
    if grown:
        sys.exit(f"over {MOST_GROWTH:.0%} more instructions: {', '.join(grown)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
