"""What a conversion refuses, drops or warns of."""
from instr_files import IR, Raw, indexed, made, raw_v11_uniform, record
from recipe import ALL_ONES, Case, corpus, name_hash, words, zero_from

RAW = made("llvm22-ir.profraw")
NEEDS_LOSSY = "convert.unrepresentable"
MEANING = "convert.changed-meaning"
TARGET = "convert.unsupported-target"


def case(name, data, to, rule, says="", **options):
    form, _, version = to.partition(":")
    if version:
        options["convert_version"] = version
    return Case(name, data, rule, says=says, options={"convert": form, **options})


def lost(name, data, to, says, **options):
    return case(name, data, to, NEEDS_LOSSY, says, **options)


def text(lines):
    return lines.replace("|", "\n").encode()


def heap(name):
    return corpus(f"memprof/made/{name}")


def sample(name):
    return corpus(f"sample/made/{name}")


def sizes(values):
    return f"f|7|1|1|1|1|1|{len(values)}|" + "".join(f"{size}:{size}|" for size in values)


CASES = [
    case("other-family", RAW, "sample-ext", TARGET, "not a format of the family"),
    case("unreleased-version", RAW, "instr-raw:6", TARGET, "no LLVM release has"),
    case("version-of-text", RAW, "instr-text:1", TARGET),
    case("version-against-release", RAW, "instr-raw:10", TARGET, "LLVM 14 reads no",
         convert_llvm=14),
    case("unknown-release", RAW, "instr-raw", TARGET, convert_llvm=99),
    case("yaml-without-section", RAW, "memprof-yaml", TARGET, "no MemProf section"),
    case("raw-heap-to-indexed", heap("llvm22.memprofraw"), "instr-indexed",
         "convert.needs-symbols", "symbolisation"),
    case("raw-heap-to-yaml", heap("llvm22.memprofraw"), "memprof-yaml", "convert.needs-symbols"),
    case("raw-heap-without-ids", heap("llvm16.memprofraw"), "memprof-raw:5", TARGET, "build ids"),
    case("yaml-for-old-release", heap("llvm22.yaml"), "memprof-yaml", "convert.refused-output",
         "llvm.feature", convert_llvm=19),
    case("empty-as-text", corpus("sample/made/llvm8-raw.afdo")[:10] + bytes(5)
         + b"\1\xbf\x84\x3d\0\0\0", "sample-text", "convert.refused-output", "taken for"),

    case("binary-ids-as-llvm-drops-them", RAW, "instr-indexed:7", None),
    lost("binary-ids", RAW, "instr-raw:5", "version 5 cannot hold binary ids (1)"),
    case("binary-ids-dropped", RAW, "instr-raw:5", "convert.dropped", "binary ids", lossy=1),
    lost("several", made("llvm22-temporal.profraw"), "instr-raw:5", "temporal traces; binary ids"),
    lost("correlated", made("llvm22-debug-correlated.profraw"), "instr-indexed",
         "records stayed in the binary"),
    case("uniform-counters-as-bits", raw_v11_uniform(), "instr-indexed:14", None),
    lost("uniform-counters", raw_v11_uniform(), "instr-indexed:13", "uniform counters"),
    lost("uniformity", indexed(14, [(b"f", record(14, 7, [5], uniformity=b"\xff"))], flags=IR),
         "instr-raw:11", "uniformity bits"),
    lost("large-count", text(f":ir|f|7|1|{2**56 + 1}|"), "instr-raw", "counts above 2^56"),
    lost("coverage-count", text(":ir|:single_byte_coverage|f|7|1|2|"), "instr-raw", "above 1"),
    lost("separator", text(":ir|f\1g|7|1|2|"), "instr-raw", r'the first "f\x01g"'),
    lost("target-without-record", text(":ir|f|7|1|2|1|0|1|1|g:2|"), "instr-raw", "no record"),
    lost("second-trace", text(":ir|:temporal_prof_traces|2|2|1|f,|1|f,|f|7|1|2|"), "instr-raw",
         "further traces (1)"),
    lost("traced-twice", text(":ir|:temporal_prof_traces|1|1|1|f,f,|f|7|1|2|"), "instr-raw",
         "traced functions that have no record (1)"),
    lost("comment-as-name", indexed(12, [(b"#f", record(12, 7, [5]))], flags=IR), "instr-text",
         'read as something else (1, the first "#f")'),
    lost("second-hash", text("f|7|1|2|f|8|1|2|"), "instr-indexed:1", "further functions"),
    lost("repeat-of-other-size", text(":ir|f|7|1|2|f|7|2|2|2|"), "instr-indexed",
         "with another shape"),
    case("repeat-added", text(":ir|f|7|1|2|f|7|1|3|"), "instr-indexed", "convert.merged",
         '(1, the first "f")'),
    case("repeat-with-many-values", text(":ir|" + sizes(range(200)) + sizes(range(100, 255))),
         "instr-indexed", "convert.merged"),

    case("hash-13-to-12", made("llvm22-fe.profdata"), "instr-indexed:12", MEANING, "LLVM 22"),
    case("hash-6-to-5", indexed(6, [(b"f", record(6, 7, [5]))]), "instr-indexed:5", MEANING,
         "LLVM 11"),
    case("counters-6-to-7", indexed(6, [(b"f", record(6, 7, [5]))]), "instr-indexed:7", MEANING,
         "&& and ||"),
    case("same-meaning-7-to-12", made("llvm14-fe.profdata"), "instr-indexed:12", None),
    case("raw-keeps-its-label", made("llvm22-fe.profraw"), "instr-indexed", None),
    case("ir-has-no-label", made("llvm22-ir.profdata"), "instr-indexed:9", None),
    case("raw-to-newer-raw", made("llvm14-fe.profraw"), "instr-raw", MEANING, convert_llvm=22),
    case("bitmap-11-to-12", made("llvm18-mcdc.profdata"), "instr-indexed:12", MEANING, "MC/DC"),
    case("pseudo-count", indexed(9, [(b"f", record(9, 7, [ALL_ONES]))], flags=IR),
         "instr-indexed:8", MEANING, "warm and hot"),
    case("local-names", text(":ir|a.c;f|7|1|2|"), "instr-indexed", MEANING, "file;name",
         convert_llvm=17),
    case("records-in-binary", made("llvm18-binary-correlated.profraw"), "instr-raw:10", MEANING,
         "layout of version 9"),

    lost("section", heap("llvm22-v3.profdata"), "instr-text", "the MemProf section"),
    lost("counts-in-yaml", heap("llvm22-with-counts.profdata"), "memprof-yaml", "with counters"),
    lost("data-access", heap("llvm22-data-access.yaml"), "memprof-yaml", "data-access records",
         convert_llvm=20),
    lost("short-schema", heap("llvm22-v3.profdata"), "instr-indexed:9", "which become 0"),
    lost("long-schema", heap("llvm22-v3-full.profdata"), "instr-indexed:9", "AccessHistogramSize"),
    lost("histograms", heap("llvm22-histogram.memprofraw"), "memprof-raw:3", "histograms"),
    lost("densities", heap("llvm15.memprofraw"), "memprof-raw:2", "which become 0"),
    Case("fields-of-llvm-15", heap("llvm15-v0.profdata"), "llvm.feature", says="LLVM 15 or 19",
         options={"llvm": 16}),

    lost("contexts", sample("llvm14-ext-contexts.afdo"), "sample-binary", "calling contexts"),
    lost("to-hashes", sample("llvm8-raw.afdo"), "sample-compact", "only their hashes"),
    lost("from-hashes", sample("llvm8-compact.afdo"), "sample-binary", "match no function"),
    lost("vtable-counts", sample("llvm22-ext-vtables.afdo"), "sample-ext", "vtable counts",
         convert_llvm=21),
    lost("context-ends-in-location", text("[a:1 @ b:2]:5:1| 1: 5|"), "sample-ext",
         "context ends in a location", convert_llvm=13),
    lost("totals", text("f:9:1| 1: 5|"), "sample-gcc", "not the sum of their lines (1)"),
    lost("discriminator", text("f:0:1| 1.65536: 5|"), "sample-gcc", "above 65535 (1)"),

    case("salvage-values", RAW[:-8], "instr-raw", "convert.salvaged",
         "1 of those have lost their value data", salvage=1),
    case("salvage-second", RAW + RAW[:200], "instr-raw", "convert.salvaged", "last 200 bytes",
         salvage=1),
    case("salvage-zeros", zero_from(RAW, Raw(RAW).values + 8), "instr-indexed",
         "convert.salvaged", salvage=1),
    case("salvage-nothing", RAW[:Raw(RAW).names + 1], "instr-raw", "convert.refused-output",
         "nothing to salvage", salvage=1),
    case("salvage-needless", RAW + words(0), "instr-raw", None, salvage=1),
]


def written(*functions):
    """A front-end profile as LLVM writes text. A function is its name, hash and one count."""
    return text("".join(f"{name}|# Func Hash:|{hash}|# Num Counters:|1|# Counter Values:|{count}||"
                        for name, hash, count in functions))


def allocated(*fields):
    frame = "{ Function: 0x1, LineOffset: 2, Column: 3, IsInlineFrame: false }"
    return text("---|HeapProfileRecords:|  - GUID: 0x1|    AllocSites:|"
                f"      - Callstack:|          - {frame}|        MemInfoBlock:|" +
                "".join(f"          {field}: 1|" for field in fields) +
                f"    CallSites:|      - Frames:|          - {frame}|...|")


RAN = [("f", 1, 0), ("f", 2, 5)]
CASES += [
    case("sparse", written(("e", 1, 0), *RAN, ("g", 1, 0)), "instr-text", None, sparse=1,
         writes=name_hash(written(*RAN))),
    case("sparse-with-a-bitmap", text("f|1|1|1||g|1|1|0|$1|1|"), "instr-text", None, sparse=1,
         writes=name_hash(written(("f", 1, 1), ("g", 1, 0))[:-1] +
                          b"# Num Bitmap Bytes:\n$1\n# Bitmap Byte Values:\n0x1\n\n\n")),
    case("many-to-gcc-3", b"".join(b"f%d:1:1\n 1: 1\n" % n for n in range(9)),
         "sample-gcc:3", None),
    case("hot-and-cold", allocated("AllocCount", "MinSize", "TotalSize"), "memprof-yaml", None,
         hot_cold_fields=1, writes=name_hash(allocated("AllocCount", "TotalSize"))),
]
