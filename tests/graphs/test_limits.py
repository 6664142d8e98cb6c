"""Past each limit of docs/limits.md comes a refusal that names it, and below them 1 GB is enough."""

import os

import pytest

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


def record(size):
    return f'[[type]]\nname = "r"\nfields = [{{ name = "a", type = "u8", count = {size} }}]\n'


def arithmetic(text, count=1):
    return kernel(f'function = "f"\nparams.a = "$({text})"', count)


UNREADABLE = {
    "64 MiB": lambda: "#" * 64 * MIB,
    "3200000 values": lambda: buffer("u8", "1", 3_200_000),
    "400000 tables": lambda: "[[kernel]]\n" * 400_001,
    "200000 keys": lambda: "[params]\n" + numbered("p@ = 1\n", 200_001),
    "4 MiB": lambda: f'note = "{"x" * 4 * MIB}"',
    "limit of 32": lambda: "x = " + "[" * 33,
}
INVALID = {
    "100000 kernels": lambda: nest(30, "", width=2),
    "1000000 queues": lambda: nest(10, "[params]\n" + numbered("p@ = 1\n", 1000), width=2),
    "terms of arithmetic": lambda: arithmetic("1+" * 499 + "1", 1002),
    "ports, parameters and terms": lambda: kernel(
        'use = "flow.concat"\ntype = "u8"\nparams.ways = 1000', 1001
    ),
    "256 MiB of text": lambda: nest(9, "#" * MIB, width=2),
    "subgraphs pass the limit": lambda: {"s": buffer("u8", "1", 1_700_000)}
    | {"g": buffer("u8", "1", 1_700_000) + '[[kernel]]\nname = "s"\nuse = "./s.danbi"'},
    "more than 1024 ports": lambda: kernel(numbered("params.p@ = 1\n", 1025)),
    "'k0' has more than 1024": lambda: nest(1, numbered('[[input]]\nname = "i@"\n', 1025)),
    "subgraphs are nested more than 32": lambda: nest(33, ""),
    "nested more than 64": lambda: arithmetic("(" * 64 + "1" + ")" * 64),
    "1000 terms": lambda: arithmetic("1+" * 500 + "1"),
    "1000 types": lambda: numbered(record(1).replace('"r"', '"r@"'), 1001),
    "item of 'r' is larger than 64 MiB": lambda: record(64 * MIB + 1),
    "together they are larger than 64 MiB": lambda: record(MIB) + buffer("r", "{}", 65),
    "at most 4G": lambda: kernel('stack = "4097M"'),
    "128 characters": lambda: f'[[kernel]]\nname = "{"k" * 129}"',
}
LARGEST = {
    "numbers": lambda: buffer("f32", "1", 3_199_000),
    "complex items": lambda: buffer("cf32", "[1,2]", 1_066_000),
    "kernels": lambda: kernel('function = "f"', 100_000),
    "terms": lambda: arithmetic("1+" * 499 + "1", 1000),
    "item": lambda: record(64 * MIB) + buffer("r", "{}", 1),
    "subgraphs": lambda: nest(32, kernel("")),
}


@pytest.mark.parametrize("limit", UNREADABLE | INVALID)
def test_a_graph_past_a_limit_is_refused(danbi, limit):
    save(danbi, (UNREADABLE | INVALID)[limit]())
    before = {file: file.stat().st_mtime_ns for file in danbi.folder.iterdir()}
    for command in COMMANDS if limit in UNREADABLE else COMMANDS[:-1]:  # fmt takes an invalid graph
        result = capped(danbi, command)
        assert result.returncode == 2 and limit in result.stderr, result.stderr[:1000]
    assert {file: file.stat().st_mtime_ns for file in danbi.folder.iterdir()} == before


@pytest.mark.parametrize("shape", LARGEST)
def test_a_graph_just_below_a_limit_fits_in_memory(danbi, shape):
    save(danbi, LARGEST[shape]())
    for command in ["stubs"], ["export", "out"]:
        result = capped(danbi, command)
        assert result.returncode == 0, result.stderr[:1000]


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


def test_statistics_are_bounded_too(danbi):
    save(danbi, kernel(""))
    (danbi.folder / "deep.json").write_text("[" * 60 * MIB)
    (danbi.folder / "wide.json").write_text('{"format": 1, "workers": 1e99, "kernels": [], "queues": []}')
    for file, cause in ("/dev/zero", "64 MiB"), ("deep.json", "too many"), ("wide.json", "out of range"):
        result = capped(danbi, ["draw", "-o", "out.dot", "--stats", file])
        assert result.returncode == 2 and cause in result.stderr, result.stderr
