"""Graphs around kernels in Python and C++, for the tests of both."""

import sys
import textwrap

from harness import Program, queue, use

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
    return own(name, source, f'name = "in", type = "{item}", {rates}', f'name = "out", type = "{item}", push = 1', more)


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
    text += use("read", "io.read", item, path="$input") + kernels + use("write", "io.write", item, path="$output")
    row = ["read", *names.split(), "write"]
    return graph(danbi, text + "".join(queue(f"{a}.out", f"{b}.in", '"$room"') for a, b in zip(row, row[1:])))
