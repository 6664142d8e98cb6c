"""What an expression means where C alone would lose bits silently, or leave the result undefined."""

import numpy as np
import pytest
from harness import DTYPES, queue, use

BIG = 2**62 + 1
NAN, INF = float("nan"), float("inf")

# For each item type: its items, and for each expression the type and the items of the result.
CASES = {
    "f32": (
        [-0.75, 2.5, 300, -3e10, INF, NAN],
        [
            ("abs(x)", "f32", [0.75, 2.5, 300, 3e10, INF, NAN]),
            ("max(min(labs(x), 200), 1)", "f32", [1, 2.5, 200, 200, 200, NAN]),
            ("fabsf(x * 2.0) + fabs(0 * i)", "f32", [1.5, 5, 600, 6e10, INF, NAN]),
            ("(uint8_t)x", "i32", [0, 2, 255, 0, 255, 0]),
            ("(int)-x + 1 / 2", "i64", [0, -2, -300, 2**31 - 1, -(2**31), 0]),
            ("(unsigned char)(int)(float)-w[0]", "i32", [0, 254, 212, 255, 0, 0]),
            ("llround(x / 1024)", "i64", [0, 0, 0, -29296876, 2**63 - 1, 0]),
        ],
    ),
    "cf32": ([3 - 4j, -2], [("abs(x)", "f32", [5, 2]), ("sqrtf(fabs(x * x))", "f64", [5, 2])]),
    "i32": (
        [-(2**31), -1, 5, 32, 65536],
        [
            ("abs(x)", "i64", [2**31, 1, 5, 32, 65536]),
            ("x + x < 0", "u8", [0, 1, 0, 0, 0]),
            ("x * x", "i64", [0, 1, 25, 1024, 0]),
            ("2 - 1 << x | 1", "i32", [1, 1, 33, 1, 1]),
            ("-64 >> x", "i32", [-1, -1, -2, -1, -1]),
            ("(int)sizeof(int) * x >> 31", "i32", [0, -1, 0, 0, 0]),
            ("max(x, 7u)", "i32", [7, 7, 7, 32, 65536]),
        ],
    ),
    "i64": (
        [-BIG, 3_000_000_001],
        [
            ("abs(x)", "i64", [BIG, 3_000_000_001]),
            ("fmax(round(fabs(x)), 0)", "i64", [BIG, 3_000_000_001]),
            ("fmod(x, 1000)", "i16", [-905, 1]),
            ("pow(x, 2)", "i64", [2**63 - 1, 3_000_000_001**2]),
            ("min(llround(x), div(x, 2).quot)", "i64", [-BIG, 1_500_000_000]),
        ],
    ),
}


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("item_type", CASES)
def test_no_bits_are_lost(danbi, compiler, item_type):
    danbi.environment["CC"] = compiler
    items, cases = CASES[item_type]
    repeats = 101  # so that each item meets a loop's vector body
    np.tile(np.array(items, DTYPES[item_type]), repeats).tofile(danbi.folder / "in")
    text = use("read", "io.read", item_type, path="in")
    for i, (expression, to, _) in enumerate(cases):
        text += use(f"map{i}", "math.map", item_type, expression=expression, to=to)
        text += use(f"write{i}", "io.write", to, path=f"out{i}")
        text += queue("read.out", f"map{i}.in") + queue(f"map{i}.out", f"write{i}.in")
    danbi.graph(text).run()
    for i, (expression, to, expected) in enumerate(cases):
        got = np.fromfile(danbi.folder / f"out{i}", DTYPES[to])
        assert np.array_equal(
            got, np.tile(np.array(expected, got.dtype), repeats), equal_nan=True
        ), expression


def test_zip_and_filter_have_the_same_functions(danbi):
    x, y = np.array([0.25, -0.75, 3], "f4"), np.array([0.5, 0.5, 1], "f4")
    assert list(danbi.kernel("math.zip", "f32", {"in0": x, "in1": y}, expression="abs(x - y)")) == [
        0.25,
        1.25,
        2,
    ]
    assert list(danbi.kernel("math.filter", "f32", x, expression="abs(x) > 0.5")) == [-0.75, 3]


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("exp(I * x)", "the expression is complex"),
        ("sqrtf(I * x)", "invalid operands"),
        ("div(x, 2).rem", "invalid operands"),
    ],
)
def test_what_would_drop_a_part_does_not_compile(danbi, expression, cause):
    text = use("ramp", "flow.ramp", "f32", count=1) + use("map", "math.map", "f32", expression=expression)
    text += use("drop", "flow.discard", "f32") + queue("ramp.out", "map.in") + queue("map.out", "drop.in")
    result = danbi.graph(text).attempt()
    assert result.returncode == 3 and cause in result.stderr


def test_a_record_may_be_larger_than_any_stack(danbi):
    size = 9 << 20
    text = f"""[[type]]\nname = "frame"
        fields = [{{ name = "x", type = "u8" }}, {{ name = "rest", type = "u8", count = {size - 1} }}]\n"""
    kernels = {
        "io.read": {"path": "in"},
        "math.filter": {"expression": f"x.x != 1 && x.rest[{size - 2}] == x.x"},
        "flow.delay": {"count": 1},
        "flow.skip": {"count": 1},
        "flow.repeat": {"times": 2},
        "flow.keep": {"one_in": 2},
        "flow.pad": {"length": 1, "padded": 2},
        "flow.transpose": {"rows": 1, "columns": 2},
        "flow.slice": {"length": 2, "count": 1},
        "flow.head": {"count": 2},
        "io.write": {"path": "out"},
    }
    text += "".join(
        use(f"k{i}", kernel, "frame", **params) for i, (kernel, params) in enumerate(kernels.items())
    )
    text += "".join(queue(f"k{i}.out", f"k{i + 1}.in", 2) for i in range(len(kernels) - 1))
    (danbi.folder / "in").write_bytes(b"\1" * size + b"\2" * size + b"\3" * size)
    danbi.graph(text).run()
    assert (danbi.folder / "out").read_bytes() == b"\2" * size + b"\3" * size
