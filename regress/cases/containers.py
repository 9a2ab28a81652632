"""The containers of binaries, with a coverage mapping or probes in them."""
import struct
import zlib

from container_files import archive, coff, mach_o, universal, wasm
from coverage_files import FILENAMES, HASH, MAIN, NAMES, PLAIN, UNIT, binary, sections
from probe_files import DESCRIPTORS, Section, elf, program
from probe_files import MAIN as PROBES
from recipe import NO_RELEASE, Case, Field, changed, corpus, name_hash, overwrite, padded, words

ALL = sections()
MACH_O, COFF, OBJECT = mach_o(ALL), coff(ALL), binary(is_object=True)
UNIVERSAL, ARCHIVE = universal(MACH_O, MACH_O), archive(OBJECT)
CUSTOM = {b"__llvm_covmap": UNIT, b"__llvm_covfun": MAIN}
SEGMENTS = {b"__llvm_prf_names": NAMES}
WASM = wasm(CUSTOM, SEGMENTS)
DLL = corpus("coverage/kept/llvm22-gauge.dll")
SIZED = corpus("coverage/kept/llvm22-gauge.covmapping")
UNSIZED = corpus("coverage/kept/llvm14-vote.covmapping")
FUNCTION = 0x20  # the type of a COFF symbol
BIG_ENDIAN = {
    b"__llvm_covmap": padded(struct.pack(">4I", 0, len(FILENAMES), 0, 6) + FILENAMES),
    b"__llvm_covfun": struct.pack(">QIQQ", name_hash(b"main"), len(PLAIN), HASH,
                                  name_hash(FILENAMES)) + PLAIN,
    **SEGMENTS}


def compressed(name: bytes, data: bytes, method: int = 1) -> Section:
    return Section(name, words(method, len(data), 8) + zlib.compress(data), flags=0x800)


def with_compressed_mappings(section: Section) -> bytes:
    return binary(functions=b"", more=[section])


def with_main(kind: int) -> bytes:
    symbols = [(b"other", 1, FUNCTION), (b"puts", 0, FUNCTION), (b"main", 1, kind)]
    return coff({b".pseudo_probe": PROBES, b".pseudo_probe_desc": DESCRIPTORS}, symbols=symbols)


CASES = [
    Case("zlib", with_compressed_mappings(compressed(b"__llvm_covfun", MAIN)), "coverage.no-reader",
         llvm=NO_RELEASE),
    Case("zlib-fault-inside", with_compressed_mappings(compressed(b"__llvm_covfun", MAIN[:30])),
         "coverage.overrun"),
    Case("zstd", with_compressed_mappings(compressed(b"__llvm_covfun", MAIN, 2)),
         "object.compression"),
    Case("zlib-header", with_compressed_mappings(Section(b"__llvm_covfun", b"\1", flags=0x800)),
         "elf.table"),
    Case("zlib-probes", elf(Section(b".pseudo_probe", b""),
                            compressed(b".pseudo_probe_desc", DESCRIPTORS)), llvm=NO_RELEASE),
    Case("probes-and-mapping", program(more=[Section(*item) for item in ALL.items()]),
         llvm=(16, 23)),
    Case("probes-and-damaged-mapping", program(more=[Section(b"__llvm_covmap", UNIT[:9])]),
         "coverage.overrun"),

    Case("mach-o", MACH_O, llvm=(18, 23)),
    Case("mach-o-32-big-endian", mach_o(BIG_ENDIAN, ">", wide=False), llvm=(18, 23)),
    Case("mach-o-without-its-strings", mach_o(ALL, symbol=b"_main")[:-1], "file.truncated",
         says="string table"),
    changed("mach-o-relocations", MACH_O, Field(32 + 72 + 60, 4), 2**20, "file.truncated", at=None),
    Case("mach-o-probes", mach_o({b"__probes": PROBES, b"__probe_descs": DESCRIPTORS},
                                 symbol=b"_main"), llvm=NO_RELEASE),
    Case("mach-o-cut-header", MACH_O[:20], "file.truncated"),
    Case("mach-o-cut-section", MACH_O[:-4], "file.truncated"),
    changed("mach-o-command-size", MACH_O, Field(36, 4), 4, "object.table", at=32),
    changed("mach-o-section-count", MACH_O, Field(96, 4), 9, "object.table", at=32),
    changed("mach-o-command-count", MACH_O, Field(16, 4), 2**32 - 1, "object.table", at=None),
    Case("universal", UNIVERSAL, "coverage.needs-arch", says="x86_64, x86_64", llvm=(18, 23)),
    Case("universal-64", universal(MACH_O, wide=True), "coverage.needs-arch", llvm=(18, 23)),
    Case("universal-of-archives", universal(archive(MACH_O, bsd=True)), "coverage.needs-arch",
         llvm=(18, 23)),
    Case("universal-plain-slice", universal(mach_o({}), MACH_O), "coverage.needs-arch",
         says="x86_64 (without a mapping), x86_64", llvm=(18, 23)),
    changed("universal-unknown-processor", UNIVERSAL, Field(11, 1), 99, "coverage.needs-arch",
            at=None, says="unknown, x86_64"),
    Case("universal-of-many", universal(*[MACH_O] * 9), "coverage.needs-arch"),
    Case("universal-cut", UNIVERSAL[:-9], "file.truncated"),
    Case("universal-in-itself", overwrite(UNIVERSAL, 16, bytes(4)), "object.table", at=16),
    Case("universal-cut-slice", universal(MACH_O[:-4]), "object.member"),
    Case("java-class", b"\xca\xfe\xba\xbe\0\0\0\x3d" + bytes(9), "file.unrecognized"),

    Case("archive", ARCHIVE),
    Case("archive-long-name", ARCHIVE.replace(b"member.o/", b"/9       ")),
    Case("archive-of-probes", archive(program(), elf(), program()), llvm=(16, 23)),
    Case("archive-plain-member", archive(OBJECT, elf()), "coverage.no-reader", llvm=NO_RELEASE),
    Case("archive-text-member", archive(b"odd", OBJECT), "coverage.no-reader"),
    Case("archive-in-archive", archive(ARCHIVE), "probe.other-container"),
    Case("archive-of-many", archive(*[OBJECT] * 9)),
    Case("archive-of-a-covmapping", archive(SIZED), "probe.other-container"),
    Case("archive-empty", archive(), "probe.no-probes"),
    Case("archive-cut", ARCHIVE[:-9], "file.truncated"),
    Case("archive-cut-member", archive(OBJECT[:-9], OBJECT), "object.member"),
    Case("archive-size", overwrite(ARCHIVE, 56, b"x"), "object.table", at=8),
    Case("archive-name-past-member", overwrite(archive(b"", bsd=True), 8, b"#1/21"), "object.table",
         at=8),
    Case("archive-64-bit-symbols", archive(b"odd", OBJECT).replace(b"member.o/", b"/SYM64/  ", 1)),
    Case("thin-archive", b"!<thin>\n", "probe.other-container"),
    Case("bitcode", b"BC\xc0\xde\x35\x14\0\0", "probe.other-container", says="bitcode"),

    Case("coff", COFF, llvm=(18, 23)),
    Case("coff-big", coff(ALL, big=True), llvm=(18, 23)),
    Case("coff-mips", coff(CUSTOM | SEGMENTS, machine=0x166)),
    Case("coff-base-64", coff(ALL, base_64=True)),
    Case("coff-probes", coff({b".pseudo_probe": b"", b".pseudo_probe_desc": DESCRIPTORS}),
         llvm=(22, 23)),
    Case("coff-probes-of-a-function", with_main(FUNCTION)),
    Case("coff-probes-of-a-variable", with_main(0), "probe.no-symbol"),
    Case("coff-name", overwrite(COFF, 20, b"/999"), "object.table", at=20),
    Case("coff-cut", COFF[:-1], "file.truncated"),
    Case("pe-signature", DLL.replace(b"PE\0\0", b"NE\0\0", 1), "object.table", at=60),
    Case("pe-cut", DLL[:2000], "file.truncated"),
    Case("text-that-starts-as-pe", b"MZ\n1\n1\n1\n"),

    Case("wasm", WASM, llvm=(20, 23)),
    Case("wasm-mapping-in-segments", wasm({}, CUSTOM | SEGMENTS), "coverage.no-reader",
         says="data segments"),
    changed("wasm-version", WASM, Field(4, 4), 2, "object.wasm-version", says="version 2"),
    changed("wasm-component", WASM, Field(4, 4), 0x1000D, "object.wasm-version", says="component"),
    Case("wasm-imports", WASM[:8] + b"\2\x0d\2\1e\1m\2\1\1\2\0\0\3\x7f" + WASM[8:], "object.table",
         says="an import"),
    Case("wasm-section-kind", WASM + b"\x0e\0", "object.table", at=len(WASM)),
    Case("wasm-empty-data", WASM[:8] + b"\x0b\0" + WASM[8:], "object.table", says="count of data"),
    Case("wasm-nameless-section", WASM[:8] + b"\0\0" + WASM[8:], "object.table", says="the name"),
    Case("wasm-cut", WASM[:-1], "file.truncated"),
    Case("wasm-cut-size", WASM + b"\0\x80", "file.truncated"),
    changed("wasm-segment-count", WASM, Field(10, 1), 2, "object.table", at=None),
    changed("wasm-segment-size", WASM, Field(15, 1), 99, "object.table", at=11),
    Case("wasm-segment-name", WASM.replace(b"\0\x10__llvm_prf", b"\1\x10__llvm_prf"),
         "object.table"),
    Case("wasm-names-collected", corpus("coverage/odd/names-collected.wasm"),
         "coverage.name-collected", says="--gc-sections"),

    changed("covmapping-version", SIZED, Field(8), 2, "object.table"),
    Case("covmapping-cut-header", SIZED[:17], "file.truncated"),
    Case("covmapping-cut-names", SIZED[:40], "file.truncated"),
    Case("covmapping-cut-padding", b"llvmcovmtestdata\0\0" + bytes(6) + UNIT[:-1],
         "file.truncated"),
    Case("covmapping-cut-record", UNSIZED[:-9], "coverage.overrun"),
]
