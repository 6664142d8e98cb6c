"""UDP and TCP, with the test or another graph as the peer."""

import signal
import socket
import struct
from socket import SOCK_DGRAM
from subprocess import PIPE

import numpy as np
import pytest
from harness import random_items
from parts import Run, bound, finished, free_port, graph_of, has_ipv6, listening, port_of, sink, source

HOSTS = [("127.0.0.1", "127.0.0.1"), ("localhost", "127.0.0.1")] + [("::1", "::1")] * has_ipv6()
RAMP = np.arange(3_000_000, dtype="<i4")


def udp_reader(danbi):
    return source(danbi, "net.udp_read", "i32", host="127.0.0.1", port=0, channels=0, eof=False, timeout=0.0)


def udp_writer(danbi):
    return sink(danbi, "net.udp_write", "i32", {"channels": 3}, host="127.0.0.1", port=0, items=0, eof=False)


def tcp_reader(danbi):
    return source(danbi, "net.tcp_read", "i32", host="127.0.0.1", port=0, role="auto")


def tcp_writer(danbi):
    return sink(danbi, "net.tcp_write", "i32", host="127.0.0.1", port=0, role="auto")


def endless_tcp_writer(danbi):
    ramp = ("ramp", "flow.ramp", "i32", {})
    return graph_of(danbi, "endless", ramp, ("tested", "net.tcp_write", "i32", {"port": "$port"}), port=0)


def send_to(run, port, datagrams, host="127.0.0.1"):
    run.until(lambda: listening("udp", port))
    with bound(SOCK_DGRAM, host) as sender:
        for each in datagrams:
            sender.sendto(bytes(each), (host, port))


def reset(connection):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    connection.close()


def read_all(connection):
    with connection, connection.makefile("rb") as stream:
        return np.frombuffer(stream.read(), "<i4")


@pytest.mark.parametrize(("host", "address"), HOSTS)
def test_datagrams_hold_whole_frames_and_fit_ethernet(danbi, host, address):
    with bound(SOCK_DGRAM, address) as receiver:
        finished(udp_writer(danbi), stdin=RAMP[:9000], host=host, port=port_of(receiver), eof=True)
        datagrams = list(iter(lambda: receiver.recv(65536), b""))
    assert b"".join(datagrams) == bytes(RAMP[:9000])
    assert all(len(each) % 12 == 0 for each in datagrams)
    assert max(map(len, datagrams)) == (1452 if ":" in address else 1464)


def test_a_datagram_that_does_not_fill_up_goes_all_the_same(danbi):
    with bound(SOCK_DGRAM) as receiver, Run(udp_writer(danbi), stdin=PIPE, port=port_of(receiver)) as run:
        for start, end, sent in (0, 4, [0, 1, 2]), (4, 6, [3, 4, 5]):
            run.process.stdin.write(RAMP[start:end])
            run.process.stdin.flush()
            assert list(np.frombuffer(receiver.recv(65536), "<i4")) == sent
        run.stop()


@pytest.mark.parametrize("items", [100, 3000])
def test_datagrams_of_a_chosen_size(danbi, items):
    with bound(SOCK_DGRAM) as receiver:
        finished(udp_writer(danbi), stdin=RAMP[:6030], port=port_of(receiver), items=items, eof=True)
        sizes = [len(each) // 4 for each in iter(lambda: receiver.recv(65536), b"")]
    assert sizes == [items] * (6000 // items) + [30]


def test_datagrams_that_nothing_receives_are_counted(danbi):
    run = finished(udp_writer(danbi), stdin=RAMP[:90_000], port=free_port(SOCK_DGRAM))
    assert run.count("dropped") == 90_000
    assert run.messages.count("nothing receives at 127.0.0.1:") == 1


@pytest.mark.parametrize(("host", "address"), HOSTS)
def test_a_cut_datagram_is_counted_and_shifts_nothing(danbi, host, address):
    port = free_port(SOCK_DGRAM, address)
    with Run(udp_reader(danbi), host=host, port=port, channels=2) as run:
        data = bytes(RAMP[:20_000])
        send_to(
            run,
            port,
            [data[:8] + b"\xff" * 7, b"", b"\xff", data[8:64_008], data[64_008:] + b"\xff" * 4],
            address,
        )
        run.until_written(80_000)
        run.stop()
    assert bytes(run.items("i32")) == data
    assert run.count("dropped") == 4
    assert run.messages.count("a datagram of 15 bytes ends inside a frame of 8 bytes") == 1


@pytest.mark.parametrize("ending", [{"eof": True}, {"timeout": 0.05}])
def test_how_a_stream_of_datagrams_ends(danbi, ending):
    port = free_port(SOCK_DGRAM)
    with Run(udp_reader(danbi), port=port, **ending) as run:
        send_to(run, port, [RAMP[:5], b""])
        assert list(run.finish().items("i32")) == [0, 1, 2, 3, 4]


def test_what_the_system_drops_is_counted(danbi):
    port, sent = free_port(SOCK_DGRAM), 1000  # These are 40 MB, which no socket's buffer holds.
    with Run(udp_reader(danbi), port=port, timeout=0.1) as run:
        run.until(lambda: listening("udp", port))
        run.process.send_signal(signal.SIGSTOP)
        send_to(run, port, [RAMP[:10_000]] * sent)
        run.process.send_signal(signal.SIGCONT)
        run.finish()
    assert 0 < run.count("dropped") == sent * 10_000 - len(run.items("i32"))


@pytest.mark.parametrize(
    ("program", "protocol"), [(udp_reader, "udp"), (tcp_reader, "tcp"), (tcp_writer, "tcp")]
)
def test_a_silent_socket_listens_only_here_keeps_its_port_and_stops(danbi, program, protocol):
    port = free_port(SOCK_DGRAM if protocol == "udp" else socket.SOCK_STREAM)
    with Run(program(danbi), port=port) as run:
        run.until(lambda: listening(protocol, port))
        assert [row[1] for row in listening(protocol, port)] == [f"0100007F:{port:04X}"]
        second = finished(program(danbi), 1, port=port)
        assert f"cannot listen at 127.0.0.1:{port}: the port is already in use" in second.messages
        run.stop()


def test_bad_endpoints_are_named(danbi):
    port = free_port()
    assert (
        f"cannot connect to 127.0.0.1:{port}"
        in finished(tcp_writer(danbi), 1, port=port, role="connect").messages
    )
    assert "name a host" in finished(udp_reader(danbi), 1, port=port, host="").messages
    assert "at most 65507 bytes" in finished(udp_writer(danbi), 1, port=port, items=20_000).messages
    with bound() as owner:
        assert "already in use" in finished(tcp_reader(danbi), 1, port=port_of(owner)).messages


@pytest.mark.parametrize("first", ["reader", "writer", "both"])
@pytest.mark.parametrize("host", ["localhost"] + ["::1"] * has_ipv6())
def test_two_graphs_meet_whichever_starts_first(danbi, first, host):
    port = free_port()
    starts = [lambda: Run(tcp_reader(danbi), host=host, port=port)]
    starts.insert(first != "writer", lambda: Run(tcp_writer(danbi), stdin=RAMP, host=host, port=port))
    with starts[0]() as early:
        if first != "both":
            early.until(lambda: listening("tcp", port))
        with starts[1]() as late:
            late.finish()
        early.finish()
    assert np.array_equal((late if first == "writer" else early).items("i32"), RAMP)


def test_tcp_may_cut_items_anywhere(danbi):
    data = bytes(random_items("i32", 1000))
    with bound() as server:
        server.listen()
        with Run(tcp_reader(danbi), port=port_of(server)) as run, server.accept()[0] as peer:
            for start in range(0, 4000, 401):
                peer.sendall(data[start : start + 401])
                run.until_written(min(start + 401, 4000) // 4 * 4)
            peer.sendall(b"\xff\xff")
            peer.close()
            run.finish()
    assert bytes(run.items("i32")) == data
    assert run.count("dropped") == 1 and "has left inside an item (2 of 4 bytes)" in run.messages


@pytest.mark.parametrize("sent", [0, 1000])
@pytest.mark.parametrize("flags", [(), ("--ranks", 2)], ids=["alone", "ranks"])
def test_a_recording_is_kept_when_the_peer_breaks_off(danbi, sent, flags):
    text = graph_of(
        danbi,
        "record",
        ("tested", "net.tcp_read", "i32", {"port": "$port"}),
        ("write", "io.write", "i32", {"path": "kept"}),
        port=0,
    )
    graph = danbi.folder / text.graph
    graph.write_text(
        graph.read_text().replace('name = "write"', 'name = "write"\nrank = 1' if flags else 'name = "write"')
    )
    kept, partial = danbi.folder / "kept", danbi.folder / "kept.partial"
    kept.write_bytes(b"old")
    with bound() as server:
        server.listen()
        with Run(text, *flags, port=port_of(server)) as run:
            peer = server.accept()[0]
            peer.sendall(RAMP[:sent])
            run.until(lambda: partial.exists() and partial.stat().st_size == 4 * sent)
            reset(peer)
            run.finish(1)
    assert "127.0.0.1:" in run.messages and "reset by peer" in run.messages
    assert kept.read_bytes() == (bytes(RAMP[:sent]) or b"old")


def test_a_writer_delivers_its_end_to_a_peer_that_talks_back(danbi):
    with bound() as server:
        server.listen()
        with Run(tcp_writer(danbi), stdin=RAMP, port=port_of(server)) as run:
            peer = server.accept()[0]
            peer.sendall(b"nobody reads this")
            assert np.array_equal(read_all(peer), RAMP)
            run.finish()


def test_a_writer_fails_when_its_peer_leaves(danbi):
    with bound() as server:
        server.listen()
        with Run(endless_tcp_writer(danbi), port=port_of(server)) as run:
            with server.accept()[0] as peer:
                peer.recv(100)
            assert "has left before the end of the stream" in run.finish(1).messages


@pytest.mark.parametrize("reads", [True, False])
def test_a_stopped_writer_accounts_for_every_item(danbi, reads):
    with bound() as server:
        server.listen()
        with Run(endless_tcp_writer(danbi), port=port_of(server)) as run:
            peer = server.accept()[0]
            peer.recv(1, socket.MSG_PEEK)
            run.process.send_signal(signal.SIGINT)
            if not reads:
                run.finish(130)
            with peer, peer.makefile("rb") as stream:
                data = stream.read()
            run.finish(130)
    got = np.frombuffer(data, "<i4", len(data) // 4)
    assert np.array_equal(got, np.arange(len(got)))
    assert len(got) + run.count("dropped") == run.stats["queues"][0]["pushed"]
    assert not reads or run.count("dropped") == 0


def test_udp_and_tcp_need_no_library(danbi):
    danbi.environment["PKG_CONFIG_LIBDIR"] = str(danbi.folder)
    for program in udp_reader, udp_writer, tcp_reader, tcp_writer:
        finished(program(danbi))
