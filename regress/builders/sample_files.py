"""Builds binary sample profiles from a description. Shares no code with profcheck."""
import struct
import zlib
from dataclasses import dataclass, field, replace

from recipe import Field, corpus, name_hash, uleb, words

SUMMARY, NAMES, SYMBOLS, OFFSETS, METADATA, CONTEXTS, PROFILES = 1, 2, 3, 4, 5, 6, 32
COMPRESSED, FLAT = 1, 2
GCOV_407 = 0x3430372A


def made(name):
    return corpus(f"sample/made/{name}")


def kept(name):
    return corpus(f"sample/kept/{name}")


def own(bit):
    """A flag of one type of section."""
    return 1 << 32 + bit


def numbers(*values):
    return b"".join(map(uleb, values))


def listed(rows):
    return uleb(len(rows)) + b"".join(numbers(*row) for row in rows)


@dataclass
class Body:
    """A function or an inlinee. A line is (line, count, (name, count)...), a vtable site is
    (line, (name, count)...), and an inlinee is (line, Body)."""
    name: int
    lines: list = field(default_factory=list)
    inlinees: list = field(default_factory=list)
    vtables: list | None = None
    head: int = 1

    def counts(self):
        return [line[1] for line in self.lines] + [
            count for _, body in self.inlinees for count in body.counts()]

    def start(self):
        return numbers(self.name, sum(self.counts()) % 2**64, len(self.lines)) + b"".join(
            numbers(line, 0, count) + listed(calls) for line, count, *calls in self.lines)

    def stored(self):
        data = self.start() + uleb(len(self.inlinees))
        data += b"".join(numbers(line, 0) + body.stored() for line, body in self.inlinees)
        if self.vtables is not None:
            data += uleb(len(self.vtables)) + b"".join(
                numbers(line, 0) + listed(vtables) for line, *vtables in self.vtables)
        return data

    def function(self):
        return uleb(self.head) + self.stored()

    def gcov(self):
        data = struct.pack("<III", self.name, len(self.lines), len(self.inlinees))
        for line, count, *calls in self.lines:
            data += struct.pack("<IIQ", line << 16, len(calls), count)
            data += b"".join(struct.pack("<IQQ", 7, *call) for call in calls)
        return data + b"".join(struct.pack("<I", line << 16) + body.gcov()
                               for line, body in self.inlinees)


NAME_LIST = [b"clamp", b"count_words", b"skip"]
CLAMP = Body(0, [(2, 900), (3, 7)])
COUNT_WORDS = Body(1, [(2, 40), (4, 5000, (0, 5000))], [(3, Body(2, [(2, 100)]))])
FUNCTIONS = [COUNT_WORDS, CLAMP]


def summary_fields(functions):
    counts = [count for function in functions for count in function.counts()]
    return [sum(counts) % 2**64, max(counts, default=0),
            max((function.head for function in functions), default=0), len(counts), len(functions)]


def cutoff(functions, share):
    counts = sorted((count for function in functions for count in function.counts()), reverse=True)
    wanted = sum(counts) * share // 10**6
    for minimum in counts if wanted else []:
        hottest = [count for count in counts if count >= minimum]
        if sum(hottest) >= wanted:
            return share, minimum, len(hottest)
    return share, 0, 0


def summary(functions, shares=(500000, 990000, 999999), fields=None, cutoffs=None):
    return numbers(*fields or summary_fields(functions)) + listed(
        cutoffs or [cutoff(functions, share) for share in shares])


def strings(names):
    return b"".join(name + b"\0" for name in names)


def name_table(names):
    return uleb(len(names)) + strings(names)


def profiles(functions):
    return b"".join(function.function() for function in functions)


def starts(functions, base=0):
    return [(function.name, base + len(profiles(functions[:i])))
            for i, function in enumerate(functions)]


def header(kind, version=103):
    return numbers(0x5350524F46343200 | kind, version)


def raw(functions=FUNCTIONS, names=NAME_LIST, stated=None, version=103):
    return (header(0xFF, version) + (stated or summary(functions)) + name_table(names)
            + profiles(functions))


def compact(functions=FUNCTIONS, hashes=None, edit_offsets=list):
    hashes = hashes or [name_hash(name) for name in NAME_LIST]
    start = header(2) + summary(functions) + listed([[value] for value in hashes])
    base = len(start) + 8
    return (start + words(base + len(profiles(functions))) + profiles(functions)
            + listed(edit_offsets(starts(functions, base))))


def packed(plain, size=None):
    stream = zlib.compress(plain)
    return numbers(len(plain) if size is None else size, len(stream)) + stream


@dataclass(frozen=True)
class Section:
    type: int
    data: bytes
    flags: int = 0


class Ext:
    """An ExtBinary file whose sections lie in the order of the table. Changes give a new one."""

    def __init__(self, *sections):
        self.sections = sections

    @staticmethod
    def of(functions=FUNCTIONS, names=NAME_LIST):
        return Ext(Section(SUMMARY, summary(functions)), Section(NAMES, name_table(names)),
                   Section(CONTEXTS, b"\0"), Section(OFFSETS, listed(starts(functions))),
                   Section(PROFILES, profiles(functions)), Section(SYMBOLS, b""),
                   Section(METADATA, b""))

    def index(self, kind):
        return [section.type for section in self.sections].index(kind)

    def __getitem__(self, kind):
        return self.sections[self.index(kind)]

    def change(self, kind, data=None, **changes):
        changes.update({} if data is None else {"data": data})
        return Ext(*(replace(section, **changes) if section is self[kind] else section
                     for section in self.sections))

    def compress(self, kind):
        return self.change(kind, packed(self[kind].data), flags=self[kind].flags | COMPRESSED)

    def without(self, kind):
        return Ext(*(section for section in self.sections if section.type != kind))

    def plus(self, *sections):
        return Ext(*self.sections, *sections)

    def moved_last(self, kind):
        return self.without(kind).plus(self[kind])

    def field(self, kind, name):
        column = ["type", "flags", "offset", "size"].index(name)
        return Field(18 + 32 * self.index(kind) + 8 * column)

    def offset(self, kind):
        return self.field(kind, "offset").get(self.file())

    def file(self, version=103):
        table = header(4, version) + words(len(self.sections))
        offset = len(table) + 32 * len(self.sections)
        for section in self.sections:
            table += words(section.type, section.flags, offset, len(section.data))
            offset += len(section.data)
        return table + b"".join(section.data for section in self.sections)


def u32(*values):
    return struct.pack(f"<{len(values)}I", *values)


def gcov_string(text, version):
    if version in (2, 3):
        return u32(len(text) + 1) + text + b"\0"
    return u32(len(text) // 4 + 1) + text + bytes(4 - len(text) % 4)


def gcov_section(tag, data):
    return u32(tag, len(data) // 4) + data


GCOV_MODULES = gcov_section(0xAE000000, u32(0))
GCOV_WORKING_SET = gcov_section(0xAF000000, (u32(1) + words(9)) * 128)
GCOV_TRAILER = GCOV_MODULES + GCOV_WORKING_SET


def gcov(functions=FUNCTIONS, names=NAME_LIST, version=GCOV_407, source=0, trailer=GCOV_TRAILER):
    def new(data):
        return data if version == 3 else b""
    stated = u32(0xA8000000) + words(*summary_fields(functions), 1) + u32(999999) + words(7, 5)
    table = new(u32(1) + gcov_string(b"words.c", version)) + u32(len(names)) + b"".join(
        gcov_string(name, version) + new(u32(source)) for name in names)
    bodies = u32(len(functions)) + b"".join(
        words(function.head) + new(words(77)) + function.gcov() for function in functions)
    return (b"adcg" + u32(version, 0) + new(stated) + gcov_section(0xAA000000, table)
            + gcov_section(0xAC000000, bodies) + trailer)


def chain(depth):
    """The stored form of function 0 with a chain of inlinees, each with one sample."""
    body = numbers(0, 1, 1, 1, 0, 1, 0)
    return uleb(1) + (body + numbers(1, 2, 0)) * depth + body + uleb(0)


def chain_summary(depth):
    return summary([], fields=[depth + 1, 1, 1, depth + 1, 1],
                   cutoffs=[(999999, 1, depth + 1)])
