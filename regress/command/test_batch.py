"""Many files at once: lists, allowances, majorities, and folders that fight back."""
import os
import pty
import resource
import signal
import struct

from command import (CASES, CUT, MADE, RAW, SANITIZED, SOURCE, WARNED, InFolder, capped, intruding,
                     main, only_if, reports, rules, run, verdicts)

OLD = MADE / "llvm14-ir.profraw"
COVERAGE = MADE / "llvm22-entry-coverage.profraw"
NEVER_RAN = CASES / "useless.zero-raw"


def paths(*arguments, **options):
    return [report["path"] for report in reports(*arguments, **options)]


def large(name, start, size):
    with open(name, "wb") as file:
        file.write(start)
        file.truncate(size)


class Reports(InFolder):
    def test_threads_do_not_change_the_output(self):
        (self.folder / "slow").write_bytes(RAW.read_bytes() * 3000)
        for options in ([], ["--mergeable", "--format=json"]):
            one, many = (run(*options, "-j", jobs, "slow", CASES).stdout for jobs in (1, 7))
            self.assertEqual(one, many)
        self.assertEqual(paths("-j7", CASES), sorted(map(str, CASES.iterdir())))

    def test_the_summary_groups_by_cause_and_version(self):
        output = run("--llvm", 22, "--allow-refused", "50%", RAW, CUT, CUT, OLD, WARNED, "-",
                     input=b"").stdout.decode()
        self.assertEqual(output[output.index("\n\n"):], """

   files  refused  cause
       2        2  file.truncated
       1        1  file.empty
       1        0  instr.counter-suspicious
       1        1  llvm.version

   files  refused  version
       4        2  instr-raw v10
       1        1  instr-raw v8
       1        1  no known format

2 valid, 1 incompatible, 3 invalid
4 of 6 refused, more than the 3 allowed
""")

    def test_the_summary_has_room_for_any_number_of_versions(self):
        for version in range(100, 200):
            (self.folder / str(version)).write_bytes(
                RAW.read_bytes()[:8] + bytes([version]) + RAW.read_bytes()[9:])
        self.assertIn(b"  37       37  others\n", run("--verbose", ".").stdout)

    def test_quiet_reports_only_what_is_refused(self):
        self.assertEqual(run("--quiet", RAW, WARNED).stdout, b"")
        self.assertEqual(run("-q", RAW, CUT, WARNED).stdout, run(CUT).stdout)
        self.assertEqual(paths("-q", "--strict", RAW, WARNED), [str(WARNED)])

    def test_progress_is_for_terminals_and_is_erased(self):
        def on_terminal(*arguments):
            ours, theirs = pty.openpty()
            run("--sandbox=off", *arguments, CUT, RAW, stderr=theirs, env={"TERM": "xterm"})
            os.write(theirs, b"$")
            output = b""
            while not output.endswith(b"$"):
                output += os.read(ours, 4096)
            os.close(ours)
            os.close(theirs)
            return output

        self.assertEqual(on_terminal(), b"checked 2 files, 1 refused\x1b[K\r\x1b[K$")
        self.assertEqual(on_terminal("--quiet"), b"$")
        self.assertEqual(run(CUT, RAW).stderr, b"")


class Allowance(InFolder):
    def test_at_its_value_and_past_it(self):
        for allowed, refused, status in [
                (0, 0, 0), (0, 1, 1), (3, 3, 0), (3, 4, 1), ("0%", 1, 1), ("5%", 10, 0),
                ("5%", 11, 1), ("14.5%", 29, 0), ("14.49%", 29, 1), ("100%", 200, 0)]:
            with self.subTest(allowed=allowed, refused=refused):
                files = [CUT] * refused + [RAW] * (200 - refused)
                result = run("-q", "--allow-refused", allowed, *files)
                self.assertEqual(result.returncode, status)
                self.assertEqual(f"{refused} of 200 refused".encode() in result.stderr, status == 1)

    def test_it_excuses_neither_no_files_nor_an_unreadable_one(self):
        for arguments in (["."], ["--files-from", "/dev/null"], [RAW, "missing"]):
            self.assertEqual(run("--allow-refused", "100%", *arguments).returncode, 2)


class FilesFrom(InFolder):
    def test_lists_as_they_are_saved(self):
        names = ["é, x", "#b", "-", " c "]
        self.link(RAW, *names)
        for text in ("\n".join(names), "\ufeff" + "\r\n \r\n".join(names) + "\r\n\n"):
            found = reports("--files-from", "-", CUT, input=text.encode())
            self.assertEqual([(report["path"], report["verdict"]) for report in found],
                             [(str(CUT), "invalid")] + [(name, "valid") for name in names])

    def test_folders_are_walked_and_pipes_are_not_waited_for(self):
        os.mkdir("in")
        os.mkfifo("pipe")
        self.copy(RAW, "in/a")
        self.list.write_text("pipe\nmissing\nin\n")
        self.assertEqual(verdicts("--files-from", self.list), ["unreadable", "unreadable", "valid"])

    def test_zero_bytes_separate_only_with_null(self):
        self.link(RAW, "a\nb", "c")
        self.assertEqual(paths("--files-from=-", "--null", input=b"a\nb\0c\0"), ["a\nb", "c"])
        self.assertEqual(run("--files-from=-", input=b"c\0a\n").returncode, 2)

    def test_utf_16_is_named(self):
        for encoding in "utf-16-le", "utf-16-be":
            result = run("--files-from=-", input=f"\ufeff{RAW}\r\n".encode(encoding))
            self.assertEqual(result.returncode, 2)
            self.assertIn(b"UTF-16", result.stderr)

    def test_a_list_that_cannot_be_read_is_trouble(self):
        for name in ("missing", "."):
            result = run("--files-from", name, "--write-list", self.list, RAW)
            self.assertEqual((result.returncode, self.list.exists()), (2, False))
            self.assertIn(b"cannot read the list", result.stderr)


class WriteList(InFolder):
    def test_it_has_the_accepted_files_whatever_the_status(self):
        for options, listed in ([], [RAW, WARNED]), (["--strict"], [RAW]):
            result = run(*options, "--write-list", self.list, RAW, CUT, WARNED)
            self.assertEqual(result.returncode, 1)
            self.assertEqual(self.list.read_text(), "".join(f"{path}\n" for path in listed))

    def test_what_it_cannot_name_is_refused(self):
        self.copy(RAW, "a\nforged", "b ", "c\r", "d")
        result = run("--write-list", self.list, ".", "-", input=RAW.read_bytes())
        self.assertEqual((result.returncode, self.list.read_text()), (1, "./d\n"))
        self.assertEqual([line.split(b"'")[1] for line in result.stderr.splitlines()],
                         [rb"./a\x0aforged", b"./b ", rb"./c\x0d", b"-"])
        self.assertEqual(run("--allow-refused", 3, "--write-list", self.list, ".").returncode, 0)

    def test_it_may_lie_among_the_profiles(self):
        self.copy(RAW, "a")
        for _ in range(2):
            self.assertEqual(paths("--write-list", "good.txt", "."), ["./a"])
        self.assertEqual(sorted(os.listdir()), ["a", "good.txt"])

    def test_a_file_is_listed_once_however_it_is_reached(self):
        self.copy(RAW, "a")
        self.link("a", "b")
        os.link("a", "c")
        self.assertEqual(run("--write-list", "-", "a", ".", "a").stdout, b"a\n")

    def test_a_signal_leaves_no_temporary_file(self):
        for arguments in (["--write-list", "out", RAW], ["convert", RAW, "-o", "out"]):
            result = run("--sandbox=off", *arguments, **intruding(INTRUDER_SIGNAL="1"))
            self.assertEqual((result.returncode, os.listdir()), (-signal.SIGTERM, ["out"]))

    def test_a_default_acl_decides_who_may_read_it(self):
        owner, group, others, anyone = 1, 4, 32, 2**32 - 1
        os.setxattr(".", "system.posix_acl_default", struct.pack(
            "<I" + "HHI" * 3, 2, owner, 6, anyone, group, 6, anyone, others, 0, anyone))
        run("--write-list", self.list, RAW, umask=0o077)
        self.assertEqual(self.list.stat().st_mode & 0o777, 0o660)

    def test_on_standard_output_it_is_alone(self):
        for name in ("-", "/dev/stdout"):
            result = run("--write-list", name, RAW, CUT)
            self.assertEqual(result.stdout, f"{RAW}\n".encode())
            self.assertIn(b"file.truncated", result.stderr)

    def test_it_needs_no_temporary_folder(self):
        run("--mergeable", "--write-list", self.list, RAW, env={"TMPDIR": "missing"})
        self.assertEqual(self.list.read_text(), f"{RAW}\n")

    def test_a_failure_leaves_the_old_list_and_nothing_else(self):
        self.list.write_text("old")
        reader, closed_pipe = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, closed_pipe)
        with open("/dev/full", "wb") as full:
            for status, message, options in [
                    (2, b"File too large", capped(resource.RLIMIT_FSIZE, 10)),
                    (2, b"No space left", {"stdout": full}),
                    (2, b"Bad file descriptor", {"preexec_fn": lambda: os.close(1)}),
                    (2, b"Broken pipe", {"stdout": closed_pipe, "restore_signals": False}),
                    (-signal.SIGPIPE, b"", {"stdout": closed_pipe})]:
                for arguments in ([RAW], ["--mergeable", *[RAW] * 300]):
                    with self.subTest(message, count=len(arguments)):
                        result = run("--write-list", self.list, *arguments, **options)
                        self.assertEqual(result.returncode, status)
                        self.assertEqual(result.stderr.count(b"\n"), int(status == 2))
                        self.assertIn(message, result.stderr)
                        self.assertEqual((os.listdir(), self.list.read_text()),
                                         (["good.txt"], "old"))


class Mergeable(InFolder):
    def causes(self, *arguments, **options):
        return [" ".join(rules(report)) for report in reports("--mergeable", *arguments, **options)]

    def test_the_majority_decides_wherever_it_stands(self):
        self.assertEqual(self.causes(COVERAGE, RAW, CUT, RAW),
                         ["merge.kind", "", "file.truncated", ""])
        self.assertEqual(self.causes(RAW, COVERAGE, COVERAGE), ["merge.kind", "", ""])
        self.assertEqual(self.causes(COVERAGE, RAW), ["", "merge.kind"])

    def test_refused_files_have_no_vote(self):
        self.assertEqual(self.causes("--llvm", 22, OLD, OLD, COVERAGE)[2], "")

    def test_one_release_must_read_them_all(self):
        indexed = MADE / "llvm14-ir.profdata"
        self.assertEqual(self.causes(RAW, indexed, OLD, OLD), ["merge.version", "", "", ""])
        self.assertEqual(self.causes(COVERAGE, COVERAGE, RAW, indexed, MADE / "llvm22-ir.proftext"),
                         ["merge.kind", "merge.kind", "", "", ""])

    def test_files_that_nothing_merges_make_no_majority(self):
        elf = CASES / "merging.elf"
        self.assertEqual(self.causes(elf, elf, RAW), ["merge.family", "merge.family", ""])
        self.assertEqual(self.causes(elf), ["merge.family"])

    def test_standard_input_votes_and_is_judged(self):
        self.assertEqual(self.causes("-", COVERAGE, COVERAGE, input=NEVER_RAN.read_bytes()),
                         ["merge.kind", "", ""])
        self.assertEqual(self.causes(COVERAGE, RAW, "-", input=RAW.read_bytes()),
                         ["merge.kind", "", ""])

    def test_the_commonest_shape_of_a_function_decides(self):
        plain, mcdc = CASES / "merging.shard", CASES / "merging.shard-with-a-bitmap"
        self.assertEqual(self.causes(plain, mcdc, mcdc), ["merge.shape", "", ""])
        self.assertEqual(self.causes("-j2", plain, mcdc, plain), ["", "merge.shape", ""])
        self.assertEqual(self.causes(mcdc, plain), ["", "merge.shape"])
        self.assertEqual(self.causes(mcdc, mcdc, mcdc, plain, plain),
                         ["", "", "", "merge.shape", "merge.shape"])

    def test_an_overwritten_counter_is_left_out_unless_excused(self):
        self.assertEqual(self.causes(RAW, WARNED),
                         ["", "instr.counter-suspicious merge.suspect-counts"])
        self.assertEqual(self.causes("--ignore", "instr.counter-suspicious", RAW, WARNED), ["", ""])

    def test_the_list_and_the_status_follow(self):
        self.copy(RAW, "a", "b")
        result = run("--mergeable", "-q", "--write-list", self.list, COVERAGE, "a", "b")
        self.assertEqual((result.returncode, self.list.read_text()), (1, "a\nb\n"))
        self.assertTrue(result.stdout.startswith(f"incompatible  {COVERAGE}".encode()))


@only_if(not SANITIZED)  # a sanitizer needs more memory than these allow
class Memory(InFolder):
    def test_100000_files(self):
        os.mkdir("in")
        for number in range(100000):
            with open(f"in/{number}.profraw", "wb") as file:
                file.write(b":ir\nf\n7\n1\n5\n")
        # The set of listed files takes 6 MB while it grows, the sorted names 3, the votes 2,
        # the ledger 1, a stack 4, and the results that wait for their turn up to 8.
        result = run("-j2", "--mergeable", "--write-list", self.list, "in",
                     **capped(resource.RLIMIT_DATA, 24 << 20))
        self.assertEqual((result.returncode, result.stderr), (0, b""))
        self.assertEqual(len(self.list.read_bytes().splitlines()), 100000)

    def test_large_files_take_turns(self):
        large("large", RAW.read_bytes(), 260 << 20)
        found = verdicts("-j4", "large", RAW, "large", **capped(resource.RLIMIT_DATA, 300 << 20))
        self.assertEqual(found, ["valid"] * 3)

    def test_so_do_files_that_inflate(self):
        bomb = SOURCE / "regress/accidents/inflate-250M.afdo"
        found = verdicts("-j8", *[bomb] * 8, **capped(resource.RLIMIT_DATA, 500 << 20))
        self.assertEqual(found, ["valid"] * 8)

    def test_what_the_machine_lacks_is_no_fault_of_the_file(self):
        large("large", RAW.read_bytes(), 2 << 30)
        for path, limit in [("large", capped(resource.RLIMIT_AS, 1 << 30)),
                            (SOURCE / "regress/accidents/inflate-250M.afdo",
                             capped(resource.RLIMIT_DATA, 100 << 20))]:
            self.assertEqual(list(map(rules, reports(path, RAW, **limit))),
                             [["system.resources"], []])
            self.assertEqual(run("--allow-refused", "100%", path, RAW, **limit).returncode, 2)

    def test_a_large_file_that_is_no_profile_is_not_read_whole(self):
        large("film", b"\0\0\0\x18ftypmp42", 900 << 20)
        report, = reports("film", **capped(resource.RLIMIT_AS, 200 << 20))
        self.assertEqual(rules(report), ["file.unrecognized"])


if __name__ == "__main__":
    main()
