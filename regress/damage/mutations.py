"""Ways to damage a file. None of them knows a format."""
import re
import zlib
from collections.abc import Callable, Iterator
from random import Random

Mutation = Callable[[Random, bytes], bytes]

INTERESTING = [0, 1, 2, 3, 7, 8, 255, 256, 65535, 65536, 999999, 1000000, 2**31 - 1, 2**31,
               2**32 - 2, 2**32 - 1, 2**32, 2**56, 2**60, 2**63 - 1, 2**63, 2**64 - 3,
               *[2**64 - 2, 2**64 - 1] * 4]
PUNCTUATION = [b" ", b"\t", b"\r", b"\n", b"\0", b"\1", b"\xc3\xa9", b"\xff", b"0x", b"-",
               *(bytes([byte]) for byte in b"#:,.@[]{}!$'\"\\&*?|>%+0")]


def leb128(value: int) -> bytes:
    low, high = value & 0x7F, value >> 7
    return bytes([low | 0x80]) + leb128(high) if high else bytes([low])


def splice(data: bytes, start: int, size: int, new: bytes) -> bytes:
    return data[:start] + new + data[start + size:]


def span(random: Random, data: bytes) -> tuple[int, int]:
    start = random.randrange(len(data))
    return start, min(random.choice([1, 1, 2, 4, 8, 8, 16, 24, 64]), len(data) - start)


def field(random: Random, data: bytes) -> tuple[int, int]:
    """Mostly aligned, but sections can start anywhere."""
    width = min(random.choice([1, 2, 4, 4, 8, 8, 8]), len(data))
    return random.randrange(0, len(data) - width + 1, random.choice([1, width, width])), width


def flip_bit(random: Random, data: bytes) -> bytes:
    at = random.randrange(len(data))
    return splice(data, at, 1, bytes([data[at] ^ 1 << random.randrange(8)]))


def set_integer(random: Random, data: bytes) -> bytes:
    at, width = field(random, data)
    return splice(data, at, width, random.choice(INTERESTING).to_bytes(8, "little")[:width])


def nudge_integer(random: Random, data: bytes) -> bytes:
    at, width = field(random, data)
    value = int.from_bytes(data[at:at + width], "little") + random.choice([-8, -2, -1, 1, 2, 8])
    return splice(data, at, width, (value % 256**width).to_bytes(width, "little"))


def overwrite(random: Random, data: bytes) -> bytes:
    at, size = span(random, data)
    return splice(data, at, size, random.choice([random.randbytes(size), bytes(size)]))


def copy_field(random: Random, data: bytes) -> bytes:
    at, width = field(random, data)
    source = random.randrange(at % width, len(data) - width + 1, width)
    return splice(data, at, width, data[source:source + width])


def set_leb128(random: Random, data: bytes) -> bytes:
    at = random.randrange(len(data))
    size = next((i + 1 for i, byte in enumerate(data[at:]) if byte < 0x80), 1)
    return splice(data, at, size, leb128(random.choice(INTERESTING)))


def cut(random: Random, data: bytes) -> bytes:
    return data[:random.randrange(len(data))].ljust(random.choice([0, len(data)]), b"\0")


def delete(random: Random, data: bytes) -> bytes:
    return splice(data, *span(random, data), b"")


def insert(random: Random, data: bytes) -> bytes:
    start, size = span(random, data)
    new = random.choice([random.randbytes(size), bytes(size), data[start:start + size], data])
    return splice(data, random.choice([random.randrange(len(data)), start, len(data)]), 0, new)


def edit_lines(random: Random, data: bytes) -> bytes:
    lines = data.splitlines(keepends=True)
    at = random.randrange(len(lines))
    line, other = lines[at], random.choice(lines)
    lines[at] = random.choice([b"", line * 2, other, other + line, b" " + line, line[1:],
                               line.rstrip()])
    return b"".join(lines)


def edit_word(random: Random, data: bytes) -> bytes:
    words = list(re.finditer(rb"\w+", data))
    if not words:
        return data
    word, number = random.choice(words), random.choice([*INTERESTING, 2**64, -1])
    new = random.choice([b"%d" % number, b"%d" % number, b"%#x" % number, b"",
                         random.choice(words)[0]])
    return splice(data, word.start(), len(word[0]), new)


def punctuate(random: Random, data: bytes) -> bytes:
    return splice(data, random.randrange(len(data)), random.randrange(2),
                  random.choice(PUNCTUATION))


IN_PLACE: list[Mutation] = [flip_bit, set_integer, nudge_integer, overwrite, copy_field]
OF_BINARY: list[Mutation] = [*IN_PLACE * 2, set_integer, set_leb128, cut, delete, insert]
OF_TEXT: list[Mutation] = [*[edit_lines, edit_word, punctuate] * 2, flip_bit, cut, delete, insert]


def zlib_streams(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """The start, size and contents of each."""
    for header in re.finditer(rb"\x78[\x01\x5e\x9c\xda]", data):
        stream = zlib.decompressobj()
        try:
            plain = stream.decompress(data[header.start():])
        except zlib.error:
            continue
        if stream.eof and plain:
            yield header.start(), len(data) - header.start() - len(stream.unused_data), plain


def edit_compressed(random: Random, data: bytes) -> bytes:
    """Tries until the new stream has the size of the old, so that all sizes and offsets hold."""
    start, size, plain = random.choice(list(zlib_streams(data)))
    for _ in range(100):
        packed = zlib.compress(random.choice(IN_PLACE)(random, plain), 9)
        if len(packed) == size:
            return splice(data, start, size, packed)
    return data


def damage(random: Random, data: bytes) -> bytes:
    """One fault, and sometimes up to four."""
    mutations = OF_BINARY if b"\0" in data else OF_TEXT
    count = random.choice([1, 1, 1, 1, 1, 2, 2, 4])
    if random.random() < 0.25 and any(zlib_streams(data)):
        data, count = edit_compressed(random, data), count - 1
    for _ in range(count):
        data = data and random.choice(mutations)(random, data)
    return data
