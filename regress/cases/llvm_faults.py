"""The damaged files that LLVM 22 dies of or misreads. docs/llvm-faults.md lists them."""
from pathlib import Path

from recipe import Case

FOLDER = Path(__file__).resolve().parents[1] / "llvm_faults"
ROWS = [line.split("\t") for line in (FOLDER / "faults.tsv").read_text().splitlines()[1:]]

# A file with the rule llvm.feature is sound for another release, and has its case elsewhere.
CASES = [Case(name, (FOLDER / "inputs" / name).read_bytes(), rule)
         for name, rule, *_ in ROWS if rule != "llvm.feature"]
