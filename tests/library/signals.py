"""What the tests of signal processing share."""

import numpy as np
from harness import queue, use


def fir(items, taps, decimation=1):
    """y[n] = sum(taps[i] * items[n * decimation + i]) over full windows, in double precision."""
    if len(items) < len(taps):
        return np.zeros(0)
    return np.convolve(items * np.ones(len(items)), np.asarray(taps)[::-1], "valid")[::decimation]


def assert_near(got, wanted, tolerance=None, peak=0):
    """Within a share of the largest value, by default one that suits the precision of `got`."""
    assert len(got) == len(wanted)
    tolerance = tolerance or (3e-6 if got.real.dtype == np.float32 else 1e-12)
    assert np.abs(got - wanted).max(initial=0) <= tolerance * np.abs(wanted).max(initial=peak)


def refusal(danbi, kernel, extra="", output="f32", **params):
    """The message with which a kernel of f32 items refuses its settings."""
    text = use("tested", kernel, "f32", **params) + extra + "\n"
    text += use("feed", "io.read", "f32", path="") + use("drain", "io.write", output, path="")
    result = danbi.graph(text + queue("feed.out", "tested.in") + queue("tested.out", "drain.in")).attempt()
    assert result.returncode in (1, 2), result.stderr
    assert "tested" in result.stderr
    return result.stderr
