"""The dsp pack's FIR filters against SciPy. Each case also compares batch sizes and worker counts bit for bit."""

import subprocess

import numpy as np
import pytest
from harness import queue, random_items, use
from scipy import signal
from signals import alone, assert_near, convolved, random_frames, refusal, saved, side_by_side

EDGES = ["causal", "same", "full", "valid"]
# Taps and decimations for each way to filter: rows, pairs, dot products, and one, two and three levels of FFTs.
SHAPES = [
    (1, 1),
    (37, 1),
    (131, 1),
    (256, 1),
    (257, 1),
    (3001, 1),
    (128, 5),
    (3, 7),
    (99, 15),
    (1600, 6),
    (301, 50),
    (5200, 20),
]


def check_filters(danbi, kernel, frames, taps_type, shapes, **options):
    settings = [
        {"taps": random_items(taps_type, count, seed=2), "decimation": step, "edges": edges}
        for count, step, edges in shapes
    ]
    for params, got in zip(settings, side_by_side(danbi, kernel, frames, settings, **options)):
        assert_near(got, convolved(frames, **params))


def with_edges(shapes, start=0):
    return [(*shape, EDGES[(start + i) % 4]) for i, shape in enumerate(shapes)]


@pytest.mark.parametrize(
    ("item_type", "channels"),
    [("f32", 1), ("f32", 2), ("f32", 3), ("f64", 4), ("cf32", 1), ("cf32", 2), ("cf64", 3)],
)
def test_fir(danbi, item_type, channels):
    check_filters(
        danbi, "fir", random_frames(item_type, 12_003, channels), "f32", with_edges(SHAPES, channels)
    )


@pytest.mark.parametrize(("item_type", "channels"), [("cf32", 2), ("cf64", 1)])
def test_complex_fir(danbi, item_type, channels):
    shapes = with_edges([(45, 1), (45, 4), (45, 17), (100, 1), (2500, 1), (900, 3)])
    check_filters(danbi, "complex_fir", random_frames(item_type, 9001, channels), item_type, shapes)


@pytest.mark.parametrize("length", [0, 1, 7, 300])
def test_edges_of_short_inputs(danbi, length):
    shapes = [(*shape, edges) for shape in [(8, 1), (7, 3), (2, 5), (300, 1)] for edges in EDGES]
    # A filter with valid edges warns that it never fired.
    check_filters(danbi, "fir", random_frames("f32", length, 2), "f32", shapes, warns=length in (1, 7))


def test_a_very_long_filter_from_a_file(danbi):
    items, taps = random_items("f32", 150_000), random_items("f32", 96_000, seed=2)
    taps.tofile(danbi.folder / "taps.f32")
    buffer = 'buffers = { taps = "h" }\n[[buffer]]\nname = "h"\ntype = "f32"\nfile = "taps.f32"\n'
    text = '[params]\ninput = ""\noutput = ""\n' + use("fir", "dsp.fir", "f32", edges="full", gain=3) + buffer
    text += use("read", "io.read", "f32", path="$input") + use("write", "io.write", "f32", path="$output")
    program = saved(danbi, text + queue("read.out", "fir.in") + queue("fir.out", "write.in"))
    assert_near(program.on(items, "f32"), 3 * convolved(items, taps, "full"))
    assert "both as a parameter and as a buffer" in refusal(danbi, "dsp.fir", extra=buffer, taps=[1])


@pytest.mark.parametrize("item_type", ["f32", "cf64"])
def test_what_is_not_finite_stays_in_its_own_windows(danbi, item_type):
    items = random_items(item_type, 40_000)
    items[[500, 9000, 17_001]] = [np.nan, np.inf, -np.inf]
    items[25_000:25_300] = items[31_000:33_000:70] = np.nan
    shapes = [(21, 1), (133, 1), (50, 3), (50, 20), (300, 1), (3001, 1), (3001, 4)]
    settings = [{"taps": random_items("f32", count, seed=2), "decimation": step} for count, step in shapes]
    is_bad = ~np.isfinite(items)
    for params, got in zip(settings, side_by_side(danbi, "fir", items, settings)):
        is_spoilt = convolved(is_bad, np.ones(len(params["taps"])), decimation=params["decimation"]) > 0.5
        assert np.array_equal(~np.isfinite(got), is_spoilt)
        assert_near(got[~is_spoilt], convolved(np.where(is_bad, 0, items), **params)[~is_spoilt])


@pytest.mark.parametrize("kernel", ["fir", "complex_fir"])
def test_a_huge_item_does_not_drown_the_others(danbi, kernel):
    item_type = "f32" if kernel == "fir" else "cf32"
    items, taps = random_items(item_type, 12_000), random_items(item_type, 3000, seed=2)
    items[[1000, 1003, 7000]] = [1e30, -1e12, 1e20 if kernel == "fir" else 1e20j]
    taps[600:2000] = 0
    wanted = convolved(items, taps, method="direct")
    error = abs(alone(danbi, kernel, items, taps=taps) - wanted)
    assert (error <= 1e-6 * convolved(abs(items), abs(taps), method="direct")).all()


def test_a_long_filter_answers_each_item_at_once(danbi):
    items, taps = random_items("f32", 700), random_items("f32", 3000, seed=2)
    text = (
        use("read", "io.read", "f32")
        + use("fir", "dsp.fir", "f32", taps=taps)
        + use("write", "io.write", "f32")
    )
    program = saved(danbi, text + queue("read.out", "fir.in") + queue("fir.out", "write.in"))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(
        ["timeout", "300", *program.command], cwd=danbi.folder, env=danbi.environment, **pipes
    ) as run:
        answers = b"".join(run.stdin.write(item.tobytes()) and run.stdout.read(4) for item in items)
    assert answers == program.run(stdin=items.tobytes())
    assert_near(np.frombuffer(answers, "f4"), convolved(items, taps))


def test_a_long_filter_in_a_cycle(danbi):
    items, taps = random_items("f32", 5000), random_items("f32", 2500, seed=2) / np.float32(500)
    text = (
        '[params]\ninput = ""\noutput = ""\n'
        + use("sum", "math.add", "f32")
        + use("fir", "dsp.fir", "f32", taps=taps)
    )
    text += use("read", "io.read", "f32", path="$input") + use("write", "io.write", "f32", path="$output")
    text += queue("read.out", "sum.in0") + queue("sum.out", "fir.in") + queue("sum.out", "write.in")
    program = saved(danbi, text + queue("fir.out", "sum.in1") + "feedback = true\ninitial = [0.0]\n")
    assert_near(program.on(items, "f32"), signal.lfilter([1], np.append(1, -taps), items))


def designed(danbi, settings):
    return side_by_side(danbi, "fir", np.ones(1), [{"edges": "full", **each} for each in settings])


def test_windowed_designs(danbi):
    settings, wanted = [], []
    for design, length, window, known_as in [
        ("lowpass", 128, "hamming", "hamming"),
        ("lowpass", 1, "hann", "hann"),
        ("highpass", 65, "kaiser", ("kaiser", 8)),
        ("bandpass", 90, "blackman", "blackman"),
        ("bandstop", 77, "rectangular", "boxcar"),
    ]:
        edges = [3000, 9000] if design.startswith("band") else 3000
        band = {
            "design": design,
            "window": window,
            "cutoff": 3000,
            "upper_cutoff": 9000,
            "sample_rate": 48000,
        }
        for normalize in (True, False):
            settings.append({"length": length, "normalize": normalize, **band})
            wanted.append(
                signal.firwin(length, edges, window=known_as, pass_zero=design, scale=normalize, fs=48000)
            )
    settings.append({"design": "lowpass", "sample_rate": 48000})
    wanted.append(signal.firwin(65, 0.5))
    for got, taps in zip(designed(danbi, settings), wanted):
        assert_near(got, taps)


def test_pulse_designs(danbi):
    average, gaussian, early, root = designed(
        danbi,
        [
            {"length": 8, "design": "average"},
            {"length": 101, "design": "gaussian", "cutoff": 0.05},
            {"length": 101, "design": "gaussian", "cutoff": 0.05, "middle": 30},
            {"length": 4001, "design": "root_raised_cosine", "symbol_rate": 0.125, "rolloff": 0.25},
        ],
    )
    assert_near(average, np.full(8, 1 / 8))
    assert np.allclose(abs(signal.freqz(gaussian, worN=[0, 0.05], fs=1)[1]) ** 2, [1, 0.5])
    assert early.argmax() == 30
    # Two in a row leave nothing at the other symbols. This rolloff puts taps on the formula's 0 / 0.
    assert np.allclose(8 * np.convolve(root, root)[::8], np.pad([1], 500), atol=1e-4)


def test_hilbert_keeps_the_length_and_the_time(danbi):
    tones = np.exp(1j * np.outer(np.arange(5000), [0.7, 1.9]))
    frames = tones.real.astype("f4")
    settings = [{"length": 127}, {"length": 129}, {"length": 1001}, {"length": 127, "edges": "causal"}]
    *aligned, late = side_by_side(danbi, "hilbert", frames, settings, "cf32")
    for got in aligned:
        assert np.array_equal(got.real, frames)
        assert np.allclose(got[500:-500], tones[500:-500], atol=3e-3)
    assert len(late) == 5000
    assert_near(late[63:], aligned[0][:-63])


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
    result = danbi.command("check", saved(danbi, use("filter", f"dsp.{kernel}", "cf32", **params)).graph)
    assert result.returncode == 2 and f"'filter' needs a value for {needed}" in result.stderr


def test_a_parameter_changes_the_number_of_taps_in_an_export(danbi):
    text = '[params]\ninput = ""\noutput = ""\ntaps = [1.0]\nstep = 1\n'
    text += use("read", "io.read", "f32", path="$input") + use("write", "io.write", "f32", path="$output")
    text += use("fir", "dsp.fir", "f32", taps="$taps", decimation="$step")
    program = saved(danbi, text + queue("read.out", "fir.in") + queue("fir.out", "write.in")).exported()
    items = random_items("f32", 30_000)
    for count, step in [(5, 1), (131, 1), (1000, 1), (50, 3), (50, 20)]:
        taps = random_items("f32", count, seed=2)
        assert_near(
            program.on(items, "f32", taps=",".join(map(str, taps)), step=step),
            convolved(items, taps, "causal", step),
        )
    assert "no taps" in program.attempt(taps=[]).stderr
