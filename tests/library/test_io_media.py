"""Sound against soundfile and the standard library's wave, and images against Pillow."""

import io
import wave

import numpy as np
import pytest
import soundfile
from harness import queue, random_items, use
from PIL import Image

FILES = '[params]\ninput = ""\noutput = ""\nchannels = 2\nencoding = "pcm16"\nformat = "auto"\n'
STEREO = random_items("i16", 2 * 20_001).reshape(-1, 2)


def chain(danbi, item_type, reader, writer, ports=(("out", "in"),)):
    text = FILES + use("read", reader[0], item_type, path="$input", **reader[1])
    text += use("write", writer[0], item_type, path="$output", **writer[1])
    return danbi.graph(text + "".join(queue(f"read.{out}", f"write.{into}") for out, into in ports))


def sound(samples, file_format):
    file = io.BytesIO()
    soundfile.write(file, samples, 22050, "PCM_16", format=file_format)
    return file.getvalue()


def wav_frames(file):
    with wave.open(io.BytesIO(file)) as opened:
        return opened.readframes(10**6)


@pytest.mark.parametrize("file_format", ["WAV", "FLAC"])
def test_reading_sound(danbi, file_format):
    graph = chain(danbi, "f32", ("io.read_audio", {"channels": "$channels"}), ("io.write", {}))
    file = sound(STEREO, file_format)
    assert np.array_equal(graph.on(file, "f32", channels=0), STEREO.ravel() / 32768)
    assert np.array_equal(graph.on(file, "f32", channels=1), STEREO.mean(1) / 32768)
    assert np.array_equal(graph.on(sound(STEREO[:, 0], file_format), "f32"), STEREO[:, 0].repeat(2) / 32768)

    (danbi.folder / "cut").write_bytes(file[: len(file) // 2])
    assert "cut is truncated" in graph.attempt(input="cut").stderr
    (danbi.folder / "cut").write_bytes(b"no sound")
    result = graph.attempt(input="cut", output="output.raw")
    assert result.returncode == 1 and "cannot read cut as sound" in result.stderr
    assert (danbi.folder / "output.raw").stat().st_size > 0


def test_writing_sound(danbi):
    writer = ("io.write_audio", {"rate": 8000, "channels": 2, "encoding": "$encoding", "format": "$format"})
    graph = chain(danbi, "f32", ("io.read", {}), writer)
    samples = random_items("f32", 2 * 20_001)
    for file_format, encoding in [("wav", "pcm16"), ("wav", "pcm32"), ("wav", "float"), ("flac", "pcm24")]:
        file = io.BytesIO(graph.on(samples, encoding=encoding, format=file_format))
        steps = 2.0 ** (int(encoding[3:]) - 1) if encoding != "float" else None
        expected = (
            np.clip(np.rint(samples.astype("f8") * steps), -steps, steps - 1) / steps if steps else samples
        )
        with soundfile.SoundFile(file) as written:
            assert (written.format, written.samplerate, written.channels) == (file_format.upper(), 8000, 2)
            assert np.array_equal(written.read().ravel(), expected), encoding
    assert wav_frames(graph.on(b"")) == b""
    assert graph.on(b"", format="flac").startswith(b"fLaC")
    assert "pcm16 or pcm24" in graph.attempt(output="out.flac", encoding="float").stderr
    result = graph.attempt(input="input.raw", output="/dev/full")
    assert result.returncode == 1 and "cannot write /dev/full" in result.stderr


def test_sound_passes_through_pipes_and_keeps_its_layout(danbi):
    writer = ("io.write_audio", {"like_path": "$input", "channels": 2, "format": "$format"})
    graph = chain(danbi, "i16", ("io.read_audio", {}), writer)
    mono = sound(STEREO[:, 0], "WAV")
    assert graph.on(mono) == mono
    piped = graph.run(input="-", output="-", stdin=sound(STEREO, "WAV"))
    assert wav_frames(piped) == STEREO.tobytes()
    assert graph.on(piped)[44:] == STEREO.tobytes()
    assert graph.on(graph.run(input="-", output="-", stdin=piped, format="flac"))[44:] == STEREO.tobytes()
    assert "both an input and an output" in graph.attempt(input="input.raw", output="input.raw").stderr


def test_a_truncated_wav_from_a_pipe_draws_a_warning(danbi):
    graph = chain(danbi, "i16", ("io.read_audio", {}), ("io.write", {}))
    result = graph.attempt(input="-", output="-", stdin=sound(STEREO, "WAV")[:-4000])
    assert result.stdout == STEREO[:-1000].tobytes()
    assert "standard input is truncated or damaged: it ends after 19001 of 20001 frames" in result.stderr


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
