"""Sorts the differences between two outputs into kinds, so that one change is one entry."""
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any, NamedTuple

SHOWN = 300


class Difference(NamedTuple):
    place: str  # the keys that lead to it, with a finding's rule in place of its index
    key: str  # the last of those
    before: Any
    now: Any
    about: str = ""  # the path of the report


def rules_of(findings: list[dict[str, Any]]) -> list[str]:
    return [finding["rule"] for finding in findings]


def in_findings(before: list[Any], now: list[Any], place: str) -> Iterator[Difference]:
    if rules_of(before) == rules_of(now):
        for old, new in zip(before, now):
            yield from in_values(old, new, f"{place}/{old['rule']}", "findings")
    else:
        then, today = set(rules_of(before)), set(rules_of(now))
        change = [f"-{rule}" for rule in sorted(then - today)]
        change += [f"+{rule}" for rule in sorted(today - then)]
        yield Difference(f"{place} {' '.join(change) or 'in number or order'}", "findings",
                         rules_of(before), rules_of(now))


def in_values(before: Any, now: Any, place: str, key: str) -> Iterator[Difference]:
    if before == now:
        return
    if isinstance(before, dict) and isinstance(now, dict):
        for name in {**before, **now}:
            yield from in_values(before.get(name), now.get(name), f"{place}/{name}", name)
    elif isinstance(before, list) and isinstance(now, list) and key == "findings":
        yield from in_findings(before, now, place)
    elif (isinstance(before, list) and isinstance(now, list) and len(before) == len(now)
          and isinstance(before[0], dict)):
        for old, new in zip(before, now):
            yield from in_values(old, new, place, key)
    else:
        yield Difference(place, key, before, now)


def parsed(line: bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(line)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def in_lines(before: bytes, now: bytes) -> Iterator[Difference]:
    """Reports are paired by their places. One that is missing ends that, and counts once."""
    for old, new in zip_longest(before.splitlines(), now.splitlines(), fillvalue=b""):
        if old == new:
            continue
        then, today = parsed(old), parsed(new)
        if then is None or today is None:
            key = "text" if then is today else "report"
            yield Difference(f"/{key}", key, old.decode(errors="replace"),
                             new.decode(errors="replace"))
            if key == "report":
                return
            continue
        for difference in in_values(then, today, "", ""):
            yield difference._replace(about=then.get("path", ""))


@dataclass
class Kinds:
    """For each kind: how often it was met, and where first."""
    ignored_keys: Sequence[str]
    met: dict[tuple[str, str], tuple[int, str, Difference]] = field(default_factory=dict)

    def add(self, step: str, where: str, difference: Difference) -> None:
        if difference.key not in self.ignored_keys:
            kind = difference.place, step
            count, where, difference = self.met.get(kind, (0, where, difference))
            self.met[kind] = count + 1, where, difference

    def lines(self) -> Iterator[str]:
        """One entry for each place, with an example from the first of its steps."""
        for place in sorted({place for place, _ in self.met}):
            steps = {step: met for (other, step), met in self.met.items() if other == place}
            _, where, example = next(iter(steps.values()))
            yield f"{place}: " + ", ".join(f"{met[0]} in {step}" for step, met in steps.items())
            yield f"    as in   {where}"
            if example.about:
                yield f"    about   {example.about}"
            yield f"    before  {str(example.before)[:SHOWN]}"
            yield f"    now     {str(example.now)[:SHOWN]}"
