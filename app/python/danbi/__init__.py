"""Runs DANBI stream graphs on NumPy arrays.

    y = danbi.run("filter.danbi", inputs={"x": x}, params={"gain": 2})["y"]

    with danbi.start("receiver.danbi") as run:
        run.push("x", block)
        y = run.pop("y", 4096, timeout=1)

A graph runs in a process of its own, which is the program that `danbi run` starts.
"""

from ._errors import Error, GraphWarning
from ._graph import Graph, load
from ._result import Result
from ._rings import Signal
from ._run import Run, run, start

__all__ = ["Error", "Graph", "GraphWarning", "Result", "Run", "Signal", "load", "run", "start"]
