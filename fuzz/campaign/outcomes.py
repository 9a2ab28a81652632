"""What a campaign came to for each target: as JSON, as text, and added up over machines."""
import base64
import json
import os
import shlex
from collections import Counter
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from causes import STACK, VIOLATION, failure_in
from seeds import ROOT

MOST_SKIPPED = 0.25
# Mutations come in runs of similar inputs, so the share among fewer comparisons is chance.
LEAST_COMPARISONS = 1000
LINES_SHOWN = 25
FRAMES_SHOWN = 6


def shown(path: Path) -> str:
    """From the top of the checkout if it is inside, so that it holds on another machine."""
    return str(path.relative_to(ROOT) if path.is_relative_to(ROOT) else path)


@dataclass(frozen=True)
class Find:
    cause: str
    detail: str
    inputs: int  # how many had this cause
    file: str  # the smallest of them
    base64: str  # its bytes
    command: str
    repeats: bool  # whether it failed again in a process of its own
    output: str

    @staticmethod
    def of(cause: str, inputs: int, data: bytes, output: str, repeats: bool, file: Path,
           replay: str) -> "Find":
        return Find(cause, failure_in(output).detail, inputs, shown(file),
                    base64.b64encode(data).decode(), f"{replay} {shlex.quote(shown(file))}",
                    repeats, output)

    @property
    def data(self) -> bytes:
        return base64.b64decode(self.base64)

    def moved_to(self, folder: Path) -> "Find":
        """Writes the input there."""
        file = folder / os.path.basename(self.file)
        folder.mkdir(parents=True, exist_ok=True)
        file.write_bytes(self.data)
        replay = self.command.removesuffix(shlex.quote(self.file))
        return replace(self, file=shown(file), command=replay + shlex.quote(shown(file)))

    def text(self) -> str:
        """A violated property says all in its one line."""
        lines = [f"{self.cause} ({self.inputs} found; the smallest has {len(self.data)} bytes)"]
        lines.append(self.detail)
        if not VIOLATION.search(self.output) and (stack := STACK.search(self.output)):
            lines += map(str.strip, stack[0].splitlines()[:FRAMES_SHOWN])
        if not self.repeats:
            lines.append("it passes when it is run alone, so it may need the inputs before it")
        return "\n    ".join([*lines, f"to repeat it: {self.command}"])


@dataclass
class Outcome:
    executions: int = 0
    mutations: int = 0
    edges: int = 0
    seconds: float = 0
    comparisons: Counter[str] = field(default_factory=Counter)
    skips: Counter[str] = field(default_factory=Counter)
    finds: list[Find] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)

    def add(self, other: "Outcome") -> None:
        """Edges are not added, since most are the same ones."""
        self.executions += other.executions
        self.mutations += other.mutations
        self.edges = max(self.edges, other.edges)
        self.seconds += other.seconds
        self.comparisons += other.comparisons
        self.skips += other.skips
        self.errors += other.errors
        finds = {find.cause: find for find in self.finds}
        for find in other.finds:
            if known := finds.get(find.cause):
                best = min(known, find, key=lambda each: (not each.repeats, len(each.data)))
                find = replace(best, inputs=known.inputs + find.inputs)
            finds[find.cause] = find
        self.finds = list(finds.values())

    def faults_of_search(self) -> list[str]:
        """Why "nothing found" would mean too little."""
        faults = ["the engine failed:\n    " + "\n    ".join(error.splitlines()[-LINES_SHOWN:])
                  for error in self.errors]
        if self.mutations == 0:
            faults.append("no input was mutated")
        skipped = self.skips.total()
        total = skipped + self.comparisons.total()
        if total >= LEAST_COMPARISONS and skipped > MOST_SKIPPED * total:
            faults.append(f"{skipped} of {total} comparisons were skipped, which is over "
                          f"{MOST_SKIPPED:.0%}; most often: {self.skips.most_common(1)[0][0]}")
        return faults

    def is_clean(self) -> bool:
        return not self.finds and not self.faults_of_search()

    def text(self, target: str) -> str:
        total = self.skips.total() + self.comparisons.total()
        skipped = f", {self.skips.total() / total:.0%} of comparisons skipped" if total else ""
        verdict = ("nothing found" if self.is_clean() else "failed" if not self.finds
                   else "1 find" if len(self.finds) == 1 else f"{len(self.finds)} finds")
        return "\n  ".join([f"{target}: {self.executions} runs, {self.mutations} mutations in "
                            f"{self.seconds:.0f} s, {self.edges} edges{skipped}, {verdict}",
                            *self.faults_of_search(), *map(Find.text, self.finds)])

    def to_json(self) -> dict[str, Any]:
        return {"executions": self.executions, "mutations": self.mutations,
                "compared": self.comparisons.total(), "skipped": self.skips.total(),
                "edges": self.edges, "seconds": round(self.seconds, 2), "finds": len(self.finds),
                "clean": self.is_clean(), "comparisons": self.comparisons, "skips": self.skips,
                "causes": list(map(asdict, self.finds)), "errors": self.errors}

    @staticmethod
    def from_json(entry: dict[str, Any]) -> "Outcome":
        return Outcome(entry["executions"], entry["mutations"], entry["edges"], entry["seconds"],
                       Counter(entry["comparisons"]), Counter(entry["skips"]),
                       [Find(**find) for find in entry["causes"]], entry["errors"])


def write_report(path: Path, outcomes: dict[str, Outcome]) -> None:
    targets = {name: outcomes[name].to_json() for name in sorted(outcomes)}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"targets": targets}, indent=2) + "\n")


def read_report(path: Path) -> dict[str, Outcome]:
    try:
        return {name: Outcome.from_json(entry)
                for name, entry in json.loads(path.read_text())["targets"].items()}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise OSError(f"{path} is no report of a campaign") from error
