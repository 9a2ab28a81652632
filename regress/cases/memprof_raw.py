"""Raw MemProf dumps."""
from memprof_files import dump, made, mib
from recipe import ALL_ONES, Case, Field, changed, corpus, zero_from

FILE = dump()
VERSION, SIZE, SEGMENTS, MIBS, STACKS = (Field(at) for at in range(8, 48, 8))
MIB_COUNT, STACK_COUNT = Field(MIBS.get(FILE)), Field(STACKS.get(FILE))
REAL = made("llvm22.memprofraw")

CASES = [
    Case("smallest", FILE, llvm=(22, 23)),
    changed("version-0", FILE, VERSION, 0, "version.zero"),
    changed("version-6", FILE, VERSION, 6, "version.newer"),
    changed("version-high-bits", FILE, VERSION, 2**32 + 5, "version.newer"),
    changed("size-0", FILE, SIZE, 0, "memprof.dump-size"),
    changed("size-odd", FILE, SIZE, len(FILE) - 4, "memprof.dump-size"),
    Case("cut", FILE[:-8], "file.truncated", at=16),
    Case("cut-in-second-magic", FILE + FILE[:4], "file.truncated"),
    Case("zero-tail", zero_from(REAL, STACKS.get(REAL) - 32), "file.zero-tail"),
    Case("trailing-bytes", FILE + b"leftover", "file.trailing-bytes", at=len(FILE)),
    Case("mixed-versions", FILE + made("llvm19.memprofraw"), "memprof.mixed-dumps"),
    changed("segment-offset", FILE, SEGMENTS, 56, "memprof.section-offset"),
    changed("mib-offset-odd", FILE, MIBS, MIBS.get(FILE) + 4, "memprof.section-offset"),
    changed("stack-offset-early", FILE, STACKS, MIBS.get(FILE), "memprof.section-offset"),
    changed("stack-offset-late", FILE, STACKS, len(FILE), "memprof.section-offset"),
    changed("segment-count", FILE, Field(48), 2**58 + 1, "memprof.data-size"),
    changed("mib-count-high", FILE, MIB_COUNT, 2, "memprof.data-size"),
    changed("mib-count-low", FILE, MIB_COUNT, 0, "memprof.data-size"),
    changed("histogram-size", FILE, Field(MIB_COUNT.offset + 148, 4), 9, "memprof.data-size"),
    changed("stack-count", FILE, STACK_COUNT, 2, "memprof.data-size"),
    changed("stack-depth", FILE, Field(STACK_COUNT.offset + 16), 2**61 + 1, "memprof.data-size"),
    Case("no-segments", dump(segments=[]), "memprof.segment", at=48),
    Case("empty-segment", dump(segments=[(5, 5, 20)]), "memprof.segment", at=64),
    changed("program-at-0", FILE, Field(56), 0, "memprof.segment"),
    changed("program-below-its-bias", FILE, Field(72), 0x400001, "memprof.segment", at=56),
    Case("two-program-segments",
         dump(segments=[(0x400000, 0x500000, 20), (0x600000, 0x700000, 20)]),
         "memprof.several-segments", at=152),
    Case("build-id-32", dump(segments=[(0x400000, 0x500000, 32)])),
    Case("build-id-33", dump(segments=[(0x400000, 0x500000, 33)]), "memprof.segment", at=80),
    Case("no-build-id", dump(segments=[(0x400000, 0x500000, 0)]), "memprof.no-build-id"),
    changed("after-the-build-id", FILE, Field(119, 1), 1, "file.padding"),
    Case("histogram", dump([mib(1, [0x2F31, 0xFFFF, 0x1002])])),
    changed("mib-padding-is-not-cleared", dump([mib(1, [7])]), Field(STACK_COUNT.offset + 7, 1), 9,
            None, at=None),
    Case("dangling-stack", dump([mib(2)]), "memprof.dangling-call-stack", at=MIB_COUNT.offset + 8),
    Case("stack-of-another-dump", FILE + dump(stacks=[]), "memprof.dangling-call-stack"),
    Case("stack-without-mib", dump(stacks=[(1, 0x401100), (2, 0x400200)])),
    Case("mib-twice", dump([mib(1), mib(1)]), "memprof.duplicate-id"),
    Case("stack-twice", dump(stacks=[(1, 0x401100)] * 2), "memprof.duplicate-id"),
    Case("reserved-id", dump([mib(ALL_ONES)], [(ALL_ONES, 0x401100)]), "memprof.reserved-key"),
    Case("reserved-address", dump(stacks=[(1, ALL_ONES - 1)]), "memprof.reserved-key"),
    Case("stack-conflict", FILE + dump(stacks=[(1, 0x400200)]), "memprof.stack-conflict"),
    Case("empty-dump-first", dump([], []) + FILE),
    Case("no-stacks", dump([], []), "memprof.no-stacks"),
    Case("dlopen", corpus("memprof/odd/llvm22-dlopen.memprofraw"), "memprof.segments-differ"),
    Case("two-histograms", corpus("memprof/odd/llvm22-two-histograms.memprofraw"),
         "memprof.repeated-histogram"),
]
