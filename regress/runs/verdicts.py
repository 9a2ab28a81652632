"""Holds what the gate did against what is known of the run."""
import re
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from events import Scene
from gates import Outcome
from truth import Result, Truth


class Verdict(Enum):
    RIGHT = "right"
    WRONG_RESULT = "passed with a wrong result"
    FAILED = "healthy, but failed"
    WARNED = "healthy, but warned of"
    WRONG_FILES = "refused other files than those at fault"
    OTHER_CAUSE = "did not name the true cause first"


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    detail: str = ""
    names_cause: bool = False


def first_difference(expected: Result, obtained: Result) -> str:
    key = min(key for key in {*expected, *obtained} if expected.get(key) != obtained.get(key))
    if isinstance(expected.get(key), str):
        return f"the IR of {key} differs"
    return f"{key}: {obtained.get(key)}, where the clean run has {expected.get(key)}"


def rule_on(scene: Scene, outcome: Outcome, truth: Truth, output: Path) -> Ruling:
    first = outcome.findings[0] if outcome.findings else "no finding"
    names_cause = scene.cause is not None and re.match(scene.cause.value, first) is not None
    if outcome.passed:
        expected, obtained = truth.expected(scene, outcome.refused), truth.obtained(scene, output)
        if expected != obtained:
            return Ruling(Verdict.WRONG_RESULT, first_difference(expected, obtained), names_cause)
    if scene.cause is None:
        if not outcome.passed or outcome.refused:
            return Ruling(Verdict.FAILED, first)
        return Ruling(Verdict.WARNED, first) if outcome.findings else Ruling(Verdict.RIGHT)
    wrong = outcome.refused ^ scene.at_fault if outcome.passed else outcome.refused - scene.at_fault
    if wrong:
        return Ruling(Verdict.WRONG_FILES, f"{min(wrong)}; {first}", names_cause)
    if not names_cause:
        return Ruling(Verdict.OTHER_CAUSE, f"not {scene.cause.name} but {first}")
    return Ruling(Verdict.RIGHT, names_cause=True)
