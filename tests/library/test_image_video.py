"""Video files and the example `edges`, against FFmpeg."""

import json
import os
import select
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import HANG_SECONDS, queue, use
from pictures import assert_rounded, failure, grainy, loaded, reader, writer
from PIL import Image
from scipy import ndimage
from signals import saved

EXACT = ("-sws_flags", "neighbor+accurate_rnd+full_chroma_int")


def ffmpeg(danbi, *words, stdin=b""):
    return danbi.succeed(["ffmpeg", "-v", "error", "-y", *words], stdin)


def make(danbi, name, *words, size="64x48"):
    """Six frames at the rate of NTSC."""
    ffmpeg(
        danbi, "-f", "lavfi", "-i", f"testsrc=s={size}:r=30000/1001", "-frames:v", 6, *words, f"file:{name}"
    )
    return danbi.folder / name


def decoded(danbi, name, pixels="rgb24", *words):
    raw = ffmpeg(danbi, "-i", f"file:{name}", *words, "-f", "rawvideo", "-pix_fmt", pixels, "-")
    return np.frombuffer(raw, "u1") * 1.0


def probed(danbi, name):
    words = ["ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", f"file:{name}"]
    return json.loads(danbi.succeed(words))["streams"][0]


def y4m(settings, frames, line=b"FRAME\n"):
    return f"YUV4MPEG2 {settings}\n".encode() + b"".join(line + bytes(frame) for frame in frames)


def copier(danbi, item_type="u8", read=None, **written):
    text = use("read", "image.read_video", item_type, **read or {})
    text += use("write", "image.write_video", item_type, **written)
    return saved(danbi, text + queue("read.out", "write.in"))


@pytest.mark.parametrize(
    ("layout", "across", "down", "bits"),
    [
        ("", 2, 2, 8),
        ("C420mpeg2", 2, 2, 8),
        ("C422", 2, 1, 8),
        ("C411", 4, 1, 8),
        ("C444", 1, 1, 8),
        ("C420p10", 2, 2, 10),
    ],
)
def test_chroma_layouts_at_an_odd_size(danbi, layout, across, down, bits):
    luma, chroma = grainy("u16", 3, 7, 13), grainy("u16", 3, 2, -(-7 // down), -(-13 // across))
    luma, chroma = ((each >> 16 - bits).astype("u1" if bits == 8 else "u2") for each in (luma, chroma))
    data = y4m(f"W13 H7 {layout} XNEW=1", [bytes(y) + bytes(c) for y, c in zip(luma, chroma)], b"FRAME Ip\n")
    reader(danbi, "read_video").run(stdin=data)
    unit = 1 << bits - 8
    y = (luma / unit - 16) * 255 / 219
    cb, cr = (
        np.moveaxis(chroma.repeat(down, 2).repeat(across, 3)[..., :7, :13] / unit - 128, 1, 0) * 255 / 224
    )
    assert loaded(danbi).shape == (21, 13, 3)
    assert_rounded(
        loaded(danbi), np.stack([y + 1.402 * cr, y - 0.344136 * cb - 0.714136 * cr, y + 1.772 * cb], 3)
    )


def test_ranges_and_matrices_are_those_of_ffmpeg(danbi):
    for pixels, params, words in [
        ("yuv444p", {}, ()),
        ("yuvj444p", {}, ()),
        ("yuv444p", {"matrix": 709}, ("-vf", "scale=in_color_matrix=bt709")),
        ("yuv420p", {"channels": 1}, ()),
        ("gray", {}, ()),
    ]:
        make(danbi, "in.y4m", "-pix_fmt", pixels)
        reader(danbi, "read_video", path="in.y4m", **params).run()
        wanted = decoded(danbi, "in.y4m", "rgb24" if "444" in pixels else "gray", *EXACT, *words)
        assert_rounded(loaded(danbi), wanted, pixels, slack=0.5)


@pytest.mark.parametrize(
    ("settings", "size", "written"),
    [
        ("F30000:1001 Ip A1:1 C420jpeg XCOLORRANGE=LIMITED", 15 + 2 * 6, {}),
        ("F2997:125 Ip A1:1 C422 XCOLORRANGE=LIMITED", 15 + 2 * 9, {"chroma": "422"}),
        ("F1:3 Ip A1:1 C444p10 XCOLORRANGE=LIMITED", 45, {"chroma": "444", "bits": 10}),
    ],
)
def test_ycbcr_passes_unchanged(danbi, settings, size, written):
    is_deep = "bits" in written
    data = y4m(f"W5 H3 {settings}", grainy("u16", 4, size) >> 6 if is_deep else grainy("u8", 4, size))
    program = copier(danbi, "u16" if is_deep else "u8", {"space": "ycbcr"}, space="ycbcr", **written)
    assert program.run(stdin=data) == data


def test_written_colours_are_means_that_ffmpeg_reads(danbi):
    frames = grainy("u8", 2, 7, 13, 3)
    writer(danbi, "write_video", frames, path="full.y4m", chroma="444").run()
    assert_rounded(frames, decoded(danbi, "full.y4m", "rgb24", *EXACT), slack=1.5)
    writer(danbi, "write_video", frames, {"sample_rate": 91 * 12.5}, path="half.y4m").run()
    assert probed(danbi, "half.y4m")["r_frame_rate"] == "25/2"
    full = decoded(danbi, "full.y4m", "yuv444p").reshape(2, 3, 7, 13)
    half = decoded(danbi, "half.y4m", "yuv420p").reshape(2, -1)
    means = (
        np.pad(full[:, 1:], ((0, 0), (0, 0), (0, 1), (0, 1)), "edge").reshape(2, 2, 4, 2, 7, 2).mean((3, 5))
    )
    assert np.abs(half - np.hstack([full[:, 0].reshape(2, -1), means.reshape(2, -1)])).max() <= 1


def test_a_resized_video_keeps_its_rate_and_loops(danbi):
    (danbi.folder / "in.y4m").write_bytes(y4m("W7 H5 F24000:1001 Cmono", [[level] * 35 for level in (9, 99)]))
    text = use("read", "image.read_video", "u8", path="in.y4m", loop=True)
    text += use("fit", "image.resize", "u8", to_width=3) + use("some", "flow.head", "u8", count=18)
    text += use("write", "image.write_video", "u8")
    text += queue("read.out", "fit.in") + queue("fit.out", "some.in") + queue("some.out", "write.in")
    wanted = y4m("W3 H2 F24000:1001 Ip A1:1 Cmono XCOLORRANGE=FULL", [[level] * 6 for level in (9, 99, 9)])
    assert saved(danbi, text).run() == wanted


def test_damaged_y4m_is_named(danbi):
    data = y4m("W4 H2 Cmono", grainy("u8", 3, 8))
    program = reader(danbi, "read_video")
    for lost in 1, 8, 11:
        result = program.attempt(stdin=data[:-lost])
        assert result.returncode == 0 and "ends inside frame 3" in result.stderr
        assert loaded(danbi).shape == (4, 4)
    for damaged, cause in [
        (b"", "holds no video"),
        (b"Yes, this is text.\n", "is no video"),
        (data[:14], "has no end"),
        (data.replace(b"mono", b"444alpha"), "'C444alpha'"),
        (data.replace(b"W4", b"W-4"), "'W-4'"),
        (data.replace(b"W4 ", b""), "no width"),
        (data.replace(b"W4 H2", b"W4294967296 H4294967296"), "268 million"),
        (data[:30] + data[31:], "frame 2 does not start"),
    ]:
        assert cause in failure(program, stdin=damaged)
    assert '`pixel_aspect` "16:15"' in program.attempt(stdin=data.replace(b"H2", b"H2 A16:15")).stderr


def test_reading_through_ffmpeg(danbi):
    lossless = make(danbi, "in.mkv", "-c:v", "ffv1", size="35x21")
    wanted = decoded(danbi, "in.mkv").reshape(126, 35, 3)
    reader(danbi, "read_video").run(stdin=lossless.read_bytes())
    assert np.array_equal(loaded(danbi), wanted)
    for name in "-i.mkv", "concat:a%d b.mkv":
        shutil.copy(lossless, danbi.folder / name)
        reader(danbi, "read_video", path=name).run()
        assert np.array_equal(loaded(danbi), wanted)

    make(
        danbi, "hd.mp4", "-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709", "-pix_fmt", "yuv444p"
    )
    reader(danbi, "read_video", path="hd.mp4").run()
    assert_rounded(loaded(danbi), decoded(danbi, "hd.mp4", "rgb24", *EXACT), slack=0.5)


def test_no_frame_is_dropped_or_repeated_silently(danbi):
    times = "settb=1/1000,setpts='if(lt(N,3),100*N,200+N)'"
    make(
        danbi, "uneven.mkv", "-vf", times, "-vsync", "passthrough", "-enc_time_base", "1/1000", "-c:v", "ffv1"
    )
    assert "ffmpeg has dropped" in reader(danbi, "read_video", path="uneven.mkv").attempt().stderr
    reader(danbi, "read_video", path="uneven.mkv", frame_rate=10).run()
    wanted = decoded(danbi, "uneven.mkv", "rgb24", "-vsync", "passthrough")
    assert len(loaded(danbi)) == 6 * 48 and np.array_equal(loaded(danbi).ravel(), wanted)

    fast = writer(danbi, "write_video", grainy("u8", 30, 16, 16, 3), path="out.mpg", frame_rate=1000)
    assert "ffmpeg has dropped" in fast.attempt().stderr


@pytest.mark.parametrize("name", ["talk.mkv", "talk.avi", "talk.flv", "talk.ts"])
def test_a_video_with_sound_gives_each_frame_once_in_every_lap(danbi, name):
    inputs = ["-f", "lavfi", "-i", "testsrc=s=64x48:r=30:d=0.2", "-f", "lavfi", "-i", "sine=d=0.5"]
    ffmpeg(danbi, *inputs, "-c:v", "libx264", "-c:a", "aac", "-pix_fmt", "yuv420p", name)
    wanted = decoded(danbi, name, "gray", "-vsync", "passthrough")
    assert wanted.size == 6 * 64 * 48
    text = use("read", "image.read_video", "u8", path=name, channels=1, loop=True)
    text += use("some", "flow.head", "u8", count=3 * wanted.size) + use("write", "io.write", "u8", path="-")
    text += queue("read.out", "some.in") + queue("some.out", "write.in")
    assert np.array_equal(np.frombuffer(saved(danbi, text).run(), "u1"), np.tile(wanted, 3))


@pytest.mark.parametrize("frame_rate", [0, 10])
def test_a_video_that_changes_its_size_loses_no_frame(danbi, frame_rate):
    parts = [make(danbi, "part.h264", "-frames:v", 20, size=size).read_bytes() for size in ("64x48", "96x64")]
    (danbi.folder / "both.h264").write_bytes(b"".join(parts))
    reader(danbi, "read_video", path="both.h264", frame_rate=frame_rate).run()
    assert len(loaded(danbi)) == 40 * 48


def test_what_ffmpeg_cannot_read_is_named(danbi):
    data = make(danbi, "whole.mkv", "-c:v", "ffv1").read_bytes()
    (danbi.folder / "cut.mkv").write_bytes(data[: len(data) * 2 // 3])
    assert "cut.mkv is damaged or truncated" in failure(reader(danbi, "read_video", path="cut.mkv"))
    result = reader(danbi, "read_video", path="cut.mkv", allow_damage=True).attempt()
    assert (
        result.returncode == 0
        and "damaged or truncated" in result.stderr
        and len(loaded(danbi)) in range(48, 288)
    )
    message = failure(reader(danbi, "read_video"), stdin=b"No video at all.\n")
    assert "ffmpeg cannot read standard input: Invalid data" in message


@pytest.mark.parametrize(
    ("name", "size", "pixels"), [("-a:b.mp4", "64x48", "yuv420p"), ("b.mkv", "35x21", "yuv444p")]
)
def test_writing_through_ffmpeg(danbi, name, size, pixels):
    make(danbi, "in.y4m", "-pix_fmt", pixels, size=size)
    (danbi.folder / name).write_bytes(bytes(1 << 20))
    copier(danbi, read={"path": "in.y4m"}, path=name, options="crf=1  preset=ultrafast").run()
    stream = probed(danbi, name)
    assert (stream["r_frame_rate"], stream["nb_read_frames"], stream["pix_fmt"]) == (
        "30000/1001",
        "6",
        pixels,
    )
    assert np.abs(decoded(danbi, name) - decoded(danbi, "in.y4m")).mean() < 1.5


def test_rgb_stays_exact_in_a_lossless_codec(danbi):
    frames = grainy("u8", 3, 9, 11, 4)
    writer(danbi, "write_video", frames, path="out.mkv", codec="ffv1", chroma="rgb").run()
    assert np.array_equal(decoded(danbi, "out.mkv", "rgba"), frames.ravel())


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"path": "old.mp4", "codec": "nothing"}, "old.mp4: Unknown encoder 'nothing'"),
        ({"path": "old.mp4", "options": "-crf 5"}, "must look like"),
        ({"path": "old.doc"}, "names no video format"),
        ({"path": "old.y4m", "codec": "ffv1"}, "has no `codec`"),
        ({"path": "/dev/full", "format": "matroska"}, "No space left"),
    ],
)
def test_a_failure_keeps_the_old_file(danbi, params, cause):
    (danbi.folder / "old.mp4").write_text("old")
    assert cause in failure(writer(danbi, "write_video", grainy("u8", 9, 16, 16, 3), **params))
    assert (danbi.folder / "old.mp4").read_text() == "old"


def test_only_other_formats_need_ffmpeg(danbi):
    make(danbi, "in.mkv")
    tools = danbi.folder / "tools"
    tools.mkdir()
    for folder in reversed(danbi.environment["PATH"].split(":")):
        for tool in Path(folder).glob("*"):
            if tool.name != "ffmpeg":
                (tools / tool.name).unlink(missing_ok=True)
                (tools / tool.name).symlink_to(tool)
    danbi.environment["PATH"] = str(tools)
    data = y4m("W2 H2 F25:1 Ip A1:1 Cmono XCOLORRANGE=FULL", [b"grey"])
    assert copier(danbi).run(stdin=data) == data
    assert "install ffmpeg" in failure(copier(danbi, path="out.mp4"), stdin=data)
    assert "install ffmpeg" in failure(copier(danbi, read={"path": "in.mkv"}))


def children_of(pid):
    return [
        int(each)
        for file in Path(f"/proc/{pid}/task").glob("*/children")
        for each in file.read_text().split()
    ]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_ffmpeg_ends_with_the_run(danbi, ending):
    # Each lap has a new ffmpeg, so the first lap must outlast the test.
    make(danbi, "in.mkv", "-c:v", "ffv1", "-frames:v", 1000)
    text = use("read", "image.read_video", "u8", path="in.mkv", loop=True)
    text += use("write", "image.write_video", "u8", path="out.mp4", options="preset=ultrafast")
    text += use("tell", "io.write", "u8", path="-")
    text += queue("read.out", "write.in", 1 << 16) + queue("read.out", "tell.in", 1 << 16)
    command = saved(danbi, text).command
    options = {
        "cwd": danbi.folder,
        "env": danbi.environment,
        "stdout": subprocess.PIPE,
        "start_new_session": True,
    }
    with subprocess.Popen(command, **options) as run:
        run.stdout.read(1 << 20)  # Queues are too short for this unless the writer has started.
        children = [os.pidfd_open(pid) for pid in children_of(run.pid)]
        os.killpg(run.pid, ending)
        run.communicate(timeout=HANG_SECONDS)
    assert len(children) == 2
    for child in children:
        assert select.select([child], [], [], HANG_SECONDS)[0]
        os.close(child)
    if ending == signal.SIGINT:
        assert run.returncode == 130 and int(probed(danbi, "out.mp4")["nb_read_frames"]) > 100


def edges_of(frames, sigma=2):
    blurred = np.rint(ndimage.gaussian_filter(frames, (0, sigma, sigma), mode="nearest"))
    return np.array([np.hypot(*(ndimage.sobel(f, axis, mode="nearest") for axis in (0, 1))) for f in blurred])


def test_edges(danbi):
    make(danbi, "in.mp4", "-pix_fmt", "yuv444p", size="75x41")
    grey = decoded(danbi, "in.mp4", "gray").reshape(6, 41, 75)
    for workers in 1, 8:
        danbi.example("edges").run(input="in.mp4", output=f"{workers}.y4m", workers=workers)
    assert (danbi.folder / "1.y4m").read_bytes() == (danbi.folder / "8.y4m").read_bytes()
    assert probed(danbi, "1.y4m")["r_frame_rate"] == "30000/1001"
    error = np.abs(decoded(danbi, "1.y4m", "gray") - edges_of(grey).clip(0, 255).ravel())
    assert error.max() < 3 and (error > 0.51).mean() < 0.01  # A blurred level may lie on a half.

    Image.fromarray(grey[0].astype("u1")).save(danbi.folder / "in.png")
    danbi.example("edges").run(input="in.png", output="out.png")
    assert np.array_equal(
        Image.open(danbi.folder / "out.png"), decoded(danbi, "1.y4m", "gray").reshape(6, 41, 75)[0]
    )
    made = danbi.example("edges").run(output="-", count=2)
    assert (
        made.startswith(b"YUV4MPEG2 W640 H360 F25:1") and made.count(b"FRAME\n") == 2 and max(made[99:]) > 150
    )
