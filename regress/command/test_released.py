"""What users built on or stored with a release keeps working. See regress/compatibility."""
import subprocess

import cbor2
from command import BUILD, CASES, RAW, SOURCE, TestCase, content, main, only_if, run

RELEASED = SOURCE / "regress/compatibility"
LIBRARY = BUILD / "libprofcheck.so.1"


def without_prose(report):
    for finding in report["findings"]:
        del finding["message"], finding["hint"]
    return report


class Library(TestCase):
    @only_if(LIBRARY.exists())  # a sanitized build makes none
    def test_a_program_of_the_first_manual_compiles_and_runs(self):
        client, stale = self.folder / "client", self.folder / "stale.txt"
        stale.write_text("main:9:1\n 1: 9\n !CFGChecksum: 1\n")
        subprocess.run(["cc", "-Werror", f"-I{SOURCE}/include", RELEASED / "client.c", LIBRARY,
                        "-o", client], check=True)
        done = subprocess.run([client, RAW, SOURCE / "corpus/memprof/made/llvm22-v4.profdata",
                               CASES / "merging.elf", stale],
                              env={"LD_LIBRARY_PATH": BUILD}, capture_output=True, text=True)
        self.assertEqual(done.stdout, (RELEASED / "client.txt").read_text())


class Command(TestCase):
    def test_rules_keep_their_ids_and_verdicts(self):
        today = {tuple(line.split()[:2]) for line in run("explain").stdout.decode().splitlines()}
        then = {tuple(line.split()) for line in (RELEASED / "rules.txt").read_text().splitlines()}
        self.assertEqual(then - today, set())

    def test_options_are_still_known(self):
        for option in (RELEASED / "options.txt").read_text().split():
            self.assertNotIn(b"unknown option", run(f"--{option}", "x").stderr, option)

    def test_reports_keep_every_key_and_value(self):
        stored = sorted(RELEASED.glob("stored*/*.report.cbor"))
        self.assertGreater(len(stored), 33)
        for path in stored:
            then = without_prose(cbor2.loads(path.read_bytes()))
            today = without_prose(cbor2.loads(
                run("info", "--format", "cbor", then["path"], cwd=path.parent).stdout))
            self.assertLessEqual(then.pop("totals").items(), today["totals"].items(), path)
            self.assertLessEqual(set(then.pop("traits")), set(today["traits"]), path)
            # A later release may warn of more.
            today["findings"] = [finding for finding in today["findings"]
                                 if finding["severity"] != "warning" or finding in then["findings"]]
            self.assertEqual({key: today.get(key) for key in then}, then)

    def test_dumps_open_with_the_same_content(self):
        stored = sorted(RELEASED.glob("stored*/*.dump.cbor"))
        self.assertGreater(len(stored), 31)
        for path in stored:
            with self.subTest(path.relative_to(RELEASED)):
                then = cbor2.loads(path.read_bytes())["content"]
                self.assertEqual(content(path.parent / path.name[:-len(".dump.cbor")]), then)
                if then["family"] not in ("probe", "records"):
                    run("convert", path, "-o", self.folder / "profile", check=True)
                    self.assertEqual(content(self.folder / "profile"), then)


if __name__ == "__main__":
    main()
