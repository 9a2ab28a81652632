"""Instrumentation profiles that are sound, but of no use."""
from instr_files import CS, IR, flagged, indexed, made, raw_v10, record, value_block
from recipe import CORPUS, Case, corpus, words

POINTER = 0x7FFD12345678
CS_HASH = 1 << 60
WARNED = [line.split("\t") for line in (CORPUS / "warned.tsv").read_text().splitlines()[1:]]


def counted(count, func_hash=7, flags=IR, values=value_block()):
    return indexed(13, [(b"f", record(13, func_hash, [count], values=values))], flags=flags,
                   summary=(1, 1, count, count, 0, count, 999999, count, int(count > 0)))


def calling(*targets):
    sites = "".join(f"1\n{target}:10\n" for target in targets)
    return f":ir\nf\n7\n1\n5\n1\n0\n{len(targets)}\n{sites}".encode()


LOST = "** External Symbol **"

CASES = [Case(path.split("/")[-1], corpus(path), rule) for path, rule in WARNED] + [
    Case("zero-raw", raw_v10([(0, 2)], words(0, 0)), "instr.all-zero"),
    Case("zero-indexed", counted(0), "instr.all-zero"),
    Case("zero-text", b":ir\nf\n7\n1\n0\n", "instr.all-zero"),
    Case("one-count", b":ir\nf\n7\n2\n0\n1\n"),

    Case("two-shapes", raw_v10([(0, 1)], words(1)) + raw_v10([(0, 2)], words(1, 1)),
         "instr.two-shapes", says="has 2 counters"),
    Case("one-shape-twice", raw_v10([(0, 1)], words(1)) * 2),

    Case("lost-targets", calling(*[LOST] * 16, *["f"] * 4), "instr.lost-targets", says="80%"),
    Case("few-library-calls", calling(LOST, LOST)),
    Case("half-library-calls", calling(*[LOST, "f"] * 16)),

    Case("pointer-indexed", counted(POINTER), "instr.counter-suspicious", says="a pointer"),
    Case("fill-indexed", counted(0xDEADBEEF), "instr.counter-suspicious", says="a fill pattern"),
    Case("pointer-text", b":ir\nf\n7\n1\n%d\n" % POINTER, "instr.counter-suspicious"),
    Case("large-count", counted(1 << 44)),

    Case("relabelled-raw", flagged(made("llvm22-ir.profraw"), IR), "instr.front-end-label"),
    Case("relabelled-indexed", flagged(made("llvm22-ir.profdata"), IR), "instr.front-end-label"),
    Case("front-end-sizes", counted(5, flags=0, values=value_block((1, [[(8, 2)]]))),
         "instr.front-end-label"),

    Case("second-stage-alone", b":csir\nf\n%d\n1\n5\n" % CS_HASH, "instr.context-sensitive-only"),
    Case("both-stages", b":csir\nf\n%d\n1\n5\n\nf\n7\n1\n5\n" % CS_HASH),
    Case("second-stage-raw", raw_v10([(0, 1)], words(1), IR | CS)),
]
