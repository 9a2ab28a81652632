"""Packs the sections of an ELF file closely. objcopy leaves all bytes of a segment where they are,
also those of a section that it removes."""
import struct

NO_BITS = 8
ALIGNMENT = 8


def packed(data: bytes) -> bytes | None:
    """The same sections at the same addresses, without segments. None for any other file."""
    if not data.startswith(b"\x7fELF"):
        return None
    order = ">" if data[5:6] == b"\2" else "<"
    word = "Q" if data[4:5] == b"\2" else "I"
    header = struct.Struct(f"{order}24s3{word}I6H")
    section = struct.Struct(f"{order}2I4{word}2I2{word}")
    body = bytearray(header.size + -header.size % ALIGNMENT)
    table = bytearray()
    try:
        start, entry, _, table_at, flags, *_, count, names = header.unpack_from(data)
        for index in range(count):
            name, kind, bits, address, offset, size, *rest = section.unpack_from(
                data, table_at + index * section.size)
            table += section.pack(name, kind, bits, address, len(body) if index else 0, size, *rest)
            if kind != NO_BITS:
                body += data[offset:offset + size]
                body += bytes(-len(body) % ALIGNMENT)
    except (struct.error, OverflowError):
        return None
    header.pack_into(body, 0, start, entry, 0, len(body), flags, header.size, 0, 0, section.size,
                     count, names)
    return bytes(body + table)
