"""Asks an oracle of fuzz/oracle/, whose main.cpp describes the protocol."""
import contextlib
import subprocess

import cbor2


def frame(data):
    return len(data).to_bytes(8, "little") + data


class Oracle:
    def __init__(self, path):
        self.path = path
        self.major = int(str(path).rsplit("-", 1)[1])
        self.process = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        process, self.process = self.process, None
        if process:
            process.communicate(timeout=60)
        return process

    def ask(self, task, data):
        """A map with its "answer", its "error", or the "signal" that it died of."""
        self.process = self.process or subprocess.Popen(
            [self.path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.write(frame(task.encode()) + frame(data))
            self.process.stdin.flush()
        length = int.from_bytes(self.process.stdout.read(8), "little")
        if length == 0:
            return {"signal": -self.stop().returncode}
        return cbor2.loads(self.process.stdout.read(length))
