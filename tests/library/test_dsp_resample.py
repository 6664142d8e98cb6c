"""dsp.resample against SciPy and against tones. Each case also compares batch sizes and worker counts bit for bit."""

import math
from fractions import Fraction

import numpy as np
import pytest
from harness import random_items
from scipy import signal
from signals import alone, assert_near, random_frames, side_by_side


@pytest.mark.parametrize(
    ("item_type", "channels", "length"), [("f32", 1, 5000), ("f32", 2, 3), ("cf64", 3, 1500)]
)
def test_taps(danbi, item_type, channels, length):
    frames = random_frames(item_type, length, channels)
    ratios = [(3, 2, 31), (8, 1, 5), (2, 7, 60), (160, 147, 2000), (1, 50, 3)]
    shapes = [(*ratio, edges) for ratio in ratios for edges in ("same", "causal", "full", "valid")]
    settings = [
        {"interpolation": up, "decimation": down, "taps": random_items("f32", count, seed=2), "edges": edges}
        for up, down, count, edges in shapes
    ]
    for (up, down, count, edges), got in zip(shapes, side_by_side(danbi, "resample", frames, settings)):
        taps = random_items("f32", count, seed=2).astype("f8")
        if edges == "same":
            wanted = signal.resample_poly(frames * np.ones(frames.shape), up, down, window=taps / up)
        elif edges == "full":
            wanted = signal.upfirdn(taps, frames, up, down, axis=0)
        else:
            stuffed = signal.upfirdn(np.pad(taps, (0, up)), frames, up, axis=0)[: length * up]
            wanted = stuffed[count - 1 if edges == "valid" else 0 :: down]
        assert_near(got, wanted)


@pytest.mark.parametrize(("item_type", "channels"), [("f32", 1), ("cf32", 2), ("f64", 3)])
def test_any_ratio_keeps_tones_and_the_length(danbi, item_type, channels):
    rates = [
        48_000,
        96_000,
        8000,
        44_101,
        44_099.5,
        44_100 * math.sqrt(2),
        44_100 / math.pi,
        44_100 * (1 + 1e-12),
        441,
    ]

    def tones(rate, count):
        whole = np.exp(2j * np.pi * np.outer(np.arange(count) / rate, [150, 60, 190][:channels]))
        return whole if item_type == "cf32" else whole.real

    frames = tones(44_100, 22_050).astype(random_items(item_type, 1).dtype)
    settings = [{"sample_rate": 44_100, "to_rate": rate} for rate in rates]
    for rate, got in zip(rates, side_by_side(danbi, "resample", frames, settings)):
        assert len(got) == math.ceil(Fraction(rate) / 2)
        ringing = 1 + math.ceil(88 * max(rate / 44_100, 1))
        assert_near(got[ringing:-ringing], tones(rate, len(got))[ringing:-ringing], 3e-6)


def test_the_pass_band_is_flat_and_aliases_are_stopped(danbi):
    frames = np.sin(2 * np.pi * np.outer(np.arange(9600) / 48_000, [20_000, 22_060, 23_000]))
    rates = [44_100, 44_100.25]
    settings = [{"sample_rate": 48_000, "to_rate": rate} for rate in rates]
    for rate, got in zip(rates, side_by_side(danbi, "resample", frames, settings)):
        wanted = np.sin(2 * np.pi * 20_000 * np.arange(len(got)) / rate)
        assert_near(got[100:-100, 0], wanted[100:-100], 1e-3)
        assert abs(got[100:-100, 1:]).max() < 1e-6


@pytest.mark.parametrize("length", [0, 1, 148])
def test_short_inputs_are_covered(danbi, length):
    items = random_items("f32", length)
    ratios = [(160, 147), (147, 160), (1, 3), (5, 1), (48_000, 44_100), (7, 7)]
    outputs = side_by_side(
        danbi, "resample", items, [{"interpolation": up, "decimation": down} for up, down in ratios]
    )
    assert [len(got) for got in outputs] == [-(-length * up // down) for up, down in ratios]
    assert_near(outputs[0], outputs[4])
    assert np.array_equal(outputs[5], items)


def test_a_nan_stays_in_its_own_windows(danbi):
    items, taps = random_items("f32", 9000), random_items("f32", 100, seed=2)
    items[[500, 4000, 8999]] = [np.nan, np.inf, np.nan]
    got = alone(danbi, "resample", items, taps=taps, interpolation=5, decimation=3, edges="full")
    is_spoilt = signal.upfirdn(np.ones(100), ~np.isfinite(items) * 1.0, 5, 3) > 0
    assert np.array_equal(~np.isfinite(got), is_spoilt)
    assert_near(got[~is_spoilt], signal.upfirdn(taps, np.nan_to_num(items, posinf=0), 5, 3)[~is_spoilt])
