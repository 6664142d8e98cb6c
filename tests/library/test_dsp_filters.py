"""The dsp pack's filters against NumPy and SciPy. The harness also compares batch sizes bit for bit.

Items at the end that make no whole step of a decimation draw a warning.
"""

import numpy as np
import pytest
from harness import COMPLEXES, REALS, queue, random_items, toml, use
from scipy import signal
from signals import assert_near, fir, refusal


@pytest.mark.parametrize("item_type", REALS + COMPLEXES)
@pytest.mark.parametrize(
    ("count", "decimation"),
    [(1, 1), (37, 1), (128, 1), (131, 1), (3001, 1), (64, 2), (128, 5), (3, 7), (99, 15), (301, 50)],
)
def test_fir(danbi, item_type, count, decimation):
    items, taps = random_items(item_type, 20_003), random_items("f32", count, seed=2)
    got = danbi.kernel("dsp.fir", item_type, items, taps=taps, decimation=decimation, warns=True)
    assert_near(got, fir(items, np.pad(taps, (0, max(decimation - count, 0))), decimation))


@pytest.mark.parametrize("length", [0, 1, 127, 128, 129])
def test_fir_on_short_input(danbi, length):
    items, taps = random_items("f32", length), random_items("f32", 128, seed=2)
    assert_near(danbi.kernel("dsp.fir", "f32", items, taps=taps), fir(items, taps))


@pytest.mark.parametrize(("count", "decimation"), [(21, 1), (133, 1), (50, 3), (50, 20)])
def test_fir_keeps_a_nan_to_its_own_windows(danbi, count, decimation):
    items = random_items("f32", 9000)
    items[500::701] = np.nan
    got = danbi.kernel("dsp.fir", "f32", items, taps=[1.0] * count, decimation=decimation, warns=True)
    assert np.array_equal(np.isnan(got), np.isnan(fir(items, np.ones(count), decimation)))


@pytest.mark.parametrize("contents", ["values", "file"])
def test_fir_takes_taps_from_a_buffer(danbi, contents):
    items, taps = random_items("cf32", 1000), random_items("f32", 33, seed=2)
    taps.tofile(danbi.folder / "taps.f32")
    given = toml(taps if contents == "values" else "taps.f32")
    extra = f'buffers = {{ taps = "h" }}\n[[buffer]]\nname = "h"\ntype = "f32"\n{contents} = {given}'
    got = danbi.kernel("dsp.fir", "cf32", items, extra=extra, reversed=True, gain=3)
    assert_near(got, 3 * np.convolve(items, taps, "valid"))
    assert "both as a parameter and as a buffer" in refusal(danbi, "dsp.fir", extra=extra, taps=[1])


def taps_of(danbi, length, **design):
    impulse = np.pad([1.0], length - 1)
    return danbi.kernel("dsp.fir", "f64", impulse, length=length, **design)[::-1]


@pytest.mark.parametrize(
    ("design", "length", "window", "known_as"),
    [
        ("lowpass", 128, "hamming", "hamming"),
        ("lowpass", 1, "hann", "hann"),
        ("highpass", 65, "kaiser", ("kaiser", 8)),
        ("bandpass", 90, "blackman", "blackman"),
        ("bandstop", 77, "rectangular", "boxcar"),
    ],
)
def test_windowed_designs(danbi, design, length, window, known_as):
    edges = [3000, 9000] if design.startswith("band") else 3000
    band = {"design": design, "window": window, "cutoff": 3000, "upper_cutoff": 9000, "sample_rate": 48000}
    for normalize in (True, False):
        wanted = signal.firwin(length, edges, window=known_as, pass_zero=design, scale=normalize, fs=48000)
        assert_near(taps_of(danbi, length, normalize=normalize, **band), wanted)


def test_pulse_designs(danbi):
    assert_near(taps_of(danbi, 8, design="average"), np.full(8, 1 / 8))
    gaussian = taps_of(danbi, 101, design="gaussian", cutoff=0.05)
    assert np.allclose(abs(signal.freqz(gaussian, worN=[0, 0.05], fs=1)[1]) ** 2, [1, 0.5])
    # Two in a row leave nothing at the other symbols. This rolloff puts taps on the formula's 0 / 0.
    root = taps_of(danbi, 4001, design="root_raised_cosine", symbol_rate=0.125, rolloff=0.25)
    assert np.allclose(8 * np.convolve(root, root)[::8], np.pad([1], 500), atol=1e-4)


@pytest.mark.parametrize("item_type", COMPLEXES)
@pytest.mark.parametrize("decimation", [1, 4, 17])
def test_complex_fir(danbi, item_type, decimation):
    items, taps = random_items(item_type, 9001), random_items(item_type, 45, seed=2)
    got = danbi.kernel("dsp.complex_fir", item_type, items, taps=taps, decimation=decimation, warns=True)
    assert_near(got, fir(items, taps, decimation))


@pytest.mark.parametrize("item_type", ["f32", "cf64"])
@pytest.mark.parametrize(("up", "down", "count"), [(3, 2, 31), (8, 1, 5), (2, 7, 60), (160, 147, 2000)])
def test_resample_with_taps(danbi, item_type, up, down, count):
    items, taps = random_items(item_type, 5000), random_items("f32", count, seed=2)
    got = danbi.kernel(
        "dsp.resample", item_type, items, taps=taps, interpolation=up, decimation=down, warns=True
    )
    padded = np.pad(taps, (0, -(count - 1) % down))  # so that upfirdn's outputs fall on ours
    wanted = signal.upfirdn(padded[::-1].astype("f8"), items, up, down)[(len(padded) - 1) // down :]
    full_windows = (len(items) * up - count) // down + 1
    assert len(got) == full_windows // up * up
    assert_near(got, wanted[: len(got)])


def test_resample_keeps_a_tone_and_stops_an_alias(danbi):
    time = np.arange(48000) / 48000
    items = np.sin(2 * np.pi * 15000 * time) + np.sin(2 * np.pi * 22500 * time)
    got = danbi.kernel("dsp.resample", "f64", items, interpolation=147, decimation=160, warns=True)
    assert 43800 < len(got) <= 44100
    assert np.allclose(got, np.sin(2 * np.pi * 15000 * (np.arange(len(got)) + 24) / 44100), atol=2e-4)


@pytest.mark.parametrize("length", [127, 129])
def test_hilbert(danbi, length):
    tone = np.exp(0.7j * np.arange(5000))
    got = danbi.kernel("dsp.hilbert", "f32", tone.real.astype("f4"), "cf32", length=length)
    assert np.allclose(got, tone[length // 2 : -(length // 2)], atol=3e-3)


@pytest.mark.parametrize("item_type", REALS + COMPLEXES)
def test_iir(danbi, item_type):
    items = random_items(item_type, 3001)
    for b, a in [([1], [2, -1]), signal.cheby1(5, 1, 0.4), ([1, 2, 3, 4], [1])]:
        assert_near(
            danbi.kernel("dsp.iir", item_type, items, b=b, a=a), signal.lfilter(b, np.float64(a), items)
        )
    sections = signal.cheby2(13, 50, 0.3, output="sos")
    got = danbi.kernel("dsp.iir", item_type, items, sections=2 * sections.ravel())
    assert_near(got, signal.sosfilt(sections, items))


@pytest.mark.parametrize("order", [1, 4, 7])
@pytest.mark.parametrize("design", ["lowpass", "highpass", "bandpass", "bandstop"])
def test_butterworth(danbi, design, order):
    items = random_items("f64", 3000)
    sections = signal.butter(order, [5, 30] if "band" in design else 5, design, output="sos", fs=100)
    band = {"cutoff": 5, "upper_cutoff": 30, "sample_rate": 100}
    got = danbi.kernel("dsp.iir", "f64", items, design=design, order=order, **band)
    assert_near(got, signal.sosfilt(sections, items))


def test_dc_block(danbi):
    items = random_items("cf32", 3000) + np.complex64(5)
    wanted = signal.lfilter(*signal.butter(1, 0.01, "highpass", fs=1), items)
    assert_near(danbi.kernel("dsp.dc_block", "cf32", items, cutoff=0.01), wanted)


@pytest.mark.parametrize("time_constant", [50e-6, 75e-6])
def test_deemphasis_follows_the_analogue_filter(danbi, time_constant):
    impulse = np.pad([1.0], (0, 479))
    response = danbi.kernel("dsp.deemphasis", "f64", impulse, time_constant=time_constant)
    analogue = 1 / (1 + 2j * np.pi * np.arange(0, 15001, 100) * time_constant)
    assert np.abs(20 * np.log10(abs(np.fft.fft(response)[:151] / analogue))).max() < 0.2
    assert_near(
        danbi.kernel("dsp.deemphasis", "f64", response, time_constant=time_constant, inverse=True), impulse
    )


@pytest.mark.parametrize(
    ("kernel", "params", "message"),
    [
        ("fir", {"taps": [1], "design": "lowpass"}, "both taps and a design"),
        ("fir", {"design": "lowpass", "cutoff": 1000}, "above half of the sample_rate"),
        ("fir", {"design": "lowpass", "cutoff": 0}, "passes nothing"),
        ("fir", {"design": "highpass", "length": 64}, "odd"),
        ("fir", {"design": "bandpass"}, "upper_cutoff"),
        ("fir", {"taps": [1], "decimation": 0}, "at least 1"),
        ("hilbert", {"length": 8}, "odd"),
        ("iir", {"b": [1], "design": "lowpass"}, "exactly one"),
        ("iir", {"b": [1], "a": [0, 1]}, "cannot be 0"),
        ("iir", {"sections": [1, 2, 3]}, "takes 6"),
        ("iir", {"design": "lowpass", "cutoff": 0.5}, "half of the sample_rate"),
    ],
)
def test_bad_settings_are_named(danbi, kernel, params, message):
    assert message in refusal(
        danbi, f"dsp.{kernel}", output="cf32" if kernel == "hilbert" else "f32", **params
    )


@pytest.mark.parametrize(
    ("kernel", "params", "needed"),
    [
        ("fir", {}, "'taps' or 'design'"),
        ("fir", {"taps": [], "design": "none"}, "'taps' or 'design'"),
        ("complex_fir", {}, "'taps'"),
        ("iir", {}, "'b' or 'sections' or 'design'"),
    ],
)
def test_a_filter_with_no_coefficients_fails_the_check(danbi, kernel, params, needed):
    result = danbi.command("check", danbi.graph(use("filter", f"dsp.{kernel}", "cf32", **params)).graph)
    assert result.returncode == 2 and f"'filter' needs a value for {needed}" in result.stderr


def test_taps_that_a_parameter_leaves_empty_fail_the_run(danbi):
    text = 'params.taps = { type = "f32[]", value = [] }\n' + use("fir", "dsp.fir", "f32", taps="$taps")
    text += use("read", "io.read", "f32") + use("write", "io.write", "f32")
    assert (
        "no taps"
        in danbi.graph(text + queue("read.out", "fir.in") + queue("fir.out", "write.in")).attempt().stderr
    )


def test_a_parameter_changes_the_number_of_taps_in_an_export(danbi):
    text = '[params]\ninput = ""\noutput = ""\ntaps = [1.0]\nstep = 1\n'
    text += use("read", "io.read", "f32", path="$input") + use("write", "io.write", "f32", path="$output")
    text += use("fir", "dsp.fir", "f32", taps="$taps", decimation="$step")
    program = danbi.graph(text + queue("read.out", "fir.in") + queue("fir.out", "write.in")).exported()
    items = random_items("f32", 30_000)
    for count, step in [(5, 1), (131, 1), (50, 3), (50, 20)]:
        taps = random_items("f32", count, seed=2)
        listed = ",".join(map(str, taps))
        assert_near(program.on(items, "f32", taps=listed, step=step, warns=True), fir(items, taps, step))
