"""Writes results as text, JSON, JUnit or a list of known failures."""
from __future__ import annotations

import json
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from .judge import OUTCOMES, Result, format_of

MAX_DETAIL = 400


def escaped(text: str) -> str:
    """Plain ASCII that no terminal or XML parser acts on, since a reader chose these bytes."""
    return "".join(c if " " <= c <= "~" else ascii(c)[1:-1] for c in text[:MAX_DETAIL])


def explanation(result: Result, suite: Path) -> list[tuple[str, str]]:
    """Labelled lines that say what went wrong, and where to read on."""
    entry = result.entry
    if result.stale:
        return [("stale", "it passes now, so take it off the list of known failures")]
    lines = [("reader", escaped(result.detail))] if result.detail else []
    if entry["expect"] == "reject":
        lines += [("rule", f"{entry['rule']} ({entry['level']})"), ("fault", escaped(entry["why"]))]
    elif result.outcome == "misread":
        lines.append(("content", str(suite / entry["content"])))
    if "warning" in entry:
        lines.append(("oddity", f"{entry['warning']}: {escaped(entry['why'])}"))
    return [*lines, ("see", str(suite / entry["see"]))]


def as_text(result: Result, suite: Path) -> str:
    return "\n".join([f"{result.outcome}  {suite / result.entry['file']}",
                      *(f"  {label:8} {text}" for label, text in explanation(result, suite))])


def counts(results: list[Result]) -> dict[str, int]:
    found = Counter(result.outcome for result in results)
    return {outcome: found[outcome] for outcome in OUTCOMES}


def totals(results: list[Result]) -> dict[str, int]:
    return {"total": len(results), **counts(results),
            "compared": sum(result.compared for result in results),
            "known": sum(result.known for result in results),
            "stale": sum(result.stale for result in results)}


def by_format(results: list[Result]) -> dict[str, list[Result]]:
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(format_of(result.entry), []).append(result)
    return dict(sorted(groups.items()))


def summary(results: list[Result]) -> str:
    lines = [" " * 15 + "".join(f"  {outcome}" for outcome in OUTCOMES)]
    for name, group in {**by_format(results), "all": results}.items():
        lines.append(f"{name:15}" + "".join(f"  {count:{len(outcome)}}"
                                            for outcome, count in counts(group).items()))
    lines.append("{passed} of {total} files passed. Contents compared: {compared}. Known failures: "
                 "{known}. Stale entries: {stale}.".format(**totals(results)))
    return "\n".join(lines)


def as_json(results: list[Result]) -> str:
    failures = [{**result.entry, "outcome": result.outcome, "detail": escaped(result.detail),
                 "known": result.known} for result in results if result.outcome != "passed"]
    return json.dumps({
        **totals(results),
        "formats": {name: counts(group) for name, group in by_format(results).items()},
        "failures": failures,
        "stale_files": [result.entry["file"] for result in results if result.stale],
    }, indent=1) + "\n"


def as_junit(results: list[Result], suite: Path) -> str:
    """A known failure shows as skipped."""
    root = ElementTree.Element("testsuites")
    for name, group in by_format(results).items():
        parent = ElementTree.SubElement(
            root, "testsuite", name=name, tests=str(len(group)),
            failures=str(sum(result.is_unexpected for result in group)),
            skipped=str(sum(result.known for result in group)))
        for result in group:
            case = ElementTree.SubElement(parent, "testcase", classname=name,
                                          name=result.entry["file"])
            if result.is_unexpected or result.known:
                ElementTree.SubElement(
                    case, "skipped" if result.known else "failure",
                    message="stale" if result.stale else result.outcome
                ).text = as_text(result, suite)
    return ElementTree.tostring(root, encoding="unicode") + "\n"


def as_known(results: list[Result]) -> str:
    return "".join(f"{result.entry['file']} {result.outcome}\n"
                   for result in results if result.outcome != "passed")
