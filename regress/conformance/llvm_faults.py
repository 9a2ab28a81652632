"""The files that LLVM 22 dies of or misreads, which regress/llvm_faults keeps."""
import os
import shutil
import subprocess
import tempfile
from dataclasses import astuple, dataclass
from pathlib import Path

from llvm_reader import FAULTS, PREPARE, SECONDS
from runner.process import ending_of

TABLE = FAULTS / "faults.tsv"
LIMITS = f"ulimit -c 0 -v {4 << 20} -t {SECONDS}"


@dataclass
class Fault:
    """A row of the table. A misreading has what the command prints in the folder `printed`."""
    file: str
    rule: str  # the one that `profcheck --llvm 22` refuses the file for
    command: str
    shows: str

    @property
    def input(self) -> Path:
        return FAULTS / "inputs" / self.file

    @property
    def printed(self) -> Path:
        return FAULTS / "printed" / self.file

    @property
    def is_crash(self) -> bool:
        return not self.printed.exists()

    def run(self) -> subprocess.CompletedProcess[bytes]:
        """Runs the command as the page gives it: in a shell, with nothing of ours."""
        tools = Path(str(shutil.which("llvm-profdata-22"))).resolve().parent
        steps = [PREPARE] if "any.profdata" in self.command else []
        steps += [LIMITS, self.command.replace("{}", f"inputs/{self.file}")]
        with tempfile.TemporaryDirectory() as folder:
            for path in FAULTS.iterdir():
                Path(folder, path.name).symlink_to(path)
            return subprocess.run(
                ["bash", "-ec", "\n".join(steps)], cwd=folder, capture_output=True,
                env={"PATH": f"{tools}:{os.environ['PATH']}", "LLVM_DISABLE_SYMBOLIZATION": "1"})

    def holds(self) -> bool:
        done = self.run()
        if not self.is_crash:
            is_silent = done.returncode == 0 and not done.stderr
            return is_silent and done.stdout == self.printed.read_bytes()
        detail = ending_of(done.returncode, [])[1]
        is_stall = detail.startswith("signal 9 ")
        return detail.startswith("signal") and is_stall == self.shows.startswith("stalls")


def load_faults() -> list[Fault]:
    return [Fault(*line.split("\t")) for line in TABLE.read_text().splitlines()[1:]]


def save_faults(faults: list[Fault]) -> None:
    rows = sorted("\t".join(astuple(fault)) + "\n" for fault in faults)
    TABLE.write_text("file\trule\tcommand\tshows\n" + "".join(rows))
