"""What the tests of signal processing share."""

import numpy as np
from harness import DTYPES, queue, random_items, type_name, use
from scipy import signal


def fir(items, taps, decimation=1):
    """y[n] = sum(taps[i] * items[n * decimation + i]) over full windows, in double precision."""
    if len(items) < len(taps):
        return np.zeros(0)
    return np.convolve(items * np.ones(len(items)), np.asarray(taps)[::-1], "valid")[::decimation]


def random_frames(item_type, count, channels):
    return random_items(item_type, count * channels).reshape(count, channels)


def convolved(frames, taps, edges="causal", decimation=1, method="auto"):
    """What dsp.fir should give for each channel, in double precision."""
    if len(frames) < (len(taps) if edges == "valid" else 1):
        return frames[:0]
    mode = "full" if edges == "causal" else edges
    whole = np.apply_along_axis(
        signal.convolve, 0, frames * np.ones(frames.shape), taps * np.ones(len(taps)), mode, method
    )
    return (whole[: len(frames)] if edges == "causal" else whole)[::decimation]


def cookbook(design, cutoff, q, gain_db, rate):
    """The b and a of a section, by the formulas of the Audio EQ Cookbook, or of SciPy for a notch."""
    amplitude, angle = 10 ** (gain_db / 40), 2 * np.pi * cutoff / rate
    alpha, cosine = np.sin(angle) / (2 * q), np.cos(angle)
    if design == "notch":
        return signal.iirnotch(cutoff, q, rate)
    if design == "allpass":
        return [1 - alpha, -2 * cosine, 1 + alpha], [1 + alpha, -2 * cosine, 1 - alpha]
    if design == "peaking":
        return [[1 + each, -2 * cosine, 1 - each] for each in (alpha * amplitude, alpha / amplitude)]
    side = 1 if design == "low_shelf" else -1
    more, less, root = amplitude + 1, amplitude - 1, 2 * np.sqrt(amplitude) * alpha
    cosine *= side
    b = [more - less * cosine + root, side * 2 * (less - more * cosine), more - less * cosine - root]
    a = [more + less * cosine + root, side * -2 * (less + more * cosine), more + less * cosine - root]
    return amplitude * np.array(b), a


def compressed(
    frames, rate, threshold=-20, ratio=4, knee=6, attack=0.005, release=0.1, makeup=0, linked=True
):
    """What dsp.compressor should give, frame by frame."""
    magnitudes = abs(frames * np.ones(frames.shape))
    over = (
        20 * np.log10(np.maximum(magnitudes.max(1, keepdims=True) if linked else magnitudes, 1e-99))
        - threshold
    )
    in_knee = np.clip(over + knee / 2, 0, None) ** 2 / (2 * knee or 1)
    held = (1 - 1 / ratio) * np.where(over >= knee / 2, over, in_knee)
    rising, falling = (np.exp(-1 / (time * rate)) if time else 0 for time in (attack, release))
    for i in range(1, len(held)):
        held[i] = np.maximum(held[i], falling * held[i - 1])
    return frames * 10 ** ((makeup - signal.lfilter([1 - rising], [1, -rising], held, axis=0)) / 20)


def assert_near(got, wanted, tolerance=None, peak=0):
    """Within a share of the largest value, by default one that suits the precision of `got`."""
    assert len(got) == len(wanted)
    tolerance = tolerance or (3e-6 if got.real.dtype == np.float32 else 1e-12)
    assert np.abs(got - wanted).max(initial=0) <= tolerance * np.abs(wanted).max(initial=peak)


def saved(danbi, text, file_format=2):
    (danbi.folder / "graph.danbi").write_text(f"format = {file_format}\n{text}")
    return danbi.graph_file("graph.danbi")


def side_by_side(danbi, kernel, items, settings, output=None, *, file_format=2, warns=False):
    """Gives what a dsp kernel makes of the items with each of these settings, all from one graph.

    Two-dimensional items are frames by channels, and so are the outputs. They must be the same bytes at each
    worker count, and with queues so small that they force other batch sizes.
    """
    item_type = type_name(items)
    output = output or item_type
    channels = {"channels": items.shape[1]} if items.ndim == 2 else {}
    items.tofile(danbi.folder / "in.raw")
    text = "[params]\nroom = 1\n" + use("feed", "io.read", item_type, path="in.raw")
    for i, params in enumerate(settings):
        text += use(f"tested{i}", f"dsp.{kernel}", item_type, **channels, **params)
        text += use(f"drain{i}", "io.write", output, path=f"{i}.raw")
        text += queue("feed.out", f"tested{i}.in", '"$room"') + queue(
            f"tested{i}.out", f"drain{i}.in", '"$room"'
        )
    program = saved(danbi, text, file_format)

    results = []
    for workers, room in [(1, 1 << 18), (2, 37), (8, 1 << 12)]:
        program.run(workers=workers, room=room, warns=warns or room < 1 << 18)
        results.append([(danbi.folder / f"{i}.raw").read_bytes() for i in range(len(settings))])
    for i, params in enumerate(settings):
        assert results[0][i] == results[1][i] == results[2][i], f"the batches change the output for {params}"
    return [np.frombuffer(each, DTYPES[output]).reshape(-1, *items.shape[1:]) for each in results[0]]


def alone(danbi, kernel, items, output=None, **params):
    return side_by_side(danbi, kernel, items, [params], output)[0]


def refusal(danbi, kernel, extra="", output="f32", **params):
    """The message with which a kernel of f32 items refuses its settings."""
    text = use("tested", kernel, "f32", **params) + extra + "\n"
    text += use("feed", "io.read", "f32", path="") + use("drain", "io.write", output, path="")
    result = saved(danbi, text + queue("feed.out", "tested.in") + queue("tested.out", "drain.in")).attempt()
    assert result.returncode in (1, 2), result.stderr
    assert "tested" in result.stderr
    return result.stderr
