"""The channeliser, AM, SSB and stereo FM, against SciPy and signals that NumPy makes from their definitions."""

import numpy as np
import pytest
from harness import queue, random_items, use
from scipy import signal
from signals import alone, assert_near, refusal, saved, side_by_side
from test_live_library import Bench, spliced

RATE = 16_000
TIME = np.arange(4000) / RATE
SETTLED = slice(400, -400)


def tone(frequency, time=TIME):
    return np.exp(2j * np.pi * frequency * time)


@pytest.mark.parametrize(("item_type", "output"), [("cf32", "cf32"), ("f64", "cf64")])
def test_a_channel_is_the_signal_mixed_filtered_and_decimated(danbi, item_type, output):
    items = random_items(item_type, 2003)
    cases = [(8, 8, 64, False), (5, 3, 33, True), (64, 32, 301, True), (4, 9, 3, False)]
    settings = [
        {
            "bands": bands,
            "decimation": step,
            "taps": signal.firwin(length, 1 / bands) + 0.01 * np.arange(length) / length,
            "shift": shift,
        }
        for bands, step, length, shift in cases
    ]
    for params, got in zip(settings, side_by_side(danbi, "channelise", items, settings, output)):
        bands = params["bands"]
        numbers = np.fft.fftshift(np.arange(bands)) if params["shift"] else np.arange(bands)
        mixed = items[:, None] * np.exp(
            -2j * np.pi * (np.outer(np.arange(len(items)), numbers) % bands) / bands
        )
        wanted = signal.lfilter(params["taps"], 1, mixed, axis=0)[:: params["decimation"]]
        assert_near(got.reshape(-1, bands), wanted)


def test_a_tone_reaches_only_its_own_channel(danbi):
    items = tone(-3 * 2000 + 0.4 * 2000).astype("c8")  # where the flat part of its band ends
    levels = abs(alone(danbi, "channelise", items, bands=8).reshape(-1, 8)[50:]).max(axis=0)
    assert levels[5] == pytest.approx(1, abs=0.002) and np.delete(levels, 5).max() < 0.001


def test_am(danbi):
    sound = (0.5 * tone(1000).real + 0.3 * tone(440).imag).astype("f4")
    assert_near(alone(danbi, "am_modulate", sound, "cf32", depth=0.8, carrier=2), 2 + 0.8 * sound)

    air = ((1 + sound) * tone(37) * [[0.001], [30j]]).T.astype("c8")
    air[1000, 0] = np.nan
    got = alone(danbi, "am_demodulate", air, "f32", sample_rate=RATE)
    assert np.argwhere(~np.isfinite(got)).tolist() == [[1000, 0]]
    assert np.nanmax(abs(got - sound[:, None])[800:]) < 0.01
    assert not alone(danbi, "am_demodulate", np.zeros(9, "c8"), "f32").any()

    # A transmitter comes on after silence, and after faint noise. A click is not taken for one.
    keyed = np.column_stack([1 + sound] * 3).astype("c8")
    keyed[:2000, 0], keyed[:2000, 1], keyed[2000, 2] = 0, 0.001 * random_items("cf32", 2000), 20
    got = alone(danbi, "am_demodulate", keyed, "f32", sample_rate=RATE)
    assert got.max() == 3 and abs(got - sound[:, None])[2800:].max() < 0.02
    assert abs(got[:, 2] - sound)[2001:].max() < 0.03


def test_ssb(danbi):
    sound = tone(300).real + tone(1234).imag + tone(3000).real
    analytic = signal.hilbert(np.pad(sound, 4000))[4000:-4000]
    settings = [{"sample_rate": RATE, "sideband": side} for side in ("upper", "lower")]
    upper, lower = side_by_side(danbi, "ssb_modulate", np.float32(sound + tone(3300).real), settings, "cf32")
    assert_near(upper[SETTLED], analytic[SETTLED], 0.003)
    assert_near(lower, upper.conj())

    air = np.complex64(tone(300) + 1j * tone(2500) + tone(-700) + tone(0) + tone(5000))
    upper, lower = side_by_side(danbi, "ssb_demodulate", air, settings, "f32")
    assert_near(upper[SETTLED], (tone(300) + 1j * tone(2500)).real[SETTLED], 0.002)
    assert_near(lower[SETTLED], tone(700).real[SETTLED], 0.002)


def test_a_run_changes_the_sideband(danbi):
    bench = Bench(danbi, np.complex64(tone(500) + tone(-700)))
    bench.add("dsp.ssb_demodulate", "sideband=lower", "f32", sample_rate=48_000, low=1000, high=4000)
    [got] = bench.run()
    assert_near(got[SETTLED], spliced(tone(500).real, tone(700).real)[SETTLED], 0.002)


def left_and_right(time):
    return np.column_stack(
        [0.9 * tone(1000, time).imag, 0.4 * tone(15_000, time).real + 0.4 * tone(50, time).real]
    )


def multiplex(time, pilot_frequency=19_000, pilot_phase=0):
    left, right = left_and_right(time).T
    angle = 2 * np.pi * pilot_frequency * time + pilot_phase
    return 0.9 * ((left + right) / 2 + (left - right) / 2 * np.sin(2 * angle)) + 0.1 * np.sin(angle)


def test_stereo_multiplex(danbi):
    time = np.arange(5000) / 200_000
    frames = np.float32(left_and_right(time) + tone(19_000, time).real[:, None])
    got = alone(danbi, "stereo_multiplex", frames, sample_rate=200_000).ravel()
    assert_near(got[SETTLED], multiplex(time)[SETTLED], 0.002)


@pytest.mark.parametrize(("rate", "decimation"), [(240_000, 5), (114_000, 2), (250_000, 1)])
def test_stereo_demultiplex(danbi, rate, decimation):
    time = np.arange(12_001) / rate
    wanted = left_and_right(time)[::decimation]
    params = {"sample_rate": rate} | ({"decimation": 1} if decimation == 1 else {})
    settled = slice(800 // decimation, -800 // decimation)
    got = alone(danbi, "stereo_demultiplex", np.float32(multiplex(time, 19_010, 2)), **params).reshape(-1, 2)
    assert len(got) == len(wanted)
    assert_near(got[settled], wanted[settled], 0.003)

    no_pilot = np.float32(multiplex(time) - 0.1 * tone(19_000, time).imag)
    got = alone(danbi, "stereo_demultiplex", no_pilot, **params).reshape(-1, 2)
    assert_near(got[settled], wanted.mean(axis=1, keepdims=True)[settled], 0.003)


def test_stereo_passes_through_a_transmitter_and_a_receiver(danbi):
    sound = np.float32(left_and_right(np.arange(4800) / 48_000))
    sound.tofile(danbi.folder / "in.raw")
    chain = [
        ("io.read", "f32", {"path": "in.raw", "sample_rate": 48_000, "channels": 2}),
        ("dsp.resample", "f32", {"to_rate": 240_000}),
        ("dsp.stereo_multiplex", "f32", {}),
        ("dsp.fm_modulate", "f32", {"deviation": 75_000}),
        ("dsp.fm_demodulate", "cf32", {"deviation": 75_000}),
        ("dsp.stereo_demultiplex", "f32", {}),
        ("dsp.resample", "f32", {"to_rate": 48_000}),  # This changes nothing if the description is right.
        ("io.write", "f32", {}),
    ]
    text = "".join(
        use(f"k{i}", kernel, item_type, **params) for i, (kernel, item_type, params) in enumerate(chain)
    )
    text += "".join(queue(f"k{i}.out", f"k{i + 1}.in") for i in range(len(chain) - 1))
    got = np.frombuffer(saved(danbi, text).run(), "f4").reshape(-1, 2)
    assert_near(got[SETTLED], sound[SETTLED], 0.003)


@pytest.mark.parametrize(
    ("kernel", "params", "message"),
    [
        ("ssb_modulate", {}, "sample rate is unknown"),
        ("ssb_modulate", {"sample_rate": 6000}, "above half of the sample_rate"),
        ("ssb_modulate", {"sample_rate": 8000, "low": 50}, "other sideband"),
        ("stereo_multiplex", {"sample_rate": 240_000}, "two channels"),
        ("stereo_demultiplex", {}, "sample rate is unknown"),
        ("stereo_demultiplex", {"sample_rate": 48_000}, "at least 114000"),
        ("stereo_demultiplex", {"sample_rate": 240_000, "decimation": 10}, "needs 33500"),
    ],
)
def test_bad_settings_are_named(danbi, kernel, params, message):
    assert message in refusal(danbi, f"dsp.{kernel}", output="cf32" if "ssb" in kernel else "f32", **params)
