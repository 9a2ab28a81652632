#!/usr/bin/env python3
"""Usage: read_samples.py FILE

Reads a sample profile in the format sample-binary, and prints its content for the conformance
suite. It passes over the summary, so the suite finds damaged files that it accepts.
"""
import io
import json
import sys
from collections import Counter, defaultdict
from typing import Any

MAGIC = int.from_bytes(b"SPROF42\xff", "big")
LARGEST = 2**64 - 1


class Body:
    """A function or an inlinee. What the file repeats is added up."""

    def __init__(self) -> None:
        self.head = self.total = 0
        self.lines: Counter[tuple[int, int]] = Counter()
        self.calls: Counter[tuple[int, int, bytes]] = Counter()
        self.inlinees: dict[tuple[int, int, bytes], Body] = defaultdict(Body)


class Reader(io.BytesIO):
    def byte(self) -> int:
        return (self.read(1) or sys.exit("the file is cut short"))[0]

    def number(self, limit: int = LARGEST) -> int:
        value = shift = 0
        while (byte := self.byte()) > 0x7F:
            value, shift = value | (byte & 0x7F) << shift, shift + 7
        value |= byte << shift
        return value if value <= limit else sys.exit(f"{value} is above {limit}")

    def small(self) -> int:
        return self.number(2**32 - 1)

    def named(self) -> bytes:
        return self.names[self.number(len(self.names) - 1)]

    def add_body(self, body: Body) -> None:
        body.total += self.number()
        for _ in range(self.small()):
            place = self.number(0xFFFF), self.small()
            body.lines[place] += self.number()
            for _ in range(self.small()):
                body.calls[(*place, self.named())] += self.number()
        for _ in range(self.small()):
            self.add_body(body.inlinees[self.small(), self.small(), self.named()])

    def functions(self) -> dict[bytes, Body]:
        if (self.number(), self.number()) != (MAGIC, 103):
            sys.exit("this is not version 103 of sample-binary")
        summary = [self.number() for _ in range(6)]
        for _ in range(3 * summary[-1]):
            self.number()
        self.names = [bytes(iter(self.byte, 0)) for _ in range(self.small())]
        functions: dict[bytes, Body] = defaultdict(Body)
        while self.tell() < len(self.getbuffer()):
            head, function = self.number(), functions[self.named()]
            function.head += head
            self.add_body(function)
        return functions


def spelt(name: bytes) -> dict[str, str]:
    return {"hex": name.hex()}


def counts(name: bytes, body: Body) -> dict[str, Any]:
    return {"name": spelt(name), "total": min(body.total, LARGEST),
            "lines": [[*place, min(count, LARGEST)] for place, count in body.lines.items()],
            "calls": [[line, discriminator, min(count, LARGEST), spelt(target)]
                      for (line, discriminator, target), count in body.calls.items()]}


def inlinees(body: Body, depth: int) -> list[dict[str, Any]]:
    found = []
    for (line, discriminator, name), inlinee in body.inlinees.items():
        place = {"depth": depth, "line": line, "discriminator": discriminator}
        found += [place | counts(name, inlinee), *inlinees(inlinee, depth + 1)]
    return found


with open(sys.argv[1], "rb") as file:
    profile = Reader(file.read()).functions()
print(json.dumps({"family": "sample", "functions": [
    counts(name, body) | {"head": min(body.head, LARGEST), "inlinees": inlinees(body, 1)}
    for name, body in profile.items()]}))
