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
        variant = "plain" if self.is_rust else draw(random, {"plain": 5, "earlier": 2, "%c": 1})
        self.release = random.choice(EARLIER_RELEASES) if variant == "earlier" else NEWEST
        self.is_continuous = variant == "%c"
        # The release of the tool that takes the result, for --llvm.
        self.reader = self.release if self.purpose == "pgo" else NEWEST

        # For coverage, continuous mode takes one more option, and no recipe of its own.
        way = "continuous" if self.is_continuous and self.purpose == "pgo" else "clang"
        for_clang = read_recipe(docs, self.purpose, way)
        self.clang = Clang(store, self.release, (*for_clang.compiler_options,
                                                 *["-fprofile-continuous"] * self.is_continuous))
        other = read_recipe(docs, "coverage" if self.purpose == "pgo" else "pgo", "clang")
        self.clang_of_other_kind = Clang(store, self.release, tuple(other.compiler_options))
        self.recipe = read_recipe(docs, self.purpose, "rust") if self.is_rust else for_clang
        if self.recipe.writes_report and not self.is_rust and seed % 2 == 1:
            self.recipe = read_llvm_cov_route(docs, self.recipe)
        self.gate = read_upload_service(docs) if self.guide == "upload" else self.recipe

        # Programs that share a record are a fault for llvm-cov, and for no other reader.
        self.sources = choose_sources(seed, self.language,
                                      self.purpose == "pgo" or self.recipe.writes_report)
        runs = random.randint(8, 12) if self.guide == "upload" else random.randint(2, 5)
        self.training = Training(self.pattern(self.recipe.pattern),
                                 tuple(random.randint(40, 80) for _ in range(runs)))
        self.builds: dict[Edit, Build] = {}

    def __str__(self) -> str:
        compiler = "rustc" if self.is_rust else f"clang {self.release}"
        return f"{self.guide} guide, {self.language}, {compiler}" + ", %c" * self.is_continuous

    def pattern(self, wanted: str) -> str:
        """In continuous mode, each binary of a process needs a file of its own."""
        if not self.is_continuous or "%c" in wanted:
            return wanted
        return "%c" + "%m-" * ("%m" not in wanted) + wanted

    def build(self, edit: Edit = Edit.NONE) -> Build:
        if edit not in self.builds:
            folder = self.folder / edit.name
            self.builds[edit] = (CargoBuild(folder, self.sources, edit, self.recipe) if self.is_rust
                                 else ClangBuild(folder, self.sources, edit, self.clang))
        return self.builds[edit]
