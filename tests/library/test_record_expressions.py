"""Records with texts and times in math.map, math.zip and math.filter, and typed out in a graph."""

import numpy as np
import pytest
from harness import queue, use
from records import Record

PLACE = Record("place", x="f32", y="u8")
# The C library has functions named `log` and `div`.
LOG = Record("log", time="time", path=12, method=5, bytes="i32", at=PLACE, taps=("i16", 2))
DIV = Record("div", flag="u8", time="time", page=12, size="u8", at=PLACE, taps=("i16", 2), unset="f64")
TYPES = PLACE.toml + LOG.toml + DIV.toml
NOON = int(np.datetime64("2024-05-01T12:00", "ns").astype("i8"))
ROWS = [
    (NOON, "/a?b=1", "GET", 1600, (1.5, 2), [1, 2]),
    (NOON + 3_600_000_000_001, "/été.png", "POST", -5, (0, 3), [3, 4]),
    (NOON - 1, "GET", "GET", 900_000, (2, 4), [5, 6]),
    (NOON, "", "PATCH", 0, (3, 5), [7, 8]),  # This method fills its field, and has no zero.
]


def branch(name, kernel, result, **params):
    text = use(name, kernel, "log", **params) + use(f"write_{name}", "io.write", result, path=name)
    port = "in0" if kernel == "math.zip" else "in"
    return text + queue("read.out", f"{name}.{port}") + queue(f"{name}.out", f"write_{name}.in")


def graph(danbi, text):
    (danbi.folder / "in").write_bytes(LOG.bytes_of(ROWS))
    return danbi.graph(TYPES + use("read", "io.read", "log", path="in") + text)


def test_expressions_read_compare_and_build_records(danbi):
    conditions = {
        'x.method == "GET"': [1, 0, 1, 0],
        '"PATCH" != x.method': [1, 1, 1, 0],
        "x.method == x.path": [0, 0, 1, 0],
        'x.method < "PB" && x.path >= "/"': [1, 0, 1, 0],
        'x.path > "/z" == (x.bytes < 0)': [1, 1, 0, 1],
        'starts_with(x.path, "/") + ends_with(x.path, ".png") == 2': [0, 1, 0, 0],
        'contains(x.path, "?b") || length(x.method) == 5': [1, 0, 0, 1],
        'strstr(x.path, "/") == x.path && strchr(x.path, 63) != NULL': [1, 0, 0, 0],
        'after(x.path, "=") == "1" || left(x.path, 2) == "/"': [1, 1, 0, 0],
        'x.time >= time("2024-05-01T14:00+02:00")': [1, 1, 0, 1],
        "x.time / hour % 24 == 13 && x.time != no_time": [0, 1, 0, 0],
        "x.path[0] == 'G' || x.at.y + x.taps[1] == 4": [1, 0, 1, 0],
    }
    bits = " | ".join(f"({each}) << {i}" for i, each in enumerate(conditions))
    built = '{ .page = before(x.path, "?"), .size = x.bytes / 1e3, .at.y = max(i, 2), .flag = x.method == "GET", }'
    text = branch("bits", "math.map", "u32", expression=bits, to="u32")
    text += branch("built", "math.map", "div", expression=built, to="div")
    text += branch("kept", "math.filter", "log", expression='x.method == "GET" && x.bytes > a', a=2000)
    text += branch(
        "zipped", "math.zip", "place", expression="y & 1 ? x.at : (x.at)", to="place", **{"with": "u32"}
    )
    graph(danbi, text + queue("bits.out", "zipped.in1")).run()

    for i, (condition, expected) in enumerate(conditions.items()):
        assert list(np.fromfile(danbi.folder / "bits", "u4") >> i & 1) == expected, condition
    assert (danbi.folder / "built").read_bytes() == DIV.bytes_of(
        [
            (1, NOON, "/a", 2, (1.5, 2), [1, 2], 0),
            (0, ROWS[1][0], "/été.png", 0, (0, 2), [3, 4], 0),
            (1, NOON - 1, "GET", 255, (2, 2), [5, 6], 0),
            (0, NOON, "", 0, (3, 3), [7, 8], 0),
        ]
    )
    assert (danbi.folder / "kept").read_bytes() == LOG.bytes_of(ROWS[2:3])
    assert (danbi.folder / "zipped").read_bytes() == PLACE.bytes_of([row[4] for row in ROWS])


def test_arithmetic_on_a_missing_time_fails_the_run(danbi):
    def attempt(expression):
        program = graph(danbi, branch("kept", "math.filter", "log", expression=expression))
        (danbi.folder / "in").write_bytes(LOG.bytes_of([ROWS[0], (-(2**63), *ROWS[1][1:])]))
        return program.attempt()

    result = attempt("x.time / hour % 24 < 13")
    assert result.returncode == 1 and "a time that is missing" in result.stderr
    assert attempt("x.time != no_time && x.time / hour % 24 < 13").returncode == 0
    assert (danbi.folder / "kept").read_bytes() == LOG.bytes_of(ROWS[:1])


def test_a_text_that_does_not_fit_fails_the_run(danbi):
    result = graph(danbi, branch("map", "math.map", "log", expression="{ .method = x.path }")).attempt()
    assert result.returncode == 1 and "the field 'method' holds 4" in result.stderr


@pytest.mark.parametrize(
    ("expression", "to", "causes"),
    [
        (
            '{ .path = 1, .bytes = x.time > "2024-05-01", .time = time("2024-02-30") }',
            "log",
            ["field path cannot hold", "text is compared with a number", "2024-02-30 is no time"],
        ),
        ("x.bytes", "log", ["the output is a record"]),
        ("{ x.bytes }", "log", ["a record is written as"]),
        ("{ .bytes += 1 }", "log", ["a record is written as"]),
    ],
)
def test_a_mistake_is_named(danbi, expression, to, causes):
    result = graph(danbi, branch("map", "math.map", to, expression=expression, to=to)).attempt()
    assert result.returncode in (2, 3)
    for cause in causes:
        assert cause in result.stderr


def test_texts_and_times_are_typed_out(danbi):
    def typed(items):
        text = use("skip", "flow.skip", "log", count=0) + use("write", "io.write", "log", path="-")
        text += queue("read.out", "skip.in") + queue("skip.out", "write.in") + f"initial = {items}\n"
        return graph(danbi, text).attempt()

    result = typed(
        '[{ path = "é\\"", time = 2024-05-01T14:00:00+02:00 }, { time = "1970-01-02", method = "POST" }]'
    )
    first = [(NOON, 'é"', "", 0, (0, 0), [0, 0]), (86_400 * 10**9, "", "POST", 0, (0, 0), [0, 0])]
    assert result.stdout == LOG.bytes_of(first + ROWS), result.stderr
    assert "has 5 bytes, and only 4 fit" in typed('[{ method = "PATCH" }]').stderr
    assert "expected a time" in typed("[{ time = 5 }]").stderr
