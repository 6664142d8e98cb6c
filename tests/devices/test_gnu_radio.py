"""The net pack against GNU Radio's own blocks, with their default settings."""

import contextlib
import socket
import subprocess

import numpy as np
import pytest
from gnuradio import blocks, gr, network, zeromq
from parts import Run, finished, free_port, listening, sink, source, until

SIZE = gr.sizeof_gr_complex
PER_DATAGRAM = 1472 // SIZE
ITEMS = (np.arange(40 * PER_DATAGRAM) * (1 + 2j)).astype("<c8")


@contextlib.contextmanager
def flowgraph(*chain):
    top = gr.top_block()
    top.connect(*chain)
    top.start()
    try:
        yield
    finally:
        top.stop()
        top.wait()


def assert_counts_on(items):
    """A subscriber joins somewhere, and from there on ITEMS come round without a gap."""
    first = int(items[0].real)
    assert np.array_equal(items[: len(ITEMS)], np.roll(ITEMS, -first))


def test_from_its_udp_sink(danbi):
    port = free_port(socket.SOCK_DGRAM)
    with Run(source(danbi, "net.udp_read", "cf32", port=0, eof=True), port=port) as run:
        run.until(lambda: listening("udp", port))
        with flowgraph(
            blocks.vector_source_c(ITEMS), network.udp_sink(SIZE, 1, "127.0.0.1", port, 0, 1472, True)
        ):
            run.until_written(ITEMS.nbytes)
        assert np.array_equal(run.finish().items("cf32"), ITEMS)


def test_to_its_udp_source(danbi):
    port, received = free_port(socket.SOCK_DGRAM), blocks.vector_sink_c()
    with flowgraph(network.udp_source(SIZE, 1, port, 0, 1472, False, False, False), received):
        until(lambda: listening("udp", port))
        finished(sink(danbi, "net.udp_write", "cf32", port=0), stdin=ITEMS, port=port)
        until(lambda: len(received.data()) >= len(ITEMS))
    assert np.array_equal(received.data(), ITEMS)


@pytest.mark.parametrize(("pattern", "block"), [("pull", zeromq.push_sink), ("sub", zeromq.pub_sink)])
def test_from_its_zeromq_sinks(danbi, pattern, block):
    sending = block(SIZE, 1, "tcp://127.0.0.1:*")
    program = source(danbi, "net.zmq_read", "cf32", address="", pattern="pull")
    with (
        flowgraph(blocks.vector_source_c(ITEMS, True), blocks.throttle(SIZE, 200_000), sending),
        Run(program, address=sending.last_endpoint(), pattern=pattern) as run,
    ):
        run.until_written(ITEMS.nbytes)
        items = run.stop().items("cf32")
    assert_counts_on(items)
    assert pattern == "sub" or items[0] == 0


@pytest.mark.parametrize(("pattern", "block"), [("push", zeromq.pull_source), ("pub", zeromq.sub_source)])
def test_to_its_zeromq_sources(danbi, pattern, block):
    address, received = f"tcp://127.0.0.1:{free_port()}", blocks.vector_sink_c()
    program = sink(danbi, "net.zmq_write", "cf32", address="", pattern="push")
    with (
        flowgraph(block(SIZE, 1, address), received),
        Run(program, stdin=subprocess.PIPE, address=address, pattern=pattern) as run,
    ):

        def has_heard_enough():
            run.process.stdin.write(ITEMS)
            run.process.stdin.flush()
            return len(received.data()) >= len(ITEMS)

        run.until(has_heard_enough)
        run.process.stdin.close()
        run.finish()
    assert_counts_on(np.array(received.data()))
    assert pattern == "pub" or received.data()[0] == 0
