"""Merges a large training run on one and on two threads, beside LLVM: training.py FOLDER

FOLDER is from ci/make-run. Each command runs once, and the counters of the two sums must agree.
"""
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from costs import Command, cost_with_memory
from measure import megabytes, table_row


def counters_of(profile: Path) -> list[bytes]:
    """Without the call targets: which 255 a site keeps depends on the order of the shards."""
    shown = subprocess.check_output(["llvm-profdata-22", "show", "--all-functions", "--counts",
                                     profile])
    return sorted(re.findall(rb"(?m)^  \S.*:\n(?:    .*\n)+", shown))


def main() -> None:
    shards, program = Path(sys.argv[1], "shards"), Path(sys.argv[1], "program")
    print(f"{len(list(shards.iterdir())):,} shards, {megabytes(shards) * 1e6 / 2**30:.1f} GiB\n")
    print(table_row(["Tool", "Threads", "By the clock", "Processor time", "Memory"]))
    print("|---" * 5 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        ours, theirs = Path(scratch, "ours"), Path(scratch, "theirs")
        for threads in (1, 2):
            commands: dict[str, Command] = {
                "profcheck": ["profcheck", "merge", f"-j{threads}", shards, "--binary", program,
                              "--expect=ir", "--max-stale=0", "-o", ours],
                "LLVM 22": ["llvm-profdata-22", "merge", f"-j={threads}", shards, "-o", theirs]}
            for tool, command in commands.items():
                cost = cost_with_memory(command)
                print(table_row([tool, str(threads), f"{cost.wall / 1000:.1f} s",
                                 f"{cost.processor / 1000:.1f} s", f"{cost.memory:,.0f} MB"]),
                      flush=True)
            if counters_of(ours) != counters_of(theirs):
                sys.exit("the sums differ")


if __name__ == "__main__":
    main()
