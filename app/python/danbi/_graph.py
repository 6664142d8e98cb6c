"""Builds, loads, saves and draws graphs. The command judges them, as it judges a file."""

import itertools
import os
import subprocess
import tempfile
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _command
from ._errors import MISSING, Error
from ._toml import dumps, plain

_FORMAT = 2


class Graph:
    """A graph that is built in Python, or that `load` has read. A notebook shows it as its diagram.

    Each method adds one table of a graph file, takes that table's other keys as keywords, and gives the graph.
    `tables` holds them all as plain dicts and lists, which may be changed too. Relative paths start from the
    folder of `path`, which is the working directory until the graph is saved.
    """

    def __init__(self, name: str = "graph", **keys: Any) -> None:
        self.tables: dict[str, Any] = {"format": _FORMAT, "name": name, **keys}
        self.path = os.path.abspath(f"{name.replace('/', '_')}.danbi")
        self._original = ""

    def _add(self, kind: str, keys: Mapping[str, Any]) -> "Graph":
        self.tables.setdefault(kind, []).append(plain(keys))
        return self

    def param(self, name: str, value: Any = None, **keys: Any) -> "Graph":
        """Adds one of the graph's parameters, which a kernel names as "$NAME", or gives it a new default."""
        params = self.tables.setdefault("params", {})
        keys = {**params[name], **keys} if isinstance(params.get(name), dict) else keys
        if not isinstance(value, str | None) and np.ndim(value) > 0 and np.iscomplexobj(value):
            keys.setdefault("type", "cf64[]")
        params[name] = plain(
            {**keys, "value": keys.get("value") if value is None else value} if keys else value
        )
        return self

    def kernel(self, name: str, use: str | None = None, type: str | DTypeLike = None, **keys: Any) -> "Graph":
        """Adds a library kernel or a subgraph with `use`, or your own with `inputs`, `outputs` and `source`."""
        if use and self.tables.get("format", 1) < _FORMAT:
            raise Error(
                f"{self.path} is in an older format, whose kernels have other defaults; run `danbi upgrade`"
            )
        return self._add("kernel", {"name": name, "use": use, "type": type, **keys})

    def queue(self, source: str, target: str, **keys: Any) -> "Graph":
        """Joins two ports "KERNEL.PORT". A kernel's name alone stands for its `out` or its `in`."""
        return self._add("queue", {"from": _end(source, "out"), "to": _end(target, "in"), **keys})

    def chain(self, *kernels: str) -> "Graph":
        """Joins the `out` of each kernel to the `in` of the next."""
        for source, target in itertools.pairwise(kernels):
            self.queue(source, target)
        return self

    def input(self, name: str, to: str | Sequence[str], **keys: Any) -> "Graph":
        ends = [_end(each, "in") for each in ([to] if isinstance(to, str) else to)]
        return self._add("input", {"name": name, "to": ends, **keys})

    def output(self, name: str, source: str, **keys: Any) -> "Graph":
        return self._add("output", {"name": name, "from": _end(source, "out"), **keys})

    def buffer(self, name: str, values: ArrayLike | None = None, **keys: Any) -> "Graph":
        """Adds a read-only array. Without a `type`, it has that of its values."""
        if values is not None and "type" not in keys:
            keys["type"] = np.asarray(values).dtype
        return self._add("buffer", {"name": name, **keys, "values": values})

    def record(self, name: str, fields: DTypeLike, **keys: Any) -> "Graph":
        """Adds an item type with the fields of a structured dtype. C decides where each of them lies."""
        dtype: np.dtype[Any] = np.dtype(fields)
        entries: list[dict[str, Any]] = []
        for field in dtype.names or ():
            base, shape = dtype[field].base, dtype[field].shape
            if base.names:
                self.record(f"{name}_{field}", base)
            kind = f"{name}_{field}" if base.names else {"S": "text", "M": "time"}.get(base.kind) or base
            entries.append({"name": field, "type": kind})
            if base.kind == "S":
                if shape:
                    raise Error(f"the field '{field}' is an array of texts; give each a field of its own")
                entries[-1]["count"] = base.itemsize + 1
            elif shape:
                entries[-1]["count"] = int(np.prod(shape))
        return self._add("type", {"name": name, "fields": entries, **keys})

    def text(self) -> str:
        return dumps(self.tables, self._original)

    def check(self, params: Mapping[str, object] | None = None) -> None:
        """Raises the graph's errors and gives its warnings, as `danbi check` does. It compiles and runs nothing."""
        source = Source.of(self)
        _command.call(["check", *source.arguments(params or {})], source.text)

    def save(self, path: str | os.PathLike[str] | None = None) -> None:
        """Saves it as the editor would, by default where it was loaded from."""
        target = os.path.abspath(self.path if path is None else path)
        _command.call(["fmt", target], self.text())
        self.path = target

    def svg(self) -> str:
        return Source.of(self).svg()

    def _repr_svg_(self) -> str | None:
        try:
            return self.svg()
        except Error:  # The notebook then shows the text.
            return None

    def __repr__(self) -> str:
        kernels = ", ".join(str(kernel.get("name")) for kernel in self.tables.get("kernel", ()))
        return f"<danbi.Graph {os.path.basename(self.path)}: {kernels or 'empty'}>"


def load(path: str | os.PathLike[str]) -> Graph:
    """Reads a graph file. Saving it again keeps its comments."""
    graph = Graph()
    graph.path = os.path.abspath(path)
    try:
        with open(path, "rb") as file:
            data = file.read()
        text = data.decode("utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig")
        graph._original = text.replace("\r\n", "\n").replace("\r", "\n")
        graph.tables = tomllib.loads(graph._original)
    except (OSError, ValueError, RecursionError) as fault:
        raise Error(f"cannot read the graph {os.fspath(path)}: {fault}") from None
    return graph


@dataclass(frozen=True)
class Source:
    """How the command gets a graph: by its path, and for a Graph also by its text."""

    path: str
    text: str
    folder: str  # This was the working directory.

    @staticmethod
    def of(graph: Graph | str | os.PathLike[str]) -> "Source":
        if isinstance(graph, Graph):
            return Source(graph.path, graph.text() or "\n", "")
        if not isinstance(graph, str | os.PathLike):
            raise Error(f"a graph is a danbi.Graph or the path of a file, not {type(graph).__name__}")
        return Source(os.fspath(graph), "", "" if os.path.isabs(graph) else os.getcwd())

    def arguments(self, params: Mapping[str, object]) -> list[str]:
        if not isinstance(params, Mapping):
            raise Error(f"`params` is a dict such as {{'gain': 2}}, not {type(params).__name__}")
        has_arrays = any(
            hasattr(value, "__len__") and not isinstance(value, str) for value in params.values()
        )
        complex_params = self._complex_params() if has_arrays else set()
        words = []
        for name, value in params.items():
            words += ["--param", f"{name}={_command.value_text(name, value, name in complex_params)}"]
        return [*words, "--", self.path]

    def _complex_params(self) -> set[str]:
        try:
            declared = (tomllib.loads(self.text) if self.text else load(self.path).tables)["params"].items()
        except (Error, KeyError, AttributeError, ValueError):  # The command will say what is wrong.
            return set()
        return {
            name
            for name, keys in declared
            if isinstance(keys, dict) and _command.is_complex_type(keys.get("type"))
        }

    def svg(self, statistics: str = "") -> str:
        with tempfile.TemporaryDirectory() as folder:
            words = ["draw", os.path.join(self.folder, self.path), "-o", f"{folder}/graph.dot"]
            if statistics:
                with open(f"{folder}/stats.json", "w") as file:
                    file.write(statistics)
                words += ["--stats", file.name]
            _command.call(words, self.text, warns=False)
            try:
                drawn = subprocess.run(
                    ["dot", "-Tsvg", f"{folder}/graph.dot"], capture_output=True, check=True
                )
            except (OSError, subprocess.CalledProcessError) as fault:
                raise Error(
                    f"a picture needs `dot`, which Debian has in graphviz: {fault}", MISSING
                ) from None
        return drawn.stdout.decode()


def _end(name: str, port: str) -> str:
    return name if "." in name else f"{name}.{port}"
