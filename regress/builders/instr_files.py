"""Names for the fields of instrumentation profiles, and builders for what no toolchain here writes.

Nothing here comes from profcheck's own tables, so the cases check those too.
"""
import struct
import zlib

from recipe import Field, corpus, name_hash, padded, uleb, words

RAW_MAGIC = 0xFF6C70726F667281
INDEXED_MAGIC = 0x8169666F72706CFF
IR, CS, DEBUG_INFO, BYTES, ENTRIES_ONLY, MEMPROF, TEMPORAL = (
    1 << bit for bit in (56, 57, 59, 60, 61, 62, 63))


def made(name):
    return corpus(f"instr/made/{name}")


def kept(name):
    return corpus(f"instr/kept/{name}")


def flagged(data, flags):
    return Field(8).set(data, Field(8).get(data) ^ flags)


class Raw:
    """The fields of a 64-bit little-endian raw profile of version 10."""
    (version_word, binary_ids_size, num_data, padding_before, num_counters, padding_after,
     bitmap_size, padding_after_bitmap, names_size, counters_delta, bitmap_delta, names_delta,
     num_vtables, vtable_names_size, value_kind_last) = (Field(at) for at in range(8, 128, 8))
    version = Field(8, 4)

    def __init__(self, data):
        self.data = data
        slot = 1 if self.version_word.get(data) & BYTES else 8
        self.records = 128 + self.binary_ids_size.get(data)
        self.counters = self.records + 64 * self.num_data.get(data) + self.padding_before.get(data)
        self.bitmap = (self.counters + slot * self.num_counters.get(data)
                       + self.padding_after.get(data))
        self.names = self.bitmap + self.bitmap_size.get(data) + self.padding_after_bitmap.get(data)
        self.vtables = self.names + (self.names_size.get(data) + 7 & ~7)
        self.values = (self.vtables + 24 * self.num_vtables.get(data)
                       + (self.vtable_names_size.get(data) + 7 & ~7))

    def record(self, index, name):
        offset, width = {
            "NameRef": (0, 8), "FuncHash": (8, 8), "CounterPtr": (16, 8), "BitmapPtr": (24, 8),
            "FunctionPointer": (32, 8), "NumCounters": (48, 4), "CallSites": (52, 2),
            "MemorySites": (54, 2), "NumBitmapBytes": (60, 4)}[name]
        return Field(self.records + 64 * index + offset, width)

    def with_names(self, section):
        data = self.data[:self.names] + padded(section) + self.data[self.vtables:]
        return self.names_size.set(data, len(section))


def chunk(names, compress=False):
    plain = b"\1".join(names)
    packed = zlib.compress(plain) if compress else b""
    return uleb(len(plain)) + uleb(len(packed)) + (packed or plain)


def value_block(*kinds):
    """Each kind is (number, sites); each site is a list of (value, count)."""
    body = b"".join(
        struct.pack("<II", kind, len(sites)) + padded(bytes(map(len, sites)))
        + b"".join(words(*pair) for site in sites for pair in site)
        for kind, sites in kinds)
    return struct.pack("<II", 8 + len(body), len(kinds)) + body


def raw_v1(name=b"main"):
    header = words(RAW_MAGIC, 1, 1, 2, len(name), 0x1000, 0x2000)
    return header + struct.pack("<II", len(name), 2) + words(7, 0x2000, 0x1000, 5, 3) + name


def raw_v2(values):
    header = words(RAW_MAGIC, 2, 1, 1, 4, 0x1000, 0x2000, 0, len(values), 0x3000)
    record = struct.pack("<II", 4, 1) + words(7, 0x2000, 0x1000, 0x4000, 0x3000, 1)
    return header + record + words(5) + padded(b"main") + values


def raw_v10(records, counters, flags=IR):
    """Records, all called "f", are (first counter byte, number of counters)."""
    names = chunk([b"f"])
    slots = len(counters) if flags & BYTES else len(counters) // 8
    header = words(RAW_MAGIC, 10 | flags, 0, len(records), 0, slots, -len(counters) % 8, 0, 0,
                   len(names), 1 << 32, 0, 0, 0, 0, 2)
    body = b"".join(words(name_hash(b"f"), index, (1 << 32) + start - 64 * index, 0, 0, 0, count, 0)
                    for index, (start, count) in enumerate(records))
    return header + body + padded(counters) + padded(names)


def raw_v11_uniform():
    """One GPU function of two counters, with their uniform counters and a wave size of 64."""
    names = chunk([b"kernel"])
    header = words(RAW_MAGIC, 11 | IR, 0, 1, 0, 2, 0, 0, 0, 2, 0, 88, len(names), 72, 0, 0, 0, 0, 2)
    record = words(name_hash(b"kernel"), 7, 72, 88, 0, 0, 0) + struct.pack("<I6xHI", 2, 64, 0)
    return header + record + words(100, 50, 100, 10) + padded(names)


def record(version, func_hash, counters, bitmap=b"", uniformity=b"", values=value_block()):
    """One record of an indexed profile."""
    data = words(func_hash) + (words(len(counters)) if version > 1 else b"") + words(*counters)
    if version >= 14:
        data += words(len(bitmap)) + padded(bitmap) + words(len(uniformity)) + padded(uniformity)
    elif version >= 11:
        data += words(len(bitmap), *bitmap)
    return data + values if version >= 3 else data


def indexed(version, items, summary=(1, 1, 5, 5, 0, 5, 999999, 5, 1), flags=0, buckets=1):
    """An indexed profile whose items, (name, records), all sit in bucket 0.

    The summary is its six fields, then its entries; the default is that of one counter of 5.
    """
    header_size = 40 + 8 * sum(version >= since for since in (8, 9, 10, 12))
    body = words(6, len(summary) // 3 - 2, *summary) if version >= 4 else b""
    first_bucket = header_size + len(body)
    if items:
        body += struct.pack("<H", len(items))
    for name, data in items:
        body += words(name_hash(name), len(name), len(data)) + name + data
    directory = header_size + len(padded(body))
    body = padded(body) + words(buckets, len(items), first_bucket if items else 0)
    body += bytes(8 * (buckets - 1))
    end = header_size + len(body)
    header = words(INDEXED_MAGIC, version | flags, summary[2] if version < 4 else 0, 0, directory,
                   0, end, 0, end + 8)
    return header[:header_size] + body + bytes(8 * ((version >= 9) + (version >= 12)))


class Indexed:
    """The fields of an indexed profile of version 12 or later without a CS summary."""
    (version_word, unused, hash_type, hash_offset, memprof_offset, binary_ids_offset,
     traces_offset, vtable_names_offset, summary_field_count, cutoff_count,
     summary_functions) = (Field(at) for at in range(8, 96, 8))
    version = Field(8, 4)

    def __init__(self, data):
        self.data = data
        self.first_bucket = 136 + 24 * self.cutoff_count.get(data)
        self.item_count = Field(self.first_bucket, 2)
        self.item_hash, self.key_size, self.data_size = (
            Field(self.first_bucket + at) for at in (2, 10, 18))
        self.key = self.first_bucket + 26
        self.first_record = self.key + self.key_size.get(data)
        directory = self.hash_offset.get(data)
        self.num_buckets, self.num_entries = Field(directory), Field(directory + 8)
        slots = [Field(directory + 16 + 8 * i) for i in range(self.num_buckets.get(data))]
        self.used_slots = [slot for slot in slots if slot.get(data)]
        self.free_slots = [slot for slot in slots if not slot.get(data)]

    @staticmethod
    def cutoff(index, word=0):
        return Field(136 + 24 * index + 8 * word)
