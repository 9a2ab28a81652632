"""Contextual profiles. """
from recipe import ALL_ONES, Case, Field, changed, corpus, zero_from

MADE = corpus("contextual/made/llvm22-every-block.ctxprof")
OF_20 = corpus("contextual/kept/llvm20-tree.ctxprof")
OF_19 = corpus("contextual/kept/llvm19-run.ctxprof")
PREAMBLE, PREAMBLE_OF_20 = MADE[:252], OF_20[:100]
VERSION, GUID, CALL_SITE, COUNTERS, TOTAL = range(1, 6)
BLOCK, RECORD, LENGTH = "contextual.block", "contextual.record", "contextual.block-length"


def fixed(value, width):
    return f"{value:0{width}b}"[::-1]


def chunks(value, width=6):
    high, low = divmod(value, 1 << width - 1)
    return fixed(low, width - 1) + ("1" + chunks(high, width) if high else "0")


def record(code, *operands):
    return "11" + "".join(map(chunks, (code, len(operands), *operands)))


def block(number, *entries, width=2):
    """Bits are strings, lowest first. A block is a function of the bits before it."""
    def aligned(bits):
        return bits + "0" * (-len(bits) % 32)

    def after(before):
        body = ""
        for entry in entries:
            body = entry(body) if callable(entry) else body + entry
        body = aligned(body + "00")
        return (aligned(before + "10" + chunks(number, 8) + chunks(width, 4))
                + fixed(len(body) // 32, 32) + body)
    return after


def packed(entry):
    bits = entry("")
    return int(bits[::-1], 2).to_bytes(len(bits) // 8, "little")


def profile(*sections, version=4, preamble=PREAMBLE):
    return preamble + packed(block(8, record(VERSION, version), *sections))


def flat(guid, *counters):
    return block(13, record(GUID, guid), record(COUNTERS, *counters or [1]))


def callee(guid, site=0, *inside):
    return block(11, record(GUID, guid), record(CALL_SITE, site), record(COUNTERS, 1), *inside)


HEAD = record(GUID, 1), record(TOTAL, 5), record(COUNTERS, 5)


def root(*inside, head=HEAD, unhandled=()):
    return block(10, *head, block(14, *unhandled), *inside)


def with_root(*inside, **options):
    return profile(block(9, root(*inside, **options)))


def nested(depth):
    inner = callee(2)
    for _ in range(depth - 1):
        inner = callee(2, 0, inner)
    return with_root(inner)


SOUND = with_root(callee(2), callee(3))
OLD_ROOT = block(9, record(GUID, 1), record(COUNTERS, 5))

STREAM = [
    Case("sound", SOUND, llvm=(21, 23)),
    Case("of-20", OF_20, llvm=(20, 20)),
    Case("of-19", OF_19, llvm=(19, 19)),
    Case("of-20-for-22", OF_20, "llvm.version", options={"llvm": 22}),
    Case("of-19-for-20", OF_19, "llvm.feature", options={"llvm": 20}),
    Case("empty", corpus("contextual/odd/llvm22-empty.ctxprof"), "contextual.no-profiles"),
    Case("function-named-like-the-magic", b"CTXPool:10:1\n 1: 10\n"),

    Case("cut-in-magic", SOUND[:3], "file.truncated"),
    Case("cut-after-magic", SOUND[:4], "file.truncated"),
    Case("cut-after-names", PREAMBLE, "file.truncated"),
    Case("cut-between-blocks", SOUND[:-12], "file.truncated", says=f"{len(SOUND)} needed"),
    Case("cut-in-a-word", OF_19[:-1], "file.truncated"),
    Case("zero-tail", zero_from(MADE, 320), "file.zero-tail"),
    Case("trailing-bytes", SOUND + b"more", "file.trailing-bytes", at=len(SOUND)),
    Case("two-profiles", SOUND * 2, "file.trailing-bytes", says="a second one"),

    changed("length-long", SOUND, Field(256, 4), 99, LENGTH),
    Case("length-short", Field(256, 4).add(SOUND, -1), LENGTH),
    changed("inner-length", SOUND, Field(268, 4), 99, LENGTH),
    Case("names-length", Field(8, 4).add(SOUND, 1), LENGTH, at=8),
    Case("padding", Field(255, 1).set(SOUND, 1), "contextual.padding"),
    Case("width", profile(block(9, width=3)), "contextual.entry"),
    Case("abbreviation", with_root(head=["01", *HEAD]), "contextual.entry"),
    Case("operand-count", with_root(head=["11" + chunks(COUNTERS) + chunks(2**32 - 1)]), LENGTH),
    Case("largest-operand", with_root(head=[*HEAD[:2], record(COUNTERS, ALL_ONES)])),
    Case("operand-of-65-bits", with_root(head=[record(GUID, 2**64)]), "contextual.number"),
    Case("index-of-33-bits", with_root(callee(2, 2**32)), "contextual.number"),
    Case("padded-operand", with_root(head=[record(GUID, 1)[:-1] + "1000000", *HEAD[1:]])),
    Case("end-outside-blocks", PREAMBLE + bytes(4), BLOCK),
    Case("record-outside-blocks", PREAMBLE + b"\7\x41\0\0", RECORD),
]

HEADER = [
    Case("version-0", profile(version=0), "version.zero"),
    Case("version-3", profile(version=3), "version.unreleased"),
    Case("version-5", profile(version=5), "version.newer"),
    Case("version-1-in-layout-of-21", profile(version=1), "contextual.version-layout"),
    Case("version-4-in-layout-of-20", profile(OLD_ROOT, preamble=PREAMBLE_OF_20),
         "contextual.version-layout"),
    Case("version-4-without-magic", profile(preamble=b""), "contextual.version-layout"),
    Case("no-version", PREAMBLE + packed(block(8, block(9))), BLOCK),
    Case("block-for-version", PREAMBLE + packed(block(8, block(VERSION))), BLOCK,
         says="the record Version"),
    Case("other-first-block", PREAMBLE + packed(block(9, record(VERSION, 4))), BLOCK),
    Case("no-names", b"CTXP" + SOUND[252:], BLOCK),
    Case("block-among-names", b"CTXP" + packed(block(0, block(8))) + SOUND[252:], BLOCK),
    Case("other-names", b"CTXP" + packed(block(0, record(1, 8))) + SOUND[252:],
         "contextual.block-names"),
]

TREE = [
    Case("flat-first", profile(block(12, flat(9)), block(9, root()))),
    Case("empty-section", profile(block(9, root()), block(12))),
    Case("records-in-any-order", with_root(head=HEAD[::-1])),
    Case("falling-call-sites", with_root(callee(2, 5), callee(2, 1))),
    Case("unknown-record", with_root(head=[record(9, 1, 2), *HEAD]), "contextual.unknown-record"),
    Case("missing-record", with_root(head=HEAD[:2]), RECORD, says="Counters is missing"),
    Case("repeated-record", with_root(head=[HEAD[0], *HEAD]), RECORD, says="repeated"),
    Case("index-in-root", with_root(head=[record(CALL_SITE, 0), *HEAD]), RECORD, says="belong"),
    Case("two-guids", with_root(head=[record(GUID, 1, 2)]), RECORD, says="2 operands"),
    Case("late-record", with_root(callee(2, 0, record(9, 1)), callee(3)), RECORD),
    Case("late-record-in-flat", profile(block(12, block(13, *HEAD[::2], record(9)))), RECORD),
    Case("no-unhandled-block", profile(block(9, block(10, *HEAD))), BLOCK, says="block 14"),
    Case("flat-among-callees", with_root(flat(2), callee(3)), BLOCK),
    Case("callee-among-roots", profile(block(9, callee(2))), BLOCK),
    Case("repeated-section", profile(block(9, root()), block(9)), BLOCK),
    Case("third-section", profile(block(9), block(12), block(12, flat(1))), BLOCK),

    Case("duplicate-root", profile(block(9, root(), root())), "contextual.duplicate"),
    Case("duplicate-target", with_root(callee(2), callee(3, 1), callee(2)), "contextual.duplicate"),
    Case("duplicate-flat", profile(block(12, flat(2), flat(2))), "contextual.duplicate"),
    Case("duplicate-unhandled", with_root(unhandled=[flat(2)] * 2), "contextual.duplicate"),
    Case("one-guid-everywhere", profile(block(9, root(callee(1), unhandled=[flat(1)])),
                                        block(12, flat(1)))),
    Case("no-counters", with_root(head=[*HEAD[:2], record(COUNTERS)]), "contextual.no-counters"),
    Case("counter-count", with_root(callee(2), unhandled=[flat(2, 1, 1)]),
         "contextual.counter-count"),
    Case("reserved-guid", with_root(callee(ALL_ONES)), "contextual.reserved-guid"),
    Case("never-entered", with_root(head=[record(GUID, 1), record(TOTAL, 0), record(COUNTERS, 0)])),

    Case("nesting-at-limit", nested(8), options={"max_nesting": 8}),
    Case("nesting", nested(9), "limit.nesting", options={"max_nesting": 8}),
    Case("call-site-at-limit", with_root(callee(2, 99999))),
    Case("call-site-past-limit", with_root(callee(2, 100000)), "limit.call-sites"),
    Case("many-far-call-sites", with_root(*(callee(2, n, callee(3, 99999)) for n in range(400))),
         "limit.expansion"),

    Case("to-20", MADE, "convert.unrepresentable", says="flat profiles (2)",
         options={"convert": "contextual", "convert_llvm": 20}),
    Case("to-yaml-of-19", OF_19, "convert.unsupported-target",
         options={"convert": "contextual-yaml", "convert_llvm": 19}),
]


def yaml(name, text, rule=None, **expected):
    return Case(f"yaml-{name}", text.replace("|", "\n").encode(), rule, **expected)


ROOT = "Contexts:|- Guid: 1|  TotalRootEntryCount: 5|  Counters: [5]|"
KEY, VALUE = "contextual.yaml-key", "contextual.yaml-value"

TEXT = [
    yaml("plain", ROOT, llvm=(21, 23)),
    yaml("as-saved", "# née|---|" + ROOT.replace("|", "\r|")[:-2], llvm=(21, 23)),
    yaml("of-20", "- Guid: 010|  Counters: [0x10]|", llvm=(20, 20)),
    yaml("json", '{"FlatProfiles":[{"Counters":[1],"Guid":2}]}', llvm=(21, 23)),
    yaml("json-of-20", '[{"Guid":2,"Counters":[1],"Callsites":[[]]}]', llvm=(20, 20)),
    yaml("keys-in-any-order", "FlatProfiles: [{Guid: 3, Counters: [1]}]|" + ROOT
         + "  Callsites: [[], [{Guid: 2, Counters: [1]}], []]|"
         "  Unhandled: [{Guid: 4, Counters: [0]}]|"),
    yaml("empty", "{}|", "contextual.no-profiles", llvm=(21, 23)),
    yaml("empty-of-20", "[]|", "contextual.no-profiles", llvm=(20, 20)),
    yaml("function-named-like-a-key", "Contexts:10:1| 1: 10|"),
    yaml("byte-order-mark", "\ufeff" + ROOT, "text.byte-order-mark"),
    yaml("syntax", ROOT + " x: 1|", "contextual.yaml-syntax", line=5),
    yaml("two-documents", ROOT + "---|" + ROOT, "contextual.yaml-syntax", says="second document"),
    yaml("cut", ROOT[:-2], "file.truncated"),
    yaml("unknown-key", ROOT + "  Name: f|", KEY, line=5),
    yaml("no-total", ROOT.replace("  TotalRootEntryCount: 5|", "") + "FlatProfiles: []|", KEY,
         says="Total"),
    yaml("total-in-20", ROOT[len("Contexts:|"):], KEY),
    yaml("name", ROOT.replace("Guid: 1", "Guid: main"), VALUE, line=2),
    yaml("number-of-65-bits", ROOT.replace("[5]", f"[{2**64}]"), VALUE),
    yaml("anchor", ROOT.replace("[5]", "&a [5]"), "contextual.yaml-feature"),
    yaml("bare-dash", ROOT + "  Callsites:|  -|  - []|", "contextual.yaml-feature"),
    yaml("no-counters", ROOT.replace("[5]", "[]"), "contextual.no-counters"),
    yaml("duplicate", ROOT + ROOT[len("Contexts:|"):], "contextual.duplicate", line=5),
    yaml("never-entered", ROOT.replace("[5]", "[0]"), "contextual.never-entered"),
    yaml("no-total-count", ROOT.replace("Count: 5", "Count: 0"), "contextual.never-entered"),
    yaml("far-call-site", ROOT + "  Callsites: [" + "[]," * 100 + "[{Guid: 2, Counters: [1]}]]",
         "limit.call-sites", options={"max_nesting": 1}),
]

CASES = STREAM + HEADER + TREE + TEXT
