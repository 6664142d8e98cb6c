"""What the tests of reading and of writing sound share."""

import contextlib
import io
import subprocess
import wave

import numpy as np
import soundfile
from harness import queue, random_items, use

PARAMS = """[params]
input = "-"
output = "-"
channels = 0
rate = 8000
encoding = "pcm16"
format = "auto"
room = 65536
"""
LAYOUT = {name: f"${name}" for name in ("rate", "channels", "encoding", "format")}
STEREO = random_items("i16", 2 * 20_001).reshape(-1, 2)
# It is silent at first, so that a variable bit rate does vary.
TUNE = (np.sin(np.arange(48_001)[:, None] * [0.05, 0.13]) * 0.5 * (np.arange(48_001)[:, None] > 9000)).astype(
    "f4"
)
GIB4 = 1 << 32


def chain(danbi, item_type, reader, writer):
    text = PARAMS + use("read", reader[0], item_type, path="$input", **reader[1])
    text += use("write", writer[0], item_type, path="$output", **writer[1])
    return danbi.graph(text + queue("read.out", "write.in", '"$room"'), f"{reader[0][3:]}_{item_type}")


def reading(danbi, item_type="f64"):
    return chain(danbi, item_type, ("io.read_audio", {"channels": "$channels"}), ("io.write", {}))


def writing(danbi, item_type="f32"):
    return chain(danbi, item_type, ("io.read", {}), ("io.write_audio", LAYOUT))


def attempts(danbi, file):
    (danbi.folder / "in").write_bytes(file)
    return [reading(danbi).attempt(input="in"), reading(danbi).attempt(stdin=file)]


def read(danbi, file, warning=None):
    """The samples, which must be the same by path and through a pipe."""
    by_path, piped = attempts(danbi, file)
    for result in by_path, piped:
        assert result.returncode == 0, result.stderr
        assert warning in result.stderr if warning else "warning" not in result.stderr, result.stderr
    assert by_path.stdout == piped.stdout
    return np.frombuffer(piped.stdout, "f8")


def assert_reads(danbi, file, samples, warning=None):
    assert np.array_equal(read(danbi, file, warning), np.ravel(samples))


def assert_fails(danbi, file, cause):
    for result in attempts(danbi, file):
        assert result.returncode == 1 and cause in result.stderr, result.stderr


def sound(samples, file_format, subtype="PCM_16", rate=48_000, endian=None):
    file = io.BytesIO()
    soundfile.write(file, samples, rate, subtype, endian, file_format)
    return file.getvalue()


def decoded(file):
    with soundfile.SoundFile(io.BytesIO(file)) as opened:
        return opened.read(opened.frames)


def wav_frames(file):
    with wave.open(io.BytesIO(file)) as opened:
        return opened.readframes(10**6)


@contextlib.contextmanager
def running(program, **params):
    words = [*program.command, *(f"--param={name}={value}" for name, value in params.items())]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    with subprocess.Popen(words, cwd=program.danbi.folder, env=program.danbi.environment, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()
