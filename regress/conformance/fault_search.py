"""Looks for a reader's faults among mutated files, and makes the file of each fault small.

A reader costs a process for each file, and no engine sees inside it. So the engines' work is used
beforehand: the search starts from their corpus, besides the real files and the cases.
"""
import ctypes
import itertools
import os
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from checkout import BUILD, PROFCHECK, SOURCE
from entries import deciding_rule, reports
from export import MAX_CASE_SIZE, cases, real_files
from mutations import damage
from runner.content import Json
from shrink import shrink

BATCH = 32
# What varies between the messages on one fault: names, numbers and places in lists.
VALUES = re.compile(r"""\[.*?\](?=[/:\[])|"[^"]*"|'[^']*'|\w*\d\w*""")


def seeds(is_picked: Callable[[Json], bool]) -> list[bytes]:
    """The files whose report is picked: the cases, the real files, and then the fuzzers' own."""
    corpora = [SOURCE / "fuzz/corpus",
               Path(os.environ.get("FUZZ_CORPUS", SOURCE / "build/fuzz-corpus"))]
    saved = [path for corpus in corpora for target in ("check", "convert", "llvm-reads")
             for path in sorted(corpus.glob(f"{target}/*"))]
    found = [report for _, _, report in (*cases(), *real_files())] + reports(saved)
    return [data for report in filter(is_picked, found)
            if 0 < len(data := Path(report["path"]).read_bytes()) <= MAX_CASE_SIZE]


class Mutator:
    """The fuzzers' own mutator, which edits a profile's dump, and the edits of ci/damage."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.library = ctypes.CDLL(str(BUILD / "bin/afl-mutator.so"))
        self.library.afl_custom_init.restype = ctypes.c_void_p
        self.state = ctypes.c_void_p(self.library.afl_custom_init(None, random.getrandbits(31)))

    def __call__(self, data: bytes) -> bytes:
        output, size = ctypes.c_void_p(), 0
        if self.random.random() < 0.7:
            size = self.library.afl_custom_fuzz(
                self.state, data, ctypes.c_size_t(len(data)), ctypes.byref(output), None,
                ctypes.c_size_t(0), ctypes.c_size_t(MAX_CASE_SIZE))
        return ctypes.string_at(output, size) if size else damage(self.random, data)


@dataclass
class Search:
    """`cause_of` tries the file of a report, and gives words that all files of its fault share."""
    cause_of: Callable[[Json], str | None]
    scratch: Path
    jobs: int = 1
    smallest: dict[str, bytes] = field(default_factory=dict)  # for each cause

    def reports_on(self, batch: list[bytes]) -> list[Json]:
        paths = [self.scratch / str(index) for index in range(len(batch))]
        for path, data in zip(paths, batch):
            path.write_bytes(data)
        return reports(paths)

    def run(self, pool: list[bytes], seconds: float) -> None:
        """Half of each batch is seeds, until all have had a turn. A mutant joins the pool if the
        reader or profcheck says something new of it, and small files are mutated more often."""
        random = Random(os.environ.get("FUZZ_SEED"))
        mutate, kinds = Mutator(random), set[str]()
        untried: Iterator[bytes] = iter(pool.copy())
        deadline = time.monotonic() + seconds
        with ThreadPoolExecutor(self.jobs) as threads:
            while time.monotonic() < deadline:
                batch = list(itertools.islice(untried, BATCH // 2))
                batch += [mutate(min(random.choices(pool, k=2), key=len))
                          for _ in range(BATCH - len(batch))]
                found = self.reports_on(batch)
                for data, report, cause in zip(batch, found, threads.map(self.cause_of, found)):
                    said = [VALUES.sub("", each["message"]) for each in report["findings"][:1]]
                    if data and (kind := f"{report['format']} {said} {cause}") not in kinds:
                        kinds.add(kind)
                        pool.append(data)
                    if cause:
                        self.smallest[cause] = min(self.smallest.get(cause, data), data, key=len)

    def shrunk(self, cause: str, seconds: float) -> Json | None:
        """The report on the least file with that cause and rule. None if it does not repeat."""
        rule = deciding_rule(self.reports_on([self.smallest[cause]])[0])

        def fails(data: bytes) -> bool:
            report, = self.reports_on([data])
            return deciding_rule(report) == rule and self.cause_of(report) == cause

        data = shrink(self.smallest[cause], fails, PROFCHECK, seconds)
        return self.reports_on([data])[0] if fails(data) else None
