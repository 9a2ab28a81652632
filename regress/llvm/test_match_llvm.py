"""Real runs held against their binaries. llvm-cov, or how a run was made, tells what is right."""
import json
import os
import re
import subprocess
from pathlib import Path

from command import InFolder, main, needs, reports, rules, run

COVERAGE = ["-fprofile-instr-generate", "-fcoverage-mapping", "-Wl,--build-id"]
PGO = ["-O2", "-fprofile-generate", "-Wl,--build-id"]
LOOP = """__attribute__((noinline)) int HOT(int n) {
    volatile int sum = 0; for (int i = 0; i < n; i++) sum += i; return sum; }"""


def call(*command, **variables):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True,
                          env={**os.environ, **variables}).stdout


def build(name, source, *options, suffix=".c"):
    path = Path(Path(name).name + suffix)
    path.write_text(source)
    Path(name).parent.mkdir(exist_ok=True)
    call("clang-22", path, *options, "-o", name)


def train(program, pattern):
    call(f"./{program}", LLVM_PROFILE_FILE=pattern)


def merge_by_llvm(*inputs, output="all.profdata"):
    call("llvm-profdata-22", "merge", *inputs, "-o", output)


def functions_in_report(profile, *binaries):
    report = subprocess.run(["llvm-cov-22", "export", f"-instr-profile={profile}",
                             *(f"-object={name}" for name in binaries)],
                            check=True, capture_output=True).stdout
    return {function["name"] for function in json.loads(report)["data"][0]["functions"]}


def only_report(*arguments):
    report, = reports(*arguments)
    return report


def errors(report):
    return [finding["rule"] for finding in report["findings"] if finding["severity"] == "error"]


def refused(*arguments):
    return {Path(report["path"]).name: report for report in reports(*arguments)
            if not report["accepted"]}


class Runs(InFolder):
    def assert_quiet(self, *arguments):
        done = run("--strict", *arguments)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)


@needs("clang-22", "llvm-cov-22")
class Coverage(Runs):
    def test_a_shard_of_an_earlier_build_is_refused(self):
        source = "int parse(int x) { return x; }\nint legacy(int x) { return 2 * x; }\n"
        for name, calls in (("old", "parse(1); legacy(1);"), ("new", "parse(1);")):
            build("tests", f"{source}int main(void) {{ {calls} }}", *COVERAGE)
            train("tests", f"shards/{name}.profraw")
        gate = ["--expect", "coverage", "--binary", "tests", "--max-stale", "0"]
        found = refused("merge", "shards", *gate, "-o", "out")
        self.assertEqual({name: rules(report) for name, report in found.items()},
                         {"old.profraw": ["binary.build-id"]})
        self.assertNotIn("--max-stale", found["old.profraw"]["findings"][0]["hint"])
        self.assert_quiet("merge", "shards", *gate, "--allow-other-builds", "-o", "out")

        # Nor does it hide in one file with the new one.
        Path("both").write_bytes(b"".join(path.read_bytes() for path in Path("shards").iterdir()))
        self.assertEqual(rules(only_report(*gate, "both")), ["binary.build-id"])
        merge_by_llvm("shards")
        self.assertEqual(rules(only_report(*gate, "all.profdata")), ["binary.extra-build-id"])

    def test_the_bound_is_on_what_llvm_cov_drops(self):
        source = """int untested(int x) { EDIT return x; }
            int idle(int x) { return -x; } int busy(int x) { return x; }
            int main(void) { return busy(0); }"""
        build("tests", source, *COVERAGE, "-DEDIT=")
        train("tests", "old.profraw")
        merge_by_llvm("old.profraw")
        build("tests", source, *COVERAGE, "-DEDIT=if (x) return 2;")
        self.assertEqual(functions_in_report("all.profdata", "tests"), {"idle", "busy", "main"})
        for options in (["all.profdata"], ["--expect", "coverage", "all.profdata"],
                        ["--allow-other-builds", "old.profraw"]):
            for bound, expected in (("0", ["binary.too-stale"]), ("24.9", ["binary.too-stale"]),
                                    ("25", [])):
                report = only_report("--binary", "tests", "--max-stale", bound, *options)
                self.assertEqual(errors(report), expected)
        # A compiler loses no count.
        self.assertEqual(errors(only_report("--binary", "tests", "--max-stale", "0", "--expect",
                                            "front-end", "all.profdata")), [])

    def test_a_renamed_or_added_function_is_lost(self):
        source = "int idle(void) { return 1; } int f(void) { return 0; } int main() { return f(); }"
        build("tests", source, *COVERAGE)
        train("tests", "old.profraw")
        merge_by_llvm("old.profraw")
        for edited in (source.replace("f()", "g()").replace("f(v", "g(v"),
                       "int g(void) { return 0; }" + source.replace("f();", "f() + g();")):
            build("tests", edited, *COVERAGE)
            for report in reports("--binary", "tests", "--max-stale", "0", "--allow-other-builds",
                                  "old.profraw", "all.profdata"):
                self.assertEqual(errors(report), ["binary.too-stale"])
                self.assertIn('such as "g"', report["findings"][0]["message"])

    def test_a_placeholder_is_lost_only_if_no_binary_has_its_function(self):
        Path("h.h").write_text("inline int used(int x) { return x + 1; }\n"
                               "inline int other(int x) { if (x) return 1; return 0; }\n")
        for name, body in (("a", "return used(-1);"), ("b", "for (;;) return other(0);")):
            build(name, f'#include "h.h"\nint main() {{ {body} }}', *COVERAGE, suffix=".cpp")
            train(name, f"shards/{name}.profraw")
        merge_by_llvm("shards")
        for binaries in (["a"], ["a", "b"]):
            is_dropped = "_Z5otheri" not in functions_in_report("all.profdata", *binaries)
            self.assertEqual(is_dropped, len(binaries) == 1)
            report = only_report(*(f"--binary={name}" for name in binaries), "--max-stale", "0",
                                 "all.profdata")
            self.assertEqual("binary.too-stale" in errors(report), is_dropped)

    def test_a_stripped_copy_beside_its_original(self):
        for link in ("-Wl,--build-id", "-Wl,--build-id=none"):
            build("bin/tests", "int main(void) {}", *COVERAGE, link)
            call("llvm-strip-22", "bin/tests", "-o", "bin/stripped")
            train("bin/tests", "t.profraw")
            self.assert_quiet("merge", "t.profraw", "--binary", "bin", "--expect", "coverage",
                              "--max-stale", "0", "-o", "out")


@needs("clang-22", "llvm-profdata-22")
class Library(Runs):
    """The hot function of a library is renamed after the training."""

    def setUp(self):
        super().setUp()
        self.source = "".join(f"int f{i}(int x) {{ return x + {i}; }}\n" for i in range(10))
        self.source += LOOP + "int entry(int n) { return HOT(n); }"
        for name in ("old", "new"):
            build(f"{name}/libx.so", self.source, f"-DHOT=hot_{name}", *PGO, "-fPIC", "-shared")
            build(f"{name}/app", "int entry(int); int main(void) { return entry(100000) == 1; }",
                  *PGO, f"-L{name}", "-lx", "-Wl,-rpath,$ORIGIN")
        train("old/app", "shards/%m.profraw")
        train("old/app", "appended.profraw")
        merge_by_llvm("shards")
        self.of_app, self.of_library = sorted(Path("shards").iterdir(), key=os.path.getsize)

    def test_absent_counts_are_lost(self):
        for options in (["--binary", "new", "all.profdata"],
                        ["--binary", "new", "--allow-other-builds", "appended.profraw"],
                        ["--binary", "old/app", "all.profdata"],
                        ["--binary", "old/app", "appended.profraw"]):
            report = only_report("--max-stale", "99", "--top", "1", *options)
            self.assertEqual(rules(report), ["binary.too-stale"])
            self.assertIn("99.99", report["findings"][0]["message"])
            self.assertEqual("not given" in report["findings"][0]["hint"], "old/app" in options)
            self.assertEqual([function["name"] for function in report["binary"]["hottest"]],
                             ["hot_old"])
        self.assertEqual(rules(only_report("--binary", "new", "--max-stale", "0",
                                           "appended.profraw")), ["binary.build-id"])
        self.assertEqual(len(only_report("--binary", "old/app", "--max-stale", "0", "--top", "11",
                                         "all.profdata")["binary"]["hottest"]), 11)

    def test_each_cause_has_its_words(self):
        build("optimised.so", self.source, "-O2", "-Wl,--build-id", "-fPIC", "-shared")
        for profile in ("all.profdata", self.of_library):
            finding, = only_report("--binary", "optimised.so", "--max-stale", "5",
                                   profile)["findings"]
            self.assertIn("not instrumented", finding["message"])
            self.assertNotIn("--max-stale", finding["hint"])
        (name, report), = refused("merge", "shards", "--binary", "old/app", "-o", "out").items()
        self.assertEqual((name, rules(report)), (self.of_library.name, ["binary.unrelated"]))
        self.assertRegex(report["findings"][0]["message"], "shares no function.*library")
        self.assertEqual(rules(only_report("--binary", "new", self.of_library)),
                         ["binary.build-id"])

    def test_a_build_for_coverage_is_named_as_such(self):
        build("covered", "int main(void) {}", *COVERAGE)
        finding, = only_report("--binary", "covered", self.of_library)["findings"]
        self.assertIn("names a build for coverage", finding["hint"])

    def test_a_lost_library_is_a_finding_on_the_run(self):
        lost = ["merge", self.of_app, "--binary", "old", "-o", "out"]
        for options, status, rule in (([], 0, "binary.no-profile"),
                                      (["--strict"], 1, "binary.no-profile"),
                                      (["--max-stale", "99"], 1, "binary.lost-profile")):
            Path("out").unlink(missing_ok=True)
            done = run(*lost, *options, "--summary", "summary.json")
            self.assertEqual((done.returncode, Path("out").exists()), (status, status == 0))
            self.assertEqual(rules(json.loads(Path("summary.json").read_text())), [rule])
        for form in ("text", "github", "junit"):
            self.assertRegex(run(*lost, "--strict", "--format", form).stdout,
                             rb"no profile came from \S*old/libx.so")
        self.assert_quiet(*lost, "--max-stale", "0", "--ignore", "binary.no-profile")

    def test_two_builds_show_without_binaries(self):
        edited = self.source.replace("return x + 3", "while (x % 7) x *= 3; return x")
        build("old/libx.so", edited, "-DHOT=hot_old", *PGO, "-fPIC", "-shared")
        train("old/app", "shards/%m.profraw")
        done = run("merge", "shards", "--strict", "--summary", "summary.json", "-o", "out")
        finding, = json.loads(Path("summary.json").read_text())["findings"]
        self.assertEqual((done.returncode, finding["rule"]), (1, "binary.two-builds"))
        self.assertRegex(finding["message"], f'{self.of_library.name}.*such as "f3"')

    def test_healthy_runs_pass(self):
        build("old/idle.so", "int idle(int x) { return x; }", *PGO, "-fPIC", "-shared")
        call("old/app", LLVM_PROFILE_FILE="shards/%m.profraw", LD_PRELOAD="old/idle.so")
        self.assertEqual(len(os.listdir("shards")), 3)
        for options in ([], ["--binary", "old", "--max-stale", "0"]):
            self.assert_quiet("merge", "shards", "appended.profraw", "--expect", "ir", *options,
                              "--llvm", "22", "-o", "out")


@needs("clang-22")
class Samples(Runs):
    def test_a_bound_needs_probes(self):
        Path("samples").write_text("main:9:1\n 1: 9\n !CFGChecksum: 1\n")
        Path("lines").write_text("main:9:1\n 1: 9\n")
        build("plain", "int main(void) {}")
        for report in reports("--binary", "plain", "--max-stale", "100", "samples", "lines"):
            self.assertEqual(rules(report), ["binary.not-compared", "binary.not-measured"])

    def test_another_source_path(self):
        options = ["-fpseudo-probe-for-profiling", "-funique-internal-linkage-names"]
        source = "static int leaf(void) { return 0; } int main(void) { return leaf(); }"
        for name in ("old", "new"):
            build(name, source, *options)
        name, = (word for word in call("nm", "old").split() if "leaf" in word)
        ir = call("clang-22", *options, "-S", "-emit-llvm", "-o-", "old.c")
        checksum, = re.findall(rf'i64 (\d+), !"{name}"', ir)
        Path("samples").write_text(f"{name}:9:1\n 1: 9\n !CFGChecksum: {checksum}\n")
        self.assertEqual(rules(only_report("--binary", "old", "samples")), [])
        self.assertEqual(rules(only_report("--binary", "new", "--max-stale", "0", "samples")),
                         ["binary.source-path", "binary.too-stale"])


@needs("cargo")
class Rust(Runs):
    def test_a_build_script_and_a_program_without_tests(self):
        Path("src").mkdir()
        Path("Cargo.toml").write_text('[package]\nname = "x"\nedition = "2021"\n[workspace]\n')
        for name in ("build.rs", "src/main.rs"):
            Path(name).write_text("fn main() {}")
        Path("src/lib.rs").write_text("pub fn f() -> u8 { 2 } #[test] fn t() { assert!(f() > 1) }")
        call("cargo", "test", "-q", "--offline", "--tests", RUSTFLAGS="-C instrument-coverage",
             LLVM_PROFILE_FILE=str(self.folder / "shards/%m.profraw"))
        self.assertEqual(len(os.listdir("shards")), 3)
        for options in ([], ["--binary", "target/debug/deps", "--max-stale", "0"]):
            self.assert_quiet("merge", "shards", "--expect", "coverage", *options, "-o", "out")

    def test_symbols_that_differ_only_in_their_hashes(self):
        Path("x.rs").write_text("fn f() -> u8 { 2 } fn main() { assert!(f() > 1) }")
        for mangling in ([], ["-Csymbol-mangling-version=v0"]):
            for name in ("old", "new"):
                call("rustc", "x.rs", "-Cprofile-generate", f"-Cmetadata={name}", *mangling, "-o",
                     name)
            train("old", "x.profraw")
            for options in ([], ["--allow-other-builds", "--max-stale", "0"]):
                report = only_report("--binary", "new", *options, "x.profraw")
                self.assertEqual((report["verdict"], rules(report)[0]),
                                 ("incompatible", "binary.symbol-hashes"))
                self.assertIn("RUSTFLAGS", report["findings"][-1]["hint"])


if __name__ == "__main__":
    main()
