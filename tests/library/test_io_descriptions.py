"""What readers say of their streams, how writers follow it, and what graphs of format 1 keep."""

import io

import numpy as np
import pytest
import soundfile
from harness import queue, random_items, toml, use
from PIL import Image
from sounds import STEREO, sound

PIXELS = random_items("u8", 24 * 36 * 4).reshape(24, 36, 4)


def pipeline(danbi, item_type, *kernels, file_format=2, queues="", **params):
    """Each kernel is a `use`, or that with its parameters. The first and the last get the paths."""
    params = {"input": "-", "output": "-", **params}
    text = f"format = {file_format}\n[params]\n" + "".join(f"{key} = {toml(params[key])}\n" for key in params)
    for i, kernel in enumerate(kernels):
        name, given = (kernel, {}) if isinstance(kernel, str) else kernel
        path = {0: {"path": "$input"}, len(kernels) - 1: {"path": "$output"}}.get(i, {})
        text += use(f"k{i}", name, item_type, **path, **given)
        text += queue(f"k{i - 1}.out", f"k{i}.in") if i > 0 else ""
    (danbi.folder / "pipeline.danbi").write_text(text + queues)
    return danbi.graph_file("pipeline.danbi")


def references(*names):
    return {name: f"${name}" for name in names}


def both_ways(program, file, **params):
    """The output, which must be the same by path and through a pipe."""
    (program.danbi.folder / "file").write_bytes(file)
    piped = program.run(stdin=file, **params)
    assert program.run(input="file", **params) == piped
    return piped


def layout(file):
    info = soundfile.info(io.BytesIO(file))
    return info.samplerate, info.channels


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def png(pixels, mode=None):
    file = io.BytesIO()
    Image.fromarray(pixels).convert(mode).save(file, "PNG")
    return file.getvalue()


def opened(file):
    return Image.open(io.BytesIO(file))


def test_a_copy_of_a_sound_keeps_its_layout_unless_another_is_typed(danbi):
    reader = ("io.read_audio", {"channels": "$mixed", "sample_rate": "$stated"})
    writer = ("io.write_audio", references("sample_rate", "channels"))
    program = pipeline(danbi, "i16", reader, writer, mixed=0, stated=0, sample_rate=0, channels=0)
    file = sound(STEREO, "FLAC", rate=44_100)
    assert layout(both_ways(program, file)) == (44_100, 2)
    assert layout(program.run(stdin=file, mixed=1)) == (44_100, 1)
    assert layout(program.run(stdin=file, stated=1, sample_rate=44_100, channels=2)) == (44_100, 2)
    assert layout(program.run(input="")) == (48_000, 1)
    for params, expected in [
        ({"stated": 8000}, (8000, 2)),
        ({"sample_rate": 8000}, (8000, 2)),
        ({"channels": 1}, (88_200, 1)),
    ]:
        result = program.attempt(stdin=file, **params)
        assert layout(result.stdout) == expected and result.stderr.count("warning") == 1, result.stderr


def test_raw_items_have_the_layout_of_their_parameters(danbi):
    reader = ("io.read", references("sample_rate", "channels"))
    program = pipeline(
        danbi, "i16", reader, ("io.write_audio", {"channels": "$typed"}), sample_rate=0.0, channels=0, typed=0
    )
    for params, expected in [
        ({}, (48_000, 1)),
        ({"typed": 2}, (48_000, 2)),
        ({"sample_rate": 16_000, "typed": 2}, (8000, 2)),
        ({"sample_rate": 16_000, "channels": 2}, (16_000, 2)),
    ]:
        assert layout(program.run(stdin=STEREO.tobytes(), **params)) == expected
    result = program.attempt(sample_rate=5512.5)
    assert layout(result.stdout) == (5512, 1) and "5512 frames a second for 5512.5" in result.stderr
    for params, cause in [
        ({"sample_rate": 0.25}, "cannot have 0.25 frames"),
        ({"sample_rate": 3e9}, "cannot have 3000000000 frames"),
        ({"channels": 2000}, "2000 channels"),
        ({"sample_rate": 44_100, "output": "out.opus"}, "at 44100 Hz; dsp.resample"),
    ]:
        result = program.attempt(**params)
        assert result.returncode == 1 and cause in result.stderr, result.stderr


def test_format_1_sound_graphs(danbi):
    file = sound(STEREO, "WAV", rate=44_100)
    writer = ("io.write_audio", {"like_path": "$input", "rate": 8000, "channels": 3})
    program = pipeline(danbi, "i16", ("io.read_audio", references("rate")), writer, file_format=1, rate=0)
    assert layout(both_ways(program, file)) == (44_100, 2)
    assert layout(program.run(input="")) == (8000, 3)
    result = program.attempt(stdin=file, rate=48_000)
    assert result.returncode == 1 and "the graph needs 48000" in result.stderr


def test_a_format_1_writer_falls_back_on_its_model(danbi):
    (danbi.folder / "model.wav").write_bytes(sound(STEREO, "WAV", rate=44_100))
    writer = ("io.write_audio", {"like_path": "$model", "rate": 8000})
    reader = ("io.read", references("sample_rate", "channels"))
    program = pipeline(
        danbi, "i16", reader, writer, file_format=1, model="model.wav", sample_rate=0, channels=0
    )
    for params, expected in [
        ({}, (44_100, 2)),
        ({"sample_rate": 88_200}, (44_100, 2)),
        ({"sample_rate": 44_100}, (44_100, 1)),
        ({"channels": 3}, (8000, 3)),
        ({"model": "-"}, (8000, 1)),
    ]:
        assert layout(program.run(**params)) == expected


def test_an_array_keeps_its_shape(danbi):
    program = pipeline(danbi, "u8", ("io.read_npy", references("flat")), "io.write_npy", flat=False)
    for shape, expected in [
        ((60,), (60,)),
        ((1, 60), (60,)),
        ((30, 2), (30, 2)),
        ((4, 5, 3), (4, 5, 3)),
        ((2, 5, 6), (10, 6)),
        ((2, 2, 5, 3), (4, 5, 3)),
    ]:
        items = np.arange(60, dtype="u1")
        assert both_ways(program, npy(items.reshape(shape))) == npy(items.reshape(expected))
    rows = np.arange(6, dtype="u1").reshape(3, 2)
    assert program.run(stdin=npy(rows[:2]) + npy(rows[2:])) == npy(rows)
    assert "differ in their channels" in program.attempt(stdin=npy(rows) + npy(rows.T)).stderr
    assert np.load(io.BytesIO(program.run(stdin=npy(rows) + npy(rows.T), flat=True))).shape == (12,)


def test_columns_are_channels(danbi):
    table = b"t,a,b\n1,2,3\n4,5,6\n"
    writer = ("io.write_csv", references("header"))
    program = pipeline(danbi, "i16", ("io.read_csv", references("columns")), writer, columns="", header="")
    assert both_ways(program, table) == b"1,2,3\n4,5,6\n"
    assert program.run(stdin=table, columns="b,a", header="x,y") == b"x,y\n3,2\n6,5\n"
    assert "names 2 columns, but the stream has 3" in program.attempt(stdin=table, header="x,y").stderr
    program = pipeline(danbi, "i16", ("io.read_csv", {"sample_rate": 100}), "io.write_audio")
    assert layout(program.run(stdin=table)) == (100, 3)


def test_format_1_tables_and_arrays_stay_flat(danbi):
    rows = np.arange(4, dtype="i2").reshape(2, 2)
    for reader, file, writer, expected in [
        ("io.read_csv", b"a,b\n0,1\n2,3\n", "io.write_npy", npy(rows.ravel())),
        ("io.read_audio", sound(rows, "WAV"), "io.write_npy", npy(rows.ravel())),
        ("io.read_audio", sound(rows, "WAV"), "io.write_csv", b"0\n1\n2\n3\n"),
    ]:
        assert pipeline(danbi, "i16", reader, writer, file_format=1).run(stdin=file) == expected


def test_an_image_carries_its_size_and_channels(danbi):
    program = pipeline(danbi, "u8", "io.read_png", "image.transpose", "io.write_png")
    for mode, expected in {"1": "L", "L": "L", "LA": "LA", "RGB": "RGB", "RGBA": "RGBA", "P": "RGBA"}.items():
        file = png(PIXELS, mode)
        turned = opened(both_ways(program, file))
        assert turned.mode == expected
        assert np.array_equal(turned, np.swapaxes(opened(file).convert(expected), 0, 1))
    program.run(stdin=png(PIXELS) + png(PIXELS[::-1], "RGB"), output="out-%d.png")
    assert np.array_equal(
        np.array(Image.open(danbi.folder / "out-2.png"))[..., :3].swapaxes(0, 1), PIXELS[::-1, :, :3]
    )
    for files, cause in [
        (png(PIXELS) + png(PIXELS[1:]), "36 by 23 pixels after 36 by 24"),
        (png(PIXELS, "L") + png(PIXELS), "4 channels after 1"),
        (png(PIXELS, "RGB") + png(PIXELS, "LA"), "2 channels after 3"),
    ]:
        result = program.attempt(stdin=files)
        assert result.returncode == 1 and cause in result.stderr, result.stderr


@pytest.mark.parametrize("file_format", [1, 2])
def test_images_of_mixed_sizes_have_shapes(danbi, file_format):
    reader = ("io.read_png", {"mixed_sizes": True} if file_format == 2 else {})
    shapes = queue("k0.shape", "k1.in_shape") + queue("k1.out_shape", "k2.shape")
    program = pipeline(
        danbi, "u8", reader, "image.transpose", "io.write_png", file_format=file_format, queues=shapes
    )
    program.run(stdin=png(PIXELS, "RGB") + png(PIXELS[5:], "RGB"), output="out-%d.png")
    second = Image.open(danbi.folder / "out-2.png")
    assert second.mode == {1: "RGBA", 2: "RGB"}[file_format]
    assert np.array_equal(second.convert("RGB"), PIXELS[5:, :, :3].swapaxes(0, 1))


def test_an_optional_port_is_unused_without_an_enabled_queue(danbi):
    drain = use("drain", "flow.discard", "io_shape") + "enabled = false\n" + queue("k0.shape", "drain.in")
    kernels = "io.read_png", "image.transpose", "io.write_png"
    assert opened(pipeline(danbi, "u8", *kernels, queues=drain).run(stdin=png(PIXELS))).size == (24, 36)
    ticket = '[[ticket]]\nissuer = "k1.in"\nservers = ["k1.out_shape"]\n'
    result = pipeline(danbi, "u8", *kernels, queues=ticket).attempt()
    assert result.returncode == 2 and "'k1.out_shape' has no queue" in result.stderr


@pytest.mark.parametrize("turns", [False, True])
def test_a_picture_of_unknown_height_is_the_whole_stream(danbi, turns):
    reader = ("io.read", references("width", "channels", "sample_rate"))
    kernels = [reader, *["image.transpose"] * turns, "io.write_png"]
    program = pipeline(danbi, "u8", *kernels, width=36, channels=4, sample_rate=0)
    pixels = np.tile(PIXELS, (200, 1, 1))
    files = {program.run(stdin=pixels.tobytes(), workers=workers) for workers in (1, 8)}
    assert len(files) == 1
    file = files.pop()
    assert np.array_equal(opened(file), pixels.swapaxes(0, 1) if turns else pixels)
    result = program.attempt(stdin=pixels.tobytes() + b"...")
    assert result.stdout == file and "the last 3 items" in result.stderr
    assert "no image arrived" in program.attempt().stderr
    for params, cause in [({"width": 0}, "set `width`"), ({"channels": 2, "sample_rate": 8000}, "math.mix")]:
        result = program.attempt(stdin=pixels.tobytes(), **params)
        assert result.returncode == 1 and cause in result.stderr, result.stderr


def test_an_array_is_written_as_a_picture(danbi):
    program = pipeline(danbi, "u8", "io.read_npy", "io.write_png")
    for pixels in PIXELS[..., 0], PIXELS[..., :3]:
        assert np.array_equal(opened(program.run(stdin=npy(pixels))), pixels)


def test_a_test_card_states_its_size(danbi):
    text = use("shapes", "image.test_shapes", width=7, height=5, count=1)
    text += use("card", "image.test_card", "u8", channels=3) + use("write", "io.write_png", "u8")
    text += queue("shapes.shape", "card.shape") + queue("shapes.number", "card.number")
    (danbi.folder / "card.danbi").write_text("format = 2\n" + text + queue("card.out", "write.in"))
    card = opened(danbi.graph_file("card.danbi").run())
    assert (card.size, card.mode) == ((7, 5), "RGB")


def test_a_spectrogram_needs_no_size(danbi):
    text = use("read", "io.read_audio", "f32") + use("cut", "dsp.window", "f32", size=64)
    text += use("fft", "dsp.fft", "f32", size=64) + use("power", "math.power", "cf32")
    text += use("level", "math.map", "f32", expression="x / 100") + use("write", "io.write_png", "f32")
    names = ["read", "cut", "fft", "power", "level", "write"]
    text += "".join(queue(f"{source}.out", f"{target}.in") for source, target in zip(names, names[1:]))
    (danbi.folder / "spectrogram.danbi").write_text("format = 2\n" + text)
    tone = sound(0.5 * np.sin(np.arange(6400) * np.pi / 4), "WAV")
    picture = np.array(opened(danbi.graph_file("spectrogram.danbi").run(stdin=tone)))
    assert picture.shape == (100, 64) and (picture[:, :32].argmax(1) == 8).all()
