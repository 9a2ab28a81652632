"""Indexed instrumentation profiles."""
from instr_files import (CS, DEBUG_INFO, IR, MEMPROF, TEMPORAL, Indexed, flagged, indexed, made,
                         record, value_block)
from recipe import ALL_ONES, Case, Field, changed, overwrite, words

FILE = made("llvm22-ir.profdata")
X = Indexed(FILE)
BINARY_IDS = X.binary_ids_offset.get(FILE)
TRACED = made("llvm22-temporal.profdata")
TRACES = X.traces_offset.get(TRACED)
VTABLES = made("llvm22-vtables.profdata")
VTABLE_NAMES = X.vtable_names_offset.get(VTABLES)
CS_BIT = 1 << 60


def one(data, version=13, **options):
    """A profile with these records under the name "f"."""
    return indexed(version, [(b"f", data)], **options)


SIMPLE = record(13, 7, [5])
SMALL = Indexed(one(SIMPLE))
# More names than are hashed at once.
CROWD = indexed(13, [(b"name%03d" % i, SIMPLE) for i in range(300)],
                (300, 300, 5, 5, 0, 1500, 999999, 5, 300))
TWO_FIVES = (2, 2, 5, 5, 0, 10, 999999, 5, 2)


HEADER = [
    changed("version-0", FILE, X.version, 0, "version.zero"),
    changed("version-15", FILE, X.version, 15, "version.newer"),
    Case("v1", one(record(1, 7, [5, 3]), 1), llvm=(3, 23)),
    Case("v2", one(record(2, 7, [5]) + record(2, 6, [1, 9]), 2), llvm=(3, 23)),
    Case("unknown-flag", flagged(FILE, 1 << 32), "instr.unknown-flag", at=8),
    Case("cs-without-ir", flagged(made("llvm22-cs.profdata"), IR), "instr.flags", at=8),
    Case("debug-info-flag", flagged(FILE, DEBUG_INFO), "instr.flags", at=8),
    Case("cs-flag-in-v4", Field(8, 4).set(made("llvm9-cs.profdata"), 4),
         "instr.summary-mismatch"),
    Case("memprof-flag-in-v7", flagged(made("llvm14-ir.profdata"), MEMPROF), "instr.flags"),
    Case("temporal-flag-in-v9", flagged(made("llvm16-ir.profdata"), TEMPORAL), "instr.flags"),
    Case("temporal-flag-alone", flagged(FILE, TEMPORAL), "instr.section-offset", at=56),
    Case("cs-flag-alone", flagged(FILE, CS), "instr.summary-fields"),
    changed("unused", FILE, X.unused, 1, "instr.unused-field"),
    changed("memprof-offset-alone", FILE, X.memprof_offset, 600, "instr.unused-field"),
    changed("traces-offset-alone", FILE, X.traces_offset, 600, "instr.unused-field"),
    changed("hash-type", FILE, X.hash_type, 1, "instr.hash-type"),
    changed("hash-offset-past-the-end", FILE, X.hash_offset, 2**32, "instr.section-offset",
            says=f"but it is at {X.hash_offset.get(FILE)}"),
    changed("hash-offset-early", FILE, X.hash_offset, X.hash_offset.get(FILE) - 8,
            "instr.section-offset"),
    changed("hash-offset-in-header", FILE, X.hash_offset, 24, "instr.section-offset"),
    changed("binary-ids-offset", FILE, X.binary_ids_offset, 2**40, "instr.section-offset"),
    changed("vtable-names-offset", FILE, X.vtable_names_offset, BINARY_IDS, "instr.section-offset"),
    Case("trailing-zeros", FILE + bytes(8), "file.trailing-bytes", at=len(FILE)),
    Case("cut-in-summary", FILE[:200], "file.truncated", says="cutoffs: 64 bytes present, 384"),
    Case("cut-in-buckets", FILE[:X.key], "file.truncated", says="function records: 26 bytes"),
    Case("cut-in-directory", FILE[:BINARY_IDS - 8], "file.truncated", says="directory"),
    Case("cut-in-binary-ids", FILE[:BINARY_IDS + 16], "file.truncated", says="binary ids"),
]

SUMMARY = [
    changed("summary-fields", FILE, X.summary_field_count, 2**32, "instr.summary-fields"),
    changed("cutoff-count", FILE, X.cutoff_count, 1000, "file.impossible-size"),
    changed("cutoff-decreases", FILE, X.cutoff(3), 1, "instr.cutoff-order"),
    changed("cutoff-too-large", FILE, X.cutoff(15), 1000001, "instr.cutoff-order"),
    changed("last-cutoff", FILE, X.cutoff(15), 999998, "instr.last-cutoff"),
    Case("cutoff-of-everything", one(SIMPLE, summary=(1, 1, 5, 5, 0, 5, 1000000, 5, 1))),
    Case("no-cutoffs", one(SIMPLE, summary=(1, 1, 5, 5, 0, 5)), "instr.last-cutoff"),
    changed("summary-field", FILE, X.summary_functions, 6, "instr.summary-mismatch"),
    changed("summary-minimum", FILE, X.cutoff(5, 1), 77, "instr.summary-mismatch"),
    changed("summary-counters", FILE, X.cutoff(15, 2), 77, "instr.summary-mismatch"),
    changed("v2-maximum", one(record(2, 7, [5]), 2), X.unused, 6, "instr.summary-mismatch"),
    Case("large-counts", one(record(13, 7, [900, 600, 900, 3]),
                             summary=(1, 4, 900, 900, 900, 2403, 700000, 900, 2, 999999, 3, 4))),
    Case("cs-bit-left-out", one(SIMPLE + record(13, CS_BIT, [9]))),
    Case("cs-bit-counted-by-llvm-8", one(record(5, 7, [5]) + record(5, CS_BIT, [5]), 5,
                                         summary=TWO_FIVES)),
    Case("pseudo-count-left-out", one(SIMPLE + record(13, 8, [ALL_ONES - 1, 9]))),
    Case("all-ones-skipped-by-llvm-13", one(record(7, 7, [5, ALL_ONES]), 7)),
]

TABLE = [
    Case("no-functions", indexed(13, [], summary=(0,) * 6 + (999999, 0, 0)), "instr.no-functions"),
    changed("bucket-count", FILE, X.num_buckets, 7, "table.bucket-count"),
    changed("bucket-count-0", FILE, X.num_buckets, 0, "table.bucket-count"),
    changed("bucket-count-huge", FILE, X.num_buckets, 2**20, "file.impossible-size"),
    changed("entry-count-low", FILE, X.num_entries, 4, "table.entry-count"),
    changed("entry-count-high", FILE, X.num_entries, 6, "table.entry-count"),
    changed("slot-astray", FILE, X.used_slots[1], 2**40, "table.bucket-offset"),
    changed("slot-repeats", FILE, X.used_slots[1], X.first_bucket, "table.bucket-offset"),
    changed("slot-cleared", FILE, X.used_slots[0], 0, "table.bucket-offset"),
    changed("last-slot-cleared", FILE, X.used_slots[-1], 0, "table.bucket-offset"),
    changed("slot-invented", FILE, X.free_slots[-1], X.first_bucket, "table.bucket-offset"),
    changed("empty-bucket", FILE, X.item_count, 0, "table.bucket-size"),
    changed("bucket-overfull", SMALL.data, SMALL.item_count, 2, "table.bucket-size"),
    changed("key-size", FILE, X.key_size, 2**63, "table.item-size"),
    changed("data-size", FILE, X.data_size, 2**20, "table.item-size"),
    changed("stored-hash", FILE, X.item_hash, 8, "table.key-hash"),
    Case("renamed-key", overwrite(FILE, X.key, b"?"), "table.key-hash", at=X.item_hash.offset),
    Case("many-names", CROWD),
    *(Case(f"renamed-key-{i}", CROWD.replace(b"name%03d" % i, b"renamed"), "table.key-hash",
           at=CROWD.index(b"name%03d" % i) - 24) for i in (255, 256, 299)),
    Case("wrong-bucket", one(SIMPLE, buckets=4), "table.wrong-bucket"),
    Case("duplicate-key", indexed(13, [(b"f", SIMPLE), (b"g", SIMPLE), (b"f", SIMPLE)]),
         "table.duplicate-key"),
    Case("empty-name", indexed(13, [(b"", SIMPLE)]), "names.empty"),
    changed("table-padding", SMALL.data, Field(SMALL.num_buckets.offset - 1, 1), 9, "file.padding"),
]

RECORDS = [
    Case("no-records", one(b""), "instr.record-size", at=SMALL.data_size.offset),
    Case("odd-data-size", one(SIMPLE + b"\0"), "instr.record-size", at=SMALL.data_size.offset),
    Case("half-a-record", one(SIMPLE + words(8)), "instr.record-size"),
    Case("no-value-block", one(record(13, 7, [5], values=b"")), "instr.record-size"),
    changed("counter-count", SMALL.data, Field(SMALL.first_record + 8), 2**61 + 1,
            "instr.record-size"),
    changed("bitmap-size", SMALL.data, Field(SMALL.first_record + 24), 8, "instr.record-size"),
    changed("value-block-size", SMALL.data, Field(SMALL.first_record + 32, 4), 16,
            "instr.value-block"),
    Case("no-counters", one(record(13, 7, [])), "instr.no-counters"),
    Case("v1-no-counters", one(record(1, 7, []), 1), "instr.no-counters"),
    changed("reserved-hash", SMALL.data, Field(SMALL.first_record), ALL_ONES,
            "instr.reserved-hash"),
    Case("duplicate-hash", one(SIMPLE + record(13, 1, [5]) + SIMPLE), "instr.duplicate-hash",
         at=SMALL.first_record + 2 * len(SIMPLE)),
    Case("bitmap-byte-255", one(record(13, 7, [5], [255]))),
    Case("bitmap-byte-256", one(record(13, 7, [5], [1, 256])), "instr.bitmap-byte",
         at=SMALL.first_record + 40),
    Case("uniformity", one(record(14, 7, [5], b"\3", b"\xfe"), 14), llvm=(23, 23)),
    Case("uniformity-size", one(record(14, 7, [5], b"", b"\xff\xff"), 14), "instr.uniformity-size"),
    Case("size-twice", one(record(13, 7, [5], values=value_block((1, [[(8, 2), (8, 1)]])))),
         "instr.repeated-size"),
    Case("target-twice", one(record(13, 7, [5], values=value_block((0, [[(0, 2), (0, 1)]]))))),
    Case("vtables-in-v11", flagged(
        one(record(11, 7, [5], values=value_block((2, [[(9, 2)]]))), 11), IR),
         llvm=(19, 23)),
]

TAIL = [
    changed("binary-ids-size", FILE, Field(BINARY_IDS), 28, "instr.binary-id"),
    changed("binary-ids-size-huge", FILE, Field(BINARY_IDS), 4096, "file.impossible-size"),
    changed("binary-id-empty", FILE, Field(BINARY_IDS + 8), 0, "instr.binary-id"),
    changed("vtable-names-zlib", VTABLES, Field(VTABLE_NAMES + 10, 1), 0, "zlib.damaged"),
    changed("stream-size", TRACED, Field(TRACES + 8), 1, "instr.trace-count", at=TRACES),
    changed("sampled-traces", TRACED, Field(TRACES + 8), 500, None, at=None),
    changed("trace-length", TRACED, Field(TRACES + 24), 2**61, "file.impossible-size"),
]

CASES = HEADER + SUMMARY + TABLE + RECORDS + TAIL
