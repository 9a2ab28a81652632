"""Lists the small changes that can be made to the comparisons of a C file.

It goes by the text alone, and relies on clang-format for the spaces around each operator.
"""
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# A bound moves by one, and a test for equality comes to hold on one side too.
REPLACEMENTS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "<=", "!=": ">"}

# Comments, literals, directives and assertions; and the heads of counted loops, where any test
# catches a change, which would flatter the result.
LEFT_ALONE = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|^#(?:\\\n|[^\n])*"""
                        r"|assert\(.*?\);|\bfor \([^{]*\{", re.DOTALL | re.MULTILINE)
COMPARISON = re.compile(r"(?<= )(?:[<>]=?(?=\s)|[=!]=(?=\s(?!\s*(?:0\b|NULL))))")
GUARDED_REPORT = re.compile(r"\bif \(([^;{}]*)\) \{\s*(?:return )?report\w*\(")


@dataclass(frozen=True)
class Mutation:
    path: Path
    line: int
    start: int
    old: str
    new: str

    def applied_to(self, source: str) -> str:
        return source[:self.start] + self.new + source[self.start + len(self.old):]

    def __str__(self) -> str:
        change = f"{self.old} to {self.new}" if self.old in REPLACEMENTS else "no check"
        return f"{self.path}:{self.line}: {change}"


def mutations_of(path: Path) -> Iterator[Mutation]:
    source = path.read_text()
    code = LEFT_ALONE.sub(lambda found: " " * len(found[0]), source)

    def at(start: int, end: int, new: str) -> Mutation:
        return Mutation(path, source.count("\n", 0, start) + 1, start, source[start:end], new)

    for found in COMPARISON.finditer(code):
        yield at(*found.span(), REPLACEMENTS[found[0]])
    for found in GUARDED_REPORT.finditer(code):
        start, end = found.span(1)
        yield at(start, end, f"({source[start:end]}) && false")
