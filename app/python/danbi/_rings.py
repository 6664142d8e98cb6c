"""Python's end of the ring behind each port. plugins/_host/ring.h has the other end, and says how they talk."""

import ast
import mmap
import os
import socket
import struct
import time
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._errors import Error, warn
from ._items import Array, assign

_HEADER_BYTES = 4096
_DESCRIBED, _ENDED = 1 << 61, 1 << 62
_SIGNAL = struct.Struct("dN?dNN")  # This is danbi_signal.
_COUNT = struct.Struct("Q")
_OFFER_BYTES = 256

# A ring fits into the last-level cache, and the other end works on one part while this end copies the next.
_RING_BYTES = 4 << 20
_PIECE_BYTES = 1 << 20


def _new_counter() -> int:
    return int(os.eventfd(0, os.O_NONBLOCK | os.O_CLOEXEC))  # type: ignore[attr-defined]


@dataclass(frozen=True)
class Signal:
    """What a stream's items mean. None is unknown, and unknown channels count as one."""

    sample_rate: float | None = None
    channels: int | None = None
    centre_frequency: float | None = None
    width: int | None = None
    height: int | None = None


class Port:
    """Only a thread that holds the lock of the port's session may use it."""

    def __init__(self, entry: Mapping[str, Any]) -> None:
        self.name: str = entry["name"]
        self.dtype: np.dtype[Any] = np.dtype(ast.literal_eval(entry["dtype"]))
        self.news = self._to_kernel = -1
        self.has_ended = False  # Its kernel will move nothing more.
        self._usable = 0  # So many items from `_place` on are Python's, to write or to read.
        self._place = 0

    def _offer(self, link: socket.socket, frame_items: int, facts: Mapping[str, str]) -> None:
        """Makes a ring of whole frames, and sends its descriptors to the command."""
        self._capacity = max(_RING_BYTES // (frame_items * self.dtype.itemsize), 2) * frame_items
        text = " ".join(f"{key} {value}" for key, value in facts.items()).encode()
        if len(text) > _OFFER_BYTES:
            raise Error(f"the description of '{self.name}' has too many digits")
        self._to_kernel = _new_counter()
        self.news = _new_counter()
        with open(os.memfd_create(f"danbi-{self.name:.99}"), "r+b", buffering=0) as memory:
            memory.truncate(_HEADER_BYTES + self._capacity * self.dtype.itemsize)
            self._memory: Array = np.frombuffer(mmap.mmap(memory.fileno(), 0), np.uint8)
            descriptors = [memory.fileno(), self._to_kernel, self.news]
            socket.send_fds(link, [text.ljust(_OFFER_BYTES, b"\0")], descriptors)

    def hear(self) -> int:
        """Takes in what the kernel has done, and gives that news."""
        try:
            news: int = _COUNT.unpack(os.read(self.news, _COUNT.size))[0]
        except BlockingIOError:
            return 0
        self._usable += news % _DESCRIBED
        self.has_ended |= news >= _ENDED
        return news

    def _advance(self, items: int) -> None:
        self._place = (self._place + items) % self._capacity
        self._usable -= items
        os.write(self._to_kernel, _COUNT.pack(items))

    def release(self) -> None:
        """Frees the ring, once the run has ended."""
        for descriptor in (self.news, self._to_kernel):
            if descriptor >= 0:
                os.close(descriptor)
        self.news = self._to_kernel = -1
        self._memory = np.empty(0, np.uint8)
        self._usable = 0
        self.has_ended = True


@dataclass(eq=False)
class Pushed:
    """The frames of one push that have not reached the ring yet."""

    frames: Array


class Input(Port):
    def __init__(self, entry: Mapping[str, Any]) -> None:
        super().__init__(entry)
        self.channels = int(entry["channels"])  # It is 0 until somebody states them.
        self.is_closed = False
        self.moved_at = time.monotonic()
        self._backlog: deque[Pushed] = deque()
        self._has_told_end = False

    def offer(self, link: socket.socket, facts: Mapping[str, str]) -> None:
        self.channels = self.channels or 1
        self._offer(link, self.channels, facts)
        self._usable = self._capacity

    def add(self, frames: Array) -> Pushed:
        if frames.size > 0 and frames.shape[1] != self.channels:
            given = (len(frames),) if frames.shape[1] == 1 else frames.shape
            hint = (
                "state its `channels`, in the graph or when you start it"
                if self.channels == 1
                else "transpose it"
                if len(frames) == self.channels
                else f"for interleaved items, use reshape(-1, {self.channels})"
            )
            raise Error(
                f"the input '{self.name}' has {self.channels} channel{'s' * (self.channels > 1)}, so it takes "
                f"the shape (frames, {self.channels}), not {given}; {hint}"
            )
        pushed = Pushed(frames if frames.size > 0 else frames[:0])
        self._backlog.append(pushed)
        self.feed()
        return pushed

    def feed(self) -> None:
        """Moves as much of the backlog into the ring as fits."""
        while self._backlog:
            pushed = self._backlog[0]
            if self.has_ended or len(pushed.frames) == 0:
                pushed.frames = pushed.frames[:0]
                self._backlog.popleft()
                continue
            piece = max(_PIECE_BYTES // self.dtype.itemsize, self.channels)
            count = min(
                min(self._usable, self._capacity - self._place, piece) // self.channels, len(pushed.frames)
            )
            if count == 0:
                return
            start = _HEADER_BYTES + self._place * self.dtype.itemsize
            assign(
                np.ndarray((count, self.channels), self.dtype, self._memory.data, start),
                pushed.frames[:count],
            )
            pushed.frames = pushed.frames[count:]
            self._advance(count * self.channels)
            self.moved_at = time.monotonic()
        if self.is_closed and not self._has_told_end and not self.has_ended:
            self._has_told_end = True
            os.write(self._to_kernel, _COUNT.pack(_ENDED))

    def is_starved(self) -> bool:
        """Whether the graph may be waiting for a push into this input."""
        return not self.is_closed and not self.has_ended and self._usable == self._capacity

    def held_bytes(self) -> int:
        return sum(pushed.frames.nbytes for pushed in self._backlog)


class Output(Port):
    """What leaves the ring waits in a mapping that can grow without a copy, and that `take` may give away."""

    def __init__(self, entry: Mapping[str, Any]) -> None:
        super().__init__(entry)
        self.signal: Signal | None = None
        self.is_complete = False  # Its stream has ended, and not by a failure.
        self.expected_bytes = 0  # A mapping that starts large enough is never moved.
        self._held: mmap.mmap | None = None
        self._start = self._end = 0

    def offer(self, link: socket.socket) -> None:
        self._offer(link, 1, {})

    def hear(self) -> int:
        news = super().hear()
        self.is_complete |= news >= _ENDED
        if news & _DESCRIBED:
            rate, channels, has_centre, centre, width, height = _SIGNAL.unpack_from(self._memory.data)
            self.signal = Signal(
                rate or None, channels or None, centre if has_centre else None, width or None, height or None
            )
        return news

    @property
    def channels(self) -> int:
        return self.signal and self.signal.channels or 1

    def held_bytes(self) -> int:
        return self._end - self._start

    def frames(self) -> int:
        """Counts the whole frames that have arrived."""
        return (self.held_bytes() // self.dtype.itemsize + self._usable) // self.channels

    def is_filling(self) -> bool:
        return 4 * self._usable >= self._capacity

    def drain(self) -> None:
        """Empties the ring, so that the graph can go on."""
        size = self.dtype.itemsize
        while self._usable > 0:
            count = min(self._usable, self._capacity - self._place, max(_PIECE_BYTES // size, 1))
            start = _HEADER_BYTES + self._place * size
            room = np.frombuffer(self._with_room(count * size), np.uint8, count * size, self._end)
            room[:] = self._memory[start : start + count * size]
            del room  # A mapping cannot grow while an array points into it.
            self._end += count * size
            self._advance(count)

    def _with_room(self, size: int) -> mmap.mmap:
        if self._held is None:
            self._held = mmap.mmap(-1, max(size, self.expected_bytes, _RING_BYTES), mmap.MAP_PRIVATE)
        elif self._end + size <= len(self._held):
            return self._held
        if self._start >= self.held_bytes():
            self._held.move(0, self._start, self.held_bytes())
            self._start, self._end = 0, self.held_bytes()
        if self._end + size > len(self._held):
            self._held.resize(2 * max(len(self._held), size))
        if len(self._held) > _RING_BYTES:
            with suppress(OSError):  # Linux may have been built without huge pages.
                self._held.madvise(mmap.MADV_HUGEPAGE)
        return self._held

    def take(self, most: int | None = None) -> tuple[Array, int]:
        """Gives the oldest frames, and how many zero items have completed the stream's last one."""
        frame_bytes = self.channels * self.dtype.itemsize
        if most is None or most * frame_bytes > self.held_bytes():
            self.drain()
        whole, rest = divmod(self.held_bytes(), frame_bytes)
        count = whole + (rest > 0 and self.has_ended)
        count = count if most is None else min(count, most)
        size = min(count * frame_bytes, self.held_bytes())
        if self._held is not None and count * frame_bytes == self._end == size > _RING_BYTES:
            self._held.resize(size)
            raw = np.frombuffer(self._held, np.uint8)
            self._held, self._end = None, 0
        else:
            raw = np.zeros(count * frame_bytes, np.uint8)
            raw[:size] = np.frombuffer(self._held or b"", np.uint8, size, self._start)
            self._start += size
        items = raw.view(self.dtype)
        padding = (len(raw) - size) // self.dtype.itemsize
        return items.reshape(count, self.channels) if self.channels > 1 else items, padding

    def warn_of_padding(self, padding: int) -> None:
        if padding > 0:
            warn(
                f"the output '{self.name}' ends in a partial frame ({self.channels - padding} of "
                f"{self.channels} items), which is filled up with zeros"
            )
