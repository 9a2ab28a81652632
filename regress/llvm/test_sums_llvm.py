"""merge against llvm-profdata 22."""
import itertools
import re
import shutil
import subprocess
import unittest

from command import CORPUS, MADE, SOURCE, TestCase, content, main, reports, run

needs_22 = unittest.skipUnless(shutil.which("llvm-profdata-22"), "needs LLVM 22")
SAMPLES = SOURCE / "corpus/sample/made"
MEMPROF = SOURCE / "corpus/memprof/made"


def llvm(*arguments):
    return subprocess.run(["llvm-profdata-22", *map(str, arguments)], capture_output=True,
                          text=True, check=True)


class Merges(TestCase):
    def both(self, inputs, ours=(), theirs=()):
        """The two contents."""
        done = run("merge", *inputs, *ours, "-o", self.folder / "ours")
        self.assertEqual(done.returncode, 0, done)
        llvm("merge", "-j", "1", *inputs, *theirs, "-o", self.folder / "theirs")
        return content(self.folder / "ours"), content(self.folder / "theirs")

    def assert_same(self, inputs, ours=(), theirs=()):
        with self.subTest([str(path) for path in inputs]):
            self.assertEqual(*self.both(inputs, ours, theirs))


@needs_22
class Instrumentation(Merges):
    def assert_same(self, inputs, ours=(), theirs=()):
        super().assert_same(inputs, ours, ["--keep-vtable-symbols", *theirs])

    def test_each_kind_with_itself_and_in_its_other_forms(self):
        for kind in ("ir", "fe", "cs", "mcdc", "vtables", "entry-coverage", "loop-entries"):
            forms = sorted(MADE.glob(f"llvm22-{kind}.prof*"))
            self.assertGreater(len(forms), 1)
            self.assert_same([*forms, *forms])

    def test_other_programs_and_machines(self):
        kept = [path for path in CORPUS if re.search(r"kept/llvm22-.*-ir.profraw", str(path))]
        self.assertTrue(kept)
        self.assert_same([MADE / "llvm22-dso.profraw", MADE / "llvm22-ir.profraw",
                          MADE / "llvm22-cs.profraw", MADE / "llvm14-ir.profdata", *kept],
                         ours=["--llvm=22"])

    def test_traces(self):
        raw = MADE / "llvm22-temporal.profraw"
        self.assert_same([raw, raw, MADE / "llvm22-temporal.profdata"])
        self.assert_same([f"--weighted-input=3,{raw}"])

    def test_sparse(self):
        (self.folder / "idle").write_text(":ir\nidle\n1\n2\n0\n0\n\nbusy\n2\n1\n5\n")
        ours, theirs = self.both([self.folder / "idle"], ["--sparse"], ["--sparse"])
        self.assertEqual((ours, len(ours["functions"])), (theirs, 1))

    def test_weights_and_lists(self):
        raw, indexed = MADE / "llvm22-fe.profraw", MADE / "llvm22-fe.profdata"
        (self.folder / "list").write_text(f"# a comment\n\n  7,{raw} \r\n{indexed}")
        self.assert_same([raw, f"--weighted-input=3,{indexed}", "-f", self.folder / "list"])

    def test_saturation(self):
        (self.folder / "large").write_text(f":ir\nf\n1\n2\n5\n{2 ** 63}\n")
        self.assert_same([self.folder / "large"] * 2, ["--ignore", "instr.counter-suspicious"])

    def test_the_cap_on_values(self):
        for number in range(2):
            values = "".join(f"{200 * number + n}:{1 + 2 * n + number}\n" for n in range(200))
            (self.folder / str(number)).write_text(f":ir\nf\n1\n1\n5\n1\n1\n1\n200\n{values}")
        self.assert_same([self.folder / "0", self.folder / "1"])

    def test_a_fleet(self):
        subprocess.run([SOURCE / "ci/make-fleet", self.folder / "fleet", "7"], check=True)
        self.assert_same([self.folder / "fleet"])


@needs_22
class Samples(Merges):
    def assert_same(self, inputs, ours=(), theirs=()):
        super().assert_same(inputs, ours, ["--sample", "--extbinary", *theirs])

    def test_each_kind(self):
        for names in (("llvm14-ext.afdo", "llvm8-lines.proftext", "llvm9-raw.afdo"),
                      ("llvm14-ext-contexts.afdo",) * 2, ("llvm14-contexts.proftext",) * 2,
                      ("llvm14-ext-probes.afdo",) * 2, ("llvm14-ext-fs.afdo",) * 2,
                      ("llvm15-ext-nested.afdo",) * 2, ("llvm14-ext-zlib.afdo",) * 2):
            self.assert_same([SAMPLES / name for name in names])

    def test_vtables(self):
        self.assert_same([SAMPLES / "llvm22-ext-vtables.afdo", SAMPLES / "llvm22-vtables.proftext"],
                         theirs=["--extbinary-write-vtable-type-prof"])

    def test_weights(self):
        self.assert_same([f"--weighted-input=5,{SAMPLES}/llvm14-ext.afdo",
                          SAMPLES / "llvm8-lines.proftext"])


@needs_22
class MemProf(Merges):
    def test_two_files_give_what_one_file_with_all_their_records_gives(self):
        """Of several files, LLVM itself keeps only the first."""
        first = (MEMPROF / "llvm22.yaml").read_text()
        second = re.sub(r"0x[0-9a-f]{4}(?=[0-9a-f]{12})", "0x1234", first)
        (self.folder / "second").write_text(second)
        (self.folder / "both").write_text(
            first.removesuffix("...\n") + second.split("Records:\n")[1])
        run("merge", MEMPROF / "llvm22.yaml", self.folder / "second", "-o", self.folder / "ours")
        llvm("merge", self.folder / "both", "-o", self.folder / "theirs")
        self.assertEqual(content(self.folder / "ours"), content(self.folder / "theirs"))

    def test_counters_and_memprof_go_into_one_file_in_any_order(self):
        heap, counts = MEMPROF / "llvm22.yaml", MADE / "llvm22-ir.profraw"
        for inputs in ([heap, counts, counts], [counts, heap, counts], [counts, counts, heap]):
            ours, theirs = self.both(inputs)
            self.assertTrue(ours["functions"] and ours["memprof"]["records"])
            self.assertEqual(ours, theirs)

    def test_memprof_does_not_let_other_counters_in(self):
        heap, ir = MEMPROF / "llvm22-v4.profdata", MADE / "llvm22-ir.profraw"
        beside = self.folder / "front-end-beside-memprof"
        llvm("merge", MEMPROF / "llvm22.yaml", MADE / "llvm22-fe.profraw", "-o", beside)
        for odd in (MADE / "llvm22-fe.profraw", MADE / "llvm22-loop-entries.profraw", beside):
            for inputs in set(itertools.permutations([heap, ir, ir, odd])):
                found = reports("merge", *inputs, "-o", self.folder / "ours")
                self.assertEqual([report["path"] for report in found if not report["accepted"]],
                                 [str(odd)], inputs)


if __name__ == "__main__":
    main()
