"""Runs libFuzzer or AFL++ once, until its time is up or it stops by itself."""
import math
import re
import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from replaying import TIMEOUT_SECONDS, Failed, environment

LINES_KEPT = 400


class Clock:
    """A target's time, which runs from its first mutation."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.started = math.inf

    def start(self) -> None:
        self.started = min(self.started, time.monotonic())

    def spent(self) -> float:
        return max(time.monotonic() - self.started, 0)

    def left(self) -> float:
        return self.seconds - self.spent()


@dataclass(frozen=True)
class Start:
    """All that one run of an engine needs."""
    program: Path
    folder: Path  # its own, with the inputs in seeds/
    dictionary: Path | None
    random_seed: int
    counts: Path
    clock: Clock


@dataclass
class Stretch:
    """What came of it."""
    seconds_on_seeds: float = 0
    seconds_mutating: float = 0
    ended_at: float = 0  # by the clock
    executions: int = 0
    mutations: int = 0
    edges: int = 0
    learned: list[Path] = field(default_factory=list)
    failed: list[Failed] = field(default_factory=list)
    parent: str | None = None  # the name of the input that the failed one was made from
    error: str | None = None  # the engine's last words, if it ended without a find or our wish


Engine = Callable[[Start], Stretch]


def supervise(command: Sequence[object], env: Mapping[str, str], clock: Clock, stretch: Stretch,
              is_mutating: Callable[[str], bool],
              stop: Callable[["subprocess.Popen[str]"], object]) -> tuple[int, str]:
    """Starts the clock at the first line that `is_mutating`. Gives the status and last lines."""
    lines: deque[str] = deque(maxlen=LINES_KEPT)
    timer = None
    begun = time.monotonic()
    with subprocess.Popen(list(map(str, command)), env=env, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          errors="replace") as process:
        for line in process.stdout or ():
            lines.append(line)
            if is_mutating(line) and not timer:
                stretch.seconds_on_seeds = time.monotonic() - begun
                clock.start()
                timer = threading.Timer(clock.left(), stop, [process])
                timer.start()
    stretch.ended_at = clock.spent()
    if timer:
        timer.cancel()
        stretch.seconds_mutating = time.monotonic() - begun - stretch.seconds_on_seeds
    return process.returncode, "".join(lines)


def numbers_after(pattern: str, text: str) -> list[int]:
    return [int(number) for number in re.findall(rf"(?m){pattern}(\d+)", text)]


@dataclass(frozen=True)
class LibFuzzer:
    """It ends at its first find."""
    options: Sequence[str]

    def __call__(self, start: Start) -> Stretch:
        stretch = Stretch()
        learned, find, stop = (start.folder / name for name in ("learned", "find", "stop"))
        learned.mkdir()
        seeds_run = math.inf

        def is_mutating(line: str) -> bool:
            nonlocal seeds_run
            if progress := re.match(r"#(\d+)\t(\w+) *(?:cov: (\d+))?", line):
                stretch.edges = int(progress[3] or stretch.edges)
                seeds_run = int(progress[1]) if progress[2] == "INITED" else seeds_run
            return seeds_run < math.inf

        status, output = supervise(
            [start.program, *self.options, f"-seed={start.random_seed}", "-print_final_stats=1",
             "-print_funcs=0", f"-timeout={TIMEOUT_SECONDS}", f"-stop_file={stop}",
             f"-report_slow_units={2 * TIMEOUT_SECONDS}", f"-exact_artifact_path={find}",
             *([f"-dict={start.dictionary}"] if start.dictionary else []),
             learned, start.folder / "seeds"],
            environment(symbols=False, PROFCHECK_COUNTS=start.counts), start.clock, stretch,
            is_mutating, lambda _: stop.write_text("stop"))
        stretch.executions = sum(numbers_after("^stat::number_of_executed_units: ", output))
        stretch.mutations = int(max(stretch.executions - seeds_run, 0))
        stretch.learned = list(learned.iterdir())
        last_words = re.split(r"(?m)^#\d+\t.*\n", output)[-1]
        if find.exists():
            stretch.failed = [Failed(find.read_bytes(), last_words)]
            stretch.parent = "".join(re.findall(r"; base unit: (\w+)", last_words))
        elif status != 0:
            stretch.error = last_words
        return stretch


@dataclass(frozen=True)
class Afl:
    """It carries on by itself, but passes over seeds that fail, and keeps no output."""
    max_size: int
    mutator: Path | None

    def environment(self, start: Start) -> dict[str, str]:
        env = environment(
            symbols=False, PROFCHECK_COUNTS=start.counts, AFL_NO_UI=1, AFL_NO_AFFINITY=1,
            AFL_SKIP_CPUFREQ=1, AFL_FAST_CAL=1, AFL_DISABLE_TRIM=1,
            AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1,
            AFL_KILL_SIGNAL=15,  # a fork server that is killed outright leaves its child behind
            **({"AFL_CUSTOM_MUTATOR_LIBRARY": self.mutator} if self.mutator else {}))
        return {name: value for name, value in env.items() if not name.endswith("SAN_OPTIONS")}

    def __call__(self, start: Start) -> Stretch:
        stretch = Stretch()
        results = start.folder / "default"
        seeds_run = 0

        def statistic(name: str) -> int:
            """The file is there before the first mutation, but is rewritten now and then."""
            for _ in range(100):
                for file in results.glob("fuzzer_stats"):
                    for value in numbers_after(f"^{name} +: ", file.read_text(errors="replace")):
                        return value
                time.sleep(0.01)
            raise OSError(f"afl-fuzz does not tell {name}")

        def is_mutating(line: str) -> bool:
            nonlocal seeds_run
            if seeds_run == 0 and "Fuzzing test case #" in line:
                seeds_run = statistic("execs_done")
            return seeds_run > 0

        status, output = supervise(
            ["afl-fuzz", "-i", start.folder / "seeds", "-o", start.folder, "-s", start.random_seed,
             "-t", 1000 * TIMEOUT_SECONDS, "-G", self.max_size, "-c", 0,
             *(["-x", start.dictionary] if start.dictionary else []), "--", start.program],
            self.environment(start), start.clock, stretch, is_mutating, subprocess.Popen.terminate)
        if status != 0 or start.clock.left() > 0:
            stretch.error = output
        if seeds_run > 0:
            stretch.executions = statistic("execs_done")
            stretch.mutations = stretch.executions - seeds_run
            stretch.edges = statistic("edges_found")
        stretch.learned = list(results.glob("queue/*src:*"))
        for kind, words in ("crashes", ""), ("hangs", "ERROR: libFuzzer: timeout"):
            stretch.failed += [Failed(file.read_bytes(), words)
                               for file in results.glob(f"{kind}/id*")]
        return stretch
