"""Reads the walks of docs/formats, whose notation docs/formats/README.md explains."""
import hashlib
import re
import zlib
from typing import NamedTuple

ROW = re.compile(r"([0-9a-f]{4})  ((?:[0-9a-f]{2}(?: |$))*) *([^#]*?)(?: +# .*)?")
TOKEN = re.compile(r'hash\("[^"]*"\)|"[^"]*"|\S+')


class Row(NamedTuple):
    offset: int
    data: bytes
    values: str


def rows_of(walk):
    """All lines but the headings."""
    rows = []
    for line in walk.splitlines():
        if not line.startswith("# "):
            offset, data, values = ROW.fullmatch(line).groups()
            rows.append(Row(int(offset, 16), bytes.fromhex(data), values))
    return rows


def value_of(token):
    if token.startswith("hash"):
        return int.from_bytes(hashlib.md5(value_of(token[5:-1])).digest()[:8], "little")
    if token.startswith('"'):
        return token[1:-1].encode().decode("unicode_escape").encode("latin-1")
    return int(token, 0)


class Encoder:
    """Collects bits, lowest first. It copies from the file only what a walk does not spell out."""

    def __init__(self, file):
        self.file = file
        self.bits = self.size = 0

    def offset(self):
        """Of the first byte that has no bits yet."""
        return (self.size + 7) // 8

    def data(self):
        return self.bits.to_bytes(self.offset(), "little")

    def fixed(self, width, value):
        if not -(1 << width >> 1) <= value < 1 << width:
            raise ValueError(f"{value} does not fit {width} bits")
        self.bits |= value % (1 << width) << self.size
        self.size += width

    def chunks(self, width, value, signed=False):
        more = 1 << width - 1
        lowest = -more // 2 if signed else 0
        while not lowest <= value < lowest + more:
            self.fixed(width, value % more | more)
            value >>= width - 1
        self.fixed(width, value % more)

    def text(self, data):
        self.fixed(8 * len(data), int.from_bytes(data, "little"))

    def stream(self, plain):
        rest = self.file[self.offset():]
        inflater = zlib.decompressobj()
        if inflater.decompress(rest) != plain:
            raise ValueError(f"the stream does not inflate to {plain}")
        self.text(rest[:len(rest) - len(inflater.unused_data)])

    def put(self, kind, value):
        if kind in ("uleb", "sleb"):
            self.chunks(8, value, signed=kind == "sleb")
        elif kind.startswith("vbr"):
            self.chunks(int(kind[3:]), value)
        elif kind.startswith("u"):
            self.fixed(int(kind[1:]), value)
        else:
            {"text": self.text, "zlib": self.stream,
             "zeros": lambda size: self.text(bytes(size)),
             "align": lambda width: self.fixed(-self.size % width, 0),
             "bytes": lambda size: self.text(self.file[self.offset():][:size])}[kind](value)


def check_walk(walk, file, start=0):
    """Raises ValueError unless the bytes and the values are both `file`, which is at `start`."""
    shown, encoder = b"", Encoder(file)
    for row in rows_of(walk):
        if row.offset != start + len(shown) or (row.values and encoder.offset() != len(shown)):
            raise ValueError(f"the row at {row.offset:04x} does not follow from the one before")
        shown += row.data
        kind = ""
        for token in TOKEN.findall(row.values):
            if re.fullmatch(r"[a-z]+\d*", token):
                kind = token
            else:
                encoder.put(kind, value_of(token))
    for column, data in (("bytes", shown), ("values", encoder.data())):
        if data != file:
            same = next(n for n in range(len(file) + 1) if data[n:n + 1] != file[n:n + 1])
            raise ValueError(f"the {column} differ from the file at {start + same:04x}")
