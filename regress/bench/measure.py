"""Prints ci/bench's table. Given the folder of the docs, it also puts the table and chart there.

Usage: measure.py WORKLOADS SECONDS [DOCS]
"""
import platform
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import chart
from costs import Command, Cost, least_costs

TINY = Path(__file__).parents[2] / "corpus/instr/made/llvm22-ir.profraw"
TABLE = re.compile(r"(?<=<!-- ci/bench -->\n).*(?=<!-- end -->)", re.DOTALL)
HEAD = ["Work", "Size", "LLVM 22", "profcheck", "Speed-up", "Growth"]


class Work(NamedTuple):
    """The two commands that do the same with a workload."""
    title: str
    llvm: Callable[[Path], Command]
    ours: Callable[[Path], Command]


def files_of(path: Path) -> list[Path]:
    return sorted(path.iterdir()) if path.is_dir() else [path]


def megabytes(path: Path) -> float:
    return sum(file.stat().st_size for file in files_of(path)) / 1e6


def rewrite_with_llvm(*options: str) -> Callable[[Path], Command]:
    return lambda path: ["llvm-profdata-22", "merge", "-j=1", *options, path, "-o", "/dev/null"]


def command(name: str, *options: str) -> Callable[[Path], Command]:
    return lambda path: ["profcheck", name, "--sandbox=require", path, *options]


def check(family: str) -> Work:
    return Work("check", lambda path: ["peer", family, *files_of(path)], command("check"))


MERGE = Work("merge", rewrite_with_llvm(), command("merge", "-j1", "-o", "-"))
TO_INDEXED = Work("convert to indexed:", rewrite_with_llvm(),
                  command("convert", "--to", "instr-indexed", "-o", "-"))
TO_EXT = Work("convert to ExtBinary:", rewrite_with_llvm("--sample", "--extbinary"),
              command("convert", "--to", "sample-ext", "-o", "-"))
DUMP = command("dump", "--format=cbor")
SYMBOLISE = Work(
    "symbolise",
    lambda path: rewrite_with_llvm(f"--profiled-binary={path.parent}/program",
                                   "--memprof-full-schema")(path),
    lambda path: command("convert", f"--binary={path.parent}/program", "-o", "-")(path))

# The work and the workload.
ROWS: list[tuple[Work, str]] = [
    (check("instr"), "1/shards"),
    (check("instr"), "real/gmock-shards"),
    (MERGE, "1/shards"),
    (MERGE, "real/gmock-shards"),
    (check("instr"), "1/instr.profraw"),
    (check("instr"), "1/instr.profdata"),
    (check("instr"), "1/instr.proftext"),
    (check("instr"), "real/gmock.profraw"),
    (check("instr"), "real/gmock.profdata"),
    (check("sample"), "1/sample.afdo"),
    (check("sample"), "1/sample-zlib.afdo"),
    (check("sample"), "1/sample.txt"),
    (check("memprof"), "1/memprof-v2.profdata"),
    (check("memprof"), "1/memprof-v4.profdata"),
    (check("yaml"), "1/memprof.yaml"),
    (check("coverage")._replace(title="check the coverage mapping of"), "real/gmock"),
    (TO_INDEXED, "1/instr.profraw"),
    (TO_EXT, "1/sample.txt"),
    (SYMBOLISE, "heap/heap.memprofraw"),
    (Work("dump", TO_INDEXED.llvm, DUMP), "1/instr.profraw"),
    (Work("dump", TO_EXT.llvm, DUMP), "1/sample-zlib.afdo"),
]


def table_row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def show(cost: Cost) -> str:
    return f"{cost.processor:,.0f} ms, {cost.memory:,.0f} MB"


def measure(work: Work, path: Path, seconds: float) -> tuple[str, chart.Bar]:
    """A synthetic workload is also run at a tenth of its size."""
    tenth = [path.parents[1] / "0.1" / path.name] if path.parent.name == "1" else []
    llvm, ours, *small = least_costs([work.llvm(path), *map(work.ours, [path, *tenth])], seconds)
    growth = ""
    if tenth:
        times = megabytes(path) / megabytes(tenth[0])
        growth = (f"{ours.processor / small[0].processor / times:.1f},"
                  f" {ours.memory / small[0].memory / times:.1f}")
    bar = chart.Bar(f"{work.title} {path.name}", llvm.processor / ours.processor)
    return table_row([bar.label, f"{megabytes(path):.0f} MB", show(llvm), show(ours),
                      f"{bar.speed_up:.1f}", growth]), bar


def processor_name() -> str:
    named = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return named[1] if named else platform.machine()


def results(workloads: Path, seconds: float, bars: list[chart.Bar]) -> Iterator[str]:
    yield table_row(HEAD)
    yield "|---" * len(HEAD) + "|"
    for work, name in ROWS:
        line, bar = measure(work, workloads / name, seconds)
        bars.append(bar)
        yield line

    work = check("instr")
    llvm, ours = least_costs([work.llvm(TINY), work.ours(TINY)], seconds, rounds=50)
    one, two = least_costs([command("check", jobs)(workloads / "1/shards")
                            for jobs in ("-j1", "-j2")], seconds)
    yield ""
    yield f"- The processor: {processor_name()}."
    yield (f"- Checking a file of {TINY.stat().st_size} bytes takes {ours.processor:.1f} ms;"
           f" LLVM takes {llvm.processor:.1f} ms.")
    yield (f"- By the clock, checking the shards takes {one.wall:.0f} ms with `-j1` and"
           f" {two.wall:.0f} ms with `-j2`.")


def main(workloads: str, seconds: str, docs: str | None = None) -> None:
    bars: list[chart.Bar] = []
    table = ""
    for line in results(Path(workloads), float(seconds), bars):
        print(line, flush=True)
        table += line + "\n"
    if docs:
        page = Path(docs, "performance.md")
        before, after = TABLE.split(page.read_text())
        page.write_text(f"{before}\n{table}\n{after}")
        Path(docs, "performance.svg").write_text(chart.draw(bars))


if __name__ == "__main__":
    main(*sys.argv[1:])
