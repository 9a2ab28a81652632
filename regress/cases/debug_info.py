"""Raw MemProf dumps and correlated profiles, held against programs with DWARF."""
import struct
import zlib

from cases.faults import FAULTS
from dwarf_files import (ABBREVIATIONS, ADDR, CODE, CODE_SIZE, DATA1, DATA4, DECL_LINE, FIRST_CHILD,
                         HIGH, LEAF, LOW, MAIN, NAME, OFFSET, ONE_ROW, ORIGIN, RANGES, SPAN, STRING,
                         abbreviation, bitmap, counters, debug_sections, entry, framed_unit,
                         function, inlined, line_table, linked, modern_line_table, modern_unit,
                         unit)
from memprof_files import dump, mib, old_dump
from probe_files import HEADER_SIZE, Section, elf
from recipe import Case, Field, corpus, uleb, words

CORRELATED = corpus("instr/made/llvm22-debug-correlated.profraw")
COUNT = Field(40).get(CORRELATED)
COUNTERS = Section(b"__llvm_prf_cnts", bytes(8 * COUNT))
WITH_BITMAP = Field(64).set(Field(56).set(CORRELATED, 2), 6) + words(0x101)
SOUND = linked(*debug_sections())
SKELETON = framed_unit(entry("skeleton", b"/etc/passwd", CODE, CODE_SIZE))
DAMAGED, REFUSED, UNREAD = "dwarf.damaged", "binary.not-symbolised", "binary.debug-info-unread"
UNKNOWN = "dwarf.unsupported"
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

pair("supplement", with_info(MAIN, Section(b".debug_sup", b"\5\0\0a\0")), UNREAD, "another file")
pair("skeleton-without-code", with_info(MAIN + framed_unit(entry("skeleton", b"a.dwo", 0, 0))))
pair("unit-too-long", with_info(Field(0, 4).add(MAIN, 1)), DAMAGED, f"at offset {HEADER_SIZE} of")
pair("version-6", with_info(Field(4, 2).set(MAIN, 6)), UNKNOWN, "a unit is of DWARF 6")
pair("version-1", with_info(Field(4, 2).set(MAIN, 1)), UNKNOWN, "expected 2 to 5")
pair("address-size", with_info(Field(10, 1).set(MAIN, 3)), DAMAGED, "have 3 bytes")
pair("header-cut", with_info(b"\3\0\0\0\4\0\0"), DAMAGED, "too short for its header")
pair("abbreviations-outside", with_info(Field(6, 4).set(MAIN, 9999)), DAMAGED, ".debug_abbrev")
pair("code-cut", with_info(framed_unit(b"\x80")), DAMAGED, "code of an entry")
pair("empty-units", with_info(framed_unit(b"") + framed_unit(b"\0") + MAIN))
pair("lists-unended", with_info(framed_unit(MAIN[11:-3])))
pair("padded", with_info(framed_unit(MAIN[11:] + bytes(5))))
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

pair("lines-header-cut", with_lines(Field(8, 4).set(modern_line_table(STRING, b"a.c\0"), 25)),
     DAMAGED, "header")
pair("lines-set-isa", with_lines(line_table(b"\x0c\x81\1" + ONE_ROW)))
pair("lines-empty-sequence", with_lines(line_table(b"\0\1\1" + ONE_ROW)))
pair("lines-sequence-twice", with_lines(line_table(ONE_ROW + ONE_ROW)))
pair("lines-of-discarded-code", with_lines(line_table(ONE_ROW.replace(words(CODE), words(-1)) +
                                                      ONE_ROW)))
pair("lines-path-in-strings", linked(*debug_sections(lines=modern_line_table(0xE, bytes(4))),
                                     Section(b".debug_str", b"a.c\0")))
pair("lines-version-6", with_lines(Field(4, 2).set(line_table(), 6)), UNKNOWN, "a line table is of")
pair("lines-version-5", with_lines(modern_line_table(STRING, b"a.c\0")))
pair("lines-unknown-form", with_lines(modern_line_table(0x2D, b"a")), UNKNOWN, "form 0x2d")
pair("lines-path-is-number", with_lines(modern_line_table(DATA1, b"\0")), DAMAGED, "header")
pair("lines-path-outside", with_lines(modern_line_table(0x1F, bytes(4))), DAMAGED, "header")

IDS = {"type": (2, 12), "partial": (3, 0), "skeleton": (4, 8), "split": (5, 8),
       "split-type": (6, 12)}
for kind, (number, size) in IDS.items():
    pair(f"{kind}-unit",
         with_info(modern_unit(function(b"main"), unit_type=number, header=b"\x70" * size)))
pair("unit-type-0", with_info(modern_unit(unit_type=0)), UNKNOWN, "unknown type 0")
pair("unit-type", with_info(modern_unit(unit_type=0x80)), UNKNOWN, "type 0x80")


def with_table(table: bytes) -> bytes:
    return linked(*debug_sections(abbreviations=table))


pair("codes-in-any-order", with_table(abbreviation(99, 0x34, False, []) + ABBREVIATIONS))
pair("code-twice", with_table(ABBREVIATIONS + abbreviation(1, 0x34, False, [])), DAMAGED,
     "one code")
pair("abbreviation-cut", with_table(ABBREVIATIONS + b"\x63\x34\0\3"), DAMAGED, "an abbreviation")
pair("unknown-form-unused", with_table(ABBREVIATIONS + abbreviation(99, 0x34, False, [(3, 0x2D)])))

# Each program below has one function, and is refused unless that is found at the dump's address.
SPANNING = words(CODE) + struct.pack("<I", CODE_SIZE)
POOLS = [Section(b".debug_str", b"x\0main\0"), Section(b".debug_line_str", b"x\0main\0"),
         Section(b".debug_str_offsets", bytes(8) + struct.pack("<II", 99, 2)),
         Section(b".debug_addr", words(0, 0, CODE, CODE + CODE_SIZE, -1))]


def only_function(fields: list[tuple[int, int]], values: bytes, *more: Section,
                  framing=modern_unit) -> bytes:
    table = ABBREVIATIONS + abbreviation(99, 0x2E, False, fields)
    return linked(*debug_sections(framing(b"\x63" + values), abbreviations=table), *POOLS, *more)


def named(form: int, stored: bytes, **options) -> bytes:
    return only_function([(NAME, form), *SPAN], stored + SPANNING, **options)


def placed(form: int, stored: bytes) -> bytes:
    return only_function([(NAME, STRING), (LOW, form), (HIGH, DATA4)],
                         b"main\0" + stored + SPANNING[8:])


# The sizes are those of section 7.5 of the standard. The byte 0x70 is the code of no entry.
SIZES = {0: [0x19], 1: [0xB, 0xC, 0xD, 0xF, 0x11, 0x15, 0x1A, 0x1B, 0x22, 0x23, 0x25, 0x29, 0x1F01,
                        0x1F02],
         2: [5, 0x12, 0x26, 0x2A], 3: [0x27, 0x2B], 5: [0x2001], 8: [1, 7, 0x14, 0x20, 0x24],
         4: [6, 0xE, 0x10, 0x13, 0x17, 0x1C, 0x1D, 0x1F, 0x28, 0x2C, 0x1F20, 0x1F21], 16: [0x1E]}
STORED = {**{form: b"\x70" * size for size, forms in SIZES.items() for form in forms},
          3: b"\1\0p", 4: b"\1\0\0\0p", 8: b"p\0", 9: b"\1p", 0xA: b"\1p", 0x18: b"\1p",
          0x16: b"\5pp"}
pair("every-form", only_function([*((0x3000 + form, form) for form in STORED), (NAME, STRING),
                                  *SPAN], b"".join(STORED.values()) + b"main\0" + SPANNING))
for form, stored in {0xE: b"\2\0\0\0", 0x1F: b"\2\0\0\0", 0x1A: b"\1", 0x25: b"\1", 0x26: b"\1\0",
                     0x27: b"\1\0\0", 0x28: b"\1\0\0\0", 0x16: b"\x08main\0"}.items():
    pair(f"name-of-form-{form:x}", named(form, stored))
for form, stored in {0x1B: b"\1", 0x29: b"\1", 0x2A: b"\1\0", 0x2B: b"\1\0\0", 0x2C: b"\1\0\0\0",
                     0x1F01: b"\1", 0x2001: b"\0" + struct.pack("<I", CODE)}.items():
    pair(f"address-of-form-{form:x}", placed(form, stored))
pair("high-is-address", only_function([(NAME, STRING), (LOW, ADDR), (HIGH, 0x1B)],
                                      b"main\0" + words(CODE) + b"\2"))
pair("high-is-offset", only_function([(LOW, ADDR), (HIGH, OFFSET)], SPANNING), DAMAGED,
     "must be an address")
pair("unknown-form", named(0x2D, b""), UNKNOWN, "unknown form 0x2d")
pair("unknown-indirect-form", named(0x16, uleb(0x2002)), UNKNOWN, "unknown form 0x2002")
pair("indirect-constant", named(0x16, b"\x21"), DAMAGED, "malformed")
pair("name-is-number", named(DATA1, b"\1"), DAMAGED, "must be a name")
pair("name-index-outside", named(0x25, b"\2"), DAMAGED, "outside .debug_str_offsets")
pair("name-index-without-table", named(0x25, b"\1", framing=unit), DAMAGED, "no table")
pair("address-is-number", placed(DATA1, b"\1"), DAMAGED, "must be an address")
pair("address-index-outside", placed(0x29, b"\4"), DAMAGED, "outside .debug_addr")
pair("line-is-text", only_function([(DECL_LINE, STRING), *SPAN], b"\0" + SPANNING), DAMAGED,
     "must be a number")
pair("implicit-line", linked(*debug_sections(
    unit(b"\x63main\0" + SPANNING), abbreviations=ABBREVIATIONS + bytes(
        [99, 0x2E, 0, NAME, STRING, DECL_LINE, 0x21, 10, *sum(SPAN, ()), 0, 0]))))
pair("mips-linkage-name", only_function([(0x2007, STRING), *SPAN], b"main\0" + SPANNING))
pair("reference-of-dwarf-2", only_function(
    [(0x3000, 0x10), (NAME, STRING), *SPAN], b"p" * 8 + b"main\0" + SPANNING,
    framing=lambda entries: Field(4, 2).set(unit(entries), 2)))
pair("origin-past-the-section", only_function([(ORIGIN, 0x10), *SPAN], b"pppp" + SPANNING), DAMAGED,
     "out of .debug_info")
pair("origin-is-signature", only_function([(ORIGIN, 0x20), *SPAN], words(1) + SPANNING), DAMAGED,
     "must be a reference")


def listed(items: bytes, index: bytes = b"\0") -> bytes:
    return only_function([(NAME, STRING), (RANGES, 0x23)], b"main\0" + index,
                         Section(b".debug_rnglists", bytes(8) + b"\4\0\0\0" + items))


def paired(*addresses: int) -> bytes:
    return only_function([(NAME, STRING), (RANGES, OFFSET)], b"main\0" + bytes(4),
                         Section(b".debug_ranges", words(*addresses)), framing=unit)


WHOLE = b"\4\0" + uleb(CODE_SIZE)
for kind, items in {"from-unit": WHOLE, "base-index": b"\1\0\4" + uleb(CODE) + uleb(2 * CODE),
                    "indexes": b"\2\1\2", "index-and-length": b"\3\1" + uleb(CODE_SIZE),
                    "base": b"\5" + words(0) + b"\4" + uleb(CODE) + uleb(2 * CODE),
                    "addresses": b"\6" + words(CODE, 2 * CODE),
                    "address-and-length": b"\7" + words(CODE) + uleb(CODE_SIZE)}.items():
    pair(f"list-{kind}", listed(items + b"\0"))
pair("list-discarded", listed(b"\1\3\4" + uleb(CODE) + uleb(2 * CODE) + b"\0"), REFUSED, "none of")
pair("list-of-discarded-code", listed(b"\3\3\1\4" + uleb(2**64 - 1) + b"\0" + WHOLE + b"\0"))
pair("list-index-cut", listed(b"\1\x80"), DAMAGED, "does not fit .debug_rnglists")
pair("list-unended", listed(WHOLE), DAMAGED, "does not fit .debug_rnglists")
pair("list-unknown-item", listed(b"\x08\0"), DAMAGED, "a list of ranges")
pair("list-index-outside", listed(b"\0", b"\1"), DAMAGED, "outside .debug_rnglists")
pair("pairs-from-unit", paired(0, CODE_SIZE, 0, 0))
pair("pairs-with-base", paired(-1, 0, CODE, 2 * CODE, 0, 0))
pair("pairs-discarded", paired(-1, -2, CODE, 2 * CODE, 0, 0), REFUSED, "none of")
pair("pairs-of-discarded-code", paired(-2, -1, 0, CODE_SIZE, 0, 0))
pair("pairs-unended", paired(0, CODE_SIZE), DAMAGED, "does not fit .debug_ranges")

pair("cut-unit", (FAULTS / "cut-unit.elf").read_bytes(), DAMAGED, "past the end of its unit",
     (FAULTS / "cut-unit.profraw").read_bytes())
pair("slow-dwarf", (FAULTS / "slow-dwarf.elf").read_bytes(), DAMAGED, ".debug_addr",
     (FAULTS / "slow-dwarf.memprofraw").read_bytes())

# What takes quadratic time if it is read naively. It is read in linear time, or refused at a limit.
LIMITED = "binary.unusable"
pair("deep", nested(900))
pair("too-deep", nested(1100), LIMITED, "limit.nesting")
MANY = b"".join(abbreviation(code, 0x34, False, []) for code in range(200, 5200))
BARE = framed_unit(entry("unit", 0, 0, 0))
pair("shared-abbreviations",
     linked(*debug_sections(MAIN + BARE * 2500, abbreviations=ABBREVIATIONS + MANY)))
pair("overlapping-abbreviations",
     linked(*debug_sections(b"".join(Field(6, 4).set(framed_unit(b""), 6 * n) for n in range(2500)),
                            abbreviations=MANY)), LIMITED, "limit.")
pair("empty-attributes",
     linked(*debug_sections(unit(function(b"main"), b"\x64" * 20000), abbreviations=ABBREVIATIONS +
                            abbreviation(100, 0x34, False, [(0x3F, 0x19), (NAME, 0x19)] * 10000))))
BYTE_ENTRIES = unit(function(b"main"), b"\x64" * 8_000_000)
pair("inflated-entries", linked(
    Section(b".debug_info", words(1, len(BYTE_ENTRIES), 1) + zlib.compress(BYTE_ENTRIES),
            flags=0x800),
    *debug_sections(abbreviations=ABBREVIATIONS + abbreviation(
        100, 0x34, False, [(name, 0x19) for name in range(2, 0x78)]))[1:]), LIMITED, "limit.work")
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
pair("discarded-bitmap", counting(bitmap(b"f", 1 << 40, 9), counters(b"f", 0, COUNT)),
     profile=CORRELATED)
pair("counters-outside-a-function", with_counters(unit(counters(b"f", 0, COUNT))),
     "binary.no-records", profile=CORRELATED)
pair("bitmap", bytes(elf(*debug_sections(unit(function(
    b"main", counters(b"f", 0, COUNT), bitmap(b"f", 0, 9)))), COUNTERS,
    Section(b"__llvm_prf_bits", bytes(2)))), profile=WITH_BITMAP, convert="instr-indexed")
pair("past-the-counters", counting(counters(b"f", 8, COUNT)), "binary.counters", profile=CORRELATED)
pair("nameless-counters", counting(counters(b"", 0, COUNT)), DAMAGED, "is empty", CORRELATED)
pair("no-counters", counting(), "binary.no-records", profile=CORRELATED)
pair("split-counters", with_counters(SKELETON), UNREAD, "split", CORRELATED)
pair("convert-split-counters", with_counters(SKELETON), "binary.not-attached", "split",
     CORRELATED, convert="instr-indexed")
pair("damaged-counters", with_counters(b"\0"), DAMAGED, profile=CORRELATED)
