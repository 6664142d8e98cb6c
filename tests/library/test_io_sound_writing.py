"""Writing sound, against soundfile and the standard library's wave."""

import contextlib
import io
import struct
import time

import numpy as np
import pytest
import soundfile
from harness import HANG_SECONDS, queue, random_items, use
from sounds import (
    GIB4,
    STEREO,
    TUNE,
    assert_reads,
    chain,
    decoded,
    reading,
    running,
    sound,
    wav_frames,
    writing,
)


def written(danbi, samples, name, *, warns=False, **params):
    writing(danbi).run(stdin=samples.tobytes(), output=name, warns=warns, **{"channels": 2, **params})
    return (danbi.folder / name).read_bytes()


@pytest.mark.parametrize(
    ("ending", "file_format"),
    [
        ("wav", "WAV"),
        ("rf64", "RF64"),
        ("w64", "W64"),
        ("AIF", "AIFF"),
        ("aifc", "AIFF"),
        ("caf", "CAF"),
        ("au", "AU"),
        ("flac", "FLAC"),
    ],
)
def test_writing_exact_samples(danbi, ending, file_format):
    samples = random_items("f32", 20_001)
    for encoding in ["pcm16", "pcm24"] + ["pcm32", "float"] * (ending != "flac"):
        steps = 2.0 ** (int(encoding[3:]) - 1) if encoding != "float" else None
        expected = (
            np.clip(np.rint(samples.astype("f8") * steps), -steps, steps - 1) / steps if steps else samples
        )
        file = written(danbi, samples, f"out.{ending}", channels=1, encoding=encoding, warns=bool(steps))
        info = soundfile.info(io.BytesIO(file))
        assert (info.format.removesuffix("EX"), info.samplerate, info.channels) == (file_format, 8000, 1)
        assert np.array_equal(decoded(file), expected), encoding
        assert_reads(danbi, file, expected)
        name = {"AIF": "aiff"}.get(ending, ending)
        piped = writing(danbi).run(
            stdin=samples.tobytes(), channels=1, encoding=encoding, format=name, warns=True
        )
        assert_reads(danbi, piped, expected)
    assert_reads(danbi, written(danbi, samples[:0], f"out.{ending}"), [])


@pytest.mark.parametrize(
    ("ending", "subtype"), [("ogg", "VORBIS"), ("opus", "OPUS"), ("mp3", "MPEG_LAYER_III")]
)
def test_writing_lossy_formats(danbi, ending, subtype):
    for rate, samples in (48_000, TUNE), (16_000, TUNE[:32_000]):
        file = written(danbi, samples, f"out.{ending}", rate=rate)
        info = soundfile.info(io.BytesIO(file))
        assert (info.subtype, info.samplerate, info.frames) == (subtype, rate, len(samples))
        assert np.abs(decoded(file) - samples).mean() < 0.02
    assert_reads(danbi, written(danbi, TUNE[:0], f"out.{ending}"), [])


@pytest.mark.parametrize("ending", ["wav", "flac", "ogg", "opus", "mp3"])
def test_the_bytes_do_not_depend_on_the_batches(danbi, ending):
    assert written(danbi, TUNE, f"a.{ending}") == written(danbi, TUNE, f"b.{ending}", room=37, workers=1)


def test_the_wav_header_is_extensible_only_where_it_must_be(danbi):
    for channels, encoding, tag in (
        (2, "pcm16", 1),
        (3, "pcm16", 0xFFFE),
        (1, "pcm24", 0xFFFE),
        (2, "float", 0xFFFE),
    ):
        options = {"channels": channels, "encoding": encoding}
        piped = writing(danbi).run(stdin=TUNE[-300:].tobytes(), **options)
        for file in piped, written(danbi, TUNE[-300:], "out.wav", **options):
            assert struct.unpack_from("<H", file, file.index(b"fmt ") + 8) == (tag,)
            assert np.abs(decoded(file).ravel() - TUNE[-300:].ravel()).max() <= 2**-16
    assert wav_frames(written(danbi, TUNE[:0], "out.wav")) == b""


def test_a_wav_goes_on_past_4_gib_as_rf64(danbi):
    count = GIB4 // 4 + 1000
    text = use("level", "flow.constant", "f32", value=0.25, count=count)
    text += use("write", "io.write_audio", "f32", path="long.wav", channels=2, encoding="float")
    path = danbi.folder / "long.wav"
    try:
        danbi.graph(text + queue("level.out", "write.in")).run()
        with soundfile.SoundFile(path) as file:
            assert (file.format, file.frames) == ("RF64", count // 2)
            file.seek(-3, io.SEEK_END)
            assert file.read().tolist() == [[0.25, 0.25]] * 3
    finally:
        path.unlink(missing_ok=True)


def test_a_name_is_never_given_another_format(danbi):
    for name, params, cause in [
        ("out.m4a", {}, "set `format`"),
        ("out.mp3", {"format": "wav"}, "its extension says mp3, but `format` is wav"),
        ("out.flac", {"encoding": "float"}, "pcm16 or pcm24"),
        ("out.opus", {"rate": 44_100}, "at a rate of"),
        ("out.mp3", {"rate": 96_000}, "at a rate of"),
        ("out.ogg", {"channels": 6}, "1 or 2 channels"),
    ]:
        result = writing(danbi).attempt(output=name, **{"channels": 2, **params})
        assert result.returncode == 1 and cause in result.stderr, result.stderr
        assert not (danbi.folder / name).exists()
    for name, params in ("take", {}), ("take.2", {}), ("take.dat", {"format": "wav"}):
        assert written(danbi, TUNE, name, **params).startswith(b"RIFF")
    assert written(danbi, (STEREO / 32768).astype("f4"), "take.raw") == STEREO.tobytes()
    result = writing(danbi).attempt(output="/dev/full", channels=1)
    assert result.returncode == 1 and "cannot write /dev/full" in result.stderr


def test_clipped_samples_are_counted(danbi):
    samples = np.array([0, 1, -1, 1.001, -3, np.inf, np.nan], "f4")
    result = writing(danbi).attempt(stdin=samples.tobytes(), channels=1)
    assert np.frombuffer(wav_frames(result.stdout), "<i2").tolist() == [
        0,
        32767,
        -32768,
        32767,
        -32768,
        32767,
        0,
    ]
    assert "clipped 3 samples of standard output" in result.stderr and "NaN in 1 of" in result.stderr


@pytest.mark.parametrize("ending", ["wav", "w64", "aiff", "caf", "au", "flac", "ogg", "opus", "mp3"])
def test_a_killed_recording_lacks_at_most_its_last_second(danbi, ending):
    # Silence fills an encoder's buffers most slowly, and so does a low rate.
    rate = 1000 if ending == "flac" else 8000
    samples = np.concatenate([TUNE[-rate:, 0], np.zeros(2 * rate + 17, "f4")])
    path = danbi.folder / f"out.{ending}"

    def frames_on_disk():
        with contextlib.suppress(OSError, soundfile.LibsndfileError):
            return soundfile.info(io.BytesIO(path.read_bytes())).frames % (2**63 - 1)
        return 0

    with running(writing(danbi), output=path.name, channels=1, rate=rate) as process:
        process.stdin.write(samples.tobytes())
        process.stdin.flush()
        deadline = time.monotonic() + HANG_SECONDS
        while frames_on_disk() < len(samples) - rate:
            assert process.poll() is None and time.monotonic() < deadline
    ours = np.frombuffer(reading(danbi).run(input=path.name, warns=True), "f8")
    assert len(ours) >= len(samples) - rate
    if ending == "wav":
        assert len(wav_frames(path.read_bytes())) >= 2 * (len(samples) - rate)
    if ending != "mp3":
        assert np.abs(ours - samples[: len(ours)]).mean() < 0.02


def test_sound_passes_through_pipes_and_keeps_its_layout(danbi):
    writer = ("io.write_audio", {"like_path": "$input", "channels": 2, "format": "$format"})
    graph = chain(danbi, "i16", ("io.read_audio", {}), writer)
    copy = graph.on(sound(STEREO[:, 0], "FLAC", rate=22_050), format="wav")
    assert wav_frames(copy) == STEREO[:, 0].tobytes()
    assert soundfile.info(io.BytesIO(copy)).samplerate == 22_050
    piped = graph.run(stdin=sound(STEREO, "WAV"))
    assert wav_frames(piped) == STEREO.tobytes()
    assert graph.exported().on(graph.run(stdin=piped, format="flac")) == STEREO.tobytes()
    assert "both an input and an output" in graph.attempt(input="input.raw", output="input.raw").stderr
