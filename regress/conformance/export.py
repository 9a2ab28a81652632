"""Usage: export.py DIR

Writes the conformance suite: the real files, the cases that any reader can be held to, the runner
and the pages that its failures lead to.
"""
import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from checkout import BUILD, SOURCE
from entries import add_file, deciding_rule, entry_for, expectation, reports, write, write_manifest
from runner.content import Json

MAX_CASE_SIZE = 32 << 10
# The cases of these modules are inputs for profcheck's own commands, such as merge.
OF_OUR_COMMANDS = ("convert.", "debug_info.", "dumps.", "matching.", "merging.", "sets.")
LINK = re.compile(r"\[([^][]*)\]\((?!\w+:)([^)#]+)(#[^)]*)?\)")


def real_files() -> Iterator[tuple[str, str | None, Json]]:
    """Each with its name in the suite, its warning and its report. All must be accepted."""
    paths = sorted([*SOURCE.glob("corpus/*/made/*"), *SOURCE.glob("corpus/*/kept/*")])
    for path, report in zip(paths, reports(paths)):
        if report["verdict"] != "valid":
            raise RuntimeError(f"profcheck refuses the real file {path}")
        yield f"real.{path.parts[-3]}.{path.name}", deciding_rule(report), report


def cases() -> Iterator[tuple[str, str | None, Json]]:
    """Likewise, from the table that test_cases replays. The rule is the one that the case names."""
    rules: dict[Path, str | None] = {}
    for row in (BUILD / "cases/expected.tsv").read_text().splitlines():
        name, rule, *_, options, _ = (None if cell == "-" else cell for cell in row.split("\t"))
        path = BUILD / "cases/files" / str(name)
        is_about_us = options or path.name.startswith(OF_OUR_COMMANDS) or "limit" in path.name
        if not is_about_us and expectation(rule) and path.stat().st_size <= MAX_CASE_SIZE:
            rules[path] = rule
    for (path, rule), report in zip(rules.items(), reports(list(rules))):
        yield path.name, rule, report


def copy_pages(suite: Path) -> None:
    """Copies the guide, the licence and the specification. A link to another page becomes text."""
    pages = [SOURCE / "docs/rules.md", *SOURCE.glob("docs/formats/**/*.*"),
             *SOURCE.glob("docs/schema/*"), *SOURCE.glob("examples/reader/*.py")]
    places = {page: suite / page.relative_to(SOURCE) for page in pages}
    places |= {SOURCE / "docs/conformance.md": suite / "README.md",
               SOURCE / "conformance/levels.tsv": suite / "levels.tsv",
               SOURCE / "LICENSE": suite / "LICENSE"}
    targets = places | {SOURCE / "docs/schema": suite / "docs/schema"}

    for page, place in places.items():
        def relink(link: re.Match[str]) -> str:
            target = targets.get((page.parent / link[2]).resolve())
            return (f"[{link[1]}]({os.path.relpath(target, place.parent)}{link[3] or ''})"
                    if target else link[1])

        write(place, LINK.sub(relink, page.read_text()).encode() if page.suffix == ".md"
              else page.read_bytes())
        shutil.copymode(page, place)


def start_suite(suite: Path) -> None:
    """Makes a folder with all but the files and the manifest. It replaces only an earlier suite."""
    if suite.exists() and any(suite.iterdir()) and not (suite / "runner/judge.py").exists():
        sys.exit(f"{suite} is not empty, and holds no suite")
    for folder in ("files", "content", "docs", "runner"):
        shutil.rmtree(suite / folder, ignore_errors=True)
    shutil.copytree(SOURCE / "conformance", suite, dirs_exist_ok=True,
                    ignore=shutil.ignore_patterns("__pycache__"))
    copy_pages(suite)


def export(suite: Path) -> list[Json]:
    start_suite(suite)
    entries: dict[bytes, Json] = {}
    # Of two files with the same bytes the first stays, and a recipe's name says most.
    for name, rule, report in sorted((*real_files(), *cases()),
                                     key=lambda file: file[0].startswith("llvm_faults.")):
        data = Path(report["path"]).read_bytes()
        if data not in entries:
            entries[data] = entry_for(name, rule, report)
            add_file(suite, entries[data], data)
    write_manifest(suite, list(entries.values()))
    return list(entries.values())


if __name__ == "__main__":
    exported = export(Path(sys.argv[1]))
    sound = sum(entry["expect"] == "accept" for entry in exported)
    print(f"{sound} sound and {len(exported) - sound} damaged files are in {sys.argv[1]}")
