"""Accidents that break a file in many places, or make it look like a profile: one finding each."""
from cases.faults import fault
from instr_files import Raw, indexed, made, record
from recipe import Case, Field

RAW = made("llvm22-ir.profraw")
RAW_VERSIONS = {4: made("llvm9-ir.profraw"), 7: made("llvm13-ir.profraw"),
                8: made("llvm14-ir.profraw"), 10: RAW, 11: made("llvm23-ir.profraw")}
STAMP = "version.wrong-stamp"


def stamped(data, version):
    return Field(8, 1).set(data, version)


def with_padded_names(data, zeros):
    raw = Raw(data)
    return raw.with_names(bytes(zeros) + data[raw.names:][:raw.names_size.get(data)])


def interleaved(data, at):
    return data[:at] + data + data[at:]


def traces(count, stream):
    return f":ir\n:temporal_prof_traces\n{count}\n{stream}\n{'1|f|' * count}f|1|1|1|".replace(
        "|", "\n").encode()


def repeats_after_sites(sites, repeats):
    return f"f|1|1|1|1|0|{sites}|{'0|' * sites}{'f|1|1|1|' * repeats}".replace("|", "\n").encode()


def one_name(count):
    return indexed(7, [(b"f", b"".join(record(7, n, [5]) for n in range(count)))],
                   summary=(count, count, 5, 5, 0, 5 * count, 999999, 5, count))


CASES = [
    fault("wrong-stamp.profraw", STAMP, at=8, says="version 8, but has the layout of version 10"),
    *(Case(f"raw-{true}-stamped-{false}", stamped(data, false), STAMP, says=f"of version {true}")
      for true, data in RAW_VERSIONS.items() for false in (5, 7, 8, 9, 10, 11) if true != false),
    Case("two-stamped", stamped(RAW, 9) * 2, STAMP, says="of version 10"),
    Case("indexed-stamped", stamped(made("llvm14-ir.profdata"), 12), STAMP, says="of version 7"),

    fault("padded-names.profraw", "instr.padded-names", at=320, says="3 zero bytes"),
    *(Case(f"names-after-{zeros}", with_padded_names(RAW, zeros), "instr.padded-names")
      for zeros in (1, 2, 8)),
    Case("later-names-padded", RAW + with_padded_names(RAW, 3), "instr.padded-names"),
    fault("text-mode.profraw", "file.crlf"),
    fault("noflag.profraw"),
    fault("uniform-a.profraw"),
    fault("uniform-b.profraw"),

    *(Case(f"interleaved-at-{at}", interleaved(RAW, at), "instr.shared-file", at=at)
      for at in (64, 256, 512, len(RAW) - 24)),
    Case("interleaved-later", RAW + interleaved(RAW, 256), "instr.shared-file", at=len(RAW) + 256),

    Case("bolt", b"1 main 10 1 step 0 0 535\n1 step 3a 1 main 14 0 12\n", "file.bolt"),
    Case("bolt-without-lbr", b"no_lbr cycles:u:\n1 main 10 535\n", "file.bolt"),
    Case("bolt-yaml", b"---\nheader:\n  profile-version: 1\n  binary-name: a\n", "file.bolt"),
    Case("propeller", b"#Profiled binary\r\nv1\r\nf main\r\nc 0 1 3\r\n", "file.propeller"),
    Case("propeller-0", b"!main\n!!0 1 3\n", "file.propeller"),
    Case("lcov", b"SF:/src/a.c\nFN:1,main\nDA:1,1\nend_of_record\n", "file.lcov"),
    Case("lcov-named", b"TN:\nSF:a.c\nDA:1,1\nend_of_record\n", "file.lcov"),
    Case("autofdo", b"1\n650-691:4\n1\n650:2\n1\n691->69d:2\n", "file.autofdo-samples"),
    Case("autofdo-branches", b"1\n650-691:4\n0\n1\n691->69d:2\n", "file.autofdo-samples"),
    Case("autofdo-addresses", b"0\n2\n40a:4\n410:1\n0\n", "file.autofdo-samples"),
    Case("function-named-0", b"0\n2\n1\n5\n"),

    # What steers one of LLVM's loops; ci/bombs times the worst that pass.
    Case("traces-of-a-real-stream", traces(3000, 10**6)),
    Case("few-traces-of-a-huge-stream", traces(1400, 2**62)),
    Case("many-traces-of-a-huge-stream", traces(3000, 2**62), "limit.expansion"),
    Case("few-repeats-after-sites", repeats_after_sites(2000, 1000)),
    Case("many-repeats-after-sites", repeats_after_sites(2000, 1100), "limit.expansion"),
    Case("many-hashes-of-one-name", one_name(13000), "limit.expansion"),
]
