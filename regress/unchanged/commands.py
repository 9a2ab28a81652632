"""The command lines on which ci/unchanged compares two builds."""
import json
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from runs import make_shards

FOLDERS = [Path("corpus"), *(Path("regress", name) for name in ("accidents", "edges", "fuzzed"))]
BINARY_STARTS = (b"\x7fELF", b"MZ", b"\0asm", b"\xcf\xfa\xed\xfe", b"!<arch>")
EXPECTED = ["ir", "cs-ir", "front-end", "coverage", "memprof", "sample", "contextual"]
TARGETS = {"instr": ["instr-indexed", "instr-raw", "instr-text"],
           "sample": ["sample-ext", "sample-text"], "memprof": ["instr-indexed", "memprof-yaml"],
           "contextual": ["contextual", "contextual-yaml"]}
LARGEST = 64 << 10  # larger files are there to reach a limit, and are only checked

Argument = str | Path


class Command(NamedTuple):
    step: str
    arguments: list[Argument]

    @property
    def writes_file(self) -> bool:
        """To standard output. The reports then go to standard error."""
        return self.arguments[0] in ("convert", "dump", "merge")


def reporting(step: str, name: str, *arguments: Argument) -> Command:
    output = ["-o", "-"] if name in ("convert", "merge") else []
    return Command(step, [name, "--format=json", *arguments, *output])


def files_in(*folders: Path) -> list[Path]:
    return sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())


def is_binary(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(8).startswith(BINARY_STARTS)


def with_binaries(binaries: Sequence[Path]) -> list[str]:
    return [f"--binary={binary}" for binary in binaries]


class Planner:
    """Asks the earlier build what each file is. Lists and shards go to the folder `work`."""

    def __init__(self, earlier: Path, cases: Path, work: Path) -> None:
        self.earlier, self.cases, self.work = earlier, cases, work
        files = files_in(*FOLDERS, cases / "files")
        self.all_files = self.listed("all", files)
        self.binaries = [path for path in files if is_binary(path)]
        self.formats = {Path(report["path"]): report["format"]
                        for report in self.ask("check", self.all_files)
                        if report["verdict"] in ("valid", "incompatible")
                        and Path(report["path"]).stat().st_size <= LARGEST}
        self.profiles = sorted(set(self.formats) - set(self.binaries))

    def ask(self, name: str, operand: Argument) -> list[dict[str, Any]]:
        done = subprocess.run([self.earlier, name, "--format=json", operand], capture_output=True)
        return [json.loads(line) for line in done.stdout.splitlines()]

    def listed(self, name: str, files: list[Path]) -> str:
        (self.work / name).write_text("".join(f"{path}\n" for path in files))
        return f"--files-from={self.work / name}"

    def case_options(self) -> Iterator[tuple[Path, dict[str, str]]]:
        for line in (self.cases / "expected.tsv").read_text().splitlines():
            name, *_, options, _ = line.split("\t")
            if options != "-":
                yield (self.cases / "files" / name,
                       dict(option.split("=", 1) for option in options.split(",")))

    def checks(self) -> Iterator[Command]:
        for options in ("", "--mergeable", "--max-findings=1 --max-nesting=2",
                        *(f"--llvm={major}" for major in (8, 14, 19, 22, 23)),
                        *(f"--expect={kind} --llvm=19" for kind in EXPECTED)):
            yield reporting("check", "check", *options.split(), self.all_files)
        yield Command("check as text", ["check", self.all_files])

    def uses(self) -> Iterator[Command]:
        for path, name in self.formats.items():
            yield reporting("info", "info", "--top=5", path)
            yield Command("dump", ["dump", "--format=cbor", path])
            targets = TARGETS.get(name.split("-")[0], [])
            for options in ("", "--llvm=14", *(f"--to={target} --lossy" for target in targets)):
                yield reporting("convert", "convert", *options.split(), path)

    def matches(self) -> Iterator[Command]:
        profiles = self.listed("profiles", self.profiles)
        pairs = [(path, self.cases / "files" / options["binary"])
                 for path, options in self.case_options() if "binary" in options]
        pairs += [(path.with_suffix(".memprofraw"), path) for path in self.binaries
                  if path.with_suffix(".memprofraw").exists()]
        paired = self.listed("paired", sorted({profile for profile, _ in pairs}))
        partners = sorted({binary for _, binary in pairs})
        for binary in self.binaries:
            yield reporting("check with binaries", "check", f"--binary={binary}",
                            profiles if binary in partners else paired)
        random = Random(1)
        for profile, binary in pairs:
            several = with_binaries([random.choice(partners), binary, random.choice(partners)])
            yield reporting("check with binaries", "check", *several, "--max-stale=10", paired)
            yield reporting("convert with binaries", "convert", f"--binary={binary}", profile)
            yield reporting("merge with binaries", "merge", *several, profile, profile, profile)

    def merges_of_shards(self) -> Iterator[Command]:
        raw = [path for path in self.profiles if self.formats[path] == "instr-raw"]
        random = Random(1)
        for index, path in enumerate(raw):
            sections = self.ask("info", path)[0]["sections"]
            *whole, cut = make_shards(self.work / "shards" / str(index), path, sections)
            weighted = [f"--weighted-input={random.choice([1, 2, 7, 2**62])},{shard}"
                        for shard in whole]
            step = "merge of raw shards"
            yield reporting(step, "merge", "-j1", *whole)
            yield reporting(step, "merge", "-j2", "--salvage", cut, *weighted)
            yield reporting(step, "merge", "--allow-refused=2", random.choice(raw), *whole, cut)

    def merges_of_others(self) -> Iterator[Command]:
        sets = [[self.cases / "files" / options[key], path] for path, options in self.case_options()
                for key in ("added_to", "merge_with", "shapes_of", "older") if key in options]
        families = defaultdict(list)
        for path in self.profiles:
            families[self.formats[path].split("-")[0]].append(path)
        random = Random(1)
        for files in families.values():
            sets += [files[start:start + 3] for start in range(len(files) - 1)]
            sets += [random.choices(files, k=4) for _ in range(len(files) // 4)]
        sets += [random.choices(self.profiles, k=5) for _ in range(100)]
        for files in filter(lambda files: files[0].exists(), sets):
            yield reporting("merge", "merge", "--allow-refused=100%", *files)
            yield reporting("check", "check", "--mergeable", *files)
            yield reporting("diff", "diff", *files[:2])

    def run(self, folder: Path) -> Iterator[Command]:
        """A folder of binaries, and of profiles that may or may not be theirs."""
        files = files_in(folder)
        binaries = [path for path in files if is_binary(path)]
        profiles = [path for path in files if "prof" in path.suffix and path not in binaries]
        groups = [[path for path in profiles if path.parent == parent]
                  for parent in sorted({path.parent for path in profiles})]
        choices = {(), tuple(binaries), *combinations(binaries, 1), *combinations(binaries[:5], 2)}
        for given in map(with_binaries, sorted(choices)):
            for group in (profiles, *groups) if profiles else ():
                for options in ("", "--max-stale=0 --expect=coverage", "--max-stale=50"):
                    yield reporting("check of a run", "check", *given, *options.split(), *group)
                yield reporting("merge of a run", "merge", *given, "--allow-refused=100%", *group)

    def everything(self, runs: list[Path]) -> Iterator[Command]:
        yield from self.checks()
        yield from self.uses()
        yield from self.matches()
        yield from self.merges_of_shards()
        yield from self.merges_of_others()
        for folder in runs:
            yield from self.run(folder)
