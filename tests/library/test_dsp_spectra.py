"""The dsp pack's transforms, modulation and level control against NumPy and SciPy."""

import numpy as np
import pytest
from harness import COMPLEXES, REALS, random_items
from scipy import signal
from signals import assert_near


def complex_of(item_type):
    return "c" + item_type.lstrip("c")


@pytest.mark.parametrize("item_type", COMPLEXES)
@pytest.mark.parametrize("size", [1, 2, 8, 15, 16, 32, 64, 97, 128, 1000, 1024, 8192])
def test_fft(danbi, item_type, size):
    frames = random_items(item_type, 5 * size).reshape(5, size)
    assert_near(danbi.kernel("dsp.fft", item_type, frames, size=size), np.fft.fft(frames).ravel())


@pytest.mark.parametrize("item_type", ["f32", "cf32"])
@pytest.mark.parametrize("size", [9, 64])
def test_fft_options(danbi, item_type, size):
    frames = random_items(item_type, 7 * size).reshape(7, size)
    for options, wanted in [
        ({"inverse": True}, size * np.fft.ifft(frames)),
        ({"shift": True, "normalize": True}, np.fft.fftshift(np.fft.fft(frames), 1) / size),
        ({"inverse": True, "shift": True, "normalize": True}, np.fft.ifft(np.fft.ifftshift(frames, 1))),
    ]:
        assert_near(danbi.kernel("dsp.fft", item_type, frames, "cf32", size=size, **options), wanted.ravel())


@pytest.mark.parametrize(
    "shape",
    ["rectangular", "bartlett", "hann", "hamming", "blackman", "blackman_harris", "flat_top", "kaiser"],
)
def test_window_shapes(danbi, shape):
    known_as = {"rectangular": "boxcar", "kaiser": ("kaiser", 5)}.get(shape, shape.replace("_", ""))
    for periodic in (True, False):
        got = danbi.kernel("dsp.window", "f64", np.ones(50), size=50, shape=shape, beta=5, periodic=periodic)
        assert_near(got, signal.get_window(known_as, 50, periodic))


def test_window_overlaps_frames(danbi):
    items, weights = random_items("cf32", 1003), random_items("f32", 13, seed=2)
    frames = np.lib.stride_tricks.sliding_window_view(items, 13)[::5]
    assert_near(
        danbi.kernel("dsp.window", "cf32", items, weights=weights, overlap=8), (frames * weights).ravel()
    )


@pytest.mark.parametrize("item_type", ["f32", "cf64"])
def test_decibels(danbi, item_type):
    items = random_items(item_type, 1000)
    items[7] = 0
    got = danbi.kernel("dsp.decibels", item_type, items, item_type.lstrip("c"), reference=2, lowest=-40)
    assert_near(got, 20 * np.log10(np.maximum(abs(items) / 2, 0.01)))


@pytest.mark.parametrize("item_type", REALS + COMPLEXES)
@pytest.mark.parametrize("frequency", [1234, -91_111])
def test_mixer(danbi, item_type, frequency):
    items = random_items(item_type, 50_003)
    turns = np.arange(len(items)) * frequency % 48000 / 48000
    settings = {"frequency": frequency, "sample_rate": 48000, "phase": 0.5}
    got = danbi.kernel("dsp.mixer", item_type, items, complex_of(item_type), **settings)
    assert_near(got, items * np.exp(1j * (2 * np.pi * turns + 0.5)))


@pytest.mark.parametrize("item_type", COMPLEXES)
def test_fm_demodulate(danbi, item_type):
    items = random_items(item_type, 20_003)
    items[100:109] = [1, 1j, -1, -1j, 1 + 1j, 1 + 1j, 0, 0, 1]
    product = items[1:].astype(complex) * items[:-1].conj()
    got = danbi.kernel("dsp.fm_demodulate", item_type, items, item_type[1:])
    assert_near(got, np.where(product == 0, 0, np.angle(product)), 2e-7 if item_type == "cf32" else None)


@pytest.mark.parametrize("item_type", REALS)
def test_fm_there_and_back(danbi, item_type):
    items = random_items(item_type, 5000) + 1
    settings = {"deviation": 5000, "sample_rate": 100_000}
    sent = danbi.kernel("dsp.fm_modulate", item_type, items, complex_of(item_type), **settings)
    assert_near(sent, np.exp(2j * np.pi * np.cumsum(items, dtype=float) / 20), 1e-7)
    received = danbi.kernel("dsp.fm_demodulate", complex_of(item_type), sent, item_type, gain=2, **settings)
    assert_near(received, 2 * items[1:])


def followed_power(items, time, start=0.0):
    remaining = np.exp(-1 / time)
    return signal.lfilter([1 - remaining], [1, -remaining], abs(items * 1.0) ** 2, zi=[remaining * start])[0]


@pytest.mark.parametrize("item_type", ["f32", "cf32"])
def test_agc(danbi, item_type):
    items = random_items(item_type, 6000) * np.repeat(np.float32([0.01, 30, 1e-9]), 2000)
    got = danbi.kernel("dsp.agc", item_type, items, reference=0.5, attack=20, decay=20, max_gain=1000)
    assert_near(got, items * np.minimum(0.5 / np.sqrt(followed_power(items, 20, 0.25)), 1000))
    assert abs(danbi.kernel("dsp.agc", item_type, items, attack=0, decay=500)).max() == pytest.approx(1)


def test_squelch(danbi):
    items = random_items("cf32", 6000) * np.repeat(np.float32([0.001, 1, 0.001]), 2000)
    got = danbi.kernel("dsp.squelch", "cf32", items, threshold=-20, time_constant=50)
    assert np.array_equal(got, np.where(followed_power(items, 50) >= 0.01, items, 0))
    assert 2000 < np.count_nonzero(got) < 2500
