"""Raw files, and what an export of a graph that uses library kernels links."""

import numpy as np
from harness import queue, random_items, use

COPY = (
    '[params]\ninput = ""\noutput = ""\n'
    + use("read", "io.read", "i32", path="$input")
    + use("write", "io.write", "i32", path="$output")
    + queue("read.out", "write.in")
)


def test_a_copy_and_its_export_give_the_input_back(danbi):
    items = random_items("i32", 100_003)
    graph = danbi.graph(COPY)
    assert graph.on(items) == items.tobytes()
    assert graph.exported().on(items) == items.tobytes()


def test_an_export_links_only_the_libraries_of_its_kernels(danbi):
    def libraries(program):
        dynamic = danbi.succeed(["readelf", "--dynamic", *program.command]).decode()
        asked = (program.command[0].parents[1] / "CMakeLists.txt").read_text()
        return [
            name for name in ("sndfile", "png", "zlib", "libz", "crypto", "xxhash") if name in dynamic + asked
        ]

    assert libraries(danbi.graph(COPY, "raw").exported()) == []
    assert libraries(danbi.graph(COPY.replace("io.write", "io.write_audio"), "sound").exported()) == [
        "sndfile"
    ]


def test_read_at_reads_a_part_of_a_file(danbi):
    items = random_items("i32", 100_003)
    (danbi.folder / "data").write_bytes(b"abc" + items.tobytes())
    assert np.array_equal(danbi.kernel("io.read_at", "i32", path="data", offset=3), items)
    assert np.array_equal(danbi.kernel("io.read_at", "i32", path="data", offset=7, count=5), items[1:6])

    text = COPY.replace("io.read", "io.read_at").replace('"$input" ', '"$input", count = "$count" ')
    graph = danbi.graph(text.replace("[params]", "[params]\ncount = -1"))
    assert graph.on(b"") == b""
    assert "data ends in a partial item (3 of 4 bytes)" in graph.attempt(input="data").stderr
    assert "data ends after 100003 of the 200000 items" in graph.attempt(input="data", count=200_000).stderr
    assert "no regular file" in graph.attempt(input="-").stderr
    assert "both an input and an output" in graph.attempt(input="data", output="./data").stderr
    assert (danbi.folder / "data").read_bytes()[3:] == items.tobytes()
