"""Runs a guide's gate on a scene, and notes what its user is told."""
import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from builds import install
from events import Scene
from shell import Done, attempt, empty_folder, write_files

# So that the first release can be judged too.
IN_FIRST_RELEASE = {"--allow-other-builds": "--max-stale=0", "--max-share=50": ""}


@dataclass
class Outcome:
    passed: bool = True
    log: str = ""
    refused: set[str] = field(default_factory=set)
    findings: list[str] = field(default_factory=list)  # `rule: message`, as the log orders them

    def note(self, findings: list[dict[str, Any]], log: str) -> None:
        def place(finding: dict[str, Any]) -> int:
            shown = re.search(rf"{finding['severity']} +{finding['rule']}", log)
            return shown.start() if shown else len(log)

        self.log += log
        self.findings += [f"{finding['rule']}: {finding['message']}"
                          for finding in sorted(findings, key=place)
                          if finding["severity"] in ("error", "warning")]


class Gate:
    def __init__(self, scene: Scene, folder: Path, programs: Path):
        self.scene, self.folder, self.programs = scene, empty_folder(folder), programs
        self.recipe = scene.project.gate
        self.outcome = Outcome()
        self.names: dict[Path, str] = {}  # of the scene's shards, by their paths in the folder

    def follow(self, command: str, **variables: str) -> Done:
        """The release and the number of files are the user's to fill in."""
        command = re.sub(r"--llvm \d+", f"--llvm {self.scene.project.reader}", command)
        command = re.sub(r"--min-files \d+", "--min-files 1", command)
        return attempt(self.folder, "sh", "-ec", command,
                       PATH=f"{self.programs}:{os.environ['PATH']}", **variables)

    def lay_out(self) -> None:
        shards = Path(self.recipe.shards)
        install(self.folder / self.recipe.binaries, self.scene.binaries)
        write_files(self.folder / shards,
                    {name: shard.data for name, shard in self.scene.shards.items()})
        self.names = {shards / name: name for name in self.scene.shards}

    def upload(self) -> None:
        for name in ("incoming", "staging", "store", "reports"):
            (self.folder / name).mkdir()
        for number, name in enumerate(sorted(self.scene.shards)):
            write_files(self.folder, {f"incoming/{number:03}": self.scene.shards[name].data})
            done = self.follow(self.recipe.preparation, id=f"{number:03}")
            self.names[Path(f"store/{number:03}")] = name
            if done.returncode != 0:
                self.outcome.refused.add(name)
            for path in self.folder.glob(f"reports/{number:03}.json"):
                for report in map(json.loads, path.read_text().splitlines()):
                    self.outcome.note(report["findings"], done.stderr)

    def check(self, command: str) -> None:
        """Once as it stands, and once more for the same in JSON."""
        done = self.follow(command)
        self.outcome.passed = done.returncode == 0
        summary = self.folder / "summary.json"
        summary.unlink(missing_ok=True)
        lines = self.follow(f"{command} --format json --summary {summary.name}").stdout
        reports = [json.loads(line) for line in lines.splitlines()]
        self.outcome.refused |= {self.names[Path(report["path"])] for report in reports
                                 if not report["accepted"] and Path(report["path"]) in self.names}
        reports += [json.loads(summary.read_text())] if summary.exists() else []
        self.outcome.note([finding for report in reports for finding in report.get("findings", [])],
                          f"$ {command}\n{done.stdout}{done.stderr}")

    def run(self) -> Outcome:
        if self.scene.project.guide == "upload":
            self.upload()
        else:
            self.lay_out()
        first, *others = self.recipe.gate
        known = self.follow("profcheck merge --help; profcheck --help").stdout
        options = [option if option.partition("=")[0] in known
                   else IN_FIRST_RELEASE.get(option, option) for option in self.scene.options]
        for command in [" ".join([first, *options]), *others]:
            if self.outcome.passed:
                self.check(command)
        return self.outcome
