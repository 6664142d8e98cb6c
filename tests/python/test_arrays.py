"""danbi.run: what goes in, what comes out, and what is refused."""

import json
import pickle
import subprocess

import danbi
import numpy as np
import pytest
from harness import BUILD
from samples import LOUDER, MANY, MOODY, endless, ramp, sum_and_first

RECORD = np.dtype([("flag", "u1"), ("at", [("x", "f8"), ("y", "i2")]), ("taps", "f4", 3)], align=True)
TYPES = {"f4": "f32", "i2": "i16", "u8": "u64", "u1": "u8", "c8": "cf32", "record": "reading"}


def through(port, data, **options):
    """Each port of this graph has another type, and leads straight to an output."""
    graph = danbi.Graph("through").record("reading", RECORD)
    for name, item_type in TYPES.items():
        graph.kernel(name, "flow.head", item_type, bypass=True).input(name, name).output(f"{name}_out", name)
    return danbi.run(graph, {**dict.fromkeys(TYPES, ()), port: data}, history=False, **options)[f"{port}_out"]


@pytest.mark.parametrize(("count", "workers"), [(0, 2), (1, 1), (MANY, 1), (MANY, 8)])
def test_arrays_pass_whole(count, workers):
    result = danbi.run(LOUDER, {"x": ramp(count)}, {"gain": 2}, workers=workers)
    assert list(result) == ["y"] and "x" not in result
    assert result["y"].dtype == "f4" and result["y"].flags.writeable
    np.testing.assert_array_equal(result["y"], 2 * ramp(count))
    assert result.statistics["status"] == "finished" and result.statistics["workers"] == workers
    assert [queue["popped"] for queue in result.statistics["queues"]] == [count, count]


def test_any_array_like_is_converted():
    wide = np.arange(2 * MANY, dtype=">f8")
    for port, data in [
        ("f4", [1, 2.5, True]),
        ("f4", range(5)),
        ("f4", wide[::-2]),
        ("f4", np.array([np.inf, -np.inf, np.nan, 1e38])),
        ("f4", np.asfortranarray(wide[:12].reshape(4, 3))),
        ("f4", np.broadcast_to(np.float16(7), 9)),
        ("f4", np.ma.array([1.0, 2.0])),
        ("i2", np.array([-32768, 32767], ">i8")),
        ("i2", np.array([])),
        ("u1", memoryview(b"abc")),
        ("c8", [1, 2.5, 3j]),
        ("c8", wide[:5]),
    ]:
        found = through(port, data)
        assert found.dtype == port and found.shape == np.shape(data)
        np.testing.assert_array_equal(found, np.asarray(data).astype(port))
    assert through("u8", [2**64 - 1, 1]).tolist() == [2**64 - 1, 1]
    assert through("u1", b"ab\0").tolist() == [97, 98, 0]
    assert through("f4", 3).tolist() == [3]


def test_records_hold_texts_and_times():
    graph = danbi.Graph("visits").record("visit", [("page", "S4"), ("at", "M8[ns]")])
    graph.kernel("pass_on", "flow.head", "visit", bypass=True).input("x", "pass_on").output("y", "pass_on")
    day = np.datetime64("2024-05-01")
    found = danbi.run(graph, {"x": [("/\u00e9a", day), (b"", "NaT")]}, history=False)["y"]
    assert found["page"].tolist() == ["/\u00e9a".encode(), b""]
    assert found["at"].dtype == "M8[ns]" and found["at"][0] == day and np.isnat(found["at"][1])
    for row, cause in [(("/long", day), "holds 4 bytes"), (("", 5), "no numbers"), (("", "3000"), "to 2261")]:
        with pytest.raises(danbi.Error, match=cause):
            danbi.run(graph, {"x": [row]}, history=False)


def test_records_are_matched_by_their_fields_names():
    expected = np.array([(1, (0.5, -2), [1, 2, 3]), (255, (4, 5), [6, 7, 8])], RECORD)
    other = np.zeros(2, [("taps", ">f8", 3), ("at", [("y", "i8"), ("x", "f4")]), ("flag", "i4")])
    other["taps"], other["flag"] = expected["taps"], expected["flag"]
    other["at"]["x"], other["at"]["y"] = expected["at"]["x"], expected["at"]["y"]
    listed = [(1, (0.5, -2), [1, 2, 3]), {"taps": (6, 7, 8), "flag": 255, "at": {"y": 5, "x": 4}}]
    for data in (expected, other, listed, list(expected)):
        found = through("record", data)
        assert found.dtype == RECORD and np.array_equal(found, expected)
    many = np.resize(expected, 300_001)
    assert np.array_equal(through("record", many), many)


@pytest.mark.parametrize(
    ("port", "data", "cause"),
    [
        ("f4", np.ones(3, "c8"), "'f4' takes float32, and complex numbers"),
        ("f4", [1, 2j], "complex"),
        ("f4", [1, -1e39], "cannot hold -1e\\+39"),
        ("f4", [10**400], "cannot hold"),
        ("c8", [1e39j], "cannot hold"),
        ("i2", np.ones(3), "takes int16, and real numbers \\(float64\\)"),
        ("i2", [1, 2.5], "real numbers"),
        ("i2", [0, 32768], "cannot hold 32768"),
        ("u1", np.array([-1], "i1"), "cannot hold -1"),
        ("u8", [2**64], "cannot hold 18446744073709551616"),
        ("f4", ["1"], "not <U1"),
        ("f4", np.ones(2, "f4").tobytes(), "it is bytes"),
        ("i2", bytearray(4), "it is bytes"),
        ("f4", [1, None], "not NoneType"),
        ("f4", iter([1]), "not list_iterator"),
        ("f4", [[1, 2], [3]], "this is none"),
        ("f4", np.ma.array([1.0], mask=[True]), "masked"),
        ("f4", np.zeros((2, 3, 4)), "shape .* not \\(2, 3, 4\\)"),
        ("f4", np.zeros(2, RECORD), "takes float32, not"),
        ("record", np.zeros(2), "fields flag, at, taps, not float64"),
        ("record", [1, 2, 3], "a record is a tuple"),
        ("record", [(1, (2, 3), 4)], "this is none"),
        ("record", [(256, (2, 3), [4, 5, 6])], "field 'flag' .* cannot hold 256"),
        ("record", [(1, (2, 3.5), [4, 5, 6])], "field 'y' of the field 'at'"),
        ("f8", [], "no input 'f8'; it has f4, i2"),
    ],
)
def test_what_would_change_a_value_is_refused(port, data, cause):
    with pytest.raises(danbi.Error, match=cause) as raised:
        through(port, data)
    assert raised.value.status == 2


def test_channels_are_a_second_axis():
    frames = ramp(MANY).reshape(-1, 3)
    result = danbi.run(LOUDER, {"x": frames}, sample_rate={"x": 8000}, centre_frequency=1e6)
    np.testing.assert_array_equal(result["y"], frames)
    assert result.signals["y"] == danbi.Signal(sample_rate=8000, channels=3, centre_frequency=1e6)

    stereo = sum_and_first(channels="$channels", sample_rate=48000).param("channels", 2)
    pair = ramp(10).reshape(5, 2)
    result = danbi.run(stereo, {"a": pair, "b": pair})
    assert np.array_equal(result["sum"], 2 * pair) and result.signals["sum"] == danbi.Signal(48000, 2)
    assert danbi.run(stereo, {"a": [], "b": []})["sum"].shape == (0, 2)
    for a, options, cause in [
        (ramp(10), {}, r"2 channels.*not \(10,\).*reshape"),
        (pair.T, {}, r"not \(2, 5\); transpose"),
        (pair, {"params": {"channels": 3}}, "3 channels"),
        (pair, {"sample_rate": 8000}, "states sample_rate = 48000, so it cannot be given 8000"),
        (pair, {"channels": 5}, "states channels = 2"),
        (pair, {"sample_rate": "fast"}, "takes a number"),
        (pair, {"sample_rate": {"c": 1}}, "no input 'c'"),
    ]:
        with pytest.raises(danbi.Error, match=cause):
            danbi.run(stereo, {"a": a, "b": pair}, **options)


def test_a_partial_last_frame_is_kept():
    with pytest.warns(danbi.GraphWarning, match="partial frame"):
        y = danbi.run(MOODY, {"x": [[1, 2], [3, -1]]}, {"mood": "ends"})["y"]
    assert y.tolist() == [[1, 2], [3, 0]]


def test_parameters_arrive_exactly_at_any_length():
    graph = danbi.Graph("taps").param("items", type="cf64[]")
    graph.kernel("cycle", "flow.cycle", "cf64", params={"values": "$items", "count": "$(items_count)"})
    graph.output("y", "cycle")
    for items in (
        np.random.default_rng(1).standard_normal(40_000),
        np.array([0.1 - 2e-300j, 3], "c8"),
        [1, 2],
    ):
        np.testing.assert_array_equal(danbi.run(graph, params={"items": items})["y"], items)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ({"params": {"mood": "fails"}}, 1, "'moody'.*item 1 is negative"),
        ({"params": {"mood": "crashes"}}, 1, "(?s)'moody' crashed: SIGSEGV.*moody.c"),
        ({"params": {"mood": "is killed"}}, 1, "by a signal: Killed"),
        ({"params": {"mod": "calm"}}, 2, "no parameter 'mod'; did you mean 'mood'"),
        ({"params": {"mood": None}}, 2, "'mood' takes a number"),
        ({"params": {"mood": "a\0"}}, 2, "zero byte"),
        ({"inputs": {}}, 2, "no array for the graph's input 'x'"),
        ({"inputs": ramp(3)}, 2, "is a dict"),
        ({"wrkers": 2}, 2, "--wrkers"),
        ({"workers": 0}, 2, "--workers takes"),
        ({"memory_limit": 1}, 4, "memory"),
        ({"stats": MOODY}, 2, "the graph itself"),
        ({"graph": "-missing.danbi"}, 2, "-missing.danbi.*cannot read"),
        (
            {"graph": danbi.Graph().kernel("nowhere", source="/none/nowhere.c"), "inputs": {}},
            3,
            "nowhere.c is missing",
        ),
    ],
)
def test_a_failure_has_the_commands_message_and_status(arguments, status, cause):
    with pytest.raises(danbi.Error, match=cause) as raised:
        danbi.run(**{"graph": MOODY, "inputs": {"x": [1, -1]}, **arguments})
    assert pickle.loads(pickle.dumps(raised.value)).status == status


def test_warnings_reach_the_caller(capsys):
    with pytest.warns(danbi.GraphWarning, match="an item is negative") as caught:
        result = danbi.run(MOODY, {"x": [1, -1]}, {"mood": "warns"})
    assert [each.filename for each in caught] == [__file__]
    assert result.warnings == [str(caught[0].message)]
    assert capsys.readouterr().err == "a line of its own\n"
    with pytest.warns(danbi.GraphWarning, match="add"):
        danbi.run(sum_and_first(), {"a": [1, 2, 3], "b": [1]})
    with pytest.raises(danbi.Error, match="no output 'z'; it has y"):
        result["z"]


def test_an_edited_kernel_is_never_stale(tmp_path):
    graph = danbi.load(MOODY)
    graph.path = str(tmp_path / "moody.danbi")
    code = MOODY.with_suffix(".c").read_text()
    for factor in (2, 3):
        (tmp_path / "moody.c").write_text(code.replace("= k->in[i]", f"= {factor} * k->in[i]"))
        assert danbi.run(graph, {"x": [1]})["y"].tolist() == [factor]
    (tmp_path / "moody.c").write_text(code.replace("return DANBI_OK", "return okay"))
    with pytest.raises(danbi.Error, match="(?s)moody.c:.*okay") as raised:
        danbi.run(graph, {"x": [1]})
    assert raised.value.status == 3


def test_runs_are_recorded():
    danbi.run(LOUDER, {"x": [1]}, {"gain": 5})
    danbi.run(LOUDER, {"x": [1]}, history=False)
    listed = subprocess.run([BUILD / "bin/danbi", "runs", "--json"], capture_output=True, check=True).stdout
    assert [run["given"] for run in json.loads(listed)["runs"]] == ["gain=5"]


def test_an_endless_output_ends_at_the_memory_limit():
    with (
        pytest.raises(danbi.Error, match="wait at 'y' take more than half") as raised,
        danbi.start(endless()) as run,
    ):
        run._session.ports_message["memory"] = 32 << 20
        run.wait()
    assert raised.value.status == 4
