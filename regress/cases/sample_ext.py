"""ExtBinary sample profiles."""
from recipe import ALL_ONES, Case, Field, changed, name_hash, overwrite, words, zero_from
from sample_files import (CLAMP, COMPRESSED, CONTEXTS, COUNT_WORDS, FLAT, FUNCTIONS, METADATA,
                          NAME_LIST, NAMES, OFFSETS, PROFILES, SUMMARY, SYMBOLS, Body, Ext,
                          Section, chain, chain_summary, listed, made, numbers, own, packed,
                          profiles, starts, summary)

BASE = Ext.of()
FILE = BASE.file()
OLD = BASE.without(CONTEXTS)
REAL = made("llvm14-ext.afdo")
ENTRIES = starts(FUNCTIONS)
HASHES = [name_hash(name) for name in NAME_LIST]
PROBES, ATTRIBUTES = own(0), own(1)


def ext(name, file, rule=None, **expected):
    return Case(name, file.file(), rule, **expected)


def entry(name, kind, column, value, rule, **expected):
    return changed(name, FILE, BASE.field(kind, column), value, rule, **expected)


def offsets(*entries):
    return BASE.change(OFFSETS, listed(entries))


def metadata(*values, flags=PROBES, base=BASE):
    return base.change(METADATA, numbers(*values), flags=flags)


def contexts(*frame_lists, flags=own(0), functions=(Body(0, [(1, 5)]), Body(1, [(1, 7)]))):
    table = numbers(len(frame_lists)) + b"".join(map(listed, frame_lists))
    return (Ext.of(functions).change(SUMMARY, flags=own(1)).change(CONTEXTS, table)
            .change(OFFSETS, flags=flags))


def split(inlining=(COUNT_WORDS,), flat=(CLAMP,), offsets_flags=FLAT):
    return Ext(Section(SUMMARY, summary([*inlining, *flat])), BASE[NAMES],
               Section(OFFSETS, listed(starts(inlining))), Section(PROFILES, profiles(inlining)),
               Section(OFFSETS, listed(starts(flat)), offsets_flags),
               Section(PROFILES, profiles(flat), FLAT), Section(METADATA, b""))


def vtables(*sites):
    return Ext.of([Body(0, [(1, 5)], vtables=list(sites))]).change(SUMMARY, flags=own(5))


def nested(depth):
    return (Ext.of([CLAMP]).change(SUMMARY, chain_summary(depth)).change(PROFILES, chain(depth)))


TABLE = [
    ext("plain", BASE, llvm=(14, 23)),
    ext("before-14", OLD, llvm=(10, 23)),
    ext("for-13", BASE, "llvm.feature", options={"llvm": 13}, says="section of contexts"),
    Case("version-104", BASE.file(104), llvm=(23, 23)),
    Case("version-105", BASE.file(105), "version.newer"),
    Case("cut-in-table", FILE[:100], "file.truncated", says="section table"),
    Case("cut-in-profiles", FILE[:-1], "file.truncated", says="profiles"),
    Case("zero-tail", zero_from(REAL, len(REAL) - 60), "file.zero-tail"),
    Case("trailing-bytes", FILE + b"x", "file.trailing-bytes", at=len(FILE)),
    Case("two-files", FILE + FILE, "file.trailing-bytes"),
    Case("unfinished", overwrite(FILE, 18, b"\xff" * 32 * 7), "sample.unfinished", at=18),
    changed("section-count", FILE, Field(10), 2**60, "file.impossible-size"),
    entry("type-above-32-bits", SYMBOLS, "type", 2**32 + 1, "sample.number"),
    entry("offset-past-end", NAMES, "offset", len(FILE) + 1, "sample.section-range"),
    entry("offset-wraps", NAMES, "offset", ALL_ONES, "sample.section-range"),
    entry("empty-past-end", SYMBOLS, "offset", len(FILE) + 1, "sample.section-range"),
    entry("empty-anywhere", SYMBOLS, "offset", 0, None, at=None),
    entry("offset-in-header", SUMMARY, "offset", 18, "sample.section-overlap"),
    entry("overlap", NAMES, "offset", BASE.offset(NAMES) - 1, "sample.section-overlap"),
    entry("gap", NAMES, "offset", BASE.offset(NAMES) + 1, "sample.section-gap"),
    entry("size-past-end", NAMES, "size", len(FILE), "file.impossible-size"),
    entry("size-wraps", PROFILES, "size", ALL_ONES, "file.impossible-size"),
    ext("no-sections", Ext(), "sample.section-missing"),
    ext("no-summary", BASE.without(SUMMARY), "sample.section-missing", says="summary"),
    ext("empty-summary", BASE.change(SUMMARY, b""), "sample.section-missing"),
    ext("cutoffs-fall", BASE.change(SUMMARY, summary(FUNCTIONS, [999999, 5])),
        "sample.cutoff-order"),
    ext("cutoffs-equal", BASE.change(SUMMARY, summary(FUNCTIONS, [999999, 999999]))),
    ext("last-cutoff", BASE.change(SUMMARY, summary(FUNCTIONS, [999998])), "sample.last-cutoff"),
    ext("no-names", BASE.without(NAMES), "sample.section-missing", says="names"),
    ext("no-offsets", BASE.without(OFFSETS), "sample.section-missing", says="offsets"),
    ext("offsets-last", BASE.moved_last(OFFSETS), "sample.section-missing"),
    ext("names-after-offsets", BASE.moved_last(NAMES).moved_last(PROFILES), "sample.section-order"),
    ext("summary-last", BASE.moved_last(SUMMARY), "sample.section-order"),
    ext("names-last", BASE.moved_last(NAMES), "sample.section-order"),
    ext("metadata-first", metadata(0, 7, 0).moved_last(PROFILES), "sample.section-order"),
    ext("second-names", BASE.plus(BASE[NAMES]), "sample.section-order", says="second"),
    ext("no-functions", Ext.of([]), "sample.no-samples"),
]

UNKNOWN = [
    ext("unknown-section", OLD.plus(Section(63, b"later")), "sample.unknown-section",
        llvm=(14, 23)),
    ext("unknown-empty", OLD.plus(Section(63, b"")), "sample.unknown-section", llvm=(10, 23)),
    ext("unknown-compressed", BASE.plus(Section(7, packed(b"later"), COMPRESSED)),
        "sample.unknown-section"),
    ext("unknown-not-inflating", BASE.plus(Section(7, numbers(5, 2, 1, 1), COMPRESSED)),
        "zlib.damaged"),
    entry("unknown-flag", SUMMARY, "flags", own(3), "sample.unknown-flag", llvm=(14, 23)),
    entry("unknown-common-flag", PROFILES, "flags", 4, "sample.unknown-flag"),
    entry("eytzinger-names", NAMES, "flags", own(0) | own(1) | own(3), "sample.feature"),
    entry("eytzinger-offsets", OFFSETS, "flags", own(1), "sample.feature"),
    entry("composite", PROFILES, "type", 33, "sample.feature"),
    ext("hashed-symbols", BASE.change(SYMBOLS, words(5), flags=own(0)), "sample.feature"),
]

CONTENTS = [
    *(ext(f"leftover-{kind}", BASE.change(kind, BASE[kind].data + b"\1"), "sample.section-size")
      for kind in (SUMMARY, NAMES, CONTEXTS, OFFSETS, PROFILES)),
    *(ext(f"short-{kind}", BASE.change(kind, BASE[kind].data[:-1]), "sample.section-size")
      for kind in (SUMMARY, NAMES, OFFSETS, PROFILES)),
    ext("symbols", BASE.change(SYMBOLS, b"b\0a\0b\0")),
    ext("symbol-unterminated", BASE.change(SYMBOLS, b"a\0b"), "sample.section-size"),
    ext("md5", OLD.change(NAMES, numbers(3, *HASHES), flags=own(0)), llvm=(11, 23)),
    ext("md5-fixed", OLD.change(NAMES, b"\3" + words(*HASHES), flags=own(0) | own(1)),
        llvm=(12, 23)),
    ext("md5-short", BASE.change(NAMES, b"\4" + words(*HASHES), flags=own(0) | own(1)),
        "sample.section-size"),
    ext("md5-zero", BASE.change(NAMES, b"\3" + words(0, 5, 6), flags=own(0) | own(1)),
        "sample.reserved-hash"),
    entry("fixed-without-md5", NAMES, "flags", own(1), "sample.flags"),
    entry("flat-names", NAMES, "flags", FLAT, "sample.flags"),
    ext("partial", OLD.change(SUMMARY, flags=own(0)), llvm=(11, 23)),
    ext("vtables", vtables((1, (1, 3), (2, 2)), (2,)), llvm=(22, 23)),
    ext("vtable-twice", vtables((1, (1, 3), (1, 2)))),
    ext("vtable-name", vtables((1, (3, 5))), "sample.index"),
    ext("vtable-line", vtables((65536, (1, 5))), "sample.line"),
    ext("nesting-at-limit", nested(1000)),
    ext("nesting", nested(1001), "limit.nesting"),
]

NAME_TABLE = BASE[NAMES].data

ZLIB = [
    ext("zlib", BASE.compress(NAMES).compress(PROFILES).change(SYMBOLS, flags=COMPRESSED)),
    ext("zlib-damaged", BASE.change(NAMES, packed(NAME_TABLE)[:-1] + b"x", flags=COMPRESSED),
        "zlib.damaged"),
    ext("zlib-packed-size", BASE.change(NAMES, packed(NAME_TABLE) + b"x", flags=COMPRESSED),
        "zlib.size", says="packed size"),
    *(ext(f"zlib-plain-size-{size}", BASE.change(NAMES, packed(NAME_TABLE, size), flags=COMPRESSED),
          "zlib.size") for size in (0, len(NAME_TABLE) - 1, len(NAME_TABLE) + 1, 2**50)),
    ext("zlib-inner-fault", Ext.of([Body(3)]).change(OFFSETS, b"\0").compress(PROFILES),
        "sample.index", at=Ext.of([Body(3)]).change(OFFSETS, b"\0").offset(PROFILES) + 2),
    ext("zlib-limit", BASE.compress(NAMES), "limit.inflated", options={"max_inflated": 10}),
]

OFFSET_TABLE = [
    ext("offsets-in-any-order", offsets(*reversed(ENTRIES))),
    ext("offset-inside", offsets(ENTRIES[0], (0, ENTRIES[1][1] + 1)), "sample.offset-target",
        at=BASE.offset(OFFSETS) + 4, says="clamp"),
    ext("offset-outside", offsets(ENTRIES[0], (0, ALL_ONES)), "sample.offset-target"),
    ext("offsets-swapped", offsets((0, 0), (1, ENTRIES[1][1])), "sample.offset-target",
        says="another function"),
    ext("offset-key", offsets((3, 0)), "sample.index"),
    ext("offset-twice", offsets(*ENTRIES, ENTRIES[0]), "sample.offset-entries"),
    ext("offset-missing", offsets(ENTRIES[0]), "sample.offset-entries", says="clamp"),
    ext("function-twice", Ext.of([CLAMP, CLAMP]), "sample.offset-entries"),
    ext("offsets-without-profiles", BASE.plus(BASE[OFFSETS]), "sample.offset-target"),
    ext("split", split(), llvm=(10, 23)),
    ext("split-after-two", split(inlining=(COUNT_WORDS, Body(2, [(1, 5)], [(2, CLAMP)]))),
        llvm=(12, 23)),
    ext("split-none-flat", split(inlining=FUNCTIONS, flat=()), llvm=(10, 23)),
    ext("split-all-flat", split(inlining=())),
    ext("split-half-flat", split(offsets_flags=0), "sample.flags"),
    ext("split-repeats", split(inlining=(CLAMP,)), "sample.repeated-function", llvm=(18, 23)),
]

CALLED = [(1, 3, 1), (2, 0, 0)]
ALONE = [(1, 0, 0)]

CONTEXT_TABLE = [
    ext("contexts", contexts(ALONE, CALLED), llvm=(14, 23)),
    ext("context-index", contexts(CALLED), "sample.index", says="context 1"),
    ext("context-name", contexts(ALONE, [(3, 0, 0)]), "sample.index", says="name 3"),
    ext("context-empty", contexts(ALONE, []), "sample.context"),
    ext("context-line", contexts(ALONE, [(1, 65536, 0), (2, 0, 0)]), "sample.line"),
    ext("context-too-deep", contexts(ALONE, CALLED[:1] * 1001 + ALONE), "limit.nesting"),
    ext("context-twice", contexts(CALLED, CALLED), "sample.offset-entries"),
    ext("contexts-unordered", contexts(ALONE, CALLED, flags=0), "sample.flags"),
    ext("contexts-unflagged", contexts(ALONE, CALLED).change(SUMMARY, flags=0), "sample.flags"),
    ext("contexts-lost", contexts(ALONE, CALLED).without(CONTEXTS), "sample.section-missing"),
    ext("contexts-sum", contexts(ALONE, CALLED).change(SUMMARY, summary([CLAMP])),
        "sample.summary-mismatch", says="sum"),
    ext("contexts-as-names", Ext.of([CLAMP], [b"[a:1.2 @ b]"]).without(CONTEXTS)
        .change(SUMMARY, flags=own(1)), llvm=(13, 13)),
    ext("contexts-as-names-unflagged", Ext.of([CLAMP], [b"[a:1.2 @ b]"]).without(CONTEXTS),
        llvm=(12, 12)),
    ext("spelled-context-not-closed", Ext.of([CLAMP], [b"[a:1.2 @ b^"]).without(CONTEXTS)
        .change(SUMMARY, flags=own(1)), "sample.context"),
    ext("colon-in-a-spelled-frame", Ext.of([CLAMP], [b"[a:1.2 b]"]).without(CONTEXTS),
        "sample.text-name"),
    ext("spelled-context-ends-in-location", Ext.of([CLAMP], [b"[a:1 @ b:2]"]).without(CONTEXTS),
        "sample.text-name", says="would not find"),
    ext("brackets-in-an-inlinee", Ext.of(names=[b"f", b"g", b"[unknown]"]).without(CONTEXTS),
        llvm=(10, 23)),
]

INLINED = (1, 4, 1, 3, 0, 2)

METADATA_SECTION = [
    ext("metadata", metadata(*INLINED, 9, 0, 0, 8, 0), llvm=(14, 23)),
    ext("metadata-of-12", metadata(1, 400, 0, 800, base=OLD), llvm=(12, 13)),
    ext("metadata-of-13", metadata(1, 400, 0, flags=PROBES | ATTRIBUTES, base=OLD), llvm=(13, 13)),
    ext("attributes-that-13-drops", metadata(1, 400, 1, flags=PROBES | ATTRIBUTES, base=OLD),
        "llvm.no-reader"),
    ext("metadata-of-14-alone", metadata(1, 400, 0, 0, 800, 0, base=OLD), llvm=(14, 23)),
    ext("metadata-of-12-in-14", metadata(0, 800), "sample.section-size"),
    ext("metadata-split", metadata(1, 400, 0, 0, 800, 0, base=split()), llvm=(14, 23)),
    ext("metadata-split-of-12", metadata(1, 400, 0, 800, base=split()), llvm=(12, 13)),
    ext("metadata-no-reader", metadata(0, 800, base=Ext.of([CLAMP]).without(CONTEXTS))
        .change(SUMMARY, flags=own(4)), "llvm.no-reader"),
    ext("metadata-unflagged", metadata(0, 0, flags=0), "sample.flags"),
    ext("metadata-key", metadata(3, 7, 0), "sample.index"),
    ext("metadata-no-function", metadata(2, 7, 0), "sample.metadata", says="skip"),
    ext("metadata-no-inlinee", metadata(1, 4, 1, 9, 0, 2, 9, 0), "sample.metadata", says="inlinee"),
    ext("metadata-twice", metadata(0, 7, 0, 0, 7, 0), "sample.metadata", says="second"),
    ext("attributes-wide", metadata(0, 2**32, 0, flags=ATTRIBUTES), "sample.number"),
    ext("metadata-nesting", metadata(1, 4, *[1, 3, 0, 2, 4] * 1001, 0), "limit.nesting"),
]

CASES = TABLE + UNKNOWN + CONTENTS + ZLIB + OFFSET_TABLE + CONTEXT_TABLE + METADATA_SECTION
