"""Merges the shards of 100 and of 1,000 programs that have no build ids: programs.py FOLDER

The programs share a library of 200 functions. Linking so many would take minutes, so each is a copy
of one, with other names for the functions that are its own.
"""
import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

from costs import least_costs

SHARED, OWN = 200, 10


def own_name(program: int, function: int) -> str:
    return f"test{program:04}_{function}"


def build_and_run(folder: Path) -> tuple[bytes, bytes]:
    """Gives program 0 and its shard. Its names are not compressed, so they can be replaced."""
    names = [f"shared{index}" for index in range(SHARED)] + [own_name(0, n) for n in range(OWN)]
    source = "".join(f"int {name}(int x) {{ return x > 1 ? x : 0; }}\n" for name in names)
    source += f"int main(void) {{ return {' + '.join(f'{name}(1)' for name in names[::3])}; }}\n"
    program, shard = folder / "program", folder / "shard"
    subprocess.run(["clang-22", "-fprofile-instr-generate", "-fcoverage-mapping", "-s", "-mllvm",
                    "-enable-name-compression=false", "-Wl,--build-id=none", "-xc", "-", "-o",
                    program], input=source, text=True, check=True)
    subprocess.run([program], env={"LLVM_PROFILE_FILE": shard}, check=True)
    return program.read_bytes(), shard.read_bytes()


def renamed(file: bytes, program: int) -> bytes:
    for function in range(OWN):
        old, new = (own_name(number, function).encode() for number in (0, program))
        file = file.replace(old, new)
        file = file.replace(hashlib.md5(old).digest()[:8], hashlib.md5(new).digest()[:8])
    return file


def write_programs(folder: Path, count: int, program: bytes, shard: bytes) -> None:
    (folder / "programs").mkdir(parents=True)
    (folder / "shards").mkdir()
    for number in range(count):
        (folder / f"programs/{number}").write_bytes(renamed(program, number))
        (folder / f"shards/{number}.profraw").write_bytes(renamed(shard, number))


def main() -> None:
    with tempfile.TemporaryDirectory(dir=sys.argv[1]) as scratch:
        first = build_and_run(Path(scratch))
        folders = {count: Path(scratch, str(count)) for count in (100, 1000)}
        for count, folder in folders.items():
            write_programs(folder, count, *first)
        for name in ("merge", "coverage"):
            costs = least_costs([["profcheck", name, "-j1", folder / "shards", "--binary",
                                  folder / "programs", "--strict", "-o", "-"]
                                 for folder in folders.values()], seconds=3)
            for count, cost in zip(folders, costs):
                print(f"{name}, {count:,} programs: {cost}")


if __name__ == "__main__":
    main()
