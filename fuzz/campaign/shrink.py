"""Makes a failing input smaller. Cutting bytes breaks the sizes, offsets and hashes of most files,
so it first drops functions and other parts of the dump, sections of a binary, and lines."""
import contextlib
import math
import re
import subprocess
import tempfile
import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import cbor2
from elf import packed

Part = TypeVar("Part")

TOOL_SECONDS = 20
DUMP_START = re.compile(rb"[\xa1-\xa3](\x66layout|\x66schema|\x67content)")
LEVEL_OF_FUNCTIONS = 3  # the dump, its content, a list


class OutOfTime(Exception):
    pass


def fewest(parts: Sequence[Part], suffice: Callable[[list[Part]], bool]) -> list[Part]:
    """Drops ever shorter runs. Their lengths are powers of two, which keeps fields aligned."""
    kept = list(parts)
    length = 1 << max(len(kept) - 1, 0).bit_length()
    while length > 0:
        for start in reversed(range(0, len(kept), length)):
            rest = kept[:start] + kept[start + length:]
            if suffice(rest):
                kept = rest
        length //= 2
    return kept


def prune(tree: Any, still_fails: Callable[[], bool], levels: float) -> None:
    """Drops members and shortens strings in place, from the top down through so many levels."""
    def suffices(parent: Any, key: Any, value: Any) -> bool:
        old, parent[key] = parent[key], value
        if not (fails := still_fails()):
            parent[key] = old
        return fails

    waiting = deque([(tree, 1)])
    while waiting:
        parent, level = waiting.popleft()
        for key in list(parent) if isinstance(parent, dict) else range(len(parent)):
            value = parent[key]
            if isinstance(value, list):
                fewest(value, lambda rest: suffices(parent, key, rest))
            elif isinstance(value, dict):
                fewest(list(value.items()), lambda rest: suffices(parent, key, dict(rest)))
            elif isinstance(value, (bytes, str)):
                any(suffices(parent, key, short) for short in (value[:0], value[:1], value[-1:])
                    if len(short) < len(value))
            elif isinstance(value, int) and value > 127:
                suffices(parent, key, 1)
            if isinstance(parent[key], (list, dict)) and level < levels:
                waiting.append((parent[key], level + 1))


class Shrinker:
    def __init__(self, data: bytes, fails: Callable[[bytes], bool], profcheck: Path,
                 seconds: float, folder: Path) -> None:
        self.best = data
        self.fails = fails
        self.profcheck = profcheck
        self.deadline = time.monotonic() + seconds
        self.file = folder / "input"
        self.tried = {data: True}

    def offer(self, data: bytes | None) -> bool:
        """Whether it still fails. A step may also be larger than the best so far."""
        if time.monotonic() > self.deadline:
            raise OutOfTime
        if data is None:
            return False
        if data not in self.tried:
            self.tried[data] = self.fails(data)
        if self.tried[data] and len(data) < len(self.best):
            self.best = data
        return self.tried[data]

    def output_of(self, data: bytes, *command: object) -> bytes | None:
        """Runs a tool on `self.file`. None if it refuses, or has the fault too."""
        self.file.write_bytes(data)
        try:
            return subprocess.run(list(map(str, command)), capture_output=True, check=True,
                                  timeout=TOOL_SECONDS).stdout
        except subprocess.SubprocessError:
            return None

    def converted(self, data: bytes, *options: str) -> bytes | None:
        return self.output_of(data, self.profcheck, "convert", self.file, "--lossy", "-o", "-",
                              *options)

    def through_dump(self) -> None:
        """An input that is a dump itself stays one. If the whole cannot be encoded, it may be
        once some functions are gone."""
        dump = self.converted(self.best, "--to", "cbor")
        if not dump:
            return
        encode: Callable[[bytes], bytes | None] = self.converted
        if DUMP_START.match(self.best):
            encode = bytes
        whole = encode(dump)
        if whole is None or self.offer(whole):
            tree = [cbor2.loads(dump)]
            prune(tree, lambda: self.offer(encode(cbor2.dumps(tree[0]))),
                  math.inf if whole else LEVEL_OF_FUNCTIONS)

    def through_forms(self) -> None:
        for options in ("--compress", "--no-compress", "--to=instr-text", "--to=sample-text"):
            other = self.converted(self.best, options)
            if other and len(other) < len(self.best):
                self.offer(other)

    def through_sections(self, llvm: str) -> None:
        def copy(data: bytes, *options: str) -> bytes | None:
            return self.output_of(data, f"llvm-objcopy{llvm}", *options, self.file, "-")

        self.offer(packed(self.best))
        self.offer(copy(self.best, "--strip-unneeded"))
        whole = self.best
        table = self.output_of(whole, f"llvm-objdump{llvm}", "--section-headers", self.file) or b""
        names = [row[1] for row in map(str.split, table.decode(errors="replace").splitlines())
                 if len(row) > 3 and row[0].isdigit() and not row[1].isdigit()]
        fewest(names, lambda kept: self.offer(copy(
            whole, "--allow-broken-links",
            *(f"--remove-section={name}" for name in names if name not in kept))))

    def through_bytes(self) -> None:
        if b"\0" not in self.best:
            fewest(self.best.splitlines(keepends=True), lambda lines: self.offer(b"".join(lines)))
        fewest(self.best, lambda rest: self.offer(bytes(rest)))


def shrink(data: bytes, fails: Callable[[bytes], bool], profcheck: Path, seconds: float,
           llvm: str = "-22") -> bytes:
    """The smallest input that `fails` which it finds in that time. `llvm` ends the names of
    LLVM's tools."""
    with tempfile.TemporaryDirectory() as folder, contextlib.suppress(OutOfTime):
        shrinker = Shrinker(data, fails, profcheck, seconds, Path(folder))
        steps: list[Callable[[], None]] = [
            shrinker.through_dump, shrinker.through_forms,
            lambda: shrinker.through_sections(llvm), shrinker.through_bytes]
        # Whenever a step gains, the cheaper ones before it get another turn.
        while any(gains(shrinker, step) for step in steps):
            pass
    return shrinker.best


def gains(shrinker: Shrinker, step: Callable[[], None]) -> bool:
    size = len(shrinker.best)
    step()
    return len(shrinker.best) < size
