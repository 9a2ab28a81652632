"""Builds coverage mappings, and the names and data records that go with them."""
import struct
from collections.abc import Sequence

from probe_files import Section, elf
from recipe import name_hash, padded, uleb, words

HASH = 0x1234
GAP = 1 << 31
SKIPPED, BRANCH, DECISION, CONDITION = 0x10, 0x20, 0x28, 0x30

Region = Sequence[int]


def numbers(*values: int) -> bytes:
    return b"".join(map(uleb, values))


def counter(index: int) -> int:
    return index << 2 | 1


def difference(index: int) -> int:
    return index << 2 | 2


def total(index: int) -> int:
    return index << 2 | 3


def region(*head: int, at: Sequence[int] = (1, 1, 0, 9)) -> Region:
    """`at` is as stored: lines since the last region, column, more lines, end column."""
    return (*head, *at)


def expansion(file: int) -> Region:
    return region(file << 3 | 4)


def decision(index: int, count: int) -> Region:
    return region(DECISION, index, count, at=(0, 1, 0, 99))


def condition(own: int, if_true: int, if_false: int, column: int = 1) -> Region:
    return region(CONDITION, counter(0), 0, own, if_true, if_false, at=(0, column, 0, column + 1))


BODY = region(counter(0), at=(1, 1, 9, 2))


def mapping(*files: Sequence[Region], expressions: Sequence[tuple[int, int]] = (),
            filename: int = 1) -> bytes:
    return (numbers(len(files), *[filename] * len(files), len(expressions)) +
            b"".join(numbers(*operands) for operands in expressions) +
            b"".join(uleb(len(regions)) + b"".join(numbers(*fields) for fields in regions)
                     for regions in files))


PLAIN = mapping([BODY])


def filenames(*names: bytes, version: int = 7) -> bytes:
    joined = b"".join(uleb(len(name)) + name for name in names)
    return uleb(len(names)) + (numbers(len(joined), 0) if version >= 4 else b"") + joined


FILENAMES = filenames(b"/build", b"main.c")


def unit(stored: bytes = FILENAMES, version: int = 7) -> bytes:
    return padded(struct.pack("<4I", 0, len(stored), 0, version - 1) + stored)


def old_unit(body: bytes, version: int, address: int = 0, slack: int = 0) -> bytes:
    """Up to version 3, with main's record inside."""
    name = words(name_hash(b"main")) if version > 1 else struct.pack("<QI", address, 4)
    stored = filenames(b"a.c", b"main.c", version=version)
    return padded(struct.pack("<4I", 1, len(stored), len(body) + slack, version - 1) + name +
                  struct.pack("<IQ", len(body), HASH) + stored + body + bytes(slack))


def function(body: bytes = PLAIN, name: bytes = b"main", hash: int = HASH,
             stored: bytes = FILENAMES) -> bytes:
    return padded(struct.pack("<QIQQ", name_hash(name), len(body), hash, name_hash(stored)) + body)


def names(*listed: bytes) -> bytes:
    joined = b"\1".join(listed)
    return numbers(len(joined), 0) + joined


def record(name: bytes = b"main", hash: int = HASH, counters: int = 2, bitmap: int = 0,
           address: int = 0, version: int = 10) -> bytes:
    pointers = {8: 2, 9: 3, 10: 3, 11: 4}[version]
    sites = {8: "4x", 9: "4xI4x", 10: "8xI", 11: "8xI"}[version]
    return (words(name_hash(name), hash, address, *[0] * pointers) +
            struct.pack(f"<I{sites}", counters, *[bitmap] * (version > 8)))


UNIT, MAIN, NAMES, RECORD = unit(), function(), names(b"main"), record()


def sections(functions: bytes = MAIN, units: bytes = UNIT, listed: bytes = NAMES,
             records: bytes = RECORD) -> dict[bytes, bytes]:
    """The units come first, so that they are aligned in the file."""
    found = {b"__llvm_covmap": units, b"__llvm_covfun": functions, b"__llvm_prf_data": records,
             b"__llvm_prf_names": listed}
    return {name: data for name, data in found.items() if data}


def binary(functions: bytes = MAIN, units: bytes = UNIT, listed: bytes = NAMES,
           records: bytes = RECORD, more: Sequence[Section] = (), is_object: bool = False) -> bytes:
    found = sections(functions, units, listed, records)
    built: bytes = elf(*(Section(*item) for item in found.items()), *more, is_object=is_object)
    return built
