"""Runs that a test talks to, and the servers, radios and ports that it makes for them."""

import contextlib
import json
import signal
import socket
import subprocess
import time
from pathlib import Path

import numpy as np
from harness import BUILD, DTYPES, queue, use

HANG_SECONDS = 120


def until(holds, process=None):
    """Waits for something that must come about, however busy the machine is."""
    deadline = time.monotonic() + HANG_SECONDS
    while not holds():
        assert time.monotonic() < deadline, "it never happened"
        if process and process.poll() is not None:
            assert holds(), f"the process has ended with {process.returncode}"
        time.sleep(0.005)


def graph_of(danbi, name, *kernels, **params):
    """A chain of `(name, use, type, params)`. Each keyword is a parameter of the graph, with its default."""
    text = "format = 2\n[params]\n" + "".join(
        f"{key} = {json.dumps(value)}\n" for key, value in params.items()
    )
    text += "".join(use(each, kernel, item_type, **values) for each, kernel, item_type, values in kernels)
    text += "".join(queue(f"{a[0]}.out", f"{b[0]}.in") for a, b in zip(kernels, kernels[1:]))
    (danbi.folder / f"{name}.danbi").write_text(text)
    return danbi.graph_file(f"{name}.danbi")


def settable(danbi, name, kernel, item_type, before=(), after=(), **params):
    """A chain around the kernel `tested`, each of whose `params` is a parameter of the graph."""
    tested = ("tested", kernel, item_type, {key: f"${key}" for key in params})
    return graph_of(danbi, name, *before, tested, *after, **params)


def source(danbi, kernel, item_type, **params):
    """The kernel before standard output."""
    return settable(
        danbi, "source", kernel, item_type, after=[("write", "io.write", item_type or "cf32", {})], **params
    )


def sink(danbi, kernel, item_type, stream=None, **params):
    """The kernel after standard input, which `stream` describes."""
    return settable(
        danbi,
        "sink",
        kernel,
        item_type,
        before=[("read", "io.read", item_type or "cf32", stream or {})],
        **params,
    )


class Run:
    """A graph that runs meanwhile. Its standard output goes to a file, unless `stdout` is given."""

    def __init__(self, program, *flags, stdin=subprocess.DEVNULL, stdout=None, **params):
        danbi = program.danbi
        self.danbi = danbi
        self.base = danbi.folder / f"run{len(list(danbi.folder.glob('run*.err')))}"
        self.socket = self.base.with_suffix(".sock").name
        words = [*program.command, "--workers", 2, "--no-history", "--stats", self.base.with_suffix(".json")]
        words += ["--listen", self.socket, *flags]
        for name, value in params.items():
            words += ["--param", f"{name}={json.dumps(value) if isinstance(value, bool) else value}"]
        with contextlib.ExitStack() as files:
            if isinstance(stdin, np.ndarray):
                stdin.tofile(self.base.with_suffix(".in"))
                stdin = files.enter_context(self.base.with_suffix(".in").open("rb"))
            self.process = subprocess.Popen(
                [str(word) for word in words],
                cwd=danbi.folder,
                env=danbi.environment,
                stdin=stdin,
                stdout=stdout or files.enter_context(self.base.with_suffix(".out").open("wb")),
                stderr=files.enter_context(self.base.with_suffix(".err").open("wb")),
            )

    def __enter__(self):
        return self

    def __exit__(self, *fault):
        self.process.kill()
        self.process.wait()
        if fault[0]:
            print(self.messages)

    @property
    def messages(self):
        return self.base.with_suffix(".err").read_text()

    @property
    def stats(self):
        return json.loads(self.base.with_suffix(".json").read_text())

    def count(self, field, kernel="tested"):
        return next(each for each in self.stats["kernels"] if each["name"] == kernel).get(field, 0)

    def items(self, item_type):
        data, dtype = self.base.with_suffix(".out").read_bytes(), DTYPES[item_type]
        return np.frombuffer(data, dtype, len(data) // dtype.itemsize)

    def until(self, holds):
        until(holds, self.process)

    def until_it_says(self, words):
        self.until(lambda: words in self.messages)

    def until_written(self, size):
        self.until(lambda: self.base.with_suffix(".out").stat().st_size >= size)

    def set(self, *assignments):
        self.until((self.danbi.folder / self.socket).exists)
        return self.danbi.command("set", self.socket, *assignments)

    def finish(self, status=0):
        assert self.process.wait(HANG_SECONDS) == status
        return self

    def stop(self):
        """One Ctrl-C must do."""
        self.process.send_signal(signal.SIGINT)
        return self.finish(130)


def finished(program, status=0, **options):
    with Run(program, **options) as run:
        return run.finish(status)


def bound(kind=socket.SOCK_STREAM, host="127.0.0.1"):
    made = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, kind)
    made.bind((host, 0))
    made.settimeout(HANG_SECONDS)
    return made


def port_of(made):
    return made.getsockname()[1]


def free_port(kind=socket.SOCK_STREAM, host="127.0.0.1"):
    with bound(kind, host) as made:
        return port_of(made)


def listening(protocol, port):
    """The rows of the system's table for the sockets that listen at a port."""
    tables = [Path(f"/proc/net/{protocol}{version}") for version in ("", "6")]
    rows = [line.split() for table in tables if table.exists() for line in table.read_text().splitlines()]
    return [row for row in rows if row[1].endswith(f":{port:04X}") and row[3] in ("0A", "07")]


def has_ipv6():
    try:
        bound(host="::1").close()
    except OSError:
        return False
    return True


def plug_in_radio(danbi, **settings):
    """replay_radio.cpp lists the settings."""
    assert (BUILD / "tests/radios/libreplay_radio.so").exists(), "install libsoapysdr-dev, and build again"
    danbi.environment["SOAPY_SDR_PLUGIN_PATH"] = str(BUILD / "tests/radios")
    danbi.environment["REPLAY_RADIO"] = ",".join(f"{key}={value}" for key, value in settings.items())


class SoundServer:
    """A PulseAudio of the test's own. ALSA's device `card` leads to it too, and so has a real clock."""

    def __init__(self, danbi, folder):
        self.danbi = danbi
        self.log = folder / "log"
        with self.log.open("wb") as log:
            self.process = subprocess.Popen([Path(__file__).with_name("sound_server.sh"), folder], stderr=log)
        danbi.environment["PULSE_SERVER"] = f"unix:{folder}/socket"
        (folder / "alsa.conf").write_text(f'pcm.card {{ type pulse server "unix:{folder}/socket" }}\n')
        danbi.environment["ALSA_CONFIG_PATH"] = str(folder / "alsa.conf")

    def wait_until_ready(self):
        until(lambda: "startup complete" in self.log.read_text(), self.process)

    def control(self, *words):
        return self.danbi.succeed(["pactl", *words]).decode()

    def close(self):
        self.process.kill()
        self.process.wait()

    @contextlib.contextmanager
    def listener(self):
        """Gives a function that tells the stereo frames which `speakers` has played since."""
        path = self.danbi.folder / "heard.raw"
        words = [
            "parec",
            "--device=speakers.monitor",
            "--format=float32le",
            "--rate=48000",
            "--latency-msec=20",
        ]
        with (
            path.open("wb") as file,
            subprocess.Popen(words, stdout=file, env=self.danbi.environment) as process,
        ):
            try:
                until(lambda: path.stat().st_size > 0, process)
                yield lambda: np.fromfile(path, "<f4", path.stat().st_size // 8 * 2).reshape(-1, 2)
            finally:
                process.kill()
