"""Names for the fields of MemProf profiles, and builders for sections and raw dumps."""
import struct

from instr_files import MEMPROF, Indexed, chunk, flagged, indexed
from recipe import Field, corpus, padded, words

RAW_MAGIC = 0xFF6D70726F667281
SECTION = 184  # where container() puts it
NO_FUNCTIONS = indexed(13, [], summary=(0,) * 6 + (999999, 0, 0))


def made(name):
    return corpus(f"memprof/made/{name}")


def container(section):
    data = flagged(NO_FUNCTIONS[:SECTION] + section + NO_FUNCTIONS[SECTION:], MEMPROF)
    data = Indexed.memprof_offset.set(data, SECTION)
    data = Indexed.binary_ids_offset.add(data, len(section))
    return Indexed.vtable_names_offset.add(data, len(section))


def radix(*values):
    return b"".join(struct.pack("<I", value % 2**32) for value in values)


def frame(guid, inline=0):
    return words(guid) + struct.pack("<IIB", 1, 2, inline)


def record(allocs=(), calls=()):
    """Of V4, with AllocCount as the only field. Sites are positions in the radix array."""
    return (words(len(allocs)) + b"".join(radix(at, 1) for at in allocs)
            + words(len(calls)) + b"".join(radix(at) + words(0) for at in calls))


def data_access(strings=(), cold=(), hashes=(), records=(), counts=None):
    """Records are (id, is_literal, file indexes)."""
    blob = chunk([*strings, *cold]) if strings or cold else b""
    return (words(*(counts or (len(strings), len(cold))), len(blob)) + padded(blob)
            + words(len(hashes), *hashes, len(records))
            + b"".join(struct.pack("<QBQQ", key, literal, 5, len(files))
                       + b"".join(struct.pack("<QI", file, 1) for file in files)
                       for key, literal, files in records))


class V4:
    """A V4 section in a container, with one record for the function 0x77."""

    def __init__(self, array=radix(2, 0, 1), sites=record([0]), frames=frame(7) + frame(8),
                 summary=(1, 0, 0, 0, 0, 0), schema=(1,), data=b""):
        head = struct.pack("<I", len(summary)) + words(*summary, len(schema), *schema)
        self.frames = SECTION + 40 + len(head)
        self.array = self.frames + len(frames)
        bucket = self.array + len(array)
        items = struct.pack("<H", 1) + words(0x77, 8, len(sites), 0x77) + sites
        self.sites = bucket + 34
        directory = bucket + len(items) + 7 & ~7
        self.data_access = directory + 24
        self.data = container(
            words(4, self.array, bucket, directory, self.data_access if data else 0) + head + frames
            + array + items.ljust(directory - bucket, b"\0") + words(1, 1, bucket) + data)

    def word(self, position):
        return Field(self.array + 4 * position, 4)


def old_section(version, sites=words(0, 0), frame=None, stack=None):
    """V1 or V2 in a container, with one record. A frame or a stack is (id, data)."""
    tables = [((0x77, sites), words(8)), (frame, words(8)), (stack, b"")][:version + 1]
    body, starts, directories = words(1, 1), [], []
    base = SECTION + 16 * version + 16
    for item, key_size in tables:
        starts.append(base + len(body))
        if item:
            key, data = item
            body += struct.pack("<H", 1) + words(key) + key_size + words(len(data), key) + data
        body = padded(body)
        directories.append(base + len(body))
        body += words(1, 1, starts[-1]) if item else words(1, 0, 0)
    offsets = [offset for pair in zip(starts, directories) for offset in pair]
    return container(words(version, *offsets[1:]) + body)


class Section:
    """The header words of a real file's section, and the first item of a table."""

    def __init__(self, data):
        self.data = data
        self.start = Indexed.memprof_offset.get(data)

    def header(self, index):
        return Field(self.start + 8 * index)

    def item(self, directory_word, key_size=8, bucket=0):
        """The offset of a bucket's first data, for the table whose directory that word locates."""
        directory = self.header(directory_word).get(self.data)
        slots = (Field(directory + 16 + 8 * i).get(self.data)
                 for i in range(Field(directory).get(self.data)))
        return [slot for slot in slots if slot][bucket] + 2 + 24 + key_size


def mib(stack_id, cells=()):
    return words(stack_id) + bytes(132) + struct.pack(f"<IQ{len(cells)}H", len(cells), 0, *cells)


def dump(mibs=(mib(1),), stacks=((1, 0x401100),), segments=((0x400000, 0x500000, 20),)):
    """Of raw version 5. Stacks are (id, address...); segments are (start, end, build id size)."""
    lists = [
        words(len(segments)) + b"".join(words(start, end, 0, size) + (b"\1" * size + bytes(32))[:32]
                                        for start, end, size in segments),
        padded(words(len(mibs)) + b"".join(mibs)),
        words(len(stacks)) + b"".join(words(key, len(pcs), *pcs) for key, *pcs in stacks)]
    return framed(5, lists)


def framed(version, lists):
    ends = [48 + sum(map(len, lists[:count])) for count in range(4)]
    return words(RAW_MAGIC, version, ends[3], *ends[:3]) + b"".join(lists)


def old_dump(version, start=0x400000, unset=0):
    """Of raw version 1 or 2, whose segments have room for a build id that they do not hold."""
    return framed(version, [words(1, start, start + 0x100000, 0) + bytes([unset]) * 32,
                            padded(words(1, 1) + bytes(100 if version == 1 else 132)),
                            words(1, 1, 1, start + 0x1100)])


def shared_stacks(count):
    """A radix array of `count` stacks, each one frame deeper than the next, which it jumps into."""
    return b"".join(radix(depth, 0, -2) for depth in range(count, 1, -1)) + radix(1, 0)
