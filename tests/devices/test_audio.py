"""The audio pack, against a sound server with a null sink and its monitor."""

import signal
import subprocess

import numpy as np
import pytest
import soundfile
from parts import Run, finished, graph_of, sink, source, until

# No frame is silent, so the gaps of a busy machine can be taken out of what was heard.
SOUND = np.stack([np.arange(1, 9601), -np.arange(1, 9601)], 1).astype("<f4") / 32768
DEVICES = ["", "speakers", "alsa:card"]


def player(danbi, item_type="f32"):
    stream = {"sample_rate": 48000, "channels": 2}
    return sink(danbi, "audio.play", item_type, stream, device="", optional=False)


def recorder(danbi):
    return source(danbi, "audio.record", "f32", device="", channels=2, optional=False)


def tone(danbi):
    tested = ("tested", "audio.play", "f32", {"device": "$device"})
    return graph_of(danbi, "tone", ("tone", "flow.sine", "f32", {}), tested, device="")


def sounding(frames):
    return frames[frames.any(axis=1)]


@pytest.mark.parametrize(("device", "item_type"), [(each, "f32") for each in DEVICES] + [("", "i16")])
def test_every_frame_is_played(danbi, server, device, item_type):
    items = SOUND if item_type == "f32" else (SOUND * 32768).astype("<i2")
    with server.listener() as heard:
        finished(player(danbi, item_type), stdin=items, device=device)
        until(lambda: len(sounding(heard())) >= len(SOUND))
        assert np.array_equal(sounding(heard()), SOUND)


def test_a_sound_shorter_than_the_buffer_is_played(danbi, server):
    with server.listener() as heard:
        assert finished(player(danbi), stdin=SOUND[:10]).count("filled") == 0
        until(lambda: np.array_equal(sounding(heard()), SOUND[:10]))


@pytest.mark.parametrize("device", ["", "alsa:card"])
def test_silence_is_counted(danbi, server, device):
    with server.listener() as heard, Run(player(danbi), stdin=subprocess.PIPE, device=device) as run:
        run.process.stdin.write(SOUND)
        run.process.stdin.flush()
        run.until(lambda: len(sounding(heard())) > 0 and not heard()[-9600:].any())
        run.process.stdin.write(SOUND)
        run.process.stdin.close()
        run.finish()
    assert run.count("filled") > 0 and run.count("filled") % 2 == 0


@pytest.mark.parametrize("device", ["", "speakers.monitor", "alsa:card"])
def test_what_is_played_is_recorded(danbi, server, device):
    with Run(recorder(danbi), "--latency", 1, device=device) as run:
        run.until_written(8)
        finished(player(danbi), stdin=SOUND)
        run.until(lambda: SOUND[-1, 1] in run.items("f32"))
        run.stop()
    assert np.array_equal(sounding(run.items("f32").reshape(-1, 2)), SOUND)


def test_a_late_recorder_counts_what_it_drops(danbi, server):
    with server.listener() as heard, Run(recorder(danbi), stdout=subprocess.PIPE, channels=8) as run:
        run.process.stdout.read(32)
        start = len(heard())
        run.until(lambda: len(heard()) > start + 72_000)  # The pipe, the queue and the ring hold less.
        run.process.send_signal(signal.SIGINT)
        assert len(run.process.stdout.read()) % 32 == 0
        run.finish(130)
    assert run.count("dropped") > 0 and run.count("dropped") % 8 == 0


@pytest.mark.parametrize("loss", ["unplugged", "has ended"])
def test_a_lost_device_is_named_and_the_recording_kept(danbi, server, loss):
    module = server.control("load-module", "module-null-sink", "sink_name=usb", "norewinds=1").strip()
    tested = ("tested", "audio.record", "i16", {"device": "usb.monitor", "sample_rate": 16000, "channels": 2})
    program = graph_of(danbi, "memo", tested, ("write", "io.write_audio", "i16", {"path": "memo.wav"}))
    (danbi.folder / "memo.wav").write_text("old")
    partial = danbi.folder / "memo.wav.partial"
    with Run(program) as run, Run(tone(danbi), device="usb") as playing:
        playing.until(lambda: server.control("list", "short", "sink-inputs"))
        run.until(lambda: partial.exists() and partial.stat().st_size > 2000)
        if loss == "unplugged":
            server.control("unload-module", module)
        else:
            server.close()
        for each in run, playing:
            assert '" is gone: ' in each.finish(1).messages and loss in each.messages
    sound, rate = soundfile.read(danbi.folder / "memo.wav")
    assert rate == 16000 and sound.shape == (run.stats["queues"][0]["pushed"] // 2, 2)


def test_a_silent_device_stops(danbi, server):
    with Run(recorder(danbi)) as recording, Run(tone(danbi)) as playing:
        recording.until_written(8)
        playing.until(lambda: server.control("list", "short", "sink-inputs"))
        server.process.send_signal(signal.SIGSTOP)
        recording.stop()
        playing.stop()


def test_a_missing_device_fails_unless_it_is_optional(danbi):
    for program in player(danbi), recorder(danbi):
        messages = finished(program, 1).messages
        assert "cannot open the default sound device: there is no sound server" in messages
        assert "ALSA lib" not in messages
    assert "a timer keeps real time" in finished(player(danbi), stdin=SOUND, optional=True).messages
    assert len(finished(recorder(danbi), optional=True).items("f32")) == 0


def test_a_wrong_name_is_no_reason_to_take_another_device(danbi, server):
    for program in player(danbi), recorder(danbi):
        assert '"attic": the sound server has no such device' in finished(program, 1, device="attic").messages
    assert "ALSA has no such device" in finished(player(danbi), 1, device="alsa:attic").messages


def test_alsa_plays_where_there_is_no_server(danbi):
    config = danbi.folder / "alsa.conf"
    config.write_text('pcm.default { type file slave.pcm { type null } file "played.raw" format "raw" }\n')
    danbi.environment["ALSA_CONFIG_PATH"] = str(config)
    finished(player(danbi), stdin=SOUND)
    assert (danbi.folder / "played.raw").read_bytes() == SOUND.tobytes()
