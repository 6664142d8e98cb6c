"""Reading sound, against soundfile and the encoders flac and lame."""

import io
import signal
import struct

import numpy as np
import pytest
from harness import HANG_SECONDS, random_items
from sounds import GIB4, STEREO, TUNE, assert_fails, assert_reads, decoded, read, reading, running, sound

LIST = b"LIST" + struct.pack("<I", 18) + b"INFOINAM" + struct.pack("<I", 6) + b"title\0"
ID3V1 = b"TAG" + b"title".ljust(125)
ID3V2 = b"ID3\3\0\0\0\0\1\0" + b"\xff\xfb\x90\x00" * 32


def wav_header(size, channels=2, width=2, bits=16, after=0, extension=b""):
    layout = (0xFFFE if extension else 1, channels, 8000, 8000 * channels * width, channels * width, bits)
    chunks = b"WAVEfmt " + struct.pack("<IHHIIHH", 16 + len(extension), *layout) + extension
    chunks += b"data" + struct.pack("<I", size % GIB4)
    return b"RIFF" + struct.pack("<I", (len(chunks) + size + after) % GIB4) + chunks


def flac(danbi, samples, bits, *flags):
    """Through a pipe, flac leaves the length open. `samples` fill `bits`."""
    width = (bits + 7) // 8
    extension = struct.pack("<HHI", 22, bits, 3) + bytes.fromhex("0100000000001000800000aa00389b71")
    stored = (samples.astype("<i4") << (32 - bits)).view("u1").reshape(-1, 4)[:, 4 - width :]
    body = (stored ^ (0x80 if bits == 8 else 0)).astype("u1").tobytes()
    source = wav_header(len(body), 2, width, 8 * width, extension=extension) + body
    if flags:
        return danbi.succeed(["flac", "--lax", "--no-padding", *flags, "-c", "-"], source)
    danbi.succeed(["flac", "--lax", "--no-padding", "-f", "-o", "made.flac", "-"], source)
    return (danbi.folder / "made.flac").read_bytes()


def mp3(danbi, *flags):
    danbi.succeed(["lame", *flags, "-", "made.mp3"], sound(TUNE, "WAV"))
    return (danbi.folder / "made.mp3").read_bytes()


def flipped(file, at):
    return file[:at] + bytes([file[at] ^ 0x55]) + file[at + 1 :]


def test_channels_are_kept_mixed_or_copied(danbi):
    graph = reading(danbi, "f32")
    file = sound(STEREO, "WAV")
    assert np.array_equal(graph.on(file, "f32"), STEREO.ravel() / 32768)
    assert np.array_equal(graph.on(file, "f32", channels=1), STEREO.mean(1) / 32768)
    mono = sound(STEREO[:, 0], "FLAC")
    assert np.array_equal(graph.on(mono, "f32", channels=2), STEREO[:, 0].repeat(2) / 32768)
    assert "2 channels, which cannot become 3" in graph.attempt(stdin=file, channels=3).stderr

    (danbi.folder / "text").write_bytes(b"This is no sound.")
    result = graph.attempt(input="text", output="output.raw")
    assert result.returncode == 1 and "cannot read text as sound" in result.stderr
    assert (danbi.folder / "output.raw").stat().st_size > 0
    assert_fails(danbi, b"", "it is empty")


@pytest.mark.parametrize(
    ("file_format", "subtypes"),
    [
        ("WAV", "PCM_U8 PCM_24 PCM_32 FLOAT DOUBLE ULAW ALAW IMA_ADPCM MS_ADPCM G721_32"),
        ("WAVEX", "PCM_24 FLOAT"),
        ("RF64", "PCM_16"),
        ("W64", "PCM_24 MS_ADPCM GSM610"),
        ("AIFF", "PCM_S8 PCM_U8 PCM_24 FLOAT ULAW IMA_ADPCM"),
        ("CAF", "PCM_24 DOUBLE ALAW ALAC_16"),
        ("AU", "PCM_16 FLOAT ULAW"),
        ("NIST", "PCM_16"),
        ("VOC", "PCM_16"),
        ("AVR", "PCM_S8 PCM_16"),
        ("MAT5", "PCM_16 DOUBLE"),
        ("MPC2K", "PCM_16"),
        ("SDS", "PCM_S8 PCM_16 PCM_24"),
        ("FLAC", "PCM_16"),
        ("MP3", "MPEG_LAYER_III"),
    ],
)
def test_a_whole_file_is_read_and_a_truncated_one_fails(danbi, file_format, subtypes):
    for subtype in subtypes.split():
        file = sound(STEREO[:, 0], file_format, subtype)
        assert_reads(danbi, file, decoded(file))
        assert_fails(danbi, file[: len(file) * 3 // 4], "truncated")
    assert_fails(danbi, file[:22], "as sound")


@pytest.mark.parametrize("file_format", ["WAV", "AIFF", "AU", "CAF"])
def test_both_byte_orders(danbi, file_format):
    for endian in "LITTLE", "BIG":
        assert_reads(danbi, sound(STEREO, file_format, endian=endian), STEREO / 32768)


@pytest.mark.parametrize("size", [0, 0xFFFFFFFF, 0x7FFFFFFF, 0x7FFFF000, 0x7FFF0000, 0x80000000, 4000])
def test_a_wav_without_its_length_is_read_to_its_end(danbi, size):
    file = wav_header(size) + STEREO.tobytes()
    for trailer in b"", LIST, LIST + ID3V1:
        assert_reads(danbi, file + trailer, STEREO / 32768)
    assert_reads(danbi, file[:-1], STEREO[:-1] / 32768, warning="is unfinished")


def test_other_formats_without_their_length(danbi):
    def without(file, mark, offset, size):
        at = file.index(mark) + offset
        return file[:at] + size + file[at + len(size) :]

    for file in [
        without(sound(STEREO, "RF64"), b"ds64", 8, bytes(24)),
        without(sound(STEREO, "W64"), b"data", 16, struct.pack("<q", 2**63 - 1)),
        without(sound(STEREO, "AIFF"), b"SSND", 4, struct.pack(">I", 0x7F000008)),
        without(sound(STEREO, "CAF"), b"data", 4, b"\xff" * 8),
        without(sound(STEREO, "AU"), b".snd", 8, b"\xff" * 4),
    ]:
        assert_reads(danbi, file, STEREO / 32768)
    file = sound(STEREO, "WAV", "IMA_ADPCM")
    assert_reads(danbi, without(file, b"data", 4, bytes(4)), decoded(file))

    # SoX writes Wave64 to a pipe with its header twice before the samples, and once after them.
    empty, header = sound(STEREO[:0], "W64"), sound(STEREO, "W64")[:104]
    assert_reads(danbi, empty + empty + STEREO.tobytes() + header, STEREO / 32768)


def test_what_follows_the_samples_is_never_sound(danbi):
    body = STEREO.tobytes()
    long_chunk = b"own " + struct.pack("<I", 200_000) + b"x" * 200_000
    for chunks in LIST, long_chunk + LIST:
        assert_reads(danbi, wav_header(len(body), after=len(chunks)) + body + chunks, STEREO / 32768)
        assert_reads(danbi, wav_header(0, after=len(chunks)) + chunks, [])
    for filler in LIST, ID3V1, ID3V2, bytes(500):
        assert_reads(danbi, wav_header(len(body)) + body + filler, STEREO / 32768)
    assert_reads(
        danbi, wav_header(len(body)) + body + b"\1\2\3\4", STEREO / 32768, warning="rest is left out"
    )
    for size in 3, 0xFFFFFFFF:
        assert_reads(danbi, wav_header(size, 1, 1, 8) + b"\x80\xc0\x40\0" + LIST, [0, 0.5, -0.5])


def test_samples_that_spell_a_chunk_are_still_samples(danbi):
    body = STEREO.tobytes()[:400] + LIST + b"\0\0TAG\0RIFF" + STEREO.tobytes() + b"LIST"
    assert_reads(danbi, wav_header(0) + body, np.frombuffer(body, "<i2") / 32768)


def test_joined_files_are_read_in_turn(danbi):
    for file_format, subtype in [
        ("WAV", "PCM_16"),
        ("FLAC", "PCM_16"),
        ("OGG", "VORBIS"),
        ("OGG", "OPUS"),
        ("MP3", None),
    ]:
        first, second = sound(TUNE, file_format, subtype), sound(TUNE[:20_000:-1], file_format, subtype)
        assert_reads(danbi, first + second, np.concatenate([decoded(first), decoded(second)]))
        assert_fails(danbi, first + sound(TUNE[:, 0], file_format, subtype), "its channels change")


@pytest.mark.parametrize("piped", [False, True])
def test_a_length_that_has_wrapped_past_4_gib(danbi, piped):
    frame, tail = 4 * 1000, random_items("i32", 1000)
    size = (GIB4 // frame + 30) * frame
    trailer = b"own " + struct.pack("<I", 2 * frame) + b"x" * 2 * frame
    with (danbi.folder / "long.wav").open("wb") as file:
        file.write(wav_header(size, 1000, 4, 32, after=len(trailer)))
        file.seek(size - frame, io.SEEK_CUR)
        file.write(tail.tobytes() + trailer)
    words = " ".join(map(str, reading(danbi).command)) + " --param channels=1"
    output = danbi.succeed(
        ["sh", "-c", f"cat long.wav | {words}" if piped else f"{words} --param input=long.wav"]
    )
    assert output == bytes(8 * (size // frame - 1)) + (tail / 2**31).mean().tobytes()


def test_24_bits_in_4_bytes(danbi):
    samples = np.concatenate([np.zeros(40_000, "i4"), [256, -256], random_items("i32", 2000) >> 8]).astype(
        "<i4"
    )
    extension = struct.pack("<HHI", 22, 24, 3) + bytes.fromhex("0100000000001000800000aa00389b71")
    for stored, layout in [
        (samples << 8, {"bits": 32, "extension": extension}),
        (samples << 8, {"bits": 24}),
        (samples, {"bits": 24}),  # arecord's S24_LE
        (samples & 0xFFFFFF, {"bits": 24}),
    ]:
        assert_reads(danbi, wav_header(stored.nbytes, width=4, **layout) + stored.tobytes(), samples / 2**23)


@pytest.mark.parametrize("bits", [8, 12, 16, 20, 24, 32])
def test_flac_of_any_width(danbi, bits):
    samples = random_items("i32", 2 * 9001) >> (32 - bits)
    for file in flac(danbi, samples, bits), flac(danbi, samples, bits, "--ignore-chunk-sizes"):
        assert_reads(danbi, file, samples / 2 ** (bits - 1))
        assert_reads(danbi, ID3V2 + file + ID3V1, samples / 2 ** (bits - 1))


def test_damaged_flac_fails(danbi):
    samples = random_items("i16", 2 * 48) >> 9
    file = flac(danbi, samples, 16, "--blocksize=16")
    first = file.index(b"\xff\xf8")
    for at in range(first, len(file)):
        result = reading(danbi).attempt(stdin=flipped(file, at))
        assert result.returncode == 1 and "damaged" in result.stderr, at
    assert_fails(danbi, flipped(flac(danbi, samples, 16), 30), "MD5")

    file = flac(danbi, samples, 16, "--blocksize=16", "--ignore-chunk-sizes")
    first, second, third = [at for at in range(len(file)) if file.startswith(b"\xff\xf8", at)]
    for at in range(first, third, 3):
        assert reading(danbi).attempt(stdin=flipped(file, at)).returncode == 1, at
    assert_fails(danbi, file[:second] + file[third:], "damaged")
    assert_reads(danbi, file[:-9], samples[:64] / 32768, warning="is unfinished")


def test_mp3_in_a_wav_is_as_long_as_its_chunk_says(danbi):
    frames = mp3(danbi, "-t", "-b", "64", "--resample", "32")
    whole = read(danbi, frames)
    stated, open_ended = (
        wav_header(size).replace(b"\1\0\2\0", b"\x55\0\2\0", 1) for size in (len(frames), 0)
    )
    assert_reads(danbi, stated + frames + LIST, whole)
    frame_size = 144 * 64 // 32
    for lost in 1, frame_size - 2, frame_size:
        assert_fails(danbi, stated + frames[:-lost], "truncated")
    assert_reads(danbi, open_ended + frames[:-5], whole[: -2 * 1152], warning="is unfinished")


def test_mp3_of_a_variable_bit_rate(danbi):
    tagged = mp3(danbi, "-V2")
    whole = read(danbi, tagged)
    assert len(whole) == TUNE.size and np.abs(whole - TUNE.ravel()).mean() < 0.01
    assert_reads(danbi, ID3V2 + bytes(100) + tagged + ID3V1, whole)

    # Without a Xing header, nothing says to leave out the 1,105 frames by which LAME and the decoder lag.
    bare = mp3(danbi, "-V2", "-t")
    samples = read(danbi, bare + ID3V1)
    assert np.allclose(samples[2 * 1105 :][: TUNE.size], whole, atol=1e-6)
    assert_reads(danbi, bare[:-5], samples[: -2 * 1152], warning="is unfinished")
    for file in tagged, bare:
        assert_fails(danbi, file[: len(file) // 2] + bytes(1500) + file[len(file) // 2 :], "damaged")


@pytest.mark.parametrize("subtype", ["VORBIS", "OPUS"])
def test_ogg(danbi, subtype):
    file = sound(np.tile(STEREO, (5, 1)), "OGG", subtype, rate=16_000)
    assert_reads(danbi, file, decoded(file))
    last = file.rindex(b"OggS")
    before = file.rindex(b"OggS", 0, last)
    for at in before, before + 26, before + 500, last + 26, len(file) - 1:
        assert_fails(danbi, flipped(file, at), "damaged")
    assert_fails(danbi, file[:before] + file[last:], "damaged")
    assert_reads(danbi, file[:last], decoded(file[:last]), warning="is unfinished")


@pytest.mark.parametrize(
    "kind", ["WAV PCM_16", "WAV IMA_ADPCM", "NIST PCM_16", "FLAC PCM_16", "OGG VORBIS", "MP3 MPEG_LAYER_III"]
)
def test_a_live_pipe_delivers_at_once_and_ctrl_c_ends_it(danbi, kind):
    file = sound(STEREO[:9000, 0], *kind.split())
    expected = decoded(file).tobytes()
    with running(reading(danbi)) as process:
        process.stdin.write(file)
        process.stdin.flush()
        assert process.stdout.read(len(expected)) == expected
        process.send_signal(signal.SIGINT)
        assert process.wait(HANG_SECONDS) == 130


def test_a_voc_file_is_read_only_if_it_is_one_block(danbi):
    whole = sound(STEREO, "VOC")
    assert_reads(danbi, whole, STEREO / 32768)
    assert_fails(danbi, whole[:-1] + b"\2\x40\0\0" + bytes(64) + b"\0", "several blocks")
