"""Real coverage builds: the guide's pipelines, edited functions, and what llvm-cov reads."""
import json
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

from command import CASES, SOURCE, TestCase, content, main, needs, reports, rules, run

PROGRAMS = SOURCE / "corpus/coverage/programs"
GAUGE = [PROGRAMS / "gauge.c", PROGRAMS / "scale.c"]
COVERAGE = ["-fprofile-instr-generate", "-fcoverage-mapping"]
NO_ID = "-Wl,--build-id=none"
LIBRARY = """
    pub fn clamp(v: i32) -> i32 { if v > 9 { 9 } else { v } }
    #[test] fn clamps() { assert_eq!(clamp(12), 9); }
"""


class Builds(TestCase):
    def build(self, name: str, *arguments: str | Path) -> Path:
        subprocess.run(["clang-22", *arguments, "-o", name], cwd=self.folder, check=True)
        return Path(self.folder / name)

    def profile(self, program: Path, name: str = "run.profraw") -> Path:
        subprocess.run([program], env={"LLVM_PROFILE_FILE": self.folder / name}, check=True)
        return Path(self.folder / name)

    def merge(self, *arguments: str | Path) -> Path:
        merged = Path(self.folder / "merged.profdata")
        subprocess.run(["llvm-profdata-22", "merge", *arguments, "-o", merged], check=True)
        return merged

    def follow_guide(self, heading: str, major: str) -> subprocess.CompletedProcess[str]:
        return self.follow("coverage-guide.md", heading,
                           {"clang": "clang-22", "llvm-cov": f"llvm-cov-{major}"})


@needs("clang-22", "llvm-cov-22")
class Clang(Builds):
    def test_the_guide(self) -> None:
        for name in ("gauge.c", "gauge.h", "scale.c"):
            shutil.copy(PROGRAMS / name, self.folder)
        done = self.follow_guide("With clang", "22")
        self.assertEqual(done.returncode, 0, done)
        self.assertRegex(done.stdout, r"all 6 functions match(.|\n)*covered +lines")
        done = self.follow_guide("With llvm-cov", "22")
        self.assertEqual(done.returncode, 0, done)
        self.assertIn("TOTAL", done.stdout)

        # The shards of the first build are not in the way of the next.
        source = self.folder / "scale.c"
        source.write_text("#define EDIT\n" + source.read_text())
        done = self.follow_guide("With clang", "22")
        self.assertEqual(done.returncode, 0, done)

    @needs("genhtml")
    def test_genhtml_takes_the_report(self) -> None:
        for name in ("gauge.c", "gauge.h", "scale.c"):
            shutil.copy(PROGRAMS / name, self.folder)
        for heading in ("With clang", "Choosing the sources"):
            done = self.follow_guide(heading, "22")
            self.assertEqual(done.returncode, 0, done)
        self.assertEqual(re.findall("SF:(.*)", (self.folder / "lcov.info").read_text()),
                         ["gauge.c", "scale.c"])
        self.assertTrue(list(self.folder.glob("html/**/gauge.c.gcov.html")))

    def test_edited_functions_are_named(self) -> None:
        for mode in (COVERAGE, ["-fprofile-generate"]):
            raw = self.profile(self.build("old", *mode, *GAUGE, NO_ID))
            edited = self.build("new", *mode, *GAUGE, NO_ID, "-DEDIT")
            subprocess.run(["strip", edited], check=True)
            for report in reports("--binary", edited, raw, self.merge(raw)):
                self.assertEqual(rules(report), ["binary.stale"])
                self.assertEqual([function["name"] for function in report["binary"]["hottest"]],
                                 ["in_range", "gauge_scale"])

    def test_a_relink_passes_only_if_functions_decide(self) -> None:
        raw = self.profile(self.build("old", *COVERAGE, *GAUGE,
                                      "-Wl,--build-id=0x0101010101010101"))
        relinked = self.build("new", *COVERAGE, *GAUGE, "-Wl,--build-id=0x0202020202020202")
        self.assertEqual(rules(reports("--binary", relinked, raw)[0]), ["binary.build-id"])
        report, = reports("--binary", relinked, "--allow-other-builds", raw)
        self.assertEqual((report["findings"], report["binary"]["build_ids"]), ([], ["01" * 8]))
        self.assertEqual(report["binary"]["binaries"],
                         [{"path": str(relinked), "build_id": "02" * 8, "mapping": True}])

    def test_a_folder_with_a_library_and_a_program_that_never_ran(self) -> None:
        for link in ("-Wl,--build-id", NO_ID):
            shutil.rmtree(self.folder / "bin", ignore_errors=True)
            (self.folder / "bin").mkdir()
            library = self.build("bin/libscale.so", *COVERAGE, GAUGE[1], "-shared", "-fPIC", link)
            program = self.build("bin/gauge", *COVERAGE, GAUGE[0], library, link)
            idle = self.build("bin/vote", *COVERAGE, PROGRAMS / "vote.c", link)
            self.build("bin/scale.o", *COVERAGE, GAUGE[1], "-c")
            (self.folder / "bin/notes.txt").write_text("not a binary")
            raw = self.profile(program)
            report, = reports("--binary", self.folder / "bin", raw)
            self.assertEqual(report["findings"], [])
            self.assertEqual([binary["path"] for binary in report["binary"]["binaries"]],
                             [str(program), str(library)])
            lines = run("--binary", program, "--binary", self.folder / "bin", raw).stdout.decode()
            self.assertEqual(re.findall(r'no profile came from\s+"(.*)"', lines), [str(idle)])
            self.assertEqual(run("--strict", "--max-stale=0", "--binary", program, raw).returncode,
                             0)
            self.assertEqual(reports("--binary", idle, raw)[0]["verdict"], "incompatible")

            self.build("bin/libscale.so", *COVERAGE, GAUGE[1], "-shared", "-fPIC", link, "-DEDIT")
            report, = reports("--binary", self.folder / "bin", raw)
            self.assertEqual(rules(report),
                             ["binary.build-id"] * (link != NO_ID) + ["binary.stale"])

    def test_llvm_strip_takes_the_mapping(self) -> None:
        program = self.build("gauge", *COVERAGE, *GAUGE)
        raw = self.profile(program)
        subprocess.run(["llvm-strip-22", program], check=True)
        self.assertEqual(rules(reports("--binary", program, raw)[0]), ["binary.no-mapping"])
        self.assertEqual([reports(program)[0][key] for key in ("format", "version", "container")],
                         ["instr-binary", 10, "elf"])

    def test_a_correlated_profile_gets_what_an_ordinary_one_has(self) -> None:
        for mode in (["-fcoverage-mcdc"], ["-mllvm", "-enable-single-byte-coverage"]):
            flags = [*COVERAGE, *mode, PROGRAMS / "vote.c", NO_ID]
            expected = content(self.merge(self.profile(self.build("plain", *flags))))
            program = self.build("vote", *flags, "-mllvm", "-profile-correlate=binary")
            raw, output = self.profile(program), self.folder / "out"
            run("convert", "--binary", program, raw, "--to=instr-indexed", "-o", output, check=True)
            self.assertEqual(content(output)["functions"], expected["functions"])

        other = self.build("other", *COVERAGE, *GAUGE, NO_ID, "-mllvm", "-profile-correlate=binary")
        refused = run("convert", "--binary", other, raw, "-o", self.folder / "wrong")
        self.assertEqual((refused.returncode, (self.folder / "wrong").exists()), (1, False))
        self.assertIn(b"binary.counters", refused.stderr)

    def test_a_converted_mapping_gives_the_same_report(self) -> None:
        program = self.build("vote", *COVERAGE, "-fcoverage-mcdc", PROGRAMS / "vote.c")
        merged, converted = self.merge(self.profile(program)), self.folder / "vote.covmapping"
        run("convert", program, "-o", converted, check=True)
        before, after = (json.loads(subprocess.check_output(
            ["llvm-cov-22", "export", path, "-instr-profile", merged])) for path in (program,
                                                                                     converted))
        self.assertEqual(before, after)

    def test_a_pack_expansion_interleaves_its_conditions(self) -> None:
        source = self.folder / "pack.cpp"
        source.write_text("template <class... T> int f(bool a, T... t) { int x[] = {(a && t)...};"
                          " return x[0]; } int g(bool a) { return f(a, a, !a); }")
        report, = reports(self.build("pack.o", *COVERAGE, "-fcoverage-mcdc", "-c", source))
        self.assertEqual((report["findings"], report["llvm"]), ([], [19, 20, 21, 22]))

    def test_probes_in_coff(self) -> None:
        built = self.build("scale.obj", "--target=x86_64-windows-msvc", "-O2", "-c", GAUGE[1],
                           "-fpseudo-probe-for-profiling")
        report, = reports("info", built)
        self.assertEqual((report["format"], report["container"], report["findings"]),
                         ("pseudo-probe", "coff", []))
        self.assertGreater(report["totals"]["probes"], 3)

    def test_a_binary_is_in_no_merge_list(self) -> None:
        program, listing = self.build("gauge", *COVERAGE, *GAUGE), self.folder / "list"
        raw = self.profile(program)
        run("--write-list", listing, program, raw, check=True)
        self.assertEqual(re.findall("[^,\n]*$", listing.read_text().strip())[0], str(raw))
        self.assertEqual(len(listing.read_text().splitlines()), 1)


class Readers(Builds):
    @needs("llvm-cov-22")
    def test_each_listed_release_reads_the_corpus(self) -> None:
        (self.folder / "empty.proftext").write_text("unrelated\n1\n1\n1\n")
        for major in (major for major in range(8, 24) if shutil.which(f"llvm-cov-{major}")):
            merged = self.folder / "empty.profdata"
            subprocess.run([f"llvm-profdata-{major}", "merge", self.folder / "empty.proftext", "-o",
                            merged], check=True)
            for report in reports(SOURCE / "corpus/coverage/kept",
                                  CASES / "coverage.mcdc-interleaved"):
                if major in report["llvm"]:
                    arch = ["-arch=x86_64"] * ("universal" in report["path"])
                    done = subprocess.run([f"llvm-cov-{major}", "export", report["path"], *arch,
                                           "-instr-profile", merged], capture_output=True,
                                          timeout=60)
                    self.assertEqual(done.returncode, 0, (major, report["path"], done.stderr))


def llvm_of_rustc() -> str:
    version = subprocess.check_output(["rustc", "-vV"], text=True) if shutil.which("rustc") else ""
    found = re.search(r"LLVM version: (\d+)", version)
    return found[1] if found else "of-rustc"


@needs("clang-22", "cargo", "jq", f"llvm-cov-{llvm_of_rustc()}")
class Rust(Builds):
    def test_the_guide(self) -> None:
        for name, text in {
                "Cargo.toml": '[package]\nname = "gauge"\nversion = "0.1.0"\nedition = "2021"\n',
                "src/lib.rs": LIBRARY, "build.rs": "fn main() {}",
                "tests/outside.rs": "#[test] fn low() { assert_eq!(gauge::clamp(1), 1); }"}.items():
            (self.folder / name).parent.mkdir(exist_ok=True)
            (self.folder / name).write_text(text)
        done = self.follow_guide("With Rust", llvm_of_rustc())
        self.assertEqual(done.returncode, 0, done)
        self.assertRegex(done.stdout, r"\n2 valid\n(.|\n)*covered +lines")
        self.assertNotRegex(done.stdout, "warning|no profile came")

        min((self.folder / "target/shards").iterdir()).unlink()
        lost = run("--binary", "target/tests", "target/shards", cwd=self.folder).stdout
        self.assertEqual(b" ".join(lost.split()).count(b'no profile came from "target/tests/'), 1)

    @needs("clang-14", "llvm-cov-14", "llvm-cov-22")
    def test_shards_of_three_compilers_give_what_each_gives_with_its_own_tools(self) -> None:
        (self.folder / "lib.rs").write_text(LIBRARY)
        (self.folder / "old.c").write_text(
            "static int odd(int v) { return v % 2 ? 1 : 0; }\n"
            "int main(void) { int n = 0; for (int i = 0; i < 7; i++) n += odd(i); return n - 3; }")
        builds = [(["clang-14", *COVERAGE, "old.c"], "14"), (["clang-22", *COVERAGE, *GAUGE], "22"),
                  (["rustc", "--test", "-Cinstrument-coverage", "lib.rs"], llvm_of_rustc())]

        def covered(major: str, program: Path, profile: Path) -> Any:
            shown = subprocess.check_output([f"llvm-cov-{major}", "export", program,
                                             "-instr-profile", profile])
            return sorted((function["name"], [region[:5] for region in function["regions"]])
                          for function in json.loads(shown)["data"][0]["functions"])

        expected = {}
        (self.folder / "bin").mkdir()
        for number, (command, major) in enumerate(builds):
            program, own = self.folder / f"bin/{number}", self.folder / "own.profdata"
            subprocess.run([*command, "-o", program], cwd=self.folder, check=True)
            shard = self.profile(program, f"shards/{number}.profraw")
            subprocess.run([f"llvm-profdata-{major}", "merge", shard, "-o", own], check=True)
            expected[program] = covered(major, program, own)
        run("merge", "shards", "--expect=coverage", "--binary=bin", "--llvm=22", "-o", "all",
            cwd=self.folder, check=True)
        for program, functions in expected.items():
            self.assertEqual(covered("22", program, self.folder / "all"), functions)


if __name__ == "__main__":
    main()
