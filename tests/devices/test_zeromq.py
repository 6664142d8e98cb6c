"""ZeroMQ, with the test or another graph as the peer."""

import os
import signal
import subprocess

import numpy as np
import pytest
import zmq
from parts import (
    HANG_SECONDS,
    Run,
    bound,
    finished,
    free_port,
    graph_of,
    has_ipv6,
    listening,
    port_of,
    sink,
    source,
)

RAMP = np.arange(3_000_000, dtype="<i4")


@pytest.fixture
def peer():
    """Makes a socket of ZeroMQ."""
    context = zmq.Context()
    context.setsockopt(zmq.RCVTIMEO, HANG_SECONDS * 1000)
    context.setsockopt(zmq.SNDTIMEO, HANG_SECONDS * 1000)
    yield context.socket
    context.destroy(0)


def reader(danbi):
    params = {"address": "", "pattern": "pull", "role": "connect", "topic": "", "channels": 0, "timeout": 0.0}
    return source(danbi, "net.zmq_read", "i32", **params)


def writer(danbi):
    return sink(danbi, "net.zmq_write", "i32", address="", pattern="push", role="listen", topic="")


def endless_writer(danbi):
    tested = ("tested", "net.zmq_write", "i32", {"address": "$address", "pattern": "$pattern"})
    return graph_of(danbi, "endless", ("ramp", "flow.ramp", "i32", {}), tested, address="", pattern="push")


def serving(made):
    made.bind("tcp://127.0.0.1:*")
    return made.last_endpoint.decode()


def free_address():
    return f"tcp://127.0.0.1:{free_port()}"


@pytest.mark.parametrize("place", ["tcp://localhost:{}", "ipc://socket"] + ["tcp://[::1]:{}"] * has_ipv6())
def test_push_and_pull_lose_nothing(danbi, place):
    address = place.format(free_port())
    with (
        Run(writer(danbi), stdin=RAMP, address=address) as sending,
        Run(reader(danbi), address=address) as run,
    ):
        sending.finish()
        run.until_written(RAMP.nbytes)
        run.stop()
    assert np.array_equal(run.items("i32"), RAMP)
    assert run.count("dropped") == sending.count("dropped") == 0


def test_the_roles_can_be_swapped(danbi):
    address = free_address()
    with Run(reader(danbi), address=address, role="listen", timeout=0.05) as run:
        finished(writer(danbi), stdin=RAMP[:100], address=address, role="connect")
        assert np.array_equal(run.finish().items("i32"), RAMP[:100])


def test_a_cut_message_is_counted_and_a_writer_that_leaves_is_named(danbi, peer):
    pushing = peer(zmq.PUSH)
    with Run(reader(danbi), address=serving(pushing), channels=2) as run:
        for message in bytes(RAMP[:2]) + b"\xff" * 5, b"", bytes(RAMP[2:100_000]):
            pushing.send(message)
        run.until_written(400_000)
        pushing.close()
        run.until_it_says("has left; it waits for another")
        run.stop()
    assert np.array_equal(run.items("i32"), RAMP[:100_000])
    assert (
        run.count("dropped") == 2 and "a message of 13 bytes ends inside a frame of 8 bytes" in run.messages
    )


def test_a_late_subscriber_counts_what_it_drops(danbi, peer):
    publishing = peer(zmq.XPUB)
    publishing.setsockopt(zmq.XPUB_NODROP, 1)
    options = {"address": serving(publishing), "pattern": "sub", "topic": "iq", "timeout": 0.5}
    with Run(reader(danbi), stdout=subprocess.PIPE, **options) as run:
        assert publishing.recv() == b"\x01iq"
        publishing.send_multipart([b"other", RAMP[:5]])
        # A message is larger than all the room that the graph has while nothing reads its output.
        for _ in range(2):
            publishing.send_multipart([b"iq", np.tile(RAMP, 3)])
        got = np.frombuffer(run.process.stdout.read(), "<i4")
        run.finish()
    assert np.array_equal(got[:1000], RAMP[:1000])
    assert 0 < run.count("dropped") == 6 * len(RAMP) - len(got)


def test_a_publisher_counts_what_it_drops(danbi, peer):
    alone = finished(writer(danbi), stdin=RAMP, address=free_address(), pattern="pub")
    assert alone.count("dropped") == len(RAMP)

    subscribing, address = peer(zmq.SUB), free_address()
    subscribing.setsockopt(zmq.RCVHWM, 1)
    subscribing.subscribe(b"iq")
    subscribing.connect(address)
    with Run(writer(danbi), stdin=subprocess.PIPE, address=address, pattern="pub", topic="iq") as run:
        probes = 0
        while not subscribing.poll(20):
            probes += os.write(run.process.stdin.fileno(), bytes(4)) // 4
            assert run.process.poll() is None
        run.process.stdin.write(np.tile(RAMP, 4))  # The subscriber reads nothing meanwhile.
        run.process.stdin.close()
        got = 0
        while (is_running := run.process.poll() is None) | subscribing.poll(20 if is_running else 200):
            if subscribing.poll(0):
                topic, items = subscribing.recv_multipart()
                assert topic == b"iq"
                got += len(items) // 4
        run.finish()
    assert probes < run.count("dropped") == probes + 4 * len(RAMP) - got


def test_a_pusher_fails_when_its_reader_leaves(danbi, peer):
    pulling, address = peer(zmq.PULL), free_address()
    pulling.connect(address)
    with Run(endless_writer(danbi), address=address) as run:
        pulling.recv()
        pulling.close()
        assert f"the reader at {address} has left before the end of the stream" in run.finish(1).messages


def test_a_stopped_pusher_loses_nothing(danbi, peer):
    pulling, address = peer(zmq.PULL), free_address()
    pulling.setsockopt(zmq.RCVHWM, 1)
    pulling.connect(address)
    with Run(endless_writer(danbi), address=address) as run:
        data = bytearray(pulling.recv())
        run.process.send_signal(signal.SIGINT)
        while run.process.poll() is None:
            data += pulling.recv() if pulling.poll(5) else b""
        pushed = run.finish(130).stats["queues"][0]["pushed"]
    assert run.count("dropped") == 0
    while len(data) < 4 * pushed:
        data += pulling.recv()
    assert np.array_equal(np.frombuffer(data, "<i4"), np.arange(pushed))


@pytest.mark.parametrize("has_reader", [False, True])
def test_a_pusher_that_nothing_reads_stops_and_counts(danbi, peer, has_reader):
    pulling, port = peer(zmq.PULL), free_port()
    pulling.setsockopt(zmq.RCVHWM, 1)
    with Run(endless_writer(danbi), address=f"tcp://127.0.0.1:{port}") as run:
        if has_reader:
            pulling.connect(f"tcp://127.0.0.1:{port}")
            pulling.recv()
        run.until(lambda: listening("tcp", port))
        run.stop()
    assert has_reader or run.count("dropped") == run.stats["queues"][0]["pushed"]


def test_bad_addresses_are_named_and_no_file_is_deleted(danbi):
    (danbi.folder / "notes").write_text("mine")
    with bound() as owner:
        owner.listen()
        for address, words in [
            (f"tcp://127.0.0.1:{port_of(owner)}", "the port is already in use"),
            ("127.0.0.1:5555", "is no address such as"),
            ("tcp://127.0.0.1:99999", "a port from 1 to 65535"),
            ("ipc://notes", "that file exists, and is no socket"),
        ]:
            assert words in finished(writer(danbi), 1, address=address).messages
    assert (danbi.folder / "notes").read_text() == "mine"
