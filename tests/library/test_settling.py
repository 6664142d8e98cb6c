"""Runs whose kernels wait for the header of a pipe, and users' kernels with padding."""

import io
import json
import os
import signal
import socket
import subprocess
import wave

import numpy as np
import pytest
from harness import BUILD, HANG_SECONDS, queue, use

HAS_MPI = (BUILD / "lib/libdanbi_runtime_mpi.a").exists()
RANKS = [1, pytest.param(2, marks=pytest.mark.skipif(not HAS_MPI, reason="built without MPI"))]
OLD = b"the old output"

# A file's silence meets the pipe's sound on the last rank, and `side` needs neither.
GRAPH = (
    "format = 2\n"
    + use("read", "io.read_audio", "f32", path="sound.wav")
    + use("quiet", "io.read_audio", "f32", path="silence.wav")
    + use("sum", "math.add", "f32")
    + "RANK"
    + use("write", "io.write_audio", "f32", path="out.wav")
    + use("ramp", "flow.ramp", "u8", count=100)
    + use("side", "io.write", "u8", path="-")
    + queue("read.out", "sum.in0")
    + queue("quiet.out", "sum.in1")
    + queue("sum.out", "write.in")
    + queue("ramp.out", "side.in")
)


def sound(rate, step=1):
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, rate, 0, "NONE", ""))
        writer.writeframes((step * np.arange(1000, dtype="<i2")).tobytes())
    return file.getvalue()


@pytest.fixture
def waiting(danbi):
    """Starts the graph on a pipe with no writer, and returns once the other branch has done its work."""
    started = []

    def start(*flags, ranks=1):
        os.mkfifo(danbi.folder / "sound.wav")
        (danbi.folder / "silence.wav").write_bytes(sound(44_100, step=0))
        (danbi.folder / "out.wav").write_bytes(OLD)
        (danbi.folder / "graph.danbi").write_text(GRAPH.replace("RANK", "rank = 1\n" if ranks > 1 else ""))
        words = [danbi.program, "run", "graph.danbi", "--stats", "stats.json", "--ranks", str(ranks), *flags]
        pipe = subprocess.PIPE
        started.append(
            subprocess.Popen(words, cwd=danbi.folder, env=danbi.environment, stdout=pipe, stderr=pipe)
        )
        assert started[0].stdout.read(100) == bytes(range(100))
        return started[0]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def ending(process):
    errors = process.communicate(timeout=HANG_SECONDS)[1].decode()
    return process.returncode, errors


def queue_to(stats, port):
    return next(each for each in stats["queues"] if each["to"] == port)


@pytest.mark.parametrize("ranks", RANKS)
def test_other_branches_run_until_the_header_comes(danbi, waiting, ranks):
    process = waiting("--quiet", ranks=ranks)
    (danbi.folder / "sound.wav").write_bytes(sound(44_100))
    assert ending(process) == (0, "")
    with wave.open(str(danbi.folder / "out.wav")) as result:
        assert (result.getframerate(), result.readframes(2000)) == (44_100, sound(44_100)[-2000:])
    written = queue_to(json.loads((danbi.folder / "stats.json").read_text()), "write.in")
    assert (written["sample_rate"], written["channels"], "undescribed" in written) == (44_100, 1, False)


@pytest.mark.parametrize("ranks", RANKS)
def test_a_header_that_contradicts_the_graph_leaves_old_files_whole(danbi, waiting, ranks):
    process = waiting("--quiet", ranks=ranks)
    (danbi.folder / "sound.wav").write_bytes(sound(48_000))
    status, errors = ending(process)
    assert (status, errors.count("error: 'sum'")) == (2, 1), errors
    assert "48 kHz" in errors
    assert (danbi.folder / "out.wav").read_bytes() == OLD


def test_a_waiting_run_names_its_pipe_and_can_be_watched_and_stopped(danbi, waiting, monkeypatch):
    process = waiting("--listen", "socket")
    note = next(line for line in process.stderr if line.startswith(b"waiting"))
    assert b"'read'" in note
    assert b"sound.wav" in note

    monkeypatch.chdir(danbi.folder)
    with socket.socket(socket.AF_UNIX) as viewer:
        viewer.connect("socket")
        viewer.sendall(b"pause\nstep firing sum\n")
        pauses = (message for message in map(json.loads, viewer.makefile()) if message["type"] == "paused")
        assert queue_to(next(pauses), "sum.in0")["undescribed"]
        assert next(pauses)["message"] == "'sum' waits for read.out to be described"
        process.send_signal(signal.SIGINT)
        status, errors = ending(process)
    assert (status, "warning" in errors, "error" in errors) == (130, False, False), errors
    assert (danbi.folder / "out.wav").read_bytes() == OLD


def test_a_users_kernel_pads_and_steps_by_the_channels_of_its_input(danbi):
    (danbi.folder / "slope.c").write_text("""#include "slope.gen.h"
        danbi_status slope_fire(const slope_kernel *k, size_t n)
        {
            const size_t channels = danbi_signal_of(k, in)->channels;
            for (size_t i = 0; i < n; ++i)
                k->out[i] = k->in[i + channels] - k->in[i];
            return DANBI_OK;
        }""")
    (danbi.folder / "graph.danbi").write_text(
        "format = 2\n"
        + use("read", "io.read_audio", "f32", path="-")
        + """[[kernel]]
        name = "slope"
        parallel = true
        inputs = [{ name = "in", type = "f32", pop = 1, peek = "$(in.channels + 1)", pad_before = "$(in.channels)" }]
        outputs = [{ name = "out", type = "f32", push = 1 }]
        """
        + use("write", "io.write", "f32", path="-")
        + queue("read.out", "slope.in")
        + queue("slope.out", "write.in")
    )
    frames = np.random.default_rng(1).integers(-1000, 1000, (5000, 3), dtype="<i2")
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((3, 2, 8000, 0, "NONE", ""))
        writer.writeframes(frames.tobytes())
    result = np.frombuffer(danbi.graph_file("graph.danbi").run(stdin=file.getvalue()), "<f4")
    assert np.array_equal(result * 32768, np.diff(frames, axis=0, prepend=0).ravel())
