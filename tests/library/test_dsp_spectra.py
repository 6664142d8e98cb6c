"""The dsp pack's transforms, modulation and level control against NumPy and SciPy."""

import numpy as np
import pytest
from harness import COMPLEXES, REALS, random_items
from scipy import signal
from signals import alone, assert_near, random_frames, side_by_side


def complex_of(item_type):
    return "c" + item_type.lstrip("c")


def segments(frames, size):
    return frames[: len(frames) // size * size].reshape(-1, size, *frames.shape[1:])


# Matrices, chirps, and FFTs of each radix: with eight rows, with others, and in strips that overlap.
@pytest.mark.parametrize("item_type", COMPLEXES)
def test_fft(danbi, item_type):
    sizes = [
        1,
        2,
        7,
        15,
        16,
        26,
        32,
        48,
        97,
        100,
        128,
        243,
        961,
        1000,
        1024,
        4410,
        8192,
        9009,
        16_384,
        10_007,
    ]
    items = random_items(item_type, 40_000)
    outputs = side_by_side(danbi, "fft", items, [{"size": size} for size in sizes], warns=True)
    for size, got in zip(sizes, outputs):
        assert_near(got, np.fft.fft(segments(items, size)).ravel())


@pytest.mark.parametrize(("item_type", "channels"), [("f32", 1), ("f32", 2), ("cf32", 1), ("cf32", 3)])
def test_fft_options(danbi, item_type, channels):
    frames = random_frames(item_type, 9 * 64 * 37, channels)
    settings, wanted = [], []
    for size in (9, 37, 64):
        parts = segments(frames, size)
        for options, spectra in [
            ({"inverse": True}, size * np.fft.ifft(parts, axis=1)),
            ({"shift": True, "normalize": True}, np.fft.fftshift(np.fft.fft(parts, axis=1), 1) / size),
            (
                {"inverse": True, "shift": True, "normalize": True},
                np.fft.ifft(np.fft.ifftshift(parts, 1), axis=1),
            ),
        ]:
            settings.append({"size": size, **options})
            wanted.append(spectra.reshape(frames.shape))
    for got, spectra in zip(side_by_side(danbi, "fft", frames, settings, "cf32"), wanted):
        assert_near(got, spectra)


def test_window_shapes(danbi):
    shapes = [
        "rectangular",
        "bartlett",
        "hann",
        "hamming",
        "blackman",
        "blackman_harris",
        "flat_top",
        "kaiser",
    ]
    settings = [
        {"size": 50, "shape": shape, "beta": 5, "periodic": each}
        for shape in shapes
        for each in (True, False)
    ]
    for params, got in zip(settings, side_by_side(danbi, "window", np.ones(50), settings)):
        shape = params["shape"]
        known_as = {"rectangular": "boxcar", "kaiser": ("kaiser", 5)}.get(shape, shape.replace("_", ""))
        assert_near(got, signal.get_window(known_as, 50, params["periodic"]))


def test_window_overlaps_segments(danbi):
    frames, weights = random_frames("cf32", 1003, 3), random_items("f32", 13, seed=2)
    wanted = np.lib.stride_tricks.sliding_window_view(frames, 13, axis=0)[::5] * weights
    assert_near(
        alone(danbi, "window", frames, weights=weights, overlap=8), wanted.swapaxes(1, 2).reshape(-1, 3)
    )


@pytest.mark.parametrize("item_type", ["f32", "cf64"])
def test_decibels(danbi, item_type):
    items = random_items(item_type, 1000)
    items[7] = 0
    got = alone(danbi, "decibels", items, item_type.lstrip("c"), reference=2, lowest=-40)
    assert_near(got, 20 * np.log10(np.maximum(abs(items) / 2, 0.01)))


@pytest.mark.parametrize(("item_type", "channels"), [("f32", 1), ("f64", 2), ("cf32", 3), ("cf64", 1)])
def test_mixer(danbi, item_type, channels):
    frames = random_frames(item_type, 50_003, channels)
    settings = [{"frequency": frequency, "sample_rate": 48000, "phase": 0.5} for frequency in (1234, -91_111)]
    for params, got in zip(settings, side_by_side(danbi, "mixer", frames, settings, complex_of(item_type))):
        turns = np.arange(len(frames))[:, None] * params["frequency"] % 48000 / 48000
        assert_near(got, frames * np.exp(1j * (2 * np.pi * turns + 0.5)))


@pytest.mark.parametrize(("item_type", "channels"), [("cf32", 1), ("cf32", 3), ("cf64", 2)])
def test_fm_demodulate(danbi, item_type, channels):
    frames = random_frames(item_type, 20_003, channels)
    frames[100:109, 0] = [1, 1j, -1, -1j, 1 + 1j, 1 + 1j, 0, 0, 1]
    product = np.pad(frames[1:].astype(complex) * frames[:-1].conj(), [(1, 0), (0, 0)])
    got = alone(danbi, "fm_demodulate", frames, item_type[1:])
    assert_near(got, np.where(product == 0, 0, np.angle(product)), 2e-7 if item_type == "cf32" else None)


@pytest.mark.parametrize("item_type", REALS)
def test_fm_there_and_back(danbi, item_type):
    frames = random_frames(item_type, 5000, 2) + 1
    settings = {"deviation": 5000, "sample_rate": 100_000}
    sent = alone(danbi, "fm_modulate", frames, complex_of(item_type), **settings)
    assert_near(sent, np.exp(2j * np.pi * np.cumsum(frames, axis=0, dtype=float) / 20), 1e-7)
    assert_near(alone(danbi, "fm_demodulate", sent, item_type, gain=2, **settings)[1:], 2 * frames[1:])


def followed_power(frames, time, start=0.0):
    remaining = np.exp(-1 / time)
    at_first = np.full((1, frames.shape[1]), remaining * start)
    return signal.lfilter([1 - remaining], [1, -remaining], abs(frames * 1.0) ** 2, axis=0, zi=at_first)[0]


@pytest.mark.parametrize("item_type", ["f32", "cf32"])
def test_agc(danbi, item_type):
    frames = random_frames(item_type, 6000, 2) * np.repeat(
        np.float32([[0.01, 3], [30, 1], [1e-9, 9]]), 2000, 0
    )
    level = {"reference": 0.5, "max_gain": 1000, "sample_rate": 1000}
    settings = [{"attack": 0.02, "decay": 0.02, **level}, level, {"attack": 0, "decay": 500}]
    *outputs, peaks = side_by_side(danbi, "agc", frames, settings)
    for time, got in zip((20, 100), outputs):
        assert_near(got, frames * np.minimum(0.5 / np.sqrt(followed_power(frames, time, 0.25)), 1000))
    assert abs(peaks).max() == pytest.approx(1)


def test_squelch(danbi):
    frames = random_frames("cf32", 6000, 2) * np.repeat(np.float32([[0.001, 1], [1, 1], [0.001, 1]]), 2000, 0)
    got = alone(danbi, "squelch", frames, threshold=-20, time_constant=50)
    assert np.array_equal(got, np.where(followed_power(frames, 50) >= 0.01, frames, 0))
    assert 2000 < np.count_nonzero(got[:, 0]) < 2500
