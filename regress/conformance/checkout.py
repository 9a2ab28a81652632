"""Finds the checkout and its build. Importing it lets a script import from their other folders."""
import os
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.setdefault("PROFCHECK_BUILD", str(SOURCE / "build/release")))
PROFCHECK = BUILD / "bin/profcheck"

sys.path += [str(SOURCE / folder)
             for folder in ("conformance", "fuzz/campaign", "regress/damage", "regress/support")]
