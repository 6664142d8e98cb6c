"""dedup, restore and wordcount against independent references, and the exports of gzip and mergesort."""

import gzip
import os
import struct
import subprocess
import zlib

import numpy as np
import pytest
from harness import random_items

WORDS = ["the", "The", "queue,", "kernel's", "a1b", "café", "\t", "\n", "x" * 300]


def text_of(count):
    generator = np.random.default_rng(count)
    rare = ["".join(map(chr, letters)) for letters in generator.integers(97, 123, (5000, 4))]
    return " ".join(generator.choice(np.array(WORDS * 100 + rare, object), count)).encode()


def unpacked(archive):
    """Reads an archive as archive.h describes it."""
    if not archive:
        return b""
    assert archive[:8] == b"DANBIdd1" and archive[-4:] == b"\xff" * 4
    place, new, order = 8, [], []
    while place < len(archive) - 4:
        entry, size = struct.unpack_from("<II", archive, place)
        if entry == 0:
            new.append(zlib.decompress(archive[place + 8 : place + 8 + size]))
        order.append(new[entry - 1])
        place += 4 if entry else 8 + size
    assert len(set(new)) == len(new)
    return b"".join(order)


def test_dedup_stores_a_repeat_once_and_restore_gives_all_back(danbi):
    dedup, restore = danbi.example("dedup"), danbi.example("dedup", "restore")
    exported_dedup, exported_restore = dedup.exported(), restore.exported()
    noise = random_items("u8", 3_000_017).tobytes()
    large = noise + b"shifts the rest" + noise + bytes(500_000)
    for data in [b"", b"x", text_of(3001), large]:
        archive = dedup.on(data, level=1)
        assert unpacked(archive) == restore.on(archive) == exported_restore.on(archive) == data
        assert exported_dedup.on(data, level=1) == archive
    assert len(archive) < 1.03 * len(noise)
    assert len(unpacked(dedup.run(count=100_001, output="-"))) == 100_001
    assert len(restore.run(count=2 << 16, output="-")) == 4 << 16


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (b"PK", "no archive of dedup"),
        (b"DANBIdd1", "truncated"),
        (b"DANBIdd1" + struct.pack("<II", 0, 9) + b"abc", "truncated"),
        (b"DANBIdd1" + struct.pack("<Ii", 7, -1), "repeats chunk 7 of 0"),
        (b"DANBIdd1" + struct.pack("<IIii", 0, 4, 0, -1), "cannot decompress"),
        (b"DANBIdd1" + struct.pack("<ii", -1, 0), "bytes follow the end"),
    ],
)
def test_restore_refuses_a_damaged_archive(danbi, archive, cause):
    result = danbi.example("dedup", "restore").attempt(input="-", stdin=archive)
    assert result.returncode == 1 and cause in result.stderr


def counted(text):
    pipeline = r"tr -cs A-Za-z '\n' | tr A-Z a-z | sed '/^$/d' | sort | uniq -c | sort -k1,1nr -k2"
    return subprocess.check_output(pipeline, shell=True, input=text, env={**os.environ, "LC_ALL": "C"})


def test_wordcount_equals_a_shell_pipeline(danbi):
    graph = danbi.example("wordcount")
    exported = graph.exported()
    for text in [b"", b"a", b"...", b"one Two two, " + b"long" * 20_000, text_of(600_001)]:
        assert graph.on(text) == exported.on(text) == counted(text)
    assert b" kernel\n" in graph.run(count=100_000, output="-")


def test_the_export_of_gzip(danbi):
    program = danbi.example("gzip").exported()
    for data in [b"", b"x", text_of(100_001)]:
        assert gzip.decompress(program.on(data)) == data


def test_the_export_of_mergesort(danbi):
    program = danbi.example("mergesort").exported()
    for count in [0, 1, 1001, 1_200_007]:
        keys = random_items("i32", count)
        assert np.array_equal(program.on(keys, "i32", room=2_000_000), np.sort(keys))
