"""Gives a reader mutated files and judges it by profcheck. The smallest file of each fault goes to
DIR, which becomes a suite of its own."""
import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from entries import add_file, deciding_rule, entry_for, write_manifest
from export import start_suite
from fault_search import VALUES, Search, seeds
from runner.content import Json
from runner.judge import Result, format_of
from runner.options import is_picked, judge_of, positive, reader_of, reader_options
from runner.reports import as_text


class Trial:
    """Judges the reader on a file as the runner would, if the file were in the suite."""

    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self.reader, self.judge = reader_of(options), judge_of(scratch, options)
        self.outcomes: list[str] = []

    def failure_on(self, report: Json, name: str) -> Result | None:
        entry = entry_for(name, deciding_rule(report), report)
        if not entry["expect"] or not is_picked(entry, self.options):
            return None
        add_file(self.scratch, entry, Path(report["path"]).read_bytes())
        result = self.judge(entry, self.reader(self.scratch / entry["file"]))
        self.outcomes.append(result.outcome)
        return None if result.outcome == "passed" else result

    def cause_of(self, report: Json) -> str | None:
        result = self.failure_on(report, Path(report["path"]).name)
        if not result:
            return None
        entry, detail = result.entry, VALUES.sub("", result.detail)
        what = {"misread": detail.partition(":")[0],
                "wrongly_refused": f"{entry['version']} {detail}"}
        return f"{result.outcome} {format_of(entry)} {what.get(result.outcome, entry.get('rule'))}"


def parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        usage="ci/conformance fuzz DIR SECONDS [OPTION]... -- COMMAND {}", description=__doc__,
        parents=[reader_options()])
    parser.add_argument("suite", type=Path, metavar="DIR")
    parser.add_argument("seconds", type=positive, metavar="SECONDS")
    split = words.index("--") if "--" in words else len(words)
    options = parser.parse_args(words[:split], argparse.Namespace(command=words[split + 1:]))
    if not options.command or not shutil.which(options.command[0]):
        parser.error("give a command that can be run, after --")
    options.seeds = seeds(lambda report: is_picked(report | {"expect": options.expect}, options))
    if not options.seeds:
        parser.error("the options leave no file to start from")
    return options


def main(options: argparse.Namespace, scratch: Path) -> bool:
    """Whether the reader passed every file."""
    start_suite(options.suite)
    trial = Trial(options, scratch)
    search = Search(trial.cause_of, scratch, options.jobs)
    search.run(options.seeds, options.seconds)
    judged, faults = len(trial.outcomes), list[Json]()
    for cause in sorted(search.smallest):
        report = search.shrunk(cause, options.seconds / len(search.smallest))
        if report and (result := trial.failure_on(report, f"fault-{len(faults) + 1}")):
            add_file(options.suite, result.entry, Path(report["path"]).read_bytes())
            faults.append(result.entry)
            print(as_text(result, options.suite), flush=True)
    write_manifest(options.suite, faults)
    print(f"{judged} files were judged. Faults: {len(faults)}. "
          f"Failures that did not repeat: {len(search.smallest) - len(faults)}.")
    return not search.smallest


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(0 if main(parse(sys.argv[1:]), Path(folder)) else 1)
