"""numpy_graphs.py JOB ITEMS: times one job on arrays in memory, done by the package danbi or by its peer.

It prints the seconds to standard error, and fails on a wrong result. The first of two passes compiles.
"""

import os
import re
import statistics
import sys
import time
from pathlib import Path

import danbi
import numpy as np
from scipy import signal

RATE, OFFSET, STEP = 2_400_000, 300_000, 10
TAPS = signal.firwin(101, 100_000, fs=RATE).astype("f4")


def timed(job):
    start = time.perf_counter()
    result = job()
    return time.perf_counter() - start, result


def unchanged():
    return danbi.Graph().kernel("same", "math.scale", "f32").input("x", "same").output("y", "same")


def peak_bytes(process):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1]) << 10


def start(items):
    """The graph is a file, and the run is recorded, as by default."""
    x, graph = np.arange(items, dtype="f4"), Path(os.environ["XDG_DATA_HOME"], "unchanged.danbi")
    graph.parent.mkdir(parents=True, exist_ok=True)
    unchanged().save(graph)
    runs = [timed(lambda: danbi.run(graph, {"x": x})["y"]) for _ in range(22)]
    assert all(np.array_equal(y, x) for _, y in runs)
    return statistics.median(seconds for seconds, _ in runs[1:])


def passed(items, job):
    x = np.arange(items, dtype="u4").astype("f4")
    job(x)  # A virtual machine is ten times as slow on memory that nobody has touched yet.
    seconds, y = timed(lambda: job(x))
    assert np.array_equal(x, y)
    return seconds


def memory(items):
    """Prints the bytes that both processes took beyond the two arrays. What they share counts twice."""
    x = np.full(items, 1.5, "f4")
    before = peak_bytes("self")
    with danbi.start(unchanged()) as run:
        run.push("x", x)
        program = peak_bytes(run.pid)
        y = run.wait()["y"]
    print(peak_bytes("self") - before - y.nbytes + program)
    assert np.array_equal(x, y)
    return 0


def receive_in_danbi(x):
    graph = danbi.Graph().kernel("mix", "dsp.mixer", "cf32", params={"frequency": -OFFSET})
    graph.kernel("low", "dsp.fir", "cf32", params={"taps": TAPS, "decimation": STEP})
    graph.kernel("fm", "dsp.fm_demodulate", "cf32").chain("mix", "low", "fm")
    return danbi.run(graph.input("x", "mix", sample_rate=RATE).output("y", "fm"), {"x": x})["y"]


def receive_in_scipy(x):
    """It stays in single precision, takes the oscillator from a table, and computes only the outputs it keeps."""
    oscillator = np.exp(-2j * np.pi * OFFSET / RATE * np.arange(8000)).astype("c8")
    mixed = (x.reshape(-1, len(oscillator)) * oscillator).ravel()
    low = signal.upfirdn(TAPS, mixed, down=STEP)[: len(x) // STEP]
    return np.concatenate([np.zeros(1, "f4"), np.angle(low[1:] * low[:-1].conj())])


def received(items, job):
    """The station sends a tone of 300 Hz, whose period is 8,000 samples."""
    angle = 2 * np.pi * np.arange(8000) / 8000
    x = np.resize(np.exp(1j * (OFFSET / 300 * angle + 100 * np.sin(angle))).astype("c8"), items)
    job(x[:8000])
    seconds, y = timed(lambda: job(x))
    phase = 100 * np.sin(angle[::STEP] - 2 * np.pi * (len(TAPS) // 2) / 8000)
    assert (
        len(y) == items // STEP and np.abs(y.reshape(-1, 800)[1:] - (phase - np.roll(phase, 1))).max() < 1e-2
    )
    return seconds


JOBS = {
    "start": start,
    "memory": memory,
    "graph": lambda items: passed(items, lambda x: danbi.run(unchanged(), {"x": x})["y"]),
    "copy": lambda items: passed(items, np.copy),
    "receiver": lambda items: received(items, receive_in_danbi),
    "scipy": lambda items: received(items, receive_in_scipy),
}
print(f"seconds {JOBS[sys.argv[1]](int(sys.argv[2])):.9f}", file=sys.stderr)
