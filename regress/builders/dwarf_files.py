"""Builds small programs with DWARF, to hold the dumps of memprof_files against."""
import struct

from probe_files import Section, build_id_note, elf
from recipe import Field, uleb, words

CODE, CODE_SIZE = 0x400000, 0x100000
ADDR, DATA4, DATA8, STRING, DATA1, STRP, UDATA, REF4, OFFSET, EXPRESSION = (
    1, 6, 7, 8, 11, 14, 15, 19, 23, 24)
NAME, LOW, HIGH, LINES, ORIGIN, DECL_LINE, RANGES = 3, 0x11, 0x12, 0x10, 0x31, 0x3B, 0x55
SPAN = [(LOW, ADDR), (HIGH, DATA4)]

# An abbreviation's code is its place here, from 1: a tag, whether it has children, attributes.
KINDS: dict[str, tuple[int, bool, list[tuple[int, int]]]] = {
    "unit": (0x11, True, [(LINES, OFFSET), *SPAN]),
    "skeleton": (0x11, False, [(0x2130, STRING), *SPAN]),
    "function": (0x2E, True, [(NAME, STRING), (DECL_LINE, DATA1), *SPAN]),
    "declared": (0x2E, False, [(NAME, STRING), (DECL_LINE, DATA1)]),
    "inlined": (0x1D, True, [(ORIGIN, REF4), (0x59, DATA1), (0x57, DATA1), *SPAN]),
    "scattered": (0x2E, False, [(RANGES, OFFSET)]),
    "pooled": (0x2E, False, [(NAME, STRP), *SPAN]),
    "variable": (0x34, True, [(NAME, STRING), (2, EXPRESSION)]),
    "text": (0x6000, False, [(NAME, STRING), (0x1C, STRING)]),
    "number": (0x6000, False, [(NAME, STRING), (0x1C, UDATA)]),
    "modern unit": (0x11, True, [(LINES, OFFSET), *SPAN, (0x72, OFFSET), (0x73, OFFSET),
                                 (0x74, OFFSET)]),
}
FIRST_CHILD = 11 + 17  # of a unit


def abbreviation(code: int, tag: int, has_children: bool, fields: list[tuple[int, int]]) -> bytes:
    return b"".join(map(uleb, [code, tag, has_children, *sum(fields, ()), 0, 0]))


ABBREVIATIONS = b"".join(abbreviation(code, *kind) for code, kind in enumerate(KINDS.values(), 1))


def value(form: int, given: int | bytes) -> bytes:
    if isinstance(given, bytes):
        return given + b"\0" if form == STRING else bytes([len(given)]) + given
    if form == UDATA:
        return bytes(uleb(given))
    return given.to_bytes({ADDR: 8, DATA8: 8, DATA1: 1}.get(form, 4), "little")


def entry(kind: str, *values: int | bytes, children: bytes = b"") -> bytes:
    _, has_children, fields = KINDS[kind]
    return (bytes([list(KINDS).index(kind) + 1]) +
            b"".join(value(form, given) for (_, form), given in zip(fields, values, strict=True)) +
            (children + b"\0" if has_children else b""))


def framed_unit(entries: bytes, version: int = 4, address_size: int = 8) -> bytes:
    return struct.pack("<IHIB", 7 + len(entries), version, 0, address_size) + entries


def unit(*children: bytes) -> bytes:
    return framed_unit(entry("unit", 0, CODE, CODE_SIZE, children=b"".join(children)))


def modern_unit(*children: bytes, unit_type: int = 1, header: bytes = b"") -> bytes:
    """Of DWARF 5. Its tables of strings, addresses and ranges start 8 bytes into their sections."""
    rest = header + entry("modern unit", 0, CODE, CODE_SIZE, 8, 8, 8, children=b"".join(children))
    return struct.pack("<IHBBI", 8 + len(rest), 5, unit_type, 8, 0) + rest


def function(name: bytes, *children: bytes) -> bytes:
    """It starts at line 10, and has all of the code."""
    return entry("function", name, 10, CODE, CODE_SIZE, children=b"".join(children))


def inlined(origin: int, *children: bytes) -> bytes:
    """Called at line 12, column 5, and with the address that the dumps have."""
    return entry("inlined", origin, 12, 5, CODE + 0x1100, 16, children=b"".join(children))


def counters(name: bytes, address: int, count: int) -> bytes:
    return entry("variable", b"__profc_" + name, b"\3" + words(address),
                 children=entry("text", b"Function Name", name) + entry("number", b"CFG Hash", 7) +
                 entry("number", b"Num Counters", count))


def bitmap(name: bytes, address: int, bits: int) -> bytes:
    return entry("variable", b"__profbm_" + name, b"\3" + words(address),
                 children=entry("text", b"Function Name", name) +
                 entry("number", b"Num BitmapBits", bits))


# Line 23 and column 9 for all of the code.
ONE_ROW = b"\0\x09\2" + words(CODE) + b"\3\x16\5\x09\1\2" + uleb(CODE_SIZE) + b"\0\1\1"


def line_table(rows: bytes = ONE_ROW, file: bytes = b"a.c", line_range: int = 14) -> bytes:
    header = (bytes([1, 1, 1, 251, line_range, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0]) + file +
              bytes(5))
    return struct.pack("<IHI", 6 + len(header) + len(rows), 4, len(header)) + header + rows


def modern_line_table(form: int, path: bytes) -> bytes:
    """Of DWARF 5, with no folders, and twice the same file."""
    header = (bytes([1, 1, 1, 251, 14, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 1, 1]) +
              uleb(form) + b"\2" + 2 * path)
    return (struct.pack("<IHBBI", 8 + len(header) + len(ONE_ROW), 5, 8, 0, len(header)) + header +
            ONE_ROW)


LEAF = entry("declared", b"leaf", 20)
MAIN = unit(LEAF, function(b"main", inlined(FIRST_CHILD)))


def debug_sections(info: bytes = MAIN, lines: bytes = line_table(),
                   abbreviations: bytes = ABBREVIATIONS) -> list[Section]:
    return [Section(b".debug_info", info), Section(b".debug_abbrev", abbreviations + b"\0"),
            Section(b".debug_line", lines)]


def linked(*sections: Section, code_segments: int = 1) -> bytes:
    """A program with the build id and the code of memprof_files.dump."""
    data = elf(*sections, build_id_note(b"\1" * 20))
    data = Field(56, 2).set(Field(32).set(data, len(data)), code_segments)
    return bytes(data + struct.pack("<II6Q", 1, 5, 0, CODE, 0, 0, CODE_SIZE, 8) * code_segments)
