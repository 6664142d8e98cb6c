"""The radio pack, through SoapySDR and the driver in replay_radio.cpp."""

import json
import subprocess

import numpy as np
import pytest
from harness import random_items
from parts import Run, finished, graph_of, plug_in_radio, sink, source

AIR = random_items("cf32", 30_000)


@pytest.fixture(autouse=True)
def air(danbi):
    AIR.tofile(danbi.folder / "air")


def receiver(danbi):
    params = {"device": "", "frequency": 100e6, "sample_rate": 1e6, "gain": 20.0, "agc": False}
    return source(danbi, "radio.receive", None, channel=0, optional=False, **params)


def transmitter(danbi):
    return sink(danbi, "radio.transmit", None, {"sample_rate": 200_000}, frequency=433e6, gain=0.0)


def told(run, what):
    lines = [line.split() for line in run.messages.splitlines() if line.startswith(f"replay: {what} ")]
    return [float(words[2]) for words in lines]


def test_an_unplugged_radio_is_named_and_its_recording_kept(danbi):
    plug_in_radio(danbi, file="air", after=70_001, then="unplug")
    tested = (
        "tested",
        "radio.receive",
        None,
        {"device": "driver=replay", "frequency": 433.92e6, "sample_rate": 1e6},
    )
    program = graph_of(danbi, "record", tested, ("write", "io.write_sigmf", "cf32", {"path": "kept"}))
    (danbi.folder / "kept.sigmf-data").write_text("old")
    run = finished(program, 1)
    assert 'the radio "driver=replay" has failed or was unplugged' in run.messages
    assert np.array_equal(np.fromfile(danbi.folder / "kept.sigmf-data", "<c8"), np.resize(AIR, 70_001))
    meta = json.loads((danbi.folder / "kept.sigmf-meta").read_text())
    assert (meta["global"]["core:sample_rate"], meta["captures"][0]["core:frequency"]) == (1e6, 433.92e6)
    assert told(run, "bufflen") == [16384]


def test_it_is_tuned_live_even_while_it_is_silent(danbi):
    plug_in_radio(danbi, file="air", after=1000, then="silence")
    with Run(receiver(danbi)) as run:
        run.until_written(8000)
        for change, words in [("frequency=1e6", "tunes from 24 to 1700 MHz"), ("gain=60", "from 0 to 50 dB")]:
            refused = run.set(change)
            assert refused.returncode == 2 and words in refused.stderr
        assert run.set("sample_rate=2e6").returncode == 2
        assert run.set("frequency=101.5e6", "gain=35").returncode == 0
        run.until_it_says("replay: gain 35")
        assert run.set("agc=true").returncode == 0
        run.until_it_says("replay: agc 1")
        run.until_it_says("sends no samples; was it unplugged?")
        run.stop()
    assert told(run, "frequency") == [100e6, 101.5e6] and told(run, "gain") == [20, 35]
    assert "101500000" in json.dumps(run.stats["queues"][0])


@pytest.mark.parametrize("stamps", [{"stamps": 1}, {}], ids=["stamped", "unstamped"])
def test_an_overflow_of_the_radio_is_counted(danbi, stamps):
    plug_in_radio(danbi, file="air", after=5000, then="overflow", **stamps)
    with Run(receiver(danbi), "--latency", 1, sample_rate=100_000) as run:
        run.until_written(80_000)
        run.stop()
    assert np.array_equal(run.items("cf32")[:10_000], np.delete(AIR, range(5000, 6000))[:10_000])
    assert run.count("dropped") == 1000 if stamps else run.count("dropped") > 0


def test_what_a_late_graph_loses_is_counted_exactly(danbi):
    plug_in_radio(danbi, file="air", after=4_000_000, then="unplug")
    with Run(receiver(danbi), stdout=subprocess.PIPE, sample_rate=4e6) as run:
        run.until_it_says("replay: mishap")  # Nothing has read the output so far.
        got = len(run.process.stdout.read()) // 8
        run.finish(1)
    assert 0 < run.count("dropped") == 4_000_000 - got


def test_what_keeps_a_radio_from_opening_is_named(danbi):
    assert "cannot open a radio: none is plugged in" in finished(receiver(danbi), 1).messages
    assert (
        'cannot open the radio "driver=absent"'
        in finished(receiver(danbi), 1, device="driver=absent").messages
    )
    assert "it gives no items" in finished(receiver(danbi), optional=True).messages
    plug_in_radio(danbi, file="air", busy=1)
    assert "the device is busy" in finished(receiver(danbi), 1).messages
    plug_in_radio(danbi, file="air")
    for params, words in [
        ({"sample_rate": 44_100}, "no sample rate of 44100; it offers 44000"),
        ({"frequency": 2e9}, "cannot reach a frequency of 2000 MHz"),
        ({"channel": 1}, "has no channel 1 to receive on"),
    ]:
        assert words in finished(receiver(danbi), 1, **params).messages


@pytest.mark.parametrize("count", [0, 1, 30_000])
def test_every_sample_is_transmitted_in_one_burst(danbi, count):
    plug_in_radio(danbi, file="sent")
    run = finished(transmitter(danbi), stdin=AIR[:count])
    assert np.array_equal(np.fromfile(danbi.folder / "sent", "<c8"), AIR[:count])
    assert told(run, "frequency") == [433e6]
    assert (told(run, "streaming"), told(run, "burst")) == (([200_000], [count]) if count else ([], []))


def test_a_transmitter_is_tuned_live_and_counts_its_silence(danbi):
    plug_in_radio(danbi, file="sent")
    with Run(transmitter(danbi), stdin=subprocess.PIPE) as run:
        run.process.stdin.write(AIR[:3])  # These last 15 microseconds.
        run.process.stdin.flush()
        run.until_it_says("replay: streaming")
        assert run.set("frequency=434e6").returncode == 0
        run.process.stdin.write(AIR[3:])
        run.process.stdin.close()
        run.finish()
    assert told(run, "frequency") == [433e6, 434e6] and run.count("filled") > 0
    assert told(run, "sent")[1] < 3  # No sample that came after the change went out before it.


@pytest.mark.parametrize("then", ["unplug", "silence"])
def test_a_transmitter_that_takes_no_more(danbi, then):
    plug_in_radio(danbi, file="sent", after=500, then=then)
    with Run(transmitter(danbi), stdin=AIR) as run:
        if then == "unplug":
            assert "has failed or was unplugged" in run.finish(1).messages
        else:
            run.until_it_says("replay: mishap")
            assert run.stop().count("dropped") == run.stats["queues"][0]["pushed"] - 500
