"""Builds the worst valid files under 1 MB that we know, and measures LLVM 22's tools on them.

Each must also dump and convert at the default limits.
"""
import bisect
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import instr_files as instr
import memprof_files as memprof
import sample_files as sample
from cases import causes
from mapping_bombs import MAPPING_BOMBS
from recipe import CORPUS, uleb, words
from sample_files import Body, numbers

MAX_SIZE, MAX_SECONDS, MAX_BYTES = 10**6, 10, 10**9
LONG = b"x" * 10**6


def ext(function, names=(b"f", b"g"), symbols=b"h\0"):
    """Of one stored function. The summary is wrong, which is only a warning."""
    file = (sample.Ext.of([Body(0, [(1, 1)])], list(names))
            .change(sample.PROFILES, uleb(1) + function).change(sample.SYMBOLS, symbols))
    return file.compress(sample.PROFILES).compress(sample.NAMES).compress(sample.SYMBOLS).file()


def fanned(count, inlinee):
    """A function with so many thousand copies of an inlinee, in a tree that compresses well."""
    row = numbers(1, 1, 0, 100) + b"".join(numbers(line, 0) + inlinee for line in range(100))
    block = numbers(1, 1, 0, 10) + b"".join(numbers(line, 0) + row for line in range(10))
    return numbers(0, 1, 0, count) + b"".join(numbers(line, 0) + block for line in range(count))


def leaf(name=1, lines=1, targets=()):
    return Body(name, [(line, 1, *((target, 1) for target in targets))
                       for line in range(lines)]).stored()


def raw(count, counters=1, name=b"f", more_names=()):
    data = instr.Raw(instr.raw_v10([(0, counters)] * count, words(1) * counters))
    data.data = data.data.replace(words(instr.name_hash(b"f")), words(instr.name_hash(name)))
    return data.with_names(instr.chunk([name, *more_names], compress=True))


def heap(count):
    return memprof.V4(memprof.radix(9000, *[0] * 9000), memprof.record([0] * count),
                      summary=(count, 0, 0, 0, 0, 0)).data


def sorted_again(repeats):
    site = "255\n" + "".join(f"{size}:1\n" for size in range(255))
    return ("f\n1\n1\n1\n1\n1\n100\n" + site * 100 + "f\n1\n1\n1\n" * repeats).encode()


NAMES = [b"%d" % number for number in range(20)]

# Each takes a size, which is raised until the file is refused or too large.
BOMBS = {
    "sample: inlinees": lambda n: ext(fanned(n, leaf())),
    "sample: lines": lambda n: ext(fanned(n, leaf(lines=20))),
    "sample: lines with a target": lambda n: ext(fanned(n, leaf(lines=10, targets=[1]))),
    "sample: call targets": lambda n: ext(fanned(n, leaf(targets=range(20))), NAMES),
    "sample: a long target": lambda n: ext(leaf(0, n, [1]), [b"f", LONG]),
    "sample: a long inlinee": lambda n: ext(Body(0, [], [(line, Body(1, [(1, 1)]))
                                                         for line in range(n)]).stored(),
                                            [b"f", LONG]),
    "sample: one name": lambda n: ext(leaf(0, 1, [1]), [b"f", LONG * n]),
    "sample: names": lambda n: ext(leaf(0), [b"f"] + [b"g"] * 10000 * n),
    "sample: symbols": lambda n: ext(leaf(0), symbols=b"g\0" * 10000 * n),
    "raw: shared counters": lambda n: raw(n, counters=50000),
    "raw: a long name": lambda n: raw(n, name=LONG),
    "raw: one name": lambda n: raw(1, name=LONG * n),
    "raw: names": lambda n: raw(1, more_names=[b"g"] * 10000 * n),
    "text: traces": lambda n: causes.traces(n, 2**62),
    "text: repeats after sites": sorted_again,
    "indexed: hashes of a name": causes.one_name,
    "MemProf: a shared stack": heap,
    **MAPPING_BOMBS,
}

TARGETS = {"sample": ["cbor", "sample-text", "sample-binary"],
           "raw": ["cbor", "instr-text", "instr-indexed", "instr-raw:8"],
           "text": ["cbor", "instr-indexed"], "indexed": ["cbor", "instr-text"],
           "MemProf": ["cbor", "memprof-yaml"], "mapping": ["cbor"]}


def largest_valid(make, profcheck, path):
    def is_refused(size):
        path.write_bytes(make(size))
        return path.stat().st_size >= MAX_SIZE or subprocess.run(
            [profcheck, "--llvm=22", path], capture_output=True).returncode != 0

    high = 1
    while not is_refused(high):
        high *= 2
    sizes = range(high // 2, high, max(high // 64, 1))
    assert not is_refused(sizes[bisect.bisect(sizes, False, key=is_refused) - 1] or 1)


def uses_of(path, family):
    if family != "mapping":
        return [["llvm-profdata-22", "merge", *["--sample", "--extbinary"] * (family == "sample"),
                 path, "-o", path.with_name("out")]]
    profile = CORPUS / "instr/made/llvm22-fe.profdata"
    return [["llvm-cov-22", *action, path, "-instr-profile", profile]
            for action in (["report"], ["export", "-format=lcov"])]


def cost(command, usage):
    """Processor seconds and bytes."""
    subprocess.run(["time", "-f", "%U %S %M", "-o", usage, *command], stdout=subprocess.DEVNULL,
                   stderr=subprocess.DEVNULL, check=True)
    user, system, kilobytes = map(float, usage.read_text().split())
    return user + system, kilobytes * 1024


def refusals(profcheck, path, family):
    """What profcheck cannot make of the file at its default limits."""
    commands = [["dump"], ["convert", "-o-"]] + [
        ["convert", "--lossy", "--to", target, "-o-"] for target in TARGETS[family]]
    return [" ".join(command) for command in commands if subprocess.run(
        [profcheck, *command, path], stdout=subprocess.DEVNULL).returncode != 0]


def main():
    profcheck = Path(os.environ["PROFCHECK_BUILD"]) / "bin/profcheck"
    within, refused = True, []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "bomb"
        for name, make in BOMBS.items():
            if name.startswith(tuple(sys.argv[1:]) or ""):
                largest_valid(make, profcheck, path)
                family = name.split(":")[0]
                costs = [cost(use, path.with_name("usage")) for use in uses_of(path, family)]
                seconds, size = map(max, zip(*costs))
                print(f"{name:30}{path.stat().st_size / 1e3:6.0f} KB{seconds:6.1f} s"
                      f"{size / 1e6:6.0f} MB", flush=True)
                within &= seconds <= MAX_SECONDS and size <= MAX_BYTES
                refused += [f"{name}: {command}" for command in refusals(profcheck, path, family)]
    if refused:
        sys.exit("\n".join(["a valid file was refused by", *refused]))
    sys.exit(0 if within else "a valid file costs LLVM more than SECURITY.md says")


if __name__ == "__main__":
    main()
