"""What a command costs: processor time, time by the clock, and peak memory."""
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]

FEWEST_ROUNDS = 2

# A virtual machine hands idle memory back to its host, and the first run in a turn pays to get it
# again. So a command runs twice in a row, unless it takes more than so many ms.
LONGEST_TO_REPEAT = 3000


class Cost(NamedTuple):
    processor: float  # ms of user and system time, of all threads
    wall: float  # ms
    memory: float  # MB

    def __str__(self) -> str:
        return f"{self.processor:,.0f} ms, {self.memory:,.0f} MB"


def times_of(command: Command) -> tuple[float, float]:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as child:
        assert child.stderr
        complaint = child.stderr.read()
        _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode != 0:
        sys.exit(f"failed: {' '.join(map(str, command[:5]))}\n{complaint.decode()}")
    return 1000 * (usage.ru_utime + usage.ru_stime), 1000 * (time.perf_counter() - start)


def cost_with_memory(command: Command) -> Cost:
    """Through GNU time, since a child of Python starts with Python's peak."""
    with tempfile.NamedTemporaryFile() as peak:
        times = times_of(["time", "-f", "%M", "-o", peak.name, *command])
        return Cost(*times, int(peak.read()) * 1024 / 1e6)


def least_costs(commands: Sequence[Command], seconds: float, rounds: int = 9) -> list[Cost]:
    """The commands take turns, so that a busy spell of the machine falls on all alike. It stops
    early once the time is up."""
    deadline = time.perf_counter() + seconds
    costs = [cost_with_memory(command) for command in commands]
    for done in range(1, rounds):
        if done >= FEWEST_ROUNDS and time.perf_counter() > deadline:
            break
        for index, (cost, command) in enumerate(zip(costs, commands)):
            runs = [times_of(command) for _ in range(2 if cost.wall < LONGEST_TO_REPEAT else 1)]
            costs[index] = Cost(min(cost.processor, *(processor for processor, _ in runs)),
                                min(cost.wall, *(wall for _, wall in runs)), cost.memory)
    return costs
