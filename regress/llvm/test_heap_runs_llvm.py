"""MemProf of shared libraries and of several runs, which LLVM cannot make.

The judges are clang 22, the same code linked statically, and what the programs are known to do.
"""
import itertools
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from command import TestCase, content, main, reports, rules, run
from recipe import name_hash

FLAGS = ["-O2", "-gmlt", "-fdebug-info-for-profiling", "-fno-omit-frame-pointer",
         "-fno-optimize-sibling-calls", "-fPIC"]
LINK = ["-fmemory-profile", "-Wl,--build-id"]
SOURCES = {
    "shelf": """
        extern "C" __attribute__((noinline)) char *idle(int n) { return new char[n]; }
        extern "C" __attribute__((noinline)) char *busy(int n) { return new char[n]; }
    """,
    "plugin": """
        extern "C" char *idle(int);
        extern "C" char *relay(int n) { return idle(n); }
    """,
    "app": """
        #include <cstdlib>
        #include <cstring>
        #include <string>
        #include <thread>
        extern "C" char *idle(int), *busy(int), *relay(int);
        int main(int count, char **words) {
            const int size = atoi(words[1]);
            volatile char *cold = idle(size), *hot = busy(64), *relayed = relay(1000);
            for (int i = 0; i < 6400; i++) hot[i % 64] = 1;
            delete[] cold, delete[] hot, delete[] relayed;
            if (count > 2) std::thread([] {
                std::string text;
                for (int i = 0; i < 1 << 20; i++) text.append("ab", 1 + i % 2);
                free(strdup(text.c_str()));
            }).join();
        }
    """,
}
BINARIES = ["app", "libshelf.so", "libplugin.so"]
ALL_OLD_ENOUGH = ["-mllvm", "-memprof-ave-lifetime-cold-threshold=0"]
needs_22 = unittest.skipUnless(shutil.which("clang++-22"), "needs clang-22")


def tool(*arguments, **options):
    return subprocess.run(list(map(str, arguments)), stdout=subprocess.PIPE, check=True, text=True,
                          **options).stdout


def allocations(path):
    """As LLVM shows them: for each site, its functions and its fields."""
    shown = tool("llvm-profdata-22", "show", "--memory", path)
    return [([int(guid, 16) for guid in re.findall(r"Function: (\w+)", stack)],
             {key: int(value) for key, value in re.findall(r"(\w+): +(\d+)", fields)})
            for stack, fields in re.findall(
                r"Callstack:\n(.*?)MemInfoBlock:\n((?: {10}[^\n]*\n)*)", shown, re.DOTALL)]


def fields_of(path, *functions):
    return [fields for stack, fields in allocations(path)
            if stack == [name_hash(name.encode()) for name in functions]]


def hints(source, profile, *options):
    """What clang marks the allocation of each function."""
    text = tool("clang++-22", *FLAGS, f"-fmemory-profile-use={profile}", *options, "-S",
                "-emit-llvm", "-xc++", "-", "-o", "-", input=source)
    marks = dict(re.findall(r'attributes (#\d+) = .*"memprof"="(\w+)"', text))
    return {name: marks.get(group) for name, group in
            re.findall(r"define [^\n]*@(\w+)\([^}]*?@_Znam\([^\n]*\) (#\d+)", text)}


@needs_22
class Libraries(TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.built = Path(folder.name)
        for name, source in SOURCES.items():
            tool("clang++-22", *FLAGS, "-fmemory-profile", "-c", "-xc++", "-", "-o", f"{name}.o",
                 input=source, cwd=cls.built)
        for arguments in (["-shared", "shelf.o", "-o", "libshelf.so"],
                          ["-shared", "plugin.o", "-o", "libplugin.so"],
                          ["app.o", "-L.", "-lshelf", "-lplugin", "-Wl,-rpath,$ORIGIN", "-oapp"],
                          ["app.o", "shelf.o", "plugin.o", "-o", "static"]):
            tool("clang++-22", *LINK, *arguments, cwd=cls.built)

    def profile(self, name, *arguments, program="app"):
        tool(self.built / program, *arguments, cwd=self.folder,
             env={"MEMPROF_OPTIONS": "log_path=new"})
        written, = self.folder.glob("new.*")
        return written.replace(self.folder / name)

    def given(self, *names):
        return [f"--binary={self.built / name}" for name in names or BINARIES]

    def merge(self, *arguments, name="out"):
        done = run("merge", "--strict", *arguments, "-o", self.folder / name)
        self.assertEqual(done.returncode, 0, done)
        return self.folder / name

    def test_three_runs_have_each_context_once_with_frames_from_every_binary(self):
        dumps = [self.profile(str(size), size) for size in (400000, 100000, 200000)]
        merged = self.merge(*dumps, *self.given())
        direct, = fields_of(merged, "idle", "main")
        relayed, = fields_of(merged, "idle", "relay", "main")
        self.assertEqual([direct[key] for key in ("AllocCount", "TotalSize", "MinSize", "MaxSize")],
                         [3, 700000, 100000, 400000])
        self.assertEqual((relayed["AllocCount"], relayed["TotalSize"]), (3, 3000))
        self.assertEqual(len(allocations(merged)), 3)
        expected = merged.read_bytes()
        for inputs, binaries in zip(*map(itertools.permutations, (dumps, BINARIES))):
            self.assertEqual(self.merge(*inputs, *self.given(*binaries)).read_bytes(), expected)
        part = self.merge(*dumps[:2], *self.given(), name="part")
        last = self.merge(dumps[2], *self.given(), name="last")
        self.assertEqual(self.merge(last, part).read_bytes(), expected)

    def test_clang_marks_an_allocation_in_a_library_cold(self):
        dumps = [self.profile(name, 400000) for name in "ab"]
        ours = self.merge(*dumps, *self.given())
        self.assertEqual(hints(SOURCES["shelf"], ours, *ALL_OLD_ENOUGH),
                         {"idle": "cold", "busy": "notcold"})
        tool("llvm-profdata-22", "merge", dumps[0], "--profiled-binary", self.built / "app", "-o",
             self.folder / "theirs")
        self.assertEqual(hints(SOURCES["shelf"], self.folder / "theirs", *ALL_OLD_ENOUGH),
                         {"idle": None, "busy": None})

    def test_the_records_are_llvm_s_for_the_same_code_linked_statically(self):
        def without_times(path):
            shown = tool("llvm-profdata-22", "show", "--memory", path).removesuffix("...\n")
            return sorted(sorted(re.split(r" {6}- ", re.sub(r".*(Lifetime|Sites).*\n", "", record)))
                          for record in shown.split("  - GUID:")[1:])

        ours = self.merge(self.profile("shared", 5000), *self.given(), "--hot-cold-fields")
        tool("llvm-profdata-22", "merge", self.profile("static", 5000, program="static"),
             "--profiled-binary", self.built / "static", "-o", self.folder / "theirs")
        self.assertEqual(without_times(ours), without_times(self.folder / "theirs"))
        self.assertEqual(len(without_times(ours)), 4)

    def test_a_library_alone_gives_llvm_s_records(self):
        dump, library = self.profile("dump", 400000), self.built / "libshelf.so"
        ours = self.merge(dump, "--binary", library, "--hot-cold-fields")
        tool("llvm-profdata-22", "merge", dump, "--profiled-binary", library, "-o",
             self.folder / "theirs")
        self.assertEqual(content(ours), content(self.folder / "theirs"))

    def test_a_library_that_is_left_out_is_named(self):
        dump, library = self.profile("dump", 400000), self.built / "libshelf.so"
        build_id = re.search(r"Build ID: (\w+)", tool("readelf", "-n", library))[1]
        tool("llvm-objcopy-22", "--strip-debug", library, self.folder / "stripped")
        stripped = f"--binary={self.folder / 'stripped'}"
        for more, says in (([], build_id), ([stripped], "has no debug information")):
            finding, = reports(dump, *self.given("app"), *more)[0]["findings"]
            self.assertEqual(finding["rule"], "binary.library-left-out")
            self.assertIn(says, finding["message"])
            self.assertIn('called from "main"', finding["message"])
        for binaries in itertools.permutations([stripped, *self.given("app", "libshelf.so")]):
            self.assertEqual(rules(reports(dump, *binaries)[0]), [])

    def test_a_library_is_named_even_if_the_program_has_no_frames(self):
        (self.folder / "bare.cpp").write_text(
            'extern "C" char *idle(int);\nint main() { delete[] idle(400000); }\n')
        (self.folder / "other.cpp").write_text("int other() { return 1; }\n")
        tool("clang++-22", "-g", "-c", "other.cpp", cwd=self.folder)
        tool("clang++-22", *LINK, "bare.cpp", "other.o", self.built / "libshelf.so", "-o", "bare",
             cwd=self.folder)
        dump = self.profile("dump", program=self.folder / "bare")
        self.assertEqual(rules(reports(dump, "--binary", self.folder / "bare")[0]),
                         ["binary.not-symbolised", "binary.library-left-out"])
        self.merge(dump, "--binary", self.folder / "bare", *self.given("libshelf.so"))

    def test_the_system_s_libraries_are_not_named(self):
        dump = self.profile("dump", 10, "with megabytes in libc and libstdc++")
        for binaries in (["app"], BINARIES):
            self.assertEqual(rules(reports(dump, *self.given(*binaries))[0]), [])

    def test_a_library_whose_frames_cannot_be_read_stops_the_merge(self):
        dump, library = self.profile("dump", 10), self.folder / "library"
        (self.folder / "link").write_bytes(b"other\0")
        (self.folder / "noise").write_bytes(b"\xf0\xff\xff\x7f" * 8)
        for option, rule in (("--add-section=.gnu_debugaltlink=link", "binary.debug-info-unread"),
                             ("--update-section=.debug_info=noise", "dwarf.damaged")):
            tool("llvm-objcopy-22", option, self.built / "libshelf.so", library, cwd=self.folder)
            report = reports("merge", dump, *self.given("app"), "--binary", library, "-o",
                             self.folder / "out")[0]
            self.assertEqual((rules(report)[0], report["accepted"]), (rule, False))
            self.assertIn("library", report["findings"][0]["message"])

    def test_diff_compares_the_bytes(self):
        old, new = self.profile("old", 8936), self.profile("new", 936)
        stored = self.merge(old, *self.given())
        for before in (old, stored):
            report, = reports("diff", *self.given(), "--max-drop=79", before, new)
            self.assertEqual((report["old"]["total_count"], report["new"]["total_count"]),
                             (10000, 2000))
            self.assertEqual(report["overlap_per_million"], 468000 + 100000 + 6400)
            self.assertEqual(rules(report), ["diff.drop"])
            self.assertIn({"name": "busy", "old_count": 64, "new_count": 64,
                           "old_per_million": 6400, "new_per_million": 32000},
                          report["moved"]["largest"])
        self.assertRegex(run("diff", *self.given(), old, new).stdout,
                         rb"allocated bytes +10000 +2000 +-80.00%")

    def test_binaries_name_the_functions_without_advice_to_leave_them_out(self):
        stored = self.merge(self.profile("dump", 5000), *self.given())
        report, = reports("info", "--strict", "--top=9", *self.given(), stored)
        self.assertEqual((rules(report), report["hottest"]),
                         ([], [{"name": "idle", "count": 6000}, {"name": "busy", "count": 64}]))
        self.assertEqual(rules(reports("diff", *self.given(), stored, stored)[0]), [])
        self.assertEqual(rules(reports(*self.given(), stored)[0]), ["binary.not-compared"])

    def test_convert_sends_several_dumps_to_merge(self):
        done = run("convert", *(self.profile(name, 1) for name in "ab"), *self.given(), "-o",
                   self.folder / "out")
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"merge adds up several", done.stderr)

    def test_clang_takes_counters_and_hints_from_one_file(self):
        for name, source in SOURCES.items():
            (self.folder / f"{name}.cpp").write_text(source)
        tool("clang++-22", *FLAGS, "-fprofile-generate", "-Wl,--build-id",
             *self.folder.glob("*.cpp"), "-o", self.folder / "counting")
        tool(self.folder / "counting", 1, env={"LLVM_PROFILE_FILE": str(self.folder / "counts")})
        both = self.merge(self.profile("dump", 400000), self.folder / "counts", *self.given(),
                          "--binary", self.folder / "counting")
        self.assertEqual(hints(SOURCES["shelf"], both, f"-fprofile-use={both}", *ALL_OLD_ENOUGH),
                         {"idle": "cold", "busy": "notcold"})
        self.assertIn('!{!"function_entry_count", i64 2}',
                      tool("clang++-22", *FLAGS, f"-fprofile-use={both}", "-S", "-emit-llvm",
                           self.folder / "shelf.cpp", "-o", "-"))


@needs_22
class Inlining(TestCase):
    def test_diff_counts_a_context_once_however_it_was_inlined(self):
        def profile(name, frames, sizes):
            """Like LLVM, lists the sites for each frame up to the first that is not inline."""
            stack = "".join(f"          - {{ Function: {guid}, LineOffset: 1, Column: 1, "
                            f"IsInlineFrame: {inline} }}\n" for guid, inline in frames)
            sites = "".join(f"      - Callstack:\n{stack}        MemInfoBlock:\n"
                            f"          TotalSize: {size}\n" for size in sizes)
            owners = [guid for guid, _ in frames[:[at for _, at in frames].index("false") + 1]]
            (self.folder / name).write_text("---\nHeapProfileRecords:\n" + "".join(
                f"  - GUID: {guid}\n    AllocSites:\n{sites * owners.count(guid)}"
                for guid in sorted(set(owners))) + "...\n")
            return self.folder / name

        called = profile("called", [(f"0x{n:016}", "false") for n in (1, 1, 2)], [7])
        inlined = profile("inlined", [(f"0x{n:016}", str(n == 1).lower()) for n in (1, 1, 2)],
                          [3, 4])
        report, = reports("diff", called, inlined)
        self.assertEqual((report["old"]["total_count"], report["new"]["total_count"],
                          report["overlap_per_million"], report["moved"]["count"]),
                         (7, 7, 1000000, 0))


def one_context(count, lifetime, density, copies=1):
    """Of the function idle. The lifetime and density are those of each allocation."""
    guid = hex(name_hash(b"idle"))
    site = ("      - Callstack:\n"
            f"          - {{ Function: {guid}, LineOffset: 0, Column: 0, IsInlineFrame: false }}\n"
            f"        MemInfoBlock:\n          AllocCount: {count}\n          TotalSize: {count}\n"
            f"          TotalLifetime: {count * lifetime}\n"
            f"          TotalLifetimeAccessDensity: {count * density}\n")
    return (f"---\nHeapProfileRecords:\n  - GUID: {guid}\n    AllocSites:\n{site * copies}"
            "    CallSites: []\n...\n")


@needs_22
class Runs(TestCase):
    """By default clang's cold is a lifetime from 200,000 ms on, and a density under 5."""

    def merge(self, *texts, weight=1):
        for number, text in enumerate(texts):
            (self.folder / str(number)).write_text(text)
        inputs = [f"--weighted-input={weight},{self.folder / str(n)}" for n in range(len(texts))]
        found = reports("merge", *inputs, "-o", self.folder / "out")
        return self.folder / "out", rules(found[-1])

    def hint(self, *runs, weight=1):
        profile, _ = self.merge(*(one_context(*each) for each in runs), weight=weight)
        return hints(SOURCES["shelf"], profile)["idle"]

    def test_repeating_a_run_keeps_its_hint_even_past_the_largest_count(self):
        for lifetime, density, hint in ((200000, 4, "cold"), (199999, 4, "notcold"),
                                        (200000, 5, "notcold")):
            for count in (1, 3 << 29):
                with self.subTest((count, lifetime, density)):
                    self.assertEqual(self.hint(*[(count, lifetime, density)] * 3), hint)
            self.assertEqual(self.hint((7, lifetime, density), weight=1 << 32), hint)
        profile, found = self.merge(*[one_context(3 << 29, 1, 1)] * 3)
        fields, = fields_of(profile, "idle")
        self.assertEqual((fields["AllocCount"], fields["TotalSize"], found),
                         (2 ** 32 - 1, 9 << 29, ["merge.saturated"]))

    def test_runs_that_disagree_count_by_their_allocations(self):
        self.assertEqual(self.hint((99, 300000, 0), (1, 10, 100)), "cold")
        self.assertEqual(self.hint((1, 300000, 0), (99, 10, 100)), "notcold")

    def test_copies_within_one_run_stay_apart_until_another_has_the_context(self):
        twice, once = one_context(2, 1, 1, copies=2), one_context(5, 1, 1)
        for texts, weight, counts in (([twice], 1, [2, 2]), ([twice], 3, [12]),
                                      ([twice, once], 1, [9]), ([once, twice], 2, [18])):
            profile, _ = self.merge(*texts, weight=weight)
            self.assertEqual([site["AllocCount"] for site in fields_of(profile, "idle")], counts)


if __name__ == "__main__":
    main()
