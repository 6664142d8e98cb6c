"""dsp.compressor, dsp.convolve and math.scan, against their definitions and SciPy."""

import numpy as np
import pytest
from harness import queue, random_items, use
from scipy import signal
from signals import assert_near, compressed, random_frames, refusal, saved, side_by_side
from test_live_library import AT, Bench, spliced

RATE = 8000


@pytest.mark.parametrize(("item_type", "channels"), [("f32", 2), ("cf64", 3)])
def test_compressor(danbi, item_type, channels):
    frames = random_frames(item_type, 3000, channels).copy()
    frames *= np.repeat([0.01, 1, 0, 0.1, 0.03], 600)[:, None]
    frames[700, 0], frames[2000, 1] = np.nan, np.inf
    settings = [
        {},
        {"threshold": -30, "ratio": 10, "knee": 0, "attack": 0, "release": 0.01, "makeup": 6},
        {"knee": 24, "linked": False, "release": 0},
    ]
    outputs = side_by_side(danbi, "compressor", frames, [each | {"sample_rate": RATE} for each in settings])
    is_finite = np.isfinite(frames)
    for params, got in zip(settings, outputs):
        assert (np.isfinite(got) == is_finite).all()
        assert_near(got[is_finite], compressed(np.where(is_finite, frames, 0), RATE, **params)[is_finite])


def test_a_steady_level_follows_the_ratio_and_a_change(danbi):
    items = np.tile([1.0, -1.0], 1500)
    bench = Bench(danbi, items)
    bench.add("dsp.compressor", "ratio=10 makeup=6", threshold=-20, ratio=4, attack=0, sample_rate=RATE)
    bench.add("math.scan", "a=2", expression="y + a * x * x", a=1)
    bench.add("dsp.iir", "gain_db=0", design="peaking", gain_db=12)
    bench.add("dsp.fir", "cutoff=0.3", design="lowpass", cutoff=0.1, transition=0.1, attenuation=40)
    levels, sums, equalised, filtered = bench.run()
    assert_near(20 * np.log10(abs(levels)), spliced(np.full(3000, -15), np.full(3000, -18 + 6)))
    assert_near(sums, np.cumsum(spliced(np.ones(3000), np.full(3000, 2))))
    assert_near(equalised[AT + 200 :], items[AT + 200 :])
    assert abs(filtered[100:]).max() < 0.01


def test_a_compressor_needs_a_sample_rate(danbi):
    assert "sample rate is unknown" in refusal(danbi, "dsp.compressor")


def convolving(danbi, frames, response, rates=(RATE, RATE), **params):
    text = "[params]\nroom = 1\n" + use("tested", "dsp.convolve", "f32", **params)
    for port, items, rate in zip(("in", "response"), (frames, response), rates):
        items.astype("f4").tofile(danbi.folder / f"{port}.raw")
        text += use(
            f"feed_{port}", "io.read", "f32", path=f"{port}.raw", channels=items.shape[1], sample_rate=rate
        )
        text += queue(f"feed_{port}.out", f"tested.{port}", '"$room"')
    text += use("drain", "io.write", "f32") + queue("tested.out", "drain.in", '"$room"')
    return saved(danbi, text)


def convolution(danbi, frames, response, *flags, **options):
    program = convolving(danbi, frames, response, **options)
    outputs = {program.run(*flags, workers=workers, room=room) for workers, room in [(1, 1 << 18), (2, 37)]}
    assert len(outputs) == 1
    return np.frombuffer(outputs.pop(), "f4").reshape(-1, max(frames.shape[1], response.shape[1]))


@pytest.mark.parametrize(
    ("count", "channels", "taps", "responses"),
    [(1, 2, 1, 1), (30_000, 2, 257, 2), (50_001, 3, 5000, 1), (1000, 1, 20_000, 2)],
)
def test_convolve(danbi, count, channels, taps, responses):
    frames, response = random_frames("f32", count, channels), random_frames("f32", taps, responses)[::-1]
    wanted = signal.fftconvolve(frames.astype(float), response.astype(float), axes=0)
    assert_near(convolution(danbi, frames, response), wanted)


def test_convolve_mixes_and_takes_a_change(danbi):
    frames, response = random_frames("f32", 3000, 2), 5 * random_frames("f32", 400, 1)
    wet = signal.lfilter(response[:, 0] / np.linalg.norm(response), 1, frames, axis=0)
    (danbi.folder / "changes").write_text(f"tested {2 * AT} wet=2 dry=0\n")
    params = {"normalize": True, "tail": False, "dry": 1, "wet": 0.5}
    got = convolution(danbi, frames, response, "--replay-changes", "changes", **params)
    assert_near(got, spliced(frames + wet / 2, 2 * wet))
    assert len(convolution(danbi, frames[:0], response)) == 0


@pytest.mark.parametrize("rates", [(48_000, 44_100), (44_100, 96_000), (8000.5, 8000)])
def test_a_response_of_another_rate_keeps_its_time_and_gain(danbi, rates):
    def ringing(rate):
        time = np.arange(np.ceil(rate / 10))[:, None] / rate
        return np.exp(-(((time - 0.05) / 0.01) ** 2)) * np.sin(2 * np.pi * time * [700, 3000]) / rate

    assert_near(convolution(danbi, np.ones((1, 1)), ringing(rates[1]), rates=rates), ringing(rates[0]), 1e-4)


@pytest.mark.parametrize("own_rate", [RATE / 2, 3 * RATE])
def test_a_resampled_impulse_changes_nothing(danbi, own_rate):
    frames = (np.hanning(3000) * np.sin(np.arange(3000) / 3))[:, None]
    got = convolution(danbi, frames, np.ones((1, 1)), rates=(RATE, own_rate), dry=2, tail=False)
    assert_near(got, 3 * frames, 1e-4)


@pytest.mark.parametrize(
    ("response", "rates", "message"),
    [
        (np.ones((0, 1)), (RATE, RATE), "response is empty"),
        (np.full((5, 1), np.nan), (RATE, RATE), "NaN"),
        (np.ones((5, 3)), (RATE, RATE), "the response has 3 channels, and the signal 2"),
        (np.ones((5, 1)), (0, RATE), "sample rate is unknown"),
    ],
)
def test_a_response_that_does_not_suit_is_named(danbi, response, rates, message):
    result = convolving(danbi, np.ones((9, 2)), response, rates).attempt(room=100)
    assert result.returncode != 0 and message in result.stderr


def test_scan(danbi):
    frames = random_frames("f64", 1001, 3)
    smooth = {"expression": "y + a * (x - y)", "a": 0.25, "initial": 8, "channels": 3}
    wanted, _ = signal.lfilter([0.25], [1, -0.75], frames, axis=0, zi=np.full((1, 3), 6.0))
    assert_near(danbi.kernel("math.scan", "f64", frames, **smooth), wanted.ravel())

    items = random_items("u8", 1000)
    got = danbi.kernel("math.scan", "u8", items, "i64", expression="y + x * i", to="i64")
    assert (got == np.cumsum(items * np.arange(1000))).all()


def test_scan_goes_on_after_a_nan_and_says_so(danbi):
    items = np.array([1, 2, np.nan, 3, np.inf, 4], "f4")
    got = danbi.kernel("math.scan", "f32", items, warns=True)
    np.testing.assert_array_equal(got, [1, 3, np.nan, 6, np.inf, 10])
    assert danbi.graph_file("graph.danbi").attempt(room=100).stderr.count("last finite one") == 1
