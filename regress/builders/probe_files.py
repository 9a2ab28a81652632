"""Builds small ELF files with pseudo probes."""
import struct
from dataclasses import dataclass

from recipe import name_hash, uleb, words

PROGBITS, SYMTAB, STRTAB, RELA, NOTE = 1, 2, 3, 4, 7
SENTINEL, HAS_DISCRIMINATOR, DELTA = 0x20, 0x40, 0x80
HEADER_SIZE = 64
MAIN_ADDRESS = 0x1000


@dataclass
class Section:
    name: bytes
    data: bytes
    type: int = PROGBITS
    flags: int = 0
    link: int = 0
    info: int = 0


def elf(*sections, is_object=False, extended=False):
    """The sections are numbered from 1, and the first starts right after the header."""
    names = b"\0" + b"".join(section.name + b"\0" for section in sections)
    count = len(sections) + 2
    body, name_at = b"", 1
    table = [struct.pack("<IIQQQQIIQQ", 0, 0, 0, 0, 0, count * extended, (count - 1) * extended,
                         0, 0, 0)]
    for section in (*sections, Section(b"", names + b"\0", STRTAB)):
        table.append(struct.pack("<IIQQQQIIQQ", name_at, section.type, section.flags, 0,
                                 HEADER_SIZE + len(body), len(section.data), section.link,
                                 section.info, 1, 24 * (section.type in (SYMTAB, RELA))))
        body += section.data
        name_at += len(section.name) + 1
    numbers = (0, 0xFFFF) if extended else (count, count - 1)
    header = struct.pack("<16sHHIQQQIHHHHHH", b"\x7fELF\2\1\1", 1 if is_object else 2, 62, 1, 0, 0,
                         HEADER_SIZE + len(body), 0, HEADER_SIZE, 0, 0, 64, *numbers)
    return header + body + b"".join(table)


def descriptor(name, checksum=1):
    return words(name_hash(name), checksum) + uleb(len(name)) + name


def node(name, *probes, inlinees=()):
    return (words(name_hash(name)) + uleb(len(probes)) + uleb(len(inlinees)) + b"".join(probes) +
            b"".join(uleb(site) + inlinee for site, inlinee in inlinees))


def probe(index, kind=DELTA, place=b"\0"):
    return uleb(index) + bytes([kind]) + place


def build_id_note(build_id):
    return Section(b".note.gnu.build-id",
                   struct.pack("<III4s", 4, len(build_id), 3, b"GNU") + build_id, NOTE)


def without_sections(build_id, code_address, code_size):
    """An executable with only a segment table: data, code, and the note with the build id."""
    note = build_id_note(build_id).data
    segments = [(1, 6, 0, 0x900000, 0, 0, 8, 8), (1, 5, 0, code_address, 0, 0, code_size, 8),
                (4, 4, HEADER_SIZE + 3 * 56, 0, 0, len(note), len(note), 4)]
    header = elf()[:32] + struct.pack("<QQIHHH6x", HEADER_SIZE, 0, 0, HEADER_SIZE, 56, 3)
    return header + b"".join(struct.pack("<II6Q", *segment) for segment in segments) + note


MAIN = node(b"main", probe(1), probe(2, place=b"\4"), inlinees=[(3, node(b"leaf", probe(1)))])
DESCRIPTORS = descriptor(b"main") + descriptor(b"leaf", 2)
SYMBOLS = bytes(24) + struct.pack("<IBBHQQ", 1, 0x12, 0, 1, MAIN_ADDRESS, 16)


def program(probes=MAIN, descriptors=DESCRIPTORS, symbols=SYMBOLS, more=(), **options):
    """One function symbol, main, of 16 bytes. The probes come first in the file."""
    return elf(Section(b".pseudo_probe", probes), Section(b".pseudo_probe_desc", descriptors),
               Section(b".symtab", symbols, SYMTAB, link=4),
               Section(b".strtab", b"\0main\0", STRTAB), *more, **options)
