"""The dsp pack's recursive filters against SciPy, and the settings that its kernels refuse."""

import numpy as np
import pytest
from harness import random_items
from scipy import signal
from signals import alone, assert_near, random_frames, refusal, side_by_side


@pytest.mark.parametrize(
    ("item_type", "channels"), [("f32", 1), ("f32", 2), ("f64", 3), ("cf32", 1), ("cf64", 2)]
)
def test_iir(danbi, item_type, channels):
    frames = random_frames(item_type, 3001, channels)
    filters = [([1], [2, -1]), signal.cheby1(5, 1, 0.4), ([1, 2, 3, 4], [1])]
    sections = signal.cheby2(13, 50, 0.3, output="sos")
    settings = [{"b": b, "a": a} for b, a in filters] + [{"sections": 2 * sections.ravel()}]
    *outputs, of_sections = side_by_side(danbi, "iir", frames, settings)
    for (b, a), got in zip(filters, outputs):
        assert_near(got, signal.lfilter(b, np.float64(a), frames, axis=0))
    assert_near(of_sections, signal.sosfilt(sections, frames, axis=0))


def test_butterworth(danbi):
    items = random_items("f64", 3000)
    designs = [
        (order, kind) for order in (1, 4, 7) for kind in ("lowpass", "highpass", "bandpass", "bandstop")
    ]
    band = {"cutoff": 5, "upper_cutoff": 30, "sample_rate": 100}
    settings = [{"design": kind, "order": order, **band} for order, kind in designs]
    for (order, kind), got in zip(designs, side_by_side(danbi, "iir", items, settings)):
        sections = signal.butter(order, [5, 30] if "band" in kind else 5, kind, output="sos", fs=100)
        assert_near(got, signal.sosfilt(sections, items))


def test_dc_block(danbi):
    frames = random_frames("cf32", 3000, 2) + np.complex64(5)
    settings = [{"cutoff": 0.01}, {}, {"sample_rate": 48_000}]
    for cutoff, got in zip([0.01, 0.001, 0.001], side_by_side(danbi, "dc_block", frames, settings)):
        assert_near(got, signal.lfilter(*signal.butter(1, cutoff, "highpass", fs=1), frames, axis=0))


@pytest.mark.parametrize("time_constant", [50e-6, 75e-6])
def test_deemphasis_follows_the_analogue_filter(danbi, time_constant):
    impulse = np.pad([[1.0, 0]], [(0, 479), (0, 0)])
    settings = {"time_constant": time_constant, "sample_rate": 48_000}
    response = alone(danbi, "deemphasis", impulse, **settings)
    analogue = 1 / (1 + 2j * np.pi * np.arange(0, 15001, 100) * time_constant)
    assert np.abs(20 * np.log10(abs(np.fft.fft(response[:, 0])[:151] / analogue))).max() < 0.2
    assert not response[:, 1].any()
    assert_near(alone(danbi, "deemphasis", response, inverse=True, **settings), impulse)


@pytest.mark.parametrize(
    ("kernel", "params", "message"),
    [
        ("fir", {"taps": [1], "design": "lowpass"}, "both taps and a design"),
        (
            "fir",
            {"design": "lowpass", "cutoff": 1000},
            "cutoff is 1000, but the input's sample rate is unknown",
        ),
        ("fir", {"design": "lowpass", "cutoff": 1000, "sample_rate": 1500}, "above half of the sample_rate"),
        ("fir", {"design": "lowpass", "cutoff": 0}, "passes nothing"),
        ("fir", {"design": "highpass", "length": 64}, "odd"),
        ("fir", {"design": "bandpass"}, "upper_cutoff"),
        ("fir", {"taps": [1], "decimation": 0}, "at least 1"),
        ("hilbert", {"length": 8}, "odd"),
        ("iir", {"b": [1], "design": "lowpass"}, "exactly one"),
        ("iir", {"b": [1], "a": [0, 1]}, "cannot be 0"),
        ("iir", {"sections": [1, 2, 3]}, "takes 6"),
        ("iir", {"design": "lowpass", "cutoff": 0.5}, "half of the sample_rate"),
        ("iir", {"design": "bandpass", "upper_cutoff": 300}, "cycles per item"),
        ("dc_block", {"cutoff": 20}, "cycles per item"),
        ("deemphasis", {}, "sample rate is unknown"),
        ("mixer", {"frequency": -1000}, "cycles per item"),
        ("fm_modulate", {"deviation": 75_000}, "cycles per item"),
        ("resample", {"to_rate": 48_000}, "sample rate is unknown"),
        ("resample", {"to_rate": 0.5, "decimation": 2}, "either to_rate"),
        ("resample", {"to_rate": 0.5, "taps": [1]}, "taps need interpolation"),
        ("resample", {"to_rate": 1e-9}, "factor of a million"),
    ],
)
def test_bad_settings_are_named(danbi, kernel, params, message):
    assert message in refusal(
        danbi,
        f"dsp.{kernel}",
        output="cf32" if kernel in ("hilbert", "mixer", "fm_modulate") else "f32",
        **params,
    )
