"""bitonic against NumPy's sort, and dct against SciPy."""

import numpy as np
import scipy.fft
from harness import random_items


def test_bitonic_sorts_each_eight_keys(danbi):
    graph = danbi.example("bitonic")
    # A network that sorts all sequences of zeros and ones sorts everything.
    bits = np.unpackbits(np.arange(256, dtype="u1")).astype("i4")
    for keys in [bits[:0], bits[:1], bits, random_items("i32", 1003), random_items("i32", 2_000_000)]:
        expected = np.sort(keys[: len(keys) // 8 * 8].reshape(-1, 8)).ravel()
        assert np.array_equal(graph.on(keys, "i32", warns=len(keys) % 8), expected)
    assert np.array_equal(graph.exported().on(keys, "i32"), expected)
    made = np.frombuffer(graph.run(count=800, output="-"), "i4").reshape(100, 8)
    assert np.array_equal(made, np.sort(made))


def test_dct_transforms_each_block(danbi):
    def check(program, count):
        values = random_items("f32", count)
        blocks = values[: count // 256 * 256].reshape(-1, 16, 16).astype("f8")
        actual = program.on(values, "f32", warns=count % 256).reshape(blocks.shape)
        assert np.allclose(actual, scipy.fft.dctn(blocks, axes=(1, 2), norm="ortho"), rtol=0, atol=1e-5)

    graph = danbi.example("dct")
    for count in [0, 1, 256, 1003, 256 * 8000]:
        check(graph, count)
    check(graph.exported(), 256 * 8000)
    assert len(graph.run(count=512, output="-")) == 512 * 4
