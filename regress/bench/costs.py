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


class Cost(NamedTuple):
    processor: float  # ms of user and system time, of all threads
    wall: float  # ms
    memory: float  # MB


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
            processor, wall = times_of(command)
            costs[index] = Cost(min(cost.processor, processor), min(cost.wall, wall), cost.memory)
    return costs
