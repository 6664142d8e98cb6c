"""The `k` that a kernel's functions get."""

from __future__ import annotations

import array
import os
import select
import struct
from enum import Enum
from typing import Any, BinaryIO, NamedTuple, NoReturn, Protocol, SupportsIndex

from .call import Call, whole
from .channel import Message, Request
from .ports import InputPort, OutputPort, Port
from .values import Inputs, Named, Outputs, Values

_SIGNAL = struct.Struct("@dN?dNN")  # This is danbi_signal.
_FAILED = 2


class Status(Enum):
    OK = 0
    DONE = 1


class RunState(Enum):
    RUNNING = 0
    STOPPING = 1
    CANCELLED = 2


class Signal(NamedTuple):
    """What a stream's items mean. A field that is 0 or None is unknown."""

    sample_rate: float = 0.0
    channels: int = 0
    centre_frequency: float | None = None
    width: int = 0
    height: int = 0


class Failure(BaseException):
    """Ends the call, and fails the run with this message. It is no Exception, so that kernels pass it on."""

    ending = Request.FAILED


class DrainingFailure(Failure):
    ending = Request.FAILED_DRAINING


class HasFileno(Protocol):
    def fileno(self) -> int: ...


class Kernel:
    """Each thread has its own. They share `state`, and any other attribute that the kernel sets."""

    __slots__ = ("__dict__", "_call", "_values", "inputs", "outputs", "params")

    OK, DONE = Status.OK, Status.DONE
    RUNNING, STOPPING, CANCELLED = RunState.RUNNING, RunState.STOPPING, RunState.CANCELLED
    ENDLESS = (1 << 64) - 1

    state: Any

    def __init__(self, call: Call, values: Values, shared: dict[str, Any]) -> None:
        self.__dict__ = shared
        self._call = call
        self._values = values
        self.params = values.params
        # A block kernel finds windows in these while it fires, and a dynamic kernel always finds its ports.
        self.inputs = Inputs()
        self.outputs = Outputs()
        if not values.is_block:
            numbered = enumerate(values.outputs, len(values.inputs))
            self.inputs = Inputs((name, InputPort(call, name, i)) for i, name in enumerate(values.inputs))
            self.outputs = Outputs((name, OutputPort(call, name, i)) for i, name in numbered)

    @property
    def name(self) -> str:
        """The kernel's name in the graph."""
        return self._values.name

    @property
    def first(self) -> int:
        """The number of a block call's first firing. It is read-only, so a flag of this name is refused."""
        return self._call.first

    @property
    def rates(self) -> Named[Any]:
        """A block kernel's `pop` and `peek`, or `push`, by port."""
        return self._values.rates

    @property
    def buffers(self) -> Named[Any]:
        """The read-only arrays, by field."""
        return self._values.buffers

    def fail(self, message: object) -> NoReturn:
        """Fails the run with this message and no traceback. In check_change, it refuses the change."""
        raise Failure(str(message))

    def fail_draining(self, message: object) -> NoReturn:
        """Fails the run too, but lets the graph drain and keep its outputs, as after Ctrl-C."""
        raise DrainingFailure(str(message))

    def warn(self, message: object) -> None:
        """Prints a warning that names the kernel. The run goes on."""
        self._call.tell(Request.WARN, text=str(message))

    def run_state(self) -> RunState:
        """Lets finish tell a whole stream from a cut one."""
        return RunState(self._call.ask(Request.RUN_STATE)[0])

    def change_is_due(self) -> bool:
        """Tells a dynamic firing that a change of live parameters waits for it to return."""
        return bool(self._call.ask(Request.CHANGE_IS_DUE)[0])

    def signal_of(self, port: str | Port) -> Signal:
        """Gives the description of an input or an output."""
        answer = self._call.ask(
            Request.SIGNAL_OF, self._number(port, *self._values.inputs, *self._values.outputs)
        )
        sample_rate, channels, has_centre, centre, width, height = _SIGNAL.unpack_from(answer)
        return Signal(sample_rate, channels, centre if has_centre else None, width, height)

    def describe(self, port: str | Port, signal: Signal | None = None, **fields: Any) -> None:
        """Describes an output that has `described = true`, once, before its first push."""
        rate, channels, centre, width, height = (signal or Signal())._replace(**fields)
        data = _SIGNAL.pack(
            rate, whole(channels), centre is not None, centre or 0, whole(width), whole(height)
        )
        number = len(self._values.inputs) + self._number(port, *self._values.outputs)
        if self._call.ask(Request.DESCRIBE, number, text=data)[0] == _FAILED:
            self.fail("its description was refused")

    def set_firings(self, count: SupportsIndex) -> None:
        """In a block kernel's init: ends it after this many firings."""
        self._call.tell(Request.SET_FIRINGS, first=whole(count))

    def done_after(self, firings: SupportsIndex) -> Status:
        """`return k.done_after(m)` commits the first m <= n firings, and ends a sequential block kernel."""
        self._call.tell(Request.DONE_AFTER, first=whole(firings))
        self._call.has_ended = True
        return Status.DONE

    def wait_any(self, *inputs: str | Port) -> int:
        """Waits until a listed input has an item. Gives the first such one's position, or -1 when all have ended."""
        if self._values.is_block or self._call.hook not in (Message.FIRE, Message.FINISH) or not inputs:
            raise RuntimeError("wait_any takes one or more inputs, in a dynamic kernel's fire or finish")
        numbers = array.array("I", (self._number(port, *self._values.inputs) for port in inputs))
        position = self._call.ask(Request.WAIT_ANY, numbers[0], text=numbers.tobytes())[0]
        self._call.was_refused |= position < 0
        return position

    def wait_fd(self, file: int | HasFileno, events: int = select.POLLIN, *, draining: bool = False) -> bool:
        """Waits until poll would report the events. Gives False when the run stops, unless it is `draining`."""
        descriptor = file if isinstance(file, int) else file.fileno()
        return bool(self._call.ask(Request.WAIT_FD, 0, whole(events), draining, descriptor=descriptor)[0])

    def wait_fd_draining(self, file: int | HasFileno, events: int = select.POLLOUT) -> bool:
        """Does the same as wait_fd, but goes on waiting while the graph drains."""
        return self.wait_fd(file, events, draining=True)

    def open_output(self, path: str | os.PathLike[str]) -> BinaryIO:
        """Opens a file to write and close. An old one is replaced only when the run ends well."""
        self._call.ask(Request.OPEN_OUTPUT, text=os.fsencode(path))
        if not self._call.channel.descriptors:
            self.fail(f"it cannot write {path}")
        return os.fdopen(self._call.channel.descriptors[0], "wb")

    def discard_output(self, path: str | os.PathLike[str]) -> None:
        """Takes back open_output: an old file stays as it is, and a new one is removed."""
        self._call.tell(Request.DISCARD_OUTPUT, text=os.fsencode(path))

    def claim_input(self, path: str | os.PathLike[str]) -> bool:
        """Keeps the run from writing a file that the kernel reads. Gives False for an output that is still empty."""
        status = self._call.ask(Request.CLAIM_INPUT, text=os.fsencode(path))[0]
        if status == _FAILED:
            self.fail(f"it cannot read {path}")
        return status == Status.OK.value

    def latency(self) -> float:
        """Gives the run's latency in seconds."""
        return float(struct.unpack("d", self._call.ask(Request.LATENCY))[0])

    def set_pace(self, items_per_second: float) -> None:
        """Says how many items a second pass each port of a kernel that has a clock."""
        self._call.tell(Request.SET_PACE, first=struct.unpack("Q", struct.pack("d", items_per_second))[0])

    def can_wait(self) -> None:
        """In init: says that a source with a clock loses nothing while it waits for room."""
        self._call.tell(Request.CAN_WAIT)

    def count_dropped(self, items: SupportsIndex) -> None:
        """Counts items that a device has lost."""
        self._call.tell(Request.COUNT_DROPPED, first=whole(items))

    def count_filled(self, items: SupportsIndex) -> None:
        """Counts items that a device has filled with silence."""
        self._call.tell(Request.COUNT_FILLED, first=whole(items))

    @staticmethod
    def _number(port: str | Port, *names: str) -> int:
        name = port.name if isinstance(port, Port) else port
        if name not in names:
            raise KeyError(
                f"this call has no use for the port {name!r}; it takes {', '.join(map(repr, names)) or 'none'}"
            )
        return names.index(name)
