"""What each target starts from."""
import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Seeds:
    files: list[Path]
    dictionary: Path | None


def listed(target: str, family: str) -> tuple[str, list[str]]:
    """The name of the target's dictionary, and the patterns of its own seeds."""
    for row in Path(__file__).with_name("seeds.tsv").read_text().splitlines():
        if row.startswith(f"{target}\t"):
            _, dictionary, patterns = row.split("\t")
            return dictionary, patterns.split()
    if (ROOT / "fuzz/seeds" / target).is_dir():
        return target, [f"fuzz/seeds/{target}/*"]
    return "profiles", [*(f"corpus/{family or '*'}/{kind}/*" for kind in ("made", "kept")),
                        f"CASES/{family}*"]


def seeds_of(target: str, cases: Path | None, family: str = "") -> Seeds:
    """Its own seeds and its earlier finds. The saved corpus is not among them. Without a folder of
    cases it gets no finds either, and so nothing that was made to show a fault."""
    name, patterns = listed(target, family)
    files: list[Path] = []
    for pattern in [*patterns, f"regress/fuzzed/{target}-*"] if cases else patterns:
        if folder := cases if pattern.startswith("CASES/") else ROOT:
            files += filter(Path.is_file, folder.glob(pattern.removeprefix("CASES/")))
    dictionary = ROOT / "fuzz/dictionaries" / f"{name}.dict"
    return Seeds(files, dictionary if dictionary.exists() else None)


def name_of(data: bytes) -> str:
    """The name that libFuzzer gives an input."""
    return hashlib.sha1(data).hexdigest()


def load_inputs(files: Iterable[Path]) -> dict[str, bytes]:
    """By name, and in the order of the names."""
    return dict(sorted((name_of(data), data) for data in map(Path.read_bytes, files)))


def store_inputs(inputs: Mapping[str, bytes], folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in inputs.items():
        (folder / name).write_bytes(data)
    return [folder / name for name in inputs]
