"""Holds the campaign against a toy whose faults are known, and the minimiser against files whose
failing part is known. ci/test runs it after ci/fuzz, which installs the engines."""
import base64
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

from causes import failure_in
from conduct import share_of
from seeds import ROOT, seeds_of
from shrink import Shrinker, shrink

BUILD = Path(os.environ["PROFCHECK_BUILD"])
PROFCHECK = BUILD / "bin/profcheck"
LLVM = os.environ.get("LLVM_MAJOR", "22")
TARGETS = sorted(file.stem for file in ROOT.glob("fuzz/targets/*.c"))

VIOLATION = "judge N disagrees: /functions/hash"
OVERFLOW = "bad access in overflow"


def conduct(*arguments: object, **variables: object) -> "subprocess.CompletedProcess[str]":
    return subprocess.run(
        [sys.executable, "-B", ROOT / "fuzz/campaign/conduct.py", *map(str, arguments)],
        env={**os.environ, "FUZZ_SEED": "1", **{key: str(variables[key]) for key in variables}},
        capture_output=True, text=True, timeout=300)


class Toy(unittest.TestCase):
    programs: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.programs = Path(folder.name)
        for engine, flags in (("libfuzzer", ["-fsanitize=fuzzer,address"]), ("afl", [
                "-fsanitize-coverage=trace-pc-guard", "-fno-sanitize-link-runtime",
                "/usr/lib/afl/libAFLDriver.a", "/usr/lib/afl/afl-compiler-rt.o"])):
            (cls.programs / engine).mkdir()
            subprocess.run([f"clang-{LLVM}", "-g", ROOT / "regress/campaign/toy.c", *flags,
                            "-o", cls.programs / engine / "fuzz-toy"], check=True)

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.finds = self.folder / "finds"
        for name in "cases", "tmp":
            (self.folder / name).mkdir()
        self.seed(b"a sound seed", b"another")

    def seed(self, *inputs: bytes) -> None:
        for data in inputs:
            (self.folder / "cases" / f"toy-{data.hex()}").write_bytes(data)

    def campaign(self, engine: str, seconds: float, status: int | None, report: str = "report",
                 **variables: object) -> dict[str, Any]:
        done = conduct(
            "fuzz", "--engine", engine, "--programs", self.programs / engine,
            "--replayers", self.programs / "libfuzzer", "--cases", self.folder / "cases",
            "--family", "toy", "--corpus", self.folder / "corpus", "--finds", self.finds,
            "--replay", f"cd {self.programs}/libfuzzer && sh -c './fuzz-$0 \"$1\"'",
            "--max-size", 64, "--report", self.folder / report, seconds, "toy",
            TMPDIR=self.folder / "tmp", **variables)
        self.assertIn(done.returncode, (0, 1) if status is None else (status,),
                      done.stdout + done.stderr)
        self.text = done.stdout
        entry: dict[str, Any] = json.loads((self.folder / report).read_text())["targets"]["toy"]
        return entry

    def assert_both_faults(self, entry: dict[str, Any]) -> None:
        finds = {find["cause"]: find for find in entry["causes"]}
        self.assertEqual((entry["finds"], set(finds)), (2, {VIOLATION, OVERFLOW}), self.text)
        self.assertRegex(self.text, r"/functions\[\d+ f2\d\d\]/hash: we have \d+, and the judge 0")
        for cause, find in finds.items():
            self.assertIn(find["command"], self.text)
            again = subprocess.run(find["command"], shell=True, capture_output=True, text=True)
            self.assertIn("violated" if cause == VIOLATION else "buffer-overflow", again.stderr)

    def test_the_time_counts_from_the_first_mutation(self) -> None:
        for engine, slow in ("libfuzzer", "TOY_SLOW"), ("afl", "TOY_SLOW_AFL"):
            with self.subTest(engine):
                runs = self.folder / f"runs-of-{engine}"
                entry = self.campaign(engine, 0.5, 0, TOY_SOUND=1, TOY_RUNS=runs,
                                      **{slow: str(self.folder / slow)})
                self.assertTrue((self.folder / slow).exists())
                self.assertGreaterEqual(entry["seconds"], 0.5)
                self.assertTrue(0 < entry["mutations"] < entry["executions"] - 1, entry)
                if engine == "libfuzzer":
                    self.assertEqual([entry["executions"], entry["compared"]],
                                     [runs.stat().st_size] * 2)
                else:  # It does not count the runs for CmpLog, but may count one that it stops.
                    self.assertLessEqual(entry["executions"], runs.stat().st_size + 1)
                self.assertEqual((entry["finds"], entry["skipped"]), (0, 0))
                self.assertGreater(entry["edges"], 0)
                self.assertFalse(self.finds.exists())
                self.assertFalse(list((self.folder / "tmp").iterdir()))

    def test_it_carries_on_and_finds_both_faults(self) -> None:
        """A busy machine gets more time."""
        for engine in "libfuzzer", "afl":
            with self.subTest(engine):
                for seconds in 1, 5, 25:
                    if (entry := self.campaign(engine, seconds, None))["finds"] >= 2:
                        break
                self.assert_both_faults(entry)
                self.assertFalse(entry["clean"])

    def test_failing_seeds_are_grouped_and_reports_are_joined(self) -> None:
        self.seed(b"\xe0 one", b"\xe1 and two", b"\xe2 and three")
        first = self.campaign("libfuzzer", 0.3, 1, "first")
        self.seed(b"\xf0.", b"\x01.")
        second = self.campaign("libfuzzer", 0.3, 1, "second")
        self.assertGreater(min(first["mutations"], second["mutations"]), 0)

        elsewhere = self.folder / "elsewhere"
        done = conduct("join", "--finds", elsewhere, "--report", self.folder / "joined",
                       self.folder / "first", self.folder / "second")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.text = done.stdout
        joined = json.loads((self.folder / "joined").read_text())["targets"]["toy"]
        self.assert_both_faults(joined)
        self.assertEqual(joined["mutations"], first["mutations"] + second["mutations"])
        violation = next(find for find in joined["causes"] if find["cause"] == VIOLATION)
        self.assertGreaterEqual(violation["inputs"], 3 + 4)
        data = Path(shlex.split(violation["command"])[-1]).read_bytes()
        self.assertEqual((len(data), data), (2, base64.b64decode(violation["base64"])))
        self.assertEqual(Path(violation["file"]).parent, elsewhere)

    def test_too_many_skipped_comparisons_fail(self) -> None:
        entry = self.campaign("libfuzzer", 0.3, 1, TOY_SOUND=1, TOY_SKIPS=1)
        self.assertEqual(entry["skipped"], 1000 * entry["executions"])
        self.assertIn("most often: lazy", self.text)

    def test_an_engine_that_cannot_start_is_no_pass(self) -> None:
        entry = self.campaign("afl", 1, 1, AFL_CUSTOM_MUTATOR_LIBRARY=self.folder / "absent.so")
        self.assertEqual((entry["mutations"], entry["clean"]), (0, False))
        self.assertIn("absent.so", self.text)

    def test_keep_does_not_slip_to_the_other_fault(self) -> None:
        (self.folder / "find").write_bytes(b"\xe0" + b"\x01" * 7)
        done = conduct("keep", "--program", self.programs / "libfuzzer/fuzz-toy", "--llvm", LLVM,
                       "--profcheck", PROFCHECK, self.folder / "find", self.folder / "kept")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual((self.folder / "kept").read_bytes(), b"\xe0\x01")


class Causes(unittest.TestCase):
    def test_values_do_not_count_but_fields_do(self) -> None:
        def cause(major: int, path: str) -> str:
            return failure_in(f"property violated: LLVM {major} reads otherwise: {path}: we have "
                              f"{major}, and the judge 0\n").cause

        first = cause(14, "/functions[0 main]/counters[3]")
        self.assertEqual(first, cause(22, "/functions[7 a/b.c:operator[]]/counters[0]"))
        self.assertNotEqual(first, cause(14, "/functions[0 main]/hash"))


class Shrinking(unittest.TestCase):
    def test_a_binary_becomes_the_one_region_that_matters(self) -> None:
        """It cannot be converted as a whole, and hardly a byte of it can be cut."""
        def dump(data: bytes) -> bytes:
            return subprocess.run([PROFCHECK, "dump", "--format=json", "-"], input=data,
                                  capture_output=True).stdout

        binary = (ROOT / "regress/fuzzed/convert-condition-outside-its-decision").read_bytes()
        small = shrink(binary, lambda data: b'"range": [14, 26, 14, 29]' in dump(data), PROFCHECK,
                       300, f"-{LLVM}")
        [function] = json.loads(dump(small))["content"]["functions"]
        [region] = function["files"][0]["regions"]
        self.assertEqual(region["range"], [14, 26, 14, 29])
        self.assertLess(len(small), 100)

    def test_a_library_that_must_stay_one_loses_its_segments(self) -> None:
        """LLVM says what its mapping is, which has to stay the same."""
        def mapping(data: bytes) -> bytes:
            return subprocess.run([f"llvm-readobj-{LLVM}", "--hex-dump=__llvm_covfun", "-"],
                                  input=data, capture_output=True).stdout

        library = (ROOT / "corpus/coverage/kept/llvm23-vote-mcdc.so").read_bytes()
        wanted = mapping(library)
        self.assertIn(b"Hex dump", wanted)
        with tempfile.TemporaryDirectory() as folder:
            shrinker = Shrinker(library, lambda data: mapping(data) == wanted, PROFCHECK, 300,
                                Path(folder))
            shrinker.through_sections(f"-{LLVM}")
        self.assertLess(len(shrinker.best), 1000)


class Plans(unittest.TestCase):
    def test_the_parts_cover_every_target(self) -> None:
        for parts in range(1, len(TARGETS) + 3):
            shares = [share_of(TARGETS, part, parts) for part in range(1, parts + 1)]
            self.assertEqual({name for share in shares for name in share}, set(TARGETS))
            self.assertEqual(sum(map(len, shares)), max(len(TARGETS), parts))
            self.assertTrue(all(shares))

    def test_each_target_has_seeds(self) -> None:
        for target in TARGETS:
            own = [file for file in seeds_of(target, BUILD / "cases/files").files
                   if file.parent.name != "fuzzed"]
            self.assertTrue(own, target)

    def test_the_nightly_job_fits_its_limit(self) -> None:
        """On two cores, with time to build and for each target's seeds and finds."""
        cores, minutes_to_build, minutes_besides = 2, 15, 5
        job = (ROOT / ".github/workflows/fuzz.yml").read_text()
        limit = int(re.findall(r"timeout-minutes: (\d+)", job)[0])
        [(parts, seconds)] = re.findall(r"--part \S+ \S+ \}\}/(\d+) .* (\d+)\n", job)
        self.assertIn(f"part: {list(range(1, int(parts) + 1))}", job)
        rounds = -(-len(share_of(TARGETS, 1, int(parts))) // cores)
        self.assertLess(minutes_to_build + rounds * (int(seconds) / 60 + minutes_besides), limit)


if __name__ == "__main__":
    unittest.main()
