"""Graphs around kernels in Python and C++, for the tests of both."""

import sys
import textwrap
from pathlib import Path

import numpy as np
from harness import Program, queue, use

ITEMS = np.arange(200_000, dtype="i4")
COPY = 'def fire(k, n):\n    k.outputs["out"][:] = k.inputs["in"]\n'
RECORDS = """
[[type]]
name = "inner"
fields = [{ name = "flag", type = "u8" }, { name = "z", type = "cf64" }]
[[type]]
name = "point"
fields = [{ name = "id", type = "i16" }, { name = "x", type = "f32", count = 3 }, { name = "at", type = "inner" }]
"""


def own(name, source, inputs="", outputs="", more=""):
    """The [[kernel]] table of one of the user's kernels. Ports are given as the insides of their tables."""

    def ports(text):
        return "[" + ", ".join("{ " + port + " }" for port in text.split(";") if port) + "]"

    return f'[[kernel]]\nname = "{name}"\nsource = "{source}"\ninputs = {ports(inputs)}\noutputs = {ports(outputs)}\n{more}\n'


def block(name, source, more="", rates="pop = 1", item="i32"):
    return own(
        name,
        source,
        f'name = "in", type = "{item}", {rates}',
        f'name = "out", type = "{item}", push = 1',
        more,
    )


def dynamic(name, source, more="", item="i32"):
    return own(name, source, f'name = "in", type = "{item}"', f'name = "out", type = "{item}"', more)


def write(danbi, name, text):
    (danbi.folder / name).parent.mkdir(parents=True, exist_ok=True)
    (danbi.folder / name).write_text(textwrap.dedent(text).lstrip("\n"))


def graph(danbi, text, name="graph"):
    """Saves a graph. Its Python kernels run under the interpreter of the tests."""
    danbi.environment.setdefault("DANBI_PYTHON", sys.executable)
    (danbi.folder / f"{name}.danbi").write_text("format = 2\n" + text)
    return danbi.graph_file(f"{name}.danbi")


def chain(danbi, kernels, names, top="", params="", item="i32") -> Program:
    """The kernels in a row, between the files `input` and `output`, with queues of `room` items."""
    text = f'{top}\n[params]\ninput = "input.raw"\noutput = "output.raw"\nroom = 4096\n{params}\n'
    text += (
        use("read", "io.read", item, path="$input") + kernels + use("write", "io.write", item, path="$output")
    )
    row = ["read", *names.split(), "write"]
    return graph(danbi, text + "".join(queue(f"{a}.out", f"{b}.in", '"$room"') for a, b in zip(row, row[1:])))


def one_block(danbi, code, more=""):
    write(danbi, "one.py", code)
    ITEMS.tofile(danbi.folder / "input.raw")
    return chain(
        danbi,
        block("one", "one.py", 'params.by = { value = "$by", live = true }\n' + more),
        "one",
        params="by = 3",
    )


def one_dynamic(danbi, code, more=""):
    write(danbi, "one.py", code)
    ITEMS.tofile(danbi.folder / "input.raw")
    return chain(danbi, dynamic("one", "one.py", more), "one")


def interpreters(danbi):
    """The processes that run a kernel of this test."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            words = (process / "cmdline").read_bytes()
        except OSError:
            continue
        if b"run_kernel.py" in words and bytes(danbi.folder) in words:
            found.append(int(process.name))
    return found
