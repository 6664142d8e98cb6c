"""Raw readers tell a file with a header from raw items, and the PNG reader takes several images in a row."""

import gzip
import io
import os
import subprocess

import numpy as np
import pytest
import soundfile
from harness import queue, use
from PIL import Image

PIXELS = np.arange(48, dtype="u1").reshape(3, 4, 4)


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def image(kind, pixels=PIXELS):
    return written(
        lambda file: Image.fromarray(pixels).convert("RGBA" if kind == "PNG" else "RGB").save(file, kind)
    )


def sound(kind, rate=8000):
    return written(lambda file: soundfile.write(file, np.zeros(5000), rate, format=kind))


NPY = written(lambda file: np.save(file, np.arange(4)))
KNOWN = [
    *[(sound(kind), "io.read_audio") for kind in ("WAV", "RF64", "W64", "AIFF", "FLAC", "OGG", "AU", "CAF")],
    *[(image(kind), "io.read_png") for kind in ("PNG", "GIF", "BMP", "TIFF", "PPM")],
    (image("JPEG"), "image.read_jpeg"),
    (b"YUV4MPEG2 W2 H2 Cmono\nFRAME\ngrey", "image.read_video"),
    *[(sound("MP3", rate), "io.read_audio") for rate in (8000, 22050, 44100)],
    *[
        (start + bytes(range(64)), "io.read_png")
        for start in (
            b"II*\0\x75\x1d\0\0",
            b"MM\0*\0\1\0\0",
            b"P6\n# CREATOR: a paint program, version 1.1\n4 4\n255\n",
            b"P5 8 8 255 ",
        )
    ],
    (NPY, "io.read_npy"),
    (written(lambda file: np.savez(file, [1])), ".npz"),
    (gzip.compress(b"items"), "codec.gunzip"),
]


def copying(danbi, kernel, item_type, **params):
    text = '[params]\ninput = "-"\noutput = "-"\n' + use("read", kernel, item_type, path="$input", **params)
    text += use("write", "io.write", item_type, path="$output") + queue("read.out", "write.in")
    if kernel == "io.read_png":
        text += use("shapes", "io.write", "io_shape", path="shapes") + queue("read.shape", "shapes.in")
    return danbi.graph(text)


@pytest.mark.parametrize("kernel", ["io.read", "io.read_at", "io.test_source"])
def test_a_known_header_is_named(danbi, kernel):
    graph = copying(danbi, kernel, "f32")
    for file, advice in KNOWN:
        (danbi.folder / "input").write_bytes(file)
        for result in [graph.attempt(input="input")] + [graph.attempt(stdin=file)] * (kernel != "io.read_at"):
            assert result.returncode == 1 and not result.stdout and "holds no raw items" in result.stderr
            assert advice in result.stderr


def test_raw_items_pass_that_start_as_a_header_does(danbi):
    graph = copying(danbi, "io.read", "f32")
    for start in [
        b"RIFF",
        b"fLaC",
        b"\xff\xd8\xff",
        b"\x1f\x8b\x08",
        b"BM",
        b"ID3",
        b"PK\3\4",
        b"P6\n",
        b"\x93NUM",
    ]:
        file = start.ljust(64, b"\0")
        assert graph.run(stdin=file) == file
    mpeg_header = b"\xff\xfb\x94\0"  # of a frame of 384 bytes
    for file in mpeg_header * 2000, mpeg_header + bytes(8000), b"II*\0" * 16, b"P6\n#" * 16:
        assert graph.run(stdin=file) == file


def test_such_a_file_can_be_read_raw_on_purpose(danbi):
    assert copying(danbi, "io.read", "u8").run(stdin=NPY) == NPY
    assert copying(danbi, "io.read_at", "i64", offset=128).on(NPY, "i64", workers=[2]).tolist() == [
        0,
        1,
        2,
        3,
    ]


def test_a_pipe_is_never_waited_for_but_a_late_header_is_still_seen(danbi):
    # In packet mode each write is one read.
    source, sink = os.pipe2(os.O_DIRECT)
    pipes = {"stdin": source, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    command = copying(danbi, "io.read", "f32").command
    with subprocess.Popen(command, cwd=danbi.folder, env=danbi.environment, **pipes) as process:
        os.write(sink, NPY[:4])
        first = process.stdout.read(4)
        os.write(sink, NPY[4:])
        os.close(sink)
        assert first == NPY[:4] and b"io.read_npy" in process.communicate()[1] and process.returncode == 1
    os.close(source)


def test_gaussian_takes_no_jpeg_for_pixels(danbi):
    (danbi.folder / "photo.jpg").write_bytes(image("JPEG"))
    for options in ({"input": "photo.jpg"}, {"input": "-", "stdin": image("JPEG")}):
        result = danbi.example("gaussian").attempt(width=2, height=1, **options)
        assert result.returncode == 1 and "it is a JPEG image" in result.stderr


def test_several_images_in_a_row(danbi):
    graph = copying(danbi, "io.read_png", "u8")
    images = [PIXELS, PIXELS[:1] + 100, PIXELS[:, :2] + 50]
    file, pixels = b"".join(image("PNG", each) for each in images), b"".join(map(np.ndarray.tobytes, images))
    for padding in (b"", b"\n", bytes(600_000)):
        assert graph.run(stdin=file + padding) == graph.on(file + padding, workers=[2]) == pixels
        assert np.fromfile(danbi.folder / "shapes", "u4").tolist() == [4, 3, 4, 1, 2, 3]
    for rest, cause in {
        file[:3]: "damaged or truncated",
        file[:50]: "truncated",
        b"?" + file[1:]: "damaged or truncated",
        image("JPEG"): "goes on with a JPEG image",
    }.items():
        result = graph.attempt(stdin=file + rest)
        assert result.returncode == 1 and cause in result.stderr, result.stderr
    assert "is no PNG file: it is a JPEG image" in graph.attempt(stdin=image("JPEG")).stderr
