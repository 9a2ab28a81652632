"""AutoFDO profiles in GCC's format."""
from recipe import ALL_ONES, Case, Field, changed, overwrite, zero_from
from sample_files import (CLAMP, COUNT_WORDS, GCOV_MODULES, GCOV_TRAILER, GCOV_WORKING_SET, Body,
                          gcov, gcov_section, kept, u32)

FILE = gcov()
FUNCTIONS_TAG = FILE.index(u32(0xAC000000))
TRAILER = len(FILE) - len(GCOV_TRAILER)
FIRST_NAME = FILE.index(b"clamp")


def third(*functions, **options):
    """Version 3, where name 0 is reserved."""
    return gcov(functions or [Body(1, [(4, 50, (2, 50))], [(3, Body(2, [(2, 100)]))])],
                [b"", b"count_words", b"skip"], 3, **options)


def word(offset):
    return Field(offset, 4)


def nested(depth):
    body = Body(0, [(1, 1)])
    for _ in range(depth):
        body = Body(0, [(1, 1)], [(2, body)])
    return gcov([body])


CASES = [
    Case("plain", FILE, llvm=(8, 23)),
    *(Case(f"version-{version}", gcov(version=version), llvm=(1, 0)) for version in (1, 2)),
    Case("version-3", third(), llvm=(1, 0)),
    Case("version-2-for-llvm", gcov(version=2), "llvm.version", options={"llvm": 22}, says="GCC"),
    Case("version-4", gcov(version=4), "sample.version", at=4),
    changed("stamp", FILE, word(8), 1, "sample.gcov-field"),
    changed("stamp-high", FILE, word(8), 256, "file.padding", at=9),
    Case("gcda-407", b"adcg*704" + u32(0x1234, 0x01000000), "file.gcov"),

    Case("cut-in-header", FILE[:10], "file.truncated"),
    Case("cut-in-functions", FILE[:TRAILER - 1], "file.truncated"),
    Case("cut-before-trailer", FILE[:TRAILER], "file.truncated", says="modules"),
    Case("cut-in-working-set", FILE[:-1], "file.truncated", says="1535 bytes present"),
    Case("zero-tail", zero_from(FILE, TRAILER - 40), "file.zero-tail"),
    Case("trailing-bytes", FILE + b"x", "file.trailing-bytes"),
    changed("functions-tag", FILE, word(FUNCTIONS_TAG), 0xAB000000, "sample.gcov-field"),
    changed("modules-tag", FILE, word(TRAILER), 0xAF000000, "sample.gcov-field"),
    changed("functions-length", FILE, word(FUNCTIONS_TAG + 4), 1, "sample.gcov-length"),
    Case("modules", gcov(trailer=gcov_section(0xAE000000, u32(1, 1, 0x61, *[0] * 10))
                         + GCOV_WORKING_SET)),
    Case("working-set-stub", gcov(version=2, trailer=GCOV_MODULES + u32(0xAF000000, 4, 0))),

    changed("string-of-no-words", FILE, word(FIRST_NAME - 4), 0, "sample.gcov-string"),
    changed("string-too-short", FILE, word(FIRST_NAME - 4), 1, "sample.gcov-string"),
    changed("string-too-long", FILE, word(FIRST_NAME - 4), 3, "sample.gcov-string"),
    Case("string-padding", overwrite(FILE, FIRST_NAME + 7, b"x"), "file.padding"),
    Case("words-in-version-2", word(4).set(kept("autofdo019-gcov-407.afdo"), 2),
         "sample.gcov-string", says="padded to words"),
    Case("no-source", third(source=2**32 - 1)),
    Case("source-index", third(source=1), "sample.index", says="source 1"),
    Case("version-3-function-0", third(CLAMP), "sample.gcov-name", says="function has"),
    Case("version-3-inlinee-0", third(Body(1, [], [(1, CLAMP)])), "sample.gcov-name",
         says="inlinee has"),
    Case("version-3-target-0", third(Body(1, [(1, 5, (0, 5))]))),
    Case("version-3-alias", third(*[Body(1, [(1, 5)])] * 2), "sample.gcov-name", says="second"),

    Case("function-name", gcov([Body(3)]), "sample.index"),
    Case("target-name", gcov([Body(0, [(1, 5, (2**32, 5))])]), "sample.index"),
    changed("target-kind", FILE, word(FILE.index(u32(7), FUNCTIONS_TAG)), 4, "sample.gcov-field"),
    Case("no-functions", gcov([]), "sample.no-samples"),
    Case("alias", gcov([COUNT_WORDS, CLAMP, Body(1, [(9, 9)], [(8, CLAMP)])]), llvm=(8, 23)),
    Case("alias-of-empty", gcov([Body(0, [(1, 0, (1, 4))]), CLAMP])),
    Case("unnamed-inlinee", gcov([Body(1, [], [(1, CLAMP)])], [b"", b"f"])),
    Case("totals-saturate", gcov([Body(0, [(1, ALL_ONES)], [(1, COUNT_WORDS)])])),
    Case("nesting-at-option", nested(3), options={"max_nesting": 3}),
    Case("nesting-past-option", nested(4), "limit.nesting", options={"max_nesting": 3}),
]
