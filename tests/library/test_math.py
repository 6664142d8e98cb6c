"""The math pack against NumPy. The kernels of one type share a graph, which saves a build for each."""

import numpy as np
import pytest
from harness import DTYPES, WORKERS, queue, random_items, type_name, use

COUNT = 20_007
FRAME = 13


def run_side_by_side(danbi, x, y, cases):
    """Each case is a kernel, its parameters and what it should push. Gives what each did push."""
    item_type = type_name(x)
    text = "[params]\nroom = 1\n"
    for name, items in {"x": x, "y": y}.items():
        items.tofile(danbi.folder / name)
        text += use(name, "io.read", item_type, path=name)
    for kernel, params, expected in cases:
        text += use(kernel, f"math.{kernel}", item_type, **params)
        text += use(f"write_{kernel}", "io.write", type_name(expected), path=kernel)
        text += queue(f"{kernel}.out", f"write_{kernel}.in", '"$room"')
        ports = {"complex": ["re", "im"]}.get(kernel, ["in"])
        if kernel in ("add", "subtract", "multiply", "divide", "min", "max", "zip"):
            ports = [f"in{i}" for i in range(params.get("ways", 2))]
        text += "".join(queue(f"{source}.out", f"{kernel}.{port}") for source, port in zip("xyx", ports))
    graph = danbi.graph(text)
    runs = []
    for workers, room in zip(WORKERS, (1 << 16, 37, 1000)):
        graph.run(workers=workers, room=room, warns=True)
        runs.append([(danbi.folder / kernel).read_bytes() for kernel, _, _ in cases])
    assert runs[0] == runs[1] == runs[2]
    return [np.frombuffer(data, case[2].dtype) for data, case in zip(runs[0], cases)]


@pytest.mark.parametrize("item_type", ["i8", "u16", "i64"])
def test_integers_wrap_around(danbi, item_type):
    dtype = DTYPES[item_type]
    x, y = random_items(item_type, COUNT, 1).copy(), random_items(item_type, COUNT, 2) | 1
    x[0], y[0] = np.iinfo(dtype).min, ~dtype.type(0)
    quotients = [
        abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) % 2**64 for a, b in zip(x.tolist(), y.tolist())
    ]
    cases = [
        ("add", {"ways": 3}, x + y + x),
        ("subtract", {}, x - y),
        ("multiply", {}, x * y),
        ("divide", {}, np.array(quotients, "u8").astype(dtype)),
        ("min", {}, np.minimum(x, y)),
        ("clamp", {"low": 5, "high": 1000}, np.clip(x, 5, min(1000, np.iinfo(dtype).max)).astype(dtype)),
        ("sum", {"length": FRAME}, x.reshape(-1, FRAME).sum(1, dtype)),
        ("total", {}, x.sum(dtype=dtype.kind + "8", keepdims=True)),
    ] + ([("abs", {}, np.abs(x))] if dtype.kind == "i" else [])
    for (kernel, _, expected), actual in zip(cases, run_side_by_side(danbi, x, y, cases)):
        assert np.array_equal(actual, expected), kernel


def test_floats_are_exact_and_pass_nan_on(danbi):
    x, y = random_items("f32", COUNT, 1), random_items("f32", COUNT, 2)
    x[3], y[40] = np.nan, np.nan
    frames = x.reshape(-1, FRAME)
    cases = [
        ("add", {}, x + y),
        ("divide", {}, x / y),
        ("min", {}, np.minimum(x, y)),
        ("max", {}, np.maximum(x, y)),
        ("scale", {"gain": 0.1, "offset": 3}, x * np.float32(0.1) + np.float32(3)),
        ("abs", {}, np.abs(x)),
        ("least", {"length": FRAME}, frames.min(1)),
        ("greatest", {"length": FRAME}, frames.max(1)),
        ("mean", {"length": FRAME}, frames.mean(1, "f8").astype("f4")),
        ("complex", {}, np.stack([x, y], 1).ravel().view("c8")),
        ("pair", {}, x[:-1].view("c8")),
        ("filter", {"expression": "x > a", "a": 0.5}, x[x > 0.5]),
        (
            "zip",
            {"expression": "x < y ? i : -i", "to": "i16"},
            (np.where(x < y, 1, -1) * np.arange(COUNT)).astype("i2"),
        ),
        (
            "map",
            {"expression": "w[2] - x * b + c", "window": 3, "b": 2, "c": 0.25, "to": "double"},
            x[2:] - x[:-2].astype("f8") * 2 + 0.25,
        ),
    ]
    for (kernel, _, expected), actual in zip(cases, run_side_by_side(danbi, x, y, cases)):
        assert np.array_equal(actual, expected, equal_nan=True), kernel


@pytest.mark.parametrize("item_type", ["cf32", "cf64"])
def test_complex_items(danbi, item_type):
    x, y = random_items(item_type, COUNT, 1), random_items(item_type, COUNT, 2)
    cases = [
        ("multiply", {}, x * y),
        ("divide", {}, x / y),
        ("scale", {"gain": 0.5, "offset": 3}, x * 0.5 + 3),
        ("abs", {}, np.abs(x)),
        ("power", {}, np.abs(x) ** 2),
        ("arg", {}, np.angle(x)),
        ("conjugate", {}, x.conj()),
        ("real", {}, x.real),
        ("imag", {}, x.imag),
        ("unpair", {}, x.view(x.real.dtype)),
        ("total", {}, x.sum(dtype="c16", keepdims=True)),
        ("map", {"expression": "exp(x) + I"}, np.exp(x) + 1j),
    ]
    tolerance = 100 * np.finfo(x.dtype).eps
    for (kernel, _, expected), actual in zip(cases, run_side_by_side(danbi, x, y, cases)):
        assert actual.shape == expected.shape and np.allclose(actual, expected, tolerance, tolerance), kernel


def test_an_integer_division_by_zero_names_the_item(danbi):
    text = use("ramp", "flow.ramp", "i8", start=-5) + use("divide", "math.divide", "i8")
    text += use("drop", "flow.discard", "i8") + queue("divide.out", "drop.in")
    result = danbi.graph(text + queue("ramp.out", "divide.in0") + queue("ramp.out", "divide.in1")).attempt(
        workers=1
    )
    assert result.returncode == 1 and "item 5 is divided by zero" in result.stderr


def mapping(*expressions):
    text, last = use("ramp", "flow.ramp", "i32", count=4), "ramp"
    for i, expression in enumerate(expressions):
        text += use(f"map{i}", "math.map", "i32", expression=expression) + queue(f"{last}.out", f"map{i}.in")
        last = f"map{i}"
    return text + use("write", "io.write", "i32") + queue(f"{last}.out", "write.in")


def test_each_expression_is_a_kernel_of_its_own_and_exports(danbi):
    graph = danbi.graph(mapping("x + 1", "x * x", "x + 1", "x == '\\n' ? -1 : x"))
    assert list(np.frombuffer(graph.run(), "i4")) == [2, 5, -1, 17]
    assert graph.exported().run() == graph.run()
    generated = (danbi.folder / "graph-export/generated").rglob("*.h")
    assert not any(str(danbi.folder) in header.read_text() for header in generated)


def test_a_compile_error_points_at_the_expression(danbi):
    result = danbi.graph(mapping("x", "2 * x + speed")).attempt()
    lines = (danbi.folder / "graph.danbi").read_text().splitlines()
    number, line = next((number, line) for number, line in enumerate(lines, 1) if "speed" in line)
    assert result.returncode == 3
    assert f"graph.danbi:{number}:{line.index('speed') + 1}: error" in result.stderr


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("", "empty"),
        ("x) + (x", "closes nothing"),
        ("sin(x", "lacks a ')'"),
        ("x; x", "no ';'"),
        ("x // half", "no comment"),
        ("x\n+ 1", "one line"),
        ("x + '", "not closed"),
        ("$(1)", "no reference"),
    ],
)
def test_check_refuses_what_is_no_expression(danbi, expression, cause):
    danbi.graph(mapping(expression))
    result = danbi.command("check", "graph.danbi")
    assert result.returncode == 2 and "graph.danbi:" in result.stderr
    assert cause in result.stderr
