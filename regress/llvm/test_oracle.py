"""The oracles refuse what LLVM refuses, and each known disagreement is real and documented.

That they agree with us on the corpus and the cases is the test replay_llvm-reads.
"""
import os
import re
import signal
import subprocess
import unittest

import cbor2
from command import BUILD, CASES, SOURCE, TestCase, main
from oracle import Oracle, frame

ORACLES = sorted(BUILD.glob("bin/oracle-*"))
FINDS = SOURCE / "regress" / "fuzzed"
# These are with oracles that only ci/releases builds, and so it replays them.
WITH_OTHER_RELEASES = ("last-binary-ids", "no-zlib", "assertion", "empty-value-block")
SOUND = SOURCE / "corpus/instr/made/llvm22-ir.profraw"


def ask(task, data):
    with Oracle(BUILD / "bin" / "oracle-22") as oracle:
        return oracle.ask(task, data)


def replay(target, *paths, oracles=ORACLES):
    return subprocess.run(
        [BUILD / "bin" / f"fuzz-{target}", *paths], capture_output=True, text=True, timeout=60,
        env={**os.environ, "PROFCHECK_ORACLES": ":".join(map(str, oracles))})


@unittest.skipUnless(ORACLES, "needs the oracles, and so LLVM 22")
class Oracles(TestCase):
    def assert_refused(self, task, *names, says=b""):
        for name in names:
            with self.subTest(name):
                self.assertIn(says, ask(task, (CASES / name).read_bytes())["error"])

    def test_llvm_refuses_what_we_say_it_refuses(self):
        self.assert_refused(
            "read-instr", "instr_raw.cut-in-values", "instr_raw.values-missing",
            "instr_raw.counter-too-large", "instr_raw.sign-extended-delta",
            "instr_raw.misaligned-profile", "instr_text.accent-in-byte-8", "instr_text.bitmap-256",
            "instr_text.byte-order-mark")
        self.assert_refused("read-sample", *(f"sample_{name}" for name in (
            "text.spaces-first", "text.indented-comment-first", "text.tab",
            "text.space-after-count", "text.number-as-inlinee", "text.inlinee-line",
            "text.unnamed-target", "text.vtable-twice", "text.sum-of-lines", "text.sum-of-targets",
            "text.sum-of-totals", "text.flat-inlinee", "text.sample-after-metadata", "raw.line",
            "raw.compact", "ext.context-line", "ext.vtable-line", "ext.names-last",
            "ext.contexts-lost", "ext.contexts-as-names", "ext.unknown-not-inflating",
            "ext.version-104", "gcov.stamp", "gcov.version-1", "gcov.string-of-no-words")))

    def test_lookups_find_what_iteration_misses(self):
        self.assert_refused("read-instr", "memprof_section.dangling-call-stack", says=b"lookup")
        self.assert_refused("read-instr", "instr_indexed.wrong-bucket", says=b"lookup")
        self.assert_refused("read-sample", "sample_ext.offset-missing", says=b"lookup")

    def test_the_oracle_dies_where_the_compiler_does(self):
        answer = ask("read-instr", (CASES / "instr_indexed.last-cutoff").read_bytes())
        self.assertEqual(list(answer), ["signal"])

    def stand_in(self, script):
        path = self.folder / "oracle-22"
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return [path]

    def test_the_death_of_an_oracle_is_a_fault(self):
        for death, says in ((signal.SIGSEGV, "it crashes"), (signal.SIGPROF, "it hangs")):
            done = replay("llvm-reads", SOUND, oracles=self.stand_in(f"kill -{death.value} $$"))
            self.assertIn(f"LLVM 22 does not read as we do (instr-raw): {says}", done.stderr)
            self.assertNotEqual(done.returncode, 0)

    def test_a_dead_oracle_is_started_again(self):
        """A writer that dies has written nothing, which is no fault of ours."""
        starts = self.folder / "starts"
        done = replay("llvm-writes", SOUND, SOUND, SOUND,
                      oracles=self.stand_in(f"echo >>'{starts}'"))
        self.assertEqual((done.returncode, starts.read_text()), (0, "\n" * 3))

    def test_other_content_is_a_fault(self):
        answer = ask("read-instr", SOUND.read_bytes())
        answer["answer"]["functions"][1]["counters"][0] += 1
        (self.folder / "answer").write_bytes(frame(cbor2.dumps(answer)))
        oracles = self.stand_in(f"cat '{self.folder}/answer'; cat >/dev/null")
        self.assertIn("/functions[1]/counters[0]: ",
                      replay("llvm-reads", SOUND, oracles=oracles).stderr)

    def test_known_disagreements(self):
        table = (SOURCE / "fuzz/properties/disagreements.c").read_text()
        names = re.findall(r'^    \{"([a-z-]+)", ', table, re.MULTILINE)
        self.assertGreater(len(names), 0)
        for name in names:
            with self.subTest(name):
                self.assertIn(f"| `{name}` |", (SOURCE / "docs/fuzzing.md").read_text())
                [path] = FINDS.glob(f"*-known-{name}")
                if name in WITH_OTHER_RELEASES:
                    continue
                if len(ORACLES) < 3:
                    self.skipTest("it may be with an older release")
                done = replay(path.name.split("-known-")[0], path)
                self.assertIn(f"known disagreement: {name}\n", done.stderr)
                self.assertEqual(done.returncode, 0)


if __name__ == "__main__":
    main()
