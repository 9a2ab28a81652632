"""LLVM 23 comes without headers and without llvm-profdata. Its library is the reference for
instrumentation profiles, and its compiler for all that a compiler takes."""
import os
import subprocess

from command import BUILD, SOURCE, TestCase, content, main, run, well_formed_files
from oracle import Oracle

ORACLE = os.environ["PROFCHECK_ORACLE_23"]
PROGRAMS = SOURCE / "corpus/instr/programs"
SAMPLED = [SOURCE / "corpus/sample/programs/words.c", "-gline-tables-only"]


def compiled(*arguments):
    return subprocess.run(["clang-23", "-O1", "-w", "-fno-crash-diagnostics", "-S", "-emit-llvm",
                           "-o", "-", *arguments], input="", capture_output=True, text=True,
                          timeout=60)


def option_for(report):
    """None for a format that no compiler takes."""
    path = report["path"]
    if report["format"].startswith("sample-"):
        return f"-fprofile-sample-use={path}"
    if report["format"] == "instr-indexed" and "entries-only" not in content(path)["flags"]:
        return f"-f{'memory-' * ('memprof_version' in report)}profile-use={path}"
    return None


class Library(TestCase):
    def test_it_finds_our_content(self):
        """A file that it does not read is converted for it."""
        files = [report["path"] for report in well_formed_files("instr")]
        done = subprocess.run([BUILD / "bin/fuzz-llvm-reads", *files], capture_output=True,
                              text=True, env={**os.environ, "PROFCHECK_ORACLES": ORACLE})
        self.assertEqual(done.returncode, 0, done.stderr[-1000:])

    def test_it_shows_what_only_its_own_versions_have(self):
        keys = {"uniform_counters", "wave_size", "uniformity"}
        with Oracle(ORACLE) as oracle:
            for report in well_formed_files("instr"):
                if report["llvm"] == [23]:
                    with open(report["path"], "rb") as file:
                        answer = oracle.ask("read-instr", file.read()).get("answer", {})
                    keys = keys.difference(*answer.get("functions", ()))
        self.assertFalse(keys)


class Compiler(TestCase):
    def test_it_loads_each_file_that_lists_it(self):
        options = [option for report in well_formed_files()
                   if 23 in report["llvm"] and (option := option_for(report))]
        self.assertGreater(len(options), 100)
        (self.folder / "f.c").write_text("int f(int n) { return n; }")
        for option in options:
            with self.subTest(option):
                done = compiled(option, self.folder / "f.c")
                self.assertEqual(done.returncode, 0, done.stderr)

    def test_its_own_versions_annotate_as_those_that_an_oracle_reads(self):
        for name, form, use, program in (
                ("instr/made/llvm23-ir.profraw", "instr-indexed:14", "use", [PROGRAMS / "main.c"]),
                ("instr/made/llvm23-fe.profraw", "instr-indexed:14", "use", [PROGRAMS / "main.c"]),
                ("sample/made/llvm14-ext.afdo", "sample-ext:104", "sample-use", SAMPLED)):
            with self.subTest(name):
                new, old = self.folder / "new", self.folder / "old"
                run("convert", SOURCE / "corpus" / name, "--to", form, "-o", new, check=True)
                run("convert", new, "--llvm=22", "-o", old, check=True)
                self.assertNotEqual(new.read_bytes(), old.read_bytes())
                annotated = compiled(f"-fprofile-{use}={new}", *program).stdout
                self.assertRegex(annotated, r'"function_entry_count", i64 [1-9]')
                self.assertEqual(annotated, compiled(f"-fprofile-{use}={old}", *program).stdout)


if __name__ == "__main__":
    main()
