"""Takes the commands that the judge runs from the guides' pages."""
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

# The page, and the headings of its blocks from the build to the gate.
SECTIONS = {
    ("pgo", "clang"): ("pgo-guide.md", "Train", "Merge"),
    ("pgo", "rust"): ("pgo-guide.md", "Train with Rust", "Merge"),
    ("pgo", "continuous"): ("pgo-guide.md", "Continuous mode"),
    ("coverage", "clang"): ("coverage-guide.md", "With clang"),
    ("coverage", "rust"): ("coverage-guide.md", "With Rust"),
}


class NoSection(Exception):
    """The page does not have that heading, as the guides of an earlier release may not."""


def commands_in(page: Path, heading: str) -> list[str]:
    """The lines of the first shell block under a heading, with continued lines joined."""
    block = re.search(rf"^#+ {heading}\n.*?^```sh\n(.*?)^```", page.read_text(), re.S | re.M)
    if not block:
        raise NoSection(f"{page.name} has no section '{heading}'")
    return re.sub(r"(\\|(?<=[|&]))\n *", " ", block[1]).splitlines()


def word_after(word: str, command: str) -> str:
    words = shlex.split(command)
    return words[words.index(word) + 1]


@dataclass(frozen=True)
class Recipe:
    """A guide's commands. Those of profcheck are the gate, whose first takes the shards."""
    preparation: str
    gate: tuple[str, ...]

    @property
    def compiler_options(self) -> list[str]:
        line = next(line for line in self.preparation.splitlines() if line.startswith("clang "))
        return [word for word in shlex.split(line) if re.match("-[^o]", word)]

    @property
    def pattern(self) -> str:
        """The file name in LLVM_PROFILE_FILE."""
        return str(re.findall(r"LLVM_PROFILE_FILE=\S*/([%\w.-]+)", self.preparation)[-1])

    @property
    def shards(self) -> str:
        return shlex.split(self.gate[0])[2]

    @property
    def binaries(self) -> str:
        return word_after("--binary", self.gate[0])

    @property
    def output(self) -> str:
        return word_after("-o", self.gate[0])

    @property
    def writes_report(self) -> bool:
        return self.gate[0].startswith("profcheck coverage ")


def read_recipe(docs: Path, purpose: str, way: str) -> Recipe:
    page, *headings = SECTIONS[purpose, way]
    lines = [line for heading in headings for line in commands_in(docs / page, heading)]
    gate = [line for line in lines if line.startswith("profcheck ")]
    return Recipe("\n".join(lines[:lines.index(gate[0])]), tuple(gate))


def read_llvm_cov_route(docs: Path, recipe: Recipe) -> Recipe:
    """The coverage guide's other gate for the same build."""
    lines = commands_in(docs / "coverage-guide.md", "With llvm-cov")
    return Recipe(recipe.preparation,
                  tuple(line for line in lines if line.startswith("profcheck ")))


def read_upload_service(docs: Path) -> Recipe:
    """Its preparation takes in one upload."""
    page = docs / "upload-service.md"
    return Recipe("\n".join(commands_in(page, "With the command")),
                  tuple(commands_in(page, "Merge what was stored")))
