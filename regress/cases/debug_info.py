"""Raw MemProf dumps and correlated profiles, held against programs with DWARF."""
import struct
import zlib

from dwarf_files import (ABBREVIATIONS, CODE, CODE_SIZE, FIRST_CHILD, LEAF, MAIN, ONE_ROW,
                         abbreviation, counters, debug_sections, entry, framed_unit, function,
                         inlined, line_table, linked, unit)
from memprof_files import dump, mib, old_dump
from probe_files import HEADER_SIZE, Section, elf
from recipe import Case, Field, corpus, words

CORRELATED = corpus("instr/made/llvm22-debug-correlated.profraw")
COUNT = Field(40).get(CORRELATED)
COUNTERS = Section(b"__llvm_prf_cnts", bytes(8 * COUNT))
SOUND = linked(*debug_sections())
SKELETON = framed_unit(entry("skeleton", b"/etc/passwd", CODE, CODE_SIZE))
DAMAGED, REFUSED, UNREAD = "dwarf.damaged", "binary.not-symbolised", "binary.debug-info-unread"
CASES: list[Case] = []


def pair(name: str, program: bytes, rule: str | None = None, says: str = "",
         profile: bytes = dump(), **options: int | str) -> None:
    """The program, which is a case too, and a profile against it."""
    own_rule = None if b"__llvm_prf_cnts" in program else "probe.no-probes"
    if "convert" in options:
        options["from_binaries"] = 1
    CASES.extend([Case(f"{name}.elf", program, own_rule),
                  Case(name, profile, rule, says=says,
                       options={"binary": f"debug_info.{name}.elf", **options})])


def with_info(info: bytes, *more: Section) -> bytes:
    return linked(*debug_sections(info), *more)


def with_lines(lines: bytes) -> bytes:
    return linked(*debug_sections(lines=lines))


def compressed(method: int, stream: bytes) -> bytes:
    info = Section(b".debug_info", words(method, len(MAIN), 1) + stream, flags=0x800)
    return linked(info, *debug_sections()[1:])


def nested(depth: int) -> bytes:
    inner = b""
    for _ in range(depth):
        inner = inlined(FIRST_CHILD, inner)
    return with_info(unit(LEAF, function(b"main", inner)))


def sized(stack_id: int, size: int) -> bytes:
    return bytes(Field(36).set(mib(stack_id), size))


pair("sound", SOUND)
pair("to-indexed", SOUND, convert="instr-indexed")
pair("to-yaml", SOUND, convert="memprof-yaml")
pair("for-llvm-17", SOUND, convert="instr-indexed", convert_llvm=17)
pair("histogram", SOUND, "convert.histograms", profile=dump([mib(1, [3])]), convert="instr-indexed")
pair("zlib", compressed(1, zlib.compress(MAIN)))
# One frame with one block that is stored as it is.
pair("zstd", compressed(2, b"\x28\xb5\x2f\xfd\x20" + bytes([len(MAIN)]) +
                        (len(MAIN) << 3 | 1).to_bytes(3, "little") + MAIN))
pair("bad-zstd", compressed(2, MAIN), "binary.unusable", "zstd stream is damaged")
pair("no-lines-for-file", with_lines(line_table(b"\4\7" + ONE_ROW)))

pair("old", SOUND, "binary.no-build-id", "taken to be", old_dump(2))
pair("old-and-moved", SOUND, profile=old_dump(1, 0x555500000000), convert="instr-indexed")
pair("old-of-another", SOUND, "binary.segment", "does not fit", old_dump(2, 0x500000))

pair("stripped", linked(), REFUSED, "no debug information")
pair("zdebug", linked(Section(b".zdebug_info", b"ZLIB")), REFUSED, "LLVM does not read")
pair("arm", Field(18, 2).set(SOUND, 183), REFUSED, "x86")
pair("two-segments", linked(*debug_sections(), code_segments=2), REFUSED, "one executable segment")
pair("no-functions", with_info(unit(LEAF)), REFUSED, "none of the dump's addresses")
pair("only-runtime", with_lines(line_table(file=b"rt/memprof_new_delete.cpp")), REFUSED, "none of")
pair("mostly-elsewhere", SOUND, "binary.mostly-dropped", "2 of 3 allocation contexts, with 80.0%",
     dump([sized(1, 20), sized(2, 40), sized(3, 40)], [(1, 0x401100), (2, 9), (3, 8)]))
pair("most-bytes-elsewhere", SOUND,
     profile=dump([sized(1, 20), sized(2, 72704)], [(1, 0x401100), (2, 9)]))

pair("split", with_info(SKELETON), UNREAD, "split DWARF")
pair("convert-split", with_info(SKELETON), "convert.needs-symbols", "split DWARF",
     convert="instr-indexed")
pair("split-elsewhere", with_info(MAIN + framed_unit(entry("skeleton", b"a.dwo", 16, 16))))
pair("dwz", with_info(MAIN, Section(b".gnu_debugaltlink", b"/etc/passwd\0")), UNREAD,
     "another file")

pair("unit-too-long", with_info(Field(0, 4).add(MAIN, 1)), DAMAGED, f"at offset {HEADER_SIZE} of")
pair("version-6", with_info(Field(4, 2).set(MAIN, 6)), DAMAGED, "unit")
pair("address-size", with_info(Field(10, 1).set(MAIN, 4)), DAMAGED, "binary's size")
pair("unknown-abbreviation", with_info(unit(b"\x70")), DAMAGED,
     f"at offset {HEADER_SIZE + FIRST_CHILD} of")
pair("entry-cut", with_info(framed_unit(entry("unit", 0, CODE, CODE_SIZE)[:-5])), DAMAGED)
pair("origin-is-no-function", with_info(unit(function(b"main", inlined(11)))), DAMAGED,
     "not the entry of a function")
pair("origin-outside", with_info(unit(function(b"main", inlined(9999)))), DAMAGED, "reference")
pair("origin-is-itself", with_info(unit(inlined(FIRST_CHILD))), DAMAGED, "circle")
pair("ranges-missing", with_info(unit(entry("scattered", 0))), DAMAGED, "ranges")
pair("name-outside", with_info(unit(entry("pooled", 5, CODE, 16)), Section(b".debug_str", b"f\0")),
     DAMAGED, "a name")
pair("strings-unended", with_info(MAIN, Section(b".debug_str", b"f")), DAMAGED, "zero byte")
pair("lines-cut", with_lines(line_table()[:-1]), DAMAGED, "does not fit .debug_line")
pair("line-range-0", with_lines(line_table(line_range=0)), DAMAGED, "header of a line table")
pair("instruction-cut", with_lines(line_table(ONE_ROW[:6])), DAMAGED, "instruction")

# What would take libdw quadratic time.
LIMITED = "binary.unusable"
pair("deep", nested(900))
pair("too-deep", nested(1100), LIMITED, "limit.nesting")
MANY = b"".join(abbreviation(code, 0x34, False, []) for code in range(100, 5100))
pair("shared-abbreviations",
     linked(*debug_sections(framed_unit(b"\x01" + bytes(17)) * 2500,
                            abbreviations=MANY + ABBREVIATIONS)), LIMITED, "limit.memory")
pair("empty-attributes",
     linked(*debug_sections(unit(b"\x64" * 20000), abbreviations=ABBREVIATIONS +
                            abbreviation(100, 0x34, False, [(0x3F, 0x19)] * 20000))),
     LIMITED, "limit.work")
pair("only-base-addresses",
     with_info(unit(entry("scattered", 0) * 20000),
               Section(b".debug_ranges", struct.pack("<qQ", -1, 1) * 20000 + bytes(16))),
     LIMITED, "limit.work")


def with_counters(info: bytes) -> bytes:
    return bytes(elf(*debug_sections(info), COUNTERS))


def counting(*variables: bytes) -> bytes:
    return with_counters(unit(function(b"main", *variables)))


TWO = counting(counters(b"f", 0, 1), counters(b"f", 0, 1), counters(b"g", 8, COUNT - 1),
               counters(b"discarded", 1 << 40, 1))
pair("counters", TWO, profile=CORRELATED)
pair("convert-counters", TWO, profile=CORRELATED, convert="instr-indexed")
pair("past-the-counters", counting(counters(b"f", 8, COUNT)), "binary.counters", profile=CORRELATED)
pair("no-counters", counting(), "binary.no-records", profile=CORRELATED)
pair("split-counters", with_counters(SKELETON), UNREAD, "split", CORRELATED)
pair("convert-split-counters", with_counters(SKELETON), "binary.not-attached", "split",
     CORRELATED, convert="instr-indexed")
pair("damaged-counters", with_counters(b"\0"), DAMAGED, profile=CORRELATED)
