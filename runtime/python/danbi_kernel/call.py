"""The calls that one thread makes, as the kernel's methods and ports reach the runtime through them."""

from __future__ import annotations

import array
import operator
import threading
from typing import SupportsIndex

from .channel import Channel, Message, Request
from .windows import PortMemory

_MAP = int(Message.MAP)


def whole(count: SupportsIndex) -> int:
    """Checks a number of items or firings."""
    number = operator.index(count)
    if not 0 <= number < 1 << 64:
        raise ValueError(f"{number} is no count of items")
    return number


class Call:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.memories: list[PortMemory] = []  # The inputs come first.
        self.open_ports: set[int] = set()
        self.first = 0
        self.hook: Message | None = None  # This is set while the kernel's code runs.
        self.is_interruptible = (
            False  # An exception in the middle of a request would leave its answer unread.
        )
        self.was_refused = False  # A reserve of this call has given None.
        self.has_ended = False  # The kernel has called done_after.
        self._thread = threading.get_ident()

    def receive(self) -> array.array[int]:
        """Gives the next call or answer, once the memory that it refers to is known."""
        while (words := self.channel.receive())[0] == _MAP:
            self.memories[words[1]].replace(list(zip(self.channel.descriptors, words[2::2], words[3::2])))
        return words

    def require_own_thread(self) -> None:
        if self.hook is None or threading.get_ident() != self._thread:
            raise RuntimeError("only the running call may use `k` and its ports, and only in its own thread")

    def tell(
        self, request: Request, port: int = 0, first: int = 0, second: int = 0, text: str | bytes = b""
    ) -> None:
        self.require_own_thread()
        self.channel.tell(request, port, first, second, text=text)

    def ask(
        self,
        request: Request,
        port: int = 0,
        first: int = 0,
        second: int = 0,
        *,
        text: bytes = b"",
        descriptor: int | None = None,
    ) -> array.array[int]:
        self.require_own_thread()
        self.is_interruptible = False
        try:
            self.channel.tell(request, port, first, second, text=text, descriptor=descriptor)
            return self.receive()[1:]
        finally:
            self.is_interruptible = True

    def close_window(self, port: int) -> None:
        self.is_interruptible = False
        self.memories[port].close()
        self.open_ports.discard(port)
        self.is_interruptible = True
