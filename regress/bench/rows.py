"""The rows of ci/bench: pairs of commands that do the same work, and their workloads."""
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from costs import Command

CommandFor = Callable[[Path], Command]


class Work(NamedTuple):
    """The two commands that do the same with a workload."""
    title: str
    llvm: CommandFor
    ours: CommandFor


class Row(NamedTuple):
    work: Work
    workload: str  # in one that is made in several sizes, {} stands for the scale
    title: str = ""

    def label(self) -> str:
        return self.title or f"{self.work.title} {Path(self.workload).name}"

    def path(self, workloads: Path, scale: str) -> Path:
        return workloads / self.workload.format(scale)


def files_of(path: Path) -> list[Path]:
    return sorted(path.iterdir()) if path.is_dir() else [path]


def rewrite_with_llvm(*options: str) -> CommandFor:
    return lambda path: ["llvm-profdata-22", "merge", "-j=1", *options, path, "-o", "/dev/null"]


def command(name: str, *options: str) -> CommandFor:
    return lambda path: ["profcheck", name, "--sandbox=require", path, *options]


def with_program(name: str, *options: str) -> CommandFor:
    return lambda path: command(name, f"--binary={path.parent}/program", *options)(path)


def check(family: str) -> Work:
    return Work("check", lambda path: ["peer", family, *files_of(path)], command("check"))


def export_with_llvm(shards: Path) -> Command:
    merged, program = f"{shards}.profdata", f"{shards.parent}/program"
    steps = [["llvm-profdata-22", "merge", "-j=1", str(shards), "-o", merged],
             ["llvm-cov-22", "export", "-j=1", "-format=lcov", "-instr-profile", merged, program]]
    return ["sh", "-c", " && ".join(map(shlex.join, steps))]


GATE = Work("merge", rewrite_with_llvm(),
            with_program("merge", "--expect=coverage", "--max-stale=0", "-j1", "-o", "-"))
COVERAGE = Work("coverage", export_with_llvm, with_program("coverage", "-j1", "-o", "-"))
MERGE = Work("merge", rewrite_with_llvm(), command("merge", "-j1", "-o", "-"))
STAND_IN = MERGE._replace(
    ours=lambda path: ["profcheck", "llvm-profdata", "merge", "-j=1", path, "-o", "-"])
MERGE_SAMPLES = MERGE._replace(llvm=rewrite_with_llvm("--sample", "--extbinary"))
DIFF = Work("diff", lambda path: ["llvm-profdata-22", "overlap", *files_of(path)],
            lambda path: ["profcheck", "diff", "--sandbox=require", *files_of(path)])
TOP = Work("info", lambda path: ["llvm-profdata-22", "show", "--topn=10", path],
           command("info", "--top=10"))
TO_INDEXED = Work("convert to indexed:", rewrite_with_llvm(),
                  command("convert", "--to", "instr-indexed", "-o", "-"))
TO_EXT = Work("convert to ExtBinary:", MERGE_SAMPLES.llvm,
              command("convert", "--to", "sample-ext", "-o", "-"))
DUMP = command("dump", "--format=cbor")
SYMBOLISE = Work(
    "symbolise",
    lambda path: rewrite_with_llvm(f"--profiled-binary={path.parent}/program",
                                   "--memprof-full-schema")(path),
    with_program("convert", "-o", "-"))

GUIDE_ROWS = [
    Row(GATE, "run-{}/shards", "merge --binary of a run"),
    Row(COVERAGE, "run-{}/shards", "coverage of a run"),
    Row(STAND_IN, "run-{}/shards", "llvm-profdata merge of a run"),
    Row(MERGE, "run-{}/shards", "merge of a run"),
    Row(MERGE, "parts-{}/indexed", "merge of four indexed files"),
    Row(MERGE_SAMPLES, "parts-{}/samples", "merge of two sample files"),
    Row(DIFF, "parts-{}/pair", "diff of two indexed files"),
    Row(TOP, "parts-{}/pair/0.profdata", "info --top 10 of one"),
]

OTHER_ROWS = [
    Row(check("instr"), "{}/shards"),
    Row(check("instr"), "real/gmock-shards"),
    Row(MERGE, "{}/shards"),
    Row(MERGE, "real/gmock-shards"),
    Row(check("instr"), "{}/instr.profraw"),
    Row(check("instr"), "{}/instr.profdata"),
    Row(check("instr"), "{}/instr.proftext"),
    Row(check("instr"), "real/gmock.profraw"),
    Row(check("instr"), "real/gmock.profdata"),
    Row(check("sample"), "{}/sample.afdo"),
    Row(check("sample"), "{}/sample-zlib.afdo"),
    Row(check("sample"), "{}/sample.txt"),
    Row(check("memprof"), "{}/memprof-v2.profdata"),
    Row(check("memprof"), "{}/memprof-v4.profdata"),
    Row(check("yaml"), "{}/memprof.yaml"),
    Row(check("coverage")._replace(title="check the coverage mapping of"), "real/gmock"),
    Row(TO_INDEXED, "{}/instr.profraw"),
    Row(TO_EXT, "{}/sample.txt"),
    Row(SYMBOLISE, "heap/heap.memprofraw"),
    Row(Work("dump", TO_INDEXED.llvm, DUMP), "{}/instr.profraw"),
    Row(Work("dump", TO_EXT.llvm, DUMP), "{}/sample-zlib.afdo"),
]
