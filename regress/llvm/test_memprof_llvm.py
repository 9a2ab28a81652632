"""MemProf against each llvm-profdata-N on PATH, and fresh profiles from each clang-N."""
import re
import shutil
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from command import INSTALLED, SOURCE, TestCase, content, main, reports, run, well_formed_files

# Releases that lack one of these still merge the file, but drop or misread the feature.
SILENTLY_MISREAD = ("a MemProf section", "temporal traces", "a location without Line")
FATAL_TO_THE_COMPILER = ("has no frames", "another release's list of fields")


def profdata(major, *arguments):
    return subprocess.run([f"llvm-profdata-{major}", *arguments], capture_output=True, timeout=60)


class Readers(TestCase):
    @staticmethod
    def key_of(segment):
        """Without a build id, LLVM finds the program by its address."""
        is_fixed = not segment["build_id"] and segment["start"] < 1 << 31
        return segment["build_id"], segment["start"] if is_fixed else 0x400000

    def stand_in(self, segment):
        """A binary with the program's build id, in which every address has a line."""
        build_id, start = self.key_of(segment)
        path = self.folder / f"stand-in-{build_id.hex()}-{start}"
        subprocess.run(
            [shutil.which("clang-22") or f"clang-{INSTALLED[-1]}", "-g", "-gdwarf-4", "-nostdlib",
             "-static", "-Wl,-z,noseparate-code", "-xc", "-", "-o", path,
             f"-Wl,--build-id=0x{build_id.hex() or '01'},-Ttext-segment={start:#x}"],
            input=b'void _start(void) { __asm__(".fill 0x100000,1,0x90"); }', check=True)
        return path

    def disagreements(self, report):
        path = report["path"]
        scratch = self.folder / Path(path).name
        arguments = ["merge", path, "-o", scratch]
        if report["format"] == "memprof-raw":
            segment = content(path)["dumps"][0]["segments"][0]
            arguments.append(f"--profiled-binary={self.binaries[self.key_of(segment)]}")
        found = []
        for major in INSTALLED:
            if major < 15 and report["format"] == "memprof-raw":
                continue
            succeeded = profdata(major, *arguments).returncode == 0
            if succeeded != (major in report["llvm"]):
                findings = reports("--llvm", major, path)[0]["findings"]
                cause = findings[-1]["message"] if findings else "it reads the file"
                excuses = SILENTLY_MISREAD + FATAL_TO_THE_COMPILER
                if not (succeeded and any(feature in cause for feature in excuses)):
                    found.append(f"LLVM {major} {'merges' if succeeded else 'fails on'} {path}; "
                                 f"we say: {cause}")
        return found

    def test_listed_releases_read_the_file_and_others_do_not(self):
        files, self.binaries = [], {}
        for report in well_formed_files("memprof"):
            if report["format"] == "memprof-raw":
                if any(finding["rule"] == "memprof.no-build-id" for finding in report["findings"]):
                    continue
                segment = content(report["path"])["dumps"][0]["segments"][0]
                if self.key_of(segment) not in self.binaries:
                    self.binaries[self.key_of(segment)] = self.stand_in(segment)
            files.append(report)
        with ThreadPoolExecutor() as pool:
            self.assertEqual(sum(pool.map(self.disagreements, files), []), [])

    @unittest.skipUnless(22 in INSTALLED, "needs LLVM 22")
    def test_the_compiler_needs_a_frame_at_each_allocation(self):
        source, merged = self.folder / "source.yaml", self.folder / "merged"
        for stack in ("", "{Function: f, LineOffset: 0, Column: 0, IsInlineFrame: false}"):
            source.write_text("---\nHeapProfileRecords: [{GUID: f, AllocSites: "
                              f"[{{Callstack: [{stack}], MemInfoBlock: {{}}}}]}}]\n")
            profdata(22, "merge", source, "-o", merged).check_returncode()
            compiled = subprocess.run(
                ["clang-22", f"-fmemory-profile-use={merged}", "-fno-crash-diagnostics", "-O1",
                 "-c", "-xc", "-", "-o", "/dev/null"],
                input=b"void f(void) {}", capture_output=True)
            self.assertEqual(compiled.returncode == 0, bool(stack))
            self.assertEqual(run(merged).returncode == 0, bool(stack))

    def test_fresh_profiles_are_valid_and_quiet(self):
        subprocess.run([SOURCE / "corpus/memprof/remake", self.folder / "fresh"], check=True)
        fresh = reports(self.folder / "fresh")
        self.assertTrue(fresh, "no clang-N on PATH can make a profile")
        self.assertEqual([report for report in fresh if report["findings"]], [])

    @unittest.skipUnless(22 in INSTALLED, "needs llvm-profdata-22")
    def test_llvm_finds_our_numbers_in_a_raw_dump(self):
        for name in ("llvm17", "llvm19-histogram", "llvm22-histogram"):
            path = SOURCE / f"corpus/memprof/made/{name}.memprofraw"
            ours = content(path)
            dump, = ours["dumps"]
            binary = f"--profiled-binary={self.stand_in(dump['segments'][0])}"
            shown = profdata(22, "show", "--memory", path, binary).stdout.decode()
            for index, field in enumerate(ours["fields"][:25]):
                self.assertCountEqual(re.findall(rf" {field}: (\d+)", shown),
                                      [str(alloc["info"][index]) for alloc in dump["allocs"]])
            self.assertCountEqual(
                [list(map(int, cells.split()))
                 for cells in re.findall(r"AccessHistogramValues:(.*)", shown)],
                [alloc["histogram"] for alloc in dump["allocs"] if "histogram" in alloc])

    @unittest.skipUnless(22 in INSTALLED, "needs llvm-profdata-22")
    def test_llvm_shows_the_same_for_our_re_encoding(self):
        for report in well_formed_files("memprof"):
            if report["format"] == "instr-indexed" and 22 in report["llvm"]:
                run("convert", report["path"], "-o", self.folder / "copy", check=True)
                before, after = (profdata(22, "show", "--memory", path)
                                 for path in (report["path"], self.folder / "copy"))
                self.assertEqual((after.returncode, after.stdout), (0, before.stdout))

    @unittest.skipUnless(22 in INSTALLED, "needs llvm-profdata-22")
    def test_our_blake3_is_llvm_s_for_stacks_of_every_size(self):
        depths = [0, 1, 7, 8, 9, 127, 128, 129, 256, 257, 384, 385, 512, 513, 1025]
        frames = [f"{{Function: f, LineOffset: {line}, Column: 0, IsInlineFrame: false}}"
                  for line in range(max(depths))]
        sites = ", ".join(f"{{Frames: [{', '.join(frames[:depth])}]}}" for depth in depths)
        source, merged = self.folder / "deep.yaml", self.folder / "deep.profdata"
        source.write_text(f"---\nHeapProfileRecords: [{{GUID: f, CallSites: [{sites}]}}]\n")
        profdata(22, "merge", source, "--memprof-version=2", "-o", merged).check_returncode()
        info, = reports("info", merged)
        self.assertEqual((info["findings"], info["totals"]["call_stacks"]), ([], len(depths)))


if __name__ == "__main__":
    main()
