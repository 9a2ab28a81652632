"""Runs a target that was built for libFuzzer on given inputs."""
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from seeds import store_inputs

TIMEOUT_SECONDS = 60
FILES_OF_A_CALL = 500


def environment(symbols: bool, **variables: object) -> dict[str, str]:
    """Symbols cost most of a second for each crash, so only a report that is shown has them."""
    shown = "symbolize=1:malloc_context_size=30" if symbols else "symbolize=0"
    options = {name: f"{os.environ.get(name, '')}:{shown}"
               for name in ("ASAN_OPTIONS", "MSAN_OPTIONS", "UBSAN_OPTIONS")}
    options["UBSAN_OPTIONS"] += ":print_stacktrace=1"
    return {**os.environ, **options, **{name: str(value) for name, value in variables.items()}}


@dataclass(frozen=True)
class Failed:
    data: bytes
    output: str


@dataclass(frozen=True)
class Replayer:
    program: Path

    def run(self, files: list[Path], env: Mapping[str, str]) -> tuple[int, str | None]:
        """How many of the files pass before one fails, and the output for that one."""
        done = subprocess.run([self.program, f"-timeout={TIMEOUT_SECONDS}", *files], env=env,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, errors="replace")
        if done.returncode == 0:
            return len(files), None
        outputs = re.split(r"(?m)^Running: .*\n", done.stderr)
        return max(len(outputs) - 2, 0), outputs[-1]

    def output_for(self, data: bytes, symbols: bool = False, **variables: object) -> str | None:
        """None if the input passes."""
        with tempfile.TemporaryDirectory() as folder:
            files = store_inputs({"input": data}, Path(folder))
            return self.run(files, environment(symbols, **variables))[1]

    def sift(self, inputs: Mapping[str, bytes],
             seconds: float) -> tuple[dict[str, bytes], list[Failed]]:
        """Those that pass and those that fail. The first failure after `seconds` ends it."""
        deadline = time.monotonic() + seconds
        passing: dict[str, bytes] = {}
        failing: list[Failed] = []
        with tempfile.TemporaryDirectory() as folder:
            files = store_inputs(inputs, Path(folder))
            while files:
                passed, output = self.run(files[:FILES_OF_A_CALL], environment(symbols=False))
                passing |= {file.name: inputs[file.name] for file in files[:passed]}
                del files[:passed]
                if output is not None:
                    failing.append(Failed(inputs[files.pop(0).name], output))
                    if time.monotonic() > deadline:
                        break
        return passing, failing
