"""Lists the small changes that can be made to the comparisons of a C file.

It goes by the text alone, and relies on clang-format for the spaces around each operator.
"""
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# A bound moves by one, and a test for equality comes to hold on one side too.
REPLACEMENTS = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "<=", "!=": ">"}

# Comments, literals, directives, assertions and vectors; and the heads of counted loops, where any
# test catches a change, which would flatter the result.
LEFT_ALONE = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|^#(?:\\\n|[^\n])*"""
                        r"|(?:assert|\(vector\))\(.*?\);|\bfor \([^{]*\{", re.DOTALL | re.MULTILINE)
COMPARISON = re.compile(r"(?<= )(?:[<>]=?(?=\s)|[=!]=(?=\s(?!\s*(?:0\b|NULL))))")
GUARDED_REPORT = re.compile(r"\bif \(([^;{}]*)\) \{\s*(?:return )?report\w*\(")

# What ends an operand: an operator that binds no tighter than a comparison, or a separator.
BEFORE_OPERAND = re.compile(r"(?:[,;]|\breturn|\s(?:&&|\|\||[?:&|^<>]|[-+*/%&|^<>=!]?=))\s\Z")
AFTER_OPERAND = re.compile(r"[,;]|\s(?:&&|\|\||[?:&|^]|[=!]=)\s")


@dataclass(frozen=True)
class Mutation:
    path: Path
    line: int
    start: int
    end: int
    operator_at: int | None  # None for a check that is left out
    operator: str
    text: str

    def edits(self, number: int) -> list[tuple[int, int, str]]:
        """Ranges of the source and their replacements; see switch.h."""
        if self.operator_at is None:
            return [(self.start, self.start, f"MUTATED_CHECK({number}, ("),
                    (self.end, self.end, "))")]
        return [(self.start, self.start, f"MUTATED_COMPARISON({number}, ("),
                (self.operator_at, self.operator_at + len(self.operator),
                 f"), {self.operator}, {REPLACEMENTS[self.operator]}, ("),
                (self.end, self.end, "))")]

    @property
    def name(self) -> str:
        """It has no line number, so it outlasts most edits."""
        change = f"to {REPLACEMENTS[self.operator]}" if self.operator else "unchecked"
        return f"{self.path}\t{self.text}\t{change}"


def operand_start(code: str, operator: int) -> int:
    depth = 0
    for at in range(operator, 0, -1):
        depth += (code[at - 1] in ")]}") - (code[at - 1] in "([{")
        if depth < 0 or (depth == 0 and BEFORE_OPERAND.search(code, at - 8, at)):
            return at
    raise ValueError("an operand has no start")


def operand_end(code: str, operator_end: int) -> int:
    depth = 0
    for at in range(operator_end, len(code)):
        depth += (code[at] in "([{") - (code[at] in ")]}")
        if depth < 0 or (depth == 0 and AFTER_OPERAND.match(code, at)):
            return at
    raise ValueError("an operand has no end")


def mutations_of(path: Path) -> Iterator[Mutation]:
    source = path.read_text()
    code = LEFT_ALONE.sub(lambda found: "_" * len(found[0]), source)

    def at(start: int, end: int, operator_at: int | None = None, operator: str = "") -> Mutation:
        return Mutation(path, source.count("\n", 0, start) + 1, start, end, operator_at, operator,
                        " ".join(source[start:end].split()))

    for found in GUARDED_REPORT.finditer(code):
        yield at(*found.span(1))
    for found in COMPARISON.finditer(code):
        yield at(operand_start(code, found.start()), operand_end(code, found.end()), found.start(),
                 found[0])


def all_mutations() -> list[Mutation]:
    return [mutation for folder in ("codecs", "validators")
            for path in sorted(Path(folder).rglob("*.c")) for mutation in mutations_of(path)]


def plant(mutations: list[Mutation]) -> None:
    """Into the sources, numbered by their place in the list."""
    for path in {mutation.path for mutation in mutations}:
        numbered = [pair for pair in enumerate(mutations) if pair[1].path == path]
        path.write_text(with_mutants(path.read_text(), numbered))


def with_mutants(source: str, numbered: list[tuple[int, Mutation]]) -> str:
    """Where two start at one place, the outer one comes first."""
    numbered = sorted(numbered, key=lambda pair: (-pair[1].end, pair[1].operator))
    edits = [edit for number, mutation in numbered for edit in mutation.edits(number)]
    for start, end, text in reversed(sorted(edits, key=lambda edit: edit[0])):
        source = source[:start] + text + source[end:]
    return source
