"""ELF files, their probes, and profiles held against them."""
from memprof_files import dump
from probe_files import (DELTA, DESCRIPTORS, HAS_DISCRIMINATOR, HEADER_SIZE, MAIN, NOTE, RELA,
                         SENTINEL, SYMBOLS, Section, build_id_note, descriptor, elf, node, probe,
                         program, without_sections)
from recipe import NO_RELEASE, Case, Field, changed, corpus, name_hash, uleb, words

SOUND = program()
TABLE = Field(40).get(SOUND)
PROBES_HEADER = TABLE + 64
FIRST_PROBE = HEADER_SIZE + 10
DESCRIPTORS_AT = HEADER_SIZE + len(MAIN)
HOST = probe(0, SENTINEL, words(name_hash(b"main")))
ABSOLUTE = node(b"main", probe(1, 0, words(0x1000)), probe(2, place=b"\x7f"))
PROFILE = b"main:9:1\n 1: 4\n 3: leaf:5\n  1: 5\n  !CFGChecksum: 2\n !CFGChecksum: 1\n"
STALE = PROFILE.replace(b"Checksum: 2", b"Checksum: 7")
WITH_ID = corpus("memprof/made/llvm22.memprofraw")


def main_with(*probes):
    return program(node(b"main", *probes))


def nested(depth):
    inner = node(b"leaf", probe(1))
    for _ in range(depth):
        inner = node(b"main", inlinees=[(1, inner)])
    return program(inner)


def relocated(symbol):
    table = Section(b".rela", words(12, symbol << 32, 4), RELA, link=3, info=1)
    return program(ABSOLUTE, more=[table], is_object=True)


def against(binary, **options):
    return {"binary": f"probe.{binary}", **options}


CASES = [
    Case("sound", SOUND, llvm=(16, 23)),
    Case("with-build-id", program(more=[build_id_note(b"\xab" * 8)])),
    Case("note-too-long", program(more=[Section(b".note", words(99, 0), NOTE)])),
    Case("only-segments", without_sections(b"\1" * 20, 0x400000, 0x100000), "probe.no-probes"),
    Case("thumb-symbol", Field(18, 2).set(program(symbols=Field(32).add(SYMBOLS, 1)), 40)),
    Case("extended-numbering", program(extended=True)),
    Case("absolute", program(ABSOLUTE), llvm=(13, 23)),
    Case("relocated", relocated(1)),
    Case("tail-call-of-12", main_with(probe(1, 0, words(0x1000)), probe(2, DELTA | 0x10)),
         llvm=(13, 23)),
    Case("dangling-of-12", main_with(probe(1, 0, words(0x1000)), probe(2, DELTA | SENTINEL)),
         llvm=(13, 23)),
    Case("dangling-start-of-12", main_with(probe(1, SENTINEL, words(0x1000)), probe(2)),
         llvm=(13, 15)),
    Case("sentinel", program(node(b"leaf", HOST, probe(1)))),
    Case("discriminator", main_with(probe(1, DELTA | HAS_DISCRIMINATOR, b"\0\5")), llvm=(17, 23)),
    Case("padded-and-negative", main_with(probe(1, place=b"\x88\0"), probe(1, place=b"\x7c"))),
    Case("call-site-0", program(node(b"main", inlinees=[(0, node(b"leaf", probe(1)))]))),
    Case("repeated-descriptors", program(descriptors=DESCRIPTORS * 2)),
    Case("nesting-at-limit", nested(8), options={"max_nesting": 8}),
    Case("nesting", nested(9), "limit.nesting", options={"max_nesting": 8}),
    Case("convert", SOUND, "convert.unsupported-target", options={"convert": "pseudo-probe"}),

    Case("cut-header", SOUND[:30], "file.truncated"),
    Case("cut-table", SOUND[:-1], "file.truncated"),
    changed("class", SOUND, Field(4, 1), 3, "elf.header"),
    Case("cut-identity", SOUND[:10], "file.truncated"),
    changed("byte-order", SOUND, Field(5, 1), 3, "elf.header"),
    changed("table-offset", SOUND, Field(40), len(SOUND), "file.truncated"),
    changed("nameless-sections", SOUND, Field(62, 2), 0, "probe.no-probes", at=0),
    changed("entry-size", SOUND, Field(58, 2), 40, "elf.header"),
    changed("names-index", SOUND, Field(62, 2), 6, "elf.header"),
    changed("section-name", SOUND, Field(PROBES_HEADER, 4), 999, "elf.header"),
    changed("section-offset", SOUND, Field(PROBES_HEADER + 24), 2**40, "elf.section-range"),
    changed("section-size", SOUND, Field(PROBES_HEADER + 32), -1, "elf.section-range"),
    changed("compressed", SOUND, Field(PROBES_HEADER + 8), 0x800, "probe.compressed"),
    Case("symbol-table-size", program(symbols=SYMBOLS[:-1]), "elf.table"),
    changed("symbol-size", SOUND, Field(TABLE + 3 * 64 + 56), 0, "elf.table", at=TABLE + 3 * 64),
    changed("symbol-names", SOUND, Field(TABLE + 3 * 64 + 40, 4), 6, "elf.table",
            at=TABLE + 3 * 64),
    changed("names-type", SOUND, Field(TABLE + 4 * 64 + 4, 4), 1, "elf.table"),
    changed("names-unended", SOUND, Field(TABLE - 1, 1), 65, "elf.table", at=TABLE + 5 * 64),
    Case("symbol-name", program(symbols=Field(24, 4).set(SYMBOLS, 99)), "elf.table"),
    Case("relocation-symbol", relocated(2), "elf.table", says="symbol 2 of 2"),
    Case("no-probes", elf(Section(b".text", b"\xc3")), "probe.no-probes"),

    Case("cut-probe", program(MAIN[:-1]), "probe.overrun", at=DESCRIPTORS_AT - 1),
    Case("cut-name", program(descriptors=DESCRIPTORS[:-1]), "probe.overrun"),
    Case("wide-index", main_with(uleb(2**32) + b"\x80\0"), "probe.number", at=FIRST_PROBE),
    Case("wide-delta", main_with(probe(1, place=b"\x80" * 9 + b"\1")), "probe.number"),
    Case("type", main_with(probe(1, DELTA | 3)), "probe.type", at=FIRST_PROBE + 1),
    Case("index", main_with(probe(0)), "probe.index", at=FIRST_PROBE),
    Case("late-sentinel", main_with(probe(1), HOST), "probe.sentinel", at=FIRST_PROBE + 4),
    Case("relative-sentinel", main_with(probe(0, SENTINEL | DELTA)), "probe.sentinel"),
    Case("inlined-sentinel", program(node(b"main", inlinees=[(1, node(b"leaf", HOST))])),
         "probe.sentinel", says="depth 1"),
    Case("discriminator-0", main_with(probe(1, DELTA | HAS_DISCRIMINATOR, b"\0\0")),
         "probe.odd-attribute"),
    Case("reserved-bit", main_with(probe(1, DELTA | 0x10)), "probe.odd-attribute"),
    Case("lone-section", elf(Section(b".pseudo_probe_desc", DESCRIPTORS)), "probe.lone-section"),
    Case("no-descriptor", program(descriptors=descriptor(b"main")), "probe.no-descriptor",
         llvm=NO_RELEASE),
    Case("no-descriptors", elf(Section(b".pseudo_probe", node(b"main"))), "probe.lone-section",
         llvm=NO_RELEASE),
    Case("descriptor-guid", program(descriptors=DESCRIPTORS.replace(b"leaf", b"loaf")),
         "probe.descriptor-guid"),
    Case("two-checksums", program(descriptors=DESCRIPTORS + descriptor(b"main", 5)),
         "probe.two-checksums", at=DESCRIPTORS_AT + len(DESCRIPTORS) + 8),
    Case("no-symbol", program(node(b"leaf", probe(1))), "probe.no-symbol"),
    Case("address", main_with(probe(1, place=b"\x11")), "probe.address", says="0x1011"),

    Case("fresh", PROFILE, options=against("sound", max_stale=0)),
    Case("stale-inlinee", STALE, "binary.stale", says="55.6% of the samples",
         options=against("sound", max_stale=56)),
    Case("too-stale", STALE, "binary.too-stale", options=against("sound", max_stale=55)),
    Case("absent", PROFILE.replace(b"leaf", b"gone"), "binary.stale", says="and 1 absent",
         options=against("sound")),
    Case("unknown-probe", PROFILE.replace(b" 1: 4", b" 9: 4"), "binary.probe-id",
         options=against("sound")),
    Case("line-based", b"main:4:1\n 1: 4\n", "binary.not-compared", options=against("sound")),
    Case("other-build-id", WITH_ID, "binary.build-id", says="abababababababab",
         options=against("with-build-id")),
    Case("damaged-binary", WITH_ID, "binary.not-compared", options=against("note-too-long")),
    Case("junk", program(b"\1\2\3", more=[build_id_note(b"\xab" * 8)]), "probe.overrun"),
    Case("junk-is-needed", PROFILE, "binary.unusable", says="probe.overrun",
         options=against("junk")),
    Case("junk-is-not-needed", WITH_ID, "binary.build-id", options=against("junk")),
    Case("same-code", dump(), "binary.not-symbolised", says="no debug information",
         options=against("only-segments")),
    Case("code-elsewhere", dump(segments=[(0x3E0000, 0x4E0000, 20)]), "binary.segment", at=56,
         options=against("only-segments")),
    Case("more-code", dump(segments=[(0x400000, 0x500001, 20)]), "binary.segment", at=56,
         options=against("only-segments")),
    Case("binary-without-id", WITH_ID, "binary.not-symbolised", says="no build id",
         options=against("sound")),
]

# ---- Samples against several binaries, and with other forms of names.


def described(*names):
    return program(node(b"main", probe(1)), b"".join(map(descriptor, (b"main", *names))))


def sampled(*names):
    return b"".join(b"%s:4:1\n 1: 4\n !CFGChecksum: 1\n" % name for name in names)


CASES += [
    Case("of-two-binaries", sampled(b"main", b"f", b"g"),
         binaries=[described(b"f"), described(b"g"), described(b"h")]),
    Case("only-shared-functions", sampled(b"main", b"f"),
         binaries=[described(b"f"), described(b"f"), described(b"h")]),
    Case("inlinee-of-llvm-13", PROFILE.replace(b"  !CFGChecksum: 2\n", b""),
         options=against("sound", max_stale=0)),
    Case("target-without-samples",
         PROFILE.replace(b" 1: 4", b" 1: 4 puts:4").replace(b"leaf", b"x"),
         "binary.stale", says="1 absent", options=against("sound")),
    Case("mostly-of-another", sampled(b"main", b"f", b"g"), "binary.stale", says="2 absent",
         options=against("sound", hint="--binary")),
    Case("static-moved", sampled(b"main", b"f.__uniq.1"), "binary.source-path",
         options={"also": "binary.stale"}, binaries=[described(b"f.__uniq.2")]),
]
