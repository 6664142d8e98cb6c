"""Kernels in Python. A graph is compiled once for all the code that its file is given."""

import json
import re

import numpy as np
import pytest
from harness import BUILD, Program, queue, use
from languages import (
    COPY,
    ITEMS,
    RECORDS,
    block,
    chain,
    dynamic,
    graph,
    interpreters,
    one_block,
    one_dynamic,
    own,
    write,
)


def result(danbi):
    return np.fromfile(danbi.folder / "output.raw", "i4")


def test_windows_are_views_and_the_rest_of_k_is_there(danbi):
    code = """
        import numpy
        def init(k):
            k.state = 0
            assert k.name == "one" and k.rates["in"] == (1, 1) and k.rates["out"].push == 1
        def fire(k, n):
            items, out = k.inputs["in"], k.outputs["out"]
            assert items.dtype == numpy.int32 and items.shape == out.shape == (n,) and k.first == k.state
            assert not items.flags.writeable and out.flags.writeable and not items.flags.owndata
            address = items.ctypes.data
            spans = [line.split() for line in open("/proc/self/maps") if "danbi-queue" in line]
            assert any(int(s[0].split("-")[0], 16) <= address < int(s[0].split("-")[1], 16) for s in spans)
            k.outputs["out"] = items * k.params["by"]
            k.state += n
        def finish(k):
            k.warn("a word")
            print(k.state, k.run_state() == k.RUNNING)
    """
    run = one_block(danbi, code).attempt(by=5)
    assert (run.returncode, run.stdout) == (0, b"200000 True\n"), run.stderr
    assert "warning: kernel 'one': a word" in run.stderr
    assert np.array_equal(result(danbi), ITEMS * 5) and not interpreters(danbi)


@pytest.mark.parametrize("room", [1000, 50_000])
def test_a_kept_window_keeps_its_items_and_reaches_no_later_ones(danbi, room):
    code = """
        import numpy
        kept, rooms = [], []
        def fire(k, n):
            k.outputs["out"][:] = k.inputs["in"]
            for room in rooms:
                room[:] = -1
            kept.append((k.first, k.inputs["in"][::-1] if len(kept) % 2 else memoryview(k.inputs["in"])[::-1]))
            rooms.append(k.outputs["out"][:])
        def finish(k):
            assert len(kept) > 3
            for first, items in kept:
                assert numpy.array_equal(items[::-1], numpy.arange(first, first + len(items)))
    """
    one_block(danbi, code).run(room=room)
    assert np.array_equal(result(danbi), ITEMS)


def test_a_dynamic_kernel_has_the_c_calls_and_follows_a_growing_queue(danbi):
    code = """
        import numpy
        def fire(k):
            source, sink = k.inputs["in"], k.outputs["out"]
            if k.state is None:
                k.state = source.reserve_peek_pop(150_000, 100_000)
                source.commit_pop()
                assert len(source.reserve_pop(0)) == 0
                source.commit_pop()
                assert source.reserve_pop(100_001) is None and k.wait_any("in") == 0
            items = source.reserve_pop_up_to(999)
            if items is None:
                return k.DONE
            odd = items[items % 2 == 1]
            room = sink.reserve_push(len(items))
            room[: len(odd)] = odd
            sink.commit_push_some(len(odd))
            source.commit_pop()
        def finish(k):
            assert numpy.array_equal(k.state, numpy.arange(150_000))
            k.outputs["out"].reserve_push_available(1)[:] = -1
            k.outputs["out"].commit_push()
    """
    one_dynamic(danbi, code).run(warns=True)
    assert np.array_equal(result(danbi), np.append(ITEMS[100_001::2], -1))


def test_a_chain_of_parallel_padded_and_twice_used_kernels(danbi):
    write(danbi, "lib/helpers/__init__.py", "from .sums import pairs")
    write(danbi, "lib/helpers/sums.py", "def pairs(x):\n    return x[1:] + x[:-1]")
    write(
        danbi,
        "lib/queue.py",
        """
        import queue, helpers
        calls = []
        def init(k):
            calls.append(queue.Queue())
            assert len(calls) == 1
        def fire(k, n):
            k.outputs["out"][:] = helpers.pairs(k.inputs["in"])
    """,
    )
    write(
        danbi,
        "negate.py",
        """
        import time
        def init(k):
            k.sign = -1
        def fire(k):
            items = k.inputs["in"].reserve_pop_up_to(3000)
            if items is None or (room := k.outputs["out"].reserve_push(len(items))) is None:
                return
            time.sleep(items[0] % 3 / 1000)
            room[:] = k.sign * items
            k.inputs["in"].commit_pop()
            k.outputs["out"].commit_push()
    """,
    )
    rates = "pop = 1, peek = 2, pad_before = 1"
    kernels = block("a", "lib/queue.py", rates=rates) + block("b", "lib/queue.py", "parallel = true", rates)
    program = chain(danbi, kernels + dynamic("c", "negate.py", "parallel = true"), "a b c")
    expected = -np.convolve(ITEMS, [1, 2, 1])[: len(ITEMS)]
    assert np.array_equal(program.on(ITEMS, "i32", workers=(1, 4), room=16384), expected)
    assert not list(danbi.folder.rglob("__pycache__"))
    if (BUILD / "lib/libdanbi_runtime_mpi.a").exists():
        danbi.environment |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
        program.run("--ranks", 2, room=16384, output="ranks.raw", warns=True)
        assert np.array_equal(np.fromfile(danbi.folder / "ranks.raw", "i4"), expected) and not interpreters(
            danbi
        )

    assert "Python 3.11 or newer with NumPy" in danbi.command("export", "graph.danbi", "out").stderr
    assert "NumPy" in (danbi.folder / "out/README.md").read_text()
    exported = program.exported()
    (danbi.folder / "lib").rename(danbi.folder / "gone")
    (danbi.folder / "graph-export").rename(danbi.folder / "moved")
    moved = Program(danbi, [danbi.folder / "moved/build" / exported.command[0].name])
    assert np.array_equal(moved.on(ITEMS, "i32", workers=(2,), room=16384), expected)


def test_records_values_descriptions_and_a_cycle(danbi):
    write(
        danbi,
        "make.py",
        """
        def init(k):
            assert (k.params["text"], k.params["on"], k.params["gain"]) == ("é", True, 0.5)
            assert k.params["taps"].dtype == "c8" and list(k.params["taps"]) == [1 + 2j] and not len(k.params["none"])
            assert k.buffers["table"]["at"]["z"][0] == 3j and not k.buffers["table"].flags.writeable
            k.set_firings(5)
            k.describe("out", sample_rate=8000, centre_frequency=0)
        def fire(k, n):
            k.outputs["out"][:] = k.buffers["table"][0]
            k.outputs["out"]["id"] = range(k.first, k.first + n)
    """,
    )
    write(
        danbi,
        "total.py",
        """
        def fire(k, n):
            assert k.signal_of("in") == (8000, 0, 0, 0, 0)
            k.outputs["out"][:] = k.inputs["back"] + k.inputs["in"]["id"] + k.inputs["in"]["x"][:, 2]
    """,
    )
    write(
        danbi,
        "show.py",
        """
        def fire(k, n):
            print(*k.inputs["in"][: 4 - k.first], sep="\\n")
            if k.first + n >= 4:
                return k.done_after(4 - k.first)
    """,
    )
    text = (
        RECORDS
        + '[[buffer]]\nname = "table"\ntype = "point"\nvalues = [{ x = [1, 2, 10], at = { z = [0, 3] } }]\n'
    )
    values = 'params = { text = "é", on = true, gain = 0.5, taps = { type = "cf32[]", value = [[1, 2]] }, none = { type = "f32[]", value = [] } }\n'
    text += own(
        "make",
        "make.py",
        "",
        'name = "out", type = "point", push = 1, described = true',
        values + 'buffers.table = "table"',
    )
    text += own(
        "total",
        "total.py",
        'name = "in", type = "point", pop = 1; name = "back", type = "i32", pop = 1',
        'name = "out", type = "i32", push = 1',
    )
    text += own("show", "show.py", 'name = "in", type = "i32", pop = 1')
    text += queue("make.out", "total.in") + queue("total.out", "show.in")
    text += queue("total.out", "total.back") + "feedback = true\ninitial = [0]\n"
    assert graph(danbi, text).run(warns=True).split() == [b"10", b"21", b"33", b"46"]


def test_a_pack_in_python_gets_its_fixed_values(danbi):
    write(
        danbi,
        "mine/pack.toml",
        """
        format = 2
        [[kernel]]
        name = "scale"
        source = "scale.py"
        inputs = [{ name = "in", type = "$type", pop = 1 }]
        outputs = [{ name = "out", type = "$type", push = 1 }]
        params = { by = { type = "i64", value = 2, fixed = true }, mode = { type = "string", value = "it's", fixed = true } }
    """,
    )
    write(
        danbi,
        "mine/scale.py",
        COPY + '    k.outputs["out"] *= k.params["by"] * (k.params["mode"] == "it\'s")',
    )
    assert np.array_equal(
        chain(danbi, use("one", "mine.scale", "i32", by=4), "one").on(ITEMS, "i32", (2,)), ITEMS * 4
    )


def test_changes_reach_both_hooks(danbi):
    code = """
        def check_change(k):
            if k.params["by"] < 0:
                k.fail("no negative factor")
        def change(k, old):
            print(old.params["by"], k.params["by"], k.first)
        def fire(k, n):
            k.outputs["out"][:] = k.inputs["in"] * k.params["by"]
    """
    program = one_block(danbi, code)
    write(danbi, "changes.txt", "one 1000 by=7\n")
    assert program.run("--replay-changes", "changes.txt") == b"3 7 1000\n"
    assert np.array_equal(result(danbi), ITEMS * np.where(ITEMS < 1000, 3, 7))
    write(danbi, "changes.txt", "one 1000 by=-1\n")
    refused = program.attempt("--replay-changes", "changes.txt")
    assert "no negative factor" in refused.stderr and b"-1" not in refused.stdout


def test_it_is_stepped_and_profiled(danbi):
    program = one_block(danbi, COPY)
    program.run("--stats", "stats.json")
    kernels = {
        kernel["name"]: kernel for kernel in json.loads((danbi.folder / "stats.json").read_text())["kernels"]
    }
    assert kernels["one"]["firings"] == len(ITEMS) and kernels["one"]["work_seconds"] > 0
    commands = b"break one firing 5\ncontinue\nstep one 2\nkernels\nquit\n"
    stepped = danbi.execute([danbi.program, "debug", "graph.danbi"], commands)
    assert "'one' is about to make firing 5" in stepped.stderr and not interpreters(danbi)
    assert re.search(r"(?m)^ *one\b.*\b7\b", stepped.stderr), (stepped.stderr,)


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("latin-1", "\n")])
def test_a_kernel_runs_and_exports_its_imports_however_it_was_saved(danbi, encoding, line_end):
    program = one_block(danbi, "")
    code = "# coding: latin-1\n" * (encoding == "latin-1") + "import os, \\\n  first as one  # import spare\n"
    code += f'"from spare, é"\nif one: from second import word\n{COPY}'
    (danbi.folder / "one.py").write_bytes(code.replace("\n", line_end).encode(encoding))
    for name in "first", "second", "spare":
        write(danbi, f"{name}.py", "word = 1")
    program.run()
    danbi.succeed([danbi.program, "export", "graph.danbi", "out"])
    assert {file.stem for file in (danbi.folder / "out/kernels").iterdir()} == {"one", "first", "second"}
