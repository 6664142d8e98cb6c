"""The dsp pack with the vector widths of other CPUs, which the compiler emulates where this one lacks them."""

import os

import numpy as np
import pytest
from harness import random_items
from signals import assert_near, fir


def with_vectors_of(danbi, width):
    danbi.environment["CC"] = f"{os.environ.get('CC', 'cc')} -DDSP_VECTOR_BYTES={width} -Wno-psabi"
    return danbi


@pytest.mark.parametrize(("width", "item_type"), [(16, "f32"), (16, "cf64"), (64, "cf32")])
def test_fir(danbi, width, item_type):
    items = random_items(item_type, 9001)
    for count, decimation in [(20, 1), (151, 1), (151, 3), (151, 25)]:
        taps = random_items("f32", count, seed=2)
        settings = {"taps": taps, "decimation": decimation, "warns": True}
        got = with_vectors_of(danbi, width).kernel("dsp.fir", item_type, items, **settings)
        assert_near(got, fir(items, taps, decimation))


@pytest.mark.parametrize("item_type", ["cf32", "cf64"])
def test_complex_kernels(danbi, item_type):
    narrow = with_vectors_of(danbi, 16)
    items = random_items(item_type, 3 * 1280)
    for size in (5, 128, 256):
        wanted = np.fft.fft(items.reshape(-1, size)).ravel()
        assert_near(narrow.kernel("dsp.fft", item_type, items, size=size), wanted)
    assert_near(
        narrow.kernel("dsp.mixer", item_type, items, frequency=0.25), items * np.tile([1, 1j, -1, -1j], 960)
    )
    assert_near(
        narrow.kernel("dsp.fm_demodulate", item_type, items, item_type[1:]), np.angle(items[1:] / items[:-1])
    )
