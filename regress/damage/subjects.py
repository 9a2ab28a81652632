"""For each family: how a corpus file is damaged, and how LLVM is made to use the result."""
import shutil
import struct
import subprocess
from pathlib import Path
from random import Random

from mutations import damage
from sample_program import program_for
from tools import BIN, SOURCE, Argument, Failure, Json, Tools, profcheck

CORPUS = SOURCE / "corpus"


class Subject:
    """A sound file, and what is needed to use it. Programs are prepared in the tools' folder."""

    def __init__(self, path: Path, tools: Tools) -> None:
        self.path, self.tools = path, tools
        self.data = path.read_bytes()
        self.info, = profcheck("info", path)
        self.compiled: set[tuple[str, bytes]] = set()
        self.check_options: list[Argument] = ["--llvm=22"]
        self.prepare()

    def prepare(self) -> None:
        """Copies or builds the program."""

    def damaged(self, random: Random) -> bytes:
        return damage(random, self.data)

    def use(self, report: Json) -> None:
        """Raises Failure if LLVM cannot use the file that profcheck made `report` on."""
        raise NotImplementedError

    def is_valid(self) -> bool:
        return bool(profcheck(*self.check_options, self.path)[0]["verdict"] == "valid")

    def content(self) -> Json:
        content: Json = profcheck("dump", self.path)[0]["content"]
        return content

    def build(self, *arguments: Argument) -> None:
        subprocess.run(["clang-22", *arguments], cwd=self.tools.folder, check=True)

    def compile(self, source: str, use: str, profile: Path, *options: str) -> None:
        """Many damaged files merge to the same profile, which needs to pass only once."""
        attempt = source, profile.read_bytes()
        if attempt not in self.compiled:
            self.tools.run("clang", "-O2", "-fno-crash-diagnostics", "-c", source,
                           "-o", "/dev/null", f"{use}={profile}", *options)
            self.compiled.add(attempt)

    def merge(self, report: Json, *options: Argument) -> Path:
        """Returns the file for the compiler: the same one, if it takes that format."""
        merged = self.tools.folder / "merged"
        self.tools.run("llvm-profdata", "merge", report["path"], "-o", merged, *options)
        return Path(report["path"]) if report["format"] == "instr-indexed" else merged


class Instrumentation(Subject):
    def prepare(self) -> None:
        # The name of a local function includes that of its file.
        for name in ("main.c", "library.c"):
            self.build("-E", CORPUS / "instr/programs" / name, "-o", name)
        shutil.copy(CORPUS / "instr/programs/shapes.cpp", self.tools.folder)

    def use(self, report: Json) -> None:
        profile = self.merge(report, "--keep-vtable-symbols")
        if "entries-only" in self.info["traits"]:
            return  # for coverage alone: the compiler declines even the sound file
        option = "-fprofile-instr-use" if "front-end" in self.info["traits"] else "-fprofile-use"
        if "vtables" in self.path.name:
            self.compile("shapes.cpp", option, profile, "-fno-rtti", "-fno-exceptions",
                         "-mllvm", "-enable-vtable-value-profiling",
                         "-mllvm", "-enable-vtable-profile-use")
        else:
            self.compile("main.c", option, profile)
            self.compile("library.c", option, profile)


class MemProf(Subject):
    DEBUG_INFO = ("-g", "-gdwarf-4", "-fdebug-info-for-profiling")

    def prepare(self) -> None:
        # The compiler annotates the calls of operator new, but not those of malloc.
        self.build("-E", "-Dmalloc=_Znwm", CORPUS / "memprof/programs/heap.c", "-o", "heap.i")
        self.merge_options: list[Argument] = ["--memprof-version=4", "--memprof-full-schema"]
        if self.info["format"] == "memprof-raw":
            self.merge_options.append("--profiled-binary=program")
            self.check_options += ["--binary", self.tools.folder / "program"]
            self.build_program(self.content()["dumps"][0]["segments"][0])

    def build_program(self, segment: Json) -> None:
        """As corpus/memprof/remake does. The dumps of other compilers and programs do not fit
        that, and get a stand-in in which every address has a line."""
        link = (f"-Wl,--build-id=0x{segment['build_id']},-z,noseparate-code", "-o", "program")
        histogram = ("-mllvm", "-memprof-histogram", "-mllvm", "-memprof-use-callbacks")
        self.build("-O1", *self.DEBUG_INFO, "-fmemory-profile", "-fno-omit-frame-pointer",
                   "-mno-omit-leaf-frame-pointer", "-fno-optimize-sibling-calls", "-fno-pie",
                   "-no-pie", *histogram * ("histogram" in self.path.name),
                   CORPUS / "memprof/programs/heap.c", "-ldl", *link)
        if not self.is_valid():
            start, size = segment["start"] - segment["offset"], segment["end"] - segment["start"]
            (self.tools.folder / "start.c").write_text(
                f'void _start(void) {{ __asm__(".fill {size - 4096},1,0x90"); }}')
            (self.tools.folder / "script").write_text(
                f"SECTIONS {{ . = {start} + SIZEOF_HEADERS; .note : {{ *(.note.gnu.*) }} "
                f".text : {{ *(.text) . = ABSOLUTE({start + size}); }} "
                "/DISCARD/ : { *(.eh_frame) } }")
            self.build(*self.DEBUG_INFO, "-nostdlib", "-static", "start.c", "-Tscript", *link)

    def use(self, report: Json) -> None:
        profile = self.merge(report, *self.merge_options)
        counts = [f"-fprofile-use={profile}"] * ("with-counts" in self.path.name)
        self.compile("heap.i", "-fmemory-profile-use", profile, *counts, *self.DEBUG_INFO,
                     "-fpartition-static-data-sections",
                     "-mllvm", "-memprof-annotate-static-data-prefix")


class Sample(Subject):
    def prepare(self) -> None:
        content = self.content()
        self.options = ["-gline-tables-only", "-fdebug-info-for-profiling"]
        self.options += ["-fpseudo-probe-for-profiling"] * ("probes" in content["flags"])
        source = (CORPUS / "sample/programs/words.c").read_text()
        is_of_words = "count_words" in content["names"] and "main" not in content["names"]
        if not is_of_words and "hashed-names" not in content["flags"]:
            source = program_for(content)
        (self.tools.folder / "program.c").write_text(source)

    def use(self, report: Json) -> None:
        self.merge(report, "--sample", "--extbinary")
        self.compile("program.c", "-fprofile-sample-use", Path(report["path"]), *self.options)


class Coverage(Subject):
    def prepare(self) -> None:
        """A profile in which every function of the sound file ran, with a full bitmap."""
        text = "unrelated\n1\n1\n1\n"
        for function in self.content()["functions"]:
            regions = [region for file in function["files"] for region in file["regions"]]
            counters = [counter for region in regions for counter in region.get("counters", [])]
            counters += [operand for pair in function["expressions"] for operand in pair]
            count = max((number + 1 for tag, number in counters if tag == "counter"), default=1)
            size = max((-(-region["parameters"][0] // 8) for region in regions
                        if region["kind"] == "decision"), default=0)
            text += f"{function['name']}\n{function['hash']}\n{count}\n" + "1\n" * count
            text += (f"${size}\n" + "0xff\n" * size) * (size > 0)
        (self.tools.folder / "profile.txt").write_text(text)
        self.tools.run("llvm-profdata", "merge", "profile.txt", "-o", "profile")

    def damaged(self, random: Random) -> bytes:
        """In place, and mostly in the mappings, where the fewest faults show."""
        sections = self.info["sections"]
        mappings = [section for section in sections if section["name"] == "mappings"] or sections
        section = random.choice(random.choice([mappings, mappings, sections]))
        start, size = section["offset"], section["size"]
        at = start + random.randrange(size)
        if random.random() < 0.5:
            return self.data[:at] + bytes([random.randrange(16)]) + self.data[at + 1:]
        new = damage(random, self.data[start:start + size])[:size].ljust(size, b"\0")
        return self.data[:start] + new + self.data[start + size:]

    def use(self, report: Json) -> None:
        arch = ["-arch=x86_64"] * ("universal" in self.path.name)
        self.tools.run("llvm-cov", "export", report["path"], "-instr-profile=profile", *arch,
                       "-num-threads=1")


class Probes(Subject):
    """Only the probe sections are damaged: a verdict says nothing about the program's code."""

    def damaged(self, random: Random) -> bytes:
        section = random.choice(self.info["sections"])
        start, size = section["offset"], section["size"]
        new = damage(random, self.data[start:start + size])
        if len(new) == size:
            return self.data[:start] + new + self.data[start + size:]
        old_range, new_range = struct.pack("<QQ", start, size), struct.pack(
            "<QQ", len(self.data), len(new))
        return self.data.replace(old_range, new_range) + new

    def use(self, report: Json) -> None:
        self.tools.run("llvm-profgen", f"--binary={report['path']}", "--perfscript=/dev/null",
                       "--output=/dev/null", "--show-disassembly-only", "--show-pseudo-probe")


class Contextual(Subject):
    """LLVM's reader loses data in silence, so what it prints is compared with what we found."""

    def use(self, report: Json) -> None:
        bitstream, text = Path(report["path"]), self.tools.folder / "text"
        if report["format"] == "contextual-yaml":
            bitstream = self.tools.folder / "bitstream"
            self.tools.run("llvm-ctxprof-util", "fromYAML", "--ctx-prof-include-empty",
                           "--input", report["path"], "--output", bitstream)
        self.tools.run("llvm-ctxprof-util", "toYAML", "--input", bitstream, "--output", text)
        ours = subprocess.check_output([BIN / "profcheck", "convert", "--to=contextual-yaml",
                                        report["path"], "-o", "-"], stderr=subprocess.DEVNULL)
        if ours != text.read_bytes():
            raise Failure("llvm-ctxprof-util reads other contexts")


FAMILIES: dict[str, type[Subject]] = {
    "contextual": Contextual, "coverage": Coverage,
    "instr": Instrumentation, "memprof": MemProf, "sample": Sample, "probe": Probes}
