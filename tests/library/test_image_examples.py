"""The image pack, and the examples that work on frames, against NumPy and SciPy."""

import numpy as np
import pytest
from harness import random_items
from PIL import Image
from scipy import ndimage

# Frames, rows and columns.
SIZES = [(0, 3, 3), (1, 1, 1), (2, 1, 50), (2, 50, 1), (7, 37, 53), (24, 240, 320)]


def blocks(frames, height, width, channels):
    """Grainy squares, which have both flat parts and edges."""
    coarse = random_items("u8", frames * 64 * channels).reshape(frames, 8, 8, channels)
    grain = random_items("u8", frames * height * width * channels).reshape(frames, height, width, channels)
    return coarse[:, np.arange(height) // 40][:, :, np.arange(width) // 40] // 4 * 3 + grain // 4


def assert_blurred(got, frames, sigma=10):
    wanted = ndimage.gaussian_filter(frames.astype(float), (0, sigma, sigma, 0), mode="nearest")
    error = got.reshape(frames.shape) - wanted
    assert np.abs(error).max(initial=0) < 1.2  # each pass rounds to a whole level
    assert error.size < 10_000 or abs(error.mean()) < 0.05


def srad(frames, step=0.5):
    """As in the paper of Yu and Acton, with q0 taken from the whole frame."""
    image = np.exp(frames.astype(float))
    padded = np.pad(image, ((0, 0), (1, 1), (1, 1)), "edge")
    north, south = padded[:, :-2, 1:-1] - image, padded[:, 2:, 1:-1] - image
    west, east = padded[:, 1:-1, :-2] - image, padded[:, 1:-1, 2:] - image
    gradient = (north**2 + south**2 + west**2 + east**2) / image**2
    laplacian = (north + south + west + east) / image
    q = (gradient / 2 - laplacian**2 / 16) / (1 + laplacian / 4) ** 2
    q0 = np.maximum(image.var((1, 2), keepdims=True) / image.mean((1, 2), keepdims=True) ** 2, 1e-12)
    c = np.clip(1 / (1 + (q - q0) / (q0 * (1 + q0))), 0, 1)
    beyond = np.pad(c, ((0, 0), (0, 1), (0, 1)), "edge")
    flow = c * north + beyond[:, 1:, :-1] * south + c * west + beyond[:, :-1, 1:] * east
    return np.log(image + step / 4 * flow)


def assert_diffuses(program, size):
    frames = blocks(*size, 1)[..., 0].astype("f4") / 255
    frames[1:2] = 0.25
    got = program.on(frames, "f32", height=size[1], width=size[2])
    assert np.allclose(got.reshape(size), srad(frames), rtol=0, atol=2e-6)


@pytest.mark.parametrize("size", SIZES)
def test_gaussian(danbi, size):
    frames = blocks(*size, 4)
    assert_blurred(danbi.example("gaussian").on(frames, "u8", height=size[1], width=size[2]), frames)


@pytest.mark.parametrize("size", SIZES)
def test_srad(danbi, size):
    assert_diffuses(danbi.example("srad"), size)


def test_gaussian_exported(danbi):
    frames = blocks(3, 100, 130, 4)
    assert_blurred(
        danbi.example("gaussian").exported().on(frames, "u8", height=100, width=130, sigma=3), frames, 3
    )


def test_srad_exported(danbi):
    assert_diffuses(danbi.example("srad").exported(), (3, 100, 130))


def through_png(danbi, name, pixels):
    Image.fromarray(pixels).save(danbi.folder / "in.png")
    danbi.example(name).run(input="in.png", output="out.png")
    return np.asarray(Image.open(danbi.folder / "out.png"))


def test_png_files_keep_their_own_size(danbi):
    frames = blocks(1, 301, 203, 4)
    blurred = through_png(danbi, "gaussian", frames[0])
    assert blurred.shape == frames[0].shape
    assert_blurred(blurred, frames)
    assert (
        np.abs(through_png(danbi, "srad", frames[0, ..., 0]) - 255 * srad(frames[..., 0] / 255)[0]).max()
        < 0.51
    )


@pytest.mark.parametrize("name", ["gaussian", "srad"])
def test_a_partial_frame_is_left_out_with_a_warning(danbi, name):
    result = danbi.example(name).attempt(input="-", output="-", width=5, height=4, stdin=bytes(2 * 80 + 7))
    assert (result.returncode, result.stdout) == (0, bytes(2 * 80))
    assert "partial frame" in result.stderr


def test_made_frames(danbi):
    size = {"count": 5, "width": 150, "height": 90, "output": "-"}
    card = danbi.example("gaussian").run(sigma=0.1, **size)  # so narrow that it changes nothing
    card = np.frombuffer(card, "u1").reshape(5, 90, 150, 4)
    assert (card[..., 3] == 255).all() and card[..., :3].std() > 50 and (card[0] != card[1]).any()
    assert_blurred(np.frombuffer(danbi.example("gaussian").run(workers=8, **size), "u1"), card)
    smoothed = np.frombuffer(danbi.example("srad").run(workers=8, **size), "f4")
    assert np.allclose(smoothed, srad(card[..., 0] / 255).ravel(), rtol=0, atol=2e-6)
