"""diff against llvm-profdata 22, and against what is known from how the profiles were made."""
import itertools
import random
import re
import shutil
import subprocess
import unittest

from cases.sets import LARGEST, text
from command import MADE, SOURCE, InFolder, main, reports, rules, run

needs_22 = unittest.skipUnless(shutil.which("llvm-profdata-22") and shutil.which("clang-22"),
                               "needs LLVM 22")
EDGES = dict.fromkeys(["overlap_per_million", "similarity_per_million"], "Edge profile overlap")
SAMPLES = {"overlap_per_million": "Whole program sample overlap",
           "similarity_per_million": "Whole program profile similarity"}
BOUNDS = ["--max-drop=1", "--min-overlap=99", "--min-similarity=99"]
DISSIMILAR = 1, ["diff.similarity"]


def tool(name, *arguments):
    return subprocess.run([f"{name}-22", *map(str, arguments)], capture_output=True, text=True,
                          check=True).stdout


def verdict(*arguments):
    errors = [rule for rule in rules(reports("diff", *arguments)[0]) if rule.startswith("diff.")]
    return run("diff", *arguments).returncode, errors


def heap(*sizes):
    return "---\nHeapProfileRecords:\n" + "".join(
        f"- GUID: f{n}\n  AllocSites:\n  - Callstack:\n    - {{Function: f{n}, LineOffset: 1, "
        f"Column: 1, IsInlineFrame: false}}\n    MemInfoBlock: {{TotalSize: {size}}}\n"
        for n, size in enumerate(sizes))


def contexts(*counts):
    """One callee, from a call site for each count."""
    return ("Contexts:\n- Guid: 1\n  TotalRootEntryCount: 1\n  Counters: [0]\n  Callsites:\n"
            + "".join(f"  - - Guid: 2\n      Counters: [{count}]\n" for count in counts))


FAMILIES = {
    "instr": lambda *counts: text(*((f"f{n}", 1, [c]) for n, c in enumerate(counts))).decode(),
    "sample": lambda *counts: "".join(f"f{n}:{c}:0\n 1: {c}\n" for n, c in enumerate(counts)),
    "memprof": heap,
    "contextual": contexts,
}


class Diffs(InFolder):
    def write(self, *texts):
        for number, profile in enumerate(texts):
            (self.folder / str(number)).write_text(profile)
        return [self.folder / str(number) for number in range(len(texts))]


@needs_22
class Figures(Diffs):
    def assert_as_llvm(self, report, labels, *arguments):
        shown = tool("llvm-profdata", "overlap", *arguments)
        for key, label in labels.items():
            with self.subTest(arguments=arguments, key=key):
                self.assertAlmostEqual(report[key] / 1e4, delta=0.001,
                                       second=float(re.search(rf"{label}: ([\d.]+)%", shown)[1]))

    def assert_all_pairs(self, paths, labels, *options):
        for pair in itertools.permutations(paths, 2):
            self.assert_as_llvm(reports("diff", *pair)[0], labels, *options, *pair)

    def test_instrumentation(self):
        self.assert_all_pairs([MADE / name for name in (
            "llvm22-ir.profraw", "llvm14-ir.profdata", "llvm9-ir.proftext", "llvm22-dso.profraw")],
            EDGES)

    def test_saturated_counts(self):
        self.assert_all_pairs(self.write(*(FAMILIES["instr"](*counts) for counts in (
            [10 ** 6] + [0] * 99, [LARGEST] * 100, [LARGEST, 2 ** 63, 5]))), EDGES)

    def test_samples(self):
        self.assert_all_pairs(self.write(
            "f:100:1\n 1: 60\n 2: 40\ng:10:1\n 1: 10\n", "f:200:1\n 1: 160\n 3: h:40\n  1: 40\n",
            "f:75:1\n 2: 5 g:5\n 3: h:70\n  1: 30\n  2: 40\ng:90:1\n 1: 50\n 1.1: 40\n"),
            SAMPLES, "--sample")

    def test_a_function_without_samples(self):
        folder = SOURCE / "regress/accidents"
        self.assert_all_pairs([folder / "zero-old.txt", folder / "zero-new.txt"], SAMPLES,
                              "--sample")

    def test_drawn_samples(self):
        draw = random.Random(1)

        def body(depth):
            lines = [f"{line}: {draw.choice([0, 0, 1, 50, 900])}"
                     for line in draw.sample(range(1, 4), draw.randint(1, 2))]
            rows = "".join(f"{' ' * depth}{line}\n" for line in lines)
            inlines = depth < 3 and draw.random() < 0.5
            return rows + (f"{' ' * depth}5: {draw.choice('xy')}:9\n{body(depth + 1)}"
                           if inlines else "")
        self.assert_all_pairs(self.write(*(
            "main:7:0\n 1: 7\n" + "".join(f"{name}:9:1\n{body(1)}"
                                          for name in draw.sample("fghij", 4))
            for _ in range(5))), SAMPLES, "--sample")

    def test_two_stages(self):
        """LLVM mixes the stages up if both files have both, so it gets one at a time."""
        (self.folder / "p.c").write_text("""
            volatile int sink;
            __attribute__((noinline)) void hot(int n) { while (n--) sink += n; }
            int main(int count, char **words) { hot(count > 1 ? 1 : 100000); }""")
        tool("clang", "-O2", "-fprofile-generate=one", "p.c", "-o", "p")
        subprocess.run(["./p"], check=True)
        tool("llvm-profdata", "merge", "one", "-o", "first")
        for name, words in (("usual", []), ("odd", ["word"])):
            tool("clang", "-O2", "-fprofile-use=first", f"-fcs-profile-generate={name}-raw", "p.c",
                 "-o", "p")
            subprocess.run(["./p", *words], check=True)
            tool("llvm-profdata", "merge", f"{name}-raw", "-o", f"{name}-alone")
            tool("llvm-profdata", "merge", f"{name}-raw", "first", "-o", name)

        report, = reports("diff", "usual", "first")
        self.assert_as_llvm(report, EDGES, "usual", "first")
        self.assertEqual((report["lost"]["count"], report["moved"]["count"]), (0, 0))
        self.assertEqual(report["context_sensitive"]["lost"]["largest"][0]["name"], "hot")
        for figures in (reports("diff", "usual", "odd")[0]["context_sensitive"],
                        reports("diff", "usual-alone", "odd-alone")[0]):
            self.assert_as_llvm(figures, EDGES, "--cs", "usual-alone", "odd-alone")
        for bound in BOUNDS:
            self.assertEqual([verdict(bound, *pair)[0] for pair in (
                ("usual", "usual"), ("first", "usual"), ("usual", "first"), ("usual", "odd"))],
                [0, 0, 1, 1], bound)


class EveryFamily(Diffs):
    def each(self, old, new):
        for family, profile in FAMILIES.items():
            yield family, self.write(profile(*old), profile(*new))

    def test_a_longer_run_is_as_similar(self):
        for family, pair in self.each([600, 400], [6000, 4000]):
            self.assertEqual(verdict("--min-similarity=100", *pair), (0, []), family)

    def test_another_run_is_not(self):
        for family, pair in self.each([900, 100], [100, 900]):
            self.assertEqual(verdict("--min-similarity=70", *pair), DISSIMILAR, family)

    def test_a_saturated_profile_is_unlike_a_sound_one(self):
        for family, pair in self.each([1000] + [0] * 9, [LARGEST] * 10):
            self.assertEqual(verdict("--min-similarity=70", *pair), DISSIMILAR, family)

    def test_a_fall_between_saturated_totals_is_seen(self):
        for family, pair in self.each([LARGEST] * 4, [LARGEST] * 2):
            self.assertEqual(verdict("--max-drop=49", *pair), (1, ["diff.drop"]), family)

    def test_no_bound_passes_without_a_baseline(self):
        for new, bound in itertools.product(([0], [5]), BOUNDS):
            for family, pair in self.each([0], new):
                self.assertEqual(verdict(bound, *pair), (1, ["diff.no-baseline"]), family)
                self.assertEqual(verdict(*pair), (0, []), family)


if __name__ == "__main__":
    main()
