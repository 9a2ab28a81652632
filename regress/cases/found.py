"""Faults that the fuzzers found, each with its neighbours. The inputs are in regress/fuzzed."""
from cases.memprof_section import V4, frame
from cases.memprof_yaml import RECORD, alloc, yaml
from cases.memprof_yaml import frame as yaml_frame
from probe_files import HEADER_SIZE, MAIN, SENTINEL, Section, node, probe, program
from recipe import ALL_ONES, Case, Field, changed, words

SOUND = program()
NO_PROBES = program(b"")
PROBES_HEADER = Field(40).get(NO_PROBES) + 64

CASES = [
    Case("unnamed-function", b":5:1\n 1: 5\n", "llvm.feature", options={"llvm": 16}),
    Case("frame-guid", V4(frames=frame(7) + frame(ALL_ONES)).data, "memprof.reserved-key"),
    yaml("yaml-frame-guid", alloc(yaml_frame(hex(ALL_ONES - 1))), "memprof.reserved-key"),
    Case("record-guid", V4().data.replace(words(0x77), words(ALL_ONES)), "memprof.reserved-key"),
    yaml("yaml-record-guid", RECORD.replace("GUID: f", f"GUID: {hex(ALL_ONES)}"),
         "memprof.reserved-key"),
    Case("probes-in-two-sections", program(more=[Section(b".pseudo_probe", MAIN)]), llvm=(16, 19)),
    *(changed(f"probe-guid-{guid:x}", SOUND, Field(HEADER_SIZE), guid, "probe.reserved-guid")
      for guid in (0, ALL_ONES - 1, ALL_ONES)),
    Case("probe-sentinel-guid", program(node(b"main", probe(0, SENTINEL, words(ALL_ONES)))),
         "probe.reserved-guid"),
    changed("empty-section-outside", NO_PROBES, Field(PROBES_HEADER + 24), 1 << 32,
            "elf.section-range", at=PROBES_HEADER),
]
