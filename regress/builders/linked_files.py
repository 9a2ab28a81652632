"""Builds linked Mach-O and PE files, whose sections have addresses."""
import struct
from dataclasses import dataclass

from container_files import Sections
from recipe import padded

PAGE = 0x200  # small, so that records lie across pages


@dataclass(frozen=True)
class Chaining:
    """A DYLD_CHAINED_PTR format, as Apple's fixup-chains.h has it."""
    number: int
    width: int = 8
    unit: int = 4
    from_base: bool = False
    signs: bool = False

    @property
    def base(self) -> int:
        return 1 << 32 if self.width == 8 else 0x4000

    def link(self, address: int, distance: int) -> bytes:
        target = address - self.base * (self.from_base or self.signs)
        signature = (1 << 63 | 0xBEEF << 32) * self.signs
        packed = signature | distance // self.unit << (51 if self.width == 8 else 26) | target
        return packed.to_bytes(self.width, "little")


HIGHEST_POINTER = 0x100000  # in format 3, a larger target is a number


def chained_mach_o(chaining: Chaining, sections: Sections, pointers: dict[int, int],
                   kind: int = 2, uuid: bytes = bytes(range(16))) -> bytes:
    """The sections follow each other from the second page, in a segment of their own. `pointers`
    gives the address that each offset in that segment holds. The fixups end the file."""
    wide, base = chaining.width == 8, chaining.base
    word, entry_size = ("Q", 80) if wide else ("I", 68)
    body, table = bytearray(), b""
    for name, data in sections.items():
        at = 2 * PAGE + len(body)
        table += struct.pack(f"<16s16s2{word}I", name, b"__DATA", base + at, len(data),
                             at * (kind != 10)).ljust(entry_size, b"\0")
        body += padded(data)

    page_count = -(-len(body) // PAGE)
    starts: list[int] = []
    lists: list[int] = []
    for page in range(page_count):
        places = sorted(place for place in pointers if place // PAGE == page)
        heads = places[:1]
        for place, after in zip(places, [*places[1:], None]):
            # A link of 32 bits does not reach far, so such a page gets several chains.
            if after and not wide and after - place > 31 * chaining.unit:
                heads, after = [*heads, after], None
            body[place:place + chaining.width] = chaining.link(pointers[place],
                                                               after - place if after else 0)
        if len(heads) > 1:
            starts.append(0x8000 | page_count + len(lists))
            lists += [head % PAGE | 0x8000 * (head == heads[-1]) for head in heads]
        else:
            starts.append(heads[0] % PAGE if heads else 0xFFFF)
    listed = struct.pack(f"<{len(starts + lists)}H", *starts, *lists)
    entry = struct.pack("<IHHQIH", 22 + len(listed), PAGE, chaining.number, 2 * PAGE,
                        HIGHEST_POINTER * (not wide), page_count) + listed
    end = 48 + len(entry)  # of the imports and their names, of which there are none
    fixups = struct.pack("<7I4x3I4x", 0, 32, end, end, 0, 1, 0, 2, 0, 16) + entry

    def segment(name: bytes, offset: int, size: int, entries: bytes = b"") -> bytes:
        fields = struct.pack(f"<16s4{word}4I", name, base + offset, size, offset, size, 3, 3,
                             len(entries) // entry_size, 0) + entries
        return struct.pack("<II", 0x19 if wide else 1, 8 + len(fields)) + fields

    code = struct.pack(f"<16s16s2{word}", b"__text", b"__TEXT", base, 0).ljust(entry_size, b"\0")
    commands = (segment(b"__TEXT", 0, 2 * PAGE, code) +
                segment(b"__DATA", 2 * PAGE, len(body), table) +
                struct.pack("<II16s", 0x1B, 24, uuid) +
                struct.pack("<4I", 0x80000034, 16, 2 * PAGE + len(body), len(fixups)))
    header = struct.pack("<7I", 0xFEEDFACE + wide, 12 | wide << 24, 0, kind, 4, len(commands), 0)
    start = header.ljust(32 if wide else 28, b"\0") + commands
    return start.ljust(2 * PAGE, b"\0") + bytes(body) + fixups


IMAGE_BASE = 0x140000000


def pe_address(index: int) -> int:
    """Of a section of `pe`."""
    return IMAGE_BASE + 0x1000 * (index + 1)


def pe(sections: Sections, debug_entries: int = 0) -> bytes:
    """An image for x86-64. The first section is at offset 0x200, and starts with the entries of the
    debug directory."""
    table, body = b"", b""
    for index, (name, data) in enumerate(sections.items()):
        table += struct.pack("<8s4I16x", name, len(data), pe_address(index) - IMAGE_BASE,
                             len(padded(data)), 0x200 + len(body))
        body += padded(data)
    optional = struct.pack("<H22xQ80x", 0x20B, IMAGE_BASE)
    if debug_entries:
        optional = optional[:-4] + struct.pack("<I48xII", 7, 0x1000, 28 * debug_entries)
    header = struct.pack("<2s58xI4sHH12xHH", b"MZ", 64, b"PE", 0x8664, len(sections),
                         len(optional), 0x22)
    return (header + optional + table).ljust(0x200, b"\0") + body
