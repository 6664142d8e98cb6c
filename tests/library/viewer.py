"""Starts a run that listens on a socket, and speaks its protocol."""

import contextlib
import json
import socket
import subprocess
import time

from harness import HANG_SECONDS


class Viewer:
    def __init__(self, path):
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.settimeout(HANG_SECONDS)
        self.socket.connect(str(path))
        self.lines = self.socket.makefile("rb")
        self.hello = self.next("hello")
        self.values = {param["name"]: param.get("value") for param in self.hello["params"]}

    def next(self, *types):
        return next(message for message in map(json.loads, self.lines) if message["type"] in types)

    def send(self, line):
        self.socket.sendall(line.encode() + b"\n")

    def set(self, assignments):
        """Gives the values that have changed, or the reason for a refusal."""
        self.send(f"set {assignments}")
        answer = self.next("changed", "refused")
        if answer["type"] == "refused":
            assert answer["command"] == "set"
            return answer["message"]
        assert answer["answer"]
        return {each["name"]: each["value"] for each in answer["values"]}

    def finish(self):
        self.send("resume")
        return self.next("end")


@contextlib.contextmanager
def listening(program, *flags, status=0):
    folder = program.danbi.folder
    words = [*program.command, "--listen", "run.sock", "--quiet", *flags]
    with subprocess.Popen(
        list(map(str, words)), cwd=folder, env=program.danbi.environment, stdin=subprocess.DEVNULL
    ) as process:
        try:
            while not can_connect(folder / "run.sock"):
                assert process.poll() is None
                time.sleep(0.01)
            yield process
            assert process.wait(HANG_SECONDS) == status
        finally:
            process.kill()


def can_connect(path):
    """Connects as `danbi set` does, which does not end a pause."""
    with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as link:
        link.connect(str(path))
        link.sendall(b"set\n")
        return any(b'"changed"' in line for line in link.makefile("rb"))
    return False


@contextlib.contextmanager
def paused(program, *flags):
    with listening(program, "--paused", *flags):
        viewer = Viewer(program.danbi.folder / "run.sock")
        viewer.next("paused")
        yield viewer
