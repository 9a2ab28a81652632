"""Instrumentation profiles held against binaries."""
from coverage_files import binary, function, mapping, names, record, region
from probe_files import SYMTAB, Section, build_id_note, elf
from recipe import Case, corpus

SYMBOLS = Section(b".symtab", b"", SYMTAB)
CORRELATED = corpus("instr/made/llvm22-binary-correlated.profraw")
DEBUG_CORRELATED = corpus("instr/made/llvm22-debug-correlated.profraw")


def profile(*functions: tuple[bytes, int, list[int]], header: bytes = b":ir\n") -> bytes:
    return header + b"".join(
        b"%s\n%d\n%d\n%s\n" % (name, hash, len(counts), b"".join(b"%d\n" % n for n in counts))
        for name, hash, counts in functions)


def program(*records: bytes, listed: tuple[bytes, ...] = (b"main", b"a.c;leaf")) -> bytes:
    return binary(b"", b"", names(*listed), b"".join(records))


def counters_alone(like: bytes, extra: int = 0) -> bytes:
    """Has as many counters as a raw profile of version 10."""
    count = int.from_bytes(like[40:48], "little")
    built: bytes = elf(Section(b"__llvm_prf_cnts", bytes(8 * (count + extra))))
    return built


def against(name: str, **options: int | str) -> dict[str, int | str]:
    return {"binary": f"matching.{name}", **options}


MAIN, LEAF = (b"main", 1, [1, 2]), (b"a.c;leaf", 2, [7])
CASES = [
    Case("program", program(record(hash=1), record(b"a.c;leaf", 2, 1))),
    Case("with-bitmap", program(record(hash=1, bitmap=1), record(b"a.c;leaf", 2, 1))),
    Case("collected", binary(function(mapping([region(5)]), hash=1), records=b"", more=[SYMBOLS])),
    Case("plain", elf(build_id_note(b"\1" * 8)), "probe.no-probes"),
    Case("damaged", binary(function(mapping([]))), "coverage.no-regions"),

    Case("fresh", profile(MAIN, LEAF), options=against("program", max_stale=0)),
    Case("other-hash", profile((b"main", 9, [1, 2]), LEAF), "binary.stale",
         says="1 is stale and 0 absent", options=against("program", max_stale=30)),
    Case("too-stale", profile((b"main", 9, [1, 2]), LEAF), "binary.too-stale",
         says="30.0% of the counts", options=against("program", max_stale=29)),
    Case("hash-differs-in-bit-60", profile((b"main", 1 | 1 << 60, [1, 2]), LEAF), "binary.stale",
         options=against("program")),
    Case("other-counters", profile((b"main", 1, [1]), LEAF), "binary.stale",
         options=against("program")),
    Case("other-bitmap", profile(MAIN, LEAF), "binary.stale", options=against("with-bitmap")),
    Case("main-of-two-programs", profile(MAIN, (b"main", 9, [1]), LEAF),
         options=against("program")),
    Case("second-stage", profile(MAIN, (b"main", 1 << 60, [1]), LEAF, header=b":csir\n"),
         options=against("program", max_stale=0)),
    Case("library-not-given", profile(MAIN, LEAF, (b"more", 3, [1])), options=against("program")),
    Case("absent-past-bound", profile(MAIN, LEAF, (b"more", 3, [1])), "binary.too-stale",
         options=against("program", max_stale=0)),
    Case("other-path", profile(MAIN, (b"src/a.c;leaf", 2, [7])), "binary.source-path",
         says='"src/a.c;leaf"', options=against("program")),
    Case("same-name-in-library", profile(MAIN, LEAF, (b"lib/a.c;leaf", 2, [1])),
         options=against("program")),
    Case("in-coverage-names", program(record(hash=1), record(b"a.c:LEAF2", 2, 1),
                                      listed=(b"main", b"a.c:LEAF2"))),
    Case("other-path-before-colon", profile(MAIN, (b"src/a.c:LEAF2", 2, [7])), "binary.source-path",
         options=against("in-coverage-names")),
    Case("other-program", profile((b"f", 1, [1]), (b"g", 1, [1])), "binary.unrelated",
         options=against("program")),
    Case("not-instrumented", profile(MAIN), "binary.unrelated", says="not instrumented",
         options=against("plain")),
    Case("only-in-mapping", profile(MAIN, header=b""), options=against("collected")),
    Case("too-few-for-mapping", profile((b"main", 1, [1]), header=b""), "binary.stale",
         options=against("collected")),
    Case("stripped", profile(MAIN, LEAF, header=b""), "binary.no-mapping",
         options=against("program")),
    Case("damaged-mapping", profile(MAIN), "binary.unusable", says="coverage.no-regions",
         options=against("damaged")),

    Case("counters", counters_alone(CORRELATED)),
    Case("one-more-counter", counters_alone(CORRELATED, 1)),
    Case("counters-to-debug", counters_alone(DEBUG_CORRELATED)),
    Case("other-counter-count", CORRELATED, "binary.counters", options=against("one-more-counter")),
    Case("records-stripped", CORRELATED, "binary.no-records", options=against("counters")),
    Case("debug-info-stripped", DEBUG_CORRELATED, "binary.no-debug-info",
         options=against("counters-to-debug")),
    Case("convert-debug-info", DEBUG_CORRELATED, "binary.not-attached",
         options=against("counters-to-debug", convert="instr-indexed", from_binaries=1)),
    Case("indexed-memprof", corpus("memprof/made/llvm22-v4.profdata"), "binary.not-compared",
         says="holds no build id", options=against("plain")),
]
