"""Builds a project's revisions and runs them, each only once."""
import hashlib
import re
import shutil
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from guides import Recipe
from shell import call, empty_folder, write_files
from sources import BYSTANDERS, Edit, Sources

Binaries = dict[str, bytes]
BUILD_ID_NOTE = re.compile(rb"\x04\0\0\0[\x08\x10\x14]\0\0\0\x03\0\0\0GNU\0(.{8})", re.S)


@dataclass(frozen=True)
class Training:
    pattern: str
    rounds: tuple[int, ...]  # of each run of each program


@dataclass(frozen=True)
class Shard:
    data: bytes
    writers: frozenset[str] = frozenset()  # the names of the binaries that wrote to it


Shards = dict[str, Shard]


def writers_of(data: bytes, binaries: Binaries) -> frozenset[str]:
    """The runtime copies its binary's build id into the file."""
    return frozenset(name for name, binary in binaries.items()
                     if (note := BUILD_ID_NOTE.search(binary)) and note[1] in data)


def has_functions(profile: bytes) -> bool:
    """The fourth word of a raw header counts them."""
    return any(profile[24:32])


def shards_in(folder: Path, binaries: Binaries) -> Shards:
    files = {path.name: path.read_bytes() for path in sorted(folder.iterdir())}
    return {name: Shard(data, writers_of(data, binaries)) for name, data in files.items()}


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


@dataclass(frozen=True)
class Clang:
    """Keeps what it makes in `store`, under a digest of all that went into it."""
    store: Path
    release: int
    options: tuple[str, ...]

    def make(self, folder: Path, inputs: list[str], *arguments: str) -> bytes:
        command = [f"clang-{self.release}", *self.options, "-Qunused-arguments", *arguments]
        made = self.store / digest(command, [(folder / name).read_bytes() for name in inputs])
        if not made.exists():
            call(folder, *command, "-o", made)
        return made.read_bytes()

    def compile(self, folder: Path, source: str, headers: list[str]) -> bytes:
        return self.make(folder, [source, *headers], "-c", "-fPIC", "-fno-exceptions",
                         "-ffile-compilation-dir=.", source)

    def link(self, folder: Path, inputs: list[str], *arguments: str) -> bytes:
        return self.make(folder, inputs, "--ld-path=ld.lld-22", "-Wl,--threads=1", *inputs,
                         *arguments)

    def bystander(self, name: str, pattern: str) -> tuple[bytes, Shards]:
        """One of BYSTANDERS, and what a run of it leaves."""
        folder = empty_folder(self.store / "bystander")
        write_files(folder, {f"{name}.c": BYSTANDERS[name].encode()})
        binary = self.link(folder, [f"{name}.c"])
        install(folder, {name: binary})
        call(folder, f"./{name}", LLVM_PROFILE_FILE=f"{empty_folder(folder / 'shards')}/{pattern}")
        return binary, shards_in(folder / "shards", {name: binary})


def install(folder: Path, binaries: Binaries) -> None:
    write_files(folder, binaries)
    for name in binaries:
        (folder / name).chmod(0o755)


class Build(ABC):
    """One revision of a project, in a folder of its own."""
    binaries: Binaries

    def __init__(self, folder: Path, sources: Sources, edit: Edit):
        self.folder = empty_folder(folder)
        self.sources = sources
        self.files = sources.files(edit)
        self.trained: dict[Training, Shards] = {}
        write_files(folder, self.files)

    def shards(self, training: Training) -> Shards:
        if training not in self.trained:
            self.trained[training] = shards_in(self.train(training), self.binaries)
        return dict(self.trained[training])

    @abstractmethod
    def train(self, training: Training) -> Path:
        """Runs the programs, and returns the folder of their shards."""

    @abstractmethod
    def annotated_ir(self, profile: Path) -> dict[str, str]:
        """What the optimising build makes of each source with that profile."""


class ClangBuild(Build):
    """Built with the options of the guide's clang command."""

    def __init__(self, folder: Path, sources: Sources, edit: Edit, clang: Clang):
        super().__init__(folder, sources, edit)
        self.clang = clang
        self.units = [name for name in self.files if not name.endswith(".h")]
        headers = [name for name in self.files if name.endswith(".h")]
        write_files(folder, {f"{Path(unit).stem}.o": clang.compile(folder, unit, headers)
                             for unit in self.units})
        self.binaries = self.link()
        install(folder, self.binaries)

    def link(self, *options: str) -> Binaries:
        binaries, libraries = {}, []
        if "core" in self.sources.libraries:
            call(self.folder, "ar", "rcD", "libcore.a", "core.o")
            libraries.append("libcore.a")
        if "plugin" in self.sources.libraries:
            binaries["libplugin.so"] = self.clang.link(self.folder, ["plugin.o"], "-shared",
                                                       *options)
            write_files(self.folder, binaries)
            libraries.append("libplugin.so")
        for program in self.sources.programs:
            binaries[program] = self.clang.link(self.folder, [f"{program}.o", *libraries],
                                                "-Wl,-rpath,$ORIGIN", *options)
        return binaries

    def relinked(self) -> Binaries:
        """The same objects, under other build ids."""
        binaries = self.link("-Wl,-z,now")
        install(self.folder, self.binaries)
        return binaries

    def uninstrumented_library(self) -> bytes:
        plain = Clang(self.clang.store, self.clang.release, ("-O1", "-Wl,--build-id"))
        source, = (unit for unit in self.units if "plugin" in unit)
        return plain.link(self.folder, [source], "-shared", "-fPIC", "-fno-exceptions")

    def train(self, training: Training) -> Path:
        shards = empty_folder(self.folder / "shards")
        for program in self.sources.programs:
            for rounds in training.rounds:
                call(self.folder, f"./{program}", stdin=str(rounds),
                     LLVM_PROFILE_FILE=f"{shards}/{training.pattern}")
        return shards

    def annotated_ir(self, profile: Path) -> dict[str, str]:
        return {unit: call(self.folder, f"clang-{self.clang.release}", "-O2", "-fPIC", "-w",
                           "-fno-exceptions", f"-fprofile-use={profile}", "-S", "-emit-llvm", unit,
                           "-o", "-") for unit in self.units}


class CargoBuild(Build):
    """Built and run by the guide's own commands."""

    def __init__(self, folder: Path, sources: Sources, edit: Edit, recipe: Recipe):
        super().__init__(folder, sources, edit)
        self.recipe = recipe
        self.train(Training(recipe.pattern, (1,)))
        given = folder / recipe.binaries
        paths = [given] if given.is_file() else sorted(given.iterdir())
        self.binaries = {path.name: path.read_bytes() for path in paths
                         if path.stat().st_mode & 0o100}

    def train(self, training: Training) -> Path:
        # Of a guide that leaves the folder as it is, only the first run would be clean.
        shutil.rmtree(self.folder / self.recipe.shards, ignore_errors=True)
        write_files(empty_folder(self.folder / "training"),
                    {str(number): b"%d" % rounds for number, rounds in enumerate(training.rounds)})
        call(self.folder, "sh", "-ec",
             self.recipe.preparation.replace(self.recipe.pattern, training.pattern),
             ROUNDS=str(sum(training.rounds)), CARGO_NET_OFFLINE="true", CARGO_BUILD_JOBS="1")
        return self.folder / self.recipe.shards

    def annotated_ir(self, profile: Path) -> dict[str, str]:
        """Of the library. Only cargo can give its symbols the hashes that they had in training."""
        output = self.folder / "library.ll"
        (self.folder / "src/lib.rs").touch()
        call(self.folder, "cargo", "rustc", "--offline", "--release", "--lib", "--target-dir=used",
             "--", f"-Cprofile-use={shutil.copy(profile, self.folder / 'used.profdata')}",
             f"--emit=llvm-ir={output}")
        return {"src/lib.rs": output.read_text()}
