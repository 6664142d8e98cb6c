"""Runs a graph: `run` for whole arrays, and `start` for streams."""

import math
import os
import sys
import threading
import time
import weakref
from collections.abc import Callable, Mapping
from contextlib import suppress
from types import TracebackType
from typing import Any, TypeVar

from numpy.typing import ArrayLike

from . import _command
from ._errors import FAILED, Error
from ._graph import Graph, Source
from ._items import Array, checked_frames
from ._result import Result
from ._rings import Input, Output, Signal
from ._session import Session

GraphLike = Graph | str | os.PathLike[str]
_Port = TypeVar("_Port")

_FACTS = ("sample_rate", "channels", "centre_frequency", "width", "height")

# A push that has not moved for so many seconds may be waiting for a push into another input.
_PATIENCE = 0.02


def run(
    graph: GraphLike,
    inputs: Mapping[str, ArrayLike] | None = None,
    params: Mapping[str, object] | None = None,
    **options: Any,
) -> Result:
    """Runs a graph to its end, with an array for each of its own inputs, and gives one for each output.

    The options are those of `start`. A second axis states an input's channels.
    """
    if not isinstance(inputs, Mapping | None):
        raise Error(f"`inputs` is a dict such as {{'x': array}}, not {type(inputs).__name__}")
    running = Run(graph, params or {}, options, inputs or {})
    try:
        return running.wait()
    finally:
        running._session.end()


def start(graph: GraphLike, params: Mapping[str, object] | None = None, **options: Any) -> "Run":
    """Starts a graph, for a `with` block that pushes and pops at its own ports.

    `sample_rate`, `channels`, `centre_frequency`, `width` and `height` describe the inputs. Each is one number
    for all, or a dict by input. Any other option is a flag of `danbi run`, such as `workers=2` or `strict=True`.
    """
    return Run(graph, params or {}, options)


class Run:
    """A graph that is running, which `start` gives. Any thread may use it."""

    def __init__(
        self,
        graph: GraphLike,
        params: Mapping[str, object],
        options: dict[str, Any],
        arrays: Mapping[str, ArrayLike] | None = None,
    ) -> None:
        self._source = Source.of(graph)
        self._setting = threading.Lock()
        self._sets = 0
        self._has_raised = False
        facts = {key: value for key in _FACTS if (value := options.pop(key, None)) is not None}
        options.setdefault("no_history", not options.pop("history", True))
        words = ["run", "--quiet", *_command.flags(options), *self._source.arguments(params)]
        with suppress(AttributeError, OSError, ValueError):  # The graph may print too, and comes later.
            sys.stdout.flush()
        try:
            self._session = session = Session(words, self._source.text)
        except (OSError, RuntimeError) as fault:
            raise Error(f"cannot start the run: {fault}", FAILED) from None
        weakref.finalize(self, session.interrupt, "cancel").atexit = False
        try:
            self._await(lambda: session.ports_message)
            self._tie_ports(facts, arrays)
            self._await(lambda: session.hello)
        except BaseException:
            session.end()
            raise

    def _tie_ports(self, facts: Mapping[str, Any], arrays: Mapping[str, ArrayLike] | None) -> None:
        session = self._session
        entries = session.ports_message or {}
        inputs = {entry["name"]: Input(entry) for entry in entries["inputs"]}
        outputs = {entry["name"]: Output(entry) for entry in entries["outputs"]}
        for names in (arrays or (), *(value for value in facts.values() if isinstance(value, Mapping))):
            for name in names:
                _find(inputs, name, "input")
        if facts and not inputs:
            raise Error(f"`{next(iter(facts))}` describes a graph's own inputs, and this one has none")
        if arrays is not None and (missing := [name for name in inputs if name not in arrays]):
            raise Error(f"`inputs` has no array for the graph's input '{missing[0]}'")
        frames = {name: _frames_for(inputs[name], data) for name, data in (arrays or {}).items()}
        stated = {name: _facts_for(port, facts, frames.get(name)) for name, port in inputs.items()}
        largest_input = max((frames[name].size * inputs[name].dtype.itemsize for name in frames), default=0)

        with session.lock:
            if session.status is not None:
                return
            session.inputs, session.outputs = inputs, outputs
            try:
                for name, port in inputs.items():
                    port.offer(session.link, stated[name])
                    session.watch(port)
                    if name in frames:
                        port.add(frames[name])
                for output in outputs.values():
                    output.expected_bytes = min(largest_input, entries["memory"] // 4)
                    output.offer(session.link)
                    session.watch(output)
            except ConnectionError:  # The command has ended, and its message will tell why.
                return
            except (OSError, OverflowError) as fault:
                raise Error(f"cannot share memory with the run: {fault}", FAILED) from None
        session.send("")  # An empty line lets the command go on.

    def _await(
        self, is_done: Callable[[], object], timeout: float | None = None, drains: bool = True
    ) -> bool:
        done = self._session.wait(is_done, timeout, drains)
        if not done:
            self._check()
        return done

    def _check(self) -> None:
        try:
            self._session.check()
        except Error:
            self._has_raised = True
            raise

    def push(self, port: str, items: ArrayLike) -> bool:
        """Feeds an input, and waits while the graph is behind. The array may be reused afterwards.

        It never waits for a pop, or for a push into another input. It gives False if the graph has chosen to
        read no more of this input.
        """
        session = self._session
        target = _find(session.inputs, port, "input")
        frames = _frames_for(target, items)
        self._check()
        with session.lock:
            if target.is_closed:
                raise Error(f"the input '{port}' has been closed")
            pushed = target.add(frames)

        def is_taken() -> bool:
            return len(pushed.frames) == 0

        def needs_another_push() -> bool:
            with session.lock:
                is_stalled = time.monotonic() - target.moved_at >= _PATIENCE
                return is_stalled and any(each.is_starved() for each in session.inputs.values())

        try:
            self._await(is_taken, 0)
            while not is_taken() and not needs_another_push():
                self._await(is_taken, _PATIENCE if len(session.inputs) > 1 else None)
        finally:
            with session.lock:
                if not is_taken():
                    pushed.frames = pushed.frames.copy()
                    session.limit_memory(target, "push into the graph's other inputs too")
        self._check()
        return not target.has_ended

    def pop(self, port: str, count: int | None = None, timeout: float | None = None) -> Array:
        """Gives the next `count` frames of an output. They are fewer only after the timeout, or at its end.

        With no count, it waits for one frame, and gives all that have arrived.
        """
        output = _find(self._session.outputs, port, "output")
        if count is not None and not (hasattr(count, "__index__") and count >= 0):
            raise Error(f"pop takes a whole number of frames, not {count!r}")
        if timeout is not None and math.isnan(timeout):
            raise Error("the timeout is not a number")
        wanted = 1 if count is None else int(count)
        # An output also ends when the run fails, so its end alone must not pass for the end of the stream.
        self._await(lambda: output.frames() >= wanted or output.is_complete, timeout)
        return self._take(output, None if count is None else wanted)

    def _take(self, output: Output, most: int | None) -> Array:
        with self._session.lock:
            items, padding = output.take(most)
        output.warn_of_padding(padding)
        return items

    def has_ended(self, port: str) -> bool:
        """Whether an output's stream has ended, and all of it has been popped."""
        output = _find(self._session.outputs, port, "output")
        self._check()
        with self._session.lock:
            is_over = output.is_complete or self._session.status is not None
            return is_over and output.frames() == 0 and output.held_bytes() == 0

    def signal(self, port: str, timeout: float | None = None) -> Signal | None:
        """Gives an output's description. That waits only if a kernel before it has yet to read a header."""
        output = _find(self._session.outputs, port, "output")
        self._await(lambda: output.signal, timeout)
        return output.signal

    def set(self, values: Mapping[str, object] | None = None, /, **more: object) -> None:
        """Changes live parameters, all together or not at all. The dict is for names such as "low.cutoff".

        Items that are pushed afterwards meet the new values, and so may earlier ones that are still on their way.
        A dynamic kernel that waits for items ends that firing with the old values first.
        """
        session = self._session
        types = {each["name"]: each["type"] for each in (session.hello or {}).get("params", ())}
        words = []
        for name, value in {**(values or {}), **more}.items():
            if name.split() != [name] or "=" in name or name.startswith("#"):
                raise Error(f"the graph has no parameter '{name}'")
            text = _command.value_text(name, value, _command.is_complex_type(types.get(name)))
            for plain, escaped in (("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"), ("\r", "\\r")):
                text = text.replace(plain, escaped)
            words.append(f'{name}="{text}"')
        if not words:
            return
        with self._setting:
            session.send(" ".join(["set", *words]))
            self._sets += 1
            if not self._await(lambda: session.answers >= self._sets, drains=False):
                raise Error("the run has ended, so nothing can be set")
            answer = session.last_answer
        if answer["type"] == "refused":
            raise Error(answer["message"])

    @property
    def statistics(self) -> dict[str, Any]:
        """The statistics as `--stats` writes them. While the graph runs, this waits for their next sample."""
        seen = self._session.samples
        self._session.wait(lambda: self._session.samples > seen, drains=False)
        return self._session.statistics()

    @property
    def pid(self) -> int:
        return self._session.pid

    def resume(self) -> None:
        """Ends a pause, such as that of `paused=True`."""
        self._session.send("resume")

    def close(self, port: str | None = None) -> None:
        """Ends the stream of one input, or of all, after what has been pushed."""
        inputs = self._session.inputs
        with self._session.lock:
            for target in inputs.values() if port is None else [_find(inputs, port, "input")]:
                target.is_closed = True
                target.feed()

    def wait(self) -> Result:
        """Closes the inputs, waits for the graph to end by itself, and gives all that has not been popped."""
        self.close()
        self._await(lambda: False)
        session = self._session
        return Result(
            {name: self._take(output, None) for name, output in session.outputs.items()},
            {name: output.signal or Signal() for name, output in session.outputs.items()},
            session.statistics(),
            session.warnings,
            self._source,
        )

    def stop(self) -> None:
        """Lets all that has been pushed pass, ends the graph's other sources, and waits until it has drained.

        Leaving the `with` block does this. What is left can still be popped.
        """
        session = self._session
        self.close()
        self.resume()
        while session.inputs and session.status is None and not self._has_only_other_sources_left():
            pass
        session.interrupt("stop")
        self._await(lambda: False)

    def _has_only_other_sources_left(self) -> bool:
        """Stopping a source any sooner could cut the stream that a kernel needs to go with the pushed items."""
        session = self._session
        seen = session.samples
        session.wait(lambda: session.samples > seen)
        statistics = session.statistics()
        kernels = statistics.get("kernels", [])
        living = {kernel["name"] for kernel in kernels if not kernel["ended"]}
        # The kernels that stand for the ports come last, those of the inputs first.
        of_inputs = kernels[-len(session.inputs) - len(session.outputs) :][: len(session.inputs)]
        if not living or not all(kernel["ended"] for kernel in of_inputs):
            return False
        readers, still_fed = set(), set()
        for queue in statistics["queues"]:
            writer, reader = (queue[end].rpartition(".")[0] for end in ("from", "to"))
            readers.add(reader)
            if writer in living:
                still_fed.add(reader)
            elif reader in living and queue["left"] > 0:
                return False
        return living & readers <= still_fed

    def cancel(self) -> None:
        """Ends the run at once. Leaving the `with` block by an exception does this."""
        self._session.end()

    def __enter__(self) -> "Run":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, fault: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            if kind is None and not self._has_raised:
                self.stop()
        finally:
            self._session.end(drains_first=kind is KeyboardInterrupt)


def _find(ports: Mapping[str, _Port], name: str, side: str) -> _Port:
    if name not in ports:
        raise Error(
            f"the graph has no {side} {name!r}; it has {', '.join(ports) or f'no [[{side}]] of its own'}"
        )
    return ports[name]


def _frames_for(port: Input, data: ArrayLike) -> Array:
    return checked_frames(data, port.dtype, f"the input '{port.name}'")


def _facts_for(port: Input, facts: Mapping[str, Any], frames: Array | None) -> dict[str, str]:
    """Gives what the caller says of one input, and settles its channels."""
    own = {key: value.get(port.name) if isinstance(value, Mapping) else value for key, value in facts.items()}
    own = {key: value for key, value in own.items() if value is not None}
    if not own.get("channels") and not port.channels and frames is not None and frames.shape[1] > 1:
        own["channels"] = frames.shape[1]
    for key, value in own.items():
        if not hasattr(value, "__float__") or getattr(value, "ndim", 0) > 0:
            raise Error(f"`{key}` takes a number, or a dict of numbers by input, not {value!r:.80}")
    if channels := own.get("channels"):
        if not hasattr(channels, "__index__") or channels < 0:
            raise Error(f"`channels` takes a whole number, not {channels!r}")
        port.channels = port.channels or int(channels)  # The command refuses a contradiction.
    return {
        key: _command.value_text(key, value)
        for key, value in own.items()
        if value or key == "centre_frequency"
    }
