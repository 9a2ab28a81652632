"""What the command cannot do once it reads a profile, and what it still can."""
import ctypes
import os
import shutil
import struct
import subprocess
import unittest
from errno import EACCES, ENOENT, ENOSYS

from command import (COUNTS_COVERAGE, MADE, PROFCHECK, RAW, SANITIZED, SOURCE, TestCase, content,
                     intruding, main, only_if, run)

LIBC = ctypes.CDLL(None)
LANDLOCK_CREATE_RULESET = 444
HAS_LANDLOCK = LIBC.syscall(LANDLOCK_CREATE_RULESET, None, ctypes.c_size_t(0), 1) > 0
INDEXED = MADE / "llvm22-ir.profdata"
needs_landlock = unittest.skipUnless(HAS_LANDLOCK, "this kernel has no Landlock")
needs_auto = only_if(not COUNTS_COVERAGE)  # a coverage build is not confined by default


def hide_landlock():
    """Makes the process see a kernel without it, as many containers do."""
    load_call, if_equal, answer, fail, allow = 0x20, 0x15, 0x06, 0x50000, 0x7FFF0000
    steps = [(load_call, 0, 0, 0), (if_equal, 0, 1, LANDLOCK_CREATE_RULESET),
             (answer, 0, 0, fail | ENOSYS), (answer, 0, 0, allow)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    no_new_privs, set_seccomp, filter_mode = 38, 22, ctypes.c_ulong(2)
    assert LIBC.prctl(no_new_privs, *map(ctypes.c_ulong, (1, 0, 0, 0))) == 0
    assert LIBC.prctl(set_seccomp, filter_mode,
                      struct.pack("HP", len(steps), ctypes.addressof(code))) == 0


class Attempts(TestCase):
    NOTHING_WORKS = {"read": 0, **dict.fromkeys(
        ["socket", "fork", "exec", "signal", "write", "truncate", "chmod", "remove", "create",
         "create-in-output"], ENOSYS)}

    def attempts(self, *arguments, **options):
        (self.folder / "old").write_text("old")
        (self.folder / "output").mkdir(exist_ok=True)
        (self.folder / "output/new").unlink(missing_ok=True)
        result = run(*arguments, **intruding(INTRUDER_FOLDER=self.folder), **options)
        self.assertEqual(result.returncode, 0, result.stderr)
        found = {name: int(error) for name, error in
                 map(str.split, result.stderr.decode().splitlines())}
        # The leak checker needs a process of its own.
        may_fork = SANITIZED and "--sandbox=off" not in arguments
        return {**found, "fork": ENOSYS} if may_fork else found

    def test_all_work_without_the_sandbox(self):
        self.assertEqual(self.attempts("--sandbox=off", RAW),
                         {**dict.fromkeys(self.NOTHING_WORKS, 0), "exec": ENOENT})

    @needs_landlock
    def test_a_command_without_an_output_can_only_read(self):
        for arguments in ([RAW], ["info", RAW], ["dump", RAW], ["convert", RAW, "-o", "-"]):
            with self.subTest(arguments):
                self.assertEqual(self.attempts("--sandbox=require", *arguments), self.NOTHING_WORKS)

    @needs_landlock
    def test_writes_stay_in_the_folder_of_the_output(self):
        out = self.folder / "output/out"
        for arguments in (["convert", RAW, "-o", out], ["--write-list", f"{out}.txt", RAW]):
            with self.subTest(arguments):
                self.assertEqual(self.attempts("--sandbox=require", *arguments), {
                    **self.NOTHING_WORKS, "write": EACCES, "remove": EACCES, "create": EACCES,
                    "create-in-output": 0})

    @needs_auto
    def test_the_filter_holds_without_landlock(self):
        self.assertEqual(self.attempts(RAW, preexec_fn=hide_landlock), self.NOTHING_WORKS)


@needs_auto
class Modes(TestCase):
    def test_it_is_on_by_default_before_the_first_byte_is_read(self):
        os.mkfifo(self.folder / "pipe")
        with subprocess.Popen([PROFCHECK, self.folder / "pipe"], stdout=subprocess.DEVNULL) as ours:
            with open(self.folder / "pipe", "wb") as pipe, open(f"/proc/{ours.pid}/status") as file:
                status = file.read()
                pipe.write(RAW.read_bytes())
        self.assertIn("NoNewPrivs:\t1\nSeccomp:\t2\n", status)
        self.assertEqual(ours.returncode, 0)

    def test_a_missing_layer_is_one_warning_or_an_error(self):
        auto, required, off = (run(*mode, RAW, RAW, preexec_fn=hide_landlock)
                               for mode in ([], ["--sandbox=require"], ["--sandbox", "off"]))
        self.assertIn(b"no Landlock", auto.warning)
        self.assertEqual((auto.returncode, auto.stderr, auto.stdout), (0, b"", off.stdout))
        self.assertIn(b"no Landlock", required.stderr)
        self.assertEqual((required.returncode, required.stdout), (2, b""))
        self.assertEqual((off.returncode, off.warning, off.stderr), (0, b"", b""))


class Outputs(TestCase):
    def convert(self, out, source=INDEXED, **options):
        result = run("convert", source, "-o", out, cwd=self.folder, **options)
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        return result.stdout

    def test_beside_the_input_and_over_it(self):
        shutil.copy(INDEXED, self.folder / "in")
        self.convert("out", "in", umask=0o027)
        self.convert("in", "in")
        self.assertEqual({path.name: path.read_bytes() for path in self.folder.iterdir()},
                         dict.fromkeys(["in", "out"], INDEXED.read_bytes()))
        self.assertEqual((self.folder / "out").stat().st_mode & 0o777, 0o640)

    def test_through_a_link_into_another_folder(self):
        for name in ("here", "there"):
            (self.folder / name).mkdir()
        (self.folder / "there/out").write_text("old")
        (self.folder / "here/link").symlink_to("../there/out")
        self.convert("there/../here/./link")
        self.assertEqual((self.folder / "there/out").read_bytes(), INDEXED.read_bytes())

    def test_devices_and_pipes(self):
        self.convert("/dev/null")
        self.assertEqual(self.convert("/dev/stdout"), INDEXED.read_bytes())
        ours, theirs = os.pipe()
        self.convert(f"/dev/fd/{theirs}", pass_fds=[theirs])
        os.close(theirs)
        with open(ours, "rb") as pipe:
            self.assertEqual(pipe.read(), INDEXED.read_bytes())
        self.assertIn(b"No space left", run("convert", RAW, "-o", "/dev/full").stderr)

    def test_standard_output_by_name_is_appended_to(self):
        (self.folder / "log").write_bytes(b"old")
        with open(self.folder / "log", "ab") as log:
            self.convert("/dev/stdout", stdout=log)
        self.assertEqual((self.folder / "log").read_bytes(), b"old" + INDEXED.read_bytes())


@needs_landlock
class UploadServicePage(TestCase):
    def setUp(self):
        super().setUp()
        for name in ("incoming", "staging", "store", "reports"):
            (self.folder / name).mkdir()

    def step(self, heading):
        return self.follow("upload-service.md", heading, id="42").returncode

    def upload(self, data):
        (self.folder / "incoming/42").write_bytes(data)
        status = self.step("With the command")
        self.assertEqual([*self.folder.glob("incoming/*"), *self.folder.glob("staging/*")], [])
        stored = [path.read_bytes() for path in (self.folder / "store").iterdir()]
        return status, stored, (self.folder / "reports/42.json").read_text()

    def test_a_sound_upload_is_stored_and_merged(self):
        status, stored, report = self.upload(INDEXED.read_bytes())
        self.assertEqual((status, stored), (0, [INDEXED.read_bytes()]))
        self.assertIn('"accepted": true', report)
        self.assertEqual(self.step("Merge what was stored"), 0)
        self.assertEqual(content(self.folder / "all.profdata"), content(INDEXED))

    def test_an_archive_is_stored_as_its_sum_unless_it_is_cut(self):
        packed = subprocess.check_output(["tar", "-C", INDEXED.parent, "-cz", INDEXED.name])
        for data, status, stored in ((packed[:-1], 1, []), (packed, 0, [content(INDEXED)])):
            (self.folder / "incoming/42").write_bytes(data)
            self.assertEqual(self.step("An archive of shards"), status)
            self.assertEqual(list(map(content, self.folder.glob("store/*"))), stored)
            self.assertEqual([*self.folder.glob("incoming/*"), *self.folder.glob("staging/*")], [])

    def test_nothing_to_store_is_no_refusal(self):
        for data in (b"", (SOURCE / "regress/edges/no-functions.profraw").read_bytes()):
            (self.folder / "incoming/42").write_bytes(data)
            self.assertEqual(self.step("With the command"), 0)
            self.assertEqual([*self.folder.glob("store/*"), *self.folder.glob("reports/*")], [])

    def test_what_is_refused(self):
        for data, rule in ((INDEXED.read_bytes()[:300], "file.truncated"), (b"\n", "expect.kind"),
                           (b"f:1:1\n 1: 1\n", "expect.kind"),
                           (run("dump", "--format=cbor", RAW).stdout, "expect.kind")):
            status, stored, report = self.upload(data)
            self.assertEqual((status, stored), (1, []))
            self.assertIn(rule, report)


if __name__ == "__main__":
    main()
