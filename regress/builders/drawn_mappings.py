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
