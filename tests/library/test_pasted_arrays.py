"""--param takes an array as people paste it, and `check`, `run` and an export agree on every value."""

import numpy as np
import pytest
from harness import DTYPES, queue, random_items, use

TAKEN = {
    "f64": [
        ("[0.25 0.5  0.25]", [0.25, 0.5, 0.25]),
        ("1\r\n2\r\n\r\n", [1, 2]),
        ("1\t2\u00a0\u22123", [1, 2, -3]),
        ("array([1., 2.], dtype=float32)", [1, 2]),
        ("array([[1., 2.]], shape=(1, 2),\n      dtype='>f8')", [1, 2]),
        ("(1, 2)", [1, 2]),
        ("(1,)", [1]),
        ("[np.float64(0.5), np.float64(-1e-05)]", [0.5, -1e-5]),
        ("[[1,2],[3,4],]", [1, 2, 3, 4]),
        ("[1 2; 3 4];", [1, 2, 3, 4]),
        ("[1,2,3;4,5,6]", [1, 2, 3, 4, 5, 6]),
        ("0.5,1\n2,3", [0.5, 1, 2, 3]),
        ("0,5", [0, 5]),
        ("1,2, 3", [1, 2, 3]),
        *[(text, [1, 2, 3, 4]) for text in ("[1,2,\n3,4]", "(1,2, 3,4)", "array([1,2,\r\n  3,4,\n])")],
        ("0x10, 1_000, -inf", [16, 1000, -np.inf]),
    ],
    "i16": [("[ 1. -2.  1.e+03]", [1, -2, 1000]), ("[1,2;3,4]", [1, 2, 3, 4]), ("-0x10", [-16])],
    "u64": [("18446744073709551615", [2**64 - 1])],
    "cf32": [
        ("1,2, 3,4", [1 + 2j, 3 + 4j]),
        ("[1, [2, 3], 4]", [1, 2 + 3j, 4]),
        ("[(1+2j), 3, -4j, np.complex64(1e-3-2e+3j)]", [1 + 2j, 3, -4j, 1e-3 - 2e3j]),
        ("[1.  +2.j 0.25-1.j]", [1 + 2j, 0.25 - 1j]),
        ("1.0000 + 2.0000i   3 - 4i", [1 + 2j, 3 - 4j]),
    ],
}
REFUSED = {
    "f64": [
        (str(np.arange(2000.0)), "NumPy shortens"),
        *[
            (text, "decimal comma")
            for text in ("0,5 0,25", "0,5;1", "1,5\n2,5", "0,5, 0,25", "0,05", "1.234,5 2", "[0,5\n0,25]")
        ],
        ("1, (2.5)", "writes for -2.5"),
        ("1,,2", "lacks a number"),
        ("[1 2", "lacks a ']'"),
        ("1 2)", "closes nothing"),
        ("range(3)", "'range'"),
        ("1 - 2", "'- 2'"),
        ("1+2j", "takes real numbers"),
    ],
    "i16": [("1.5", "whole number"), ("40000", "out of range"), ("1,000", "one number or two")],
    "u64": [("-1", "from 0")],
    "cf32": [("1 2 3", "pairs"), ("[1 -2j]", "one item or two"), ("1e39j", "out of range")],
}


@pytest.mark.parametrize("item_type", TAKEN)
def test_arrays(danbi, item_type):
    text = f'[params]\nvalues = {{ type = "{item_type}[]", value = [1] }}\n'
    text += use("cycle", "flow.cycle", item_type, values="$values", count="$values_count")
    graph = danbi.graph(text + use("write", "io.write", item_type) + queue("cycle.out", "write.in"))
    export = graph.exported()

    # With so few bits, NumPy prints every digit.
    items = np.frombuffer(bytes(range(200, 248)), "i1") / 8 + (
        random_items("i8", 48) * 0.25j if item_type == "cf32" else 0
    )
    printed = [str(items), repr(items.reshape(4, -1)), str(items.tolist())] if "f" in item_type else []
    for pasted, expected in TAKEN[item_type] + [(each, items) for each in printed]:
        for program in graph, export:
            assert np.array_equal(
                np.frombuffer(program.run(values=pasted), DTYPES[item_type]),
                np.array(expected, DTYPES[item_type]),
            ), pasted
    for pasted, cause in REFUSED[item_type]:
        for result in (
            danbi.command("check", graph.graph, "--param", f"values={pasted}"),
            export.attempt(values=pasted),
        ):
            assert result.returncode == 2 and cause in result.stderr, pasted


def test_what_check_takes_the_program_takes(danbi):
    text = "[params]\ngain = 1.0\ncount = -1\nfast = false\n" + use(
        "one", "flow.constant", "f64", value="$gain", count="$(-count)"
    )
    graph = danbi.graph(text + use("write", "io.write", "f64") + queue("one.out", "write.in"))
    assert list(np.frombuffer(graph.run(gain="0x10", count="-0X2", fast="True"))) == [16, 16]
