"""What the compiler or the coverage report gets. Only LLVM's tools are asked."""
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from builds import Binaries, digest, has_functions, writers_of
from events import RAW_MAGIC, Scene
from projects import NEWEST, Project
from shell import Broken, call, empty_folder, write_files

# The IR of each source, or the count of each function, line and branch.
Result = dict[str, str] | dict[str, int]


def counts_in(lcov: str) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for line in lcov.splitlines():
        kind, _, rest = line.partition(":")
        if kind == "SF":
            source = rest
        elif kind == "FNDA":
            count, name = rest.split(",", 1)
            counts[f"{source} function {name}"] += int(count)
        elif kind in ("DA", "BRDA"):
            place, count = rest.rsplit(",", 1)
            counts[f"{source} {kind} {place}"] += 0 if count == "-" else int(count)
    return dict(counts)


class Truth:
    """Remembers its answers for one project."""

    def __init__(self, project: Project):
        self.project = project
        self.folder = project.folder / "truth"
        self.answers: dict[str, bytes] = {}
        self.results: dict[str, Result] = {}

    def remember(self, question: object, answer: Callable[[], bytes]) -> bytes:
        key = digest(question)
        if key not in self.answers:
            self.answers[key] = answer()
        return self.answers[key]

    def merged(self, shards: list[bytes]) -> bytes:
        """By the llvm-profdata of the compiler's own release."""
        def merge() -> bytes:
            # The text profile keeps LLVM from refusing a merge of no files.
            inputs = shards or [b"none\n1\n1\n0\n"]
            files = {str(number): data for number, data in enumerate(inputs)}
            write_files(empty_folder(self.folder), files)
            call(self.folder, f"llvm-profdata-{self.project.release}", "merge", "-j=1", *files,
                 "-o", "sum")
            return (self.folder / "sum").read_bytes()
        return self.remember(sorted(shards), merge)

    def exported(self, binaries: Binaries, profile: bytes) -> dict[str, int]:
        def export() -> bytes:
            write_files(empty_folder(self.folder), {**binaries, "sum": profile})
            return call(self.folder, f"llvm-cov-{NEWEST}", "export", "-format=lcov", "-j=1",
                        "-instr-profile=sum", *(f"-object={name}" for name in binaries)).encode()
        return counts_in(self.remember((binaries, profile), export).decode())

    def result_of(self, scene: Scene, profile: bytes) -> Result:
        if self.project.purpose == "coverage":
            return self.exported(scene.clean_binaries, profile)
        key = digest(scene.build.folder, profile)
        if key not in self.results:
            write_files(empty_folder(self.folder), {"sum": profile})
            self.results[key] = scene.build.annotated_ir(self.folder / "sum")
        return self.results[key]

    def report_for_each_binary(self, binaries: Binaries, shards: list[bytes]) -> Result:
        """The sum of their reports, each from the profiles that the binary itself wrote."""
        profiles = [RAW_MAGIC + rest for data in shards for rest in data.split(RAW_MAGIC)[1:]]
        total: Counter[str] = Counter()
        for name, binary in binaries.items():
            own = [profile for profile in profiles if writers_of(profile, {name: binary})]
            with_records = [profile for profile in own if has_functions(profile)]
            total.update(self.exported({name: binary}, self.merged(with_records)))
        return dict(total)

    def expected(self, scene: Scene, refused: set[str]) -> Result:
        """That of the clean run, less the refused files."""
        lost = [scene.shards[name].writers for name in refused]
        # After a rebuild, the clean run's files have other names.
        is_rebuilt = scene.build is not self.project.build()
        shards = [shard.data for name, shard in scene.clean_shards.items()
                  if shard.data and not (shard.writers in lost if is_rebuilt else name in refused)]
        if self.project.gate.writes_report:
            return self.report_for_each_binary(scene.clean_binaries, shards)
        result = self.result_of(scene, self.merged(shards))
        if not refused and not any(value and (isinstance(value, int) or "branch_weights" in value)
                                   for value in result.values()):
            raise Broken("the clean run's result has no counts")
        return result

    def obtained(self, scene: Scene, output: Path) -> Result:
        if self.project.gate.writes_report:
            return counts_in(output.read_text())
        return self.result_of(scene, output.read_bytes())
