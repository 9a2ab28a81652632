"""Prints ci/bench's tables. Given the folder of the docs, it also puts them and the chart there.

Usage: measure.py WORKLOADS SECONDS [--docs FOLDER | --rows REGEX]
"""
import argparse
import platform
import re
from collections.abc import Iterator
from pathlib import Path

import chart
from costs import least_costs
from rows import GUIDE_ROWS, OTHER_ROWS, Row, check, command, files_of

TINY = Path(__file__).parents[2] / "corpus/instr/made/llvm22-ir.profraw"


def megabytes(path: Path) -> float:
    return sum(file.stat().st_size for file in files_of(path)) / 1e6


def table_row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def measure(row: Row, workloads: Path, seconds: float) -> tuple[list[str], chart.Bar]:
    """A generated workload is also run at a tenth of its size."""
    path, *tenth = dict.fromkeys(row.path(workloads, scale) for scale in ("1", "0.1"))
    llvm, ours, *small = least_costs([row.work.llvm(path), *map(row.work.ours, [path, *tenth])],
                                     seconds)
    growth = ""
    if tenth:
        times = megabytes(path) / megabytes(tenth[0])
        growth = (f"{ours.processor / small[0].processor / times:.1f},"
                  f" {ours.memory / small[0].memory / times:.1f}")
    bar = chart.Bar(row.label(), llvm.processor / ours.processor)
    cells = [bar.label, f"{megabytes(path):.0f} MB", str(llvm), str(ours), f"{bar.speed_up:.1f}",
             growth]
    return cells, bar


def table(rows: list[Row], workloads: Path, seconds: float, bars: list[chart.Bar]) -> Iterator[str]:
    head = ["Work", "Size", "LLVM 22", "profcheck", "Speed-up", "Growth"]
    yield table_row(head)
    yield "|---" * len(head) + "|"
    for row in rows:
        cells, bar = measure(row, workloads, seconds)
        bars.append(bar)
        yield table_row(cells)


def processor_name() -> str:
    named = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return named[1] if named else platform.machine()


def remarks(workloads: Path, seconds: float) -> Iterator[str]:
    work = check("instr")
    llvm, ours = least_costs([work.llvm(TINY), work.ours(TINY)], seconds, rounds=50)
    one, two = least_costs([command("check", jobs)(workloads / "1/shards")
                            for jobs in ("-j1", "-j2")], seconds)
    yield f"- The processor: {processor_name()}."
    yield (f"- Checking a file of {TINY.stat().st_size} bytes takes {ours.processor:.1f} ms;"
           f" LLVM takes {llvm.processor:.1f} ms.")
    yield (f"- By the clock, checking the shards takes {one.wall:.0f} ms with `-j1` and"
           f" {two.wall:.0f} ms with `-j2`.")


def printed(lines: Iterator[str]) -> str:
    text = ""
    for line in lines:
        print(line, flush=True)
        text += line + "\n"
    print()
    return text


def write_docs(docs: Path, parts: dict[str, str], bars: list[chart.Bar]) -> None:
    page = docs / "performance.md"
    text = page.read_text()
    for name, part in parts.items():
        before, after = re.split(f"(?s)(?<=<!-- ci/bench {name} -->\n).*?(?=<!-- end -->)", text)
        text = f"{before}\n{part}\n{after}"
    page.write_text(text)
    (docs / "performance.svg").write_text(chart.draw(bars))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("workloads", type=Path)
    parser.add_argument("seconds", type=float)
    parser.add_argument("--docs", type=Path)
    parser.add_argument("--rows")
    arguments = parser.parse_args()
    workloads, seconds = arguments.workloads, arguments.seconds
    bars: list[chart.Bar] = []
    if arguments.rows:
        rows = [row for row in GUIDE_ROWS + OTHER_ROWS if re.search(arguments.rows, row.label())]
        printed(table(rows, workloads, seconds, bars))
        return
    parts = {"guides": printed(table(GUIDE_ROWS, workloads, seconds, bars)),
             "others": printed(table(OTHER_ROWS, workloads, seconds, bars)),
             "remarks": printed(remarks(workloads, seconds))}
    if arguments.docs:
        write_docs(arguments.docs, parts, bars)


if __name__ == "__main__":
    main()
