"""A release of LLVM as a reader: its tools accept, refuse or crash, and its oracle has the content.
"""
import json
import shutil
import signal
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import cbor2
from checkout import SOURCE
from oracle import Oracle  # type: ignore
from runner.content import Json
from runner.process import Answer, ending_of
from tools import Tools

FAULTS = SOURCE / "regress/llvm_faults"
SECONDS = 1  # of processor time, for files of a few KiB

PREPARE = "llvm-profdata merge unrelated.proftext -o any.profdata"
MERGE = "llvm-profdata merge {} -o out"
MERGE_SAMPLES = "llvm-profdata merge --sample {} -o out"
EXPORT = "llvm-cov export {} -instr-profile=any.profdata"
# By format, or else by family. A file without a format gets the commands that a user might try.
COMMANDS = {
    "instr": [MERGE],
    "sample": [MERGE_SAMPLES],
    "memprof-yaml": [MERGE],
    "memprof-raw": [MERGE + " --profiled-binary=/bin/true"],
    "contextual": ["llvm-ctxprof-util toYAML --input {} --output out"],
    "contextual-yaml": ["llvm-ctxprof-util fromYAML --input {} --output out"],
    "coverage": [EXPORT],
    "probe": ["llvm-profgen --binary={} --perfscript=/dev/null --output=out "
              "--show-disassembly-only --show-pseudo-probe"],
    "none": [MERGE, MERGE_SAMPLES, EXPORT],
}


def family_of(entry: Json) -> str:
    """That of a manifest's line or a report. A binary with only data records has none in LLVM."""
    names = {"pseudo-probe": "probe", "instr-binary": "records", None: "none"}
    family: str = names.get(entry["format"]) or entry["format"].split("-")[0]
    return "memprof" if "memprof_version" in entry else family


def commands_for(entry: Json) -> list[str]:
    family = family_of({"format": entry["format"]})  # a MemProf section's host decides
    return COMMANDS.get(entry["format"], COMMANDS.get(family, []))


def as_json(found: Any, ours: Any, key: str = "") -> Any:
    """An oracle's answer in the form of a dump. What LLVM does not show is taken from `ours`."""
    if found is cbor2.undefined:
        return ours
    if isinstance(found, dict):
        ours = ours if isinstance(ours, dict) else {}
        return {key: as_json(value, ours.get(key), key) for key, value in found.items()}
    if isinstance(found, list):
        ours = chain(ours if isinstance(ours, list) else [], repeat(None))
        return [as_json(value, our_value, key) for value, our_value in zip(found, ours)]
    if isinstance(found, bytes):
        return found.hex() if key in ("binary_ids", "bitmap", "build_id") else {"hex": found.hex()}
    return found


def ask(oracle: Oracle, entry: Json, file: Path, ours: Json | None = None) -> Answer:
    """What LLVM's library makes of a file. With our content, the output is LLVM's."""
    family = {"none": "instr", "records": "coverage"}.get(family_of(entry), family_of(entry))
    reply = oracle.ask(f"read-{family}", file.read_bytes())
    if "signal" in reply:
        is_stall = reply["signal"] == signal.SIGPROF
        return Answer("timed_out" if is_stall else "crashed", f"signal {reply['signal']}")
    if "error" in reply:
        return Answer("refused", reply["error"].decode(errors="replace"))
    if reply["answer"] is cbor2.undefined:
        return Answer("refused", "LLVM does not take this file by itself")
    output = json.dumps(as_json(reply["answer"], ours)) if ours else ""
    return Answer("accepted", "", output.encode())


class Release(Tools):
    """The tools of one release, in a folder with the other files that the commands name."""

    def __init__(self, folder: Path, major: int) -> None:
        super().__init__(folder, major, SECONDS)
        for name in ("f.ll", "unrelated.proftext"):
            shutil.copy(FAULTS / name, folder)
        self.run(*PREPARE.split())

    def has_tool_for(self, entry: Json) -> bool:
        return any(shutil.which(f"{command.split()[0]}-{self.major}")
                   for command in commands_for(entry))

    def try_command(self, command: str, file: Path) -> Answer:
        """A warning counts as a refusal, since the user is told. `output` has all the messages."""
        words = [word.replace("{}", str(file)) for word in command.split()]
        status, messages = self.attempt(*words)
        ending, detail = ending_of(status, [])
        if -status in (signal.SIGKILL, signal.SIGXCPU, signal.SIGALRM):
            ending, detail = "timed_out", f"still ran after {SECONDS} s"
        elif ending == "accepted" and any(sign in messages
                                          for sign in ("warning:", "error:", f"{file}: ")):
            ending = "refused"
        return Answer(ending, detail, messages.encode())

    def read(self, entry: Json, file: Path) -> Answer:
        """The worst answer of the commands for that format."""
        answers = [self.try_command(command, file) for command in commands_for(entry)]
        endings = ["crashed", "timed_out", "accepted", "refused"]
        return min(answers, key=lambda answer: endings.index(answer.ending))
