"""JPEG files, against Pillow."""

import io

import numpy as np
import pytest
from pictures import assert_rounded, failure, grainy, loaded, reader, writer
from PIL import Image, ImageOps


def photo(mode="RGB", size=(53, 37)):
    return Image.fromarray(grainy("u8", 5, 7, 3)).resize(size, Image.Resampling.BICUBIC).convert(mode)


def encoded(picture, file_format="jpeg", **options):
    file = io.BytesIO()
    picture.save(file, file_format, **options)
    return file.getvalue()


def decoded(data, mode=None):
    picture = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
    return np.asarray(picture.convert(mode or ("L" if picture.mode == "L" else "RGB")))


def read(danbi, data, item_type="u8", **params):
    (danbi.folder / "in.jpg").write_bytes(data)
    reader(danbi, "read_jpeg", item_type, path="in.jpg", **params).run()
    return loaded(danbi)


@pytest.mark.parametrize(
    ("mode", "options"),
    [("RGB", {}), ("RGB", {"progressive": True, "subsampling": 0}), ("L", {}), ("CMYK", {})],
)
def test_reading(danbi, mode, options):
    data = encoded(photo(mode), **options)
    assert np.array_equal(read(danbi, data), decoded(data))


def test_channels_and_floats(danbi):
    colour, grey = encoded(photo()), encoded(photo("L"))
    assert_rounded(read(danbi, colour, channels=1), decoded(colour) @ [0.299, 0.587, 0.114])
    assert np.array_equal(read(danbi, grey, channels=3), decoded(grey, "RGB"))
    assert_rounded(read(danbi, colour, "f32"), decoded(colour) / 255)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_upright(danbi, orientation):
    exif = Image.Exif()
    exif.endian = "<>"[orientation % 2]
    exif[0x10F], exif[0x112] = "A camera", orientation
    data = encoded(photo(), exif=exif.tobytes())
    assert np.array_equal(read(danbi, data), decoded(data))
    if orientation == 6:
        assert np.array_equal(read(danbi, data, upright=False), decoded(encoded(photo())))


def test_thumbnails_and_attachments_are_no_frames(danbi):
    data, small = encoded(photo()), encoded(photo(size=(8, 8)))
    with_thumbnail = data[:2] + b"\xff\xe1" + (len(small) + 2).to_bytes(2, "big") + small + data[2:]
    with_preview = encoded(photo(), "mpo", save_all=True, append_images=[photo(size=(8, 8))])
    for each in with_thumbnail, with_preview:
        assert np.array_equal(read(danbi, each), decoded(data))
    without_preview = with_preview[: with_preview.rindex(b"\xff\xd8\xff")]
    album = without_preview + with_preview + with_preview + data
    assert np.array_equal(read(danbi, album), np.concatenate([decoded(data)] * 4))
    assert "as its attachment" in reader(danbi, "read_jpeg").attempt(stdin=without_preview + data).stderr


def test_motion_jpeg_through_a_pipe(danbi):
    images = [encoded(Image.fromarray(each), quality=95) for each in grainy("u8", 3, 300, 400, 3)]
    program = reader(danbi, "read_jpeg")
    program.run(stdin=images[0] + images[1] + bytes(99) + images[2] + b"\r\n")
    assert np.array_equal(loaded(danbi), np.concatenate([decoded(each) for each in images]))
    assert "what follows image 1" in program.attempt(stdin=images[0] + images[1][1:]).stderr
    assert "image 2 of standard input has 53 by 37" in failure(program, stdin=images[0] + encoded(photo()))


def test_damage_is_named(danbi):
    data = encoded(photo(size=(200, 200)))
    program = reader(danbi, "read_jpeg")
    for damaged in data[:-2], data[: len(data) // 2], data[:2000] + data[2500:], data[:2000] + data:
        assert "image 1 of standard input" in failure(program, stdin=damaged)
    assert "image 2 of standard input is damaged or truncated" in failure(program, stdin=data + data[:-99])
    assert "cannot read image 1" in failure(program, stdin=data[:100])
    assert "it is empty" in failure(program)
    assert "it is a PNG image" in failure(program, stdin=encoded(photo(), "png"))

    result = reader(danbi, "read_jpeg", allow_damage=True).attempt(stdin=data[:-999] + data)
    assert result.returncode == 0 and "image 1 of standard input is damaged" in result.stderr
    assert np.array_equal(loaded(danbi)[:64], decoded(data)[:64])
    assert np.array_equal(loaded(danbi)[200:], decoded(data))


@pytest.mark.parametrize(
    ("mode", "params", "options"),
    [
        ("RGB", {}, {"quality": 90}),
        ("RGB", {"quality": 30, "chroma": "422"}, {"quality": 30, "subsampling": 1}),
        (
            "RGB",
            {"chroma": "444", "progressive": True},
            {"quality": 90, "subsampling": 0, "progressive": True},
        ),
        ("L", {}, {"quality": 90}),
    ],
)
def test_writing(danbi, mode, params, options):
    frames = np.asarray(photo(mode)).reshape(1, 37, 53, -1)
    data = writer(danbi, "write_jpeg", frames, **params).run()
    assert np.array_equal(decoded(data), decoded(encoded(photo(mode), **options)))
    assert ("progressive" in Image.open(io.BytesIO(data)).info) == ("progressive" in params)


def test_a_file_holds_one_image_and_a_series_many(danbi):
    frames = grainy("u8", 2, 500, 600, 3)
    (danbi.folder / "old.jpg").write_text("old")
    assert "old-%d.jpg" in failure(writer(danbi, "write_jpeg", frames, path="old.jpg"))
    assert (danbi.folder / "old.jpg").read_text() == "old"
    writer(danbi, "write_jpeg", frames, path="%02d.jpg").run()
    files = [(danbi.folder / f"0{i}.jpg").read_bytes() for i in (1, 2)]
    assert np.array_equal(decoded(files[1]), decoded(encoded(Image.fromarray(frames[1]), quality=90)))
    assert writer(danbi, "write_jpeg", frames).run() == b"".join(files)


def test_what_jpeg_cannot_hold_is_named(danbi):
    frames = np.asarray(photo("RGBA"))[None].copy()
    opaque = writer(danbi, "write_jpeg", frames).run()
    frames[0, 5, 5, 3] = 0
    result = writer(danbi, "write_jpeg", frames).attempt()
    assert result.stdout == opaque and "holds no alpha" in result.stderr
    assert "65500" in failure(writer(danbi, "write_jpeg", grainy("u8", 1, 1, 70_000, 1)))
    assert "at most 4 channels" in failure(writer(danbi, "write_jpeg", grainy("u8", 1, 2, 2, 5)))
