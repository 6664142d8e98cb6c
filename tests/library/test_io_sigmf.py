"""SigMF recordings, against the sigmf package."""

import hashlib
import importlib
import json
import os
import sys
import threading

import numpy as np
import pytest
from harness import BUILD, queue, random_items, use

sys.path.append(str(BUILD / "tests/sigmf"))  # ./run test puts it there
sigmf = importlib.import_module("sigmf")

NUMBERS = ["i8", "u8"] + [
    f"{number}_{order}" for number in ("f32", "f64", "i16", "u16", "i32", "u32") for order in ("le", "be")
]
PARAMS = {
    "input": "in",
    "output": "out",
    "capture": 0,
    "checksum": True,
    "datatype": "auto",
    "description": "",
    "channels": 0,
    "sample_rate": 0.0,
    "centre_frequency": 0.0,
}
SAMPLES = random_items("cf32", 600)


def graph(danbi, item_type, reader, reader_params, writer, writer_params):
    text = "[params]\n" + "".join(f"{name} = {json.dumps(value)}\n" for name, value in PARAMS.items())
    text += use("read", reader, item_type, path="$input", **{name: f"${name}" for name in reader_params})
    text += use("write", writer, item_type, path="$output", **{name: f"${name}" for name in writer_params})
    file = danbi.folder / f"{reader[3:]}_{item_type}.danbi"
    file.write_text("format = 2\n" + text + queue("read.out", "write.in"))
    return danbi.graph_file(file.name)


def copying(danbi, item_type="cf32"):
    reader = ["capture", "checksum", "sample_rate", "centre_frequency"]
    return graph(danbi, item_type, "io.read_sigmf", reader, "io.write_sigmf", ["datatype", "description"])


def recording(danbi, item_type):
    reader = ["channels", "sample_rate", "centre_frequency"]
    return graph(danbi, item_type, "io.read", reader, "io.write_sigmf", ["datatype"])


def metadata(datatype="cf32_le", captures=({"sample_start": 0},), annotations=(), **fields):
    def core(table):
        return {f"core:{key}": value for key, value in table.items()}

    return json.dumps(
        {
            "global": core({"datatype": datatype, "version": "1.2.0", **fields}),
            "captures": list(map(core, captures)),
            "annotations": list(map(core, annotations)),
        }
    ).encode()


def save(danbi, data, meta=None, data_name="in.sigmf-data"):
    (danbi.folder / data_name).write_bytes(bytes(data))
    (danbi.folder / "in.sigmf-meta").write_bytes(metadata() if meta is None else meta)


def load(danbi, name="out"):
    loaded = sigmf.fromfile(str(danbi.folder / name))  # This compares the checksum.
    loaded.validate()
    return loaded


def output(danbi):
    return (danbi.folder / "out.sigmf-data").read_bytes()


def dtype_of(number):
    return np.dtype(f"{'>' if number.endswith('_be') else '<'}{number[0]}{int(number[1:3]) // 8}")


@pytest.mark.parametrize("kind", ["r", "c"])
def test_every_datatype_is_read_and_written_as_the_package_does(danbi, kind):
    program = copying(danbi, {"r": "f32", "c": "cf32"}[kind])
    for number in NUMBERS:
        dtype = dtype_of(number)
        numbers = random_items(number[:3], 6 * 50_001).astype(dtype)
        if dtype.kind != "f":
            numbers[:2] = np.iinfo(dtype).min, np.iinfo(dtype).max
        captures = [{"sample_start": 0, "frequency": 100.1e6}]
        save(danbi, numbers.tobytes(), metadata(kind + number, captures, sample_rate=2.4e6, num_channels=3))
        expected = load(danbi, "in").read_samples()
        program.run()
        assert output(danbi) == expected.tobytes(), number

        program.run(datatype=kind + number)
        copy = load(danbi)
        assert np.array_equal(copy.read_samples(), expected), number
        assert dtype.itemsize > 2 or output(danbi) == numbers.tobytes()
        stated = copy.get_global_info()
        assert (stated["core:datatype"], stated["core:sample_rate"]) == (kind + number, 2.4e6)
        assert (stated["core:num_channels"], copy.get_captures()[0]["core:frequency"]) == (3, 100.1e6)
        assert hashlib.sha512(output(danbi)).hexdigest() in (danbi.folder / "out.sigmf-meta").read_text()


def test_doubles_keep_every_bit_and_real_samples_become_complex(danbi):
    program = copying(danbi, "cf64")
    numbers = random_items("u32", 1000)
    save(danbi, numbers, metadata("ru32_le"))
    program.run()
    assert np.array_equal(np.frombuffer(output(danbi), "c16"), numbers / 2**31 - 1)
    save(danbi, numbers, metadata("cu32_le"))
    program.run(datatype="cu32_le")
    assert output(danbi) == numbers.tobytes()


def test_what_the_package_writes_is_read_by_any_of_its_names(danbi):
    made = sigmf.fromarray(SAMPLES)
    made.set_global_field("core:sample_rate", 48_000)
    made.tofile(danbi.folder / "take.2")
    program = copying(danbi)
    text = 'a "quote", a \\, %s, \n and 단비", "core:num_channels": 7'
    for ending in "", ".sigmf-meta", ".sigmf-data":
        program.run(input="take.2" + ending, output="out" + ending, description=text)
        copy = load(danbi)
        assert np.array_equal(copy.read_samples(), SAMPLES) and "core:frequency" not in copy.get_captures()[0]
        assert copy.get_global_field("core:description") == text
    result = program.attempt(input="take.2", sample_rate=8000.0, centre_frequency=5.0)
    assert "`sample_rate` is 8000, but take.2.sigmf-meta says 48000" in result.stderr
    assert load(danbi).get_global_field("core:sample_rate") == 8000
    assert load(danbi).get_captures()[0]["core:frequency"] == 5


def test_captures_lose_their_headers_and_the_trailer(danbi):
    samples = random_items("cf32", 100_000)
    starts, headers = [0, 7, 7, 40_000], [44, 3, 0, 300_001]
    parts = np.split(samples, starts[1:])
    data = b"".join(b"h" * size + part.tobytes() for size, part in zip(headers, parts)) + b"trailer"
    program = copying(danbi)
    for offset in 0, 1000:
        captures = [
            {"sample_start": offset + start, "header_bytes": size, "frequency": 1e6 + start}
            for start, size in zip(starts, headers)
        ]
        fields = {"dataset": "in.dat", "trailing_bytes": 7, "sha512": hashlib.sha512(data).hexdigest()}
        save(danbi, data, b"\xef\xbb\xbf" + metadata(captures=captures, offset=offset, **fields), "in.dat")
        assert "different frequencies" in program.attempt(input="in.dat").stderr
        assert output(danbi) == samples.tobytes() and "core:frequency" not in load(danbi).get_captures()[0]
        for index, part in enumerate(parts):
            program.run(capture=index + 1, checksum=offset == 0)
            assert output(danbi) == part.tobytes()
        assert load(danbi).get_captures()[0]["core:frequency"] == 1_040_000
    assert "no capture 5, but only 4" in program.attempt(capture=5).stderr
    (danbi.folder / "in.txt").touch()
    assert 'in.txt is not the "core:dataset"' in program.attempt(input="in.txt").stderr


def test_both_files_may_be_fifos(danbi):
    def feed():
        (danbi.folder / "in.sigmf-meta").write_bytes(metadata(sample_rate=5, trailing_bytes=3))
        with open(danbi.folder / "in.sigmf-data", "wb", buffering=0) as pipe:
            data = SAMPLES.tobytes() + b"end"
            for start in range(0, len(data), 5):
                pipe.write(data[start : start + 5])

    for ending in "meta", "data":
        os.mkfifo(danbi.folder / f"in.sigmf-{ending}")
    threading.Thread(target=feed, daemon=True).start()
    copying(danbi).run()
    assert output(danbi) == SAMPLES.tobytes() and load(danbi).get_global_field("core:sample_rate") == 5


def test_a_bad_recording_fails_and_replaces_nothing(danbi):
    program, data = copying(danbi), SAMPLES.tobytes()
    save(danbi, data)
    program.run()
    old_meta = (danbi.folder / "out.sigmf-meta").read_bytes()
    for meta, cause in [
        (b"", "must be JSON"),
        (metadata()[:-1], "in.sigmf-meta, line 1"),
        (b"[]", '"core:datatype"'),
        (metadata("ci64_le"), '"ci64_le", but must be r or c'),
        (metadata(sample_rate="fast"), '"core:sample_rate" must be a number'),
        (metadata(num_channels=0), "must be from 1"),
        (metadata(num_channels=1.5), "no count"),
        (metadata(dataset="../in.sigmf-data"), "the same folder"),
        (metadata(dataset="gone.dat"), "gone.dat: No such file"),
        (metadata(metadata_only=True), "without samples"),
        (metadata(captures=[{"sample_start": 5}, {"sample_start": 2}]), "in the order"),
        (metadata(captures=[{"sample_start": 2**62}]), "beyond the end"),
        (metadata(captures=[{"sample_start": 0}, {"sample_start": 601}]), "it is truncated"),
        (metadata(trailing_bytes=len(data) + 1), "it is truncated"),
        (metadata(sha512=hashlib.sha512(data).hexdigest()), "does not have the checksum"),
    ]:
        save(danbi, SAMPLES[::-1].tobytes(), meta)
        result = program.attempt()
        assert result.returncode == 1 and cause in result.stderr, result.stderr
        assert output(danbi) == data and (danbi.folder / "out.sigmf-meta").read_bytes() == old_meta
    program.run(checksum=False)
    assert output(danbi) == SAMPLES[::-1].tobytes()
    assert "must be cf32 or cf64" in copying(danbi, "f32").attempt().stderr
    for params, cause in [
        ({"input": "-"}, "two files"),
        ({"input": "in.sigmf"}, "archive"),
        ({"datatype": "ri16_le"}, 'must be "ci16_le"'),
        ({"datatype": "int"}, "must be r or c"),
        ({"sample_rate": 1e13}, "up to 1e12"),
    ]:
        result = program.attempt(**params)
        assert result.returncode == 1 and cause in result.stderr, result.stderr


def test_a_cut_recording_warns(danbi):
    save(danbi, SAMPLES.tobytes()[:-3], metadata(num_channels=2, annotations=[{"sample_start": 300}]))
    result = copying(danbi).attempt()
    assert "partial frame (13 of 16 bytes" in result.stderr and "annotations go on to 300" in result.stderr
    assert result.returncode == 0 and output(danbi) == SAMPLES[:-2].tobytes()


def test_neither_file_of_a_recording_that_is_read_is_written(danbi):
    save(danbi, SAMPLES)
    program = copying(danbi)
    for flags, params in [
        ([], {"input": "in.sigmf-meta", "output": "in.sigmf-data"}),
        ([], {"output": "in.sigmf-meta"}),
        (["--stats", "in.sigmf-data"], {}),
        (["--stats", "in.sigmf-meta"], {"input": "in.sigmf-data"}),
    ]:
        result = program.attempt(*flags, **params)
        assert result.returncode != 0 and "name another output" in result.stderr, result.stderr
        assert (danbi.folder / "in.sigmf-data").read_bytes() == SAMPLES.tobytes()
        assert (danbi.folder / "in.sigmf-meta").read_bytes() == metadata()


def test_raw_items_are_recorded_with_what_their_reader_states(danbi):
    program = recording(danbi, "f32")
    items = np.array([0, 1, -1, 1.5, -np.inf, np.nan, 0.5], "f4")
    result = program.attempt(input="-", stdin=items.tobytes(), datatype="ru8", channels=2, sample_rate=0.1)
    assert list(output(danbi)) == [128, 255, 0, 255, 0, 128]
    assert all(words in result.stderr for words in ("clipped 2 of", "NaN in 1 of", "has 1 of 2 samples"))
    assert load(danbi).get_global_field("core:sample_rate") == 0.1

    items = random_items("u16", 1000)
    recording(danbi, "u16").run(input="-", stdin=items.tobytes(), centre_frequency=-2e3)
    copy = load(danbi)
    assert output(danbi) == items.tobytes() and copy.get_global_field("core:datatype") == "ru16_le"
    assert copy.get_global_field("core:sample_rate") is None
    assert copy.get_captures()[0]["core:frequency"] == -2e3
