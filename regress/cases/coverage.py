"""Coverage mappings, and the data records beside them."""
import zlib

from container_files import archive
from coverage_files import (BODY, BRANCH, FILENAMES, GAP, HASH, MAIN, PLAIN, RECORD, SKIPPED, UNIT,
                            Region, binary, condition, counter, decision, difference, expansion,
                            filenames, function, mapping, names, numbers, old_unit, record, region,
                            total, unit)
from drawn_mappings import draw
from instr_files import indexed
from instr_files import record as indexed_record
from mapping_bombs import chain, conjunction, doubled, ladder, program
from probe_files import HEADER_SIZE, Section
from recipe import NO_RELEASE, Case, Field, changed, corpus

SOUND = binary()
UNIT_AT, RECORD_AT = HEADER_SIZE, HEADER_SIZE + len(UNIT)
MAPPING_AT = RECORD_AT + 28
FIRST_REGION = MAPPING_AT + 4
AND = [decision(3, 2), condition(1, 2, 0), condition(2, 0, 0, 5)]
INTERLEAVED = [decision(3, 2), decision(6, 2), condition(1, 2, 0), condition(1, 2, 0),
               condition(2, 0, 0, 5), condition(2, 0, 0, 5)]
NESTED = [decision(3, 2), condition(1, 2, 0), region(0x28, 6, 2, at=(0, 5, 0, 20)),
          condition(1, 2, 0, 5), condition(2, 0, 0, 9), condition(2, 0, 0, 30)]


def main_with(*regions: Region, version: int = 7) -> bytes:
    return binary(function(mapping([BODY, *regions])), unit(version=version))


def with_files(*files: list[Region]) -> bytes:
    return binary(function(mapping(*files)))


def with_expressions(used: int, *expressions: tuple[int, int]) -> bytes:
    return binary(function(mapping([region(used)], expressions=expressions)))


def with_mcdc(*regions: Region, bitmap: int = 1, version: int = 10) -> bytes:
    return binary(function(mapping([BODY, *regions])),
                  records=record(bitmap=bitmap, version=version),
                  more=[Section(b"__llvm_prf_bits", bytes(bitmap))])


def expanded(depth: int) -> bytes:
    return with_files(*[[expansion(i + 1)] for i in range(depth)], [BODY])


def with_filenames(stored: bytes) -> bytes:
    return binary(function(stored=stored), unit(stored))


def packed(*listed: bytes, extra: int = 0) -> bytes:
    plain = b"".join(numbers(len(name)) + name for name in listed)
    stream = zlib.compress(plain)
    return numbers(len(listed), len(plain) + extra, len(stream)) + stream


def old(version: int, body: bytes = PLAIN, slack: int = 0) -> bytes:
    return binary(b"", old_unit(body, version, slack=slack))


def version_1(address: int, is_object: bool = False) -> bytes:
    return binary(b"", old_unit(PLAIN, 1, address), b"main", b"", is_object=is_object)


def records_alone(records: bytes) -> bytes:
    return binary(b"", b"", names(b"main", b"leaf"), records)


def profile(*records: tuple[bytes, int, list[int]]) -> bytes:
    return b"".join(b"%s\n%d\n%d\n%s\n" % (name, hash, len(counts),
                                           b"".join(b"%d\n" % count for count in counts))
                    for name, hash, counts in records)


def member(body: bytes, file: bytes = b"main.c", hash: int = HASH) -> bytes:
    stored = filenames(b"/build", file)
    return binary(function(body, hash=hash, stored=stored), unit(stored), records=record(hash=hash),
                  is_object=True)


def against(name: str) -> dict[str, str]:
    return {"binary": f"coverage.{name}"}


def with_bitmap(version: int) -> bytes:
    stored: bytes = indexed(version, [(b"main", indexed_record(version, HASH, [5, 0], b"\1"))],
                            summary=(1, 2, 5, 5, 0, 5, 999999, 5, 1))
    return stored


RAN = (b"main", HASH, [1, 2])

CASES = [
    Case("sound", SOUND, llvm=(18, 23)),
    Case("too-new-for-17", SOUND, "llvm.version", options={"llvm": 17}),
    Case("version-1", version_1(0), llvm=(3, 23)),
    Case("version-2", old(2), llvm=(4, 23)),
    Case("version-3", old(3, slack=7), llvm=(6, 23)),
    Case("version-4", main_with(version=4), llvm=(11, 23)),
    Case("versions-6-and-7", binary(units=unit(version=6) + UNIT), llvm=(18, 23)),
    Case("versions-5-and-6", binary(units=unit(filenames(b"a.c"), 5) + unit(version=6)),
         "coverage.no-reader", llvm=NO_RELEASE),
    Case("no-functions", binary(b"")),
    Case("no-data-record", binary(records=b"")),
    Case("placeholder-first", binary(function(mapping([region(0)]), hash=0) + MAIN)),
    Case("two-roots", with_files([BODY], [BODY])),
    Case("whole-lines", main_with(region(SKIPPED, at=(1, 0, 2, 0)))),
    Case("packed-filenames", with_filenames(packed(b"/build", b"main.c"))),
    Case("many-packed-filenames", with_filenames(packed(*[b"a.c"] * 99)), "coverage.no-reader"),

    changed("newer", SOUND, Field(UNIT_AT + 12, 4), 7, "version.newer"),
    Case("newer-later-unit", binary(units=UNIT + unit(version=9)), "version.newer"),
    changed("record-count", SOUND, Field(UNIT_AT, 4), 1, "coverage.unit"),
    changed("mappings-size", SOUND, Field(UNIT_AT + 8, 4), 1, "coverage.unit"),
    changed("filenames-size", SOUND, Field(UNIT_AT + 4, 4), 99, "coverage.overrun",
            at=UNIT_AT + 16),
    Case("no-filenames", with_filenames(filenames()), "coverage.unit", at=UNIT_AT + 16),
    Case("filenames-left-over", with_filenames(b"\1" + FILENAMES[1:]), "coverage.unit"),
    Case("filename-count", with_filenames(b"\3" + FILENAMES[1:]), "coverage.overrun"),
    Case("plain-size", with_filenames(packed(b"/build", b"main.c", extra=1)), "zlib.size"),
    Case("old-mappings-left-over", old(3, slack=8), "coverage.unit"),
    changed("padding", SOUND, Field(RECORD_AT - 1, 1), 1, "file.padding"),
    changed("filenames-hash", SOUND, Field(RECORD_AT + 20), 1, "coverage.dangling-unit"),
    changed("name-hash", SOUND, Field(RECORD_AT), 2**64 - 1, "coverage.dangling-name"),
    Case("name-address", version_1(1), "coverage.dangling-name"),
    Case("unlinked-names", version_1(0, is_object=True), "coverage.unlinked-names"),
    Case("no-names", binary(listed=b"", records=b""), "coverage.no-names"),
    changed("mapping-size", SOUND, Field(RECORD_AT + 8, 4), 99, "coverage.overrun", at=MAPPING_AT),

    Case("cut-mapping", binary(function(PLAIN[:-1])), "coverage.overrun"),
    Case("byte-after-mapping", binary(function(PLAIN + b"\1")), "coverage.odd"),
    Case("no-file", with_files(), "coverage.no-regions", at=MAPPING_AT),
    Case("no-region", with_files([]), "coverage.no-regions"),
    Case("filename-index", binary(function(mapping([BODY], filename=2))), "coverage.index",
         at=MAPPING_AT + 1),
    Case("directory-as-file", binary(function(mapping([BODY], filename=0))), "coverage.odd"),
    Case("wide-column", with_files([region(1, at=(1, 2**32 - 1, 0, 1))]), "coverage.number"),
    Case("unknown-kind", with_files([region(0x18)]), "coverage.region-kind", at=FIRST_REGION),
    Case("branch", main_with(region(BRANCH, 1, 5), version=5)),
    Case("branch-in-version-4", main_with(region(BRANCH, 1, 5), version=4), "coverage.region-kind"),
    Case("gap-in-version-2", old(2, mapping([region(1, at=(1, 1, 0, 2 | GAP))])),
         "coverage.region-kind"),
    Case("skipped-gap", main_with(region(SKIPPED, at=(1, 1, 0, 2 | GAP))), "coverage.region-kind"),
    Case("empty-region", main_with(region(1, at=(1, 5, 0, 5)))),
    Case("backwards", main_with(region(1, at=(1, 5, 0, 4))), "coverage.region-range"),
    Case("last-line", main_with(region(1, at=(2**26 - 1, 1, 0, 4))), "limit.expansion"),
    Case("far-line", main_with(region(1, at=(2**22, 1, 0, 4)))),
    Case("past-last-line", main_with(region(1, at=(2**26, 1, 0, 4))), "coverage.region-range"),
    Case("line-wraps", main_with(region(1, at=(1, 1, 2**32 - 2, 4))), "coverage.region-range"),
    Case("line-0", with_files([region(1, at=(0, 1, 0, 2))]), "coverage.region-range"),
    Case("column-0", with_files([region(1, at=(1, 0, 0, 2))]), "coverage.odd"),
    Case("only-a-branch", with_files([region(BRANCH, 1, 1)]), "coverage.no-regions"),
    Case("expands-to-a-branch", with_files([expansion(1)], [region(BRANCH, 1, 1)])),
    Case("order", main_with(region(1, at=(1, 5, 0, 9)), region(1, at=(0, 4, 0, 9))),
         "coverage.region-order"),

    Case("last-counter", main_with(region(counter(1)))),
    Case("counter", main_with(region(counter(2))), "coverage.counter", says="has only 2"),
    Case("counter-in-expression", with_expressions(total(0), (1, counter(2))), "coverage.counter"),
    Case("counter-in-unused-expression", with_expressions(1, (1, counter(2)))),
    Case("counter-without-record", binary(function(mapping([region(counter(2**29))])), records=b""),
         "coverage.counter"),
    Case("zero-with-id", with_expressions(1, (4, 1)), "coverage.counter"),
    Case("expression-index", with_expressions(total(1), (1, 1)), "coverage.index"),
    Case("expression-is-own-operand", with_expressions(1, (total(0), 1)),
         "coverage.expression-cycle"),
    Case("expression-cycle", with_expressions(total(0), (total(1), 1), (1, total(0))),
         "coverage.expression-cycle"),
    Case("sum-and-difference", with_expressions(total(0), (total(1), difference(1)), (1, 1)),
         "coverage.expression-kind"),
    Case("shared-expressions", binary(function(doubled(20)))),
    Case("doubling-expressions", binary(function(doubled(60))), "coverage.too-slow",
         llvm=NO_RELEASE),

    Case("expansions-at-limit", expanded(8), options={"max_nesting": 8}),
    Case("expansions-too-deep", expanded(9), "limit.nesting", options={"max_nesting": 8}),
    Case("expanded-file-index", with_files([expansion(1)]), "coverage.index", at=FIRST_REGION),
    Case("expands-itself", with_files([expansion(0)]), "coverage.expansion", at=FIRST_REGION),
    Case("expanded-twice", with_files([expansion(1), expansion(1)], [BODY]), "coverage.expansion"),
    Case("expansion-cycle", with_files([BODY], [expansion(2)], [expansion(1)]),
         "coverage.expansion", says="2 of the 3"),
    Case("root-is-not-first", with_files([BODY], [expansion(0)]), "coverage.odd"),

    Case("mcdc", with_mcdc(*AND), llvm=(19, 23)),
    Case("mcdc-of-18", with_mcdc(decision(0, 2), *AND[1:], version=9), llvm=(18, 18)),
    Case("incomplete-of-18", with_mcdc(decision(0, 3), AND[1], version=9),
         "coverage.lost-conditions", llvm=(18, 18)),
    Case("mcdc-of-18-and-19",
         binary(function(mapping([BODY, *AND])) +
                function(mapping([BODY, decision(0, 2), *AND[1:]]), b"leaf"),
                listed=names(b"main", b"leaf"), records=b""), "coverage.no-reader",
         llvm=NO_RELEASE),
    Case("mcdc-interleaved", with_mcdc(*INTERLEAVED), llvm=(19, 22)),
    Case("mcdc-nested", with_mcdc(*NESTED, version=11), llvm=(23, 23)),
    Case("mcdc-in-version-6", main_with(*AND, version=6), "coverage.region-kind"),
    Case("condition-alone", with_mcdc(*AND[1:]), "coverage.decision"),
    Case("condition-missing", with_mcdc(*AND[:2]), "coverage.decision", says="lacks"),
    Case("condition-twice", with_mcdc(*AND[:2], AND[1]), "coverage.decision"),
    Case("condition-0", with_mcdc(*AND[:2], condition(0, 0, 0, 5)), "coverage.decision"),
    Case("condition-outside", with_mcdc(*AND[:2], condition(2, 0, 0, 99)), "coverage.decision"),
    Case("condition-in-other-file",
         binary(function(mapping([BODY, *AND[:2], region(1 << 3 | 4, at=(2, 1, 0, 9))],
                                 [BODY, condition(2, 0, 0, 5)])), records=b""),
         "coverage.decision"),
    Case("condition-count-0", with_mcdc(decision(3, 0)), "coverage.decision"),
    Case("condition-count", with_mcdc(decision(3, 999), *AND[1:]), "coverage.decision"),
    Case("wide-condition", with_mcdc(decision(3, 32767)), "coverage.number"),
    Case("leads-to-first", with_mcdc(*AND[:2], condition(2, 1, 0, 5)), "coverage.condition-graph"),
    Case("leads-nowhere", with_mcdc(*AND[:2], condition(2, 3, 0, 5)), "coverage.condition-graph"),
    Case("condition-cycle", with_mcdc(*AND[:2], condition(2, 2, 0, 5)), "coverage.condition-graph"),
    Case("never-reached", with_mcdc(AND[0], condition(1, 0, 0), AND[2]),
         "coverage.condition-graph"),
    Case("below-bitmap", with_mcdc(decision(2, 2), *AND[1:]), "coverage.bitmap-range"),
    Case("end-of-bitmap", with_mcdc(decision(8, 2), *AND[1:])),
    Case("above-bitmap", with_mcdc(decision(9, 2), *AND[1:]), "coverage.bitmap-range"),
    Case("many-paths", program([mapping([BODY, *ladder(12)])])),
    Case("too-many-paths", program([mapping([BODY, *ladder(31)])]), "coverage.too-slow"),

    Case("most-conditions", program([mapping([BODY, *conjunction(90)])]),
         options={"max_nesting": 9}),
    Case("too-many-conditions", program([mapping([BODY, *conjunction(100)])]), "limit.nesting",
         options={"max_nesting": 9}),
    Case("deep-expression", binary(function(chain(20000)), unit(version=6)), llvm=(13, 23)),
    Case("deeper-expression", binary(function(chain(20001)), unit(version=6)), llvm=(18, 23)),
    Case("shared-expressions-in-all", program([doubled(26)] * 4),
         "limit.expansion"),

    *(Case(f"drawn-{seed}", draw(seed)[0]) for seed in range(8)),

    Case("unused-leaf", binary(MAIN + function(mapping([region(0)]), b"leaf", 0),
                               listed=names(b"main", b"leaf"))),
    Case("leaf-has-not-run", profile(RAN), options=against("unused-leaf")),
    Case("leaf-ran-elsewhere", profile(RAN, (b"leaf", 7, [1])), "coverage.dropped",
         says='"leaf" at /build/main.c:1', options=against("unused-leaf")),
    Case("empty-leaf-ran-elsewhere", profile(RAN, (b"leaf", 0, [1])), "coverage.dropped",
         options=against("unused-leaf")),
    Case("else", with_expressions(difference(0), (counter(0), counter(1)))),
    Case("else-is-zero", profile((b"main", HASH, [2, 2])), options=against("else")),
    Case("else-is-negative", profile(RAN), "coverage.negative", says="main.c:1",
         options=against("else")),
    Case("two-mains", archive(member(PLAIN), member(PLAIN, b"other.c"))),
    Case("one-of-two-mains-ran", profile(RAN), "coverage.shared-record", says="other.c:1",
         options=against("two-mains")),
    Case("neither-main-ran", profile((b"main", HASH, [0, 0])), "instr.all-zero",
         options=against("two-mains")),
    Case("one-build-twice", archive(member(PLAIN), member(PLAIN))),
    Case("one-build-ran", profile(RAN), options=against("one-build-twice")),
    Case("two-builds", archive(member(PLAIN), member(mapping([BODY, region(SKIPPED)])))),
    Case("two-builds-ran", profile(RAN), "coverage.variants", options=against("two-builds")),
    Case("mcdc-with-version-12", with_bitmap(12), options=against("mcdc")),
    Case("mcdc-with-version-11", with_bitmap(11), "coverage.profile-version", says="12 or later",
         options=against("mcdc")),
    Case("mcdc-of-18-with-version-11", with_bitmap(11), options=against("mcdc-of-18")),
    Case("mcdc-of-18-with-version-12", with_bitmap(12), "coverage.profile-version",
         options=against("mcdc-of-18")),

    Case("records-alone", records_alone(RECORD + record(b"leaf")), llvm=NO_RELEASE),
    Case("records-with-padding", records_alone(bytes(64) + RECORD + bytes(64))),
    Case("record-without-name", records_alone(record(b"gone")), "records.unknown", at=HEADER_SIZE),
    Case("record-without-counters", records_alone(record(counters=0)), "records.unknown"),
    Case("record-cut", records_alone(RECORD[:-8]), "records.unknown"),
    Case("mixed-records", corpus("coverage/odd/llvm14+22-gauge.so"), "records.mixed"),

    Case("to-covmapping", SOUND, options={"convert": "coverage-map"}),
    Case("lone-branch-to-version-4", with_files([expansion(1)], [region(BRANCH, 1, 1)]),
         "convert.unrepresentable", options={"convert": "coverage-map", "convert_version": 4}),
    Case("mcdc-to-version-6", with_mcdc(*AND), "convert.unrepresentable", says="MC/DC decisions",
         options={"convert": "coverage-map", "convert_version": 6}),
]
