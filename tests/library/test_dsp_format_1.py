"""The dsp pack in graphs of format 1, whose taps meet the oldest item first and whose filters need whole windows."""

import numpy as np
import pytest
from harness import queue, random_items, toml, use
from scipy import signal
from signals import assert_near, fir, saved, side_by_side


def old(danbi, kernel, items, settings, output=None):
    return side_by_side(danbi, kernel, items, settings, output, file_format=1)


@pytest.mark.parametrize(("kernel", "item_type"), [("fir", "f32"), ("complex_fir", "cf32")])
def test_filters(danbi, kernel, item_type):
    items = random_items(item_type, 5005)
    shapes = [(37, 1, False), (37, 1, True), (700, 1, False), (128, 5, False), (3, 7, False), (3, 7, True)]
    settings = [
        {"taps": random_items(item_type, count, seed=2), "decimation": step, "reversed": is_reversed}
        for count, step, is_reversed in shapes
    ]
    for (count, step, is_reversed), params, got in zip(shapes, settings, old(danbi, kernel, items, settings)):
        taps = params["taps"][:: -1 if is_reversed else 1]
        assert_near(got, fir(items, np.pad(taps, (0, max(step - count, 0))), step))


def test_taps_from_parameters_and_buffers_keep_their_order_through_an_upgrade(danbi):
    items, taps = random_items("f32", 1000), random_items("f32", 5, seed=2)
    taps.tofile(danbi.folder / "taps.f32")
    text = '[params]\ninput = ""\noutput = ""\ntaps = [1.0]\nflip = false\n'
    text += use("read", "io.read", "f32", path="$input") + use("write", "io.write", "f32", path="$output")
    text += use("a", "dsp.fir", "f32", taps="$taps", reversed="$flip")
    text += use("b", "dsp.fir", "f32") + 'buffers = { taps = "values" }\n'
    text += use("c", "dsp.fir", "f32") + 'buffers = { taps = "file" }\n'
    text += f'[[buffer]]\nname = "values"\ntype = "f32"\nvalues = {toml(taps)}\n'
    text += '[[buffer]]\nname = "file"\ntype = "f32"\nfile = "taps.f32"\n'
    text += (
        queue("read.out", "a.in")
        + queue("a.out", "b.in")
        + queue("b.out", "c.in")
        + queue("c.out", "write.in")
    )
    program = saved(danbi, text, 1)
    for _ in ("as it is", "upgraded"):
        for flip, first in [(False, [1, 2, 4]), (True, [4, 2, 1])]:
            got = program.on(items, "f32", workers=[1], taps=[1, 2, 4], flip=flip)
            assert_near(got, fir(fir(fir(items, first), taps), taps))
        assert danbi.command("upgrade", program.graph).returncode == 0


def test_designs_count_from_the_oldest_item(danbi):
    pulse = {"design": "gaussian", "length": 101, "middle": 30}
    settings = [pulse, {**pulse, "reversed": True}, {"design": "lowpass", "length": 101, "sample_rate": 10}]
    plain, also, lowpass = old(danbi, "fir", np.pad([1.0], 100), settings)
    assert plain.argmax() == also.argmax() == 70
    assert_near(lowpass, signal.firwin(101, 0.25, fs=10))


def test_resample_gives_whole_steps(danbi):
    items = random_items("f32", 5000)
    shapes = [(3, 2, 31), (8, 1, 5), (2, 7, 60), (2, 7, 3), (160, 147, 2000), (4, 6, 2 * 24 * 6 + 1)]
    taps = [random_items("f32", count, seed=2) for _, _, count in shapes]
    settings = [
        {"interpolation": up, "decimation": down, "taps": each} for (up, down, _), each in zip(shapes, taps)
    ]
    del settings[-1]["taps"]
    taps[-1] = 4 * signal.firwin(len(taps[-1]), 0.89 / 6, window=("kaiser", 7.9))
    for (up, down, count), each, got in zip(shapes, taps, old(danbi, "resample", items, settings)):
        whole_windows = (len(items) * up - max(count, down)) // down + 1
        stuffed = np.outer(items, np.eye(up)[0]).ravel()
        assert_near(got, fir(stuffed, each, down)[: whole_windows // up * up])


def test_the_other_kernels_keep_their_lengths_and_units(danbi):
    tone = np.exp(0.7j * np.arange(3000))
    items = tone.real.astype("f4")
    assert np.allclose(old(danbi, "hilbert", items, [{"length": 127}], "cf32")[0], tone[63:-63], atol=3e-3)
    assert_near(old(danbi, "fm_demodulate", tone.astype("c8"), [{}], "f32")[0], np.full(2999, 0.7))
    assert_near(
        old(danbi, "mixer", items, [{"frequency": 0.75}], "cf32")[0], items * (-1j) ** (np.arange(3000) % 4)
    )
    assert np.array_equal(*old(danbi, "deemphasis", items, [{}, {"sample_rate": 48_000}]))
    assert np.array_equal(*old(danbi, "agc", items, [{"sample_rate": 2}, {"attack": 200, "decay": 200}]))
    assert np.array_equal(*old(danbi, "dc_block", items, [{"sample_rate": 2}, {"cutoff": 0.0005}]))
