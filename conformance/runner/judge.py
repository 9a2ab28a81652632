"""Picks files from a manifest, and judges a reader's answer to each."""
from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path

from .content import Json, difference
from .process import Answer

OUTCOMES = ("passed", "wrongly_accepted", "wrongly_refused", "misread", "crashed", "timed_out")


@dataclass
class Result:
    entry: Json  # the file's line of the manifest
    outcome: str
    detail: str = ""
    compared: bool = False
    known: bool = False  # the list of known failures has the file, with this outcome
    stale: bool = False  # the list has it, but it passes

    @property
    def is_unexpected(self) -> bool:
        return self.stale or (self.outcome != "passed" and not self.known)


@dataclass
class Judge:
    suite: Path
    level: str = "strict"
    content: str = "auto"
    ignored_keys: list[str] = field(default_factory=list)

    def __call__(self, entry: Json, answer: Answer) -> Result:
        if answer.ending in ("crashed", "timed_out"):
            return Result(entry, answer.ending, answer.detail)
        if entry["expect"] == "reject":
            is_excused = self.level == "safe" and entry["level"] == "strict"
            passes = answer.ending == "refused" or is_excused
            return Result(entry, "passed" if passes else "wrongly_accepted")
        if answer.ending == "refused":
            return Result(entry, "wrongly_refused", answer.detail)
        is_json = answer.output.lstrip().startswith(b"{")
        if self.content == "never" or (self.content == "auto" and not is_json):
            return Result(entry, "passed")
        fault = difference((self.suite / entry["content"]).read_bytes(), answer.output,
                           self.ignored_keys) if is_json else "it printed no JSON object"
        return Result(entry, "misread" if fault else "passed", fault or "", compared=True)


def load_manifest(suite: Path) -> list[Json]:
    return [json.loads(line) for line in (suite / "manifest.jsonl").read_bytes().splitlines()]


def format_of(entry: Json) -> str:
    return entry["format"] or "none"


def load_known(path: Path) -> dict[str, str | None]:
    """For each file on a list of known failures, its outcome if the list gives one."""
    lines = (line.partition("#")[0].split() for line in path.read_text("utf-8").splitlines())
    return {words[0]: words[1] if len(words) > 1 else None for words in lines if words}


def mark_known(result: Result, known: dict[str, str | None]) -> Result:
    if result.entry["file"] in known:
        result.stale = result.outcome == "passed"
        result.known = not result.stale and known[result.entry["file"]] in (None, result.outcome)
    return result
