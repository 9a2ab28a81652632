"""Gives the same command lines to llvm-profdata 22 and to profcheck under that name."""
import os
import pty
import re
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path

from command import (CUT, INSTALLED, MADE, PROFCHECK, SOURCE, InFolder, commands_in, content, main,
                     reports, run)

LLVM = "llvm-profdata-22"
SAMPLES = SOURCE / "corpus/sample"
HEAP = SOURCE / "corpus/memprof"
MANUAL = (SOURCE / "docs/llvm-profdata.md").read_text()

# What each tool runs, with T for the program.
PIPELINES = {
    "cargo-llvm-cov": "T merge -sparse -f list -o out",
    "cargo-llvm-cov --failure-mode": "T merge -sparse -f list -o out -failure-mode=all",
    "cargo-llvm-cov --jobs": 'T merge -sparse -f "$PWD/list" -o "$PWD/out" -num-threads=2',
    "grcov": "T merge -f - -sparse -o out --num-threads 2 <list",
    "Bazel": "T merge -output out shards/*.profraw",
    "rules_rust": "T merge --sparse shards/a.profraw --output out",
    "CPython": 'T merge -output="$PWD/out" "$PWD"/shards/*.profraw',
    "CMake modules": "T merge -sparse shards/*.profraw -o out",
    "CMake modules, for all targets": "T merge -o out -sparse `cat list`",
    "OSS-Fuzz": "T merge -j=1 -sparse shards/a*.profraw -o a.profdata && "
                "T merge -j=1 -sparse shards/b*.profraw -o b.profdata && "
                "T merge -sparse ?.profdata -o out",
    "Chromium": "for shard in shards/*.profraw; do T merge -o $shard.profdata --sparse $shard; "
                "done; ls shards/*.profdata | sed 1s/^/3,/ >weighted; "
                "T merge -o out -sparse=true -f weighted",
    "clang's perf-training": "T merge -o out $(find shards -name '*.profraw')",
    "LLVM's coverage artifact": 'printf %s "$(cat list)" >manifest; '
                                "T merge -sparse -f manifest -o out",
    "rustc's opt-dist": "T merge -o out shards",
}


def function(name, *counts, checksum=7):
    return f"{name}\n{checksum}\n{len(counts)}\n" + "".join(f"{n}\n" for n in counts) + "\n"


@unittest.skipUnless(22 in INSTALLED, "needs llvm-profdata-22")
class Comparison(InFolder):
    def setUp(self):
        super().setUp()
        os.mkdir("bin")
        self.link(PROFCHECK, "bin/llvm-profdata")
        self.tool = self.folder / "bin/llvm-profdata"
        Path("a").write_text(function("f", 1, 2) + function("idle", 0))
        Path("b").write_text(function("f", 30, 40) + function("g", 5))
        Path("s").write_text("main:30:1\n 1: 10 f:4\n 2: f:20\n  1: 20\n")
        Path("junk").write_text("<html>Not found</html>\n")
        Path("empty").touch()

    def shell(self, line, tool=None, **variables):
        """Gives how it ended, and the content of the file "out"."""
        Path("out").unlink(missing_ok=True)
        done = subprocess.run(
            ["sh", "-c", f'T() {{ "{tool or self.tool}" "$@"; }}; {line}'], capture_output=True,
            stdin=subprocess.DEVNULL, timeout=60, env={**os.environ, **variables})
        done.stderr = re.sub(r"(?m)^(LLVM Profile |(libgcov )?profiling).*\n", "",
                             done.stderr.decode())
        done.content = content("out") if done.returncode == 0 and Path("out").exists() else None
        return done

    def compare(self, line, said="", llvms_line=None, **variables):
        """`said` is a pattern for our standard error, which must otherwise be empty."""
        with self.subTest(line):
            theirs = self.shell(llvms_line or line, LLVM, **variables)
            ours = self.shell(line, **variables)
            self.assertEqual(ours.returncode, theirs.returncode, (ours.stderr, theirs.stderr))
            self.assertEqual(ours.content, theirs.content)
            self.assertEqual(ours.stdout, theirs.stdout)
            self.assertRegex(ours.stderr, said or r"\A\Z")
            if ours.returncode != 0:
                self.assertFalse(Path("out").exists())
            elif ours.content:
                family = ["--sample"] if ours.content["family"] == "sample" else []
                subprocess.run([LLVM, "show", *family, "out"], check=True, capture_output=True)
            return ours

    def merge(self, arguments, said="", llvms=None, **variables):
        return self.compare(f"T merge {arguments}", said, llvms and f"T merge {llvms}", **variables)


class Pipelines(Comparison):
    def lay_out(self, second):
        shutil.rmtree("shards", ignore_errors=True)
        os.mkdir("shards")
        self.copy(MADE / "llvm22-fe.profraw", "shards/a.profraw", "shards/b1.profraw")
        self.copy(second, "shards/b2.profraw")
        Path("list").write_text("".join(f"{path}\n" for path in sorted(Path("shards").iterdir())))

    def test_each_tool(self):
        for line in PIPELINES.values():
            self.lay_out(MADE / "llvm22-fe.profraw")
            self.assertTrue(self.compare(line).content["functions"])

    def test_with_the_empty_shard_of_a_killed_process(self):
        for name in ("cargo-llvm-cov", "OSS-Fuzz", "Chromium", "rustc's opt-dist"):
            self.lay_out("empty")
            self.compare(PIPELINES[name], "warning: passing over the empty file 'shards/b2")

    def test_with_a_cut_shard(self):
        Path("cut").write_bytes((MADE / "llvm22-fe.profraw").read_bytes()[:200])
        for name in ("cargo-llvm-cov", "cargo-llvm-cov --failure-mode", "grcov", "CPython"):
            self.lay_out("cut")
            said = self.compare(PIPELINES[name], r"b2.profraw.*\n.*file.truncated").stderr
            self.assertNotIn("a.profraw", said)  # Chromium drops each input that the output names

    def test_chromium_learns_of_an_overflown_counter(self):
        """It takes a shard for bad if the merge fails, or says "Counter overflow"."""
        data = (MADE / "llvm22-fe.profraw").read_bytes()
        counters = next(section for section in reports("info", MADE / "llvm22-fe.profraw")[0][
            "sections"] if section["name"] == "counters")["offset"]
        Path("huge").write_bytes(data[:counters] + b"\xf0" * 8 + data[counters + 8:])
        self.merge("-o out --sparse huge", "huge")

    def test_what_scripts_read_of_the_version(self):
        for reader in (r"sed -n 's/.*LLVM version \([0-9]*\).*/\1/p'",
                       r"head -1 | grep -oE '[0-9]+\.' | head -1",
                       "sed -n 's/.*LLVM version *//p' | head -1 | cut -d. -f1"):
            self.compare(f"T --version | {reader}")
        for asked in ("merge -version", "show --version"):
            self.compare(f"T {asked} | grep -oE 'LLVM version [0-9]+'")
        self.assertIn(b"LLVM version 19.",
                      self.shell("T --version", PROFCHECK_OPTIONS="--llvm 19").stdout)

    def test_the_manuals_link_comes_first_on_the_path(self):
        block = commands_in("llvm-profdata.md", "In place of llvm-profdata")
        block = block.replace("/usr/local/libexec/profcheck", str(self.tool.parent))
        self.assertEqual(self.shell(f"{block} llvm-profdata -version; $LLVM_PROFDATA -version")
                         .stdout.count(b"profcheck"), 2)


class Syntax(Comparison):
    def test_spellings(self):
        for line in ("a b --o=out --j=1", "-output out -num-threads 0x2 a -j 0b1 -j 0o7 -j 017",
                     "a -sparse=1 --output=x -o out", "a -sparse -sparse=false -o out",
                     "a --sparse=True -o out", "a -sparse= -o out", "-text -binary a -o out",
                     "-sample -instr a -o out", "a -f '' -o out", "a ./a a -o out",
                     "a -o - >out", "a b -text >out", "a /dev/null -o out 2>&-",
                     "-weighted-input=3,a --weighted-input 2,b b -o out",
                     "a -debuginfod=false -output-size-limit=0 -correlate= -color=0 -o out"):
            self.merge(line)
        self.merge("- b -o out <a", llvms="a b -o out")  # LLVM reads "-" twice, and loses it
        self.copy("a", "-sparse")
        self.merge("-o out -- -sparse")
        self.merge("-weighted-input=2,~/a -o out", HOME=str(self.folder))

    def test_wrong_lines(self):
        for line, said in {
                "-o out": "no input", "a -o": "missing after '-o'", "a -o= ": "is empty",
                "a -sparse true -o out": "true", "a -sparse=yes -o out": "--sparse takes",
                "a -text=true -o out": "--text takes no value", "a -j1 -o out": "no option '-j1'",
                "a ---o out": "no option", "a -spars -o out": "no option '-spars'",
                "a -j=08 -o out": "takes a number", "a -failure-mode=some -o out": "any|all|warn",
                "-weighted-input=0,a -o out": "positive", "-weighted-input=a -o out": "positive",
                "a -f lost -o out": "cannot read the list", "a -gcc -o out": "need --sample",
                "a -o lost/out": "cannot write", "a -correlate=binary -o out": "need each other",
                "a -debug-info=b -binary-file=b -o out": "only one of"}.items():
            self.merge(line, re.escape(said))
        for line in ("T", "T -sparse merge a -o out"):
            self.compare(line, "subcommand")

    def test_lists(self):
        self.copy("b", "with space", "x,y")
        Path("list").write_text("# 9,a\n\n  3,a \r\nwith space\n\t#b\n1,x,y\n2,~/b\na")
        self.merge("-f list b -o out", HOME=str(self.folder))
        self.merge("--input-files=list -weighted-input=4,b a -dump-input-file-list",
                   HOME=str(self.folder))
        Path("list").write_text("x,y\n")
        self.merge("-f list -o out", "WEIGHT,PATH")

    def test_a_list_as_windows_saves_it(self):
        Path("list").write_bytes(b"\xef\xbb\xbf3,a\r\n\r\nb")
        self.merge("-f list -o out", llvms="-weighted-input=3,a b -o out")

    def test_response_files(self):
        self.copy("b", "with space", "it's", "back\\slash", "é𝄞", "@lost")
        os.mkdir("sub")
        Path("inner").write_text("a\n")
        Path("sub/inner").write_text("b\n")
        text = ('-o\tout\r\n"with space" with\\ space "it\'s" \'it\\\'s\' back\\\\slash\n'
                "w'ith 'sp\"ace\" '' é𝄞 @inner @lost \"a")
        for encoding in ("utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"):
            Path("sub/words").write_bytes(("\ufeff" * ("16" in encoding) + text).encode(encoding))
            self.merge("@sub/words")
        Path("all").write_text("merge a -o out")
        self.compare("T @all")
        Path("loop").write_text("a @loop @loop")
        self.merge("@loop -o out", "as in a loop")
        self.merge("@sub -o out", "response file 'sub'")

    def test_folders(self):
        os.makedirs("top/below")
        os.mkdir("none")
        self.copy("a", "top/a", "top/below/.hidden")
        self.link("../b", "top/link")
        self.merge("top top/a none -weighted-input=2,top/below -o out")
        self.merge("none -o out", "no files")

    def test_an_archive_is_a_folder(self):
        self.compare("tar czf both.tgz a b && T merge both.tgz -o out",
                     llvms_line="T merge a b -o out")

    def test_adding_to_the_output(self):
        self.compare("T merge a -o out && T merge out b -o out")
        self.compare(f"cp {MADE}/llvm22-ir.profraw out && T merge out -o out")
        self.compare("T merge a -o out && T merge b -text -o out")

    def test_a_shard_is_not_overwritten_by_mistake(self):
        self.copy(MADE / "llvm22-ir.profraw", "1.profraw", "2.profraw")
        done = self.shell("T merge -o *.profraw")
        self.assertEqual(done.returncode, 1)
        self.assertEqual(Path("1.profraw").read_bytes(), Path("2.profraw").read_bytes())

    def test_a_terminal_gets_no_binary_profile(self):
        for tool in (LLVM, self.tool):
            ends = pty.openpty()
            done = subprocess.run([tool, "merge", "a"], stdout=ends[1], stderr=subprocess.PIPE)
            list(map(os.close, ends))
            self.assertEqual((done.returncode, b"terminal" in done.stderr), (1, True))


class Failures(Comparison):
    def test_failure_modes(self):
        for mode in ("any", "all", "warn"):
            for inputs in ("a junk", "junk", "junk empty", "s a s", "-sample s junk",
                           "-sample empty", "-sample a s a", "a lost"):
                self.merge(f"{inputs} -failure-mode={mode} -o out",
                           r"(?m)^\w+ +(junk|s|empty|a|lost)")

    def test_the_remedies_work(self):
        self.merge("a junk -o out", "--failure-mode=all leaves out")
        self.merge("a junk -o out --failure-mode=all", "1 of 2 refused")
        cut = self.shell("tar -czf - a b | head -c 100 >cut; T merge a cut -o out")
        self.assertIn("archive.truncated", cut.stderr)
        self.assertNotIn("--failure-mode", cut.stderr)
        dump, program = f"{HEAP}/pairs/inline.memprofraw", f"{HEAP}/pairs/inline.elf"
        self.merge(f"{dump} -o out", "with --binary(.|\n)*go in PROFCHECK_OPTIONS")
        self.merge(f"{dump} -o out", llvms=f"{dump} -profiled-binary {program} -o out",
                   PROFCHECK_OPTIONS=f"--binary {program}")

    def test_only_empty_files(self):
        self.merge("empty -o out", "empty file 'empty'")
        for major in INSTALLED:
            subprocess.run([f"llvm-profdata-{major}", "show", "out"], check=True,
                           capture_output=True)
        self.compare("T merge empty -text >text && T merge text a -o out", "empty file")

    def test_a_damaged_file_adds_nothing(self):
        Path("half").write_text(function("f", 100, 100) + "g\n7\n2\n1\n")
        self.merge("a half -failure-mode=all -o out", "1 of 2 refused", llvms="a -o out")

    def test_the_rarer_shape_loses_its_records(self):
        """LLVM keeps the first shape, so it gets the files with the commoner one first."""
        Path("odd").write_text(function("f", 9, 9, 9) + function("g", 100))
        for inputs in ("a odd b", "odd a b"):
            self.merge(f"{inputs} -o out", 'merge.left-out(.|\n)*"f"', llvms="-j 1 a b odd -o out")
        self.merge("-j 1 odd a -o out", "merge.left-out")

    def test_each_function_has_its_own_majority(self):
        """Here every file is odd in one function, and repeats take the short way."""
        names = "fgh"
        for odd in names:
            Path(odd).write_text("".join(function(name, *[1] * (1 + (name == odd)))
                                         for name in names))
        self.assertEqual([record["counters"] for record in self.shell(
            "T merge f f f f g g g h h -o out").content["functions"]], [[5], [6], [7]])

    def test_two_shapes_in_raw_shards(self):
        plain, mcdc = MADE / "llvm22-fe.profraw", MADE / "llvm22-mcdc.profraw"
        for rare, common in ((plain, mcdc), (mcdc, plain)):
            ours = self.shell(f"T merge {rare} {rare} {rare} {f'{common} ' * 4} -o out")
            wanted = {(record["name"], record["hash"]): record for record in
                      self.shell(f"T merge {f'{common} ' * 4} -o out", LLVM).content["functions"]}
            contested = [record for record in content(mcdc)["functions"] if record.get("bitmap")]
            self.assertTrue(contested)
            self.assertIn("merge.left-out", ours.stderr)
            self.assertIn(f"from {rare}", " ".join(ours.stderr.split()))
            for record in contested:
                self.assertIn(wanted[record["name"], record["hash"]], ours.content["functions"])

    def test_two_checksums_in_samples(self):
        for name, checksum in (("usual", 5), ("odd", 6)):
            Path(name).write_text(f"f:{checksum}:1\n 1: {checksum}\n !CFGChecksum: {checksum}\n"
                                  "g:3:1\n 1: 3\n !CFGChecksum: 9\n")
        self.merge("-sample odd usual usual -o out", "merge.left-out",
                   llvms="-sample usual usual odd -o out")


class Options(Comparison):
    def test_instrumentation(self):
        for name, options in (("ir.profraw", "-text"), ("mcdc.profraw", "-sparse"),
                              ("cs.profraw", "-binary"), ("temporal.profraw", ""),
                              ("vtables.profraw", ""), ("vtables.profraw", "-keep-vtable-symbols"),
                              ("vtables.profraw", "-keep-vtable-symbols -enable-name-compression"),
                              ("ir.profraw", "-write-prev-version"), ("fe.profdata", "-text")):
            self.merge(f"{MADE}/llvm22-{name} {options} -o out")

    def test_bounds_on_traces(self):
        shard = f"{MADE}/llvm22-temporal.profraw "
        for bound, copies in (("trace-reservoir-size=0", 2), ("trace-reservoir-size=2", 3),
                              ("trace-reservoir-size=120", 110), ("max-trace-length=0", 2),
                              ("max-trace-length=2", 2)):
            self.merge(f"-j=1 {shard * copies} -temporal-profile-{bound} -o out")

    def test_samples(self):
        made = SAMPLES / "made"
        for line in ("s s -text", "s -binary", "-weighted-input=3,s -compress-all-sections",
                     "s -use-md5", "s -gen-partial-profile", f"{made}/llvm14-ext.afdo s",
                     f"{made}/llvm14-ext.afdo -drop-profile-symbol-list",
                     f"{made}/llvm14-ext-md5-partial.afdo -use-md5",
                     f"{made}/llvm14-ext-contexts.afdo",
                     f"{made}/llvm22-vtables.proftext", f"{made}/llvm22-vtables.proftext -text",
                     f"{made}/llvm22-vtables.proftext -extbinary-write-vtable-type-prof"):
            self.merge(f"-sample {line} -o out")
        self.compare("T merge -sample s -gen-partial-profile -o p && T merge -sample p s -o out")

    def test_formats(self):
        for option, name in (("", "ext"), ("-binary", "binary"), ("-text", "text"),
                             ("-gcc", "gcc"), ("-compbinary", "compact")):
            self.assertEqual(self.shell(f"T merge -sample s {option} -o out").stderr, "")
            self.assertEqual(reports("out")[0]["format"], f"sample-{name}")
        self.compare("T merge -sample s -gcc -o gcc; "
                     f"{LLVM} merge -sample gcc -text", llvms_line="T merge -sample s -text")

    def test_memprof(self):
        dump = f"{HEAP}/pairs/inline.memprofraw -profiled-binary {HEAP}/pairs/inline.elf"
        for line in (dump, f"{dump} -memprof-full-schema -memprof-version=4",
                     f"{dump} -memprof-version 2", f"{MADE}/llvm22-ir.profraw {dump}",
                     f"{HEAP}/made/llvm22.yaml"):
            self.merge(f"{line} -o out")
            if "-memprof-version" in line:
                self.assertEqual(reports("out")[0]["memprof_version"], int(line[-1]))

    @unittest.skipUnless(shutil.which("clang-22"), "needs clang-22")
    def test_correlation(self):
        Path("main.c").write_text("int main(int count, char **words) { return count > 5; }\n")
        for way, option in (("debug-info", "-debug-info"), ("binary", "-binary-file")):
            subprocess.run(["clang-22", "-g", "-fprofile-generate", "-Wl,--build-id=0xabcdef0123",
                            "-mllvm", f"-profile-correlate={way}", "main.c", "-o", way], check=True)
            subprocess.run([f"./{way}"], env={"LLVM_PROFILE_FILE": "shard"}, check=True)
            os.makedirs(f"{way}.d/.build-id/ab")
            self.link(self.folder / way, f"{way}.d/.build-id/ab/cdef0123.debug")
            self.merge(f"{option}={way} shard {MADE}/llvm22-ir.profdata -o out "
                       "-max-debug-info-correlation-warnings=1")
            self.merge(f"-debug-file-directory {way}.d -correlate {way} shard -o out")

    def test_one_without_effect_gets_a_warning(self):
        self.merge("-sample s -sparse -o out", "warning: --sparse has no effect")
        self.merge("a -use-md5 -o out", "warning: --use-md5 has an effect only")
        self.merge("-sample s -text -compress-all-sections -o out", "warning: --compress-all")

    def test_each_of_llvms_is_honoured_or_refused_as_the_manual_says(self):
        shown = subprocess.check_output([LLVM, "merge", "--help-hidden"], text=True)
        honoured, refused = (set(re.findall(r"`(--?[a-z][-a-z0-9]*)`", part)) for part in
                             MANUAL.split("## LLVM's options")[1].split("### Refused options"))
        helped = self.shell("T merge -help").stdout.decode()
        self.assertEqual(set(re.findall(r"(?m)(?<=^  )-\w|(?<=^ {6})--[-\w]+|(?<=, )--[-\w]+",
                                        helped.split("PROFCHECK")[0])), honoured)
        self.assertLessEqual(set(re.findall(r"(?m)^ +(--?[a-z][-a-z0-9]*)", shown)),
                             honoured | refused)
        for option in refused - {"-r"}:
            value = "Base" if "pass" in option else "1" if "depth" not in option else "2"
            done = self.shell(f"T merge a {option}={value} -o out")
            self.assertEqual((done.returncode, Path("out").exists()), (1, False))
            self.assertIn(f"{option} is not supported", done.stderr)


class Releases(Comparison):
    def test_the_output_is_whole_in_the_oldest_version(self):
        """The reference is the merge by the release that wrote the shard."""
        for name, version in (("llvm14-fe", 7), ("llvm19-fe", 9), ("llvm19-ir", 11),
                              ("llvm22-mcdc", 12)):
            ours = self.shell(f"T merge {MADE}/{name}.profraw -o out")
            self.assertEqual((ours.stderr, reports("out")[0]["version"]), ("", version), name)
            self.assertEqual(ours.content, content(MADE / f"{name}.profdata"))

    def test_older_tools_read_the_shards_of_newer_compilers(self):
        for shard, major, options in (("rust-coverage", 16, ""), ("llvm23-fe", 22, ""),
                                      ("llvm23-ir", 19, ""), ("llvm23-fe", 19, "--llvm 19")):
            self.shell(f"T merge {MADE}/{shard}.profraw -o out", PROFCHECK_OPTIONS=options)
            if major in INSTALLED:
                subprocess.run([f"llvm-profdata-{major}", "show", "out"], check=True,
                               capture_output=True)

    def test_a_lowered_input_does_not_lower_what_needs_more(self):
        self.shell(f"T merge {MADE}/rust-coverage.profraw -sparse -o first")
        done = self.shell(f"T merge first {MADE}/llvm22-mcdc.profraw -sparse -o out")
        self.assertEqual(done.stderr, "")
        self.assertEqual([report["version"] for report in reports("first", "out")], [9, 12])

    @unittest.skipUnless(shutil.which("clang-22") and 19 in INSTALLED, "needs clang-22 and LLVM 19")
    def test_the_next_tool_gets_what_llvms_own_merge_gives_it(self):
        """The function has so many statements that its hash depends on the version."""
        Path("main.c").write_text("int main(int n, char **words) {\n" + "".join(
            f"    if (n > {i}) n++;\n" for i in range(12)) + "    return 0;\n}\n")
        self.shell("clang-22 -fprofile-instr-generate -fcoverage-mapping main.c -o main && "
                   "LLVM_PROFILE_FILE=shard ./main")
        use = "clang-22 -Werror -fprofile-instr-use=out -S -emit-llvm main.c -o - | grep weights"
        cover = "llvm-cov-{} export -format=lcov main -instr-profile=out | grep DA:"
        self.compare(f"T merge shard -o out && {use}")
        self.compare(f"T merge shard -sparse -o out && {use}", PROFCHECK_OPTIONS="--llvm 22")
        for options in ("", "--llvm 19"):
            line = "T merge shard -sparse -o first && T merge first shard -sparse -o out && "
            ours = self.compare(line + cover.format(19), llvms_line=line + cover.format(22),
                                PROFCHECK_OPTIONS=options)
            self.assertIn(b"DA:1,2", ours.stdout)
        misused = self.shell(f"T merge shard -sparse -o out && {use}")
        self.assertIn("-Wprofile-instr", misused.stderr)
        self.compare(f"T merge {MADE}/llvm22-fe.profraw -o small && T merge small shard -o out && "
                     + use, "|convert.changed-meaning")

    def test_a_release_in_the_name_must_read_the_output(self):
        self.link(PROFCHECK, "bin/llvm-profdata-14", "bin/llvm-profdata-mine")
        for name, release, version in (("14", 14, 7), ("mine", 22, 9)):
            done = self.shell(f"T merge {MADE}/llvm19-fe.profraw -o out && T -version",
                              f"bin/llvm-profdata-{name}")
            self.assertIn(f"LLVM version {release}.", done.stdout.decode())
            self.assertEqual(reports("out")[0]["version"], version)

    def test_an_empty_profile_does_not_lower_the_version(self):
        self.shell("T merge empty -o blank")
        done = self.shell(f"T merge blank {MADE}/llvm23-fe.profraw -o out")
        self.assertEqual((done.stderr, reports("out")[0]["version"]), ("", 13))


class Variables(Comparison):
    def test_other_subcommands_are_handed_over(self):
        for line in ("T show -topn 1000 a", "T overlap a b", "T show lost 2>&-"):
            self.compare(line, PROFCHECK_LLVM_PROFDATA=LLVM)

    def test_or_else_refused(self):
        for real, said in (("", "set PROFCHECK_LLVM_PROFDATA"), ("lost", "cannot run"),
                           (str(self.tool), "LLVM's own")):
            done = self.shell("T show a", PROFCHECK_LLVM_PROFDATA=real)
            self.assertEqual((done.returncode, done.stdout), (1, b""))
            self.assertIn(said, done.stderr)

    def test_our_own_options(self):
        for options, line, status, said in (
                ("--allow-refused 50%", "a junk", 0, "1 of 2 refused"),
                ("--allow-refused 50%", "a junk -failure-mode=any", 1, "nothing was written"),
                ("--expect ir", "a", 1, "expect.kind"), ("--min-files=2", "a", 1, "--min-files"),
                (f"--binary {shlex.quote(str(HEAP))}/pairs/names.elf", "a", 1, "binary."),
                ("--strict", f"{MADE}/llvm22-cs.profraw", 1, "instr.context-sensitive-only"),
                ("--salvage", str(CUT), 1, "file.truncated"), ("--verbose", "a", 0, "valid"),
                ("-sparse", "a", 1, "in PROFCHECK_OPTIONS"), ("b", "a", 1, "no input or output"),
                ("--to instr-raw", "a", 1, "--to"), ("--to instr-indexed:5", "a", 0, "")):
            with self.subTest(options):
                done = self.shell(f"T merge {line} -o out", PROFCHECK_OPTIONS=options)
                self.assertEqual((done.returncode, done.stdout), (status, b""), done.stderr)
                self.assertIn(said, done.stderr)
        self.assertEqual(reports("out")[0]["version"], 5)

    def test_our_own_merge_points_here(self):
        for word in ("-text", "--text", "-sparse", "-failure-mode=all", "--sample", "-j=1"):
            done = run("merge", word, "a", "-o", "out")
            self.assertEqual(done.returncode, 2)
            self.assertRegex(done.stderr.decode(), "taken by 'profcheck llvm-profdata merge'")
        self.assertNotIn(b"llvm-profdata", run("merge", "--sparse", "-j", "1", "a").stderr)
        self.assertEqual(run("llvm-profdata", "merge", "-text", "a").stdout[:6],
                         self.shell("T merge -text a").stdout[:6])


if __name__ == "__main__":
    main()
