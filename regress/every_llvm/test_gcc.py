"""The versions of GCC's sample format that no LLVM reads, each against a reader of its own."""
import os
import re
import subprocess

from command import CASES, SOURCE, TestCase, main, run, well_formed_files
from sample_files import Body, gcov

GCC_16 = os.environ["PROFCHECK_GCC_16"]

# A compiler shows only the counts that fit its program. Each statement here is a block of its own,
# and mark(N) is the one whose count is N.
PROGRAM = """\
void mark(long);
extern volatile int way;
static inline __attribute__((always_inline)) void inner(void) {
    if (way)
        mark(1009);
}
static inline __attribute__((always_inline)) void middle(void) {
    if (way)
        mark(2011);
    if (way)
        inner();
}
void outer(void (*visit)(void)) {
    if (way)
        mark(5000000003);
    if (way)
        visit();
    if (way)
        middle();
    if (way) mark(71); else mark(73);
}
void other(void) {
    if (way)
        mark(97);
}
"""
PROFILE = """\
other:97:101
 2: 97
outer:5000007030:9001
 2: 5000000003
 4: 4007 other:3001 outer:1006
 6: middle:3020
  2: 2011
  4: inner:1009
   2: 1009
"""
WITH_DISCRIMINATORS = PROFILE.replace("7030", "7174").replace(" 6:", " 7.1: 71\n 7.2: 73\n 6:")

# The same, for a writer that shares no code with profcheck.
NAMES = [b"", b"outer", b"other", b"middle", b"inner"]
FUNCTIONS = [Body(1, [(2, 5000000003), (4, 4007, (2, 3001), (1, 1006))],
                  [(6, Body(3, [(2, 2011)], [(4, Body(4, [(2, 1009)]))]))], head=9001),
             Body(2, [(2, 97)], head=101)]

PRINTED_PROFILE = re.compile(r"^(?:\S.* total:\d+ head:\d+\n(?: +\d.*\n)*)+", re.MULTILINE)


def facts(text):
    """The lines of a profile in LLVM's text or in AutoFDO's, each with those that it is under."""
    found, above = set(), []
    for line in re.sub(r" (total|head):", ":", text).splitlines():
        indent = len(line) - len(line.lstrip())
        above = [entry for entry in above if entry[0] < indent]
        above.append((indent, *sorted(line.split())))
        found.add(tuple(entry[1:] for entry in above))
    return found


def our_facts(path):
    return facts(run("convert", path, "--to=sample-text", "-o", "-", check=True).stdout.decode())


def files_of(version):
    return [report["path"] for report in well_formed_files("sample")
            if (report["format"], report.get("version")) == ("sample-gcc", version)]


def output_of(*command):
    """It must not complain."""
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, ""), f"{command}: {done.stderr}"
    return done.stdout


class Readers(TestCase):
    def converted(self, source, version):
        path = self.folder / f"{source.stem}.afdo"
        run("convert", source, f"--to=sample-gcc:{version}", "--lossy", "-o", path, check=True)
        return path

    def known_files(self, version, text):
        """One that we wrote from the text, and one that we only read; each with what it holds."""
        source, built = self.folder / "ours.txt", self.folder / "built.afdo"
        source.write_text(text)
        built.write_bytes(gcov(FUNCTIONS, NAMES, version, source=2**32 - 1))
        for path, held in (self.converted(source, version), text), (built, PROFILE):
            self.assertEqual(our_facts(path), facts(held))
            yield path, facts(held)

    def compiled(self, compiler, path, dump):
        """The text of that pass's dump."""
        (self.folder / "program.c").write_text(PROGRAM)
        output_of(compiler, "-O2", "-g", "-S", "-o", "-", f"-fauto-profile={path}",
                  f"-fdump-ipa-{dump}={self.folder}/dump", self.folder / "program.c")
        text = (self.folder / "dump").read_text()
        (self.folder / "dump").unlink()
        return text

    def test_dump_gcov_finds_our_content_in_version_1(self):
        known = [path for path, _ in self.known_files(1, WITH_DISCRIMINATORS)]
        # It cuts a call target's name at a dot, which none of these has.
        words = self.converted(SOURCE / "corpus/sample/programs/lines.txt", 1)
        self.assertTrue(files_of(1))
        for path in *known, words, *files_of(1):
            with self.subTest(path):
                self.assertEqual(facts(output_of("dump_gcov", "-gcov_version=1", path)),
                                 our_facts(path))

    def test_gcc_12_counts_each_block_as_we_do_in_version_2(self):
        """It knows no discriminators, and prints no profile."""
        for path, _ in self.known_files(2, PROFILE):
            with self.subTest(path):
                dump = self.compiled("gcc-12", path, "afdo-blocks-details")
                counts = {}
                for block in re.split(r"(?m)^;; +basic block", dump)[1:]:
                    if count := re.match(r".* count (\d+) \(auto FDO\)", block):
                        counts |= dict.fromkeys(re.findall(r"mark \((\d+)\)", block), count[1])
                for mark in "97", "1009", "2011", "5000000003":
                    self.assertEqual(counts[mark], mark)
                self.assertRegex(dump, r"void other \(\)\n(.*\n)*?;; +basic block 2, .* count 101 ")
                self.assertRegex(dump, r"counter all: 4007, 1 values: \[\d+:3001\]")
                self.assertRegex(dump, r"direct call visit\S* => other")

    def test_gcc_16_finds_our_content_in_version_3(self):
        for path, held in self.known_files(3, WITH_DISCRIMINATORS):
            with self.subTest(path):
                dump = self.compiled(GCC_16, path, "afdo_offline-details")
                self.assertEqual(facts(PRINTED_PROFILE.search(dump)[0]), held)

    def test_each_compiler_loads_each_sound_file_of_its_version(self):
        for compiler, version in ("gcc-12", 2), (GCC_16, 3):
            self.assertTrue(files_of(version))
            for path in files_of(version):
                with self.subTest(path):
                    self.assertIn("outer", self.compiled(compiler, path, "afdo"))

    def test_gcc_16_stops_at_the_names_that_we_refuse(self):
        for case, words in (("function-0", "name index 0"), ("inlinee-0", "name index 0"),
                            ("alias", "duplicated function")):
            with self.subTest(case), self.assertRaisesRegex(AssertionError, words):
                self.compiled(GCC_16, CASES / f"sample_gcov.version-3-{case}", "afdo")


if __name__ == "__main__":
    main()
