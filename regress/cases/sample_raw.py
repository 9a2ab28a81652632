"""Raw and compact binary sample profiles, and the pieces that they share with ExtBinary."""
from recipe import ALL_ONES, Case, Field, zero_from
from sample_files import (CLAMP, COUNT_WORDS, FUNCTIONS, NAME_LIST, Body, chain, chain_summary,
                          compact, cutoff, header, made, numbers, profiles, raw, summary,
                          summary_fields)

FILE = raw()
FIRST_FUNCTION = len(FILE) - len(profiles(FUNCTIONS))
COMPACT = compact()
POSITION = Field(COMPACT.index(profiles(FUNCTIONS)) - 8)
REAL = made("llvm8-raw.afdo")


def one(*lines, inlinees=()):
    return raw([Body(0, list(lines), list(inlinees))])


def misstated(index):
    fields = summary_fields(FUNCTIONS)
    fields[index] += 1
    return raw(stated=summary(FUNCTIONS, fields=fields))


def with_cutoff(*first):
    return raw(stated=summary(FUNCTIONS, cutoffs=[first, cutoff(FUNCTIONS, 999999)]))


def nested(depth):
    return raw([], stated=chain_summary(depth)) + chain(depth)


HEADER = [
    Case("plain", FILE, llvm=(8, 23)),
    Case("version-102", raw(version=102), "sample.version", at=9),
    Case("version-104", raw(version=104), "version.newer", at=9),
    Case("version-0", raw(version=0), "version.zero"),
    Case("version-wide", raw(version=2**32 + 103), "sample.number", at=9),
    Case("cut-in-magic", FILE[:8], "file.truncated"),
    Case("cut-in-name", FILE[:FIRST_FUNCTION - 1], "file.truncated", says="names"),
    Case("cut-in-function", FILE[:-1], "file.truncated", says="a number of inlinees"),
    Case("cut-between-functions", FILE[:-len(CLAMP.function())], "file.truncated",
         says="1 of the 2 functions"),
    Case("crlf", one((10, 10), (11, 10)).replace(b"\n", b"\r\n"), "file.crlf"),
    Case("crlf-in-a-name", raw([CLAMP], [b"a\r\nb"])),
    Case("crlf-in-a-longer-name", raw([CLAMP], [b"a\r\nbc"])),
    *(Case(f"zero-tail-{n}", zero_from(REAL, len(REAL) - n), "file.zero-tail")
      for n in range(40, 45)),
]

FUNCTION = [
    Case("no-functions", raw([]), "sample.no-samples"),
    Case("zero-counts", raw([Body(0, [(1, 0)], head=0)]), "sample.no-samples"),
    Case("only-a-head", raw([Body(0)])),
    Case("largest-counts", one((1, ALL_ONES), (2, ALL_ONES))),
    Case("padded-number", FILE[:-1] + b"\x80\x00"),
    Case("endless-number", FILE[:-1] + b"\xff" * 10, "sample.number", says="64 bits"),
    Case("inlinee-count", FILE[:-1] + numbers(2**32), "sample.number", at=len(FILE) - 1),
    Case("function-name", raw([Body(3, [(1, 5)])]), "sample.index", says="name 3"),
    Case("target-name", one((1, 5, (3, 5))), "sample.index"),
    Case("inlinee-name", one(inlinees=[(1, Body(3))]), "sample.index"),
    Case("last-line", one((65535, 5))),
    Case("line", one((65536, 5)), "sample.line"),
    Case("line-wraps", one((2**32 + 1, 5)), "sample.number"),
    Case("call-line", one(inlinees=[(65536, CLAMP)]), "sample.call-line", llvm=(8, 23)),
    Case("repeated-parts", one((1, 5, (1, 2), (1, 3)), (1, 6), inlinees=[(2, CLAMP), (2, CLAMP)])),
    Case("sum-saturates", one((1, ALL_ONES), (1, 1))),
    Case("repeated-function", raw([CLAMP, COUNT_WORDS, CLAMP]), "sample.repeated-function",
         llvm=(18, 23), says="clamp"),
    Case("repeated-name", raw([CLAMP, Body(3, [(2, 1)])], [*NAME_LIST, b"clamp"]),
         "sample.repeated-function"),
    Case("brackets-are-a-name", raw([CLAMP], [b"[a:1 @ b]"])),
    Case("nesting-at-limit", nested(1000)),
    Case("nesting", nested(1001), "limit.nesting"),
    Case("nesting-at-option", nested(3), options={"max_nesting": 3}),
    Case("nesting-past-option", nested(4), "limit.nesting", options={"max_nesting": 3}),
]

SUMMARY = [
    *(Case(f"summary-field-{index}", misstated(index), "sample.summary-mismatch", says=name)
      for index, name in enumerate(["sum", "largest count", "head", "lines", "functions"])),
    Case("summary-without-inlinees", raw(stated=summary([Body(1, COUNT_WORDS.lines), CLAMP]))),
    Case("minimum-too-high", with_cutoff(900000, 5000, 1), "sample.summary-mismatch", says="lower"),
    Case("minimum-too-low", with_cutoff(900000, 100, 3), "sample.summary-mismatch", says="higher"),
    Case("minimum-between", with_cutoff(900000, 899, 2), "sample.summary-mismatch", says="higher"),
    Case("cutoff-lines", with_cutoff(900000, 900, 3), "sample.summary-mismatch", says="3 lines"),
    Case("cutoff-of-nothing", with_cutoff(1, 0, 0)),
    Case("whole-cutoff", raw(stated=summary(FUNCTIONS, [1000000]))),
    Case("cutoff-too-high", raw(stated=summary(FUNCTIONS, [1000001])), "sample.cutoff-order"),
    Case("cutoffs-fall", raw(stated=summary(FUNCTIONS, [999999, 5])), "sample.cutoff-order"),
    Case("last-cutoff", raw(stated=summary(FUNCTIONS, [999998])), "sample.last-cutoff"),
    Case("no-cutoffs", raw(stated=summary(FUNCTIONS, [])), "sample.last-cutoff"),
    Case("cutoff-count", header(0xFF) + numbers(0, 0, 0, 0, 0, 2**31), "file.truncated"),
]

COMPACT_ONLY = [
    Case("compact", COMPACT, llvm=(8, 16)),
    Case("compact-for-17", COMPACT, "llvm.version", options={"llvm": 17}, says="8 to 16"),
    Case("compact-zero-hash", compact(hashes=[5, 0, 6]), "sample.reserved-hash"),
    Case("compact-reserved-hash", compact(hashes=[5, ALL_ONES, 6]), "sample.reserved-hash"),
    Case("compact-position-back", POSITION.set(COMPACT, 9), "sample.section-overlap",
         at=POSITION.offset),
    Case("compact-position-unset", POSITION.set(COMPACT, -2), "file.impossible-size"),
    Case("compact-position-short", POSITION.add(COMPACT, -1), "sample.section-size"),
    Case("compact-cut-in-profiles", COMPACT[:POSITION.offset + 12], "file.truncated"),
    Case("compact-cut-in-offsets", COMPACT[:-1], "file.truncated"),
    Case("compact-trailing", COMPACT + b"x", "file.trailing-bytes", at=len(COMPACT)),
    Case("compact-offset", compact(edit_offsets=lambda rows: [rows[0], (0, 3)]),
         "sample.offset-target"),
    Case("compact-unlisted", compact(edit_offsets=lambda rows: rows[:1]), "sample.offset-entries"),
]

CASES = HEADER + FUNCTION + SUMMARY + COMPACT_ONLY
