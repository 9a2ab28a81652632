"""Asks the oracle how LLVM 22 decodes a file."""
import subprocess

import cbor2
from command import BUILD, TestCase


def frame(data):
    return len(data).to_bytes(8, "little") + data


class OracleTestCase(TestCase):
    def setUp(self):
        super().setUp()
        self.worker = self.enterContext(subprocess.Popen(
            [BUILD / "bin" / "oracle"], stdin=subprocess.PIPE, stdout=subprocess.PIPE))

    def ask(self, family, data):
        self.worker.stdin.write(frame(family.encode()) + frame(data))
        self.worker.stdin.flush()
        size = int.from_bytes(self.worker.stdout.read(8), "little")
        return cbor2.loads(self.worker.stdout.read(size))
