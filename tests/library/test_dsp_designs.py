"""The filters that dsp.fir and dsp.iir design, against their specifications and SciPy."""

import numpy as np
import pytest
from harness import queue, random_items, use
from scipy import signal
from signals import alone, assert_near, cookbook, random_frames, refusal, saved, side_by_side

RATE = 48_000
KINDS = ("lowpass", "highpass", "bandpass", "bandstop")


def specification(generator, kind):
    """Edges that often touch 0, each other or half of the rate, where their ripples add up."""
    count = 2 if "band" in kind else 1
    widths = generator.uniform(400, 9000, count) if generator.random() < 0.5 else np.full(count, 1500.0)
    gaps = generator.random(count + 1) ** 4 * (generator.random(count + 1) < 0.7) + 1e-9
    gaps *= (RATE / 2 - widths.sum()) / gaps.sum()
    edges = np.minimum(np.cumsum(np.column_stack([gaps[:-1], widths])), RATE / 2)
    names = ["pass_edge", "stop_edge", "upper_stop_edge", "upper_pass_edge"]
    if kind in ("highpass", "bandpass"):
        names = ["stop_edge", "pass_edge", "upper_pass_edge", "upper_stop_edge"]
    return edges, dict(zip(names, edges))


def test_a_fir_filter_meets_its_specification(danbi):
    generator = np.random.default_rng(1)
    cases = [
        (kind, attenuation, *specification(generator, kind))
        for kind in KINDS
        for attenuation in (10, 30, 45, 60, 80, 100, 140)
        for _ in range(2)
    ]
    settings = [
        {"design": kind, "attenuation": attenuation, "sample_rate": RATE, "edges": "full", **params}
        for kind, attenuation, _, params in cases
    ]
    for (kind, attenuation, edges, _), taps in zip(cases, side_by_side(danbi, "fir", np.ones(1), settings)):
        bands = np.concatenate([[0], edges, [RATE / 2]]).reshape(-1, 2)
        for i, band in enumerate(bands):
            gain = abs(signal.freqz(taps, worN=np.linspace(*band, 1000), fs=RATE)[1])
            passes = i % 2 == (kind in ("highpass", "bandpass"))
            assert abs(gain - passes).max() <= (2 if passes else 1) * 10 ** (-attenuation / 20), (kind, edges)
        narrowest = np.diff(edges)[::2].min()
        assert len(taps) <= signal.kaiserord(max(attenuation, 21) + 14, narrowest / (RATE / 2))[0] + 2


def test_a_transition_says_the_same_as_edges(danbi):
    common = {"design": "lowpass", "sample_rate": RATE, "edges": "full"}
    settings = [
        {"pass_edge": 3000, "stop_edge": 4000},
        {"cutoff": 3500, "transition": 1000, "attenuation": 60},
    ]
    by_edges, by_cutoff = side_by_side(danbi, "fir", np.ones(1), [common | each for each in settings])
    assert len(by_edges) == 215 and (by_edges == by_cutoff).all()


def test_the_families_are_those_of_scipy(danbi):
    items = random_items("f64", 2000)
    names = {"chebyshev1": "cheby1", "chebyshev2": "cheby2", "elliptic": "ellip"}
    losses = {1: (0.5, 20), 2: (3, 100), 5: (0.1, 60), 8: (1, 80)}
    cases = [(family, kind, order) for family in names for kind in KINDS for order in losses]
    band = {"cutoff": 5, "upper_cutoff": 30, "sample_rate": 100}
    settings = [
        {"design": kind, "family": family, "order": order, **band}
        | dict(zip(("ripple", "attenuation"), losses[order]))
        for family, kind, order in cases
    ]
    for (family, kind, order), got in zip(cases, side_by_side(danbi, "iir", items, settings)):
        edges = [5, 30] if "band" in kind else 5
        sections = signal.iirfilter(order, edges, *losses[order], kind, False, names[family], "sos", 100)
        assert_near(got, signal.sosfilt(sections, items), 1e-7)


def test_single_sections(danbi):
    items = random_items("f64", 2000)
    settings = [
        {"design": design, "cutoff": cutoff, "q": q, "gain_db": gain_db}
        for design in ("peaking", "low_shelf", "high_shelf", "notch", "allpass")
        for cutoff, q, gain_db in [(120, 0.7, 6), (15_000, 8, -12)]
    ]
    outputs = side_by_side(danbi, "iir", items, [each | {"sample_rate": RATE} for each in settings])
    for params, got in zip(settings, outputs):
        assert_near(got, signal.lfilter(*cookbook(**params, rate=RATE), items), 1e-10)


def test_a_nan_reaches_only_its_own_output(danbi):
    frames = random_frames("f32", 1000, 3).copy()
    frames[100, 0], frames[255, 1], frames[700, 2] = np.nan, np.inf, -np.inf
    is_finite = np.isfinite(frames)
    got = alone(danbi, "iir", frames, design="lowpass", cutoff=0.1)
    wanted = signal.sosfilt(signal.butter(4, 0.1, fs=1, output="sos"), np.where(is_finite, frames, 0), axis=0)
    assert (np.isfinite(got) == is_finite).all()
    assert_near(got[is_finite], wanted[is_finite])

    got = alone(danbi, "fm_modulate", frames, "cf32")
    assert (np.isfinite(got) == is_finite).all()
    assert_near(got[is_finite], np.exp(1j * np.cumsum(np.where(is_finite, frames, 0), 0, float))[is_finite])


def test_an_unstable_filter_says_so(danbi):
    np.ones(2000).tofile(danbi.folder / "in.raw")
    text = use("feed", "io.read", "f64", path="in.raw") + use("drain", "io.write", "f64", path="")
    text += use("tested", "dsp.iir", "f64", b=[1], a=[1, -2])
    result = saved(danbi, text + queue("feed.out", "tested.in") + queue("tested.out", "drain.in")).attempt()
    assert result.stderr.count("has overflowed") == 1


EDGES = {"design": "lowpass", "pass_edge": 0.1, "stop_edge": 0.2}


@pytest.mark.parametrize(
    ("kernel", "params", "message"),
    [
        ("fir", EDGES | {"design": "highpass"}, "stop_edge below its pass_edge"),
        ("fir", EDGES | {"design": "bandstop"}, "upper_stop_edge below its upper_pass_edge"),
        ("fir", EDGES | {"cutoff": 0.3}, "either pass_edge and stop_edge"),
        ("fir", EDGES | {"length": 21}, "21 taps are not sure to reach 60 dB"),
        ("fir", EDGES | {"stop_edge": 4000}, "sample rate is unknown"),
        ("fir", EDGES | {"stop_edge": 0.6, "sample_rate": 1}, "above half"),
        ("fir", {"design": "lowpass", "attenuation": 80}, "attenuation needs"),
        ("fir", {"design": "lowpass", "cutoff": 0.01, "transition": 0.1}, "reaches below 0"),
        ("iir", {"design": "notch", "q": 0.1}, "wide"),
        (
            "iir",
            {"design": "lowpass", "family": "elliptic", "ripple": 6, "attenuation": 3},
            "more than ripple",
        ),
        ("iir", {"design": "lowpass", "family": "elliptic", "order": 64, "attenuation": 5}, "too sharp"),
    ],
)
def test_a_design_that_cannot_be_made_is_named(danbi, kernel, params, message):
    assert message in refusal(danbi, f"dsp.{kernel}", **params)
