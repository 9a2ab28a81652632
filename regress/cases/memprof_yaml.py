"""MemProf YAML. In the recipes, | ends a line."""
from memprof_files import made
from recipe import Case, corpus

FILE = made("llvm22-data-access.yaml")
START = "---|HeapProfileRecords:|  - GUID: f|"
RECORD = f"{START}    AllocSites: []|    CallSites: []|"
DATA = f"{RECORD}DataAccessProfiles:|"


def yaml(name, recipe, rule=None, **expected):
    return Case(name, recipe.replace("|", "\n").encode(), rule, **expected)


def frame(function="f", line="1", inline="false"):
    return f"{{Function: {function}, LineOffset: {line}, Column: 1, IsInlineFrame: {inline}}}"


def alloc(stack=frame(), info="{AllocCount: 1}"):
    return (f"{START}    CallSites: []|    AllocSites:|      - Callstack: [{stack}]|"
            f"        MemInfoBlock: {info}|")


def sampled(*records):
    return f"{DATA}  SampledRecords:|" + "".join(f"    - {{{record}}}|" for record in records)


AS_SAVED = [
    Case("written-by-hand", corpus("memprof/programs/heap.yaml"), llvm=(22, 23)),
    Case("crlf", FILE.replace(b"\n", b"\r\n")),
    Case("no-final-newline", FILE.rstrip(b".\n")),
    Case("marker-without-newline", FILE.rstrip(), "memprof.yaml-final-newline"),
    Case("comment-first", b"# by hand\n" + FILE, "memprof.yaml-start"),
    Case("no-marker", FILE[FILE.index(b"HeapProfile"):], "memprof.yaml-start"),
    Case("blank-lines", FILE.replace(b"\n", b"\n\n")),
    Case("byte-order-mark", b"\xef\xbb\xbf" + FILE, "text.byte-order-mark"),
    Case("latin-1", FILE.decode().encode("latin-1"), "memprof.yaml-syntax"),
    yaml("offset-after-accents", "---|# größe|x: 1|", "memprof.yaml-key", at=14, line=3),
    Case("offset-after-crlf", b"---\r\n\r\nx: 1\r\n", "memprof.yaml-key", at=7, line=3),
    yaml("as-json", '--- {"HeapProfileRecords": [{"GUID": "f"}]}'),
    yaml("bad-indent", f"{START}   AllocSites: []|", "memprof.yaml-syntax", line=4),
    yaml("cut-in-a-frame", alloc()[:-60], "file.truncated"),
    yaml("cut-before-a-key", alloc().rsplit("|", 2)[0] + "|", "file.truncated",
         says="MemInfoBlock"),
    yaml("brackets", "---|HeapProfileRecords: " + "[" * 500, "memprof.yaml-value"),
    yaml("anchor", f"{START}    AllocSites: &a []|", "memprof.yaml-feature", line=4),
    yaml("tagged-value", alloc(frame("!!str f")), "memprof.yaml-feature", line=6),
    yaml("anchored-value", alloc(frame("&a f")), "memprof.yaml-feature", line=6),
    yaml("tagged-list", f"{START}    AllocSites: !!seq []|", "memprof.yaml-feature", line=4),
    yaml("anchored-mapping", alloc(info="&a {}"), "memprof.yaml-feature", line=7),
    yaml("block-value", f"{RECORD}".replace("GUID: f", "GUID: >|      f"), "memprof.yaml-feature"),
    yaml("tag-directive", f"{RECORD}...|%TAG ! a|---|", "memprof.yaml-feature", says="a directive"),
    yaml("directive", f"{RECORD}...|%YAML 1.1|---|", "memprof.yaml-feature", says="a directive"),
    *(yaml(f"character-{code:x}", f"{START}# {chr(code)}|", "memprof.yaml-feature", line=4)
      for code in (0x85, 0x2028, 0x2029, 0xFEFF)),
    Case("zero-byte", FILE.replace(b"GUID", b"GU\0D", 1), "text.nul-byte"),
    yaml("cut-in-a-string", f'{DATA}  KnownColdSymbols: ["a', "file.truncated"),
    yaml("last-marker-without-newline", f"{RECORD}---", "memprof.yaml-final-newline"),
    yaml("explicit-key", alloc(info="{AllocCount: 1, ? MinSize: 1}"), "memprof.yaml-feature"),
    yaml("question-in-a-comment", f"{START}    # why?|    AllocSites: []|"),
    yaml("alias", f"{START}    AllocSites: *a|", "memprof.yaml-value", says="an alias"),
    yaml("folded-name", f"{START}      g|", "memprof.yaml-feature"),
    yaml("lone-carriage-return", f"{START}# a\rb|", "memprof.yaml-feature"),
    yaml("second-document", RECORD * 2, "memprof.yaml-documents", line=7),
    yaml("empty-documents", f"---|# summary|{RECORD}...|---|"),
    yaml("empty", "---|{}|...|", "memprof.yaml-empty"),
    yaml("only-a-marker", "---|", "memprof.yaml-empty"),
    yaml("shown-for-a-raw-dump", "---|MemprofProfile:|  Summary:|", "memprof.yaml-key", line=2),
]

DIALECTS = [
    yaml("every-dialect", RECORD, llvm=(20, 23)),
    yaml("nulls", f"{START}    AllocSites:|    CallSites: ~|", llvm=(20, 23)),
    yaml("lists-left-out", START, llvm=(22, 23)),
    yaml("bare-call-site", f"{START}    AllocSites: []|    CallSites: [[{frame()}], []]|",
         llvm=(20, 20)),
    yaml("call-site-with-frames", f"{START}    AllocSites: []|    CallSites: [{{Frames: []}}]|",
         llvm=(21, 23)),
    yaml("both-call-sites", f"{START}    AllocSites: []|    CallSites: [[], {{Frames: []}}]|",
         "llvm.no-reader"),
    yaml("nothing-in-data-access", DATA, llvm=(21, 23)),
    yaml("only-data-access", "---|DataAccessProfiles: {KnownColdStrHashes: [1]}|", llvm=(22, 23)),
    yaml("symbol-to-be-cut", sampled("Symbol: a.1, AccessCount: 1"), llvm=(21, 22)),
]

VALUES = [
    yaml("spellings", alloc(frame("0XfF", "0x10", "Yes") + ", " + frame("f.part.1.llvm.2"), "{}")),
    yaml("allocation-without-frames", alloc(""), "memprof.empty-call-stack", line=6),
    yaml("list-for-a-guid", alloc(frame("[]")), "memprof.yaml-value", line=6),
    yaml("mapping-for-a-number", alloc(frame(line="{}")), "memprof.yaml-value", says="a mapping"),
    yaml("word-for-a-number", alloc(frame(line="ten")), "memprof.yaml-value", line=6),
    yaml("list-for-a-boolean", alloc(frame(inline="[]")), "memprof.yaml-value", line=6),
    yaml("list-for-a-symbol", sampled("Symbol: [], AccessCount: 1"), "memprof.yaml-value", line=8),
    yaml("decimal-guid", alloc(frame("123")), "memprof.yaml-value", line=6),
    yaml("bad-hex-guid", alloc(frame("0xg")), "memprof.yaml-value"),
    yaml("line-overflows", alloc(frame(line=2**32)), "memprof.yaml-value"),
    yaml("boolean", alloc(frame(inline="1")), "memprof.yaml-value"),
    yaml("field-overflows", alloc(info=f"{{AllocCount: {2**32}}}"), "memprof.yaml-value", line=7),
    yaml("no-fields", alloc(info=""), "memprof.yaml-value", says="found nothing"),
    yaml("unknown-field", alloc(info="{Count: 1}"), "memprof.yaml-key", line=7),
    yaml("repeated-key", f"{RECORD}    CallSites: []|", "memprof.yaml-key", line=6),
    yaml("missing-key", alloc("{Function: f}"), "memprof.yaml-key", says="LineOffset"),
    yaml("repeated-record", alloc() + f"  - GUID: f|    CallSites: [{{Frames: [{frame('g')}]}}]|",
         "memprof.duplicate-record", line=8),
    yaml("symbol-and-hash", sampled("Symbol: a, Hash: 1, AccessCount: 1"), "memprof.yaml-key"),
    yaml("no-symbol-or-hash", sampled("AccessCount: 1"), "memprof.yaml-key"),
    yaml("bare-location", sampled("Hash: 0, AccessCount: 0, Locations: [{}]"), llvm=(22, 23)),
    yaml("symbol-twice", sampled("Symbol: a, AccessCount: 1", "Symbol: a.llvm.2, AccessCount: 1"),
         "memprof.duplicate-symbol", line=9),
    yaml("empty-symbol", f"{DATA}  KnownColdSymbols: ['']|", "memprof.symbol"),
    yaml("separator-in-symbol", f'{DATA}  KnownColdSymbols: ["a\\x01b"]|', "memprof.symbol"),
    yaml("escapes-in-symbol", f'{DATA}  KnownColdSymbols: ["\\0\\n\\"\\uFFFF\\L", a, a]|'),
    yaml("reserved-cold-hash", f"{DATA}  KnownColdStrHashes: [{2**64 - 1}]|",
         "memprof.reserved-key"),
]

CASES = AS_SAVED + DIALECTS + VALUES
