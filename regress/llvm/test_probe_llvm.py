"""Probes against llvm-profgen, and --binary on programs that clang has just built."""
import os
import re
import shutil
import subprocess

from command import INSTALLED, SOURCE, TestCase, content, main, reports, run

MAJOR = max(major for major in INSTALLED
            if shutil.which(f"clang-{major}") and shutil.which(f"llvm-profgen-{major}"))
QUICKSORT = (SOURCE / "corpus/probe/programs/quicksort.c").read_text()
PROBES = ("-O3", "-g", "-fdebug-info-for-profiling", "-fpseudo-probe-for-profiling",
          "-mllvm", "-enable-fs-discriminator")
TYPES = {"block": "Block", "indirect-call": "IndirectCall", "direct-call": "DirectCall"}


def our_listing(path):
    dump = content(path)
    names = {function["guid"]: function["name"].decode() for function in dump["functions"]}
    for probe in dump["probes"]:
        context, sites = dump["contexts"][probe["context"]], ""
        while "inlined_in" in context:
            site, context = context["call_site"], dump["contexts"][context["inlined_in"]]
            sites = f" @ {names[context['guid']]}:{site}{sites}"
        discriminator = f" Discriminator: {probe['discriminator']}" * bool(probe["discriminator"])
        yield (probe["address"] & 0xFFF,
               f"FUNC: {names[probe['guid']]} Index: {probe['index']}{discriminator} "
               f"Type: {TYPES[probe['type']]}{sites and ' Inlined:'}{sites}")


def their_listing(path):
    """Each probe is printed above its instruction. Only the place in a page is comparable."""
    output = subprocess.run(
        [f"llvm-profgen-{MAJOR}", f"--binary={path}", "--perfscript=/dev/null",
         "--output=/dev/null", "--show-disassembly-only", "--show-pseudo-probe"],
        capture_output=True, text=True, timeout=60, check=True).stdout
    waiting = []
    for line in output.splitlines():
        if line.startswith(" [Probe]:"):
            waiting.append(" ".join(line.split()[1:]))
        elif instruction := re.match(r" *([0-9a-f]+):\t", line):
            yield from ((int(instruction[1], 16) & 0xFFF, probe) for probe in waiting)
            waiting = []


class Programs(TestCase):
    def build(self, name, source, *flags):
        (self.folder / "program.c").write_text(source)
        subprocess.run([f"clang-{MAJOR}", *flags, "program.c", "-o", name], cwd=self.folder,
                       check=True)
        return self.folder / name

    def profgen(self, binary):
        """One sampled range for each function, from its first probe to its last."""
        dump = content(binary)
        ranges = {}
        for probe in dump["probes"]:
            if "inlined_in" not in dump["contexts"][probe["context"]]:
                ranges.setdefault(probe["guid"], []).append(probe["address"])
        trace = self.folder / "trace"
        trace.write_text(f"{len(ranges)}\n" + "".join(
            f"{min(places):x}-{max(places):x}:100\n" for places in ranges.values()) + "0\n")
        profile = self.folder / "profile"
        subprocess.run([f"llvm-profgen-{MAJOR}", f"--binary={binary}", "--use-offset=0",
                        f"--unsymbolized-profile={trace}", f"--output={profile}"],
                       capture_output=True, check=True)
        return profile

    def test_the_probes_are_those_of_llvm_profgen(self):
        fresh = self.build("fresh", QUICKSORT, *PROBES)
        self.assertTrue(any(probe["discriminator"] for probe in content(fresh)["probes"]))
        for path in (fresh, *SOURCE.glob("corpus/probe/*/*.elf")):
            with self.subTest(path):
                self.assertEqual(sorted(our_listing(path)), sorted(their_listing(path)))

    def test_only_the_edited_function_is_stale(self):
        before = self.build("before", QUICKSORT, *PROBES, "-no-pie")
        edited = QUICKSORT.replace("int next = low;", "int next = low; if (!items) { return 0; }")
        after = self.build("after", edited, *PROBES, "-no-pie")
        profile = self.profgen(before)

        same, = reports("--binary", before, profile)
        self.assertEqual((same["findings"], same["binary"]["matches"]), ([], True))
        other, = reports("--binary", after, profile)
        self.assertEqual([(function["name"], function["state"])
                          for function in other["binary"]["hottest"]], [("partition", "stale")])
        self.assertEqual(run("--binary", after, "--max-stale", 100, profile).returncode, 0)
        self.assertEqual(run("--binary", after, "--max-stale", 0, profile).returncode, 1)

    def test_build_ids(self):
        raw, indexed, heap = (self.folder / name for name in ("raw", "indexed", "heap"))
        counting = self.build("counting", QUICKSORT, "-fprofile-generate", "-Wl,--build-id")
        subprocess.run([counting], env={"LLVM_PROFILE_FILE": raw}, check=True)
        subprocess.run([f"llvm-profdata-{MAJOR}", "merge", raw, "-o", indexed], check=True)
        tracing = self.build("tracing", (SOURCE / "corpus/memprof/programs/heap.c").read_text(),
                             "-fmemory-profile", "-g", "-Wl,--build-id")
        subprocess.run([tracing], env={"MEMPROF_OPTIONS": f"log_path={heap}"}, check=True)
        heap, = self.folder.glob("heap.*")

        for profile, own, other in ((raw, counting, tracing), (indexed, counting, tracing),
                                    (heap, tracing, counting)):
            with self.subTest(profile.name):
                comparison = reports("--binary", own, profile)[0]["binary"]
                self.assertEqual((comparison["compared"], comparison["matches"]),
                                 ("build-id" if profile == heap else "checksums", True))
                refused, = reports("--binary", other, profile)
                self.assertEqual((refused["verdict"], refused["findings"][0]["rule"]),
                                 ("incompatible",
                                  "binary.build-id" if profile == heap else "binary.unrelated"))

    def test_a_huge_binary_is_not_read_whole(self):
        binary = self.build("huge", QUICKSORT, *PROBES, "-no-pie")
        profile = self.profgen(binary)
        os.truncate(binary, 1 << 40)
        self.assertEqual(run("--max-memory=4M", binary).returncode, 0)
        self.assertTrue(reports("--binary", binary, profile)[0]["binary"]["matches"])

    def test_a_binary_that_cannot_be_used_stops_the_run(self):
        profile = SOURCE / "corpus/sample/made/llvm14-ext-probes.afdo"
        for binary in (self.folder / "missing", profile):
            self.assertEqual(run("--binary", binary, profile).returncode, 2)


class UnusedParts(TestCase):
    def test_damaged_probes_matter_only_to_a_profile_that_has_probes(self):
        program, junk, raw = (self.folder / name for name in ("program", "junk", "raw"))
        subprocess.run([f"clang-{MAJOR}", "-x", "c", "-", "-fprofile-generate", "-Wl,--build-id",
                        "-o", program], input=b"int main(void) { return 0; }", check=True)
        subprocess.run([program], env={"LLVM_PROFILE_FILE": raw}, check=True)
        junk.write_bytes(b"\1\2\3")
        subprocess.run(["objcopy", "--add-section", f".pseudo_probe={junk}", program], check=True)
        self.assertEqual(run("--strict", "--binary", program, raw).returncode, 0)
        samples = run("--binary", program, "-", input=b"main:1:1\n 1: 1\n !CFGChecksum: 1\n")
        self.assertEqual(samples.returncode, 2)
        self.assertIn(b"binary.unusable", samples.stdout)


if __name__ == "__main__":
    main()
