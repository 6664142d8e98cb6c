"""The examples that work on signals, against their definitions written out in NumPy and SciPy."""

import wave

import numpy as np
import pytest
import soundfile
from harness import WORKERS, random_items
from PIL import Image
from scipy import signal
from signals import assert_near, compressed, cookbook, fir, random_frames

TAP = np.arange(128)


def fmradio(x):
    def low_pass(cutoff):
        m = TAP - 63.5
        return (
            np.sin(2 * np.pi * cutoff / 250e6 * m)
            / (np.pi * m)
            * (0.54 - 0.46 * np.cos(2 * np.pi * TAP / 127))
        )

    x = fir(x, low_pass(108e6), 5)
    x = 27000 * 250e6 / (10000 * np.pi) * np.arctan(x[:-1] * x[1:])
    below = [fir(x, low_pass(55 * 2 ** (5 * k / 6))) for k in range(7)]
    return np.array([1.5, 1.7, 1.9, 1.9, 1.7, 1.5]) @ np.diff(below, axis=0)


def filterbank(x):
    def low(gain, w):
        return gain * w / np.pi * np.sinc(w * (TAP - 63) / np.pi)

    def high(gain, w):
        return low(gain, np.pi - w) * (-1) ** TAP

    def band(lo, hi):
        kept = fir(fir(x, low(1, hi)), high(1, lo))[::8]
        stuffed = np.outer(kept, np.eye(8)[0]).ravel()
        return fir(stuffed, low(8, lo)) + fir(stuffed, high(8, hi))

    return sum(band(b * np.pi / 8, (b + 1) * np.pi / 8) for b in range(8))


def fft(x):
    return np.fft.fft(x[: len(x) // 64 * 64].reshape(-1, 64)).ravel()


def tde(x, weights=1 / 256):
    frames = x[: len(x) // 540 * 540].reshape(-1, 36, 15).swapaxes(1, 2)
    return np.fft.ifft(np.fft.fft(frames, 64) * weights)[..., :36].swapaxes(1, 2).ravel()


# The item type, and the shortest input that gives any output.
PROGRAMS = {fmradio: ("f32", 768), filterbank: ("f32", 375), fft: ("cf32", 64), tde: ("cf32", 540)}


@pytest.mark.parametrize("reference", PROGRAMS)
def test_paper_program(danbi, reference):
    item_type, shortest = PROGRAMS[reference]
    example = danbi.example(reference.__name__)
    peak = abs(reference(random_items(item_type, 5003))).max()  # a lone output may happen to lie near 0
    exported = example.exported()
    for length in (0, 1, shortest - 1, shortest, 5003, 400_001):
        items = random_items(item_type, length)
        got = example.on(items, item_type, warns=True)  # of items that make no whole firing
        assert (len(got) > 0) == (length >= shortest)
        assert_near(got, reference(items), peak=peak)
        assert_near(exported.on(items, item_type, warns=True), reference(items), peak=peak)


@pytest.mark.parametrize(
    ("reference", "count"), [(fmradio, 9003), (filterbank, 9007), (fft, 6400), (tde, 10)]
)
def test_paper_program_on_its_own_data_and_on_a_pipe(danbi, reference, count):
    item_type = PROGRAMS[reference][0]
    noise = danbi.kernel("io.test_source", item_type, count=540 * count if reference is tde else count)
    assert abs(noise.real.mean()) < 0.03 < noise.real.std() and abs(noise.real).max() <= 1
    example = danbi.example(reference.__name__)
    made = example.run(count=count, output="-")
    assert_near(np.frombuffer(made, noise.dtype), reference(noise))
    assert example.run(input="-", output="-", stdin=bytes(noise)) == made


def test_tde_applies_its_buffer(danbi):
    original = danbi.example("tde").graph
    (danbi.folder / "equalize.c").write_bytes(original.with_name("equalize.c").read_bytes())
    before, _, rest = original.read_text().partition("values = [")
    (danbi.folder / "tde.danbi").write_text(before + 'file = "weights.raw"' + rest.partition("]")[2])
    items, weights = random_items("cf32", 540 * 300), random_items("cf32", 15 * 64, seed=2)
    weights.tofile(danbi.folder / "weights.raw")
    assert_near(danbi.graph_file("tde.danbi").on(items, "cf32"), tde(items, weights.reshape(15, 64)))


def sound_from(program, workers=WORKERS, **params):
    """The rate, and a row of samples for each frame."""
    files = set()
    for count in workers:
        program.run(workers=count, output="out.wav", **params)
        files.add((program.danbi.folder / "out.wav").read_bytes())
    assert len(files) == 1
    with wave.open(str(program.danbi.folder / "out.wav")) as file:
        samples = np.frombuffer(file.readframes(file.getnframes()), "<i2")
        return file.getframerate(), samples.reshape(-1, file.getnchannels())


def write_noise(folder, frames, channels):
    """Gives the samples of in.wav."""
    samples = (2000 * random_items("f32", frames * channels)).astype("<i2")
    with wave.open(str(folder / "in.wav"), "wb") as file:
        file.setparams((channels, 2, 22050, 0, "NONE", ""))
        file.writeframes(bytes(samples))
    return samples


def test_spectrogram(danbi):
    mono = write_noise(danbi.folder, 5000, 2).reshape(-1, 2).mean(axis=1) / 32768
    segments = np.lib.stride_tricks.sliding_window_view(mono, 256)[::128] * signal.get_window("hann", 256)
    levels = 20 * np.log10(abs(np.fft.fft(segments)[:, :128]) / 64)

    danbi.example("spectrogram").run(input="in.wav", output="out.png", size=256, map="grey", lowest=-80)
    grey = np.asarray(Image.open(danbi.folder / "out.png"))
    assert grey.shape == (38, 128, 3)
    assert np.abs(grey - (256 + 3.2 * levels[..., None] - 0.5).clip(0, 255)).max() < 0.6

    # Viridis runs from violet to yellow, and its green rises all the way.
    danbi.example("spectrogram").run(input="in.wav", output="out.png", size=256)
    pixels = (
        np.asarray(Image.open(danbi.folder / "out.png")).reshape(-1, 3).astype(int)[levels.ravel().argsort()]
    )
    assert np.diff(pixels[:, 1]).min() >= 0 and pixels[0, 2] > pixels[0, 1] and pixels[-1, 1] > pixels[-1, 0]


def test_pll_follows_a_carrier_and_coasts_through_a_gap(danbi):
    frequency = np.repeat([1000, 1150, 900], 8000)
    air = 0.01 * (np.exp(2j * np.pi * np.cumsum(frequency) / 48_000) + 0.05 * random_items("cf64", 24_000))
    air[6000], air[6100:6200], air[14_000] = np.nan, 0, complex(np.inf, np.nan)
    got = danbi.example("pll").on(air.astype("c8"), "f32", start=950)
    assert abs(got - frequency).reshape(3, -1)[:, 3000:].max() < 8


def test_pll_on_its_own_data(danbi):
    got = np.frombuffer(danbi.example("pll").run(seconds=1, output="-"), "f4")
    wanted = 500 * np.sin(4 * np.pi * np.arange(48_000) / 48_000)
    assert np.std(got - wanted) < 15


def test_pll_is_one_compiled_loop(danbi):
    """It is several times slower once a kernel of math, with its headers, has outgrown a loop's 20 KiB."""
    danbi.succeed([danbi.program, "export", danbi.example("pll").graph, "out"])
    loops = (danbi.folder / "out/generated/loops.c").read_text()
    assert "The cycle of mix, error, frequency, step, phase, oscillator." in loops


def test_reverb(danbi):
    frames = 3 * write_noise(danbi.folder, 9000, 2).reshape(-1, 2) / 32768
    soundfile.write(danbi.folder / "in.wav", frames, 22_050, "FLOAT")
    room = random_frames("f64", 3000, 2)[::-1] * np.exp(-np.arange(3000) / 500)[:, None] / 8
    soundfile.write(danbi.folder / "room.wav", room, 22_050, "FLOAT")
    bands = [("low_shelf", 150, 3), ("peaking", 1000, -2), ("high_shelf", 6000, 2)]
    for design, cutoff, gain_db in bands:
        frames = signal.lfilter(*cookbook(design, cutoff, 0.5**0.5, gain_db, 22_050), frames, axis=0)
    frames = compressed(frames, 22_050, threshold=-18, ratio=3)
    wanted = 0.3 * signal.fftconvolve(frames, room / np.linalg.norm(room) * 2**0.5, axes=0)
    wanted[:9000] += 0.7 * frames
    rate, got = sound_from(danbi.example("reverb"), input="in.wav", response="room.wav")
    assert (rate, got.shape) == (22_050, wanted.shape)
    assert abs(got - 32768 * wanted).max() < 1.5


def test_reverb_brings_its_own_hall_to_the_rate_of_a_mono_file(danbi):
    write_noise(danbi.folder, 1000, 1)
    rate, got = sound_from(danbi.example("reverb"), input="in.wav")
    assert (rate, got.shape) == (22_050, (1000 + 2 * 22_050 - 1, 2))
    early, late = (got[at : at + 2000].std() for at in (2000, 2000 + 11_025))
    assert 20 * np.log10(early / late) == pytest.approx(15, abs=1)


def assert_echoes(program, frames, channels, delay):
    samples = write_noise(program.danbi.folder, frames, channels)
    wanted = samples.astype(float)
    for start in range(delay, len(wanted), delay):
        block = wanted[start : start + delay]
        block += 0.5 * wanted[start - delay :][: len(block)]
    rate, got = sound_from(program, input="in.wav", delay=delay)
    assert (rate, got.shape) == (22050, (frames, channels))
    assert np.abs(got.ravel() - wanted).max(initial=0) <= 1


@pytest.mark.parametrize(
    ("frames", "channels", "delay"),
    [(0, 1, 9), (1, 1, 9), (1001, 1, 1), (5003, 2, 14), (700_001, 2, 300_000)],
)
def test_echo(danbi, frames, channels, delay):
    assert_echoes(danbi.example("echo"), frames, channels, delay)


def test_echo_follows_the_header_of_a_pipe(danbi):
    write_noise(danbi.folder, 100, 2)
    rate, sound = sound_from(danbi.example("echo"), input="-", stdin=(danbi.folder / "in.wav").read_bytes())
    assert (rate, sound.shape) == (22050, (100, 2))


def test_echo_exported(danbi):
    assert_echoes(danbi.example("echo").exported(), 100_003, 2, 14400)


def test_echo_on_its_own_data(danbi):
    _, sound = sound_from(danbi.example("echo"), count=40_000)
    first, before_echo, echo = (abs(sound[at : at + 200]).max() for at in (0, 14_200, 14_400))
    assert before_echo < 0.05 * first and echo / first == pytest.approx(0.5, abs=0.05)


def broadcast(recording, rate, sample_rate, offset):
    """What rtl_sdr would write: pre-emphasis, a stereo pilot, a stronger neighbour, noise and 8 bits."""
    spectrum = np.fft.rfft(recording) * (1 + 2j * np.pi * np.fft.rfftfreq(len(recording), 1 / rate) * 75e-6)
    length = len(recording) * sample_rate // rate
    time = np.arange(length) / sample_rate
    sent = np.fft.irfft(spectrum, length) * sample_rate / rate + 0.09 * np.sin(2 * np.pi * 19_000 * time)
    station = 0.3 * np.exp(2j * np.pi * (75_000 * np.cumsum(sent) / sample_rate + offset * time))
    neighbour = 0.5 * np.exp(2j * np.pi * (offset + 400_000) * time + 50j * np.sin(7000 * time))
    air = station + neighbour + 0.005 * random_items("cf64", length)
    return np.round(127.5 * air.view(float) + 127.5).astype("u1")


def assert_receives(program, sample_rate, rate, offset):
    spectrum = np.zeros(rate // 8 + 1, complex)  # a quarter of a second of hiss, from 100 Hz to 12 kHz
    spectrum[25:3000] = random_items("cf64", 2975) / np.hypot(500, np.arange(25, 3000))
    recording = np.fft.irfft(spectrum)
    recording *= 0.1 / recording.std()
    broadcast(recording, rate, sample_rate, offset).tofile(program.danbi.folder / "air.iq")

    got_rate, sound = sound_from(program, input="air.iq", sample_rate=sample_rate, offset=offset)
    assert (got_rate, len(sound)) == (rate, len(recording))
    heard = sound[50:, 0] / 32768  # once the filters are full
    # The filters shift the sound by some items and a fraction, so compare in a way that leaves time aside.
    lag = np.argmax(signal.correlate(recording, heard)) - len(heard) + 1
    played = recording[lag:][: len(heard)]
    frequencies, coherence = signal.coherence(played, heard, rate, nperseg=512)
    gain = np.sqrt(signal.welch(heard, nperseg=512)[1] / signal.welch(played, nperseg=512)[1])
    band = (frequencies > 300) & (frequencies < 11_500)
    assert coherence[band].min() > 0.999
    assert np.abs(gain[band] - 1).max() < 0.04
    assert np.corrcoef(played, heard)[0, 1] > 0.95


@pytest.mark.parametrize(
    ("sample_rate", "rate", "offset"), [(2_400_000, 48_000, 0), (2_048_000, 51_200, -250_000)]
)
def test_fm_receiver_recovers_a_recording(danbi, sample_rate, rate, offset):
    assert_receives(danbi.example("fm_receiver"), sample_rate, rate, offset)


def test_fm_receiver_exported(danbi):
    assert_receives(danbi.example("fm_receiver").exported(), 2_400_000, 48_000, 300_000)


@pytest.mark.parametrize(("size", "samples"), [(0, 0), (1, 0), (2, 1), (100, 1), (102, 2), (10_001, 100)])
def test_fm_receiver_on_short_input(danbi, size, samples):
    random_items("u8", size).tofile(danbi.folder / "air.iq")
    assert len(sound_from(danbi.example("fm_receiver"), input="air.iq", warns=True)[1]) == samples


def test_fm_receiver_hears_its_own_station(danbi):
    _, sound = sound_from(danbi.example("fm_receiver"), seconds=1)
    levels = abs(np.fft.rfft(sound[-4800:, 0] / 32768)) / 2400
    assert levels[100] == pytest.approx(0.5 / np.hypot(1, 2 * np.pi * 1000 * 75e-6), rel=0.01)
    assert np.delete(levels, 100).max() < 1e-3
