"""NumPy's files, against NumPy."""

import io
import signal
import subprocess

import numpy as np
import pytest
from harness import DTYPES, queue, random_items, use

FILES = '[params]\ninput = "-"\noutput = "-"\n'


def copying(danbi, reader, writer, item_type, **params):
    text = FILES + use("read", reader, item_type, path="$input")
    text += use("write", writer, item_type, path="$output", **params)
    return danbi.graph(text + queue("read.out", "write.in"))


def saved(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, np.asanyarray(array), version)
    return file.getvalue()


def test_every_type_of_number_in_either_byte_order(danbi):
    arrays = [np.array([True, False])]
    for code in "bBhHiIqQ":
        arrays.append(np.array([np.iinfo(code).min, 1, np.iinfo(code).max], code))
    arrays += [np.array([0.1, -np.inf, 6e-8, -65504], code) for code in "efdg"]
    arrays += [np.array([0.1 - 2j, 3j], code) for code in "FDG"]
    arrays += [array.astype(array.dtype.newbyteorder()) for array in arrays]
    graph = copying(danbi, "io.read_npy", "io.write", "cf64")
    expected = np.concatenate([array.astype(complex) for array in arrays])
    assert np.array_equal(graph.on(b"".join(map(saved, arrays)), "cf64", workers=[2]), expected)


def test_shapes_orders_and_versions_by_path_and_through_a_pipe(danbi):
    graph = copying(danbi, "io.read_npy", "io.write", "f32")
    cube = random_items("f64", 7 * 50 * 111).reshape(7, 50, 111)
    for array, version in [
        (cube, (1, 0)),
        (np.asfortranarray(cube), (2, 0)),
        (cube[0].astype("f4").T, (3, 0)),
        (np.float64(3), None),
        (np.zeros((0, 3)), None),
    ]:
        file, expected = saved(array, version), np.asarray(array, "f4").tobytes()
        assert graph.on(file, workers=[2]) == graph.run(stdin=file) == expected


def test_integers_stay_exact(danbi):
    graph = copying(danbi, "io.read_npy", "io.write", "i64")
    file = saved(np.array([2**63 - 1], ">u8")) + saved([-(2.0**63), 7.0]) + saved([5 + 0j])
    assert graph.on(file, "i64", workers=[2]).tolist() == [2**63 - 1, -(2**63), 7, 5]


def test_a_bad_file_or_a_lost_value_fails_the_run(danbi):
    good = saved(np.arange(100))
    for item_type, file, cause in [
        ("i64", good[:-1], "truncated"),
        ("i64", good[:70], "truncated"),
        ("i64", saved(np.eye(3).T[:2].copy("F"))[:-8], "truncated"),
        ("i64", good + bytes(8), "longer than its header says"),
        ("i64", b"", "is no NumPy file"),
        ("i64", b"PK\3\4\x14\0" + bytes(99), ".npz"),
        ("i64", good.replace(b"(100,)", b"(-10,)"), "header is damaged"),
        ("i64", good[:6] + b"\4" + good[7:], "versions 1 to 3"),
        ("i64", saved(["text"]), "holds no numbers"),
        ("i64", saved(np.zeros(2, "i4,f4")), "holds records"),
        ("i64", saved([1, 0.5]), "index 1: 0.5 is no whole number"),
        ("i64", saved([np.nan]), "no whole number"),
        ("i64", saved([2.0**63]), "out of the range"),
        ("i64", saved([1j]), "imaginary part"),
        ("u8", saved([-1]), "out of the range"),
        ("u8", saved([256]), "out of the range"),
        ("f32", saved([1e300]), "too large"),
    ]:
        graph = copying(danbi, "io.read_npy", "io.write", item_type)
        (danbi.folder / "bad.npy").write_bytes(file)
        for result in (graph.attempt(input="bad.npy"), graph.attempt(stdin=file)):
            assert result.returncode == 1 and cause in result.stderr, result.stderr


@pytest.mark.parametrize("item_type", ["u8", "i16", "f32", "cf64"])
def test_numpy_loads_what_is_written(danbi, item_type):
    graph = copying(danbi, "io.read", "io.write_npy", item_type)
    for items in (random_items(item_type, 300_001), random_items(item_type, 0)):
        file = graph.on(items, workers=[2])
        loaded = np.load(io.BytesIO(file))
        assert loaded.dtype == DTYPES[item_type] and np.array_equal(loaded, items)
        assert graph.run(stdin=items.tobytes()) == file


def test_a_matrix_has_whole_rows(danbi):
    graph, items = copying(danbi, "io.read", "io.write_npy", "f32", columns=3), np.arange(7, dtype="f4")
    result = graph.attempt(stdin=items.tobytes())
    assert (
        "has 1 of 3 numbers" in result.stderr and "cannot write" in graph.attempt(output="/dev/full").stderr
    )
    assert graph.on(items, workers=[2], warns=True) == result.stdout == saved(items[:6].reshape(2, 3))


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_the_file_of_a_run_that_ends_early_loads(danbi, ending):
    text = use("read", "io.read", "f32") + use("write", "io.write_npy", "f32", path="out.npy")
    command = danbi.graph(text + queue("read.out", "write.in", 1 << 16)).command
    items = random_items("f32", 1 << 20)
    with subprocess.Popen(command, cwd=danbi.folder, env=danbi.environment, stdin=subprocess.PIPE) as process:
        # The pipe and the queue hold only a part of this, so the rest has been written by then.
        process.stdin.write(items.tobytes())
        process.stdin.flush()
        process.send_signal(ending)
        process.wait()
    loaded = np.load(danbi.folder / "out.npy")
    assert len(loaded) > 0 and np.array_equal(loaded, items[: len(loaded)])
