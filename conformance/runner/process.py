"""Runs a reader once, and gets its answer whatever the reader does."""
from __future__ import annotations

import contextlib
import glob
import mmap
import os
import selectors
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

MAX_OUTPUT = 16 << 20
MAX_MESSAGES = 4096
POLL_SECONDS = 0.02
WEIGH_SECONDS = 0.25


@dataclass
class Answer:
    """`ending` is "accepted", "refused", "crashed" or "timed_out"."""
    ending: str
    detail: str = ""
    output: bytes = b""


@dataclass
class Command:
    """A reader that is started for each file. `{}` in its words stands for the file."""
    words: list[str]
    seconds: float
    memory: int
    crash_statuses: list[int]

    def words_for(self, file: Path) -> list[str]:
        words = [word.replace("{}", str(file)) for word in self.words]
        return words if words != self.words else [*words, str(file)]

    def __call__(self, file: Path) -> Answer:
        output, messages = bytearray(), bytearray()
        with subprocess.Popen(self.words_for(file), stdin=subprocess.DEVNULL, bufsize=0,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                              start_new_session=True) as process:
            try:
                stopped = self.watch(process, output, messages)
            finally:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
        if stopped:
            return stopped
        ending, detail = ending_of(process.returncode, self.crash_statuses)
        lines = messages.decode(errors="replace").strip().splitlines()
        return Answer(ending, ": ".join([detail, *lines[-1:]]), bytes(output))

    def watch(self, process: subprocess.Popen[bytes], output: bytearray,
              messages: bytearray) -> Answer | None:
        """Collects what the reader prints until it exits. Gives an answer if it must be stopped."""
        assert process.stdout and process.stderr
        deadline, weighed = time.monotonic() + self.seconds, time.monotonic()
        with selectors.DefaultSelector() as pipes:
            pipes.register(process.stdout, selectors.EVENT_READ, output)
            pipes.register(process.stderr, selectors.EVENT_READ, messages)
            while process.poll() is None:
                if pipes.get_map():
                    collect(pipes, POLL_SECONDS)
                else:
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        process.wait(POLL_SECONDS)
                del messages[:-MAX_MESSAGES]
                if len(output) > MAX_OUTPUT:
                    return Answer("timed_out", f"printed more than {MAX_OUTPUT >> 20} MiB")
                if time.monotonic() > deadline:
                    return Answer("timed_out", f"still ran after {self.seconds:g} s")
                if time.monotonic() > weighed + WEIGH_SECONDS:
                    if memory_of(process.pid) > self.memory:
                        return Answer("crashed", f"took more than {self.memory >> 20} MiB")
                    weighed = time.monotonic()
            # A child that it left behind may hold the pipes open, so their end is not awaited.
            collect(pipes, 0)
        return None


def collect(pipes: selectors.BaseSelector, seconds: float) -> None:
    """Empties each pipe into its buffer, and forgets one that has ended."""
    for pipe, _ in pipes.select(seconds):
        data = os.read(pipe.fd, 1 << 20)
        pipe.data.extend(data)
        if not data:
            pipes.unregister(pipe.fd)


def memory_of(session: int) -> int:
    """The resident bytes of all processes of a session. It is 0 on a system without /proc."""
    pages = 0
    for path in glob.glob("/proc/[0-9]*/stat"):
        with contextlib.suppress(OSError, IndexError):
            fields = Path(path).read_bytes().rpartition(b")")[2].split()
            pages += int(fields[21]) if int(fields[3]) == session else 0
    return pages * mmap.PAGESIZE


def ending_of(status: int, crash_statuses: list[int]) -> tuple[str, str]:
    """What an exit status means, and its words. A shell turns signal N into 128 + N."""
    number = -status if status < 0 else status - 128
    if 0 < number < signal.NSIG:
        return "crashed", f"signal {number} ({signal.strsignal(number)})"
    is_crash = status in (126, 127, *crash_statuses)  # a shell could not start the reader
    return "crashed" if is_crash else "refused" if status else "accepted", f"exit status {status}"
