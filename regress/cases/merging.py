"""Files held against a majority of another file's kind. test_merge_llvm.py shows why."""
import instr_files
import sample_files
from instr_files import flagged, indexed, raw_v10, record
from recipe import Case, corpus, words

ENTRY_FIRST, LOOP_ENTRIES = 1 << 58, 1 << 55
IR = instr_files.made("llvm22-ir.profraw")

FILES = {
    "ir": IR,
    "ir-indexed": instr_files.made("llvm14-ir.profdata"),
    "ir-text": instr_files.made("llvm22-ir.proftext"),
    "ir-32-bit": instr_files.kept("llvm22-i386-ir.profraw"),
    "ir-old": instr_files.made("llvm14-ir.profraw"),
    "cs": instr_files.made("llvm22-cs.profraw"),
    "temporal": instr_files.made("llvm22-temporal.profraw"),
    "front-end": instr_files.made("llvm22-fe.profraw"),
    "blocks": instr_files.made("llvm22-temporal-coverage.profraw"),
    "entries": instr_files.made("llvm22-entry-coverage.profraw"),
    "entry-first": flagged(IR, ENTRY_FIRST),
    "loops": flagged(IR, LOOP_ENTRIES),
    "debug-info": instr_files.made("llvm22-debug-correlated.profraw"),
    "in-binary": instr_files.made("llvm22-binary-correlated.profraw"),
    "memprof-raw": corpus("memprof/made/llvm22.memprofraw"),
    "memprof-yaml": corpus("memprof/made/llvm22.yaml"),
    "memprof-indexed": corpus("memprof/made/llvm22-v4.profdata"),
    "memprof-and-ir": corpus("memprof/made/llvm22-with-counts.profdata"),
    "lines": sample_files.made("llvm14-ext.afdo"),
    "lines-text": sample_files.made("llvm8-lines.proftext"),
    "contexts": sample_files.made("llvm14-ext-contexts.afdo"),
    "probes": sample_files.made("llvm14-ext-probes.afdo"),
    "flow-sensitive": sample_files.made("llvm14-ext-fs.afdo"),
    "md5": sample_files.made("llvm14-ext-md5-partial.afdo"),
    "for-gcc": sample_files.gcov(version=2),
    "elf": corpus("probe/made/llvm22-quicksort.elf"),
}


def among(name, majority, rule=None, **expected):
    return Case(f"{name}-among-{majority}", FILES[name], rule, **expected,
                options={"merge_with": f"merging.{majority}"})


def shard(name, counters, bitmap=b"", rule="merge.shape", func_hash=7, **expected):
    counts = [5] + [0] * (counters - 1)
    data = indexed(13, [(b"f", record(13, func_hash, counts, bitmap))],
                   summary=(1, counters, 5, 5, 0, 5, 999999, 5, 1))
    return Case(name, data, rule, **expected, options={"merge_with": "merging.shard"})


WARNINGS = {"in-binary": "instr.no-records"}

CASES = [Case(name, data, WARNINGS.get(name)) for name, data in FILES.items()] + [
    shard("shard", 2, rule=None),
    shard("shard-of-another-hash", 3, func_hash=8, rule=None),
    shard("shard-with-more-counters", 3),
    shard("shard-with-a-bitmap", 2, b"\1"),
    Case("overwritten", raw_v10([(0, 1)], words(0x7FFD12345678)), "merge.suspect-counts",
         options={"merge_with": "merging.ir"}),

    *(among(name, "ir") for name in ("ir", "ir-indexed", "ir-text", "ir-32-bit", "cs", "temporal",
                                     "memprof-and-ir", "memprof-yaml")),
    among("ir", "memprof-yaml"),
    among("ir-old", "memprof-yaml", "merge.version", at=8, llvm=(14, 17)),
    among("ir-indexed", "debug-info"),
    among("memprof-yaml", "memprof-indexed"),
    among("memprof-indexed", "memprof-raw"),
    among("lines-text", "lines"),

    among("lines", "ir", "merge.family", says="sample data; the majority holds instrumentation"),
    among("memprof-indexed", "ir", "merge.family"),
    among("memprof-yaml", "front-end", "merge.family", says="goes only with IR-level counters"),
    among("memprof-indexed", "front-end", "merge.family"),
    among("elf", "probes", "merge.family", says="does not merge this pseudo-probe file"),
    among("for-gcc", "lines", "merge.family"),

    among("front-end", "ir", "merge.kind", at=8, says="has front-end counters; the majority"),
    among("ir-text", "front-end", "merge.kind", at=0, says="has IR-level counters; the majority"),
    among("blocks", "ir", "merge.kind", says="has one-byte coverage; the majority has counts"),
    among("ir", "blocks", "merge.kind", says="has counts; the majority has one-byte coverage"),
    among("entries", "blocks", "merge.kind", says="function entries"),
    among("entry-first", "ir", "merge.kind", says="entry count first"),
    among("loops", "ir", "merge.kind", says="loop-entry"),
    among("debug-info", "ir", "merge.kind", says="binary"),
    among("ir", "debug-info", "merge.kind", says="binary"),
    among("in-binary", "front-end", "merge.kind", says="binary"),
    among("contexts", "lines", "merge.kind", says="contexts"),
    among("probes", "lines", "merge.kind", says="probes"),
    among("flow-sensitive", "lines", "merge.kind", says="flow-sensitive"),
    among("md5", "lines", "merge.kind", says="MD5"),

    Case("text-after-bitmap", b":ir\nf\n1\n1\n1\n$1\n1\n\ng\n1\n1\n1\n", "merge.only-alone",
         options={"merge_with": "merging.ir"}),
    among("ir-old", "ir", "merge.version", at=8, says="LLVM 22 reads the majority", llvm=(14, 17)),
]
