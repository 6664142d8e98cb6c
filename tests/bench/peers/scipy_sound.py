"""scipy_sound.py JOB ARGUMENT...: the examples reverb and spectrogram with their default parameters, in SciPy.

A job is one of the functions in JOBS. Its time leaves Python's start and the imports out.
"""

import sys
import time

import numpy as np
from PIL import Image
from scipy import fft, signal
from scipy.io import wavfile

RATE = 48_000


def make(sound, response, seconds):
    """Writes a stereo sweep in noise whose loudness swings, and a room that rings for 2 s."""
    noise = np.random.default_rng(1).standard_normal
    moments = np.arange(int(seconds) * RATE)[:, None] / RATE
    sweep = np.sin(20_000 * np.sin(moments / [2, 3])) * 0.4 * np.sin(2 * moments) ** 2
    wavfile.write(sound, RATE, np.int16(32_768 * (sweep + 0.01 * noise(sweep.shape))))
    fading = 10 ** (-1.5 * moments[: 2 * RATE])
    wavfile.write(response, RATE, np.int16(5000 * fading * noise((2 * RATE, 2))))


def equaliser():
    """The analogue shelves and peak of the Audio EQ Cookbook, as sections."""
    bass, middle, treble = 10 ** (np.array([3, -2, 2]) / 40)
    low, high = np.sqrt(2 * bass), np.sqrt(2 * treble)
    bands = [
        (150, bass * np.array([1, low, bass]), [bass, low, 1]),
        (1000, [1, 2**0.5 * middle, 1], [1, 2**0.5 / middle, 1]),
        (6000, treble * np.array([treble, high, 1]), [1, high, treble]),
    ]
    return np.array([np.hstack(signal.bilinear(b, a, 0.5 / np.tan(np.pi * f / RATE))) for f, b, a in bands])


def compressor_gain(channels):
    over = 20 * np.log10(np.maximum(abs(channels).max(axis=0), np.float32(1e-9))) + 18 + 3
    wanted = np.where(over < 6, np.maximum(over, 0) ** 2 / 12, over - 3) * np.float32(2 / 3)
    # The release is max(wanted, factor * last). Against a ramp that undoes the factor, it is a running maximum.
    ramp = np.exp(np.arange(65_536) / (0.1 * RATE)).astype(np.float32)
    last = 0
    for start in range(0, len(wanted), len(ramp)):
        block = wanted[start : start + len(ramp)]
        block[0] = max(block[0], last / ramp[1])
        block[:] = np.maximum.accumulate(block * ramp[: len(block)]) / ramp[: len(block)]
        last = block[-1]
    left = np.float32(np.exp(-1 / (0.005 * RATE)))
    smoothed = signal.lfilter(np.float32([1 - left]), np.float32([1, -left]), wanted)
    return np.exp(smoothed * np.float32(-np.log(10) / 20))


def reverb(sound, response, output):
    channels, room = (np.ascontiguousarray(wavfile.read(path)[1].T, np.float32) for path in (sound, response))
    channels = signal.sosfilt(equaliser().astype(np.float32), channels / np.float32(32_768))
    channels *= compressor_gain(channels)
    room *= 0.3 / np.sqrt(np.sum(room * room) / 2)
    room[:, 0] += 0.7
    mixed = signal.oaconvolve(channels, room * np.float32(32_768), axes=1)
    wavfile.write(output, RATE, np.rint(mixed, out=mixed).clip(-32_768, 32_767).T.astype(np.int16, order="C"))


def spectrogram(sound, colours, output):
    """`colours` is a file of 256 RGB pixels. The transform is by hand, as signal.spectrogram is slower."""
    frames = wavfile.read(sound)[1]
    mono = np.add(frames[:, 0], frames[:, 1], dtype=np.float32)
    window = (signal.get_window("hann", 1024) / 256 / 65_536).astype(np.float32)
    spectra = fft.rfft(np.lib.stride_tricks.sliding_window_view(mono, 1024)[::512] * window)[:, :512]
    levels = np.log10(np.maximum(spectra.real**2 + spectra.imag**2, np.float32(1e-10)))
    shades = np.minimum(levels * np.float32(25.6) + 256, 255).astype(np.uint8)
    pixels = np.fromfile(colours, np.uint8).reshape(256, 3).take(shades, axis=0)
    Image.fromarray(pixels).save(output, compress_level=1)


def same_sound(ours, theirs):
    a, b = (wavfile.read(path)[1].astype(int) for path in (ours, theirs))
    assert a.shape == b.shape and abs(a).max() > 1000 and abs(a - b).max() <= 8, "the sounds differ"


def same_picture(ours, theirs):
    a, b = (np.asarray(Image.open(path)).astype(np.int16) for path in (ours, theirs))
    assert a.shape == b.shape and abs(a - b).max() <= 4 and (a != b).mean() < 0.01, "the pictures differ"


JOBS = {job.__name__: job for job in (make, reverb, spectrogram, same_sound, same_picture)}

began = time.perf_counter()
with fft.set_workers(2):
    JOBS[sys.argv[1]](*sys.argv[2:])
print(f"seconds {time.perf_counter() - began:.9f}", file=sys.stderr)
