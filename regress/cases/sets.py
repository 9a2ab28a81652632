"""What profcheck's own merge and diff refuse and warn of, and what a caller may expect."""
from cases.merging import FILES
from instr_files import indexed, made, record
from recipe import Case, corpus

IR, CS_IR, FRONT_END, COVERAGE, MEMPROF, SAMPLE, CONTEXTUAL = (1 << bit for bit in range(7))
LARGEST = 2 ** 64 - 3


def text(*functions):
    """An IR-level profile; a function is its name, hash, counters and perhaps more lines."""
    return (":ir\n" + "".join(
        "\n".join(map(str, [name, checksum, len(counts), *counts, *rest])) + "\n\n"
        for name, checksum, counts, *rest in functions)).encode()


def context(*counters):
    return (f"Contexts:\n- Guid: 1\n  TotalRootEntryCount: 5\n  Counters: {list(counters)}\n"
            ).encode()


def heap(guids):
    return ("---\nHeapProfileRecords:\n" + "".join(
        f"  - GUID: {guid:#x}\n    AllocSites: []\n    CallSites: []\n" for guid in guids)).encode()


def heap_sites(size):
    """Two allocations with one stack, and calls that differ only in their callees."""
    stack = "[{Function: f, LineOffset: 1, Column: 1, IsInlineFrame: false}]"
    return ("---\nHeapProfileRecords:\n  - GUID: f\n    AllocSites:\n" + "".join(
        f"      - {{Callstack: {stack}, MemInfoBlock: {{AllocCount: 1, TotalSize: {total}}}}}\n"
        for total in (size, size + 9)) + "    CallSites:\n" + "".join(
        f"      - {{Frames: {stack}, CalleeGuids: {callees}}}\n"
        for callees in ("[e, f%d]" % size, "[e, g]", "[e, g]", "[f%d]" % size))).encode()


def probed(checksum):
    return (b"f:2:0\n 1: 1\n 2: g:1\n  1: 1\n  !CFGChecksum: 1\n !CFGChecksum: %d\n" % checksum)


def traced(count):
    """So many different traces. A sum keeps 100."""
    traces = "".join(f"1\n{'f,' * length}g\n" for length in range(count))
    return (f":ir\n:temporal_prof_traces\n{count}\n{count}\n{traces}".encode() +
            BASE.removeprefix(b":ir\n"))


def added(name, data, first, rule=None, weight=1, **expected):
    return Case(name, data, rule, **expected, options={"added_to": first, "weight": weight})


def expecting(name, data, kind, rule=None, llvm=0, **expected):
    return Case(f"expect-{name}", data, rule, **expected, options={"expect": kind, "llvm": llvm})


def newer(name, data, rule=None, older="sets.base", says=None, **limits):
    return Case(f"diff-{name}", data, rule, says=says, options={"older": older, **limits})


BASE = text(("f", 1, [60, 20]), ("g", 2, [20]))
CONTEXTS = corpus("contextual/made/llvm22-every-block.ctxprof")

CASES = [
    Case("base", BASE, None),
    Case("idle", text(("f", 1, [0, 0])), "instr.all-zero"),
    Case("samples", b"f:10:1\n 1: 10\n", None),
    Case("context", context(5), None),
    Case("ir-17", made("llvm17-ir.profraw"), None),
    Case("front-end-14", made("llvm14-fe.profraw"), None),

    added("another-release", made("llvm23-ir.profraw"), "merging.ir"),
    added("another-machine", FILES["ir-32-bit"], "merging.ir"),
    added("other-local-names", FILES["ir-old"], "merging.ir", "convert.changed-meaning",
          says="stay apart"),
    added("same-hashes", FILES["front-end"], "sets.front-end-14"),
    added("other-hashes", indexed(13, [(b"f", record(13, 2**60 - 1, [5]))]),
          "sets.front-end-14", "convert.changed-meaning", says="front-end hash"),
    added("newer-reader", text(("g", 1, [1], "$1", 1)), "sets.ir-17", "merge.newer-reader",
          says="input 2 has MC/DC bitmaps"),
    added("another-kind", FILES["front-end"], "merging.ir", "merge.kind"),
    added("another-family", CONTEXTS, "merging.ir", "merge.family"),
    added("a-binary", FILES["elf"], "merging.ir", "merge.family", says="profcheck does not merge"),
    added("another-shape", text(("f", 1, [1, 2, 3])), "sets.base", "merge.shape"),
    added("another-context-shape", context(5, 6), "sets.context", "merge.shape", says="GUID 1"),
    added("without-records", FILES["debug-info"], "merging.ir", "merge.needs-binary"),
    added("without-frames", FILES["memprof-raw"], "merging.memprof-yaml", "merge.needs-binary"),
    added("nothing", BASE, "nothing", "merge.nothing"),
    added("nearly-too-heavy", text(("f", 1, [1, 0])), "sets.base", weight=LARGEST - 60),
    added("too-heavy", text(("f", 1, [1, 0])), "sets.base", "merge.saturated", LARGEST - 59,
          says="the first in \"f\""),
    Case("probed", probed(1)),
    added("another-checksum", probed(2), "sets.probed", "merge.shape"),
    Case("traced", traced(100)),
    added("more-traces", traced(9), "sets.traced"),
    added("too-many-samples", b"f:2:0\n 1: 2\n", "sets.samples", "merge.saturated", 2 ** 63),
    added("other-sites", text(("g", 2, [1], 1, 0, 1, 1, "f:1")), "sets.base", "merge.shape",
          says="1 value sites here, but 0"),
    added("two-shapes-in-one", text(("h", 1, [1], 1, 0, 1, 1, "f:1"), ("h", 1, [1])), "sets.base",
          "merge.left-out"),
    added("a-mark", text(("g", 2, [2 ** 64 - 1])), "sets.base", "merge.shape", says="only a mark"),
    added("just-possible", text(("h", 1, [2 ** 56])), "sets.base"),
    added("impossible", text(("h", 1, [2 ** 56 + 1])), "sets.base", "merge.suspect-counts"),
    added("impossible-samples", b"f:%d:0\n 1: 2\n" % 2 ** 57, "sets.samples",
          "merge.suspect-counts"),
    added("impossible-context", context(2 ** 57), "sets.context", "merge.suspect-counts"),
    added("one-bucket", heap(guid << 32 for guid in range(1, 40)), "merging.memprof-yaml",
          "merge.too-costly"),
    Case("heap-sites", heap_sites(1)),
    added("more-heap-sites", heap_sites(2), "sets.heap-sites"),
    added("too-many-bytes", heap_sites(2), "sets.heap-sites", "merge.saturated", 2 ** 63),
    added("many-buckets", heap(range(1, 40)), "merging.memprof-yaml"),
    Case("large-share", text(("h", 1, [10 ** 6])), "merge.share",
         options={"added_to": "sets.base", "max_share": 90}),
    Case("vote-skipped", text(("h", 1, [10 ** 6])), "merge.unfinished",
         options={"added_to": "sets.base", "max_share": 90, "skips_vote": 1}),

    expecting("ir", FILES["ir"], IR, llvm=22),
    expecting("cs-ir", FILES["cs"], CS_IR),
    expecting("front-end", FILES["front-end"], FRONT_END),
    expecting("coverage", FILES["front-end"], COVERAGE),
    expecting("memprof", FILES["memprof-raw"], MEMPROF),
    expecting("memprof-beside-counts", FILES["memprof-and-ir"], MEMPROF),
    expecting("sample", FILES["lines"], SAMPLE),
    expecting("contextual", CONTEXTS, CONTEXTUAL),
    expecting("either", FILES["lines"], IR | SAMPLE),
    expecting("ir-not-samples", FILES["lines"], IR, "expect.kind",
              says="holds samples; expected IR-level counters"),
    expecting("ir-not-front-end", FILES["front-end"], IR, "expect.kind"),
    expecting("ir-not-cs", FILES["cs"], IR, "expect.kind"),
    expecting("ir-not-memprof", FILES["memprof-indexed"], IR, "expect.kind"),
    expecting("cs-not-ir", FILES["ir"], CS_IR, "expect.kind"),
    expecting("coverage-not-ir", FILES["ir"], COVERAGE, "expect.kind"),
    expecting("sample-not-binary", FILES["elf"], SAMPLE, "expect.kind", says="not a profile"),
    expecting("names-of-18", FILES["ir-text"], IR, "expect.unusable", 17, says="file;name"),
    expecting("entries", FILES["entries"], IR, "expect.unusable", 22, says="entered"),

    newer("same", BASE, min_overlap=100, max_drop=0),
    newer("longer", text(("f", 1, [600, 200]), ("g", 2, [200])), min_overlap=100, max_drop=0),
    newer("just-short-enough", text(("f", 1, [30, 10]), ("g", 2, [10])), max_drop=50),
    newer("too-short", text(("f", 1, [30, 10]), ("g", 2, [9])), "diff.drop", max_drop=50,
          says="fell by 51.00%, from 100 to 49"),
    newer("just-alike-enough", text(("f", 1, [60, 20]), ("g", 3, [20])), min_overlap=80),
    newer("too-unlike", text(("f", 1, [60, 20]), ("g", 3, [20])), "diff.overlap", min_overlap=81,
          says="overlap by 80.000%"),
    newer("just-similar-enough", text(("f", 1, [60, 20]), ("g", 3, [20])), min_similarity=80),
    newer("dissimilar", text(("f", 1, [60, 20]), ("g", 3, [20])), "diff.similarity",
          min_similarity=81, says="are 80.000% alike"),
    newer("no-baseline", BASE, "diff.no-baseline", "sets.idle", max_drop=1),
    newer("front-end", FILES["front-end"], "diff.kind",
          says="front-end counts; the old one has IR"),
    newer("samples", FILES["lines"], "diff.kind"),
    newer("memprof", FILES["memprof-yaml"], "diff.kind", says="new profile has allocated bytes"),
    newer("after-memprof", BASE, "diff.kind", "merging.memprof-indexed", "old one has allocated"),
]
