"""The codec pack against Python's zlib, gzip and hashlib. The gzip example tests the other gzip kernels."""

import gzip
import hashlib
import zlib

import numpy as np
import pytest
from harness import queue, random_items, use

NOISE = random_items("u8", 300_000).tobytes()
PIECES = [b"", b"a", NOISE[:70_001], b"abc" * 30_000, b""] + [NOISE[i : 3 * i] for i in range(200)]
PIECE_PORTS = {"out_sizes": "u32", "out": "u8"}


def as_bytes(data):
    return np.frombuffer(data, "u1")


def as_inputs(pieces):
    return {"in_sizes": np.array([len(piece) for piece in pieces], "u4"), "in": as_bytes(b"".join(pieces))}


def pieces_from(danbi, kernel, inputs, **params):
    outputs = danbi.kernel(kernel, None, inputs, PIECE_PORTS, **params)
    *pieces, rest = np.split(outputs["out"], np.cumsum(outputs["out_sizes"], dtype="i8"))
    assert len(rest) == 0
    return [piece.tobytes() for piece in pieces]


def test_hashes_of_pieces(danbi):
    assert list(danbi.kernel("codec.crc32", None, as_inputs(PIECES), "u32")) == list(map(zlib.crc32, PIECES))
    hashes = danbi.kernel("codec.sha256", None, as_inputs(PIECES), "codec_hash").tobytes()
    assert hashes == b"".join(hashlib.sha256(piece).digest() for piece in PIECES)
    published = [0x2D06800538D394C2, 0x78AF5F94892F3950]
    assert danbi.kernel("codec.xxh3", None, as_inputs([b"", b"abc"]), "u64").tolist() == published


@pytest.mark.parametrize(("algorithm", "data"), [("md5", b""), ("sha512", NOISE)], ids=["md5", "sha512"])
def test_digest(danbi, algorithm, data):
    line = danbi.kernel("codec.digest", None, as_bytes(data), "u8", algorithm=algorithm).tobytes().decode()
    assert line == hashlib.new(algorithm, data).hexdigest() + "\n"


def test_deflate_and_inflate(danbi):
    packed = pieces_from(danbi, "codec.deflate", as_inputs(PIECES))
    assert list(map(zlib.decompress, packed)) == PIECES and len(packed[3]) < 1000
    assert (
        pieces_from(danbi, "codec.inflate", as_inputs(list(map(zlib.compress, PIECES))), most=90_000)
        == PIECES
    )


@pytest.mark.parametrize(
    ("kernel", "inputs", "params", "cause"),
    [
        ("inflate", as_inputs([zlib.compress(NOISE)[:-1]]), {}, "truncated"),
        ("inflate", as_inputs([zlib.compress(b"a") + b"a"]), {}, "bytes follow its end"),
        ("inflate", as_inputs([zlib.compress(bytes(10**6))]), {"most": 999_999}, "more bytes than"),
        ("gunzip", as_bytes(gzip.compress(NOISE)[:-1]), {}, "truncated"),
        ("gunzip", as_bytes(NOISE), {}, "incorrect header"),
    ],
)
def test_damage_fails_the_run(danbi, kernel, inputs, params, cause):
    with pytest.raises(AssertionError, match=cause):
        danbi.kernel(f"codec.{kernel}", None, inputs, PIECE_PORTS if kernel == "inflate" else "u8", **params)


def test_gunzip_reads_members_in_a_row(danbi):
    file = b"".join(map(gzip.compress, PIECES))
    assert danbi.kernel("codec.gunzip", None, as_bytes(file), "u8").tobytes() == b"".join(PIECES)


def test_gunzip_passes_what_gzip_passes(danbi):
    text = use("read", "io.read", "u8") + use("unpack", "codec.gunzip") + use("write", "io.write", "u8")
    graph = danbi.graph(text + queue("read.out", "unpack.in") + queue("unpack.out", "write.in"))
    member = gzip.compress(b"line\n")
    for file, cause in {
        member + bytes(1): None,
        member + member + bytes(600_000): None,
        gzip.compress(b"") + bytes(4): None,
        b"": "is empty",
        bytes(512): "no whole gzip stream",
        member + b"garbage": "trailing garbage",
        member + bytes(600_000) + b"x": "trailing garbage",
        member + bytes(2) + member: "trailing garbage",
        member + member[:1]: "truncated",
    }.items():
        expected, result = danbi.execute(["gzip", "-d"], file), graph.attempt(stdin=file)
        assert (result.returncode == 0) == (expected.returncode == 0) == (cause is None), file[:40]
        assert cause in result.stderr if cause else result.stdout == expected.stdout


@pytest.mark.parametrize("level", [0, 1, 6])
def test_long_gzip_blocks_make_one_member_wherever_in_a_byte_they_end(danbi, level):
    block = 256 << 10
    data = b"".join((NOISE[: 37 * i] + b"abc" * block)[:block] for i in range(40)) + NOISE
    text = (
        use("read", "io.read", "u8")
        + use("cut", "codec.gzip_cut", block=block)
        + use("pack", "codec.gzip_deflate", level=level)
        + use("frame", "codec.gzip_frame")
        + use("write", "io.write", "u8")
    )
    ends = ["read.out cut.in", "cut.cuts pack.cuts", "cut.out pack.in", "pack.blocks frame.blocks"]
    ends += ["pack.out frame.in", "frame.out write.in"]
    result = danbi.graph(text + "".join(queue(*pair.split()) for pair in ends)).attempt(stdin=data)
    one_member = zlib.decompressobj(16 + zlib.MAX_WBITS)
    assert one_member.decompress(result.stdout) == data and one_member.eof and not one_member.unused_data


def test_cut(danbi):
    assert pieces_from(danbi, "codec.cut", as_bytes(b"abcdefg"), size=3) == [b"abc", b"def", b"g"]
    lines = as_bytes(b"a\nb\ncd\nlong line\nend")
    assert pieces_from(danbi, "codec.cut", lines, size=5, after=10) == [
        b"a\nb\n",
        b"cd\n",
        b"long line\n",
        b"end",
    ]


def test_chunks_survive_an_insertion(danbi):
    params = {"least": 256, "average": 1024, "most": 4096}
    pieces = pieces_from(danbi, "codec.chunk", as_bytes(NOISE), **params)
    assert b"".join(pieces) == NOISE and all(256 <= len(piece) <= 4096 for piece in pieces[:-1])
    assert len(NOISE) / len(pieces) == pytest.approx(1024, rel=0.15)
    shifted = pieces_from(danbi, "codec.chunk", as_bytes(NOISE[:5000] + b"new" + NOISE[5000:]), **params)
    assert 1 <= len(set(shifted) - set(pieces)) <= 3
