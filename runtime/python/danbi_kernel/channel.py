"""One thread's socket to the runtime, whose end of it is runtime/src/languages/python_channel.h.

A message from the runtime is a row of 64-bit words, of which the first is a `Message`. A message to it is a
`Request`, a port's number, two more words and any bytes. Either may carry descriptors.
"""

from __future__ import annotations

import array
import socket
import struct
from enum import IntEnum, auto

LONGEST_MESSAGE = 64 << 10
_DESCRIPTOR_ROOM = socket.CMSG_SPACE(253 * 4)
# Operations on flags take a microsecond, so these are plain numbers.
_IS_CUT, _QUIETLY = int(socket.MSG_CTRUNC), int(socket.MSG_NOSIGNAL)
_REQUEST = struct.Struct("qqQQ")


class Message(IntEnum):
    ANSWER = 0  # The words are the result of the last request.
    MAP = auto()  # A port's number comes first, then an offset and a size for each descriptor.
    # The rest are calls, whose words start with `first` and `n`. A block kernel's FIRE goes on with each
    # window's offset and length. INIT and both changes carry a file of values.
    INIT = auto()
    FIRE = auto()
    CHECK_CHANGE = auto()
    CHANGE = auto()
    FINISH = auto()


class Request(IntEnum):
    # One of the first four ends each call. The others stand for the calls of <danbi/kernel.h>.
    RETURNED = 0
    FAILED = auto()
    FAILED_DRAINING = auto()
    INTERRUPTED = auto()
    WARN = auto()
    RESERVE = auto()
    RESERVE_SOME = auto()
    COMMIT = auto()
    KEEP_TICKET = auto()
    CONSUME_TICKET = auto()
    EXPECT_ITEMS = auto()
    WAIT_ANY = auto()
    WAIT_FD = auto()
    SIGNAL_OF = auto()
    DESCRIBE = auto()
    SET_FIRINGS = auto()
    DONE_AFTER = auto()
    RUN_STATE = auto()
    CHANGE_IS_DUE = auto()
    OPEN_OUTPUT = auto()
    DISCARD_OUTPUT = auto()
    CLAIM_INPUT = auto()
    LATENCY = auto()
    SET_PACE = auto()
    CAN_WAIT = auto()
    COUNT_DROPPED = auto()
    COUNT_FILLED = auto()


class HungUp(BaseException):
    """The runtime wants no more of this thread. It is no Exception, so that kernels do not catch it."""


class Channel:
    def __init__(self, descriptor: int) -> None:
        self._socket = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET, fileno=descriptor)
        self._socket.set_inheritable(False)
        self._socket.setblocking(True)  # A kernel may have set a default timeout.
        self.descriptors: list[int] = []  # These came with the last message, and its reader owns them.

    def receive(self) -> array.array[int]:
        """Waits for a message, without the GIL."""
        try:
            data, extras, flags, _ = self._socket.recvmsg(
                LONGEST_MESSAGE, _DESCRIPTOR_ROOM, socket.MSG_CMSG_CLOEXEC
            )
        except ConnectionError:
            raise HungUp from None
        if not data:
            raise HungUp
        if flags & _IS_CUT:
            raise OSError("the interpreter has too many open files")
        self.descriptors = array.array("i", extras[0][2]).tolist() if extras else []
        return array.array("q", data)

    def tell(
        self,
        request: Request,
        port: int = 0,
        first: int = 0,
        second: int = 0,
        *,
        text: str | bytes = b"",
        descriptor: int | None = None,
    ) -> None:
        if isinstance(text, str):
            text = text.encode(errors="backslashreplace")
        data = _REQUEST.pack(request, port, first, second) + text[:LONGEST_MESSAGE]
        try:
            if descriptor is None:
                self._socket.send(data, _QUIETLY)
            else:
                extra = (socket.SOL_SOCKET, socket.SCM_RIGHTS, array.array("i", [descriptor]))
                self._socket.sendmsg([data], [extra], _QUIETLY)
        except ConnectionError:
            raise HungUp from None
