"""Sample profiles against each llvm-profdata-N on PATH, and against the compiler."""
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

from command import (CASES, INSTALLED, SOURCE, TestCase, content, main, reports, run,
                     well_formed_files)
from sample_files import CLAMP, OFFSETS, SUMMARY, Ext, listed, summary

CORPUS = SOURCE / "corpus/sample"

# Releases that lack one of these still merge the file, but drop or misread the feature.
SILENTLY_MISREAD = ("a repeated function", "calling contexts", "a partial profile", "vtable counts",
                    "contexts that are stored as names", "attributes in a profile without contexts",
                    "inlinees in a profile with contexts", "a plain name that starts with '['",
                    "a checksum of 0 after another", "checksums that are all 0",
                    "metadata after attributes",
                    "a split layout")  # only the compiler follows the offsets


def as_text(major, path):
    command = [f"llvm-profdata-{major}", "merge", "--sample", "--text", path, "-o", "-"]
    return subprocess.run(command, capture_output=True, timeout=60)


def lines_in_text(text):
    found = re.findall(rb"^ +(\d+)(?:\.(\d+))?: (\d+)(?: |$)", text, re.MULTILINE)
    return sorted([int(number or 0) for number in line] for line in found)


def lines_in_content(profile):
    return sorted(line for function in profile["functions"]
                  for body in [function, *function.get("inlinees", [])]
                  for line in body.get("lines", []))


def worth_asking(report, readers):
    """Every release about a real file; about a case, those on both sides of each boundary."""
    if report["path"].startswith(str(CORPUS)) or not readers:
        return INSTALLED
    first, last = INSTALLED.index(readers[0]), INSTALLED.index(readers[-1])
    return {*INSTALLED[max(first - 1, 0):first + 1], *INSTALLED[last:last + 2]}


def disagreement(major, theirs, report, ours):
    path = report["path"]
    if b"Zlib is unavailable" in theirs.stderr:
        return None
    if major in report["llvm"]:
        if theirs.returncode != 0:
            return f"LLVM {major} is listed for {path}, but fails"
        # Before 10, only the compiler looks for the functions of a compact file.
        merges_to_nothing = report["format"] == "sample-compact" and major < 10
        if lines_in_text(theirs.stdout) != ([] if merges_to_nothing else ours):
            return f"LLVM {major} finds other counts in {path}"
    elif theirs.returncode == 0:
        cause = reports("--llvm", major, path)[0]["findings"][-1]["message"]
        if not any(feature in cause for feature in SILENTLY_MISREAD):
            return f"LLVM {major} is not listed for {path}, but succeeds; we say: {cause}"
    return None


class Readers(TestCase):
    def disagreements(self, report):
        path = report["path"]
        ours = lines_in_content(content(path))
        readers = [major for major in INSTALLED if major in report["llvm"]]
        texts = {major: as_text(major, path) for major in worth_asking(report, readers)}
        found = [disagreement(major, text, report, ours) for major, text in texts.items()]
        if readers:
            copy = self.folder / path.replace("/", "_")[-100:]
            run("convert", path, "-o", copy, check=True)
            if as_text(readers[-1], copy).stdout != texts[readers[-1]].stdout:
                found.append(f"LLVM {readers[-1]} reads our re-encoding of {path} differently")
        return found

    def test_listed_releases_read_the_file_and_others_do_not(self):
        self.assertTrue(INSTALLED, "no llvm-profdata-N on PATH")
        files = [report for report in well_formed_files("sample") if report["verdict"] == "valid"]
        self.assertGreater(len(files), 100)
        with ThreadPoolExecutor() as pool:
            found = sum(pool.map(self.disagreements, files), [])
        self.assertEqual([text for text in found if text], [])

    def test_fresh_profiles_are_valid_and_quiet(self):
        subprocess.run([CORPUS / "remake", self.folder], check=True)
        fresh = reports(self.folder)
        self.assertTrue(fresh, "no llvm-profdata-N on PATH")
        self.assertEqual([report for report in fresh if report["findings"]], [])


class Compiler(TestCase):
    def compile(self, profile, *options):
        return subprocess.run(
            ["clang-22", "-O2", "-gline-tables-only", f"-fprofile-sample-use={profile}", *options,
             "-fno-crash-diagnostics", "-S", "-emit-llvm", CORPUS / "programs/words.c", "-o", "-"],
            capture_output=True, text=True, timeout=60)

    def entry_counts(self, profile):
        result = self.compile(profile)
        self.assertEqual(result.returncode, 0, result.stderr)
        return sorted(map(int, re.findall(r'"function_entry_count", i64 (-?\d+)', result.stdout)))

    def test_our_output_is_annotated_like_the_original(self):
        for name, *options in (["llvm14-ext.afdo"], ["llvm14-ext-zlib.afdo"], ["llvm10-ext.afdo"],
                               ["llvm14-ext-md5-partial.afdo"], ["llvm20-ext-split.afdo"],
                               ["llvm14-ext-contexts.afdo"], ["llvm8-raw.afdo"],
                               ["llvm14-ext-probes.afdo", "-fpseudo-probe-for-profiling"]):
            with self.subTest(name):
                copy = self.folder / name
                run("convert", CORPUS / "made" / name, "-o", copy, check=True)
                original = self.compile(CORPUS / "made" / name, *options).stdout
                self.assertRegex(original, r'"function_entry_count", i64 [1-9]')
                self.assertEqual(self.compile(copy, *options).stdout, original)

    def test_the_compiler_needs_what_llvm_profdata_does_not(self):
        sound = Ext.of([CLAMP])
        files = {"sound": sound, "unlisted": sound.change(OFFSETS, listed([])),
                 "no-cold-cutoff": sound.change(SUMMARY, summary([CLAMP], [990000]))}
        for name, file in files.items():
            (self.folder / name).write_bytes(file.file())
            self.assertEqual(as_text(22, self.folder / name).returncode, 0)
            self.assertEqual(run(self.folder / name).returncode, name != "sound")
        self.assertGreater(max(self.entry_counts(self.folder / "sound")), 0)
        self.assertEqual(max(self.entry_counts(self.folder / "unlisted")), -1)
        self.assertNotEqual(self.compile(self.folder / "no-cold-cutoff").returncode, 0)

    def test_the_compiler_loads_odd_but_valid_files(self):
        for name in ("ext.unknown-compressed", "ext.empty-anywhere", "ext.split-repeats",
                     "ext.no-functions", "raw.whole-cutoff", "gcov.unnamed-inlinee",
                     "text.attributes-too-deep", "text.context-negative-line"):
            with self.subTest(name):
                result = self.compile(CASES / f"sample_{name}")
                self.assertEqual(result.returncode, 0, result.stderr)


if __name__ == "__main__":
    main()
