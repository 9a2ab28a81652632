"""Tells from the output of a failed target what went wrong, in words that other inputs share."""
import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)

TIMEOUT = "timeout"

VIOLATION = re.compile(r"^property violated: (.*)", re.MULTILINE)
# The first that matches gives the kind of a crash.
CRASHES = [re.compile(pattern, re.MULTILINE) for pattern in (
    r"^.*: (Assertion .* failed)\.$",
    r"^.* runtime error: (.*)",
    r"^.*ERROR: LeakSanitizer: detected (memory leak)s",
    r"^SUMMARY: \w+Sanitizer: (\S+).*",
    r"^.*ERROR: libFuzzer: (timeout|out-of-memory|deadly signal|fuzz target .*).*")]
# One wrong address is any of these, by where it happens to point.
BAD_ACCESS = re.compile(r"SEGV|BUS|unknown-crash|.*-buffer-(over|under)flow|.*use-after-.*")
# Where these strike is chance.
WITHOUT_PLACE = (TIMEOUT, "out-of-memory")

STACK = re.compile(r"(?:^ +#\d+ 0x.*\n)+", re.MULTILINE)
FRAME_IN_C = re.compile(r" in (\w+) (/.*\.[ch]):\d+")
FRAME_OFFSET = re.compile(r"\+(0x[0-9a-f]+)\)")
NUMBER = re.compile(r"(?<![\w-])-?(0x[0-9a-f]+|\d+(\.\d+)?)\b")
INDEX = re.compile(r"\[\d+( .*?)?\](?=[/:\[])")
FIELD = re.compile(r"(?<!\S)(/[a-z_]+)+(?=:)")


@dataclass(frozen=True)
class Failure:
    cause: str  # has no value of the input
    detail: str  # the line that has them
    stack: tuple[str, ...] = ()  # the innermost addresses, if the output has no symbols


def cause_of_violation(message: str) -> str:
    """The judge that objects, and the field of the dump if it names one."""
    judge, _, details = message.partition(": ")
    field = FIELD.search(INDEX.sub("", details))
    return NUMBER.sub("N", judge) + (f": {field[0]}" if field else "")


def function_at_fault(stack: str) -> str | None:
    """The innermost of ours. The plumbing of codecs/base only does as its caller says."""
    frames: list[tuple[str, str]] = FRAME_IN_C.findall(stack)
    callers = [frame for frame in frames if "/codecs/base/" not in frame[1]]
    return (callers or frames)[0][0] if frames else None


def failure_in(output: str) -> Failure:
    if violation := VIOLATION.search(output):
        return Failure(cause_of_violation(violation[1]), violation[1])
    crash = next(filter(None, (pattern.search(output) for pattern in CRASHES)), None)
    if not crash:
        return Failure("an end without a report", output.strip().rpartition("\n")[2])
    kind = "bad access" if BAD_ACCESS.fullmatch(crash[1]) else NUMBER.sub("N", crash[1])
    stack = STACK.search(output)
    if not stack or kind in WITHOUT_PLACE:
        return Failure(kind, crash[0])
    function = function_at_fault(stack[0])
    return Failure(f"{kind} in {function}" if function else kind, crash[0],
                   () if function else tuple(FRAME_OFFSET.findall(stack[0])[:10]))


def group(finds: Iterable[tuple[Key, bytes]]) -> dict[Key, list[bytes]]:
    """The distinct inputs of each cause, the smallest first."""
    inputs: dict[Key, set[bytes]] = {}
    for cause, data in finds:
        inputs.setdefault(cause, set()).add(data)
    return {cause: sorted(own, key=lambda data: (len(data), data)) for cause, own in inputs.items()}
