"""The flow and math packs on streams of several channels: what they give, and how they describe it."""

import numpy as np
import pytest
import soundfile
from harness import queue, random_items, use
from scipy import signal

RATE, FRAMES = 44_100, 1200
READ = use("read", "io.read_audio", "f32", path="in.wav")


def save_sound(danbi, channels):
    sound = random_items("f32", FRAMES * channels).reshape(FRAMES, channels)
    soundfile.write(danbi.folder / "in.wav", sound, RATE, "FLOAT")
    return sound


def written(name, source):
    writer = use(f"write_{name}", "io.write_audio", "f32", path=f"{name}.wav", encoding="float")
    return writer + queue(source, f"write_{name}.in")


def run(danbi, text, file_format=2, **options):
    (danbi.folder / "graph.danbi").write_text(f"format = {file_format}\n{text}")
    return danbi.graph_file("graph.danbi").attempt(**options)


def check_side_by_side(danbi, cases, more="", file_format=2):
    """A case is a kernel, its parameters, and the frames and the sample rate that it should give."""
    text = READ + more
    for number, (kernel, params, _, _) in enumerate(cases):
        text += use(f"k{number}", kernel, "f32", **params) + queue("read.out", f"k{number}.in", 64)
        text += written(number, f"k{number}.out")
    result = run(danbi, text, file_format)
    assert result.returncode == 0 and "warning" not in result.stderr, result.stderr
    for number, (kernel, params, frames, rate) in enumerate(cases):
        check_sound(danbi, number, frames, rate, f"{kernel} {params}")


def check_sound(danbi, name, frames, rate, what=""):
    actual, actual_rate = soundfile.read(danbi.folder / f"{name}.wav", dtype="f4", always_2d=True)
    frames = frames.reshape(len(frames), -1)
    assert (actual.shape, actual_rate) == (frames.shape, rate), what
    np.testing.assert_allclose(actual, frames, rtol=1e-6, atol=1e-6, err_msg=what)


@pytest.mark.parametrize("channels", [1, 2, 3])
def test_each_channel_is_worked_on_apart(danbi, channels):
    x = save_sound(danbi, channels)
    groups, gains = x.reshape(-1, 4, channels), np.arange(1.0, channels + 1)
    place = np.arange(FRAMES)[:, None] / RATE + np.arange(channels) * 10 + channels
    check_side_by_side(
        danbi,
        [
            ("math.sum", {"length": 4}, groups.sum(1, "f8"), RATE // 4),
            ("math.mean", {"length": 4}, groups.mean(1, "f8"), RATE // 4),
            ("math.least", {"length": 4}, groups.min(1), RATE // 4),
            ("math.greatest", {"length": 4}, groups.max(1), RATE // 4),
            ("math.map", {"expression": "w[2] - x", "window": 3}, x[2:] - x[:-2], RATE),
            ("math.map", {"expression": "i / sample_rate + channel * 10 + channels"}, place, RATE),
            ("math.mix", {}, x.mean(1, "f8"), RATE),
            ("math.mix", {"gains": gains}, x @ gains, RATE),
            ("flow.pick", {"which": [channels - 1]}, x[:, -1], RATE),
            ("flow.pick", {"which": [channels - 1, 0, 0, 0]}, x[:, [-1, 0, 0, 0]], RATE),
            ("flow.duplicate", {}, x.repeat(2, 1), RATE),
            ("flow.skip", {"count": channels}, x[1:], RATE),
            ("flow.throttle", {}, x, RATE),
        ],
        use("total", "math.total", "f32")
        + use("totals", "io.write", "f64", path="totals")
        + queue("read.out", "total.in", 7)
        + queue("total.out", "totals.in"),
    )
    np.testing.assert_allclose(np.fromfile(danbi.folder / "totals"), x.sum(0, "f8"))


@pytest.mark.parametrize("file_format", [1, 2])
def test_flow_kernels_count_items(danbi, file_format):
    x = save_sound(danbi, 2)
    cases = [
        ("flow.keep", {"one_in": 2, "offset": 1}, x[:, 1], RATE),
        ("flow.slice", {"length": 8, "count": 2}, x[::4], RATE // 4),
        ("flow.delay", {"count": 4}, np.vstack([np.zeros((2, 2)), x]), RATE),
        ("flow.repeat", {}, x.repeat(2, 1), RATE),
        ("flow.pad", {"length": 2, "padded": 3}, np.pad(x, [(0, 0), (0, 1)]), RATE),
        ("flow.pad", {"length": 2, "padded": 4}, np.pad(x, [(0, 0), (0, 2)]).reshape(-1, 2), 2 * RATE),
    ]
    by_item = {"by_item": True} if file_format == 2 else {}
    cases.append(("math.mean", {"length": 2} | by_item, x.mean(1, "f8"), RATE))
    cases.append(("math.map", {"expression": "i"} | by_item, np.arange(x.size).reshape(x.shape), RATE))
    check_side_by_side(danbi, cases, file_format=file_format)


@pytest.mark.parametrize(
    ("channels", "params", "part_channels", "part_rate"),
    [
        (2, {}, 1, RATE),
        (3, {"weights": [2, 1]}, 2, RATE),
        (1, {}, 1, RATE // 2),
        (2, {"block": 2}, 2, RATE // 2),
        (2, {"block": 100}, 2, RATE // 2),
    ],
)
def test_join_undoes_split(danbi, channels, params, part_channels, part_rate):
    x = save_sound(danbi, channels)
    text = READ + use("split", "flow.split", "f32", **params) + use("join", "flow.join", "f32", **params)
    text += queue("read.out", "split.in") + queue("split.out0", "join.in0") + queue("split.out1", "join.in1")
    result = run(danbi, text + written("part", "split.out0") + written("whole", "join.out"))
    assert result.returncode == 0 and "warning" not in result.stderr, result.stderr
    check_sound(danbi, "whole", x, RATE)
    part = soundfile.info(danbi.folder / "part.wav")
    assert (part.channels, part.samplerate) == (part_channels, part_rate)


def split_and_joined(name, source, params, between):
    """`between` takes a name and an output, and gives the text and the output of what a part passes."""
    text = use(f"s{name}", "flow.split", "f32", **params) + use(f"j{name}", "flow.join", "f32", **params)
    text += queue(source, f"s{name}.in")
    for i in range(len(params.get("weights", [1, 1]))):
        more, end = between(f"{name}_{i}", f"s{name}.out{i}")
        text += more + queue(end, f"j{name}.in{i}")
    return text, f"j{name}.out"


def unchanged(name, source):
    return use(f"m{name}", "math.scale", "f32", gain=1) + queue(source, f"m{name}.in"), f"m{name}.out"


def dealt_again(name, source):
    return split_and_joined(name, source, {"weights": [2, 1]}, unchanged)


@pytest.mark.parametrize("channels", [1, 2, 4])
def test_join_gives_back_what_split_dealt_out_in_time(danbi, channels):
    x = save_sound(danbi, channels)
    weights = [[1, 1, 1, 1], [1, 1, 1], [3, 1], [2, 2], [4, 4]]
    cases = [({"weights": each}, unchanged) for each in weights]
    cases += [({"block": 5}, unchanged), ({"block": 2}, unchanged), ({"weights": [2, 2]}, dealt_again)]
    text = use("read", "io.read_audio", "f32", path="-")
    for number, (params, between) in enumerate(cases):
        more, end = split_and_joined(number, "read.out", params, between)
        text += more + written(number, end)
    result = run(danbi, text, stdin=(danbi.folder / "in.wav").read_bytes())
    assert result.returncode == 0 and "warning" not in result.stderr, result.stderr
    for number, (params, _) in enumerate(cases):
        check_sound(danbi, number, x, RATE, str(params))


def test_format_1_takes_a_low_rate_as_a_unit(danbi):
    x = save_sound(danbi, 2)
    text = "[params]\nunit = 2\ntrue_rate = 44100\n" + READ + use("noise", "flow.noise", "f32", count=100)
    cases = [(2, 0.5), ("$unit", 0.5), (RATE, RATE / 4), ("$true_rate", RATE / 4)]
    for number, (rate, cutoff) in enumerate(cases):
        for source in ("read", "noise"):
            name = f"{source}{number}"
            text += use(name, "dsp.iir", "f32", design="lowpass", cutoff=cutoff, sample_rate=rate)
            text += queue(f"{source}.out", f"{name}.in") + written(name, f"{name}.out")
    result = run(danbi, text, 1)
    assert result.returncode == 0 and "warning" not in result.stderr, result.stderr
    for number, rate in enumerate([48_000, 48_000, RATE, RATE]):
        check_sound(danbi, f"read{number}", signal.lfilter(*signal.butter(4, 0.5), x, axis=0), RATE)
        assert soundfile.info(danbi.folder / f"noise{number}.wav").samplerate == rate


def test_format_1_joins_branches_of_one_stream_as_phases(danbi):
    x = save_sound(danbi, 1)
    branch, end = unchanged("branch", "read.out")
    text = READ + branch + use("join", "flow.join", "f32") + queue("read.out", "join.in0")
    result = run(danbi, text + queue(end, "join.in1") + written("out", "join.out"), 1)
    assert result.returncode == 0 and "warning" not in result.stderr, result.stderr
    check_sound(danbi, "out", x.repeat(2), 2 * RATE)


def test_hertz_without_a_rate_are_refused_by_the_check_or_else_at_the_header(danbi):
    np.save(danbi.folder / "in.npy", np.zeros(100, "f4"))
    text = use("low", "dsp.fir", "f32", design="lowpass", cutoff=2000) + queue("read.out", "low.in")
    text += written("out", "low.out")
    message = "'low' needs a sample rate: cutoff is 2000, but the input's sample rate is unknown"
    for source, status in [
        (use("read", "flow.noise", "f32", count=100), 2),
        (use("read", "io.read_npy", "f32", path="in.npy"), 0),
    ]:
        result = run(danbi, source + text)
        assert result.returncode == 2 and message in result.stderr, result.stderr
        assert danbi.execute([danbi.program, "check", "graph.danbi"]).returncode == status


def test_format_1_makes_stereo_of_mono_and_keeps_the_rate(danbi):
    x = save_sound(danbi, 1)
    text = READ + use("soft", "dsp.deemphasis", "f32") + queue("read.out", "soft.in")
    for name in ("repeat", "pad"):
        text += use(name, f"flow.{name}", "f32") + queue("read.out", f"{name}.in")
        text += use(f"to_{name}", "io.write_audio", "f32", path=f"{name}.wav", encoding="float", channels=2)
        text += queue(f"{name}.out", f"to_{name}.in")
    result = run(danbi, text + written("soft", "soft.out"), 1)
    assert result.returncode == 0 and "warning" not in result.stderr, result.stderr
    check_sound(danbi, "repeat", x.repeat(2, 1), RATE)
    check_sound(danbi, "pad", np.pad(x, [(0, 0), (0, 1)]), RATE)
    assert soundfile.info(danbi.folder / "soft.wav").samplerate == RATE


def test_a_shifted_branch_of_unknown_rate_loses_nothing_but_a_thinned_one_does(danbi):
    text = use("ramp", "flow.ramp", "f32", count=1000)
    for name, kernel, params in [
        ("echo", "flow.delay", {"count": 100}),
        ("ahead", "flow.skip", {"count": 100}),
        ("thinned", "math.filter", {"expression": "x >= 100"}),
    ]:
        text += use(name, kernel, "f32", **params) + use(f"add_{name}", "math.add", "f32")
        text += queue("ramp.out", f"{name}.in") + queue("ramp.out", f"add_{name}.in0")
        text += queue(f"{name}.out", f"add_{name}.in1") + use(f"to_{name}", "io.write", "f32", path=name)
        text += queue(f"add_{name}.out", f"to_{name}.in")
    result = run(danbi, text)
    warnings = [line for line in result.stderr.splitlines() if "warning" in line]
    assert result.returncode == 0 and len(warnings) == 1 and "'add_thinned'" in warnings[0], result.stderr


def test_a_round_trip_through_another_rate_loses_nothing(danbi):
    x = save_sound(danbi, 2)
    text = READ + use("up", "dsp.resample", "f32", to_rate=48_000) + use("error", "math.subtract", "f32")
    text += use("down", "dsp.resample", "f32", to_rate=RATE) + queue("read.out", "up.in")
    text += queue("up.out", "down.in") + queue("down.out", "error.in0") + queue("read.out", "error.in1")
    result = run(danbi, text + written("error", "error.out") + written("back", "down.out"))
    assert result.returncode == 0 and "warning" not in result.stderr, result.stderr
    assert [soundfile.info(danbi.folder / f"{name}.wav").frames - len(x) for name in ("error", "back")] == [
        0,
        1,
    ]


def test_generators_describe_their_streams(danbi):
    x = save_sound(danbi, 2)
    tone = np.sin(2 * np.pi * 440 / RATE * np.arange(FRAMES))[:, None]
    text = (
        READ + use("half", "flow.constant", "f32", value=0.5) + use("product", "math.multiply", "f32", ways=3)
    )
    text += use("tone", "flow.sine", "f32", sample_rate=RATE, channels=2)
    text += "".join(
        queue(f"{source}.out", f"product.in{i}") for i, source in enumerate(["half", "tone", "read"])
    )
    text += use("ramp", "flow.ramp", "f32", sample_rate=8000, count=3) + use("both", "flow.join", "f32")
    text += queue("ramp.out", "both.in0") + queue("ramp.out", "both.in1")
    result = run(danbi, text + written("product", "product.out") + written("both", "both.out"))
    assert result.returncode == 0 and "warning" not in result.stderr, result.stderr
    check_sound(danbi, "product", 0.5 * tone * x, RATE)
    check_sound(danbi, "both", np.arange(3).repeat(2).reshape(3, 2), 8000)


def test_a_recording_of_i_and_q_pairs_and_unpairs(danbi):
    x = save_sound(danbi, 2)
    text = READ + use("pair", "math.pair", "f32") + use("unpair", "math.unpair", "cf32")
    text += use("size", "math.abs", "cf32") + queue("read.out", "pair.in")
    text += queue("pair.out", "unpair.in") + queue("pair.out", "size.in")
    assert run(danbi, text + written("same", "unpair.out") + written("size", "size.out")).returncode == 0
    check_sound(danbi, "same", x, RATE)
    check_sound(danbi, "size", np.hypot(*x.T), RATE)


@pytest.mark.parametrize(
    ("kernel", "params", "cause"),
    [
        ("flow.pick", {"which": [2]}, "there is no channel 2"),
        ("math.mix", {"gains": [1.0, 1.0, 1.0]}, "3 gains for 2 channels"),
    ],
)
def test_a_channel_that_is_not_there_fails_the_run(danbi, kernel, params, cause):
    save_sound(danbi, 2)
    text = READ + use("k", kernel, "f32", **params) + queue("read.out", "k.in") + written("out", "k.out")
    result = run(danbi, text)
    assert result.returncode != 0 and cause in result.stderr, result.stderr
