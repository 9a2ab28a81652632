"""Chooses a project from a seed: its language, its compiler, and the guide that it follows."""
from pathlib import Path
from random import Random

from builds import Build, CargoBuild, Clang, ClangBuild, Training
from guides import read_llvm_cov_route, read_recipe, read_upload_service
from sources import Edit, choose_sources

NEWEST = 22
EARLIER_RELEASES = (14, 16, 19)
LANGUAGES = {"c": 6, "cpp": 6, "rust": 1}
GUIDES = {"pgo": 3, "coverage": 4, "upload": 1}


def draw(random: Random, weights: dict[str, int]) -> str:
    return random.choices(list(weights), list(weights.values()))[0]


class Project:
    def __init__(self, seed: int, docs: Path, folder: Path, store: Path):
        random = Random(f"project {seed}")
        self.folder = folder
        self.guide = draw(random, GUIDES)
        self.purpose = "coverage" if self.guide == "coverage" else "pgo"
        self.language = "c" if self.guide == "upload" else draw(random, LANGUAGES)
        self.is_rust = self.language == "rust"
        self.recipe = read_recipe(docs, self.purpose, "rust" if self.is_rust else "clang")
        if self.recipe.writes_report and not self.is_rust and seed % 2 == 1:
            self.recipe = read_llvm_cov_route(docs, self.recipe)
        self.gate = read_upload_service(docs) if self.guide == "upload" else self.recipe
        # Programs that share a record are a fault for llvm-cov, and for no other reader.
        self.sources = choose_sources(seed, self.language,
                                      self.purpose == "pgo" or self.recipe.writes_report)

        variant = "plain" if self.is_rust else draw(random, {"plain": 5, "earlier": 2, "%c": 1})
        self.release = random.choice(EARLIER_RELEASES) if variant == "earlier" else NEWEST
        self.is_continuous = variant == "%c"
        # The release of the tool that takes the result, for --llvm.
        self.reader = self.release if self.purpose == "pgo" else NEWEST

        def clang_for(purpose: str, *options: str) -> Clang:
            recipe = read_recipe(docs, purpose, "clang")
            return Clang(store, self.release, (*recipe.compiler_options, *options))

        self.clang = clang_for(self.purpose, *["-fprofile-continuous"] * self.is_continuous)
        self.clang_of_other_kind = clang_for("coverage" if self.purpose == "pgo" else "pgo")
        # An upload service has many uploads, each from one process.
        is_service = self.guide == "upload"
        runs = random.randint(12, 16) if is_service else random.randint(2, 5)
        self.training = Training(self.pattern("%p.profraw" if is_service else self.recipe.pattern),
                                 tuple(random.randint(40, 80) for _ in range(runs)))
        self.builds: dict[Edit, Build] = {}

    def __str__(self) -> str:
        compiler = "rustc" if self.is_rust else f"clang {self.release}"
        return f"{self.guide} guide, {self.language}, {compiler}" + ", %c" * self.is_continuous

    def pattern(self, wanted: str) -> str:
        """In continuous mode, each binary of a process needs a file of its own."""
        if not self.is_continuous:
            return wanted
        return "%c" + "%m-" * ("%m" not in wanted) + wanted

    def build(self, edit: Edit = Edit.NONE) -> Build:
        if edit not in self.builds:
            folder = self.folder / edit.name
            self.builds[edit] = (CargoBuild(folder, self.sources, edit, self.recipe) if self.is_rust
                                 else ClangBuild(folder, self.sources, edit, self.clang))
        return self.builds[edit]
