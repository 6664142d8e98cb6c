"""The examples that play, with devices and without."""

import socket

import numpy as np
import pytest
import soundfile
from parts import Run, finished, free_port, listening, plug_in_radio

RATE = 2_400_000


def pitch_of(sound):
    """The strongest frequency of the last tenth of a second, to 10 Hz, or 0 if there is no clear one."""
    levels = abs(np.fft.rfft(sound[-4800:], 4800)) / 2400
    return 10 * levels.argmax() if levels.max() > max(0.01, 0.5 * np.linalg.norm(levels)) else 0


def two_stations():
    """A tenth of a second that repeats: a note of 500 Hz at the centre, and one of 800 Hz 300 kHz above it."""
    time = np.arange(RATE // 10) / RATE
    waves = [
        2 * np.pi * offset * time + 37_500 / pitch * np.sin(2 * np.pi * pitch * time)
        for offset, pitch in [(0, 500), (300e3, 800)]
    ]
    return (0.4 * np.exp(1j * np.array(waves)).sum(axis=0)).astype("<c8")


def test_fm_receiver_plays_a_radio_and_tunes_live(danbi, server):
    two_stations().tofile(danbi.folder / "air")
    plug_in_radio(danbi, file="air")
    with server.listener() as heard, Run(danbi.example("fm_receiver")) as run:
        run.until(lambda: pitch_of(heard()[:, 0]) == 500)
        assert run.set("offset=2e6").returncode == 2
        assert run.set("offset=300e3", "centre=90e6").returncode == 0
        run.until(lambda: pitch_of(heard()[:, 0]) == 800)
        run.until_it_says("replay: frequency 90000000")
        run.stop()
    assert "cannot open" not in run.messages
    assert next(each for each in run.stats["queues"] if each["from"] == "air.out")["popped"] == 0


def test_fm_receiver_from_a_socket_and_from_a_looped_file(danbi, server):
    data = np.round(127.5 * two_stations().view("<f4") + 127.5).astype("u1")
    port = free_port()
    with Run(danbi.example("fm_receiver"), port=port, offset=300e3, output="out.wav") as run:
        run.until(lambda: listening("tcp", port))
        with socket.create_connection(("127.0.0.1", port)) as peer:
            peer.sendall(np.tile(data, 2))
        assert "warning" not in run.finish().messages
    sound, _ = soundfile.read(danbi.folder / "out.wav")
    assert len(sound) == 9600 and pitch_of(sound) == 800

    data.tofile(danbi.folder / "air.iq")
    with server.listener() as heard, Run(danbi.example("fm_receiver"), input="air.iq", loop=True) as run:
        run.until(lambda: np.count_nonzero(heard()[:, 0]) > 3 * 4800 and pitch_of(heard()[:, 0]) == 500)
        run.stop()


@pytest.mark.parametrize(("offset", "pitch"), [(-400e3, 440), (600e3, 660)])
def test_the_made_up_stations_can_be_tuned_in(danbi, offset, pitch):
    finished(danbi.example("fm_receiver"), offset=offset, seconds=1, output="out.wav")
    assert pitch_of(soundfile.read(danbi.folder / "out.wav")[0][:6000]) == pitch


@pytest.mark.parametrize("name", ["fm_receiver", "synthesiser"])
def test_an_example_runs_with_no_device_and_says_so(danbi, name):
    messages = finished(danbi.example(name), seconds=1).messages
    assert "a timer keeps real time instead" in messages
    assert name == "synthesiser" or "three made-up stations play instead" in messages


def test_the_synthesiser_follows_its_sliders(danbi, server):
    with server.listener() as heard, Run(danbi.example("synthesiser"), wave="sine", interval=0) as run:
        run.until(lambda: pitch_of(heard()[:, 0]) == 110)
        assert (
            run.set(
                "pitch=440", "wave=square", "cutoff=700", "tremolo=true", "speed=1", "volume=0.5"
            ).returncode
            == 0
        )
        run.until(lambda: pitch_of(heard()[:, 0]) == 440)
        run.stop()


@pytest.mark.parametrize(
    ("wave", "second", "third"),
    [("sine", 0, 0), ("triangle", 0, 1 / 9), ("square", 0, 1 / 3), ("saw", 1 / 2, 1 / 3)],
)
def test_the_synthesisers_waves(danbi, wave, second, third):
    params = {
        "wave": wave,
        "pitch": 100,
        "interval": 0,
        "cutoff": 8000,
        "tremolo": wave == "saw",
        "volume": 1,
    }
    run = finished(danbi.example("synthesiser"), seconds=1, output="out.wav", **params)
    levels = abs(np.fft.rfft(soundfile.read(danbi.folder / "out.wav")[0]))
    assert levels[[200, 300]] / levels[100] == pytest.approx([second, third], abs=0.01)
    assert "warning" not in run.messages
