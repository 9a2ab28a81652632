"""Fuzzes one target for its time, whatever it finds on the way."""
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from random import Random

from causes import TIMEOUT, Failure, failure_in, group
from engines import Afl, Clock, Engine, Start, Stretch
from outcomes import Find, Outcome
from replaying import Failed, Replayer
from seeds import load_inputs, name_of, store_inputs

LEAST_SECONDS_TO_SIFT = 20
LEAST_SECONDS_TO_RESTART = 0.25
MOST_FALSE_STARTS = 10


@dataclass(frozen=True)
class Target:
    name: str
    program: Path
    replayer: Replayer
    seeds: dict[str, bytes]
    dictionary: Path | None
    corpus: Path  # gets what the engine learns


def sample_of(inputs: dict[str, bytes], count: int, random: Random) -> dict[str, bytes]:
    return dict(random.sample(sorted(inputs.items()), min(count, len(inputs))))


class Search:
    def __init__(self, target: Target, engine: Engine, seconds: float, random: Random) -> None:
        self.target = target
        self.engine = engine
        self.clock = Clock(seconds)
        self.random = random
        self.pool = dict(target.seeds)
        self.failed: list[Failed] = []
        self.outcome = Outcome()

    def sift(self) -> None:
        """Takes the seeds that fail out of the pool."""
        seconds = max(self.clock.seconds, LEAST_SECONDS_TO_SIFT)
        self.pool, failed = self.target.replayer.sift(self.pool, seconds)
        self.failed += failed

    def run_engine(self, seeds: dict[str, bytes]) -> Stretch:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            store_inputs(seeds, folder / "seeds")
            stretch = self.engine(Start(self.target.program, folder, self.target.dictionary,
                                        self.random.randrange(1, 1 << 31), folder / "counts",
                                        self.clock))
            learned = load_inputs(stretch.learned)
            counts = "".join(file.read_text(errors="replace") for file in folder.glob("counts"))
        store_inputs(learned, self.target.corpus)
        self.pool |= learned
        self.failed += stretch.failed
        # Mutations of the parent would most likely find the same again.
        for spent in stretch.parent, *(name_of(failed.data) for failed in stretch.failed):
            self.pool.pop(spent or "", None)
        self.count(stretch, counts)
        return stretch

    def count(self, stretch: Stretch, comparisons: str) -> None:
        """`comparisons` has the lines that the target appended to $PROFCHECK_COUNTS."""
        made: Counter[str] = Counter()
        skipped: Counter[str] = Counter()
        for kind, what, times in (line.split("\t") for line in comparisons.splitlines()):
            (skipped if kind == "skipped" else made)[what] += int(times)
        self.outcome.add(Outcome(stretch.executions, stretch.mutations, stretch.edges, 0, made,
                                 skipped, errors=[stretch.error] if stretch.error else []))

    def first_stretch(self) -> tuple[Stretch, int]:
        """Gets past the seeds. Also gives how many there were."""
        if isinstance(self.engine, Afl):
            self.sift()
        for attempt in range(MOST_FALSE_STARTS):
            count = len(self.pool)
            stretch = self.run_engine(self.pool)
            if stretch.mutations > 0 or not stretch.failed:
                break
            if attempt == 0:
                self.sift()
        return stretch, count

    def run(self) -> Outcome:
        """After a find the engine starts again, from only so many inputs that it spends about as
        long on them as it mutated before."""
        stretch, count = self.first_stretch()
        seconds_for_one = stretch.seconds_on_seeds / max(count, 1)
        while seconds_for_one > 0 and stretch.failed and self.clock.left() > 0:
            seconds = min(stretch.seconds_mutating, self.clock.left() / 2)
            count = 1 + int(max(seconds, LEAST_SECONDS_TO_RESTART) / seconds_for_one)
            stretch = self.run_engine(sample_of(self.pool, count, self.random))
        self.outcome.seconds = stretch.ended_at
        return self.outcome


def finds_among(failed: list[Failed], target: Target, folder: Path, replay: str) -> list[Find]:
    """One find for each cause, with its smallest input, which is also put into the folder.
    `replay` is the start of the command that runs a target on a file."""
    outputs = {each.data: each.output or target.replayer.output_for(each.data) or ""
               for each in failed}
    # Only one input of each stack is run again for its symbols.
    alike = group(((failure.cause, failure.stack), data) for data, output in outputs.items()
                  for failure in [failure_in(output)])
    failures: dict[bytes, Failure] = {}
    for (cause, stack), inputs in alike.items():
        output = target.replayer.output_for(inputs[0], symbols=True) if stack else None
        failures |= dict.fromkeys(inputs, failure_in(output or outputs[inputs[0]]))

    finds = []
    for cause, inputs in group((failure.cause, data) for data, failure in failures.items()).items():
        data = inputs[0]
        [file] = store_inputs({f"{target.name}-{name_of(data)[:12]}": data}, folder)
        output = outputs[data] if cause == TIMEOUT else target.replayer.output_for(
            data, symbols=True, PROFCHECK_DISPUTED=f"{file}-disputed")
        finds.append(Find.of(cause, len(inputs), data, output or outputs[data], output is not None,
                             file, f"{replay} {target.name}"))
    return finds
