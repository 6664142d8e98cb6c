"""A buffer's file is read as what it is."""

import io

import numpy as np
import pytest
import soundfile
from harness import BUILD, DTYPES, queue, use

TAPS = [0.125, 0.375, -0.25, 0.5]
COPY = """#include "copy.gen.h"
#include <string.h>
danbi_status copy_fire(const copy_kernel *k)
{
    void *window = k->items_count > 0 ? danbi_reserve_push(k->out, k->items_count) : NULL;
    if (window) {
        memcpy(window, k->items, k->items_count * sizeof *k->items);
        danbi_commit_push(k->out);
    }
    return DANBI_DONE;
}
"""


def buffer(file, item_type="f32"):
    return f'[[buffer]]\nname = "h"\ntype = "{item_type}"\nfile = "{file}"\n'


def copying(danbi, file, contents, item_type="f32"):
    """A graph that writes the items of its buffer."""
    (danbi.folder / "copy.c").write_text(COPY)
    (danbi.folder / file).write_bytes(contents)
    text = f'[[kernel]]\nname = "copy"\noutputs = [{{ name = "out", type = "{item_type}" }}]\n'
    text += 'buffers = { items = "h" }\n' + use("write", "io.write", item_type)
    return danbi.graph(text + queue("copy.out", "write.in") + buffer(file, item_type))


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def sound(kind):
    file = io.BytesIO()
    soundfile.write(file, np.int16(np.array(TAPS) * 32768), 8000, format=kind)
    return file.getvalue()


@pytest.mark.parametrize(
    ("file", "contents", "item_type", "items"),
    [
        ("taps.txt", b"# low pass\n0.125, 0.375,\n-0.25\n0.5\n", "f32", TAPS),
        ("TAPS.TXT", "0.125\r\n0.375\r\n-0.25\r\n0.5".encode("utf-16"), "f32", TAPS),
        ("taps.csv", b",0\n0,0.125\n1,0.375\n2,-0.25\n3,0.5\n", "f32", TAPS),
        ("taps.tsv", b"a\tb\n0.125\t0.375\n-0.25\t0.5\n", "f32", TAPS),
        ("taps.csv", b"re,im\n1,2\n3,4\n", "cf32", [1 + 2j, 3 + 4j]),
        ("long.txt", "\n".join(map(str, range(200_000))).encode(), "i32", range(200_000)),
        ("empty.txt", b"", "f32", []),
        ("taps.npy", npy(TAPS), "f32", TAPS),
        ("taps.npy", npy(TAPS), "cf32", TAPS),
        ("taps.WAV", sound("WAV"), "f32", TAPS),
        ("taps.flac", sound("FLAC"), "f32", TAPS),
        ("taps.raw", np.float32(TAPS).tobytes(), "f32", TAPS),
        ("bytes.raw", npy(TAPS), "u8", list(npy(TAPS))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_gives_its_numbers(danbi, file, contents, item_type, items):
    output = copying(danbi, file, contents, item_type).run(warns=len(items) > 1000)
    assert output == np.array(items, DTYPES[item_type]).tobytes()


@pytest.mark.parametrize(
    ("file", "contents", "item_type", "cause"),
    [
        ("taps.txt", b"1\n0.5\n", "i32", "taps.txt, line 2: 0.5 is no whole number"),
        ("taps.txt", b"only words\n", "f32", "has no row with a number"),
        ("taps.txt", np.float32(TAPS).tobytes(), "f32", "end its name in .raw"),
        ("taps.npy", npy(TAPS)[:-1], "f32", "truncated"),
        ("taps.wav", sound("WAV"), "u8", "and not as u8"),
        ("taps.raw", npy(TAPS), "f32", "it is a NumPy file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_keeps_the_graph_from_starting(danbi, file, contents, item_type, cause):
    result = copying(danbi, file, contents, item_type).attempt()
    assert result.returncode == 2 and cause in result.stderr and not result.stdout, result.stderr


def test_a_warning_of_the_reader_is_shown_once(danbi):
    result = copying(danbi, "taps.csv", b"name,tap\nh0,0.5\nh1,2\n").attempt()
    assert result.stdout == np.float32([0.5, 2]).tobytes()
    assert result.stderr.count("warning: buffer 'h'") == 1 and "column 1 is left out" in result.stderr


def test_taps_set_a_rate_and_follow_their_file_in_a_run_and_in_an_export(danbi):
    text = use("one", "flow.constant", "f32", value=1, count=6) + use("fir", "dsp.fir", "f32")
    text += 'buffers = { taps = "h" }\n' + use("write", "io.write", "f32") + buffer("taps.txt")
    graph = danbi.graph(text + queue("one.out", "fir.in") + queue("fir.out", "write.in"))
    (danbi.folder / "taps.txt").write_text("1 2 3 4\n\n")
    exported = graph.exported()
    assert graph.run() == exported.run() == np.float32([10] * 3).tobytes()
    assert "sndfile" not in (danbi.folder / "graph-export/CMakeLists.txt").read_text()
    for file in ("taps.txt", "graph-export/data/taps.txt"):
        (danbi.folder / file).write_text("0.5 2\n")
    assert graph.run() == exported.run() == np.float32([2.5] * 5).tobytes()
    assert danbi.command("verify", "graph.danbi").returncode == 0


@pytest.mark.skipif(not (BUILD / "lib/libdanbi_runtime_mpi.a").exists(), reason="built without MPI")
def test_ranks_read_the_file_too(danbi):
    assert copying(danbi, "taps.npy", npy(TAPS)).run("--ranks", 2) == np.float32(TAPS).tobytes()


def test_a_library_reads_the_file_too(danbi):
    graph = copying(danbi, "taps.npy", npy(TAPS))
    danbi.succeed([danbi.program, "export", "--library", graph.graph, "taps"])
    danbi.use_built_runtime(danbi.folder / "taps")
    danbi.succeed(["cmake", "-GNinja", "-S", "taps", "-B", "taps/build"])
    danbi.succeed(["cmake", "--build", "taps/build"])
    assert danbi.succeed(["taps/build/example"]) == np.float32(TAPS).tobytes()


def test_the_file_is_not_overwritten(danbi):
    result = copying(danbi, "taps.txt", b"0.5\n").attempt("--stats", "taps.txt")
    assert result.returncode == 2 and (danbi.folder / "taps.txt").read_bytes() == b"0.5\n"
