"""The packages, and the library as other projects get it. Nothing is installed on the system."""
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from command import BUILD, CASES, CORPUS, CUT, MADE, SOURCE, TestCase, commands_in, main

INDEXED = MADE / "llvm22-ir.profdata"
JOBS = str(os.cpu_count())


def output_of(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, f"{command}:\n{result.stdout[-3000:]}{result.stderr[-3000:]}"
    return result.stdout


class WithGates(TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.shared = Path(folder.name)

    def assert_gate_works(self, gate, **options):
        sound, cut, old = (
            subprocess.run([gate], input=path.read_bytes(), capture_output=True, **options)
            for path in (INDEXED, CUT, MADE / "llvm14-ir.profraw"))
        self.assertEqual((sound.returncode, sound.stdout), (0, INDEXED.read_bytes()))
        self.assertEqual([(refused.returncode, refused.stdout, refused.stderr.split(b":")[0])
                          for refused in (cut, old)],
                         [(1, b"", b"file.truncated"), (1, b"", b"llvm.version")])


class Installed(WithGates):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", "TGZ", cwd=cls.shared)
        output_of("tar", "-xf", *cls.shared.glob("*.tar.gz"), cwd=cls.shared)
        unpacked = next(filter(Path.is_dir, cls.shared.glob("profcheck-*")))
        cls.prefix = unpacked.rename(cls.shared / "moved")
        cls.libraries = next(cls.prefix.glob("**/libprofcheck.so")).parent

    def assert_complete(self, prefix):
        self.assertRegex(output_of(prefix / "bin/profcheck", INDEXED), "^valid ")
        self.assertIn("LLVM version",
                      output_of(prefix / "libexec/profcheck/llvm-profdata", "--version"))
        for name in ("include/profcheck.h", "share/man/man1/profcheck.1",
                     "share/bash-completion/completions/profcheck",
                     "share/doc/profcheck/SECURITY.md"):
            self.assertGreater((prefix / name).stat().st_size, 0)

    def test_the_archive(self):
        self.assert_complete(self.prefix)

    def test_cmake_install(self):
        output_of("cmake", "--install", BUILD, "--prefix", self.folder)
        self.assert_complete(self.folder)

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "needs Debian's tools")
    def test_the_debian_package(self):
        output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-G", "DEB", cwd=self.folder)
        package, = self.folder.glob("*.deb")
        self.assertRegex(output_of("dpkg-deb", "--field", package, "Depends"), "libcbor.*libyaml")
        output_of("dpkg-deb", "--extract", package, self.folder / "root")
        self.assert_complete(self.folder / "root/usr")

    def test_the_versions_agree(self):
        version = output_of("pkg-config", "--modversion", self.libraries / "pkgconfig/profcheck.pc")
        self.assertEqual(output_of(self.prefix / "bin/profcheck", "--version"),
                         f"profcheck {version}")

    def test_the_libraries_define_what_the_header_declares_and_no_more(self):
        header = re.sub(r"/\*.*?\*/", "", (self.prefix / "include/profcheck.h").read_text(),
                        flags=re.DOTALL)
        declared = set(re.findall(r"\b(profcheck_\w+)\(", re.sub(r"typedef [^;]*;", "", header)))
        for table, name in (("--dynamic", "libprofcheck.so"), ("--extern-only", "libprofcheck.a")):
            symbols = output_of("nm", "--defined-only", table, self.libraries / name)
            self.assertEqual(set(re.findall(r"^\w+ \w (\S+)$", symbols, re.MULTILINE)), declared)

    def test_the_example_with_pkg_config(self):
        shutil.copy(self.prefix / "share/doc/profcheck/examples/gate/gate.c", self.folder)
        environment = {**os.environ, "PKG_CONFIG_PATH": self.libraries / "pkgconfig"}
        output_of("sh", "-ec", commands_in("upload-service.md", "With the library"),
                  cwd=self.folder, env=environment)
        self.assert_gate_works(self.folder / "gate", env={"LD_LIBRARY_PATH": self.libraries})
        output_of("sh", "-ec", commands_in("install.md", "With pkg-config"), cwd=self.folder,
                  env=environment)
        self.assert_gate_works(self.folder / "gate-static")

    def test_the_example_with_find_package(self):
        output_of("cmake", "-S", self.prefix / "share/doc/profcheck/examples/gate", "-B",
                  self.folder, f"-DCMAKE_PREFIX_PATH={self.prefix}")
        output_of("cmake", "--build", self.folder)
        for gate in ("gate", "gate-static"):
            self.assert_gate_works(self.folder / gate)


class Fetched(WithGates):
    """One more build serves three ends: FetchContent, ThreadSanitizer, and no libseccomp."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        # gcc's ThreadSanitizer does not start where addresses are very random.
        clangs = (shutil.which(f"clang-{major}") for major in range(22, 13, -1))
        cls.compiler = next(filter(None, clangs), "cc")
        git = ["git", f"--git-dir={cls.shared}/repository", f"--work-tree={SOURCE}", "-c",
               "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
        output_of("git", "init", "--bare", "--initial-branch=main", cls.shared / "repository")
        output_of(*git, "add", "CMakeLists.txt", "packaging", "include", "codecs", "validators",
                  "lib", "cli", cwd=SOURCE)
        output_of(*git, "commit", "--no-verify", "--message=Copy the sources", cwd=SOURCE)
        cls.build = cls.shared / "build"
        output_of("cmake", "-S", SOURCE / "examples/gate", "-B", cls.build,
                  f"-DPROFCHECK_GIT_URL=file://{cls.shared}/repository",
                  f"-DCMAKE_C_COMPILER={cls.compiler}", "-DCMAKE_C_FLAGS=-fsanitize=thread",
                  "-DPROFCHECK_COMMAND=ON", "-DPROFCHECK_SECCOMP=OFF", "-DCMAKE_RULE_MESSAGES=OFF")
        output_of("cmake", "--build", cls.build, "-j", JOBS)
        cls.fetched = cls.build / "_deps/profcheck-build"

    def test_the_example(self):
        for gate in ("gate", "gate-static"):
            self.assert_gate_works(self.build / gate)

    def test_the_library_in_many_threads(self):
        output_of(self.compiler, "-fsanitize=thread", "-pthread", f"-I{SOURCE}/include",
                  SOURCE / "regress/support/threads.c", f"-L{self.fetched}", "-lprofcheck",
                  f"-Wl,-rpath,{self.fetched}", "-o", self.folder / "threads")
        sizes = output_of(self.folder / "threads", CASES / "merging.elf", *CORPUS).split()
        self.assertEqual(sizes, sizes[:1] * 3)
        self.assertGreater(int(sizes[0]), 1000 * len(CORPUS))

    def test_the_command_in_many_threads_and_without_libseccomp(self):
        command = self.fetched / "bin/profcheck"
        for options in ([], ["--mergeable"]):
            result = subprocess.run([command, "-j4", *options, "--write-list", self.folder / "list",
                                     *CORPUS, CUT], capture_output=True)
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, rb"\Aprofcheck: warning: .* no seccomp filter .*\n\Z")
        required = subprocess.run([command, "--sandbox=require", INDEXED], capture_output=True)
        self.assertEqual((required.returncode, required.stdout), (2, b""))


if __name__ == "__main__":
    main()
