"""Runs programs, and the commands of a page, in a folder."""
import os
import shutil
import subprocess
from pathlib import Path

Done = subprocess.CompletedProcess[str]


class Broken(Exception):
    """A step that the judge itself needs has failed, so there is no verdict."""


def attempt(folder: Path, *command: str | Path, stdin: str = "", **variables: str) -> Done:
    return subprocess.run(command, cwd=folder, input=stdin, capture_output=True, text=True,
                          timeout=600, env={**os.environ, **variables})


def call(folder: Path, *command: str | Path, stdin: str = "", **variables: str) -> str:
    """The output of a command that must succeed."""
    done = attempt(folder, *command, stdin=stdin, **variables)
    if done.returncode != 0:
        raise Broken(f"{' '.join(map(str, command))}\n{done.stdout}{done.stderr}")
    return done.stdout


def empty_folder(path: Path) -> Path:
    shutil.rmtree(path, ignore_errors=True)
    path.mkdir(parents=True)
    return path


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
