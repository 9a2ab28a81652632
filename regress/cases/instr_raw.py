"""Raw instrumentation profiles."""
import zlib

from instr_files import (BYTES, CS, DEBUG_INFO, ENTRIES_ONLY, IR, MEMPROF, RAW_MAGIC, TEMPORAL, Raw,
                         chunk, flagged, kept, made, raw_v1, raw_v2, raw_v10, raw_v11_uniform,
                         value_block)
from recipe import ALL_ONES, Case, Field, changed, overwrite, uleb, words

FILE = made("llvm22-ir.profraw")
R = Raw(FILE)
MCDC = Raw(made("llvm22-mcdc.profraw"))
IN_RANGE = next(i for i in range(5) if MCDC.record(i, "NumBitmapBytes").get(MCDC.data))
VTABLES = Raw(made("llvm22-vtables.profraw"))
CORRELATED = Raw(made("llvm22-debug-correlated.profraw"))
NAMES = [b"main", b"main.c;negate", b"twice", b"in_range", b"copy"]
PACKED = zlib.compress(b"\1".join(NAMES))
V8 = made("llvm14-ir.profraw")
EMPTY_V8 = words(RAW_MAGIC, 8 | IR, 0, 0, 0, 0, 0, 0, 0, 0, 1)
I386 = kept("llvm22-i386-ir.profraw")
CALL_SITE = value_block((0, [[(0x4000, 9)]]))

# The first value block is main's: one call site. The second is copy's: one memory site.
BLOCK_SIZE, KIND_COUNT, KIND, SITE_COUNT = (Field(R.values + at, 4) for at in (0, 4, 8, 12))
SECOND_BLOCK = R.values + BLOCK_SIZE.get(FILE)
FIRST_SIZE, SECOND_SIZE = Field(SECOND_BLOCK + 24), Field(SECOND_BLOCK + 40)
COUNTER = Field(R.counters + 8)


def with_first_block(block):
    return FILE[:R.values] + block + FILE[SECOND_BLOCK:]


def windows(counts):
    """The section starts 7 bytes before the first counter and ends with a marker byte."""
    return bytes(7) + words(*counts) + bytes(1)


def correlated(counters):
    return words(RAW_MAGIC, 10 | IR, 0, 0, 0, len(counters) // 8, *[0] * 9, 2) + counters


HEADER = [
    changed("version-0", FILE, R.version, 0, "version.zero"),
    changed("version-3", FILE, R.version, 3, "version.unreleased"),
    changed("version-6", FILE, R.version, 6, "version.unreleased"),
    changed("version-12", FILE, R.version, 12, "version.newer"),
    Case("unknown-flag", flagged(FILE, 1 << 54), "instr.unknown-flag", at=8, says="bit 54"),
    Case("cs-without-ir", flagged(FILE, CS | IR), "instr.flags", at=8),
    Case("entries-without-bytes", flagged(FILE, ENTRIES_ONLY), "instr.flags", at=8),
    Case("memprof-flag", flagged(FILE, MEMPROF), "instr.flags", at=8),
    Case("flag-after-its-version", flagged(made("llvm13-ir.profraw"), BYTES), "instr.flags"),
    changed("value-kind-last", FILE, R.value_kind_last, 3, "instr.value-kind-last"),
    Case("v4-from-llvm-4", Field(56).set(made("llvm9-fe.profraw"), 0), llvm=(4, 9)),
    changed("record-count-wraps", FILE, R.num_data, 5 + 2**58, "file.impossible-size"),
    changed("counter-count-wraps", FILE, R.num_counters, 7 + 2**61, "file.impossible-size"),
    changed("padding-wraps", FILE, R.padding_before, -8, "file.impossible-size"),
    Case("cut-in-header", FILE[:100], "file.truncated", says="header: 100 bytes present, 128"),
    Case("cut-in-counters", FILE[:R.counters + 20], "file.truncated", at=R.num_counters.offset,
         says="counters: 20 bytes present, 56 needed"),
    Case("cut-in-values", FILE[:R.values + 20], "file.truncated", at=R.values,
         says="value data: 20 bytes present, 56 needed"),
    Case("cut-between-value-blocks", FILE[:SECOND_BLOCK], "file.truncated"),
    changed("padding", FILE, Field(R.vtables - 1, 1), 1, "file.padding", llvm=(19, 22)),
    changed("binary-ids-size", FILE, R.binary_ids_size, 28, "instr.binary-id"),
    changed("binary-id-empty", FILE, Field(128), 0, "instr.binary-id"),
    changed("binary-id-too-long", FILE, Field(128), 25, "instr.binary-id"),
    changed("binary-id-wraps", FILE, Field(128), ALL_ONES, "instr.binary-id"),
    Case("no-functions", words(RAW_MAGIC, 10, *[0] * 13, 2), "instr.no-functions", llvm=(19, 22)),
]

RECORDS = [
    changed("dangling-name", FILE, R.record(2, "NameRef"), 0x1234, "instr.dangling-name"),
    changed("hash-0", FILE, R.record(0, "FuncHash"), 0, None, at=None),
    changed("hash-largest", FILE, R.record(0, "FuncHash"), ALL_ONES - 2, None, at=None),
    changed("hash-deleted-key", FILE, R.record(0, "FuncHash"), ALL_ONES - 1, "instr.reserved-hash",
            says='in function "main"'),
    changed("hash-free-key", FILE, R.record(0, "FuncHash"), ALL_ONES, "instr.reserved-hash"),
    changed("no-counters", FILE, R.record(1, "NumCounters"), 0, "instr.no-counters"),
    Case("only-a-timestamp", raw_v10([(0, 1)], words(1), IR | TEMPORAL), "instr.no-counters"),
    Case("half-a-timestamp", raw_v10([(0, 4)], bytes(8), IR | TEMPORAL | BYTES),
         "instr.no-counters"),
    Case("huge-timestamp", raw_v10([(0, 2)], words(2**60, 1), IR | TEMPORAL)),
    changed("counters-past-the-end", FILE, R.record(4, "NumCounters"), 2, "instr.counter-range"),
    changed("counters-before-the-start", FILE, R.record(0, "CounterPtr"),
            R.counters_delta.get(FILE) - 8, "instr.counter-range", says="from byte -8"),
    Case("sign-extended-delta", Field(84, 4).set(I386, -1), "instr.counters-delta"),
    Case("overlapping-counters", raw_v10([(8, 2), (0, 2), (8, 1)], words(1, 2, 3, 4))),
    Case("misaligned-counters", raw_v10([(4, 1)], words(0, 1)), "instr.counter-alignment"),
    Case("misaligned-v7-rounds-down", Field(88 + 16).add(made("llvm13-ir.profraw"), 3),
         "instr.counter-alignment"),
    Case("windows", R.names_delta.set(raw_v10([(7, 2)], windows([3, 4])), 0x7FF630421001)),
    changed("bitmap-past-the-end", MCDC.data, MCDC.record(IN_RANGE, "NumBitmapBytes"), 99,
            "instr.bitmap-range"),
    changed("bitmap-pointer", MCDC.data, MCDC.record(IN_RANGE, "BitmapPtr"), 2**40,
            "instr.bitmap-range"),
    changed("unused-bitmap-pointer", FILE, R.record(0, "BitmapPtr"), 2**40, None, at=None),
    Case("uniform", raw_v11_uniform(), llvm=(23, 23)),
    changed("uniform-pointer", raw_v11_uniform(), Field(152 + 24), 200, "instr.uniform-range"),
]

COUNTERS = [
    changed("counter-at-the-limit", FILE, COUNTER, 2**56, None, at=None),
    changed("counter-too-large", FILE, COUNTER, 2**56 + 1, "instr.counter-too-large"),
    changed("counter-too-large-v8", V8, Field(88 + 32 + 5 * 48), 2**63, "instr.counter-too-large"),
    changed("counter-large-but-plausible", FILE, COUNTER, 10**13, None, at=None),
    changed("counter-all-32-bits", FILE, COUNTER, 2**32 - 1, None, at=None),
    changed("counter-stack-pointer", FILE, COUNTER, 0x7FFC1A2B3C48, "instr.counter-suspicious",
            says="a pointer"),
    changed("counter-heap-pointer", FILE, COUNTER, 0x5630DD9791D8, "instr.counter-suspicious"),
    changed("counter-small-pointer", FILE, COUNTER, 0x55D0DD9791D8, "instr.counter-suspicious"),
    changed("counter-arm-pointer", FILE, COUNTER, 0xAAAAD1B72040, "instr.counter-suspicious"),
    changed("counter-arm-stack", FILE, COUNTER, 0xFFFFE3C41A70, "instr.counter-suspicious"),
    changed("counter-fill-word", FILE, COUNTER, 0xDEADBEEF, "instr.counter-suspicious",
            says="a fill pattern"),
    changed("counter-memset", FILE, COUNTER, 0x41414141414141, "instr.counter-suspicious"),
    changed("correlated-counter", CORRELATED.data, Field(CORRELATED.counters), 2**57,
            "instr.counter-too-large"),
    Case("correlated-windows", correlated(windows([3, 400])), "instr.no-records"),
    Case("partly-correlated", flagged(FILE, DEBUG_INFO), llvm=(19, 22)),
    Case("partly-correlated-v8", flagged(V8, DEBUG_INFO), "llvm.no-reader"),
]

NAME_CHUNKS = [
    Case("zeros-between-chunks", R.with_names(chunk(NAMES[:2]) + bytes(5) + chunk(NAMES, True))),
    Case("unused-and-repeated-names", R.with_names(chunk(NAMES + [b"\xff\xfe", b"main"]))),
    Case("empty-name", R.with_names(chunk(NAMES + [b""])), "names.empty"),
    Case("empty-packed-name", R.with_names(chunk([b"a", b"", b"b"], True)), "names.empty",
         at=R.names + 2),
    Case("chunk-too-long", R.with_names(chunk(NAMES)[:-1]), "names.chunk", at=R.names),
    Case("chunk-length-cut", R.with_names(chunk(NAMES) + b"\x85"), "names.chunk"),
    Case("chunk-length-overflows", R.with_names(b"\xff" * 10 + chunk(NAMES)), "names.chunk"),
    changed("zlib-checksum", FILE, Field(R.names + 25, 1), 0, "zlib.damaged", at=R.names + 2),
    changed("zlib-longer", FILE, Field(R.names, 1), 17, "zlib.size", says="more than"),
    changed("zlib-shorter", FILE, Field(R.names, 1), 19, "zlib.size", says="inflates to 18"),
    Case("zlib-trailing-bytes", R.with_names(uleb(38) + uleb(len(PACKED) + 2) + PACKED + b"xx"),
         "zlib.size", says="ends after"),
    Case("zlib-claims-a-tebibyte", R.with_names(uleb(2**40) + uleb(len(PACKED)) + PACKED),
         "zlib.size", at=R.names),
]

VALUES = [
    changed("block-size-0", FILE, BLOCK_SIZE, 0, "instr.value-block"),
    changed("block-size-odd", FILE, BLOCK_SIZE, 60, "instr.value-block"),
    changed("block-not-filled", FILE, BLOCK_SIZE, 64, "instr.value-block"),
    changed("block-overrun", FILE, BLOCK_SIZE, 48, "instr.value-block", at=SITE_COUNT.offset),
    changed("more-kinds-than-fit", FILE, KIND_COUNT, 2, "instr.value-block", at=R.values),
    changed("kind-count", FILE, KIND_COUNT, 4, "instr.value-kind"),
    changed("kind", FILE, KIND, 3, "instr.value-kind"),
    Case("kind-twice", with_first_block(value_block((0, [[]]), (0, [[]]))), "instr.value-kind"),
    Case("kinds-descending", with_first_block(value_block((1, []), (0, [[]])))),
    Case("kind-after-its-version", raw_v2(value_block((0, [[]]), (1, []))), "instr.value-kind"),
    changed("site-count", FILE, R.record(0, "CallSites"), 2, "instr.value-sites"),
    changed("sites-of-absent-kind", FILE, R.record(0, "MemorySites"), 1, "instr.value-sites"),
    Case("unknown-targets", with_first_block(value_block((0, [[(8, 1), (16, 1), (0, 2)]])))),
    changed("size-twice", FILE, SECOND_SIZE, FIRST_SIZE.get(FILE), "instr.repeated-size"),
    changed("size-reserved", FILE, FIRST_SIZE, ALL_ONES, "instr.repeated-size"),
    Case("values-missing", FILE[:R.values], "instr.value-data-missing", at=R.values),
    Case("values-missing-before-another", FILE[:R.values] + FILE, "instr.value-data-missing"),
    Case("values-missing-page-padded",
         R.padding_before.set(FILE[:R.counters] + bytes(64) + FILE[R.counters:R.values], 64)
         + bytes(512), "instr.value-data-skipped", llvm=(19, 22)),
    changed("vtable-name", VTABLES.data, Field(VTABLES.vtables), 1, "instr.dangling-name"),
    changed("vtable-empty", VTABLES.data, Field(VTABLES.vtables + 16, 4), 0, "instr.vtable-range"),
    changed("vtable-wraps", VTABLES.data, Field(VTABLES.vtables + 8), ALL_ONES - 8,
            "instr.vtable-range", at=None),
    changed("vtables-overlap", VTABLES.data, Field(VTABLES.vtables + 16, 4), 25,
            "instr.vtable-range", at=VTABLES.vtables + 32),
    Case("vtables-folded", overwrite(VTABLES.data, VTABLES.vtables + 32,
                                     VTABLES.data[VTABLES.vtables + 8:VTABLES.vtables + 16])),
    changed("vtable-without-address", VTABLES.data, Field(VTABLES.vtables + 8), 0, None, at=None),
]

SEVERAL_PROFILES = [
    Case("trailing-zeros", FILE + bytes(4096)),
    Case("zeros-between-profiles", FILE + bytes(16) + FILE),
    Case("trailing-bytes", FILE + b"leftover", "file.trailing-bytes", at=len(FILE)),
    Case("second-magic-cut", FILE + FILE[:3], "file.truncated"),
    Case("mixed-versions", FILE + V8, "instr.mixed-profiles", at=len(FILE) + 8),
    Case("mixed-widths", FILE + I386, "instr.mixed-profiles", at=len(FILE), says="32-bit"),
    Case("mixed-byte-orders", FILE + kept("llvm19-s390x-fe-mcdc.profraw"), "instr.mixed-profiles"),
    Case("mixed-flags", made("llvm22-fe.profraw") + FILE, "instr.mixed-flags", llvm=(19, 22)),
    Case("misaligned-profile", FILE + bytes(4) + FILE, "instr.misaligned-profile",
         at=len(FILE) + 4),
    Case("unpadded-profile", made("llvm14-entry-coverage.profraw") * 2, "instr.unpadded-profile"),
    Case("empty-profile-first", EMPTY_V8 + V8, llvm=(14, 17)),
    Case("empty-profile-between", V8 + EMPTY_V8 + V8, llvm=(16, 17)),
]

OLD_VERSIONS = [
    Case("v1", raw_v1(), llvm=(3, 3)),
    Case("v1-twice", raw_v1() + bytes(4) + raw_v1(b"other")),
    changed("v1-name-pointer", raw_v1(), Field(56 + 16), 0x1FFF, "instr.name-range"),
    changed("v1-name-size", raw_v1(), Field(56, 4), 5, "instr.name-range"),
    changed("v1-empty-name", raw_v1(), Field(56, 4), 0, "names.empty"),
    Case("v2-values", raw_v2(CALL_SITE), llvm=(3, 3)),
    Case("v2-values-size", raw_v2(CALL_SITE + bytes(8)), "instr.value-block", at=64),
]

CASES = HEADER + RECORDS + COUNTERS + NAME_CHUNKS + VALUES + SEVERAL_PROFILES + OLD_VERSIONS
