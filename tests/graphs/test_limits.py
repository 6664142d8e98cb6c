"""Each limit of docs/limits.md is accepted within 1 GB, and one more is refused by one error that names it."""

import os

import pytest
from harness import queue, use

MIB = 1 << 20
COMMANDS = [["check"], ["run"], ["stubs"], ["export", "out"], ["draw", "-o", "out.dot"], ["fmt"]]


def capped(danbi, command, graph="g.danbi"):
    return danbi.execute(
        ["sh", "-c", 'ulimit -v 976562 && exec "$@"', "sh", danbi.program, command[0], graph, *command[1:]]
    )


def save(danbi, files):
    for name, text in (files if isinstance(files, dict) else {"g": files}).items():
        (danbi.folder / f"{name}.danbi").write_text("format = 1\n" + text)


def numbered(text, count):
    return "".join(text.replace("@", str(number)) for number in range(count))


def kernel(lines, count=1):
    return numbered(f'[[kernel]]\nname = "k@"\n{lines}\n', count)


def nest(depth, innermost, width=1):
    names = ["g", *(f"s{level}" for level in range(depth))]
    files = {outer: kernel(f'use = "./{inner}.danbi"', width) for outer, inner in zip(names, names[1:])}
    return files | {names[-1]: innermost}


def buffer(item_type, item, count):
    table = f'[[buffer]]\nname = "b"\ntype = "{item_type}"\nvalues = [{(item + ",") * count}]\n'
    return kernel('buffers = { b = "b" }') + table


def record(size, name="r", field_type="u8"):
    return f'[[type]]\nname = "{name}"\nfields = [{{ name = "a", type = "{field_type}", count = {size} }}]\n'


def records_in_records(depth):
    return "".join(record(1, f"r{level}", f"r{level - 1}" if level else "u8") for level in range(depth))


def arithmetic(text, count=1):
    return kernel(f'function = "f"\nparams.a = "$({text})"', count)


def terms(count):
    """An expression of so many numbers and operators."""
    return "-" * (1 - count % 2) + "1+" * ((count - 1) // 2) + "1"


def uses(name, count=1):
    return numbered(f'[[kernel]]\nname = "{name}_@"\nuse = "./{name}.danbi"\n', count)


def pipeline(name, between=""):
    """A source and a sink, whose queues show whether a refusal has false errors behind it."""
    ends = use("source", "flow.ramp", "u8") + use("sink", "flow.discard", "u8")
    return ends + between + queue("source.out", f"{name}.in") + queue(f"{name}.out", "sink.in")


def nested_pipeline(depth):
    edge = '[[input]]\nname = "in"\nto = ["k.in"]\n[[output]]\nname = "out"\nfrom = "k.out"\n'
    files = {f"s{level}": edge + use("k", f"./s{level + 1}.danbi") for level in range(1, depth)}
    return files | {
        "g": pipeline("k", use("k", "./s1.danbi")),
        f"s{depth}": edge + use("k", "flow.head", "u8", count=1),
    }


def values(count):
    """The file's `format`, the kernel and the buffer's table take 29."""
    return buffer("u8", "1", count - 29)


def padded(text, size):
    """With its `format` line, a file of that size."""
    return text + " " * (size - len(text) - len("format = 1\n"))


def wrapped_kernels(count):
    """Subgraphs that are used `count` times in all, around a third as many kernels."""
    return {
        "g": uses("many", 100) + uses("one", count - 199_900),
        "many": uses("outer", 666),
        "outer": uses("inner"),
        "inner": uses("one"),
        "one": kernel('function = "f"'),
    }


def joins(pins):
    """Each join has 998 inputs, an output and a parameter."""
    return (
        kernel('use = "flow.concat"\ntype = "u8"\nparams.ways = 998', pins // 1000)
        + "[params]\n"
        + numbered("p@ = 1\n", pins % 1000)
    )


# For each limit: words of its refusal, its number, and the graph that has so many.
OF_A_FILE = {
    "size": ("64 MiB", 64 * MIB, lambda n: padded(kernel(""), n)),
    "values": ("3200000 values", 3_200_000, values),
    "string": ("4 MiB", 4 * MIB, lambda n: f'note = "{"x" * n}"\n' + kernel("")),
    "string of lines": ("4 MiB", 4 * MIB, lambda n: f"note = '''{'x' * n}'''\n" + kernel("")),
    "keys": ("200000 keys", 200_000, lambda n: kernel("") + "[params]\n" + numbered("p@ = 1\n", n)),
    "tables": ("400000 tables", 400_000, lambda n: record(1) + buffer("r", "{}", n - 5)),
    "key": ("4 MiB", 4 * MIB, lambda n: f'"{"x" * n}" = 1'),
    "arrays": ("limit of 32", 32, lambda n: "x = " + "[" * n + "]" * n),
    "header": ("limit of 32", 32, lambda n: "[" + "x." * (n - 1) + "x]"),
}
OF_A_GRAPH = {
    "values with subgraphs": (
        "subgraphs pass the limit of 3200000",
        3_200_000,
        lambda n: {"g": uses("s") + uses("t"), "s": values(n - 33), "t": kernel('function = "f"')},
    ),
    "kernels": ("100000 kernels", 100_000, lambda n: kernel('function = "f"', n)),
    "kernels in subgraphs": (
        "100000 kernels",
        100_000,
        lambda n: {"g": uses("s", 100) + kernel("", n - 100_000), "s": kernel('function = "f"', 1000)},
    ),
    "uses": ("200000 uses", 200_000, wrapped_kernels),
    "parameters": (
        "1000000 queues",
        1_000_000,
        lambda n: {
            "g": kernel('use = "./s.danbi"\nparams.p0 = 2', 1000)
            + "[params]\n"
            + numbered("p@ = 1\n", n % 1000),
            "s": kernel("") + "[params]\n" + numbered("p@ = 1\n", 1000),
        },
    ),
    "terms in all": (
        "terms of arithmetic",
        1_000_000,
        lambda n: arithmetic(terms(1000), 1000) + "[params]\n" + numbered("p@ = 1\n", n % 1000),
    ),
    "ports in all": ("ports, parameters and terms", 1_000_000, joins),
    "text": (
        "256 MiB of text",
        256 * MIB,
        lambda n: {"g": uses("s", 255) + uses("t"), "s": padded(kernel('function = "f"'), MIB)}
        | {"t": padded(kernel('function = "g"'), n - 255 * MIB)},
    ),
    "parameters of a kernel": (
        "more than 1024 ports",
        1024,
        lambda n: kernel(numbered("params.p@ = 1\n", n)),
    ),
    "ports of a subgraph": (
        "'k0' has more than 1024",
        1024,
        lambda n: nest(1, numbered('[[input]]\nname = "i@"\n', n)),
    ),
    "nested subgraphs": ("subgraphs are nested more than 32", 32, nested_pipeline),
    "nested records": ("nested more than 32", 32, lambda n: kernel("") + records_in_records(n)),
    "terms": ("1000 terms", 1000, lambda n: arithmetic(terms(n))),
    "brackets": ("nested more than 64", 64, lambda n: arithmetic("(" * n + "1" + ")" * n)),
    "records": (
        "1000 types",
        1000,
        lambda n: {"g": uses("s") + numbered(record(1, "r@"), n), "s": kernel("") + record(1, "r0")},
    ),
    "item": (
        "item of 'r' is larger than 64 MiB",
        64 * MIB,
        lambda n: record(n) + record(1, "outer", "r") + buffer("r", "{}", 1),
    ),
    "items": ("together they are larger than 64 MiB", 64, lambda n: record(MIB) + buffer("r", "{}", n)),
    "stack": ("at most 4G", 4096 * MIB, lambda n: kernel(f"stack = {n}")),
    "name": ("128 characters", 128, lambda n: pipeline("k" * n, use("k" * n, "flow.head", "u8", count=1))),
}
LIMITS = OF_A_FILE | OF_A_GRAPH
# These are wrong in other ways, such as by an unknown key or by ports without queues.
INVALID_ANYWAY = ("key", "arrays", "header", "ports in all", "ports of a subgraph")
FAR_PAST = {
    "100000 kernels": lambda: nest(30, "", width=2),
    "1000 types": lambda: numbered(record(1, "r@") + kernel("params.a = 1").replace("k0", "k@"), 3000),
    "nested more than 32": lambda: records_in_records(1000),
    "subgraphs are nested more than 32": lambda: nest(40, "", width=50),
    "subgraphs pass the limit": lambda: {"g": "".join(uses(f"s{i}") for i in range(8))}
    | {f"s{i}": values(1_700_000) for i in range(8)},
}


def assert_one_error(result, words):
    assert result.returncode == 2, result.stderr[:1000]
    assert words in result.stderr and len(result.stderr.splitlines()) == 1, result.stderr[:1000]


@pytest.mark.parametrize("limit", LIMITS)
def test_one_more_than_a_limit_is_refused(danbi, limit):
    words, most, graph = LIMITS[limit]
    save(danbi, graph(most + 1))
    before = {file: file.stat().st_mtime_ns for file in danbi.folder.iterdir()}
    for command in COMMANDS if limit in OF_A_FILE else COMMANDS[:-1]:  # fmt takes an invalid graph
        assert_one_error(capped(danbi, command), words)
    assert {file: file.stat().st_mtime_ns for file in danbi.folder.iterdir()} == before


@pytest.mark.parametrize("limit", LIMITS)
def test_exactly_a_limit_is_accepted(danbi, limit):
    words, most, graph = LIMITS[limit]
    save(danbi, graph(most))
    for command in ["stubs"], ["export", "out"]:
        result = capped(danbi, command)
        assert result.returncode == (2 if limit in INVALID_ANYWAY else 0), result.stderr[:1000]
        assert words not in result.stderr


@pytest.mark.parametrize("words", FAR_PAST)
def test_far_past_a_limit_there_is_still_one_error(danbi, words):
    save(danbi, FAR_PAST[words]())
    assert_one_error(capped(danbi, ["check"]), words)


@pytest.mark.parametrize(
    ("item_type", "item", "count"), [("f32", "1", 3_199_000), ("cf32", "[1,2]", 1_066_000)]
)
def test_a_million_items_fit_in_memory(danbi, item_type, item, count):
    save(danbi, buffer(item_type, item, count))
    result = capped(danbi, ["stubs"])
    assert result.returncode == 0, result.stderr[:1000]


@pytest.mark.parametrize("count", [10_000, 10_001])
def test_a_check_lists_10000_problems_and_an_error_among_them(danbi, count):
    save(
        danbi, kernel('function = "f"\nordered = false', count - 1) + '[[kernel]]\nname = "last"\nstack = "x"'
    )
    lines = capped(danbi, ["check"]).stderr.splitlines()
    assert len(lines) == 10_000 and "error" in lines[-1]


@pytest.mark.parametrize(
    ("graph", "cause"), [("/dev/zero", "64 MiB"), ("fifo", "nothing writes to it"), (".", "Is a directory")]
)
def test_what_is_no_file_is_refused(danbi, graph, cause):
    os.mkfifo(danbi.folder / "fifo")
    for command in COMMANDS:
        result = capped(danbi, command, graph)
        assert result.returncode == 2 and cause in result.stderr, result.stderr


def test_a_graph_may_come_through_a_pipe(danbi):
    result = danbi.execute([danbi.program, "check", "/dev/stdin"], b"kernel = [{ nme = 'k' }]")
    assert "did you mean 'name'" in result.stderr


def statistics(extra="0", kernels=""):
    """Besides `extra` and the kernels, it has 3 lists and objects, and counts as 15 values."""
    return f'{{"format": 1, "queues": [], "kernels": [{kernels}], "x": {extra}}}'


def listed(item, count):
    return "[" + ",".join([item] * count) + "]"


def keys(value, count):
    return "{" + ",".join(f'"{number:x}":{value}' for number in range(count)) + "}"


# For each shape: words of its refusal, the most that fit, and the file that has so many.
STATISTICS = {
    "bytes": ("64 MiB", 64 * MIB, lambda n: statistics('"' + "[" * (n - len(statistics('""'))) + '"')),
    "lists": ("limit is 4000000", 3_999_996, lambda n: statistics(listed("[]", n))),
    "nested lists": ("limit is 4000000", 3_999_997, lambda n: statistics("[" * n + "]" * n)),
    "numbers": ("limit is 12000000", 11_999_983, lambda n: statistics(listed("0", n))),
    "strings": ("limit is 12000000", 5_999_991, lambda n: statistics(listed('"a"', n))),
    "keys": ("limit is 12000000", 2_999_995, lambda n: statistics(keys("{}", n))),
    "histogram": (
        "limit is 12000000",
        11_999_974,
        lambda n: statistics(kernels=f'{{"name": "k0", "histogram": {listed("0", n)}}}'),
    ),
    "kernels": (
        "too many objects with keys; the limit is 1000000",
        999_998,
        lambda n: statistics(keys("{}", 1_499_000), listed('{"name":"k0"}', n)[1:-1]),
    ),
}
DRAW = ["draw", "-o", "out.dot", "--stats"]


@pytest.mark.parametrize("shape", STATISTICS)
def test_statistics_of_any_shape_are_read_up_to_their_limit(danbi, shape):
    words, most, text = STATISTICS[shape]
    save(danbi, kernel(""))
    (danbi.folder / "stats.json").write_text(text(most))
    result = capped(danbi, [*DRAW, "stats.json"])
    assert result.returncode == 0, result.stderr[:1000]
    (danbi.folder / "stats.json").write_text(text(most + 1))
    assert_one_error(capped(danbi, [*DRAW, "stats.json"]), words)


BROKEN_STATISTICS = {
    "too many": lambda: "[" * 60 * MIB,
    "out of range": lambda: '{"format": 1, "workers": 1e99, "kernels": [], "queues": []}',
    "missing closing quote": lambda: '"' + "x" * 63 * MIB,
    "invalid literal": lambda: "\n" * 63 * MIB + "x",
}


@pytest.mark.parametrize("cause", BROKEN_STATISTICS)
def test_broken_statistics_get_a_short_error(danbi, cause):
    save(danbi, kernel(""))
    (danbi.folder / "stats.json").write_text(BROKEN_STATISTICS[cause]())
    result = capped(danbi, [*DRAW, "stats.json"])
    assert_one_error(result, cause)
    assert len(result.stderr) < 500


def test_endless_statistics_are_refused(danbi):
    save(danbi, kernel(""))
    assert_one_error(capped(danbi, [*DRAW, "/dev/zero"]), "64 MiB")
