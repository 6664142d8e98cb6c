"""The library's live parameters, changed at known positions by a replayed file."""

import json

import numpy as np
import pytest
from harness import DTYPES, queue, random_items, type_name, use
from scipy import signal
from signals import assert_near, convolved, saved

AT = 1234
RATE = 8000


class Bench:
    """Kernels side by side on one input, each with a change of its own."""

    def __init__(self, danbi, items):
        self.danbi = danbi
        self.type = type_name(items)
        items.tofile(danbi.folder / "in.raw")
        self.text = "[params]\nroom = 1\n" + use("feed", "io.read", self.type, path="in.raw")
        self.changes = ""
        self.outputs = []

    def add(self, kernel, change, output=None, **params):
        name = f"k{len(self.outputs)}"
        self.outputs.append(output or self.type)
        self.text += use(name, kernel, self.type, **params)
        self.text += use(f"{name}_drain", "io.write", self.outputs[-1], path=f"{name}.raw")
        self.text += queue(f"{name}.out", f"{name}_drain.in", '"$room"')
        if "count" not in params:
            self.text += queue("feed.out", f"{name}.in", '"$room"')
        self.changes += f"{name} {AT} {change}\n"

    def program(self):
        (self.danbi.folder / "changes").write_text(self.changes)
        return saved(self.danbi, self.text)

    def run(self, warns=False):
        results = []
        for workers, room in [(1, 1 << 18), (2, 37), (8, 1 << 12)]:
            self.program().run(
                "--replay-changes", "changes", workers=workers, room=room, warns=warns or room < 1 << 18
            )
            results.append([(self.danbi.folder / f"k{i}.raw").read_bytes() for i in range(len(self.outputs))])
        assert results[0] == results[1] == results[2]
        return [np.frombuffer(data, DTYPES[each]) for data, each in zip(results[0], self.outputs)]


def spliced(before, after):
    return np.concatenate([before[:AT], after[AT:]])


def turns(count, before, after):
    steps = spliced(np.full(count, before), np.full(count, after)) / RATE
    return np.cumsum(steps) - steps


def test_fir_filters_keep_their_input(danbi):
    items = random_items("f64", 9000)
    bench = Bench(danbi, items)
    lengths = (31, 301, 4001)  # The last two work by FFT, and cache results of the old taps.
    for length in lengths:
        bench.add("dsp.fir", "cutoff=0.3 design=highpass", design="lowpass", cutoff=0.1, length=length)
    bench.add("dsp.fir", "taps=3,2,1", taps=[1, 2, 4])
    *designed, listed = bench.run()
    for length, got in zip(lengths, designed):
        low, high = signal.firwin(length, 0.1, fs=1), signal.firwin(length, 0.3, fs=1, pass_zero=False)
        assert_near(got, spliced(convolved(items, low), convolved(items, high)))
    assert_near(listed, spliced(convolved(items, [1, 2, 4]), convolved(items, [3, 2, 1])))


def test_recursive_filters_keep_their_state(danbi):
    items = random_items("f64", 3000)
    bench = Bench(danbi, items)
    bench.add("dsp.iir", "cutoff=0.2", design="lowpass", order=2, cutoff=0.05)
    bench.add("dsp.dc_block", "cutoff=0.1", cutoff=0.01)
    bench.add("dsp.iir", "a=1,-0.5", b=[1], a=[1, -2])
    low, blocked, rescued = bench.run(warns=True)  # of the overflow
    for got, order, kind, before, after in [(low, 2, "low", 0.05, 0.2), (blocked, 1, "high", 0.01, 0.1)]:
        head, state = signal.lfilter(
            *signal.butter(order, before, kind, fs=1), items[:AT], zi=np.zeros(order)
        )
        tail, _ = signal.lfilter(*signal.butter(order, after, kind, fs=1), items[AT:], zi=state)
        assert_near(got, np.concatenate([head, tail]))
    assert not np.isfinite(rescued[AT - 1])
    assert_near(rescued[AT:], signal.lfilter([1], [1, -0.5], items[AT:]))


def test_oscillators_keep_their_phase(danbi):
    items = random_items("f64", 3000)
    bench = Bench(danbi, items)
    bench.add("dsp.mixer", "frequency=-1500", "cf64", frequency=441, sample_rate=RATE)
    bench.add("flow.sine", "frequency=1500", frequency=441, sample_rate=RATE, count=3000)
    mixed, sine = bench.run()
    assert_near(mixed, items * np.exp(2j * np.pi * turns(3000, 441, -1500)), 1e-9)
    assert_near(sine, np.sin(2 * np.pi * turns(3000, 441, 1500)), 1e-9)


def test_levels_and_thresholds(danbi):
    items = np.tile([0.5, -0.5], 1500)
    bench = Bench(danbi, items)
    bench.add("math.scale", "gain=3 offset=1", gain=2)
    bench.add("math.clamp", "high=0.25", low=-1, high=1)
    bench.add("dsp.squelch", "threshold=0", threshold=-20, time_constant=0)
    bench.add("dsp.agc", "reference=2 attack=0 decay=0", reference=0.5)
    bench.add("dsp.decibels", "reference=0.05", reference=0.5)
    wanted = [
        (2 * items, 3 * items + 1),
        (items, np.minimum(items, 0.25)),
        (items, 0 * items),
        (items, 4 * items),
        (0 * items, 0 * items + 20),
    ]
    for got, (before, after) in zip(bench.run(), wanted):
        assert_near(got, spliced(before, after))


def test_a_recording_gets_a_capture_for_each_frequency(danbi):
    text = use("tone", "flow.sine", "cf32", count=3000)
    text += use("write", "io.write_sigmf", "cf32", path="out", centre_frequency=100_000_000.25)
    (danbi.folder / "changes").write_text(f"write 0 centre_frequency=9e7\nwrite {AT} centre_frequency=1e8\n")
    saved(danbi, text + queue("tone.out", "write.in")).run("--replay-changes", "changes")
    assert json.loads((danbi.folder / "out.sigmf-meta").read_text())["captures"] == [
        {"core:sample_start": 0, "core:frequency": 9e7},
        {"core:sample_start": AT, "core:frequency": 1e8},
    ]


@pytest.mark.parametrize(
    ("kernel", "params", "change", "cause"),
    [
        ("dsp.fir", {"design": "bandpass", "cutoff": 0.1, "upper_cutoff": 0.2}, "cutoff=0.3", "upper_cutoff"),
        ("dsp.iir", {"design": "lowpass", "cutoff": 0.1, "upper_cutoff": 0.2}, "design=bandpass", "order"),
        ("math.clamp", {"low": 0, "high": 1}, "low=2", "low must be"),
    ],
)
def test_values_that_make_no_filter_are_refused(danbi, kernel, params, change, cause):
    bench = Bench(danbi, random_items("f64", 3000))
    bench.add(kernel, change, **params)
    result = bench.program().attempt("--replay-changes", "changes", room=1 << 12)
    assert result.returncode != 0
    assert cause in result.stderr
