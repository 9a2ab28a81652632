"""What linkers and runtimes of other platforms make of the data records."""
import struct

from cases.faults import fault
from cases.matching import profile, shard
from container_files import coff, elf32, wasm, wasm_section
from coverage_files import MAIN, NAMES, RECORD, UNIT, names, record
from linked_files import HIGHEST_POINTER, PAGE, Chaining, chained_mach_o, pe, pe_address
from probe_files import STRTAB, SYMTAB, Section, build_id_note, elf
from recipe import Case, Field, changed, name_hash, overwrite, padded, uleb, words


def against(name, **options):
    return {"binary": f"platforms.{name}", **options}


def counters_alone(count, bitmap=b"", flags=0):
    """A correlated raw profile of version 10."""
    header = words(0xFF6C70726F667281, 10 | flags, 0, 0, 0, count, 0, len(bitmap),
                   -len(bitmap) % 8, *[0] * 6, 2)
    return header + words(*[1] * count) + padded(bitmap)


# ---- Chained fixups. The records cover all counters, so a wrong address puts one outside them.

FUNCTIONS = [b"f%d" % number for number in range(24)]
RUN = counters_alone(2 * len(FUNCTIONS), b"\1")
NUMBER_BIAS = (2**26 + HIGHEST_POINTER) // 2


def correlated(chaining, gaps=False, **options):
    """Each function has two counters, and the first a bitmap. With `gaps` the records lie apart."""
    wide = chaining.width == 8
    layout, count_at = ("<QQ32xI8xI", 48) if wide else ("<QQ16xI8xI", 32)
    counters = chaining.base + 2 * PAGE
    first = 16 * len(FUNCTIONS) + 8
    records, pointers = b"", {first + 16 + chaining.width: counters + first - 8}
    for number, name in enumerate(FUNCTIONS):
        pointers[first + len(records) + 16] = counters + 16 * number
        if chaining.number == 3:
            pointers[first + len(records) + count_at] = NUMBER_BIAS + 2
        records += struct.pack(layout, name_hash(name), 1, 2, number == 0) + bytes(160 * gaps)
    sections = {b"__llvm_prf_cnts": bytes(first - 8), b"__llvm_prf_bits": b"\0",
                b"__llvm_covdata": records, b"__llvm_covnames": names(*FUNCTIONS)}
    return chained_mach_o(chaining, sections, pointers, **options)


CHAINED = {
    "arm64e": correlated(Chaining(1, unit=8)),
    "arm64e-signed": correlated(Chaining(1, unit=8, signs=True)),
    "64": correlated(Chaining(2)),
    "32": correlated(Chaining(3, width=4)),
    "32-several-chains": correlated(Chaining(3, width=4), gaps=True),
    "32-firmware": correlated(Chaining(5, width=4)),
    "64-offset": correlated(Chaining(6, from_base=True)),
    "arm64e-kernel": correlated(Chaining(7, from_base=True)),
    "arm64e-userland": correlated(Chaining(9, unit=8, from_base=True)),
    "arm64e-firmware": correlated(Chaining(10)),
    "arm64e-userland-24": correlated(Chaining(12, unit=8, from_base=True)),
}
WIDE, SEVERAL = CHAINED["64"], CHAINED["32-several-chains"]
FIXUPS = WIDE.rindex(struct.pack("<II", 0, 32))
ENTRY = FIXUPS + 48
DATA_SEGMENT = WIDE.index(b"__DATA") - 8
FIRST_LINK = 2 * PAGE + Field(ENTRY + 22, 2).get(WIDE)

CASES = [
    *(Case(f"chained-{name}", data) for name, data in CHAINED.items()),
    *(Case(f"run-of-{name}", RUN, options=against(f"chained-{name}")) for name in CHAINED),
    changed("fixups-version", WIDE, Field(FIXUPS, 4), 1, "object.fixups"),
    changed("fixups-of-a-cache", WIDE, Field(ENTRY + 6, 2), 8, "object.fixups"),
    changed("fixups-of-the-future", WIDE, Field(ENTRY + 6, 2), 13, "object.fixups"),
    changed("fixups-segment-count", WIDE, Field(FIXUPS + 32, 4), 999, "object.table", at=FIXUPS),
    changed("fixups-entry-start", WIDE, Field(FIXUPS + 40, 4), 999, "object.table", at=FIXUPS),
    changed("fixups-page-size", WIDE, Field(ENTRY + 4, 2), 0, "object.table", at=ENTRY),
    changed("fixups-page-count", WIDE, Field(ENTRY + 20, 2), 99, "object.table", at=ENTRY),
    changed("fixups-start", WIDE, Field(ENTRY + 22, 2), PAGE - 4, "object.table", at=2 * PAGE),
    changed("fixups-distance", WIDE, Field(FIRST_LINK + 6, 2), 0x7FF8, "object.table", at=2 * PAGE),
    changed("fixups-short-segment", WIDE, Field(DATA_SEGMENT + 48), PAGE, "object.table", at=None,
            says="outside"),
    changed("fixups-list", SEVERAL, Field(SEVERAL.rindex(struct.pack("<II", 0, 32)) + 72, 2),
            0xFFF0, "object.table"),
    changed("fixups-entry-cut", WIDE, Field(FIXUPS + 40, 4), len(WIDE) - FIXUPS - 36,
            "object.table", at=None),
    Case("fixups-cut", WIDE[:-1], "file.truncated"),
    Case("without-bitmaps", Field(2 * PAGE + 16 * len(FUNCTIONS) + 68, 4).set(WIDE, 0)),
    Case("run-with-bitmaps", RUN, "binary.no-bitmaps", options=against("without-bitmaps")),
    Case("imported-counters", overwrite(WIDE, FIRST_LINK + 7, b"\x80")),
    Case("run-of-imported-counters", RUN, "binary.counters", options=against("imported-counters")),
]

# ---- A .dSYM lists the sections of its program, and stores none of them.

CASES += [
    Case("dsym", correlated(Chaining(2), kind=10), "probe.no-probes"),
    Case("only-dsym", RUN, "binary.no-records", says="only a .dSYM", options=against("dsym")),
    Case("dsym-of-plain", chained_mach_o(Chaining(2), {b"__llvm_prf_data": RECORD}, {}, kind=10),
         "probe.no-probes"),
    Case("only-dsym-of-plain", profile((b"main", 1, [1])), "binary.unrelated", says="only a .dSYM",
         options=against("dsym-of-plain")),
    Case("needs-dsym", chained_mach_o(Chaining(2), {b"__llvm_prf_cnts": bytes(16)}, {})),
    Case("ir-without-dsym", counters_alone(2, flags=1 << 56 | 1 << 59), "binary.no-debug-info",
         says="its .dSYM", options=against("needs-dsym")),
    Case("front-end-without-dsym", counters_alone(2), "binary.no-debug-info", says="its .dSYM",
         options=against("needs-dsym")),
]

# ---- Records and bitmaps that are merged into .data, which is the first section.

DATA, COUNTERS = pe_address(0), pe_address(1)
BOTH = b"\0" + names(b"main", b"leaf") + b"\0"


def merged(version=10, counters=COUNTERS + 8, before=b"", count=1):
    """Version 7 has addresses, and the size of version 8."""
    data = before + bytes(64)
    for name, at, own_count in (b"main", 0, 2), (b"leaf", 16, count):
        pointer = counters + at - (DATA + len(data)) * (version > 7)
        data += record(name, 1, own_count, int(version > 8), pointer, max(version, 8))
    own = {b".lprfc": bytes(33)} if counters > COUNTERS else {}
    return pe({b".data": data + bytes(64) + b"last variable", **own, b".lprfn": BOTH})


def with_merged_bitmaps(second=DATA + 10):
    records = (Field(24).set(record(b"main", 1, 2, 1, COUNTERS + 1), DATA + 9) +
               Field(24).set(record(b"leaf", 1, 1, 2, COUNTERS + 17), second))
    return pe({b".data": bytes(16), b".lprfc": bytes(26), b".lprfn": bytes(2), b".lcovd": records,
               b".lcovn": names(b"main", b"leaf")})


PLAIN_RUN = profile((b"main", 1, [1, 2]), (b"leaf", 1, [3]))
MCDC_RUN = b"main\n1\n2\n1\n2\n$1\n1\n\nleaf\n1\n1\n3\n$1\n1\n"
MERGED = {
    "7": merged(7, counters=DATA + 8),
    "8": merged(8, counters=DATA + 8),
    "9": merged(9),
    "10": merged(),
    "11": merged(11),
    "after-a-name-hash": merged(before=words(name_hash(b"main"), 1, 2, 3, 4, 5, 6, 7)),
}

CASES += [
    *(Case(f"merged-{name}", data) for name, data in MERGED.items()),
    *(Case(f"run-of-merged-{name}", PLAIN_RUN if name in "78" else MCDC_RUN,
           options=against(f"merged-{name}", max_stale=0)) for name in MERGED),
    Case("stale-for-merged-8", profile((b"main", 1, [1, 2]), (b"leaf", 9, [3])), "binary.too-stale",
         options=against("merged-8", max_stale=0)),
    Case("merged-without-counters", merged(count=0), "records.unknown", at=0x200 + 128),
    Case("merged-bitmaps", with_merged_bitmaps()),
    Case("run-of-merged-bitmaps", counters_alone(3, b"\1\2\3"), options=against("merged-bitmaps")),
    Case("more-than-merged-bitmaps", counters_alone(3, b"\1\2\3\4"), "binary.counters",
         options=against("merged-bitmaps")),
    fault("msvc-ir.exe"),
    fault("unrelated.profdata", "binary.too-stale", options=against("msvc-ir.exe", max_stale=0)),
]

# ---- The raw version, and the variables of continuous mode.

VERSION = b"__llvm_profile_raw_version"
BIAS = b"__llvm_profile_counter_bias"


def with_symbols(*symbols, value=words(10, 0), long_indexes=b""):
    """Each symbol is a name, a section's number and an offset. Section 1 has `value`."""
    table, strings = bytes(24), b"\0"
    for name, section, offset in symbols:
        table += struct.pack("<IBBHQQ", len(strings), 0x11, 0, section, offset, 8)
        strings += name + b"\0"
    return elf(Section(b".rodata", value), Section(b".strtab", strings, STRTAB),
               Section(b".symtab", table, SYMTAB, link=2), Section(b"__llvm_prf_data", RECORD),
               Section(b"__llvm_prf_names", NAMES), Section(b".symtab_shndx", long_indexes, 18))


def records_of_size(size, second=b"leaf"):
    records = b"".join(words(name_hash(name), 1).ljust(size - 16, b"\0") + words(2, 0)
                       for name in (b"main", second))
    return coff({b"__llvm_prf_data": records, b"__llvm_prf_names": names(b"main", b"leaf")})


NO_FUNCTIONS = counters_alone(0)

CASES += [
    fault("raw-12.o", "version.newer", says="raw version 12"),
    Case("version-11", with_symbols((VERSION, 1, 0), value=words(11))),
    Case("version-12", with_symbols((VERSION, 1, 8), value=words(0, 12)), "version.newer", at=72),
    Case("version-of-a-longer-name", with_symbols((VERSION + b"2", 1, 0), value=words(12))),
    Case("version-in-a-far-section", with_symbols((VERSION, 0xFFFF, 0), value=words(12),
                                                  long_indexes=struct.pack("<2I", 0, 1)),
         "version.newer"),
    Case("version-past-its-section", with_symbols((VERSION, 1, 1), value=words(12 << 8))),
    Case("version-in-wasm", wasm({}, {b".rodata." + VERSION: words(12), b"__llvm_prf_cnts": b"1"}),
         "version.newer"),
    Case("longer-records", records_of_size(80), "version.newer", says="80 bytes"),
    Case("longer-records-with-a-bad-name", records_of_size(80, b"gone"), "records.unknown"),

    Case("not-continuous", with_symbols((BIAS, 1, 8), (BIAS + b"_default", 1, 8))),
    Case("empty-file", b"", "file.empty", says="%c", options=against("not-continuous")),
    Case("sections-not-found", NO_FUNCTIONS, "instr.no-functions", says="did not find its sections",
         options=against("not-continuous")),
]


def empty_file(name, binary):
    """The binary does not show that it was built without continuous mode."""
    return Case(f"empty-file-of-{name}", b"", "file.empty", options={"hint": "--allow-empty"},
                binaries=[binary])


def coff_with(*symbols, **options):
    return coff({b".rdata": words(12), b"__llvm_covmap": UNIT, b"__llvm_covfun": MAIN,
                 b"__llvm_prf_names": NAMES}, symbols=symbols, **options)


CASES += [
    empty_file("continuous", with_symbols((BIAS, 1, 0), (BIAS + b"_default", 1, 8))),
    empty_file("bias-elsewhere", with_symbols((BIAS, 4, 8), (BIAS + b"_default", 1, 8))),
    empty_file("bias-alone", with_symbols((BIAS, 1, 0))),
    empty_file("continuous-object", Field(16, 2).set(with_symbols((BIAS, 1, 0)), 1)),
    Case("empty-file-without-bias", b"", "file.empty", says="%c",
         binaries=[with_symbols((BIAS + b"_default", 1, 8))]),
    Case("version-is-absolute", with_symbols((VERSION, 0xFFF1, 0), value=words(12))),
    Case("version-in-no-section", with_symbols((VERSION, 99, 0), value=words(12))),
    Case("version-in-a-small-section", with_symbols((VERSION, 1, 0), value=b"\x0c")),
    Case("version-in-coff", coff_with((b"undefined", 0, 0), (VERSION, 1, 0)), "version.newer"),
    Case("version-in-big-coff", coff_with((VERSION, 1, 0), big=True), "version.newer"),
    Case("version-on-x86", coff_with((b"_" + VERSION, 1, 0), machine=0x14C), "version.newer"),
    Case("other-symbol-on-x86", coff_with((b"." + VERSION, 1, 0), machine=0x14C)),
]

# ---- The build id of a PE image is the GUID in its CodeView record.


def with_codeview(start=b"RSDS", at=0x200 + 3 * 28):
    entries = b"".join(struct.pack("<12xI8xI", kind, at) for kind in (13, 2, 2))
    marked = bytes(64) + record(hash=1, counters=1) + bytes(64)
    return pe({b".rdata": entries + start + words(1, 2), b".lprfd": marked,
               b".lprfn": b"\0" + NAMES + b"\0"}, debug_entries=3)


def run_with_guid(*guid):
    data = shard({b"main": 1}, 1, 1 << 56)
    return Field(16).set(data[:128] + words(16, *guid) + data[144:], 24)


CASES += [
    Case("same-guid", run_with_guid(1, 2), binaries=[with_codeview()]),
    Case("other-guid", run_with_guid(1, 3), "binary.build-id", binaries=[with_codeview()]),
    Case("older-codeview", run_with_guid(1, 3), binaries=[with_codeview(b"NB10")]),
]

# ---- Records as the compilers for small processors lay them out.


def for_machine(machine, pointer):
    """Fields are aligned to two bytes there."""
    records = b"".join(padded(words(name_hash(name), 1) + bytes(4 * pointer) +
                              struct.pack("<I6xI", count, 0))
                       for name, count in ((b"main", 2), (b"leaf", 1)))
    return Field(18, 2).set(elf32({b"__llvm_prf_data": records,
                                   b"__llvm_prf_names": names(b"main", b"leaf")}), machine)


CASES += [Case(f"run-on-{name}", PLAIN_RUN, options={"max_stale": 0}, binaries=[for_machine(*kind)])
          for name, kind in {"avr": (83, 2), "msp430": (105, 2), "68k": (4, 4)}.items()]

# ---- Which of several binaries wrote a profile that has only counters.


def counting(*functions, id=0, records=True):
    """A function is a name, a hash and the place of its one counter."""
    own = [Section(b"__llvm_covdata", b"".join(record(name, hash, 1, 0, 8 * place)
                                               for name, hash, place in functions)),
           Section(b"__llvm_covnames", names(*(name for name, *_ in functions)))]
    return elf(Section(b"__llvm_prf_cnts", bytes(8 * len(functions))), *own * records,
               *[build_id_note(words(id))] * bool(id))


def with_id(run, id):
    return Field(16).set(run[:128] + words(8, id) + run[128:], 16)


def rivals(name, other, rule="binary.counters"):
    return Case(f"rival-{name}", counters_alone(2), rule, says="several" * bool(rule),
                options={"ignore": "binary.no-build-id"}, binaries=[counting(F, G, id=1), other])


F, G = (b"f", 1, 0), (b"g", 1, 1)
CASES += [
    rivals("relinked", counting(F, G, id=2), None),
    rivals("stripped-copy", counting(F, G, id=1, records=False), None),
    rivals("stripped-without-id", counting(F, G, records=False), None),
    rivals("stripped-stranger", counting(F, G, id=2, records=False)),
    rivals("renamed", counting(F, (b"h", 1, 1), id=2)),
    rivals("edited", counting(F, (b"g", 2, 1), id=2)),
    rivals("reordered", counting((b"f", 1, 1), (b"g", 1, 0), id=2)),
    rivals("smaller", counting(F, id=2), None),
    rivals("with-its-own-records", elf(Section(b"__llvm_prf_cnts", bytes(16)),
                                       Section(b"__llvm_prf_data", RECORD),
                                       Section(b"__llvm_prf_names", NAMES)), None),
    Case("rival-slice", RUN, "binary.counters", options={"hint": "lipo"}, binaries=[
        WIDE, correlated(Chaining(2), uuid=bytes(15) + b"1").replace(
            words(name_hash(b"f0"), 1), words(name_hash(b"f0"), 2))]),
    Case("program-with-its-dsym", RUN, binaries=[CHAINED["64"], correlated(Chaining(2), kind=10)]),
    Case("counters-of-a-third", with_id(counters_alone(2), 9), "binary.build-id",
         says="none of the 2", binaries=[counting(F, G, id=1), counting(F, G, id=2)]),
    Case("rival-with-another-id", with_id(counters_alone(2), 9),
         options={"ignore": "binary.no-build-id"}, binaries=[counting(F, G), counting(G, F, id=2)]),
    Case("counters-after-a-library", shard({b"lib": 1}) + counters_alone(2),
         options={"convert": "instr-indexed", "from_binaries": 1}, binaries=[counting(F, G)]),
    Case("records-are-damaged", counters_alone(2), "binary.unusable",
         binaries=[counting(F, G).replace(b"f\1g", b"f\1h")]),
]

# ---- A WebAssembly module with threads, where only the memory shows the size of a pointer.


NARROW_RECORD = struct.pack("<QQ16xI12x", name_hash(b"main"), 1, 2)


def with_memory(section, record=RECORD):
    module = wasm({}, {b"__llvm_prf_data": record * 2, b"__llvm_prf_names": NAMES}, passive=True)
    return module[:8] + section + module[8:]


def imports(*entries):
    return wasm_section(2, uleb(len(entries)) + b"".join(b"\3env\1x" + entry for entry in entries))


SHARED_64 = b"\7\1\2"

CASES += [
    Case("wasm64", with_memory(wasm_section(5, b"\1" + SHARED_64))),
    Case("wasm64-import", with_memory(imports(b"\0\x81\1", b"\1\x70\1\1\x81\1", b"\1\x63\x70\0\1",
                                              b"\3\x7e\1", b"\4\0\5", b"\2" + SHARED_64))),
    Case("wasm64-page-size", with_memory(imports(b"\3\x64\x70\0", b"\2\x0f\1\2\x10"))),
    Case("wasm-long-memory", with_memory(wasm_section(5, b"\1" + SHARED_64 + b"\0")),
         "object.table", says="a memory"),
    Case("wasm32-import", with_memory(imports(b"\2\3\1\2"), NARROW_RECORD)),
    Case("wasm-unknown-import", with_memory(imports(b"\x09", b"\2" + SHARED_64), NARROW_RECORD),
         "object.table"),
]

# ---- An archive may hold no object at all.

CASES += [
    Case("counters-against-empty-archive", counters_alone(2), "binary.counters",
         says="no binary has any", options={"binary": "containers.archive-empty"}),
]
