"""Draws valid mappings that no compiler would write, and profiles for them.

Few lines, columns, files and names are in use, so regions coincide, cross and are empty.
"""
from random import Random

from coverage_files import (BRANCH, GAP, SKIPPED, Region, binary, counter, filenames, function,
                            names, numbers, total, unit)

FILES = filenames(b"/build/./x/..", b"a.c", b"b.h", b"/build/a.c", b"../up//c.h")
COUNTERS = 4


def draw_regions(random: Random, expression_count: int, expanded: list[int]) -> list[Region]:
    def count() -> int:
        index = random.randrange(1 + COUNTERS + expression_count)
        return int(0 if index == 0 else counter(index - 1) if index <= COUNTERS
                   else total(index - 1 - COUNTERS))

    heads = [[count()], *([file << 3 | 4] for file in expanded)] + [
        random.choice([[count()], [count()], [count(), GAP], [SKIPPED], [BRANCH, count(), count()]])
        for _ in range(random.choice([0, 1, 3, 8]))]
    random.shuffle(heads)
    starts = sorted((random.randint(1, 9), random.randint(1, 3)) for _ in heads)
    regions: list[Region] = []
    for head, (line, column), (before, _) in zip(heads, starts, [(0, 0), *starts]):
        more = random.choice([0, 0, 1, 2, 6])
        end = random.randint(1 if more else column, 4) | (head.pop() if head[-1] == GAP else 0)
        whole = head == [SKIPPED] and column == 1 and random.random() < 0.5
        regions.append([*head, line - before, *([0, more, 0] if whole else [column, more, end])])
    return regions


def draw_mapping(random: Random) -> bytes:
    """Its expressions are sums, so no count is negative."""
    expressions = [[random.choice([0, counter(random.randrange(COUNTERS)),
                                   total(random.randrange(index)) if index else 0])
                    for _ in range(2)] for index in range(random.randrange(4))]
    parents = [random.randrange(file) for file in range(1, random.choice([1, 1, 2, 5]))]
    stored: bytes = numbers(len(parents) + 1, *(random.randint(1, 4) for _ in [0, *parents]),
                            len(expressions), *(each for pair in expressions for each in pair))
    for file in range(len(parents) + 1):
        expanded = [child + 1 for child, parent in enumerate(parents) if parent == file]
        regions = draw_regions(random, len(expressions), expanded)
        stored += numbers(len(regions), *(field for region in regions for field in region))
    return stored


def draw(seed: int) -> tuple[bytes, bytes]:
    """A binary without data records, and a text profile that fits some of its functions."""
    random = Random(seed)
    listed = [b"f%d" % index for index in range(random.choice([1, 3, 9]))] + [b"/build/a.c:f0"]
    functions = b"".join(
        function(numbers(1, 1, 0, 1, 0, 2, 1, 3, 2), name, 0, FILES) if random.random() < 0.2
        else function(draw_mapping(random), name, random.randrange(2), FILES)
        for name in random.choices(listed, k=len(listed) + 1))
    profile = b"".join(
        b"%s\n%d\n%d\n%s\n" % (name, hash, COUNTERS, b"".join(
            b"%d\n" % random.choice([0, 0, 1, 2, 50]) for _ in range(COUNTERS)))
        for name in listed for hash in range(2) if random.random() < 0.8)
    return binary(functions, unit(FILES), names(*listed), b""), profile


# For the seeds whose profile fits, the name hash of what llvm-cov 22 exports as lcov.
REPORTS = {
    0: 0x20717BC43F82EE19, 1: 0xA6DECCDC9340EE66, 2: 0x5C7216F2AAB58F82,
    3: 0x4794D62AE3206315, 4: 0x2B2E54A1F5218B04, 5: 0x50193CB5E8E450CF,
    6: 0x5446D182FBCB7049, 7: 0x41B240F65F9B7783, 8: 0x04B2008FD98C1DD4,
    9: 0x94AE74A315CB8C8D, 10: 0x7C7C730A93547627, 11: 0xAB3465E754DDCD9D,
    12: 0xD189E93D32D6BB95, 13: 0xAB2E128297C33C1A, 14: 0x04B2008FD98C1DD4,
    15: 0xEA41E126FE5DE8CB, 16: 0x63DEE7AFFF51B995, 17: 0x48A338E437ACF6FF,
    18: 0xA41D5173A3469F7A, 19: 0xE287B000BF5DE9E4, 20: 0xAB2572C5C78AF4BF,
    21: 0x34E879F8DC25E3E7, 22: 0x17E9BF1E832FE13D, 23: 0xFC3CDF39DD4D7BB4,
    24: 0x8D25507A584716B1, 25: 0x36C1E90E319BD88B, 26: 0xA63B893019E87DBA,
    27: 0x3CA54D60342F7871, 28: 0xC9637860F8616466, 29: 0xA658D53EC0E05D91,
    30: 0xBA45A0BB610E8BC8, 31: 0x75C25CE98911A104, 32: 0xA2D7954406E9224A,
    33: 0xBD2CF75398A8934D, 34: 0xFA9DB3DACE4719C6, 35: 0xB34E7351D2BC7FFA,
    36: 0x02B798581DF66BF8, 37: 0x156A5615F4B36586, 38: 0xC77F9795D5F81733,
    39: 0x40048A144E491795, 40: 0xED262B4715C0C7DA, 41: 0x33FD80CB3EE15827,
    42: 0xC9DF2E84E22D30D4, 43: 0x8BE94A2016130588, 44: 0x8CB70BC09B56A2FE,
    45: 0xC1E6698224856A82, 46: 0xCF73CA0A6F876A0D, 47: 0xC3B15D8F4A050709,
    48: 0xBAE09A4E52CB54F3, 49: 0x23918BC2C0F060F9, 50: 0x4DAE55CFC5ECE8B5,
    51: 0xC3CE8F607E6DBEA3, 52: 0xCAD8B2E00735D872, 53: 0x326F97833ED2C1DC,
    54: 0xB3D6ECEC36AF490E, 55: 0xF785A992D713123D, 56: 0xE69DA020C6B5C0CB,
    57: 0x0891525D47AA12FF, 58: 0xAF4543625ED4CC16, 59: 0xF1C9B47BA2F651AB,
}
