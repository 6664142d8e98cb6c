"""What the tests of the image pack share."""

import numpy as np
from harness import DTYPES, queue, random_items, type_name, use
from signals import saved


def grainy(item_type, *shape):
    """Noise that fills an integer type, or floats from 0 to 1."""
    items = random_items("u16" if item_type == "f32" else item_type, int(np.prod(shape))).reshape(shape)
    return (items / 65535).astype("f4") if item_type == "f32" else items


def feed(danbi, frames, **described):
    """A source named `feed` of frames by rows by columns by channels."""
    frames.tofile(danbi.folder / "in.raw")
    size = dict(zip(("height", "width", "channels"), frames.shape[1:]))
    return use("feed", "io.read", type_name(frames), path="in.raw", **size | described)


def filtered(danbi, frames, cases, *flags, output=None, **described):
    """Gives what each (kernel, parameters) makes of the frames, flat, and the same at each worker count."""
    item_type = type_name(frames)
    text = feed(danbi, frames, **described)
    for i, (kernel, params) in enumerate(cases):
        text += use(f"k{i}", f"image.{kernel}", item_type, **params)
        text += use(f"drain{i}", "io.write", output or item_type, path=f"{i}.raw")
        text += queue("feed.out", f"k{i}.in") + queue(f"k{i}.out", f"drain{i}.in")
    results = []
    for workers in 1, 8:
        saved(danbi, text).run(*flags, workers=workers)
        results.append([(danbi.folder / f"{i}.raw").read_bytes() for i in range(len(cases))])
    assert results[0] == results[1]
    return [np.frombuffer(each, DTYPES[output or item_type]) for each in results[0]]


def assert_rounded(got, wanted, case=None, slack=0.02):
    """Integers are the nearest that their type holds, but for the slack, in levels of 8 bits."""
    assert got.size == wanted.size, case
    if got.dtype.kind == "f":
        assert np.allclose(got.ravel(), wanted.ravel(), rtol=1e-5, atol=1e-5, equal_nan=True), case
    else:
        white = np.iinfo(got.dtype).max
        assert np.abs(got.ravel() - wanted.ravel().clip(0, white)).max() <= 0.5 + slack * white / 255, case


def reader(danbi, kernel, item_type="u8", **params):
    """A graph from a reader to a NumPy file, whose shape shows how the stream was described."""
    text = use("read", f"image.{kernel}", item_type, **params)
    text += use("write", "io.write_npy", item_type, path="out.npy")
    return saved(danbi, text + queue("read.out", "write.in"))


def loaded(danbi):
    return np.load(danbi.folder / "out.npy")


def writer(danbi, kernel, frames, described=None, **params):
    text = feed(danbi, frames, **described or {}) + use(
        "write", f"image.{kernel}", type_name(frames), **params
    )
    return saved(danbi, text + queue("feed.out", "write.in"))


def failure(program, **options):
    result = program.attempt(**options)
    assert result.returncode in (1, 2), result.stderr
    return result.stderr
