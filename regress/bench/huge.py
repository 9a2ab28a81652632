"""Merges a raw file of 1 GB. Checks a raw and an indexed file above 4 GiB, sound and with a fault
past 4 GiB.

Usage: huge.py FOLDER

The larger raw file is sparse. llvm-profdata 22 writes the indexed one from it.
"""
import hashlib
import json
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from costs import cost_with_memory
from rows import MERGE

FUNCTIONS, COUNTERS_EACH, RECORD_SIZE, HEADER_SIZE = 8400, 1 << 16, 64, 128
FUNCTIONS_IN_A_GIGABYTE = 1907
LAST_COUNT = 123_456_789


def write_raw(path: Path, functions: int, counts: bytes = b"") -> int:
    """Version 10, in which each function has the counts, or else zeros. The very last counter is
    LAST_COUNT; this returns its offset."""
    each_name = [f"function{index}".encode() for index in range(functions)]
    names = b"\x01".join(each_name)
    names = bytes([len(names) & 0x7F | 0x80, len(names) >> 7 & 0x7F | 0x80, len(names) >> 14, 0,
                   *names])
    delta = functions * RECORD_SIZE
    last_counter = HEADER_SIZE + delta + 8 * (functions * COUNTERS_EACH - 1)
    with path.open("wb") as file:
        file.write(struct.pack("<QQ8xQ8xQ24xQQ32xQ", 0xFF6C70726F667281, 10 | 1 << 56, functions,
                               functions * COUNTERS_EACH, len(names), delta, 2))
        for index, name in enumerate(each_name):
            pointer = delta + index * (8 * COUNTERS_EACH - RECORD_SIZE)
            file.write(struct.pack("<8sQq24xI12x", hashlib.md5(name).digest(), 1, pointer,
                                   COUNTERS_EACH))
        file.writelines([counts] * functions)
        file.seek(last_counter)
        file.write(struct.pack("<Q", LAST_COUNT) + names + bytes(-len(names) % 8))
    return last_counter


def merge_a_gigabyte(path: Path) -> None:
    counts = struct.pack(f"<{COUNTERS_EACH}Q", *(index % 100 for index in range(COUNTERS_EACH)))
    write_raw(path, FUNCTIONS_IN_A_GIGABYTE, counts)
    print(f"merge, {path.stat().st_size} bytes: {cost_with_memory(MERGE.ours(path))};"
          f" LLVM takes {cost_with_memory(MERGE.llvm(path))}")


def last_item_offset(path: Path) -> int:
    """Of the first item in the last bucket of an indexed file's table."""
    with path.open("rb") as file:
        file.seek(struct.unpack("<32xQ", file.read(40))[0])
        buckets, = struct.unpack("<Q8x", file.read(16))
        return int(max(struct.unpack(f"<{buckets}Q", file.read(8 * buckets)))) + 2


def expect(path: Path, *findings: tuple[str, int]) -> None:
    start = time.perf_counter()
    output = subprocess.run(["profcheck", "info", "--format", "json", path], stdout=subprocess.PIPE)
    report = json.loads(output.stdout)
    found = tuple((finding["rule"], finding["offset"]) for finding in report["findings"])
    print(f"{path.name}, {path.stat().st_size} bytes, {time.perf_counter() - start:.1f} s:",
          report["verdict"], *found)
    assert found == findings and all(offset > 1 << 32 for _, offset in found)
    totals = report["totals"]
    assert findings or (totals["functions"], totals["counters"], totals["max_count"]) == (
        FUNCTIONS, FUNCTIONS * COUNTERS_EACH, LAST_COUNT)


def expect_fault(path: Path, offset: int, rule: str) -> None:
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(struct.pack("<Q", 1 << 60))
    expect(path, (rule, offset))


def main() -> None:
    with tempfile.TemporaryDirectory(dir=sys.argv[1]) as folder:
        raw, indexed = Path(folder, "huge.profraw"), Path(folder, "huge.profdata")
        merge_a_gigabyte(raw)
        last_counter = write_raw(raw, FUNCTIONS)
        subprocess.run(["llvm-profdata-22", "merge", raw, "-o", indexed], check=True)
        expect(raw)
        expect_fault(raw, last_counter, "instr.counter-too-large")
        expect(indexed)
        expect_fault(indexed, last_item_offset(indexed), "table.key-hash")


if __name__ == "__main__":
    main()
