"""Each llvm-profdata-N and clang-N on PATH reads what convert writes for it.

One in SHARE of the combinations of file, format and release is tried; SHARE=1 tries them all.
Which ones changes with each commit, and TURN=N repeats the choice that a run has printed.
"""
import itertools
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import cbor2
from command import (CORPUS, INSTALLED, SOURCE, TestCase, content, family_of, main, needs, reports,
                     run)
from recipe import name_hash

SHARE = int(os.environ.get("SHARE", 19))
COMMIT = subprocess.run(["git", "-C", SOURCE, "rev-parse", "HEAD"], capture_output=True).stdout
TURN = int(os.environ.get("TURN", int(COMMIT[:8] or os.urandom(4).hex(), 16) % SHARE))
MAJORS = [major for major in INSTALLED if major >= 13]
FORMATS = {"instr": ["instr-raw", "instr-indexed", "instr-text"],
           "memprof": ["instr-indexed", "memprof-yaml"],
           "sample": ["sample-ext", "sample-binary", "sample-compact", "sample-text", "sample-gcc"]}


def tool(name, major, *arguments, **options):
    return subprocess.run([f"{name}-{major}", *map(str, arguments)], capture_output=True,
                          timeout=60, **options)


def converted(data, *options):
    return run("convert", "-", "-o", "-", "--lossy", *options, input=data, check=True).stdout


def content_of(data):
    result = run("dump", "--format", "cbor", "-", input=data)
    assert result.stdout, result.stderr.decode()
    return cbor2.loads(result.stdout)["content"]


def counts(data):
    """As an indexed file has them. LLVM drops vtable names, and 17 all ids but the last."""
    profile = content_of(converted(data, "--to", "instr-indexed:14"))
    return {key: profile[key] for key in profile.keys() - {"vtable_names", "binary_ids"}}


def samples(data, major):
    """Without what text, which every release can write, has no place for."""
    profile = content_of(data)
    if "hashed-names" in profile["flags"]:
        return sorted((function["total"], function["head"], len(function.get("inlinees", [])))
                      for function in profile["functions"])
    if major == 13 and "contexts" not in profile["flags"]:  # it writes attributes for those alone
        for function in profile["functions"]:
            function.pop("attributes", None)
    return profile["names"], profile["functions"]


class Profdata(TestCase):
    def merged(self, major, path, *options):
        result = tool("llvm-profdata", major, "merge", path, "-o", f"{path}.out", *options)
        self.assertEqual(result.returncode, 0, result.stderr)
        return path.with_name(f"{path.name}.out").read_bytes()

    def compare_instr(self, major, path):
        data = path.read_bytes()
        if "correlated" in content_of(data) or (data[:2] == b"\xffl" and data[6:7] != b"i"
                                                and major <= 17):
            return  # LLVM needs the binary, or loses the call targets of a big-endian file
        self.assertEqual(counts(self.merged(major, path)), counts(data))

    def compare_memprof(self, major, path):
        ours = content(path).get("memprof")
        if path.read_bytes().startswith(b"---"):
            path.write_bytes(self.merged(major, path, f"--memprof-version={3 + (major > 20)}",
                                         "--memprof-full-schema"))
            self.assertEqual(len(content(path)["memprof"]["records"]), len(ours["records"]))
        elif major >= 20 and ours["records"]:
            shown = tool("llvm-profdata", major, "show", "--memory", path).stdout
            if major == 20 and b"\n[]\n" in shown:
                return  # an empty call site, in broken YAML that LLVM 20 itself refuses
            self.assertEqual(content_of(shown)["memprof"], ours)
        else:
            self.merged(major, path)

    def compare_sample(self, major, path):
        data = path.read_bytes()
        hashed = "hashed-names" in content_of(data)["flags"]
        options = ["--extbinary", "--use-md5"] if hashed else ["--text"]
        theirs = self.merged(major, path, "--sample", *options)
        self.assertEqual(samples(theirs, major), samples(data, major))

    def compare(self, number, report, form, major):
        with open(report["path"], "rb") as file:
            data = converted(converted(file.read(), "--to", form), "--llvm", major)
        path = self.folder / str(number)
        path.write_bytes(data)
        try:
            getattr(self, f"compare_{family_of(report)}")(major, path)
        except AssertionError as error:
            return f"{report['path']} as {form} for LLVM {major}: {str(error)[:1500]}"
        return None

    def test_repeats_are_added_as_llvm_and_merge_add_them(self):
        self.assertTrue(MAJORS, "no llvm-profdata-N on PATH")
        path = self.folder / "repeated"
        shutil.copy(SOURCE / "regress/accidents/repeated-record.proftext", path)
        theirs = counts(self.merged(MAJORS[-1], path))
        self.assertEqual(theirs["functions"][0]["counters"], [11, 22])
        for command in (["convert", "--to", "instr-indexed"], ["merge"]):
            result = run(*command, path, "-o", self.folder / "ours", check=True)
            self.assertIn(b"merge.left-out", result.stdout + result.stderr)
            self.assertEqual(counts((self.folder / "ours").read_bytes()), theirs)

    def test_llvm_finds_the_same_content(self):
        self.assertTrue(MAJORS, "no llvm-profdata-N on PATH")
        work = [(report, form, major) for report in reports(*CORPUS)
                if report["format"] not in ("pseudo-probe", "memprof-raw")
                for form, major in itertools.product(FORMATS.get(family_of(report), []), MAJORS)]
        with ThreadPoolExecutor() as pool:
            found = pool.map(lambda n: self.compare(n, *work[n]), range(TURN, len(work), SHARE))
        self.assertEqual([text for text in found if text], [], f"TURN={TURN}")


class Compilers(TestCase):
    PROGRAM = b"""
        int odd(int n) { if (n % 2) return 3 * n + 1; return n / 2; }
        int main(void) { int sum = 0; for (int n = 0; n < 1001; n++) sum += odd(n); return !sum; }
    """

    def compile(self, major, *options, program=PROGRAM, language="c"):
        result = tool("clang", major, "-x", language, "-", "-Werror", *options, input=program)
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        return result.stdout.decode()

    def convert(self, source, *options):
        run("convert", source, "-o", self.folder / "converted", *options, check=True)
        return self.folder / "converted"

    @needs("llvm-profdata-22")
    def test_a_raw_file_of_clang_14_merges_in_22(self):
        raw, merged = SOURCE / "corpus/instr/made/llvm14-ir.profraw", self.folder / "merged"
        upgraded = self.convert(raw, "--llvm", 22)
        tool("llvm-profdata", 22, "merge", upgraded, "-o", merged, check=True)
        self.assertEqual(content(merged), content(raw))

    @needs("clang-16", "clang-22", "llvm-profdata-22")
    def test_clang_16_uses_a_profile_of_22(self):
        program, raw, merged = (self.folder / name for name in ("program", "raw", "merged"))
        for make in ("-fprofile-generate", "-fprofile-instr-generate"):
            self.compile(22, make, "-o", program)
            subprocess.run([program], env={"LLVM_PROFILE_FILE": raw}, check=True)
            tool("llvm-profdata", 22, "merge", raw, "-o", merged, check=True)
            used = self.compile(16, f"-fprofile-use={self.convert(merged, '--llvm', 16)}",
                                "-S", "-emit-llvm", "-o", "-")
            self.assertRegex(used, r'"branch_weights", i32 50[01], i32 50[12]}')

    def test_each_clang_finds_a_cold_allocation(self):
        guid = name_hash(b"_Z4makei")
        program = b"char *make(int n) {\n  char *a = new char[n];\n  char *b = new char[n + 1];\n" \
                  b"  a[0] = b[0] = 1; return n > 3 ? a : b; }"
        dump = self.folder / "dump"
        dump.write_bytes(cbor2.dumps({"family": "instr", "flags": ["ir"], "memprof": {
            "frames": [[guid, 1, 13, False], [guid, 2, 13, False]],
            "stacks": [[0, None], [1, None]],
            "fields": ["AllocCount", "MinSize", "TotalLifetime", "MinLifetime"],
            "records": [{"guid": guid, "allocs": [{"stack": 0, "info": [1, 9, 0, 0]},
                                                  {"stack": 1, "info": [1, 9, 10**6, 10**6]}]}]}}))
        versions = {16: [0], 17: [0], 18: [0], 19: [0, 1, 2, 3], 20: [2, 3]}
        for major in (n for n in range(16, 24) if shutil.which(f"clang-{n}")):
            for version in versions.get(major, [2, 3, 4]):
                with self.subTest(major=major, version=version):
                    profile = self.convert(dump, "--llvm", major, "--memprof-version", version,
                                           "--lossy")
                    use = "-fprofile-use" if major == 16 else "-fmemory-profile-use"
                    used = self.compile(major, "-O1", "-gmlt", "-fdebug-info-for-profiling",
                                        f"{use}={profile}", "-Wno-backend-plugin", "-S",
                                        "-emit-llvm", "-o", "-", program=program, language="c++")
                    self.assertEqual((used.count('"memprof"="cold"'),
                                      used.count('"memprof"="notcold"')), (1, 1))


if __name__ == "__main__":
    main()
