"""Usage: llvm_table.py [ORACLE]...

Runs the release of each oracle through the suite, and rewrites its row in docs/llvm-faults.md.
It also rewrites the page's lists from regress/llvm_faults.
"""
import json
import re
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from checkout import BUILD, SOURCE
from export import export
from llvm_faults import load_faults
from llvm_reader import Release, ask, family_of
from oracle import Oracle  # type: ignore
from runner.content import Json
from runner.judge import Judge, Result
from runner.process import Answer
from runner.reports import as_json

PAGE = SOURCE / "docs/llvm-faults.md"
FAMILIES = {"instr": "Instrumentation", "memprof": "MemProf", "sample": "Sample",
            "contextual": "Contextual", "coverage": "Coverage", "probe": "Probes", "none": "Other"}

Form = tuple[str, int | None]  # a format or section, and its version
Rows = list[list[str]]


def forms_of(entry: Json) -> list[Form]:
    section = [("section", entry["memprof_version"])] if "memprof_version" in entry else []
    return [(entry["format"], entry["version"]), *section]


def fair_files(manifest: list[Json], major: int) -> list[Json]:
    """The files that a release can be held to, as the page lists them."""
    readers: dict[Form, set[int]] = defaultdict(set)
    for entry in manifest:
        for form in forms_of(entry) if entry.get("llvm") else []:
            readers[form].update(entry["llvm"])
    formats = {name for (name, _), majors in readers.items() if major in majors}

    def is_fair(entry: Json) -> bool:
        if entry.get("rule") == "file.empty" or "/llvm_faults." in entry["file"]:
            return False
        if entry["expect"] == "accept" and not any(first <= major for first in entry["llvm"]):
            return False
        return entry["format"] is None or all(
            major in readers[form] if form in readers else form[0] in formats
            for form in forms_of(entry))

    return list(filter(is_fair, manifest))


def answer_of(release: Release, oracle: Oracle, suite: Path, entry: Json) -> Answer:
    """The tool's answer. If it accepts, the library may still refuse, and gives the content."""
    answer = release.read(entry, suite / entry["file"])
    if answer.ending != "accepted" or entry.get("level") == "strict":
        return answer
    ours = json.loads((suite / entry["content"]).read_text()) if "content" in entry else None
    library = ask(oracle, entry, suite / entry["file"], ours)
    has_answer = library.ending in ("accepted", "refused") and library.detail != "no such task"
    return library if has_answer else Answer("accepted")


def results_of(oracle: Oracle, suite: Path, manifest: list[Json]) -> list[Result]:
    judge = Judge(suite, level="safe")
    with tempfile.TemporaryDirectory() as folder, Release(Path(folder), oracle.major) as release:
        files = filter(release.has_tool_for, fair_files(manifest, oracle.major))
        results = [judge(entry, answer_of(release, oracle, suite, entry)) for entry in files]
    return results


def cell(results: list[Result]) -> str:
    count = Counter(result.outcome for result in results)
    return (f"{count['misread']} / {count['wrongly_accepted']} / "
            f"{count['crashed'] + count['timed_out']}") if results else "-"


def row(major: int, results: list[Result]) -> list[str]:
    damaged = sum(result.entry["expect"] == "reject" for result in results)
    return [str(major), str(len(results) - damaged), str(damaged), f"**{cell(results)}**",
            *(cell([result for result in results if family_of(result.entry) == family])
              for family in FAMILIES)]


def table_under(heading: str) -> re.Match[str]:
    """Its group 1 is the rows of the page's first table under that heading."""
    found = re.search(rf"(?ms)^## {heading}\n.*?^\|---[^\n]*\n((?:\|[^\n]*\n)*)", PAGE.read_text())
    assert found
    return found


def as_lines(rows: Rows) -> str:
    return "".join(f"| {' | '.join(cells)} |\n" for cells in rows)


def put_rows(heading: str, rows: Rows) -> None:
    old = table_under(heading)
    PAGE.write_text(old.string[:old.start(1)] + as_lines(rows) + old.string[old.end(1):])


def lists_of_faults() -> dict[str, Rows]:
    """The rows under each heading."""
    lists: dict[str, Rows] = {"Crashes": [], "Silent misreadings": []}
    for fault in load_faults():
        lists["Crashes" if fault.is_crash else "Silent misreadings"].append([
            f"[{fault.file}](../regress/llvm_faults/inputs/{fault.file})",
            str(fault.input.stat().st_size), f"[`{fault.rule}`](rules.md#{fault.rule})",
            f"`{fault.command.replace('{}', '$F')}`", fault.shows])
    return lists


def put_faults() -> None:
    for heading, rows in lists_of_faults().items():
        put_rows(heading, rows)


def put_release(major: int, results: list[Result]) -> None:
    rows = [line[2:-2].split(" | ") for line in table_under("Each release")[1].splitlines()]
    by_major = {int(cells[0]): cells for cells in (*rows, row(major, results))}
    put_rows("Each release", [by_major[major] for major in sorted(by_major, reverse=True)])


def main(oracles: list[str]) -> None:
    """Also leaves the suite, and a report like the runner's for each release, in the build."""
    suite = BUILD / "llvm-suite"
    manifest = export(suite) if oracles else []
    for path in oracles:
        with Oracle(path) as oracle:
            results = results_of(oracle, suite, manifest)
        (suite / f"llvm-{oracle.major}.json").write_text(as_json(results))
        put_release(oracle.major, results)
        print(f"LLVM {oracle.major}: {cell(results)}", flush=True)
    put_faults()


if __name__ == "__main__":
    main(sys.argv[1:])
