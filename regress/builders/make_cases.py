"""Usage: make_cases.py DIR

Writes each case to DIR/files, its own binaries to DIR/binaries, and what is expected of it to
DIR/expected.tsv.
"""
import importlib
import pkgutil
import shutil
import sys
from pathlib import Path

import cases


def all_cases():
    for module in pkgutil.iter_modules(cases.__path__):
        for case in getattr(importlib.import_module(f"cases.{module.name}"), "CASES", []):
            yield f"{module.name}.{case.name}", case


def row(name, case):
    first, last = case.llvm or (None, None)
    given = case.options | ({"binaries": len(case.binaries)} if case.binaries else {})
    options = ",".join(f"{key}={value}" for key, value in given.items())
    columns = [name, case.rule, case.at, case.line, first, last, options or None, case.says or None]
    return "\t".join("-" if column is None else str(column) for column in columns) + "\n"


def main():
    out = Path(sys.argv[1])
    shutil.rmtree(out, ignore_errors=True)
    (out / "files").mkdir(parents=True)
    (out / "binaries").mkdir()
    rows = []
    for name, case in all_cases():
        with open(out / "files" / name, "xb") as file:
            file.write(case.data)
        for index, binary in enumerate(case.binaries):
            (out / "binaries" / f"{name}.{index}").write_bytes(binary)
        rows.append(row(name, case))
    (out / "expected.tsv").write_text("".join(rows), encoding="utf-8")


if __name__ == "__main__":
    main()
