"""Makes the lines of a suite's manifest, from profcheck's reports and its catalogue of rules."""
import json
import subprocess
from functools import cache
from pathlib import Path

from checkout import PROFCHECK, SOURCE
from runner.content import Json

# What profcheck does not support may be sound, and tests no other reader. These are the exception:
# the file announces something that no LLVM release has defined.
UNDEFINED = {"version.newer", "version.unreleased", "sample.version", "instr.unknown-flag",
             "instr.unknown-directive"}
# A binary without profile data is no damaged file.
NO_FAULT = {"probe.no-probes"}


@cache
def verdicts() -> dict[str, str]:
    """For each rule, the verdict that it leads to, or "warning"."""
    lines = subprocess.check_output([PROFCHECK, "explain"], text=True).splitlines()
    return {line.split()[0]: line.split()[1] for line in lines}


@cache
def levels() -> dict[str, str]:
    """The level of each rule in levels.tsv."""
    lines = (SOURCE / "conformance/levels.tsv").read_text().splitlines()
    rows = [line.split("\t") for line in lines if line and not line.startswith("#")]
    return {rule: level for rule, level, _ in rows}


def expectation(rule: str | None) -> str | None:
    """What every reader must do with a file that gets this rule. None if readers may differ."""
    if rule is None or verdicts()[rule] == "warning":
        return "accept"
    is_fault = rule in UNDEFINED or (verdicts()[rule] == "invalid" and rule not in NO_FAULT)
    return "reject" if is_fault else None


def reports(paths: list[Path], *options: str) -> list[Json]:
    done = subprocess.run([PROFCHECK, *options, "--format=json", "--files-from=/dev/stdin"],
                          input="\n".join(map(str, paths)).encode(), capture_output=True)
    found = [json.loads(line) for line in done.stdout.splitlines()]
    if len(found) != len(paths):
        raise RuntimeError(f"profcheck reported on {len(found)} of {len(paths)} files: "
                           + done.stderr.decode())
    return found


def deciding_rule(report: Json) -> str | None:
    """The first of the gravest rules that a report cites."""
    rules: list[str] = [finding["rule"] for finding in report["findings"]]
    rules.sort(key=lambda rule: (("reject", None, "accept").index(expectation(rule)),
                                 levels().get(rule) == "strict"))
    return rules[0] if rules else None


def content_of(path: Path) -> Json:
    dump = subprocess.check_output([PROFCHECK, "dump", "--format=json", path],
                                   stderr=subprocess.DEVNULL)
    content: Json = json.loads(dump)["content"]
    return content


def entry_for(name: str, rule: str | None, report: Json) -> Json:
    """The line of a file that must get `rule`. `report` only describes the file."""
    folder = report["format"] or "none"
    entry = {"file": f"files/{folder}/{name}", "format": report["format"],
             "version": report["version"], "expect": expectation(rule)}
    if "memprof_version" in report:
        entry["memprof_version"] = report["memprof_version"]
    if entry["expect"] == "accept":
        entry |= {"content": f"content/{folder}/{name}.json", "llvm": report["llvm"],
                  "see": f"docs/formats/{folder}.md"}
        entry |= {"warning": rule} if rule else {}
    elif rule:
        entry |= {"rule": rule, "level": levels().get(rule, "safe"),
                  "see": f"docs/rules.md#{rule}"}
    for finding in report["findings"]:
        if finding["rule"] == rule:
            place = f"line {finding['line']}" if "line" in finding else f"byte {finding['offset']}"
            entry.setdefault("why", f"at {place}: {finding['message']}")
    return entry


def write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def add_file(suite: Path, entry: Json, data: bytes) -> None:
    """Writes the file that `entry` names, and its content if it is sound."""
    write(suite / entry["file"], data)
    if "content" in entry:
        content = json.dumps(content_of(suite / entry["file"]))
        write(suite / entry["content"], content.encode() + b"\n")


def write_manifest(suite: Path, entries: list[Json]) -> None:
    ordered = sorted(entries, key=lambda entry: str(entry["file"]))
    (suite / "manifest.jsonl").write_text("".join(json.dumps(entry) + "\n" for entry in ordered))
