"""The merge command."""
import itertools
import json
import os
import random
import shutil
import subprocess

from cases.sets import text
from command import (CUT, MADE, PROFCHECK, RAW, SANITIZED, SOURCE, TestCase, content, main,
                     only_if, reports, rules, run, well_formed_files)

FRONT_END = MADE / "llvm22-fe.profraw"
ANY_COUNT = "--ignore=instr.counter-suspicious"


def counters(path):
    return [function["counters"] for function in content(path)["functions"]]


def times(factor, path=RAW):
    return [[factor * count for count in row] for row in counters(path)]


class Merging(TestCase):
    def setUp(self):
        super().setUp()
        self.out = self.folder / "out"
        self.shards = self.folder / "shards"
        self.shards.mkdir()

    def put(self, **files):
        for name, source in files.items():
            (self.shards / name).write_bytes(
                source if isinstance(source, bytes) else source.read_bytes())

    def merge(self, *arguments, out=None, **options):
        done = run("merge", *arguments, "-o", out or self.out, **options)
        self.assertEqual(done.returncode, 0, done)
        return (out or self.out).read_bytes()


class Refusals(Merging):
    def test_a_refused_file_adds_nothing_wherever_it_stands(self):
        self.put(b=RAW, d=RAW)
        alone = self.merge(self.shards)
        for name, stray in itertools.product("ace", (CUT, FRONT_END, b"", b"a log\n")):
            self.put(**{name: stray})
            self.assertEqual(self.merge(self.shards, "--allow-refused=1"), alone)
            (self.shards / name).unlink()

    def test_the_majority_decides_a_shape_and_the_loser_adds_no_other_function(self):
        self.put(a=text(("g", 2, [100]), ("f", 1, [1, 2, 3])), b=text(("f", 1, [1, 2])),
                 c=text(("f", 1, [10, 20]), ("g", 2, [5])))
        found = reports("merge", self.shards, "--allow-refused=1", "-o", self.out)
        self.assertEqual([(rules(report), report["accepted"]) for report in found],
                         [(["merge.shape"], False), ([], True), ([], True), ([], True)])
        self.assertEqual(sorted(counters(self.out)), [[5], [11, 22]])

    def test_a_stream_survives_a_second_pass(self):
        self.put(a=FRONT_END, b=RAW)
        self.merge(self.shards, "-", "--allow-refused=1", input=RAW.read_bytes())
        self.assertEqual(counters(self.out), times(2))

    def test_nothing_is_written_unless_the_run_passes(self):
        self.put(a=RAW, b=CUT)
        self.out.write_text("old")
        for status, options in ((1, []), (1, ["--allow-refused=1", "--min-files=2"]),
                                (1, ["--allow-refused=2", "--expect=sample"]),
                                (1, ["--allow-refused=1", "--to=sample-ext"]),
                                (2, ["--allow-refused=2", self.folder / "absent"])):
            done = run("merge", self.shards, *options, "-o", self.out)
            self.assertEqual((done.returncode, self.out.read_text()), (status, "old"), options)
        self.assertEqual(sorted(os.listdir(self.folder)), ["out", "shards"])

    def test_strict_refuses_a_merge_that_has_a_warning(self):
        found = reports("merge", "--strict", RAW, MADE / "llvm14-ir.profraw", "-o", self.out)
        self.assertEqual((rules(found[-1]), found[-1]["accepted"], self.out.exists()),
                         (["convert.changed-meaning"], False, False))

    def test_the_sum_has_limits_too(self):
        for number in range(40):
            self.put(**{f"s{number}": text(*((f"f{number}_{n}", 1, [1]) for n in range(500)))})
        found = reports("merge", "-q", "--max-memory=2M", self.shards, "-o", self.out)
        self.assertEqual([(report["path"], rules(report)) for report in found],
                         [(str(self.out), ["limit.memory"])])
        self.assertFalse(self.out.exists())


class Inputs(Merging):
    def test_a_rerun_does_not_take_its_own_output(self):
        self.put(a=RAW, b=RAW)
        for _ in range(2):
            self.merge(self.shards, "--summary", self.shards / "summary", out=self.shards / "all")
            self.assertEqual(counters(self.shards / "all"), times(2))

    def test_the_output_is_added_to_only_if_it_is_named(self):
        self.merge(RAW)
        self.assertIn(b"adds the output to itself",
                      run("merge", self.out, RAW, "-o", self.out).stderr)
        self.assertEqual(counters(self.out), times(2))

    def test_a_file_counts_again_only_if_it_is_named_again(self):
        self.put(a=RAW)
        (self.shards / "link").symlink_to("a")
        for factor, paths in ((1, [self.shards, self.shards / "a"]), (2, [self.shards / "a"] * 2),
                              (1, [self.shards / "a", self.shards / "link", self.shards])):
            self.merge(*paths)
            self.assertEqual(counters(self.out), times(factor))

    def test_a_weight_is_as_many_copies(self):
        self.put(a=RAW, b=RAW)
        self.assertEqual(self.merge(f"--weighted-input=3,{self.shards}"), self.merge(*[RAW] * 6))

    def test_wrong_weights(self):
        for entry in (f"0,{RAW}", f"x,{RAW}", f"-1,{RAW}", "3,", f"{2 ** 64},{RAW}"):
            for arguments in (["--weighted-input", entry], ["-f", "-"]):
                done = run("merge", *arguments, "-o", self.out, input=entry.encode())
                self.assertEqual((done.returncode, self.out.exists()), (2, False))
                self.assertIn(b"weight", done.stderr)

    def test_a_written_list_gives_the_same_merge(self):
        self.put(**{"a,b": RAW, "#c": RAW})
        listed = self.folder / "list"
        first = self.merge(f"--weighted-input=2,{self.shards}", "--write-list", listed)
        self.assertEqual(self.merge("-f", listed), first)

    def test_salvage(self):
        self.put(a=RAW, b=RAW.read_bytes()[:-8], c=RAW.read_bytes()[:200])
        found = reports("merge", "--salvage", "--allow-refused=1", self.shards, "-o", self.out)
        self.assertEqual([report["accepted"] for report in found], [True, True, False, True])
        self.assertEqual(rules(found[1]), ["file.truncated", "convert.salvaged"])
        self.assertEqual(counters(self.out), times(2))

    def test_both_stages_make_a_context_sensitive_profile(self):
        stages = [RAW, MADE / "llvm22-cs.profraw"]
        self.merge("--expect=cs-ir", "--llvm=22", *stages)
        for stage, rule in zip(stages, ("expect.kind", "expect.unusable")):
            found = reports("merge", "--expect=cs-ir", "--llvm=22", stage, "-o", self.out)
            self.assertEqual(rules(found[-1]), [rule])

    def test_to_standard_output(self):
        done = run("merge", RAW, "--format=json", "-o", "-")
        self.assertEqual(done.stdout, self.merge(RAW))
        self.assertEqual(json.loads(done.stderr.splitlines()[-1])["output"]["size"],
                         len(done.stdout))


class Algebra(Merging):
    def random_texts(self, rng):
        def function(number):
            targets = [f"f{n}:{rng.randrange(1, 4)}" for n in rng.sample(range(9), 3)]
            counts = [rng.randrange(99) for _ in range(1 + number % 3)]
            return f"f{number}", number, counts, 1, 0, 1, len(targets), *targets
        return [text(*map(function, rng.sample(range(9), 5))) for _ in range(6)]

    def groups(self):
        self.put(**{f"t{n}": data for n, data in enumerate(self.random_texts(random.Random(1)))})
        yield sorted(self.shards.iterdir())
        for folder, patterns in (
                ("instr", ["llvm*-ir.prof*", "llvm*-fe.prof*", "llvm*-temporal.prof*",
                           "llvm2*-vtables.*", "llvm2*-mcdc.*"]),
                ("sample", ["llvm*-ext.afdo", "llvm*-raw.afdo", "llvm1*-ext-contexts.afdo"]),
                ("memprof", ["llvm2*.yaml", "llvm*-v?.profdata"]),
                ("contextual", ["*"])):
            for pattern in patterns:
                paths = sorted(SOURCE.glob(f"corpus/{folder}/made/{pattern}"))
                self.assertGreater(len(paths), 1, pattern)
                found = reports("merge", "--allow-refused=100%", ANY_COUNT, *paths, "-o", self.out)
                yield [report["path"] for report in found[:-1] if report["accepted"]]

    def test_neither_order_nor_threads_nor_a_tree_change_the_bytes(self):
        for paths in self.groups():
            with self.subTest(paths[0]):
                whole = self.merge("-j1", ANY_COUNT, *paths)
                self.assertEqual(self.merge("-j4", ANY_COUNT, *reversed(paths)), whole)
                halves = self.folder / "left", self.folder / "right"
                self.merge(ANY_COUNT, *paths[::2], out=halves[0])
                self.merge(ANY_COUNT, *paths[1::2], out=halves[1])
                self.assertEqual(self.merge(ANY_COUNT, *halves), whole)

    @only_if(not SANITIZED)
    def test_every_sound_file_merges_with_itself(self):
        refusals = {"merge.family", "merge.needs-binary", "merge.suspect-counts",
                    "merge.too-costly"}
        for report in well_formed_files():
            if report["verdict"] == "valid":
                found = reports("merge", "--lossy", *[report["path"]] * 2, "-o", self.out)[-1]
                self.assertTrue(found["accepted"] or refusals & set(rules(found)), (report, found))


class Memory(Merging):
    def peak(self, count):
        for number in range(count):
            shutil.copy(self.folder / "shard", self.shards / str(number))
        process = subprocess.Popen([PROFCHECK, "merge", "-qj2", self.shards, "-o", self.out])
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        self.assertEqual(status, 0)
        return usage.ru_maxrss

    @only_if(not SANITIZED)
    def test_memory_does_not_follow_the_number_of_shards(self):
        (self.folder / "shard").write_bytes(text(*((f"f{n}", n, [n] * 50) for n in range(2000))))
        few, many = self.peak(30), self.peak(200)
        self.assertLess(many - few, 30 * 1024, "170 more shards are 80 MB")


if __name__ == "__main__":
    main()
