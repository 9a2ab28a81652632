"""Coverage reports. What each must be comes from llvm-cov 22, or is written out here."""
from cases.matching import profile, shard
from container_files import archive
from coverage_files import (BODY, BRANCH, HASH, binary, counter, difference, filenames, function,
                            mapping, names, record, region, unit)
from drawn_mappings import REPORTS, draw
from probe_files import build_id_note
from recipe import Case, name_hash, words

RAN = profile((b"main", HASH, [3, 1]), header=b"")
ONE_LINE = mapping([region(counter(0))])


def report(name, data, binaries, expected, rule=None, says="", **options):
    digest = expected if isinstance(expected, int) else name_hash(expected)
    return Case(name, data, rule, says=says, options={"lcov": 1, "writes": digest, **options},
                binaries=binaries)


def program(body=ONE_LINE, folder=b"/build", file=b"main.c", name=b"main", counters=2, id=0):
    stored = filenames(folder, file)
    return binary(function(body, name, stored=stored), unit(stored), names(name),
                  record(name, counters=counters), [build_id_note(words(id))] * bool(id))


def tracefile(path=b"/build/main.c", name=b"main", count=3, branches=()):
    """Of one function on one line. A branch is the counts of its two sides."""
    sides = [(number, side, b"%d" % taken if any(pair) else b"-")
             for number, pair in enumerate(branches) for side, taken in enumerate(pair)]
    return (b"SF:%s\nFN:1,%s\nFNDA:%d,%s\nFNF:1\nFNH:1\nDA:1,%d\n" %
            (path, name, count, name, count) +
            b"".join(b"BRDA:1,%d,%d,%s\n" % (number, 2 * number + side, taken)
                     for number, side, taken in sides) +
            b"BRF:%d\nBRH:%d\nLF:1\nLH:1\nend_of_record\n" %
            (len(sides), sum(taken not in (b"0", b"-") for *_, taken in sides)))


def branch(if_true, if_false, column=2):
    return region(BRANCH, if_true, if_false, at=(0, column, 0, column + 1))


PATHS = {
    "on-windows": (b"C:\\build", b"D:/src/a.c", b"D:/src/a.c"),
    "drive-elsewhere": (b"/build", b"D:\\a.c", b"/build/D:\\a.c"),
    "colon": (b"/build", b"a:b.c", b"/build/a:b.c"),
    "on-a-host": (b"//host/build", b"../../a.c", b"//host/a.c"),
    "two-slashes": (b"//", b"a.c", b"/a.c"),
    "three-slashes": (b"///build", b"a.c", b"/build/a.c"),
    "above-a-relative-folder": (b"build", b"../../a.c", b"../a.c"),
    "with-a-line-break": (b"/", b"a\nDA:9,1\xc2\x85", b"/a\\x0aDA:9,1\\xc2\\x85"),
    "with-accents": (b"/", b"gr\xc3\xb6\xdfe.c", b"/gr\xc3\xb6\xdfe.c"),
}
BRANCHING = program(mapping([region(counter(0)), branch(counter(1), difference(0)),
                             branch(counter(1), counter(1), 4)],
                            expressions=[(counter(0), counter(1))]))
ALWAYS = mapping([region(counter(0)), branch(counter(0), 0), branch(counter(0), counter(0), 4)])
LONG = b"/" + b"folder/" * 12
NEGATIVE = mapping([region(counter(0)), branch(counter(0), difference(0)),
                    branch(difference(0), counter(0), 4)], expressions=[(counter(1), counter(0))])

CASES = [
    *(report(f"drawn-{seed}", draw(seed)[1], [draw(seed)[0]], digest, ignore="coverage.dropped")
      for seed, digest in REPORTS.items()),
    *(report(f"path-{name}", RAN, [program(folder=folder, file=file)], tracefile(path))
      for name, (folder, file, path) in PATHS.items()),
    report("name-like-a-line", profile((b"12,f", HASH, [3, 1]), header=b""),
           [program(name=b"12,f")], tracefile(name=b"12\\x2cf")),
    report("branches", RAN, [BRANCHING], tracefile(branches=[(1, 2), (1, 1)])),
    report("three-programs", b"".join(shard({b"main": HASH}, id, count=id) for id in (1, 2, 3)),
           [program(ALWAYS, counters=1, id=id) for id in (1, 2, 3)],
           tracefile(count=6, branches=[(6, 0), (6, 6)])),
    report("negative-branch", RAN, [program(NEGATIVE, LONG)],
           tracefile(LONG + b"main.c", branches=[(3, 0), (0, 3)]), "coverage.negative", "at ..."),
]

# ---- What llvm-cov would get wrong.


def foreseen(name, data, binaries, rule=None, says="", **options):
    return Case(name, data, rule, says=says, options=options, binaries=binaries)


def member(file, *bodies, counters=2):
    """An object with the functions main and f, or only the first."""
    stored, listed = filenames(b"/build", file), [b"main", b"f"][:len(bodies)]
    return binary(b"".join(function(*each, stored=stored) for each in zip(bodies, listed)),
                  unit(stored), names(*listed),
                  b"".join(record(name, counters=counters) for name in listed), is_object=True)


BOTH = profile((b"main", HASH, [3, 1]), (b"f", HASH, [3, 1]), header=b"")
TEN_LINES = mapping([BODY])
CASES += [
    foreseen("three-mains", RAN,
             [archive(*(member(file, ONE_LINE) for file in (b"a", b"b", b"c")))],
             "coverage.shared-record", "and 1 more"),
    foreseen("two-variants", BOTH, [member(b"a", ONE_LINE, ONE_LINE),
                                    member(b"a", TEN_LINES, TEN_LINES)],
             "coverage.variants", "and 1 more are built"),
    foreseen("two-negative", BOTH, [member(b"a", NEGATIVE, NEGATIVE)], "coverage.negative",
             "and 1 more"),
]
