"""The example `mpeg`: its IDCT by the procedure of IEEE 1180, and all of it against NumPy."""

import numpy as np
import pytest
from harness import ROOT, queue, toml, use
from scipy import fft

INTRA, FORWARD, BACKWARD, BY_FIELDS = 1, 2, 4, 8
# MPEG-2's default matrix for intra blocks, in the zigzag order in which a bit stream would send it.
WEIGHTS = [
    8,
    16,
    16,
    19,
    16,
    19,
    22,
    22,
    22,
    22,
    22,
    22,
    26,
    24,
    26,
    27,
    27,
    27,
    26,
    26,
    26,
    26,
    27,
    27,
    27,
    29,
]
WEIGHTS += [
    29,
    29,
    34,
    34,
    34,
    29,
    29,
    29,
    27,
    27,
    29,
    29,
    32,
    32,
    34,
    34,
    37,
    38,
    37,
    35,
    35,
    34,
    35,
    38,
    38,
]
WEIGHTS += [40, 40, 40, 48, 48, 46, 46, 56, 56, 58, 69, 69, 83]


def through(danbi, name, pop, items):
    """What one of the example's kernels makes of the items."""
    source = ROOT / f"graphs/examples/mpeg/{name}.c"
    text = '[params]\ninput = ""\noutput = ""\n' + use("read", "io.read", "i32", path="$input")
    text += f'[[kernel]]\nname = "{name}"\nsource = {toml(source)}\nparallel = true\n'
    text += f'inputs = [{{ name = "in", type = "i32", pop = {pop} }}]\n'
    text += f'outputs = [{{ name = "out", type = "i32", push = {pop} }}]\n'
    text += use("write", "io.write", "i32", path="$output")
    text += queue("read.out", f"{name}.in") + queue(f"{name}.out", "write.in")
    return danbi.graph(text).on(items.astype("i4"), "i32", workers=[2]).reshape(items.shape)


def exact_idct(blocks):
    return fft.idctn(blocks * 1.0, axes=(-2, -1), norm="ortho").clip(-256, 255)


def ieee_1180_fractions(count):
    """The standard's generator, from its seed of 1. All states follow from powers of the multiplier."""
    powers = np.cumprod(np.full(count, 1103515245, "u4"), dtype="u4")
    states = powers + np.cumsum(np.append(1, powers[:-1]).astype("u4"), dtype="u4") * np.uint32(12345)
    assert states[0] == 1103527590
    return (states & 0x7FFFFFFE) / 0x7FFFFFFF


def test_the_idct_is_within_the_bounds_of_ieee_1180(danbi):
    fractions = ieee_1180_fractions(10_000 * 64).reshape(-1, 8, 8)
    ranges = [(256, 255), (5, 5), (300, 300)]
    samples = [
        sign * (np.floor(fractions * (low + high + 1)) - low) for low, high in ranges for sign in (1, -1)
    ]
    coefficients = np.rint(fft.dctn(samples, axes=(-2, -1), norm="ortho")).clip(-2048, 2047)
    errors = through(danbi, "idct", 64, coefficients) - np.rint(exact_idct(coefficients))
    for error in errors:
        assert np.abs(error).max() <= 1
        assert (error**2).mean(0).max() <= 0.06
        assert (error**2).mean() <= 0.02
        assert np.abs(error.mean(0)).max() <= 0.015
        assert abs(error.mean()) <= 0.0015
    assert not through(danbi, "idct", 64, np.zeros(64)).any()


def macroblocks(count, f_code):
    """Sparse levels, of which some are large enough to saturate."""
    random = np.random.default_rng(2)
    levels = random.integers(-9, 10, (count, 384)) * (random.random((count, 384)) < 0.1)
    levels[::7, ::5] = random.integers(-2047, 2048, levels[::7, ::5].shape)
    codes, residuals = random.integers(-16, 17, (count, 8)), random.integers(0, 1 << f_code - 1, (count, 8))
    types = random.choice([0, 1, 2, 4, 6, 10, 12, 14], count)
    return np.c_[levels, codes, residuals, types, random.integers(1, 32, count), random.random(count) < 0.05]


def samples_of(given, dc_precision):
    levels, scale = given[:, :384].reshape(-1, 6, 64), 2 * given[:, 401, None, None]
    intra = np.trunc(levels * WEIGHTS * scale / 16)
    intra[..., 0] = levels[..., 0] * 2 ** (11 - dc_precision)
    other = np.trunc((2 * levels + np.sign(levels)) * scale / 2)
    scanned = np.where(given[:, 400, None, None] == INTRA, intra, other).clip(-2048, 2047)
    scanned[..., 63] += np.where(scanned.sum(2) % 2, 0, np.where(scanned[..., 63] % 2, -1, 1))
    places = np.arange(64).reshape(8, 8)
    diagonals = [np.fliplr(places).diagonal(7 - i)[:: 1 if i % 2 else -1] for i in range(15)]
    blocks = np.empty_like(scanned)
    blocks[..., np.concatenate(diagonals)] = scanned
    return exact_idct(blocks.reshape(-1, 6, 8, 8)).reshape(-1, 384)


def vectors_of(given, f_code):
    step = 1 << f_code - 1
    codes, residuals = given[:, 384:392].reshape(-1, 2, 2, 2), given[:, 392:400].reshape(-1, 2, 2, 2)
    differences = np.sign(codes) * ((np.abs(codes) - 1) * step + residuals + 1)
    vectors, predictors = np.zeros_like(codes), np.zeros((2, 2, 2), int)
    for i, (kind, starts_slice) in enumerate(given[:, [400, 402]]):
        if starts_slice or kind < FORWARD:
            predictors[:] = 0
        fields, lines = (2, np.array([1, 2])) if kind & BY_FIELDS else (1, 1)
        for way in np.flatnonzero([kind & FORWARD, kind & BACKWARD]):
            sums = predictors[:fields, way] // lines + differences[i, :fields, way]
            vectors[i, :fields, way] = (sums + 16 * step) % (32 * step) - 16 * step
            predictors[:, way] = vectors[i, :fields, way] * lines
    return vectors.reshape(-1, 8)


@pytest.mark.parametrize(("f_code", "dc_precision", "scheduler"), [(3, 8, "danbi"), (1, 11, "static")])
def test_macroblocks_are_decoded(danbi, f_code, dc_precision, scheduler):
    given = macroblocks(2000, f_code)
    given.astype("i4").tofile(danbi.folder / "in.raw")
    params = {"input": "in.raw", "output": "-", "f_code": f_code, "dc_precision": dc_precision}
    got = np.frombuffer(danbi.example("mpeg").run("--scheduler", scheduler, **params), "i4").reshape(-1, 395)
    assert np.abs(got[:, :384] - samples_of(given, dc_precision)).max() < 0.505
    assert np.array_equal(got[:, 384:392], vectors_of(given, f_code))
    assert np.array_equal(got[:, 392:], given[:, 400:])


def test_made_up_frames_and_impossible_ones(danbi):
    made = [danbi.example("mpeg").run(count=3, output="-", workers=workers) for workers in (1, 8)]
    got = np.frombuffer(made[0], "i4").reshape(990, 395)
    assert made[0] == made[1] and got[:, :384].std() > 20 and np.ptp(got[:, 384:392]) > 120
    assert set(got[:, 392]) == {0, 1, 2, 4, 6, 10, 12, 14}
    for word, value, cause in (
        (0, 2048, "level"),
        (384, 17, "motion code"),
        (400, 3, "type"),
        (401, 0, "scale code"),
    ):
        given = macroblocks(5, 3).astype("i4")
        given[3, word] = value
        result = danbi.example("mpeg").attempt(input="-", stdin=bytes(given))
        assert result.returncode == 1 and f"macroblock 4 has an impossible {cause}" in result.stderr
