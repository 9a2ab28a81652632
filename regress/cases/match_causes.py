"""Profiles whose history is known, and the cause and remedy that the match must then give."""
from cases.matching import LEAF, MAIN, SYMBOLS, A, B, mapped, profile, program, shard
from container_files import archive, mach_o, universal
from coverage_files import (HASH, binary, function, mapping, names, record, region, sections)
from instr_files import IR, RAW_MAGIC, Indexed, indexed
from instr_files import record as indexed_record
from probe_files import Section, build_id_note, elf
from recipe import Case, corpus, words

FRONT_END, COVERAGE = 4, 8
PLAIN = elf(build_id_note(words(77)))
DAMAGED = function(mapping([]))
CASES = []


def case(name, data, binaries, rule=None, says="", **options):
    CASES.append(Case(name, data, rule, says=says, options=options, binaries=binaries))


def note(id):
    return [build_id_note(words(id))] * bool(id)


def for_pgo(hashes, id=0, more=()):
    """A program without a mapping, whose functions have one counter each."""
    return binary(b"", b"", names(*hashes), b"".join(record(*item, 1) for item in hashes.items()),
                  more=[SYMBOLS, *note(id), *more])


def merged(hashes, *ids, flags=IR):
    """An indexed profile in which each function ran once."""
    count = len(hashes)
    data = indexed(13, [(name, indexed_record(13, hash, [1])) for name, hash in hashes.items()],
                   (count, count, 1, 1, 0, count, 999999, 1, count), flags)
    listed = b"".join(words(8, id) for id in ids)
    return Indexed.vtable_names_offset.add(data[:-16] + words(len(listed)) + listed + words(0),
                                           len(listed))


def text(hashes, header=b":ir\n", count=1):
    return profile(*((*item, [count]) for item in hashes.items()), header=header)


def numbered(prefix, count):
    return {b"%s%d" % (prefix, number): 1 + number for number in range(count)}


# ---- Builds. A is a program, and EDITED the same after an edit.

EDITED, LIBRARY = {**A, b"a": 6}, numbered(b"lib", 6)
OF_A = for_pgo(A, 1)
case("merged", merged(A, 1), [OF_A])
case("merged-of-earlier-link", merged(A, 9), [OF_A], "binary.build-id", hint="--max-stale")
case("merged-within-bound", merged(A, 9), [OF_A], max_stale=0)
case("merged-before-edit", merged(EDITED, 9), [OF_A], "binary.build-id", also="binary.stale")
case("merged-before-removal", merged({**A, b"gone": 9}, 9), [OF_A], "binary.stale", "1 absent",
     max_stale=50)
case("merged-of-two-links", merged(A, 1, 9), [OF_A], "binary.extra-build-id")
case("merged-of-four-links", merged(A, 1, 7, 8, 9), [OF_A], "binary.extra-build-id", "and more")
case("merged-of-three-links", merged(A, 1, 8, 9), [OF_A], "binary.extra-build-id",
     "0800000000000000, 0900000000000000, which")
case("long-build-id", shard(A, 9, IR), [for_pgo(A, more=[build_id_note(b"\xab" * 99)])],
     "binary.build-id", "abab...")
case("shard-before-removal", shard({**A, b"gone": 9}, 9, IR), [OF_A], "binary.build-id")
case("bound-is-no-leave-for-a-shard", shard(EDITED, 9, IR), [OF_A], "binary.build-id", max_stale=99)
case("two-links-allowed", merged(A, 1, 9), [OF_A], allow_other_builds=1)
case("merged-with-library", merged(A | LIBRARY, 1, 9), [OF_A], top_stale=1)
case("library-missing-past-bound", merged(A | LIBRARY, 1, 9), [OF_A], "binary.too-stale",
     max_stale=0, hint="was not given", top_stale=2)
case("library-given", merged(A | LIBRARY, 1, 2), [OF_A, for_pgo(LIBRARY, 2)], max_stale=0)
case("shard-before-edit", shard(EDITED, 9, IR), [OF_A], "binary.build-id", also="binary.stale")
case("shard-of-sibling", shard(B, 2, IR), [OF_A], "binary.build-id", hint="another program")
case("two-functions-added", shard({b"open": 1, b"read": 2}, 0, IR), [OF_A], "binary.stale",
     "2 functions are new")
case("library-without-id", shard(A, 1, IR) + shard(LIBRARY, 2, IR), [OF_A, for_pgo(LIBRARY)],
     max_stale=0)
case("library-relinked", shard(A, 1, IR) + shard(LIBRARY, 9, IR), [OF_A, for_pgo(LIBRARY, 2)],
     "binary.build-id", '"second"')
case("library-rebuilt", shard(A, 1, IR) + shard(LIBRARY | {b"old": 1}, 9, IR),
     [OF_A, for_pgo(LIBRARY | {b"new": 1}, 2)], "binary.build-id", '"second"')
case("other-library-with-an-inline-function",
     shard(A, 1, IR) + shard(numbered(b"other", 6) | {b"lib0": 1}, 9, IR),
     [OF_A, for_pgo(LIBRARY, 2)])
case("two-other-libraries",
     shard(A, 1, IR) + shard({b"x": 1, b"y": 1, b"lib0": 1}, 8, IR) + shard({b"z": 1}, 9, IR),
     [OF_A, for_pgo(LIBRARY, 2)])
case("smaller-program", shard(A | LIBRARY, 0, IR), [for_pgo({b"open": 1}), for_pgo(A | LIBRARY)])
case("few-of-many-ran", text(numbered(b"f", 8) | numbered(b"elsewhere", 9)),
     [for_pgo(numbered(b"f", 17))])

# ---- The profile's program is not given.

STRANGER = {b"open": 1, **numbered(b"g", 4)}
case("one-name-in-common", text(STRANGER), [OF_A], "binary.unrelated", "only 1 name is in both")
case("shard-with-one-name-in-common", shard(STRANGER, 0, IR), [for_pgo(A)], "binary.unrelated")
case("two-names-in-common", text(STRANGER | {b"read": 2}), [for_pgo(A | LIBRARY), PLAIN],
     "binary.unrelated", '2 names are in both; the binary "second" is not instrumented')
case("two-plain-binaries", text(LIBRARY), [OF_A, PLAIN, PLAIN], "binary.unrelated", "any binary")
case("only-plain-binaries", text(LIBRARY), [PLAIN, PLAIN], "binary.unrelated", "the binaries are")
case("pgo-against-coverage", text(LIBRARY), [mapped(A, 1)], "binary.unrelated",
     hint="a build for coverage")
case("coverage-against-pgo", text(LIBRARY, b""), [OF_A], "binary.unrelated", expect=COVERAGE,
     hint="has a coverage mapping")
case("coverage-against-other-coverage", text(LIBRARY, b""), [mapped(A, 1)], "binary.unrelated",
     expect=COVERAGE)

# ---- Names that differ by a path or by hashes.

BUILD_SCRIPT = b"_ZN18build_script_build4main17h0123456789abcdefE"
STATICS = {b"a.c;f": 1, b"a.c;g": 2}
MOVED = {b"src/" + name: hash for name, hash in STATICS.items()}
V0, OTHER_V0 = ({b"_RNvCs%s_1x1%s" % (hash, name): 1 for name in (b"f", b"g.llvm.1")}
                for hash in (b"66wiixy1mWA", b"fJbOdDlxiO"))
case("all-moved", text(MOVED), [for_pgo(STATICS)], "binary.source-path")
case("all-moved-and-rebuilt", shard(MOVED, 9, IR), [for_pgo(STATICS, 1)], "binary.source-path",
     also="binary.build-id")
case("moved-past-bound", text(MOVED | A), [for_pgo(STATICS | A)], "binary.source-path",
     also="binary.too-stale", max_stale=0)
case("moved-by-chance", text(MOVED | LIBRARY), [for_pgo(STATICS)], "binary.unrelated")
case("moved-on-windows", text({b"src\\a.c;f": 1} | A), [for_pgo({b"a.c;f": 1} | A)],
     "binary.source-path")
case("moved-method", text({b"src/a.m;-[A b:]": 1, b"+[A c:]": 1} | A),
     [for_pgo({b"a.m;-[A b:]": 1} | A)], "binary.source-path")
case("all-with-other-hashes", text(OTHER_V0), [for_pgo(V0)], "binary.symbol-hashes",
     also="binary.unrelated")
case("only-like-rust", text({b"_Rx": 1, b"_RNvCs$_1f": 1, b"_ZN1a1bE": 1} | A), [OF_A])
case("earlier-build-script", shard({BUILD_SCRIPT: 1}), [for_pgo({BUILD_SCRIPT: 2})], "binary.stale")
case("only-like-a-build-script",
     shard({b"_ZN13abuild_script_4main17h0123456789abcdefE": 1,
            b"_ZN18build_script_build4init17h0123456789abcdefE": 1}, 9), [OF_A], "binary.unrelated")

# ---- What a coverage report loses.

FOR_COVERAGE = mapped(A, 1)
UNUSED = binary(function(mapping([region(1)]), b"main", 1) +
                function(mapping([region(0)]), b"inline", 0), listed=names(b"main", b"inline"),
                records=record(b"main", 1, 1))
case("two-lost", shard({**A, b"a": 6, b"read": 9}), [FOR_COVERAGE], "binary.stale", "2 of 4",
     max_stale=50)
case("lost-in-two-binaries", shard(EDITED) + shard({**LIBRARY, b"lib0": 9}),
     [mapped(A, 1), mapped(LIBRARY, 2)], "binary.stale", "2 of 10", max_stale=20)
case("absent-is-no-loss", shard({**A, b"gone": 1}), [FOR_COVERAGE], "binary.stale",
     "would lose no function", max_stale=0)
case("absent-is-a-loss-to-a-compiler", shard({**A, b"gone": 1}), [FOR_COVERAGE], "binary.too-stale",
     max_stale=0, expect=FRONT_END)
case("placeholder-is-not-new", shard({b"main": 1}), [UNUSED], max_stale=0)
case("placeholder-has-a-record", profile((b"main", 1, [1]), (b"inline", 0, [0]), header=b""),
     [UNUSED], max_stale=0)
case("placeholder-of-other-program", profile((b"main", 1, [1]), (b"inline", 7, [1]), header=b""),
     [UNUSED], "binary.too-stale", "1 of 2", max_stale=0, also="coverage.dropped")
case("library-missing-from-a-report", merged(EDITED | LIBRARY, 1, 9, flags=0), [FOR_COVERAGE],
     "binary.too-stale", max_stale=0, hint="current", ignore="coverage.dropped")
case("sparse-profile", text({b"open": 1, b"read": 2, b"close": 3}, b""), [FOR_COVERAGE],
     max_stale=0)
case("full-profile-lacks-one", profile((b"open", 1, [1]), (b"read", 2, [0]), (b"close", 3, [1]),
                                       header=b""), [FOR_COVERAGE], "binary.too-stale", max_stale=0)
case("object-is-partly-linked", shard({b"main": HASH}),
     [binary(function(mapping([region(1)])) + function(mapping([region(1)]), b"f"),
             listed=names(b"main", b"f"), records=record(counters=1) + record(b"f", counters=1),
             is_object=True)], max_stale=0)
case("slices-may-differ", profile((b"main", HASH, [1, 1]), header=b""),
     [universal(mach_o(sections(), uuid=b"1" * 16), mach_o(sections(), uuid=b"2" * 16))],
     max_stale=0)
case("library-is-an-archive", profile((b"main", HASH, [1, 1]), header=b""),
     [archive(binary(is_object=True)), archive()], max_stale=0)

STRIPPED = binary(b"", b"", names(*A), b"".join(record(*item, 1) for item in A.items()),
                  more=note(1))
case("stripped-with-its-original", shard(A, 1), [STRIPPED, FOR_COVERAGE])
case("stripped-with-a-library", shard(A, 1) + shard(LIBRARY, 2), [STRIPPED, mapped(LIBRARY, 2)],
     "binary.no-mapping", '"first"')
case("stripped-is-fine-for-a-compiler", shard(A, 1), [STRIPPED], expect=FRONT_END)

# ---- A damaged binary counts only if it is needed.

case("damaged-copy", shard(A, 1), [binary(DAMAGED, more=note(1)), FOR_COVERAGE])
case("damaged-with-the-id", shard(A, 1), [binary(DAMAGED, more=note(1))], "binary.unusable")
case("damaged-with-another-id", shard(A, 1), [binary(DAMAGED, more=note(2)), FOR_COVERAGE])
case("damaged-and-unneeded", profile(MAIN, LEAF),
     [binary(DAMAGED), program(record(hash=1), record(b"a.c;leaf", 2, 1))])
case("damaged-beside-a-smaller-program", shard(A, 0, IR), [for_pgo({b"open": 1}), binary(DAMAGED)],
     "binary.unusable")
case("damaged-and-maybe-relinked", shard(A, 1), [binary(DAMAGED, more=note(2))], "binary.unusable",
     allow_other_builds=1)
case("damaged-other-build", shard(A, 1), [binary(DAMAGED, more=note(2))], "binary.build-id")

# ---- Profiles without functions, and binaries without records.

NO_RECORDS = elf(Section(b"__llvm_prf_cnts", bytes(8)), SYMBOLS, *note(1))
BARE_COUNTERS = words(RAW_MAGIC, 10, 16, 0, 0, 1, *[0] * 4, 1 << 32, *[0] * 4, 2, 8, 1, 5)
case("records-dropped", shard(A, 1), [NO_RECORDS, for_pgo(LIBRARY, 2)])
case("records-dropped-of-other-build", shard(A, 9), [NO_RECORDS, NO_RECORDS], "binary.build-id",
     "none of the 2 binaries")
case("test-program-without-tests", shard({}, 1), [NO_RECORDS], one_of_many=1)
case("runtime-found-no-sections", shard({}, 1), [OF_A], "instr.no-functions", "did not find")
case("no-functions-among-several", shard({}), [OF_A, for_pgo(LIBRARY)], one_of_many=1)
case("no-functions-of-other-build", shard({}, 9), [OF_A], "instr.no-functions",
     also="binary.build-id")
case("memprof-against-plain", corpus("memprof/made/llvm22-with-counts.profdata"), [PLAIN],
     "binary.not-compared")
case("bare-counters", BARE_COUNTERS, [OF_A], "instr.no-records")
