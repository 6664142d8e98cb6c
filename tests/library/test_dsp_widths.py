"""The dsp pack with the vector widths of other CPUs, which the compiler emulates where this one lacks them."""

import os

import numpy as np
import pytest
from harness import random_items
from scipy import signal
from signals import alone, assert_near, convolved, side_by_side


def with_vectors_of(danbi, width):
    danbi.environment["CC"] = f"{os.environ.get('CC', 'cc')} -DDSP_VECTOR_BYTES={width} -Wno-psabi"
    return danbi


@pytest.mark.parametrize(("width", "item_type"), [(16, "cf64"), (16, "f32"), (64, "f32")])
def test_fir(danbi, width, item_type):
    items = random_items(item_type, 9001)
    shapes = [(20, 1), (151, 1), (151, 3), (151, 25), (2500, 1)]
    settings = [{"taps": random_items("f32", count, seed=2), "decimation": step} for count, step in shapes]
    for params, got in zip(settings, side_by_side(with_vectors_of(danbi, width), "fir", items, settings)):
        assert_near(got, convolved(items, **params))


@pytest.mark.parametrize("item_type", ["cf32", "cf64"])
def test_complex_kernels(danbi, item_type):
    narrow = with_vectors_of(danbi, 16)
    items = random_items(item_type, 3 * 37 * 128)
    sizes = [3, 4, 8, 12, 37, 128, 384, len(items)]
    for size, got in zip(sizes, side_by_side(narrow, "fft", items, [{"size": size} for size in sizes])):
        assert_near(got, np.fft.fft(items.reshape(-1, size)).ravel())
    assert_near(
        alone(narrow, "mixer", items, frequency=0.25), items * np.resize([1, 1j, -1, -1j], len(items))
    )
    assert_near(
        alone(narrow, "fm_demodulate", items, item_type[1:], edges="valid"), np.angle(items[1:] / items[:-1])
    )
    taps = random_items("f32", 40, seed=2)
    got = alone(narrow, "resample", items, taps=taps, interpolation=3, decimation=2, edges="full")
    assert_near(got, signal.upfirdn(taps.astype("f8"), items, 3, 2))
