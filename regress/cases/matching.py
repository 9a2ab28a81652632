"""Instrumentation profiles held against binaries."""
from coverage_files import binary, function, mapping, names, record, region
from instr_files import IR, RAW_MAGIC, chunk
from probe_files import SYMTAB, Section, build_id_note, elf
from recipe import Case, corpus, name_hash, padded, words

SYMBOLS = Section(b".symtab", b"", SYMTAB)
CORRELATED = corpus("instr/made/llvm22-binary-correlated.profraw")
DEBUG_CORRELATED = corpus("instr/made/llvm22-debug-correlated.profraw")


def profile(*functions: tuple[bytes, int, list[int]], header: bytes = b":ir\n") -> bytes:
    return header + b"".join(
        b"%s\n%d\n%d\n%s\n" % (name, hash, len(counts), b"".join(b"%d\n" % n for n in counts))
        for name, hash, counts in functions)


def program(*records: bytes, listed: tuple[bytes, ...] = (b"main", b"a.c;leaf")) -> bytes:
    return binary(b"", b"", names(*listed), b"".join(records))


def shard(hashes: dict[bytes, int], id: int = 0, flags: int = 0, count: int = 1) -> bytes:
    """A raw profile whose functions have one counter each."""
    listed, ids = chunk(list(hashes)) if hashes else b"", words(8, id) if id else b""
    header = words(RAW_MAGIC, 10 | flags, len(ids), len(hashes), 0, len(hashes), 0, 0, 0,
                   len(listed), 1 << 32, 0, 0, 0, 0, 2)
    records = b"".join(words(name_hash(name), hash, (1 << 32) - 56 * index, 0, 0, 0, 1, 0)
                       for index, (name, hash) in enumerate(hashes.items()))
    built: bytes = header + ids + records + words(*[count] * len(hashes)) + padded(listed)
    return built


def mapped(hashes: dict[bytes, int], id: int) -> bytes:
    """A program for coverage that writes such a profile."""
    return binary(b"".join(function(mapping([region(1)]), *item) for item in hashes.items()),
                  records=b"".join(record(*item, 1) for item in hashes.items()),
                  listed=names(*hashes), more=[build_id_note(words(id))])


def counters_alone(like: bytes, extra: int = 0) -> bytes:
    """Has as many counters as a raw profile of version 10."""
    count = int.from_bytes(like[40:48], "little")
    built: bytes = elf(Section(b"__llvm_prf_cnts", bytes(8 * (count + extra))))
    return built


def against(name: str, **options: int | str) -> dict[str, int | str]:
    return {"binary": f"matching.{name}", **options}


MAIN, LEAF = (b"main", 1, [1, 2]), (b"a.c;leaf", 2, [7])
SHARED = {b"open": 1, b"read": 2, b"close": 3}
A, B = {**SHARED, b"a": 4}, {**SHARED, b"b": 5}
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
    Case("same-header-in-library", profile(MAIN, (b"b.c;leaf", 2, [7])),
         options=against("program")),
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

    Case("a", mapped(A, 1)),
    Case("b", mapped(B, 2)),
    Case("shard-of-a", shard(A, 1), options=against("a", max_stale=0)),
    Case("shard-of-b", shard(B, 2), options=against("b")),
    Case("relinked", shard(A, 9), "binary.build-id", options=against("a", max_stale=100)),
    Case("relink-allowed", shard(A, 9), options=against("a", allow_other_builds=1)),
    Case("earlier-a", shard({**A, b"a": 6}, 8), "binary.stale", says="lose 1 of 4 functions",
         options=against("a", allow_other_builds=1, max_stale=25)),
    Case("earlier-b", shard({**B, b"b": 6}, 9), "binary.too-stale",
         options=against("b", allow_other_builds=1, max_stale=24)),
    Case("before-a-was-added", shard(SHARED), "binary.stale", says='is new, such as "a"',
         options=against("a")),
    Case("before-a-was-renamed", profile(*((*item, [1]) for item in B.items()), header=b""),
         "binary.too-stale", says='such as "a"', options=against("a", max_stale=24)),
    Case("library-of-a", shard({b"helper": 1}, 9), "binary.unrelated", says="shares no function",
         options=against("a")),
    Case("appended-library", shard(A, 1) + shard({b"helper": 1, b"open": 1}, 9),
         options=against("a", max_stale=0)),
    Case("appended-earlier-build", shard(A, 1) + shard(A, 9), "binary.build-id", says="also has",
         options=against("a")),
    Case("build-script", shard({b"_ZN18build_script_build4main17h0123456789abcdefE": 1}, 9),
         options=against("a", max_stale=0)),
    Case("no-functions", shard({}, 9), options=against("a", one_of_many=1, max_stale=0, expect=1)),
    Case("other-kind", shard(B, 2, IR), "expect.kind", options=against("a", expect=8)),
    Case("no-counts-of-other-build", shard(A, 9, count=0), "binary.build-id",
         options=against("a", one_of_many=1)),
    Case("no-counts", shard(A, 1, count=0), options=against("a", one_of_many=1)),
    Case("bound-without-records", CORRELATED, "binary.not-measured",
         options=against("counters", max_stale=100, ignore="binary.no-records")),
    Case("rust", program(record(b"_RNvCs66wiixy1mWA_1x1f", 1), record(hash=1),
                         listed=(b"_RNvCs66wiixy1mWA_1x1f", b"main"))),
    Case("other-rust-hashes", profile(MAIN, (b"_RNvCsfJbOdDlxiO_1x1f", 1, [1, 2])),
         "binary.symbol-hashes", options=against("rust")),
    Case("other-rust-crate", profile(MAIN, (b"_RNvCsfJbOdDlxiO_1y1f", 1, [1, 2])),
         options=against("rust")),

    # For the runs of test_run.c.
    Case("main-and-library", shard({**SHARED, b"main": 1}, 3)),
    Case("other-main-and-library", shard({**SHARED, b"main": 2}, 4)),
    Case("a-with-its-own-read", shard({**A, b"read": 9}, 5)),
    Case("plugin-like-a", shard({name: 10 + hash for name, hash in A.items()}, 6)),
    Case("earlier-a-without-id", shard({**A, b"a": 6})),
    Case("b-with-earlier-a", shard(B, 2) + shard({**A, b"a": 6}, 8)),
    Case("correlated", elf(Section(b"__llvm_prf_cnts", bytes(8)), build_id_note(words(7)))),
    Case("object", binary(is_object=True)),
    Case("covmapping", corpus("coverage/kept/llvm22-gauge.covmapping")),
    Case("earlier-a-for-pgo", shard({**A, b"a": 6}, 8, IR)),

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
