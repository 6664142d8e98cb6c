"""The flow pack against NumPy."""

import numpy as np
import pytest
import scipy.stats
from harness import DTYPES, queue, random_items, use

ITEMS = random_items("i32", 60_060)


@pytest.mark.parametrize(
    ("kernel", "params", "expected"),
    [
        ("head", {"count": 0}, ITEMS[:0]),
        ("head", {"count": 777}, ITEMS[:777]),
        ("skip", {"count": 777}, ITEMS[777:]),
        ("skip", {"count": 10**9}, ITEMS[:0]),
        ("delay", {"count": 777}, np.pad(ITEMS, (777, 0))),
        ("throttle", {"rate": 1e7}, ITEMS),
        ("keep", {"one_in": 7, "offset": 3}, ITEMS[3::7]),
        ("slice", {"length": 11, "offset": 2, "count": 9}, ITEMS.reshape(-1, 11)[:, 2:]),
        ("pad", {"length": 1, "padded": 4}, np.pad(ITEMS.reshape(-1, 1), ((0, 0), (0, 3)))),
        ("pad", {"length": 5, "padded": 8}, np.pad(ITEMS.reshape(-1, 5), ((0, 0), (0, 3)))),
        ("repeat", {"times": 3}, np.repeat(ITEMS, 3)),
        ("transpose", {"rows": 35, "columns": 22}, ITEMS.reshape(-1, 35, 22).transpose(0, 2, 1)),
    ],
)
def test_reshaping(danbi, kernel, params, expected):
    assert np.array_equal(danbi.kernel(f"flow.{kernel}", "i32", ITEMS, **params), expected.ravel())


def test_split_deals_by_weight_and_join_undoes_it(danbi):
    rounds = ITEMS.reshape(-1, 6)
    shares = [rounds[:, :1].ravel(), rounds[:, 1:4].ravel(), rounds[:, 4:].ravel()]
    dealt = danbi.kernel("flow.split", "i32", ITEMS, {f"out{i}": "i32" for i in range(3)}, weights=[1, 3, 2])
    assert all(np.array_equal(dealt[f"out{i}"], share) for i, share in enumerate(shares))

    inputs = {f"in{i}": share for i, share in enumerate(shares)}
    joined = danbi.kernel("flow.join", "i32", inputs, weights=[1, 3, 2], block=5)
    assert np.array_equal(joined, np.hstack([share.reshape(2002, -1) for share in shares]).ravel())


def test_concat_passes_over_an_empty_input(danbi):
    inputs = {"in0": ITEMS[:1000], "in1": ITEMS[:0], "in2": ITEMS[1000:]}
    assert np.array_equal(danbi.kernel("flow.concat", "i32", inputs, ways=3), ITEMS)


def test_merge_keeps_the_order_of_each_input_and_starves_none(danbi):
    text = use("merge", "flow.merge", "i32", ways=3) + use("write", "io.write", "i32")
    text += use("head", "flow.head", "i32", count=3_000_000)
    for i in range(3):
        text += use(f"ramp{i}", "flow.ramp", "i32", start=i, step=3) + queue(f"ramp{i}.out", f"merge.in{i}")
    graph = danbi.graph(text + queue("merge.out", "head.in") + queue("head.out", "write.in"))
    merged = np.frombuffer(graph.run(workers=1), "i4")
    for i in range(3):
        own = merged[merged % 3 == i]
        assert len(own) > 0 and np.array_equal(own, i + 3 * np.arange(len(own)))


def test_delay_starts_a_cycle(danbi):
    text = use("ones", "flow.constant", "i32", value=1, count=9) + use("add", "math.add", "i32")
    text += use("delay", "flow.delay", "i32", count=3) + use("write", "io.write", "i32")
    text += queue("ones.out", "add.in0") + queue("add.out", "write.in") + queue("add.out", "delay.in")
    text += queue("delay.out", "add.in1") + "feedback = true\n"
    assert list(np.frombuffer(danbi.graph(text).run(), "i4")) == [1, 1, 1, 2, 2, 2, 3, 3, 3]


@pytest.mark.parametrize("to", ["u8", "i64", "u64"])
def test_convert_rounds_and_saturates(danbi, to):
    items = np.array(
        [0.5, 1.5, 2.5, -0.5, -1.5, 254.6, 255.5, 2.0**63, 2.0**64, -(2.0**63), 1e300, -1e300] * 9
    )
    limits = np.iinfo(DTYPES[to])
    expected = [min(max(round(x), limits.min), limits.max) for x in items.tolist()]
    converted = danbi.kernel("flow.convert", "f64", np.append(items, [np.nan, np.inf]), to, to=to)
    assert converted.tolist() == [*expected, 0, limits.max]


def test_convert_keeps_large_integers_exact(danbi):
    items = random_items("u64", 1000)
    converted = danbi.kernel("flow.convert", "u64", items, "i64", to="i64")
    assert converted.tolist() == [min(x, 2**63 - 1) for x in items.tolist()]


def test_convert_scales(danbi):
    items = random_items("u8", 1001)
    converted = danbi.kernel("flow.convert", "u8", items, "cf32", to="cf32", scale=1 / 128, offset=-1)
    assert np.array_equal(converted, items / 128 - 1)


def test_ramp_and_cycle(danbi):
    numbers = np.arange(5000)
    assert np.array_equal(
        danbi.kernel("flow.ramp", "i8", start=5, step=-3, count=5000), (5 - 3 * numbers).astype("i1")
    )
    assert np.array_equal(
        danbi.kernel("flow.ramp", "f64", start=0.5, step=0.1, count=5000), 0.5 + 0.1 * numbers
    )
    assert np.array_equal(
        danbi.kernel("flow.cycle", "i8", values=[7, -8, 9], count=5000), np.resize([7, -8, 9], 5000)
    )
    assert len(danbi.kernel("flow.ramp", "i8", unless="a file")) == 0


def test_sine(danbi):
    wave = 2 * np.exp(1j * (2 * np.pi * -1234.5 / 8000 * np.arange(50_001) + 0.3))
    params = {"frequency": -1234.5, "rate": 8000, "amplitude": 2, "phase": 0.3, "count": len(wave)}
    assert np.allclose(danbi.kernel("flow.sine", "cf64", **params), wave, rtol=0, atol=1e-9)
    assert np.allclose(danbi.kernel("flow.sine", "f32", **params), wave.imag, rtol=0, atol=1e-6)


def test_noise_is_splitmix64(danbi):
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert danbi.kernel("flow.noise", "u64", seed=1234567, count=3).tolist() == published


@pytest.mark.parametrize(
    ("name", "law"), [("uniform", scipy.stats.uniform(-2, 4)), ("normal", scipy.stats.norm(0, 2))]
)
def test_noise_follows_its_distribution(danbi, name, law):
    noise = danbi.kernel("flow.noise", "cf32", distribution=name, scale=2, offset=5, count=50_001)
    assert scipy.stats.kstest(np.append(noise.real - 5, noise.imag), law.cdf).pvalue > 0.001
    assert abs(np.corrcoef(noise.real, noise.imag)[0, 1]) < 0.02


def test_text_draws_from_its_passages(danbi):
    text = danbi.kernel("flow.text", None, outputs="u8", variety=2, count=12 << 16).tobytes()
    assert len({text[i : i + 65536] for i in range(0, len(text), 65536)}) == 2
    assert all(line.isprintable() and line.endswith(".") for line in text.decode("ascii").splitlines())


def test_a_slice_outside_its_frame_is_refused(danbi):
    text = use("ramp", "flow.ramp", "i32") + use("cut", "flow.slice", "i32", length=4, offset=3, count=2)
    text += use("drop", "flow.discard", "i32") + queue("ramp.out", "cut.in") + queue("cut.out", "drop.in")
    result = danbi.graph(text).attempt()
    assert result.returncode == 1 and "past the length of 4" in result.stderr
