"""The graphs that several of these tests run, so that each is compiled once."""

from pathlib import Path

import danbi
import numpy as np

LOUDER = Path(__file__).parent / "graphs/louder.danbi"
MOODY = Path(__file__).parent / "graphs/moody.danbi"
MANY = 3_000_000  # So many floats are more than the rings and queues hold together.


def ramp(count):
    return np.arange(count, dtype="f4")


def sum_and_first(**stated):
    """Gives a + b at `sum`, and a at `first`."""
    graph = danbi.Graph("sum").kernel("add", "math.add", "f32").kernel("copy", "math.scale", "f32")
    graph.input("a", ["add.in0", "copy"], **stated).input("b", "add.in1", **stated)
    return graph.output("sum", "add").output("first", "copy")


def offset():
    """Adds an endless 1 to x."""
    graph = danbi.Graph("offset").kernel("one", "flow.constant", "f32", params={"value": 1})
    return (
        graph.kernel("add", "math.add", "f32")
        .queue("one", "add.in1")
        .input("x", "add.in0")
        .output("y", "add")
    )


def endless():
    return (
        danbi.Graph("endless").kernel("one", "flow.constant", "f32", params={"value": 1}).output("y", "one")
    )
