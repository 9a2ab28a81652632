"""The MemProf section of an indexed profile, with its data-access profile."""
from instr_files import Indexed
from memprof_files import (SECTION, V4, Section, container, data_access, frame, made, old_section,
                           radix, record, shared_stacks)
from recipe import ALL_ONES, Case, Field, changed, words

V0 = Section(made("llvm19-v0.profdata"))
OLDEST = Section(made("llvm15-v0.profdata"))
V2 = Section(made("llvm22-v2.profdata"))
V3 = Section(made("llvm22-v3.profdata"))
SMALL = V4()
SHARED = V4(radix(3, 0, -2, 2, 1, 0), record([0], [3]))

V2_RECORD, V2_FRAME, V2_STACK = V2.item(1), V2.item(3), V2.item(5, key_size=0)
V0_RECORD = V0.item(0)
NO_FRAMES_ID = 0xA6A1F9F5B94913AF  # BLAKE3 of no bytes


def first_reference(data, record_at):
    """Of the first allocation site, or else of the first call site."""
    return record_at + (8 if Field(record_at).get(data) else 16)


def with_data(name, rule=None, at=None, says="", llvm=None, **parts):
    built = V4(data=data_access(**parts))
    offset = None if at is None else built.data_access + at
    return Case(name, built.data, rule, at=offset, says=says, llvm=llvm)


def in_container_14(case):
    return Case(f"{case.name}-in-23", Indexed.version.set(case.data, 14), llvm=(23, 23))


HEADER = [
    Case("smallest", SMALL.data, llvm=(22, 23)),
    changed("version-0", V3.data, V3.header(0), 0, "version.zero"),
    changed("version-5", V3.data, V3.header(0), 5, "version.newer"),
    Case("v0-in-container-13", Indexed.version.set(V0.data, 13), "llvm.no-reader"),
    Case("v0-for-llvm-20", V0.data, "llvm.feature", llvm=(19, 19), options={"llvm": 20}),
    Case("v4-for-llvm-20", made("llvm21-v4.profdata"), "llvm.feature", says="MemProf version 4",
         options={"llvm": 20}),
    Case("densities-in-container-8", Field(OLDEST.start + 32).set(OLDEST.data, 21), llvm=(19, 19)),
    Case("tiny-section", container(b"\3"), "file.impossible-size"),
    Case("cut-in-container-8", OLDEST.data[:-200], "file.truncated"),
    Case("bytes-after-container-8", OLDEST.data + b"x", "memprof.section-offset"),
    changed("section-offset", V3.data, Indexed.memprof_offset, V3.start + 8,
            "instr.section-offset"),
    changed("record-directory", V2.data, V2.header(1), V2.header(1).get(V2.data) + 8,
            "memprof.section-offset", says="but it is at"),
    changed("frame-buckets", V2.data, V2.header(2), 2**40, "memprof.section-offset"),
    changed("frame-directory", V2.data, V2.header(3), 0, "memprof.section-offset"),
    changed("stack-buckets", V2.data, V2.header(4), V2.header(4).get(V2.data) + 2,
            "memprof.section-offset"),
    changed("stack-directory", V2.data, V2.header(5), 2**40, "memprof.section-offset"),
    changed("half-a-frame", V3.data, V3.header(1), V3.header(1).get(V3.data) + 4,
            "memprof.section-offset", says="multiple of 17"),
    changed("half-a-word", V3.data, V3.header(2), V3.header(2).get(V3.data) + 1,
            "memprof.section-offset", says="multiple of 4"),
    changed("arrays-out-of-order", V3.data, V3.header(2), V3.start, "memprof.section-offset"),
    changed("array-past-the-section", V3.data, V3.header(2), len(V3.data),
            "memprof.section-offset"),
    Case("data-access-offset-0", Field(SECTION + 32).set(V4(data=data_access()).data, 0),
         "memprof.section-offset"),
    changed("data-access-offset-early", V4(data=data_access()).data, Field(SECTION + 32), SECTION,
            "memprof.section-offset"),
    Case("schema-tag-0", V4(schema=(0,)).data, "memprof.schema", at=SMALL.frames - 8),
    Case("schema-tag-28", V4(schema=(28,)).data, "memprof.schema"),
    Case("schema-tag-twice", V4(schema=(1, 1)).data, "memprof.schema", at=SMALL.frames),
    changed("schema-count", SMALL.data, Field(SMALL.frames - 16), 28, "memprof.schema"),
    Case("schema-of-another-field", V4(schema=(7,)).data),
    Case("summary-of-5", V4(summary=(1, 0, 0, 0, 0)).data, "memprof.summary", at=SECTION + 40),
    Case("summary-of-7", V4(summary=(1, 0, 0, 0, 0, 0, 9)).data),
    changed("summary-too-long", SMALL.data, Field(SECTION + 40, 4), 1000, "file.impossible-size"),
    Case("cold-and-hot", V4(summary=(1, 1, 1, 0, 0, 0)).data, "memprof.summary"),
    Case("cold-and-hot-wrap", V4(summary=(1, ALL_ONES, 2, 0, 0, 0)).data, "memprof.summary"),
    Case("context-count", V4(summary=(2, 0, 0, 0, 0, 0)).data, "memprof.context-count"),
    Case("one-context-twice", V4(sites=record([0, 0])).data),
    Case("no-records", container(words(3, *[SECTION + 40] * 3, 0, 1, 0, 0)), "memprof.no-records"),
]

TABLES = [
    changed("dangling-call-stack", V2.data, Field(first_reference(V2.data, V2_RECORD)), 0x1234,
            "memprof.dangling-call-stack",
            says=f"in the record of function {Field(V2_RECORD - 8).get(V2.data):#x}"),
    changed("dangling-frame", V2.data, Field(V2_STACK), 0x1234, "memprof.dangling-frame"),
    changed("dangling-inline-frame", V0.data, Field(first_reference(V0.data, V0_RECORD) + 8), 1,
            "memprof.dangling-frame"),
    changed("inline-stack-length", V0.data, Field(first_reference(V0.data, V0_RECORD)), 2**61,
            "memprof.data-size"),
    changed("frame-changed", V2.data, Field(V2_FRAME + 8, 4), 999, "memprof.frame-id",
            at=V2_FRAME - 8),
    changed("frame-flag", V2.data, Field(V2_FRAME + 16, 1), 2, "memprof.boolean"),
    changed("stack-changed", V2.data, Field(V2_STACK),
            Field(V2.item(3, bucket=1) - 8).get(V2.data), "memprof.call-stack-id", at=V2_STACK - 8),
    Case("inline-allocation-without-frames", old_section(1, words(1, 0) + radix(1) + words(0)),
         "memprof.empty-call-stack"),
    Case("listed-allocation-without-frames",
         old_section(2, words(1, NO_FRAMES_ID) + radix(1) + words(0), stack=(NO_FRAMES_ID, b"")),
         "memprof.empty-call-stack"),
    Case("frame-size", old_section(1, frame=(5, frame(7)[:16])), "memprof.data-size",
         says="a frame takes 16"),
    Case("stack-size", old_section(2, stack=(5, bytes(7))), "memprof.data-size",
         says="a call stack takes 7"),
    changed("directory-misaligned-and-lost", Field(SMALL.sites - 34, 2).set(SMALL.data, 9),
            Field(SECTION + 24), SMALL.data_access - 20, "memprof.section-offset",
            says="multiple of 8"),
    changed("key-size", V2.data, Field(V2_RECORD - 24), 16, "table.item-size"),
    changed("record-key", SMALL.data, Field(SMALL.sites - 8), 0x78, "table.key-hash", at=None),
    changed("stack-entry-count", V2.data, Field(V2.header(5).get(V2.data) + 8), 1,
            "table.entry-count"),
    Case("record-too-short", V4(sites=words(0)).data, "memprof.data-size", at=SMALL.sites - 16),
    Case("record-too-long", V4(sites=record([0]) + b"\0").data, "memprof.data-size"),
    changed("site-count", SMALL.data, Field(SMALL.sites + 16), 2**63, "memprof.data-size"),
    Case("callee-count", V4(sites=record([0])[:-8] + words(1) + radix(0) + words(1)).data,
         "memprof.data-size"),
]

RADIX = [
    Case("shared", SHARED.data),
    Case("only-a-jump", V4(radix(1, -3, 2, 0, 1)).data),
    Case("call-without-frames", V4(radix(0, 1, 0), record([1], [0])).data),
    Case("allocation-without-frames", V4(radix(0)).data, "memprof.empty-call-stack",
         at=SMALL.sites),
    Case("deeply-shared", V4(shared_stacks(40)).data),
    changed("index-past-the-end", SMALL.data, Field(SMALL.sites + 8, 4), 3,
            "memprof.dangling-call-stack", says="function 0x77"),
    changed("index-of-a-frame", SMALL.data, Field(SMALL.sites + 8, 4), 1,
            "memprof.dangling-call-stack"),
    changed("frame-index", SMALL.data, SMALL.word(2), 2, "memprof.dangling-frame"),
    Case("array-frame-flag", V4(frames=frame(7) + frame(8, 255)).data, "memprof.boolean",
         at=SMALL.frames + 33),
    changed("negative-length", SMALL.data, SMALL.word(0), -1, "memprof.radix-length"),
    changed("length-past-the-end", SMALL.data, SMALL.word(0), 3, "memprof.radix-length"),
    changed("length-past-the-root", SHARED.data, SHARED.word(0), 4, "memprof.radix-length"),
    changed("length-short-of-the-root", SHARED.data, SHARED.word(0), 2, "memprof.radix-length"),
    changed("jump-to-a-length", SHARED.data, SHARED.word(2), -1, "memprof.radix-jump"),
    changed("jump-past-the-end", SHARED.data, SHARED.word(2), -4, "memprof.radix-jump"),
    changed("jump-by-int-min", SHARED.data, SHARED.word(2), 2**31, "memprof.radix-jump"),
    Case("jump-to-a-jump", V4(radix(1, -2, 1, -2, 1, 0)).data, "memprof.radix-jump",
         at=SMALL.word(1).offset, says="is a jump"),
]

DOTTED = with_data("two-symbols-one-stem", "memprof.duplicate-symbol", says='"a"',
                   strings=[b"a.1", b"a.2"], records=[(0, 0, []), (1, 0, [])])

DATA_ACCESS = [
    with_data("no-data"),
    with_data("sampled-and-cold", strings=[b"a", b""], cold=[b"a"], hashes=[0],
              records=[(0, 0, [0, 1]), (0, 1, [])]),
    with_data("symbol-to-be-cut", llvm=(22, 22), strings=[b"a.1"], records=[(0, 0, [0])]),
    with_data("string-count", "memprof.string-count", 0, strings=[b"a", b"b"], counts=(1, 0)),
    with_data("string-count-wraps", "memprof.string-count", strings=[b"a"], counts=(2, ALL_ONES)),
    with_data("string-twice", "memprof.duplicate-string", 28, strings=[b"a", b"a"]),
    with_data("cold-twice", "memprof.duplicate-string", strings=[b"a"], cold=[b"a", b"a"]),
    with_data("cold-hash-twice", "memprof.duplicate-string", 40, hashes=[4, 4]),
    with_data("cold-hash-reserved", "memprof.reserved-key", 32, hashes=[ALL_ONES]),
    with_data("empty-cold-symbol", "memprof.symbol", strings=[b"a"], cold=[b""]),
    with_data("empty-symbol", "memprof.symbol", strings=[b"a", b""], records=[(1, 0, [])]),
    with_data("symbol-index", "memprof.string-index", 48, strings=[b"a"], cold=[b"a"],
              records=[(1, 0, [])]),
    with_data("file-index", "memprof.string-index", 73, strings=[b"a"], records=[(0, 0, [1])]),
    with_data("literal-flag", "memprof.boolean", 48, records=[(0, 2, [])]),
    with_data("literal-twice", "memprof.duplicate-symbol", 65, records=[(9, 1, []), (9, 1, [])]),
    DOTTED,
    in_container_14(DOTTED),
    Case("data-record-count", V4(data=data_access()[:-8] + words(1)).data, "memprof.data-size"),
    *(Case(f"data-ends-after-{size}", V4(data=data_access([b"a"])[:size]).data,
           "file.impossible-size") for size in (8, 20)),
    Case("data-left-over", V4(data=data_access() + b"\1").data, "memprof.data-size"),
    Case("location-count", V4(data=data_access(records=[(9, 1, [])])[:-8] + words(1)).data,
         "file.impossible-size"),
]

CASES = HEADER + TABLES + RADIX + DATA_ACCESS
