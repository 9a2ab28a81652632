"""Runs profcheck, and LLVM's tools under the limits of fork_server.c."""
import json
import os
import subprocess
from contextlib import ExitStack
from pathlib import Path
from typing import Any

SOURCE = Path(__file__).resolve().parent.parent.parent
BIN = Path(os.environ["PROFCHECK_BUILD"]) / "bin"

Json = dict[str, Any]
Argument = str | Path


def profcheck(*arguments: Argument) -> list[Json]:
    done = subprocess.run([BIN / "profcheck", *arguments, "--format=json"], stdout=subprocess.PIPE)
    if done.returncode not in (0, 1):
        done.check_returncode()
    return [json.loads(line) for line in done.stdout.splitlines()]


class Failure(Exception):
    """A tool gave an error, crashed, or ran out of time or memory."""


class Tools(ExitStack):
    """Keeps one process of each tool, all working in one folder."""

    def __init__(self, folder: Path, major: int = 22, seconds: int = 20) -> None:
        super().__init__()
        self.folder, self.major, self.seconds = folder, major, seconds
        self.servers: dict[str, subprocess.Popen[str]] = {}

    def server(self, tool: str) -> subprocess.Popen[str]:
        if tool not in self.servers:
            environment = {**os.environ, "LD_PRELOAD": str(BIN / "fork_server.so"),
                           "LLVM_DISABLE_SYMBOLIZATION": "1"}
            self.servers[tool] = self.enter_context(subprocess.Popen(
                [f"{tool}-{self.major}", str(self.seconds)], stdin=subprocess.PIPE,
                stdout=subprocess.PIPE, text=True, cwd=self.folder, env=environment))
        return self.servers[tool]

    def attempt(self, tool: str, *arguments: Argument) -> tuple[int, str]:
        """The exit status, or minus the signal, and the start of what the tool printed."""
        server, messages = self.server(tool), self.folder / "messages"
        assert server.stdin and server.stdout
        print(messages, *arguments, sep="\t", file=server.stdin, flush=True)
        status = os.waitstatus_to_exitcode(int(server.stdout.readline()))
        with messages.open(errors="replace") as printed:
            return status, printed.read(1 << 20)

    def run(self, tool: str, *arguments: Argument) -> None:
        status, messages = self.attempt(tool, *arguments)
        if status != 0:
            lines = messages.splitlines()
            errors = [line for line in lines if "error" in line.lower()] or lines
            raise Failure(f"{tool} ends with {status}: {ascii(errors[0][:200]) if errors else ''}")
