"""Profiles that are large enough to be read a piece at a time, and that differ so that no short way
fits them throughout. The judges are llvm-profdata 22, and what was drawn."""
import random
import re
import shutil
import subprocess
import unittest

from cases.sets import text
from command import InFolder, content, main, reports, run


def llvm(*arguments):
    return subprocess.run(["llvm-profdata-22", *map(str, arguments)], capture_output=True,
                          text=True, check=True).stdout


def draw_counts(rng, share):
    """By name and hash, for a share of the functions. Most never ran, and some share a name."""
    return {(f"{'long' * 30}{number}", checksum):
            [rng.randrange(50) * ran for _ in range(1 + number % 3)]
            for number in range(2500) for checksum in range(1, 2 + (number % 7 == 0))
            for ran in [rng.random() < 0.3] if rng.random() < share}


def draw_body(rng, depth):
    indent, lines = " " * (depth + 1), ""
    for line in sorted(rng.sample(range(1, 9), 4)):
        calls = "".join(f" f{callee}:{rng.randrange(1, 9)}" for callee in rng.sample(range(6), 2))
        lines += f"{indent}{line}: {rng.randrange(1, 99)}{calls * (line % 2)}\n"
    for line in rng.sample(range(10, 13), 2) if depth < 2 else ():
        lines += f"{indent}{line}: f{rng.randrange(2)}:9999\n{draw_body(rng, depth + 1)}"
    return lines


@unittest.skipUnless(shutil.which("llvm-profdata-22"), "needs LLVM 22")
class Drawn(InFolder):
    def indexed(self, *shares):
        """The counts of each file, and the files."""
        rng = random.Random(1)
        drawn = [draw_counts(rng, share) for share in shares]
        paths = [self.folder / str(number) for number in range(len(drawn))]
        for counts, path in zip(drawn, paths):
            (self.folder / "text").write_bytes(text(*((*key, counts[key]) for key in counts)))
            llvm("merge", self.folder / "text", "-o", path)
        return drawn, paths

    def assert_same_sum(self, paths, *options):
        done = run("merge", *paths, "-o", self.folder / "ours")
        self.assertEqual(done.returncode, 0, done)
        llvm("merge", *options, *paths, "-o", self.folder / "theirs")
        self.assertEqual(content(self.folder / "ours"), content(self.folder / "theirs"))

    def test_the_sum_of_indexed_files(self):
        self.assert_same_sum(self.indexed(0.9, 1, 0.4)[1])

    def test_the_sum_of_samples(self):
        rng = random.Random(1)
        paths = [self.folder / str(number) for number in range(3)]
        for path in paths:
            path.write_text("".join(f"f{number}:999999:1\n{draw_body(rng, 0)}"
                                    for number in rng.sample(range(12), 8)))
        self.assert_same_sum(paths, "--sample", "--extbinary")

    def test_the_hottest(self):
        (counts,), (path,) = self.indexed(1)
        ranked = sorted((-max(counters), name) for (name, _), counters in counts.items())
        for top in (10, 300, 9999):
            report, = reports("info", f"--top={top}", path)
            self.assertEqual([(-one["count"], one["name"]) for one in report["hottest"]],
                             ranked[:top])
            self.assertEqual(report["totals"]["total_count"], sum(map(sum, counts.values())))
            self.assertEqual(report["totals"]["executed_functions"], sum(map(any, counts.values())))

    def test_the_difference(self):
        _, paths = self.indexed(0.9, 0.4)
        report, = reports("diff", *paths)
        shown = re.search(r"Edge profile overlap: ([\d.]+)%", llvm("overlap", *paths))
        self.assertAlmostEqual(report["overlap_per_million"] / 1e4, float(shown[1]), delta=0.001)
        for path in paths:  # a text file is listed from a model
            llvm("merge", "--text", path, "-o", f"{path}.text")
        from_text, = reports("diff", *(f"{path}.text" for path in paths))
        for key in ("old", "new", "changed", "lost", "gained", "moved"):
            self.assertEqual(report[key], from_text[key])


if __name__ == "__main__":
    main()
