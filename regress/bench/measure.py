"""Prints ci/bench's tables.

Usage: measure.py speed WORKLOADS REAL | coverage BINARY | scaling SMALL LARGE
"""
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROUNDS = 9
TINY = Path(__file__).parents[2] / "corpus/instr/made/llvm22-ir.profraw"

# The peer's name for the family, and the ratio aimed at.
WORKLOADS = {
    "instr.profraw": ("instr", 8), "instr.profdata": ("instr", 2), "instr.proftext": ("instr", 5),
    "sample.afdo": ("sample", 15), "sample-zlib.afdo": ("sample", 10),
    "sample.txt": ("sample", 8), "memprof-v2.profdata": ("memprof", 4),
    "memprof-v4.profdata": ("memprof", 8)}


class Cost(NamedTuple):
    """In milliseconds. The processor's is user and system time, of all threads."""
    processor: float
    wall: float


def cost_of(command: list[str]) -> Cost:
    start = time.perf_counter()
    silence = (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)
    child = os.posix_spawnp(command[0], command, os.environ, file_actions=[silence])
    _, status, usage = os.wait4(child, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command[:4])}")
    return Cost(1000 * (usage.ru_utime + usage.ru_stime), 1000 * (time.perf_counter() - start))


def least_costs(*commands: list[str], rounds: int = ROUNDS) -> list[Cost]:
    """The commands take turns, so that a busy spell of the machine falls on all alike."""
    runs = [[cost_of(command) for command in commands] for _ in range(rounds)]
    return [Cost(min(cost.processor for cost in costs), min(cost.wall for cost in costs))
            for costs in zip(*runs)]


def peak_megabytes(command: list[str]) -> float:
    """Through GNU time, since a child of Python starts with Python's peak."""
    result = subprocess.run(["time", "-f", "%M", *command], capture_output=True, check=True)
    return int(result.stderr.split()[-1]) * 1024 / 1e6


def files_of(path: Path) -> list[str]:
    return sorted(map(str, path.iterdir())) if path.is_dir() else [str(path)]


def megabytes(path: Path) -> float:
    return sum(map(os.path.getsize, files_of(path))) / 1e6


def check(path: Path, *options: str) -> list[str]:
    return ["profcheck", "--sandbox=require", *options, str(path)]


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def print_head(*cells: str) -> None:
    print_row(*cells)
    print("|---" * len(cells) + "|")


def compare(path: Path, family: str, aim: str) -> None:
    commands = ["peer", family, *files_of(path)], check(path), ["cat", *files_of(path)]
    peer, ours, reading = (cost.processor for cost in least_costs(*commands))
    print_row(path.name, f"{megabytes(path):.0f} MB",
              f"{peer:.0f} ms, {peak_megabytes(commands[0]):.0f} MB",
              f"{ours:.0f} ms, {peak_megabytes(commands[1]):.0f} MB",
              f"{peer / ours:.1f}", aim, f"{ours / reading:.0f}")


def speed(workloads: Path, real: Path) -> None:
    print_head("Workload", "Size", "libLLVM 22", "profcheck", "Ratio", "Aim", "Times `cat`")
    for name, (family, aim) in WORKLOADS.items():
        compare(workloads / name, family, str(aim))
    compare(workloads.parent / "fleet", "instr", "8")
    for path in sorted(real.iterdir(), reverse=True):
        compare(path, "instr", "")

    ours, peer = least_costs(check(TINY), ["peer", "instr", str(TINY)], rounds=50)
    print(f"\nA file of {TINY.stat().st_size} bytes: {ours.processor:.1f} ms;"
          f" libLLVM 22 takes {peer.processor:.1f} ms.")
    one, two = least_costs(*(check(workloads.parent / "fleet", jobs) for jobs in ("-j1", "-j2")))
    print(f"The shards by the clock: {one.wall:.0f} ms with -j1, {two.wall:.0f} ms with -j2,"
          f" a ratio of {one.wall / two.wall:.2f}.")


def coverage(binary: Path) -> None:
    """The peer loads the mapping as llvm-cov does, and then only decodes it."""
    print_head("Workload", "Size", "libLLVM 22", "profcheck", "Ratio", "Aim", "Times `cat`")
    compare(binary, "coverage", "3")
    compare(binary, "mapping", "")


def scaling(small: Path, large: Path) -> None:
    print_head("Workload", "Time per byte, large to small", "Memory per byte, large to small")
    for name in WORKLOADS:
        commands = check(small / name), check(large / name)
        growth = megabytes(large / name) / megabytes(small / name)
        before, after = (cost.processor for cost in least_costs(*commands))
        low, high = map(peak_megabytes, commands)
        print_row(name, f"{after / before / growth:.2f}", f"{high / low / growth:.2f}")


if __name__ == "__main__":
    globals()[sys.argv[1]](*map(Path, sys.argv[2:]))
