"""Usage: llvm_fuzz.py SECONDS

Gives LLVM 22's tools mutated files that profcheck refuses. For each place of a crash that
regress/llvm_faults lacks, it adds the smallest input that it can make, and a row.
"""
import itertools
import re
import sys
import tempfile
from pathlib import Path

from entries import reports
from fault_search import Search, seeds
from llvm_faults import Fault, load_faults, save_faults
from llvm_reader import Release, commands_for, family_of
from llvm_table import put_faults
from runner.content import Json
from runner.judge import format_of
from runner.process import Answer

SECONDS_TO_SHRINK = 10
REPEATS = 3  # a stray read does not always crash

# These reach what a merge does not: the MemProf section, and the compiler's lookups.
FURTHER_COMMANDS = {
    "instr": ["opt -passes=pgo-instr-use -pgo-test-profile-file={} f.ll -o out"],
    "memprof": ["llvm-profdata show --memory {}"],
    "sample": ["opt -passes=sample-profile -sample-profile-file={} f.ll -o out"],
}

FRAME = re.compile(r"^\d+ +\S+ +0x\w+ (?:[\w:<>, *&]+ )?llvm::([\w:~]+(?:<.*?>::[\w:]+)?)[(<\[]"
                   r".* \+ (\d+)$", re.MULTILINE)
# A crash in one of these is the fault of its caller.
PLUMBING = re.compile(r"sys::|report_|SmallVector|SmallPtr|DenseMap|MD5|allocate_|raw_|String|"
                      r"Twine|xx|hash_|write_|detail::|support::|json::|yaml::")


def death_in(answer: Answer, report: Json) -> str | None:
    """How a tool died and at which instruction, to tell faults apart. None if it did not."""
    if answer.ending not in ("crashed", "timed_out"):
        return None
    text = answer.output.decode(errors="replace")
    how = ("stalls" if answer.ending == "timed_out" else
           "runs out of memory" if re.search("out of memory|bad_alloc|length_error", text) else
           "aborts" if answer.detail.startswith("signal 6 ") else "crashes")
    for function, offset in FRAME.findall(text):
        if function.startswith("object::"):
            return f"{how} in the reader of object files"
        if not PLUMBING.match(function):
            return f"{how} in `{re.sub('<.*>', '', function)}`+{offset}"
    return f"{how} on {format_of(report)}"


def place_in(death: str) -> str:
    """The place of a crash, however the tool died there."""
    return death.rpartition(" in ")[2]


def refusing_rule(report: Json) -> str | None:
    """The rule that LLVM 22 is refused a file for. None unless it is the only one, as in a case."""
    if report["verdict"] == "valid" and 22 not in report["llvm"]:
        report, = reports([Path(report["path"])], "--llvm=22")
    rules: set[str] = {finding["rule"] for finding in report["findings"]}
    is_refused = report["verdict"] in ("invalid", "incompatible")
    return rules.pop() if is_refused and len(rules) == 1 else None


class Hunt:
    def __init__(self, release: Release) -> None:
        self.release = release
        self.tried = 0

    def fault_in(self, report: Json) -> Fault | None:
        rule = refusing_rule(report)
        if not rule:
            return None
        self.tried += 1
        for command in commands_for(report) + FURTHER_COMMANDS.get(family_of(report), []):
            if death := death_in(self.release.try_command(command, Path(report["path"])), report):
                return Fault(f"{format_of(report)}.{rule.replace('.', '-')}", rule, command, death)
        return None

    def cause_of(self, report: Json) -> str | None:
        fault = self.fault_in(report)
        return place_in(fault.shows) if fault else None


def keep(fault: Fault, data: bytes) -> bool:
    """Adds a fault under a name that is free, if it also shows without our fork server."""
    fault.shows = fault.shows.partition("+")[0]  # the offset holds for one build only
    stem, numbers = fault.file, itertools.count(2)
    while fault.input.exists():
        fault.file = f"{stem}-{next(numbers)}"
    fault.input.write_bytes(data)
    if not all(fault.holds() for _ in range(REPEATS)):
        fault.input.unlink()
        return False
    save_faults([*load_faults(), fault])
    print(f"{fault.file}, {len(data)} bytes: {fault.command.split()[0]} {fault.shows}", flush=True)
    return True


def known_causes() -> set[str]:
    """Where the kept inputs crash in this build. A stray read may not show in the fork server."""
    causes = set[str]()
    for fault in filter(lambda fault: fault.is_crash, load_faults()):
        causes.add(place_in(fault.shows))
        answer = Answer("crashed", "", fault.run().stderr)
        causes.add(place_in(death_in(answer, reports([fault.input])[0]) or ""))
    return causes


def keep_new(hunt: Hunt, search: Search) -> None:
    """A shrunk file may crash only by chance, and is then kept as it was found."""
    def keeps(cause: str, seconds: float) -> bool:
        report = search.shrunk(cause, seconds)
        return bool(report and (fault := hunt.fault_in(report)) and fault.shows.endswith(cause)
                    and keep(fault, Path(report["path"]).read_bytes()))

    for cause in sorted(search.smallest.keys() - known_causes()):
        if not keeps(cause, SECONDS_TO_SHRINK) and not keeps(cause, 0):
            print(f"the crash in {cause} does not repeat", flush=True)


def main(seconds: float, scratch: Path) -> None:
    with Release(scratch, 22) as release:
        hunt = Hunt(release)
        search = Search(hunt.cause_of, scratch)
        search.run(seeds(lambda report: bool(commands_for(report))), seconds)
        print(f"{hunt.tried} refused files gave {len(search.smallest)} distinct crashes")
        keep_new(hunt, search)
    put_faults()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(float(sys.argv[1]), Path(folder))
