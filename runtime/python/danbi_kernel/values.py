"""What the graph says of a kernel: its ports, rates, parameters and buffers."""

from __future__ import annotations

import ast
import mmap
import os
import struct
from collections.abc import Iterator
from typing import Any, NamedTuple, NoReturn, TypeVar

import numpy

from .windows import Window

Value = TypeVar("Value")
_BOUNDARY = 64


class Named(dict[str, Value]):
    """Values by name, which a kernel only reads. A wrong name is answered with the right ones."""

    _noun = "port"

    def __missing__(self, name: str) -> NoReturn:
        known = "it has " + ", ".join(map(repr, self)) if self else "it has none here"
        raise KeyError(f"the kernel has no {self._noun} {name!r}; {known}")

    def __setitem__(self, name: str, value: Any) -> None:
        raise TypeError(f"a kernel cannot set its {self._noun} {name!r}")

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


class Params(Named[Any]):
    _noun = "parameter"


class Buffers(Named[Window]):
    _noun = "buffer"


class Inputs(Named[Any]):
    _noun = "input"


class Outputs(Named[Any]):
    _noun = "output"


class OutputWindows(Outputs):
    """A block kernel's output windows. Assigning to one fills it, since nobody would read a new array."""

    def __setitem__(self, name: str, value: Any) -> None:
        if value is not self[name]:
            self[name][...] = value


class InputRates(NamedTuple):
    pop: int
    peek: int


class OutputRates(NamedTuple):
    push: int


def _pieces(descriptor: int) -> Iterator[memoryview]:
    try:
        rest = memoryview(mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ))
    finally:
        os.close(descriptor)
    while rest:
        (size,) = struct.unpack_from("Q", rest)
        yield rest[_BOUNDARY : _BOUNDARY + size]
        rest = rest[_BOUNDARY + size + -size % _BOUNDARY :]


def _param(kind: str, dtype: str, data: bytes) -> Any:
    if kind == "string":
        return os.fsdecode(data)
    items = numpy.frombuffer(data, dtype)
    return items if kind == "array" else items.item()


def _constant(kind: str, dtype: str, text: bytes) -> Any:
    if kind == "string":
        return os.fsdecode(text)
    if dtype == "?":
        return text == b"true"
    parts = numpy.array(text.decode().split(",") if text else [], str).astype(
        numpy.zeros(0, dtype).real.dtype
    )
    return _param(kind, dtype, parts.tobytes())


class Values:
    """Reads the file that comes with a call, and closes it. Only that of init holds the buffers."""

    def __init__(self, descriptor: int) -> None:
        pieces = _pieces(descriptor)
        interface = ast.literal_eval(str(next(pieces), "ascii"))
        self.function: str = interface["function"]
        self.is_block: bool = interface["block"]
        self.inputs = {name: numpy.dtype(dtype) for name, dtype in interface["inputs"]}
        self.outputs = {name: numpy.dtype(dtype) for name, dtype in interface["outputs"]}
        self.name = str(next(pieces), "utf-8")
        rates = zip([*self.inputs, *self.outputs], struct.iter_unpack("NN", next(pieces)))
        self.rates: Named[Any] = Named(
            (name, InputRates(*pair) if name in self.inputs else OutputRates(pair[0])) for name, pair in rates
        )
        params = [
            (name, _param(kind, dtype, bytes(next(pieces)))) for name, kind, dtype in interface["params"]
        ]
        constants = [(name, _constant(*rest)) for name, *rest in interface["constants"]]
        self.params = Params(constants + params)
        buffers = zip(interface["buffers"], pieces)
        self.buffers = Buffers(
            (name, numpy.frombuffer(data, numpy.dtype(dtype))) for (name, dtype), data in buffers
        )
