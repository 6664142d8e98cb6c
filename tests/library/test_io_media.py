"""Images against Pillow."""

import io

import numpy as np
import pytest
from harness import queue, random_items, use
from PIL import Image

FILES = '[params]\ninput = ""\noutput = ""\nchannels = 2\nformat = "auto"\n'


def chain(danbi, item_type, reader, writer, ports=(("out", "in"),)):
    text = FILES + use("read", reader[0], item_type, path="$input", **reader[1])
    text += use("write", writer[0], item_type, path="$output", **writer[1])
    return danbi.graph(text + "".join(queue(f"read.{out}", f"write.{into}") for out, into in ports))


PIXELS = random_items("u8", 24 * 36 * 4).reshape(24, 36, 4)
IMAGE_PORTS = (("shape", "shape"), ("out", "in"))


def png(image):
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def copying_images(danbi, item_type, **reader):
    writer = ("io.write_png", {"channels": "$channels", "format": "$format"})
    return chain(danbi, item_type, ("io.read_png", {"channels": "$channels", **reader}), writer, IMAGE_PORTS)


@pytest.mark.parametrize("item_type", ["u8", "f32"])
def test_every_kind_of_image_is_read_and_written(danbi, item_type):
    graph = copying_images(danbi, item_type)
    for mode in ["1", "L", "LA", "P", "RGB", "RGBA"]:
        image = Image.fromarray(PIXELS).convert(mode)
        copy = Image.open(io.BytesIO(graph.on(png(image), workers=[2], channels=4, format="png")))
        assert np.array_equal(copy, Image.open(io.BytesIO(png(image))).convert("RGBA")), mode
    grey = Image.open(io.BytesIO(graph.on(png(image), channels=2, format="png")))
    assert grey.mode == "LA" and np.abs(np.array(grey, int) - np.array(image.convert("LA"))).max() <= 1
    raw = graph.on(png(image), item_type, channels=3)
    assert np.allclose(raw, PIXELS[:, :, :3].ravel() / (255 if item_type == "f32" else 1), 1e-7, 0)


def test_sixteen_bits_and_raw_frames(danbi):
    graph = copying_images(danbi, "u16", raw_width=5, raw_height=3)
    frames = random_items("u16", 2 * 15).reshape(2, 3, 5)
    result = graph.attempt(input="-", output="out-%d.png", channels=1, stdin=frames.tobytes() + b"...")
    assert result.returncode == 0 and "partial frame (3 of 30 bytes)" in result.stderr
    assert np.array_equal(
        [np.array(Image.open(danbi.folder / name)) for name in ("out-1.png", "out-2.png")], frames
    )
    assert graph.run(input="out-1.png", output="-", channels=1) == frames[0].tobytes()


def test_a_bad_image_is_named(danbi):
    graph = copying_images(danbi, "u8")
    file = png(Image.fromarray(PIXELS))
    for data, cause in [
        (b"", "bad.png is no PNG file"),
        (file[:-20], "bad.png: the file is truncated"),
        (file[:99] + b"?" + file[100:], "cannot read bad.png"),
    ]:
        (danbi.folder / "bad.png").write_bytes(data)
        result = graph.attempt(input="bad.png", output="out.png")
        assert result.returncode == 1 and cause in result.stderr
        assert not (danbi.folder / "out.png").exists()


def test_files_are_loaded_in_order_and_scaled(danbi):
    images = [np.roll(PIXELS, i).repeat(1 + i % 3, 0) for i in range(30)]
    for i, pixels in enumerate(images):
        Image.fromarray(pixels).save(danbi.folder / f"{i:02}.png")
    inputs = {
        "in_sizes": np.full(30, 6, "u4"),
        "in": np.frombuffer(b"".join(b"%02d.png" % i for i in range(30)), "u1"),
    }
    loaded = danbi.kernel(
        "io.load_png", "u16", inputs, {"shape": "io_shape", "out": "u16"}, width=9, height=8
    )
    assert list(loaded["shape"].view("u4")) == [9, 8] * 30
    expected = [pixels.reshape(8, -1, 9, 4, 4).mean((1, 3)) * 257 for pixels in images]
    assert np.abs(loaded["out"] - np.ravel(expected)).max() <= 0.5001


def test_a_fast_png_has_the_same_pixels(danbi):
    pixels = np.random.default_rng(1).integers(0, 256, (700, 501, 3), "u1")  # more than one chunk holds
    writer = ("io.write_png", {"fast": True, "channels": 3})
    graph = chain(danbi, "u8", ("io.read_png", {"channels": 3}), writer, IMAGE_PORTS)
    assert np.array_equal(Image.open(io.BytesIO(graph.on(png(Image.fromarray(pixels)), workers=[2]))), pixels)
