"""`llvm` in a report is true of each llvm-profdata-N on PATH, and fresh profiles are valid."""
import subprocess
from concurrent.futures import ThreadPoolExecutor

from command import INSTALLED, SOURCE, TestCase, content, main, reports, well_formed_files

# Releases that lack one of these still merge the file, but drop or misread the feature.
SILENTLY_MISREAD = ("loop-entry counters", "context-sensitive counters", "temporal traces",
                    "entry-first counter order", "one-byte coverage counters", "MC/DC bitmaps",
                    "a function name that starts with '$'")


def counters(profile):
    """By name and hash. Merging adds up a function that repeats, so those are left out."""
    keys = [(profile["names"][f["name"]], f["hash"]) for f in profile["functions"]]
    return {key: f["counters"] if keys.count(key) == 1 else None
            for key, f in zip(keys, profile["functions"])}


class Readers(TestCase):
    def disagreement(self, major, report, ours):
        path = report["path"]
        merged = self.folder / f"{major}-{path.replace('/', '_')[-100:]}"
        done = subprocess.run([f"llvm-profdata-{major}", "merge", path, "-o", merged],
                              capture_output=True, timeout=60)
        if b"built without zlib" in done.stderr:  # as conda-forge's oldest are
            return None
        succeeded = done.returncode == 0
        if major in report["llvm"]:
            if not succeeded:
                return f"LLVM {major} is listed for {path}, but fails"
            theirs = counters(content(merged))
            if theirs.keys() != ours.keys() or any(
                    value is not None and value != theirs[key] for key, value in ours.items()):
                return f"LLVM {major} finds other counters in {path}"
        elif succeeded:
            cause = reports("--llvm", major, path)[0]["findings"][-1]["message"]
            if not any(feature in cause for feature in SILENTLY_MISREAD):
                return f"LLVM {major} is not listed for {path}, but succeeds; we say: {cause}"
        return None

    def disagreements(self, report):
        profile = content(report["path"])
        if "correlated" in profile:
            return []
        return [self.disagreement(major, report, counters(profile)) for major in INSTALLED]

    def test_listed_releases_read_the_file_and_others_do_not(self):
        self.assertTrue(INSTALLED, "no llvm-profdata-N on PATH")
        files = well_formed_files("instr")
        with ThreadPoolExecutor() as pool:
            found = sum(pool.map(self.disagreements, files), [])
        self.assertEqual([text for text in found if text], [])

    def test_fresh_profiles_are_valid_and_quiet(self):
        subprocess.run([SOURCE / "corpus/instr/remake", self.folder], check=True)
        fresh = reports(self.folder)
        self.assertTrue(fresh, "no clang-N on PATH can make a profile")
        warned = (SOURCE / "corpus/warned.tsv").read_text()
        self.assertEqual([report for report in fresh for finding in report["findings"]
                          if f"/{report['path'].split('/')[-1]}\t{finding['rule']}" not in warned],
                         [])


if __name__ == "__main__":
    main()
