"""Graphs with a clock, and files that are looped. Only counts and bytes are checked, and no duration."""

import json
import signal
import subprocess

import numpy as np
import pytest
import soundfile
from harness import queue, random_items, toml, use

RATE = 48_000


def chain(danbi, kernels, header="", **params):
    """Saves kernels that follow each other, given as a dict of their tables by name."""
    names = list(kernels)
    text = f"format = 2\n{header}\n[params]\n" + "".join(f"{k} = {toml(v)}\n" for k, v in params.items())
    text += "".join(kernels.values()) + "".join(
        queue(f"{a}.out", f"{b}.in") for a, b in zip(names, names[1:])
    )
    (danbi.folder / "graph.danbi").write_text(text)
    return danbi.graph_file("graph.danbi")


def stats_of(danbi):
    return json.loads((danbi.folder / "stats.json").read_text())


def paced(danbi, header=""):
    kernels = {
        "ramp": use("ramp", "flow.ramp", "f32", count="$count"),
        "keep": use("keep", "flow.keep", "f32", one_in=4),
        "pace": use("pace", "flow.throttle", "f32", rate="$rate"),
        "write": use("write", "io.write", "f32"),
    }
    return chain(danbi, kernels, header, count=-1, rate=float(RATE))


def stop_after(danbi, program, size, *flags, stdin=b""):
    """Stops the run once it has printed `size` bytes, and gives all that it printed and its statistics."""
    words = [*map(str, program.command), "--stats", "stats.json", *flags]
    pipes = {name: subprocess.PIPE for name in ("stdin", "stdout", "stderr")}
    with subprocess.Popen(words, cwd=danbi.folder, env=danbi.environment, **pipes) as process:
        process.stdin.write(stdin)
        process.stdin.close()
        output = process.stdout.read(size)
        process.send_signal(signal.SIGINT)
        output += process.stdout.read()
        errors = process.stderr.read().decode()
    assert process.returncode == 130 and "warning" not in errors, errors
    return output, stats_of(danbi), errors


@pytest.mark.parametrize(
    ("header", "flags", "rate", "latency", "capacities"),
    [
        ("", [], RATE, 0.05, [2400, 600, 600]),
        ("latency = 0.005", [], RATE, 0.005, [240, 60, 60]),
        ("latency = 0.005", ["--latency", "0.1"], RATE, 0.1, [4800, 1200, 1200]),
        ("", [], 100, 0.05, [6, 1, 1]),
    ],
)
def test_queues_share_the_latency_and_stop_loses_nothing(danbi, header, flags, rate, latency, capacities):
    flags = [*flags, "--param", f"rate={rate}"]
    output, stats, errors = stop_after(danbi, paced(danbi, header), 4 * (rate // 10), *flags)
    items = np.frombuffer(output, "f4")
    assert np.array_equal(items, 4 * np.arange(len(items)))
    assert [each["capacity"] for each in stats["queues"]] == capacities
    assert stats["queues"][0]["left"] < 4
    assert stats["latency"] == latency and stats["real_time_share"] > 0
    assert "of real time, at a latency of" in errors and "dropped:    none" in errors


def test_a_new_rate_ends_a_long_wait_and_resizes_the_queues(danbi):
    words = [*map(str, paced(danbi).command), "--stats", "stats.json", "--listen", "socket"]
    words += ["--param", "rate=0.001", "--param", "count=40000"]
    with subprocess.Popen(words, cwd=danbi.folder, env=danbi.environment, stdout=subprocess.PIPE) as process:
        output = process.stdout.read(4)
        danbi.succeed([danbi.program, "set", "socket", "rate=80000"])
        output += process.stdout.read()
    assert process.returncode == 0
    assert np.array_equal(np.frombuffer(output, "f4"), np.arange(0, 40_000, 4))
    assert [each["capacity"] for each in stats_of(danbi)["queues"]] == [4000, 1000, 1000]


def test_a_graph_that_settles_late_is_sized_by_its_header(danbi):
    soundfile.write(danbi.folder / "in.wav", np.zeros((8000, 2)), 8000)
    kernels = {
        "read": use("read", "io.read_audio", "f32"),
        "pace": use("pace", "flow.throttle", "f32"),
        "write": use("write", "io.write", "f32"),
    }
    _, stats, _ = stop_after(
        danbi, chain(danbi, kernels), 4 * 2000, stdin=(danbi.folder / "in.wav").read_bytes()
    )
    assert [each["capacity"] for each in stats["queues"]] == [300, 300]


@pytest.mark.parametrize("value", ["0", "-1", "nan", "inf", "soon"])
def test_a_latency_must_be_a_time(danbi, value):
    result = paced(danbi).attempt(f"--latency={value}")
    assert result.returncode == 2 and "--latency takes a number of seconds above 0" in result.stderr


DEVICE = """
#include "device.gen.h"

danbi_status device_fire(const device_kernel *k)
{
    danbi_count_dropped(k, 1200);
    danbi_count_filled(k, 1);
    return DANBI_DONE;
}
"""


def test_a_drop_is_reported_in_every_way(danbi):
    (danbi.folder / "device.c").write_text(DEVICE)
    device = '[[kernel]]\nname = "device"\nsource = "device.c"\nclock = true\n'
    device += 'outputs = [{ name = "out", type = "f32" }]\n'
    program = chain(danbi, {"device": device, "write": use("write", "io.write", "f32")})
    quiet = program.attempt("--quiet", "--strict")
    assert quiet.returncode == 0 and "warning" in quiet.stderr and "dropped 1,200 items" in quiet.stderr
    errors = program.attempt("--stats", "stats.json", "--latency", "0.02").stderr
    assert "dropped:    1,200 items in device\n  filled:     1 item in device" in errors
    lossy, other = stats_of(danbi)["kernels"]
    assert (lossy["dropped"], lossy["filled"]) == (1200, 1) and not {"dropped", "filled"} & set(other)
    assert b"device: dropped 1,200 items, filled 1 item" in danbi.command("runs", "show").stdout
    compared = danbi.command("runs", "compare").stdout.decode().split()
    assert compared[compared.index("latency") :][:3] == ["latency", "0.05", "0.02"]
    assert compared[compared.index("dropped") :][:3] == ["dropped", "1200", "1200"]


def looping(danbi, reader, **given):
    """The reader's items meet a finite stream, so the run ends by itself, and must not warn of the rest."""
    params = {name: f"${name}" for name in given}
    text = "format = 2\n[params]\ninput = 'in'\ncount = 1\n" + "".join(
        f"{k} = {v}\n" for k, v in given.items()
    )
    text += use("read", f"io.{reader}", "f32", path="$input", loop=True, **params)
    text += use("zeros", "flow.constant", "f32", value=0, count="$count") + use("add", "math.add", "f32")
    text += use("write", "io.write", "f32")
    text += queue("read.out", "add.in0") + queue("zeros.out", "add.in1") + queue("add.out", "write.in")
    (danbi.folder / "graph.danbi").write_text(text)
    return danbi.graph_file("graph.danbi")


def check_laps(program, items, count=None, warning=None, **params):
    count = count or 3 * len(items) + 1
    for workers in (1, 3):
        result = program.attempt("--stats", "stats.json", workers=workers, count=count, **params)
        assert result.returncode == 0 and result.stderr.count("warning") == bool(warning), result.stderr
        assert (warning or "") in result.stderr
        assert result.stdout == np.resize(items.astype("f4"), count).tobytes()
        assert stats_of(program.danbi)["progress"] == 1


@pytest.mark.parametrize("reader", ["read", "read_at"])
def test_raw_files_loop_in_whole_frames(danbi, reader):
    program = looping(danbi, reader, channels=0)
    for length in (1, 7, 70_001, 300_001):  # The last is read on many workers.
        items = random_items("f32", length)
        items.tofile(danbi.folder / "in")
        check_laps(program, items, max(100_000, 3 * length))
        if length > 1:
            check_laps(program, items[:-1], warning="partial frame (1 of 2 items)", channels=2)
    (danbi.folder / "in").write_bytes(items[:5].tobytes() + b"x")
    check_laps(program, items[:5], warning="partial item")


def write_sigmf(danbi, items):
    (danbi.folder / "in.sigmf-data").write_bytes(items.tobytes())
    captures = [{"core:sample_start": start} for start in ((0, 100) if len(items) else (0,))]
    meta = {"global": {"core:datatype": "rf32_le", "core:version": "1.0.0"}, "captures": captures}
    (danbi.folder / "in.sigmf-meta").write_text(json.dumps(meta | {"annotations": []}))


def test_sigmf_recordings_and_their_captures_loop(danbi):
    items = random_items("f32", 100_001)
    write_sigmf(danbi, items)
    program = looping(danbi, "read_sigmf", capture=0)
    for capture, wanted in enumerate((items, items[:100], items[100:])):
        check_laps(program, wanted, capture=capture)


def test_arrays_loop(danbi):
    program = looping(danbi, "read_npy", channels=0)
    items = random_items("f32", 40_002).reshape(-1, 2)
    with (danbi.folder / "in").open("wb") as file:
        np.save(file, items[:7])
        np.save(file, np.asfortranarray(items[7:]))
    check_laps(program, items.ravel())
    np.save(danbi.folder / "odd.npy", items.ravel()[:5])
    result = program.attempt(input="odd.npy", channels=2, count=100)
    assert result.returncode == 1 and "5 numbers are no whole frames of 2" in result.stderr


@pytest.mark.parametrize("extension", ["wav", "flac", "ogg", "mp3", "au"])
def test_sounds_loop_without_a_gap(danbi, extension):
    name = f"in.{extension}"
    soundfile.write(danbi.folder / name, np.sin(np.arange(9001)[:, None] * [0.05, 0.13]) / 2, RATE)
    program = looping(danbi, "read_audio")
    lap = np.frombuffer(program.run(input=name, count=2 * 9001), "f4")
    assert np.allclose(lap, soundfile.read(danbi.folder / name)[0].ravel(), atol=1e-4)
    check_laps(program, lap, input=name)


@pytest.mark.parametrize("reader", ["read", "read_at", "read_npy", "read_audio", "read_sigmf"])
def test_an_empty_file_ends_its_loop_and_a_pipe_is_refused(danbi, reader):
    (danbi.folder / "in").write_bytes(b"")
    np.save(danbi.folder / "in.npy", np.zeros(0))
    soundfile.write(danbi.folder / "in.wav", np.zeros(0), RATE)
    write_sigmf(danbi, np.zeros(0))
    given = {"read_sigmf": {"capture": 0}, "read_audio": {}}.get(reader, {"channels": 0})
    program = looping(danbi, reader, **given)
    name = {"read_npy": "in.npy", "read_audio": "in.wav", "read_sigmf": "in.sigmf-data"}.get(reader, "in")
    result = program.attempt(input=name)
    assert (result.returncode, result.stdout) == (0, b"") and "has nothing to loop" in result.stderr

    (danbi.folder / name).unlink()
    (danbi.folder / name).symlink_to("/dev/stdin")
    result = program.attempt(input=name, stdin=b"1234")
    assert result.returncode == 1 and "regular file" in result.stderr
