"""Valid coverage mappings that cost llvm-cov much. Each takes a size; see bombs.py."""
import zlib
from collections.abc import Callable, Sequence

from coverage_files import (BODY, BRANCH, FILENAMES, Region, binary, condition, counter, decision,
                            expansion, function, mapping, names, numbers, record, region, total,
                            unit)


def program(bodies: Sequence[bytes], stored: bytes = FILENAMES) -> bytes:
    listed = [b"%x" % index for index in range(len(bodies))]
    built: bytes = binary(b"".join(function(body, name, stored=stored)
                                   for body, name in zip(bodies, listed)),
                          unit(stored), names(*listed), b"")
    return built


def plain(*listed: bytes) -> bytes:
    joined = b"".join(numbers(len(name)) + name for name in listed)
    return bytes(numbers(len(listed), len(joined), 0) + joined)


def packed(*listed: bytes) -> bytes:
    joined = b"".join(numbers(len(name)) + name for name in listed)
    stream = zlib.compress(joined)
    return bytes(numbers(len(listed), len(joined), len(stream)) + stream)


def doubled(depth: int) -> bytes:
    """Each expression uses the next one twice."""
    return bytes(mapping([region(total(0))], expressions=[
        *((total(i + 1), total(i + 1)) for i in range(depth)), (counter(0), counter(1))]))


def chain(depth: int, uses: int = 1) -> bytes:
    return bytes(mapping([region(total(0))] * uses, expressions=[
        *((total(i + 1), counter(0)) for i in range(depth - 1)), (counter(0), counter(1))]))


def ladder(count: int) -> list[Region]:
    """Either outcome leads to the next condition, so the paths double with each."""
    return [decision(2**count, count), *(condition(i, (i + 1) % (count + 1), (i + 1) % (count + 1))
                                         for i in range(1, count + 1))]


def conjunction(count: int) -> list[Region]:
    return [decision(count + 1, count), *(condition(i, (i + 1) % (count + 1), 0)
                                          for i in range(1, count + 1))]


def long_files(count: int) -> bytes:
    return program([mapping([region(1, at=(1, 1, 10**6, 1))], filename=index + 1)
                    for index in range(count)], plain(b"/", *(b"%d" % i for i in range(count))))


def nested(count: int) -> bytes:
    return program([mapping([region(1, at=(1, 1, 2 * (100 * count - i), 1))
                             for i in range(100 * count)])])


def crossing(count: int) -> bytes:
    """Each function is small, but all lie over each other."""
    return program([mapping([region(1, at=(1, 1 + index, 99, 1 + i)) for i in range(20)])
                    for index in range(10 * count)])


def open_decisions(count: int) -> bytes:
    regions = [BODY, *[decision(2, 1)] * 100 * count, *[condition(1, 0, 0)] * 100 * count]
    return bytes(binary(function(mapping(regions)), records=record(bitmap=1)))


def deep_branches(count: int) -> bytes:
    return program([mapping(*([expansion(i + 1)] for i in range(999)),
                            [BODY, *[region(BRANCH, 1, 1)] * 10 * count])])


MAPPING_BOMBS: dict[str, Callable[[int], bytes]] = {
    "mapping: shared expressions": lambda n: program([doubled(18)] * n),
    "mapping: a long expression": lambda n: program([chain(15000, 10 * n)]),
    "mapping: MC/DC paths": lambda n: program([mapping([BODY, *ladder(18)])] * n),
    "mapping: conditions": lambda n: program([mapping([BODY, *conjunction(10000)])] * n),
    "mapping: open decisions": open_decisions,
    "mapping: a high counter": lambda n: program([mapping([region(counter(2**20))])] * n),
    "mapping: a high bit": lambda n: program([mapping([BODY, decision(2**26, 1),
                                                       condition(1, 0, 0)])] * n),
    "mapping: long functions": lambda n: program([mapping([region(1, at=(1, 1, 10**5, 1))])] * n),
    "mapping: long files": long_files,
    "mapping: nested regions": nested,
    "mapping: crossing functions": crossing,
    "mapping: expansions": lambda n: program([mapping(
        [BODY, *(expansion(i + 1) for i in range(100 * n))], *[[BODY]] * 100 * n)]),
    "mapping: deep branches": deep_branches,
    "mapping: a long directory": lambda n: program([mapping([BODY])],
                                                   plain(b"/" + b"d" * 10**5, *[b"a"] * 10 * n)),
    "mapping: a long filename": lambda n: program([mapping(*[[BODY]] * n)],
                                                  packed(b"/", b"/" + b"f" * 10**6)),
}
