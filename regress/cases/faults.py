"""Files from real builds and real accidents, each of which once got a wrong answer."""
from pathlib import Path

from recipe import Case

FAULTS = Path(__file__).resolve().parents[1] / "accidents"


def fault(name, rule=None, **expected):
    return Case(name, (FAULTS / name).read_bytes(), rule, **expected)


CASES = [
    fault("slow-name.afdo", "limit.expansion"),
    fault("tree.afdo", "limit.expansion"),
    fault("stale30000.afdo", "sample.many-call-sites"),
    fault("ctx-inlinee.txt", llvm=(14, 23)),
    fault("attr13.txt", llvm=(14, 23)),
    fault("ctx-line-70000.txt", "sample.line"),
    fault("over-indented.txt", "sample.text-loose-indent", llvm=(8, 23)),

    fault("clang22-object-runtime14.profraw", "instr.mixed-objects", says="LLVM 14 to 17"),
    fault("absolute-delta.profraw", "instr.counters-delta", at=64),
    fault("shifted-records.profraw", "instr.shifted-records", says="16 zero bytes"),
    fault("foreign-record.profraw", "instr.foreign-record", says="1 of the 5"),
    fault("old-library.profraw", "instr.mixed-profiles", says="lib_a"),
    fault("buffer-api.profraw", "instr.value-data-missing"),
    fault("pooled-8415118732784790863_0.profraw", "file.truncated"),
    fault("zlib-names.profraw"),
    fault("partial-inlining.elf", "probe.no-descriptor"),

    fault("records-discarded.profraw", "instr.no-records"),
    fault("aslr-online-merge.profraw", "instr.lost-targets", says="67%"),
    fault("one-hash-two-shapes.profraw", "instr.two-shapes", says='"scan"'),
    fault("pointer-in-counter.profraw", "instr.counter-suspicious"),
    fault("all-zero.profdata", "instr.all-zero"),
    fault("cs-only.profdata", "instr.context-sensitive-only"),
    fault("entry-coverage.profdata", "instr.entry-coverage"),
]
