"""The language of the cases: take a file, change a field, say what must be found."""
import hashlib
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

CORPUS = Path(__file__).resolve().parents[2] / "corpus"
ALL_ONES = 2**64 - 1
NO_RELEASE = (1, 0)  # as the first and last reader


def words(*values):
    return b"".join(struct.pack("<Q", value % 2**64) for value in values)


def padded(data):
    return data + bytes(-len(data) % 8)


def uleb(value):
    low, high = value & 0x7F, value >> 7
    return bytes([low | 0x80]) + uleb(high) if high else bytes([low])


def name_hash(name):
    return int.from_bytes(hashlib.md5(name).digest()[:8], "little")


def corpus(path):
    return (CORPUS / path).read_bytes()


@dataclass(frozen=True)
class Field:
    """A little-endian integer in a file."""
    offset: int
    width: int = 8

    def get(self, data):
        return int.from_bytes(data[self.offset:self.offset + self.width], "little")

    def set(self, data, value):
        stored = (value % 256**self.width).to_bytes(self.width, "little")
        return overwrite(data, self.offset, stored)

    def add(self, data, amount):
        return self.set(data, self.get(data) + amount)


def overwrite(data, offset, new):
    return data[:offset] + new + data[offset + len(new):]


def zero_from(data, offset):
    return data[:offset].ljust(len(data), b"\0")


@dataclass
class Case:
    """`data` must get findings of `rule` and no other; none at all if `rule` is None.

    `at`, `line` and `says` describe the first finding. `llvm` is the first and last reader.
    `options` go to the library; "convert" among them asks for the findings of a conversion, and
    "lcov" for those of a coverage report. regress/support/cases.c has them all. `binaries` are
    those to hold it against, if they are no cases themselves.
    """
    name: str
    data: bytes
    rule: str | None = None
    at: int | None = None
    line: int | None = None
    says: str = ""
    llvm: tuple[int, int] | None = None
    options: dict = field(default_factory=dict)
    binaries: Sequence[bytes] = ()


def changed(name, data, target, value, rule, **expected):
    """The commonest case: one field gets a new value, and the finding points at that field."""
    expected.setdefault("at", target.offset)
    return Case(name, target.set(data, value), rule, **expected)
