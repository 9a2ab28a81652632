"""Makes folders of shards that belong together, for the merges and matches of ci/unchanged."""
import os
import subprocess
from pathlib import Path
from random import Random
from typing import Any

PROGRAMS = Path("corpus/instr/programs")
COVERAGE = ["-fprofile-instr-generate", "-fcoverage-mapping"]
FLAVOURS = {
    "ir": ["-O1", "-fprofile-generate"],
    "block-coverage": ["-O1", "-fprofile-generate", "-mllvm", "-pgo-block-coverage"],
    "temporal": ["-O1", "-fprofile-generate", "-mllvm", "-pgo-temporal-instrumentation"],
    "coverage": [*COVERAGE, "-fcoverage-mcdc"],
    "binary-correlated": [*COVERAGE, "-mllvm", "-profile-correlate=binary"],
    "debug-correlated": ["-g", "-fprofile-generate", "-mllvm", "-profile-correlate=debug-info",
                         "-mllvm", "-disable-vp"],
}
EDIT = ("return 2 * value;", "return value > 1000 ? 0 : 2 * value;")


def build_and_run(folder: Path, clang: str, flags: list[str]) -> None:
    """A program, the same with a shared library, and an edited build, with three runs of each."""
    main, library = PROGRAMS / "main.c", PROGRAMS / "library.c"
    edited = folder / "edited" / library.name
    edited.parent.mkdir(parents=True)
    edited.write_text(library.read_text().replace(*EDIT))
    shared = folder.resolve() / "library.so"
    builds: dict[str, list[str | Path]] = {
        shared.name: ["-shared", "-fPIC", library], "whole": [main, library],
        "with-library": [main, shared], "edited/whole": [main, edited]}
    for name, inputs in builds.items():
        subprocess.run([clang, *flags, "-Wl,--build-id", *inputs, "-o", folder / name], check=True)
        for _ in range(0 if name == shared.name else 3):
            pattern = f"{folder / name}-shards/%p.profraw"
            subprocess.run([folder / name], env={**os.environ, "LLVM_PROFILE_FILE": pattern},
                           check=True)


def make_real_runs(folder: Path, clang: str) -> None:
    for name, flags in FLAVOURS.items():
        build_and_run(folder / name, clang, flags)


def make_shards(folder: Path, raw: Path, sections: list[dict[str, Any]]) -> list[Path]:
    """Copies of a raw profile with other counts and bitmaps. The last is cut."""
    random = Random(raw.name)
    changing = [section for section in sections if section["name"] in ("counters", "bitmap")]
    folder.mkdir(parents=True)
    shards = [folder / f"{index}.profraw" for index in range(5)]
    for shard in shards:
        data = bytearray(raw.read_bytes())
        for section in changing:
            step = 8 if section["name"] == "counters" else 1
            for at in range(section["offset"], section["offset"] + section["size"], step):
                data[at] = random.choice([0, 0, data[at], random.randrange(256)])
        shard.write_bytes(data[:-8] if shard == shards[-1] else data)
    return shards
