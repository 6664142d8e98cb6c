"""The comms pack's modulation, channel and loops, against GNU Radio, SciPy and theory."""

import numpy as np
from gnuradio import digital
from gnuradio.filter import firdes
from links import Rig, noise, random_symbols
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal, stats

QPSK = np.array(digital.constellation_qpsk().points())
QPSK /= abs(QPSK)
LEVELS = np.array([-3, -1, 3, 1])  # IEEE 802.11 gives the bits 00, 01, 10 and 11 these.
QAM16 = (LEVELS[:, None] + 1j * LEVELS).ravel() / np.sqrt(10)


def misses(got, wanted, symmetry=1):
    """The mean squared error at the best of a few delays, and of the angles at which a loop may lock."""
    count = len(wanted) - 100
    turns = np.exp(2j * np.pi * np.arange(symmetry) / symmetry)
    return min(
        np.mean(
            abs(got[-count - late : len(got) - late] * turn - wanted[-count - early : len(wanted) - early])
            ** 2
        )
        for late, early in [(each, 0) for each in range(20)] + [(0, each) for each in range(20)]
        for turn in turns
    )


def test_constellations_are_mapped_and_sliced(danbi):
    rig = Rig(danbi)
    cases = [("cf32", "psk", bits, {}) for bits in (1, 2, 3, 5)] + [
        ("cf32", "qam", bits, {}) for bits in (2, 3, 4, 8)
    ]
    cases += [("f32", "psk", 1, {}), ("f32", "pam", 3, {}), ("f32", "fsk", 2, {})]
    cases += [("cf32", "qam", 4, {"gray": False}), ("cf32", "psk", 2, {"points": [0j, 1 + 0j, 2j, -3 + 0j]})]
    samples = noise(500, 1.5).astype("c8")
    streams = []
    for item_type, modulation, bits, more in cases:
        params = {"modulation": modulation, "bits": bits} | more
        heard = samples if item_type == "cf32" else samples.real.copy()
        mapped = rig.kept("map", item_type, np.arange(1 << bits, dtype="u1"), item_type, **params)
        soft = rig.kept("soft_slice", item_type, heard, "f32", noise=0.25, **params)
        streams.append((heard, mapped, rig.kept("slice", item_type, heard, "u8", **params), soft))
    faint = [
        rig.kept(kernel, "cf32", samples * np.float32(2**-30), output, bits=3, **more)
        for kernel, output, more in [("slice", "u8", {}), ("soft_slice", "f32", {"noise": 2**-32})]
    ]
    unusable = np.array([np.nan, 1 + 1j, np.inf], "c8")
    erased, guessed = (
        rig.kept("soft_slice", "cf32", unusable, "f32"),
        rig.kept("slice", "cf32", unusable, "u8"),
    )
    rig.run(warns=True)

    for (item_type, modulation, bits, more), (heard, mapped, hard, soft) in zip(cases, streams):
        points = rig[mapped].astype("c16")
        distances = abs(heard[:, None] - points) ** 2
        assert_array_equal(rig[hard], distances.argmin(1))
        ones = [np.arange(1 << bits) >> bit & 1 == 1 for bit in reversed(range(bits))]
        ratios = np.stack([distances[:, ~one].min(1) - distances[:, one].min(1) for one in ones], 1)
        assert_allclose(rig[soft], ratios.ravel() * (4 if item_type == "cf32" else 2), atol=1e-4)
        if not more and modulation != "fsk":
            assert_allclose(np.mean(abs(points) ** 2), 1, 1e-6)
            apart = abs(points[:, None] - points) + 9 * np.eye(len(points))
            assert {bin(a ^ b).count("1") for a, b in np.argwhere(apart < 1.01 * apart.min())} == {1}
    for name, at_full_level in zip(faint, streams[2][2:]):
        assert_array_equal(rig[name], rig[at_full_level])
    known = {0: digital.constellation_bpsk().points(), 1: QPSK, 6: QAM16, 10: LEVELS / 3, 12: [0, 1, 2j, -3]}
    for case, points in known.items():
        assert_allclose(rig[streams[case][1]], points, atol=1e-6)
    assert list(rig[erased] > 0) == [0, 0, 1, 1, 0, 0] and not np.isnan(rig[erased]).any()
    assert "0 for 2 of" in rig.warnings_of(erased) and "0 for 2 of" in rig.warnings_of(guessed)


def test_pulses_are_shaped_and_matched(danbi):
    rig = Rig(danbi)
    symbols = QPSK[random_symbols(1500, 2)].astype("c8")
    links = {}
    for count, more in [(4, {}), (3, {"rolloff": 0.5}), (32, {}), (4, {"pulse": "rectangular"})]:
        shaped = rig.kept("shape", "cf32", symbols, "cf32", samples_per_symbol=count, **more)
        links[shaped] = (
            count,
            more,
            rig.kept("matched_filter", "cf32", shaped, "cf32", samples_per_symbol=count, **more),
        )
    gaussian = rig.kept(
        "shape", "cf32", np.ones(1, "c8"), "cf32", samples_per_symbol=51, pulse="gaussian", bt=0.3, span=4
    )
    changed = rig.kept("shape", "cf32", symbols, "cf32")
    rig.change(changed, 700, "rolloff=0.5")
    rig.run()

    def by_gnu_radio(count, rolloff):
        return signal.upfirdn(
            firdes.root_raised_cosine(count, count, 1, rolloff, 12 * count + 1), symbols, count
        )

    for shaped, (count, more, matched) in links.items():
        assert len(rig[shaped]) == (1500 + 12) * count
        assert_allclose(rig[matched][12 * count :: count], symbols, atol=0.02)
        if "pulse" not in more:
            wanted = by_gnu_radio(count, more.get("rolloff", 0.35))
            assert_allclose(rig[shaped][: len(wanted)], wanted, atol=1e-4)
    bell = signal.windows.gaussian(205, 51 * np.sqrt(np.log(2)) / (2 * np.pi * 0.3))
    assert_allclose(rig[gaussian][:205], np.convolve(bell / bell.sum(), np.ones(51), "same"), atol=1e-3)
    assert_allclose(rig[changed][:2700], by_gnu_radio(4, 0.35)[:2700], atol=1e-4)
    assert_allclose(rig[changed][2800:6000], by_gnu_radio(4, 0.5)[2800:6000], atol=1e-4)


def test_the_channel_offsets_and_adds_normal_noise(danbi):
    rig = Rig(danbi)

    def tones(time):
        return np.exp(2j * np.pi * 0.33 * time) + np.exp(-2j * np.pi * 0.05 * time)

    count = 20_000
    sent = tones(np.arange(count)).astype("c8")
    offsets = {"frequency_offset": -12.5, "sample_rate": 1000, "phase": 2, "snr": 300}
    moved = {
        (ppm, delay): rig.kept("channel", "cf32", sent, "cf32", clock_offset=ppm, delay=delay, **offsets)
        for ppm, delay in [(0, 0), (0, 40.3), (900, 0.5), (-90_000, 3)]
    }
    hiss = rig.kept(
        "channel", "cf32", np.zeros(200_000, "c8"), "cf32", snr=10, samples_per_bit=2, signal_power=5
    )
    changed = rig.kept("channel", "cf32", np.ones(count, "c8"), "cf32", snr=300, frequency_offset=0.01)
    rig.change(changed, 5000, "frequency_offset=-0.02")
    rig.change(changed, 10_000, "snr=10")
    nothing = rig.kept("channel", "cf32", sent[:0], "cf32", delay=5)
    rig.run()

    for (ppm, delay), name in moved.items():
        got = rig[name]
        assert abs(len(got) - (count + delay) * (1 + ppm * 1e-6)) <= 1
        time = np.arange(len(got))
        wanted = tones(time / (1 + ppm * 1e-6) - delay) * np.exp(2j - 2j * np.pi * 0.0125 * time)
        assert_allclose(got[60:-10], wanted[60:-10], atol=4e-3 if ppm or delay else 1e-5)
    parts = rig[hiss].view("f4").astype("f8") * np.sqrt(2)
    assert stats.kstest(parts, "norm").pvalue > 0.01 and abs(parts.var() - 1) < 0.01
    assert abs((abs(parts) > 3).mean() / (2 * stats.norm.sf(3)) - 1) < 0.1
    assert abs(signal.correlate(parts, parts)[len(parts) :]).max() < 0.01 * len(parts)
    steps = np.angle(rig[changed][1:9900] / rig[changed][:9899]) / (2 * np.pi)
    assert_allclose(steps, np.where(np.arange(9899) < 4992, 0.01, -0.02), atol=1e-5)
    assert_allclose(abs(rig[changed][10_000:]).var(), 0.05, 0.1)
    assert len(rig[nothing]) == 0


def spoilt(items):
    items = items.copy()
    items[[len(items) // 5, len(items) // 4, len(items) // 3]] = np.nan, -np.inf, 1e12
    return items


def test_symbol_timing_finds_the_clock_at_any_level(danbi):
    rig = Rig(danbi)
    symbols = QPSK[random_symbols(8000, 2)]
    pulse = np.array(firdes.root_raised_cosine(64, 64, 1, 0.35, 769))
    fine = signal.upfirdn(np.convolve(pulse, pulse / 64), symbols, 64)[: 64 * 8015]

    def sampled(step, start):
        return np.interp(np.arange(start, len(fine), step), np.arange(len(fine)), fine)

    cases = {}
    for count, ppm, start, level in [(4, 0, 32, 1), (2, 1000, 10, 1e-6), (5.3, -2000, 50, 1e5)]:
        heard = (sampled(64 / count * (1 + ppm * 1e-6), start) * level).astype("c8")
        cases[rig.kept("symbol_timing", "cf32", heard, "cf32", samples_per_symbol=count)] = level, symbols
    cases[rig.kept("symbol_timing", "f32", sampled(16, 20).real.astype("f4"), "f32")] = 1, symbols.real
    damaged = rig.kept("symbol_timing", "cf32", spoilt(sampled(16.01, 5).astype("c8")), "cf32")
    woken = rig.kept("symbol_timing", "cf32", sampled(16.01, 5).astype("c8"), "cf32", bandwidth=0)
    rig.change(woken, 8000, "bandwidth=0.005")
    cases |= {damaged: (1, symbols), woken: (1, symbols)}
    rig.run(warns=True)
    for name, (level, wanted) in cases.items():
        assert misses(rig[name] / level, wanted[-2000:]) < 0.004, name
    assert "0 for 2 of" in rig.warnings_of(damaged) and rig.messages.count("warning") == 1


def test_carriers_are_followed(danbi):
    rig = Rig(danbi)
    time = np.arange(6000)
    psk8 = np.exp(2j * np.pi * np.arange(8) / 8)
    cases = {}
    for points, params, symmetry in [
        (np.array([-1, 1]), {"bits": 1}, 2),
        (QPSK, {}, 4),
        (psk8, {"bits": 3}, 8),
        (QAM16, {"modulation": "qam", "bits": 4}, 4),
    ]:
        symbols = points[random_symbols(6000, 8) % len(points)]
        for phase, offset, level in [(0.55, 0, 1e-4), (2, 0.001, 300)]:  # 16-QAM has a false lock near 0.55.
            heard = (
                (symbols + noise(6000, 0.002)) * level * np.exp(1j * phase + 2j * np.pi * offset * time)
            ).astype("c8")
            name = rig.kept("costas", "cf32", heard, "cf32", sample_rate=1000, **params)
            cases[name] = level, symbols, symmetry, rig.keep(f"{name}.frequency", "f32"), offset
    damaged = rig.kept(
        "costas", "cf32", spoilt((QPSK[random_symbols(6000, 2)] * np.exp(0.01j * time)).astype("c8")), "cf32"
    )

    tone = np.exp(2j * np.pi * 1020 / 8000 * time + 1j)
    plls = []
    for item_type, heard in [
        ("cf32", 50 * (tone + noise(6000, 0.1))),
        ("f32", 1e-3 * tone.real),
        ("cf32", spoilt(tone)),
    ]:
        name = rig.add(
            "pll",
            item_type,
            heard.astype("c8" if item_type == "cf32" else "f4"),
            centre=1000,
            bandwidth=60,
            sample_rate=8000,
        )
        plls.append(
            [
                rig.keep(f"{name}.{port}", kind)
                for port, kind in [("carrier", "cf32"), ("out", "cf32"), ("frequency", "f32")]
            ]
        )
    retuned = rig.add("pll", "cf32", tone.astype("c8"), centre=-3000, max_offset=50, sample_rate=8000)
    rig.change(retuned, 2000, "centre=1000")
    late_carrier = rig.keep(f"{retuned}.carrier", "cf32")
    rig.keep(f"{retuned}.out", "cf32")
    rig.keep(f"{retuned}.frequency", "f32")
    rig.run(warns=True)

    for name, (level, symbols, symmetry, frequency, offset) in cases.items():
        assert misses(rig[name] / level, symbols[-2000:], symmetry) < 0.0025, name
        assert abs(rig[frequency][-1000:].mean() - 1000 * offset) < 0.02
    assert misses(rig[damaged], QPSK[random_symbols(6000, 2)][-2000:], 4) < 1e-6
    assert "0 for 2 of" in rig.warnings_of(damaged)
    for carrier, out, frequency in plls:
        assert_allclose(rig[carrier][-1000:], tone[-1000:], atol=0.1)
        assert (
            abs(np.angle(rig[out][-1000:].mean())) < 0.02 and abs(rig[frequency][-2000:].mean() - 1020) < 0.2
        )
    assert abs(rig[late_carrier][1000:2000] - tone[1000:2000]).mean() > 1
    assert_allclose(rig[late_carrier][-1000:], tone[-1000:], atol=1e-3)


def wiener_error(echoes, power, length):
    """The least mean squared error that a filter of this length can leave, with its middle on the first echo."""
    matrix = np.array([np.roll(np.pad(echoes, (0, length - 1)), i) for i in range(length)])
    wanted = matrix[:, length // 2]
    return (
        1 - (wanted.conj() @ np.linalg.solve(matrix @ matrix.conj().T + power * np.eye(length), wanted)).real
    )


def test_the_equaliser_opens_a_closed_eye_blindly(danbi):
    rig = Rig(danbi)
    count, echoes = 24_000, np.array([1, 0.45 + 0.3j, -0.2j])
    turning = np.exp(0.5j + 0.001j * np.arange(count))
    cases = {}
    for points, params, level in [(QPSK, {}, 1e3), (QAM16, {"modulation": "qam", "bits": 4}, 1e-3)]:
        symbols = points[random_symbols(count, 8) % len(points)]
        heard = ((signal.lfilter(echoes, 1, symbols) + noise(count, 0.002)) * turning * level).astype("c8")
        for items in (heard, spoilt(heard)):
            cases[rig.kept("equalise", "cf32", items, "cf32", length=15, step=0.03, **params)] = symbols
    twice = signal.resample_poly(signal.lfilter(echoes, 1, symbols), 2, 1).astype("c8")
    fractional = rig.kept(
        "equalise",
        "cf32",
        twice,
        "cf32",
        length=29,
        step=0.03,
        samples_per_symbol=2,
        modulation="qam",
        bits=4,
    )
    levels = LEVELS[random_symbols(count, 2)] / np.sqrt(5)
    real = rig.kept(
        "equalise", "f32", signal.lfilter([1, 0.4, 0.2], 1, levels).astype("f4"), "f32", modulation="pam"
    )
    on_a_line = {}
    for sent, params in [(levels, {"modulation": "pam"}), (np.sign(levels), {"bits": 1})]:
        heard = ((signal.lfilter(echoes, 1, sent) + noise(count, 0.002)) * turning).astype("c8")
        on_a_line[rig.kept("equalise", "cf32", heard, "cf32", length=15, step=0.03, **params)] = sent
    rig.run(warns=True)

    best = wiener_error(echoes, 0.002, 15)
    for name, symbols in cases.items():
        assert len(rig[name]) == count and misses(rig[name], symbols[-3000:], 4) < 1.15 * best, name
    assert "0 for 2 of" in rig.warnings_of(name)
    assert len(rig[fractional]) == count and misses(rig[fractional][:-30], symbols[-3030:-30], 4) < best
    assert misses(rig[real], levels[-3000:], 2) < 0.002
    for name, sent in on_a_line.items():
        assert misses(rig[name], sent[-3000:], 2) < 1.15 * best, name


def test_gfsk_and_a_coded_link_work_from_end_to_end(danbi):
    rig = Rig(danbi)
    bits = rig.add("random_bits", count=30_000, sample_rate=1000)
    pulses = rig.add("shape", "f32", rig.add("map", "f32", bits, modulation="fsk", bits=1), pulse="gaussian")
    air = rig.add(
        "channel",
        "cf32",
        rig.add("dsp.fm_modulate", "f32", pulses, deviation=250),
        snr=26,
        clock_offset=200,
        delay=1.5,
    )
    timed = rig.add("symbol_timing", "f32", rig.add("dsp.fm_demodulate", "cf32", air, deviation=250))
    decided = rig.add("slice", "f32", timed, modulation="fsk", bits=1)
    fsk = rig.kept("ber", None, {"sent": bits, "received": decided}, "f64", skip=1000)
    coded = rig.add("map", "cf32", rig.add("pack", None, rig.add("conv_encode", None, bits), bits=2))
    soft = rig.add("soft_slice", "cf32", rig.add("channel", "cf32", coded, snr=4.5))
    corrected = rig.kept("ber", None, {"sent": bits, "received": rig.add("viterbi", "f32", soft)}, "f64")
    rig.run()
    assert list(rig[fsk]) == [0] and list(rig[corrected]) == [0]
