"""Builds small binaries in the containers other than ELF. Each takes sections by name."""
import struct
from collections.abc import Sequence

from recipe import padded, uleb

Sections = dict[bytes, bytes]


def mach_o(sections: Sections, order: str = "<", wide: bool = True, uuid: bytes = b"",
           symbol: bytes = b"") -> bytes:
    """An executable with one segment, and perhaps one symbol at 0x1000."""
    word, entry = ("Q", 80) if wide else ("I", 68)
    header_size, segment_size = (32, 72) if wide else (28, 56)
    size = segment_size + entry * len(sections)
    total = size + 24 * bool(uuid) + 24 * bool(symbol)
    start = header_size + total + -(header_size + total) % 8
    table, body = b"", b""
    for name, data in sections.items():
        table += struct.pack(f"{order}16s16s2{word}I", name, b"__DATA", 0, len(data),
                             start + len(body)).ljust(entry, b"\0")
        body += padded(data)
    commands = struct.pack(f"{order}II16s4{word}4I", 0x19 if wide else 1, size, b"__DATA", 0, 0, 0,
                           0, 7, 7, len(sections), 0) + table
    if uuid:
        commands += struct.pack(f"{order}II16s", 0x1B, 24, uuid)
    if symbol:
        entries = struct.pack(f"{order}IBBH{word}", 1, 0x0F, 1, 0, 0x1000)
        at = start + len(body)
        commands += struct.pack(f"{order}6I", 2, 24, at, 1, at + len(entries), len(symbol) + 2)
        body += entries + b"\0" + symbol + b"\0"
    header = struct.pack(f"{order}7I", 0xFEEDFACE + wide, 7 | wide << 24, 3, 2,
                         1 + bool(uuid) + bool(symbol), total, 0).ljust(header_size, b"\0")
    return (header + commands).ljust(start, b"\0") + body


def elf32(sections: Sections) -> bytes:
    """A little-endian executable for i386."""
    names = b"\0" + b"".join(name + b"\0" for name in sections)
    table, body = bytes(40), b""
    for name, data in {**sections, b"": names}.items():
        table += struct.pack("<6I16x", names.index(name + b"\0"), 1 if name else 3, 0, 0,
                             56 + len(body), len(data))
        body += padded(data)
    return struct.pack("<16sHH5I6H4x", b"\x7fELF\1\1\1", 2, 3, 1, 0, 0, 56 + len(body), 0, 52, 0, 0,
                       40, len(sections) + 2, len(sections) + 1) + body + table


def universal(*slices: bytes, wide: bool = False) -> bytes:
    table, body = b"", b""
    for number, data in enumerate(slices):
        table += struct.pack(">IIQQI4x" if wide else ">5I", 0x1000007, 3 + number, 256 + len(body),
                             len(data), 3)
        body += padded(data)
    return (struct.pack(">II", 0xCAFEBABE + wide, len(slices)) + table).ljust(256, b"\0") + body


def archive(*members: bytes, bsd: bool = False) -> bytes:
    file = b"!<arch>\n"
    for data in members:
        data = b"long_member.o\0\0\0\0\0\0\0" * bsd + data
        name = b"#1/20" if bsd else b"member.o/"
        file += b"%-16s%-12d%-6d%-6d%-8d%-10d`\n" % (name, 0, 0, 0, 644, len(data))
        file += data + b"\n" * (len(data) % 2)
    return file


COFF_NAMES = {b"__llvm_covmap": b".lcovmap$M", b"__llvm_covfun": b".lcovfun$M",
              b"__llvm_prf_data": b".lprfd$M", b"__llvm_prf_names": b".lprfn$M"}
BIG_CLASS = bytes.fromhex("c7a1bad1eebaa94baf20faf66aa4dcb8")


def coff(sections: Sections, big: bool = False, base_64: bool = False, machine: int = 0x8664,
         symbols: Sequence[tuple[bytes, int, int]] = ()) -> bytes:
    """An object, with every name in the string table. A symbol is a name, the number of its section
    and its type, and lies at the start of that section."""
    start = (56 if big else 20) + 40 * len(sections)
    start += -start % 8
    table, body, strings = b"", b"", b""
    for name, data in sections.items():
        at = 4 + len(strings)
        digits = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
        reference = b"//AAAAA" + digits[at:at + 1] if base_64 else b"/%d" % at
        table += struct.pack("<8s4I16x", reference, 0, 0, len(data), start + len(body))
        body += padded(data)
        strings += COFF_NAMES.get(name, name) + b"\0"
    end = start + len(body)
    for name, section, kind in symbols:
        body += struct.pack("<4xIIIHBB" if big else "<4xIIHHBB", 4 + len(strings), 0, section, kind,
                            2, 0)
        strings += name + b"\0"
    counts = len(sections), end, len(symbols)
    header = (struct.pack("<4HI16s16x3I", 0, 0xFFFF, 2, machine, 0, BIG_CLASS, *counts) if big
              else struct.pack("<HH4xII4x", machine, *counts))
    return ((header + table).ljust(start, b"\0") + body + struct.pack("<I", 4 + len(strings)) +
            strings)


def wasm_section(kind: int, data: bytes) -> bytes:
    sized: bytes = uleb(len(data)) + data
    return bytes([kind]) + sized


def wasm(custom: Sections, segments: Sections, passive: bool = False) -> bytes:
    """A linked module. A passive segment has no address."""
    start = b"\1" if passive else b"\0\x41\0\x0b"
    data = uleb(len(segments)) + b"".join(
        start + uleb(len(content)) + content for content in segments.values())
    names = uleb(len(segments)) + b"".join(
        uleb(index) + uleb(len(name)) + name for index, name in enumerate(segments))
    custom = {**custom, b"name": wasm_section(9, names)}
    return b"\0asm\1\0\0\0" + wasm_section(11, data) + b"".join(
        wasm_section(0, uleb(len(name)) + name + content) for name, content in custom.items())
