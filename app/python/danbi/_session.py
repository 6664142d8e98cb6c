"""One running program, and the thread that tends it while the caller does something else."""

import atexit
import json
import os
import re
import select
import signal
import socket
import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from . import _command
from ._errors import FAILED, STOPPED, STUCK, Error, pass_on, warning_in
from ._rings import Input, Output, Port

_MOST_LINES = 10_000
_STATISTICS = re.compile(rb'{ *"type": *"(sample|end)"')
_STATUS_OF = {"finished": 0, "deadlock": STUCK, "stopped": STOPPED, "cancelled": STOPPED}

_living: set["Session"] = set()


class Session:
    """`lock` guards all that the two threads share, the ports too.

    The thread starts the process, since Linux kills that when the thread that started it ends.
    """

    def __init__(self, words: Sequence[str], graph_text: str) -> None:
        self.lock = threading.RLock()
        self.inputs: dict[str, Input] = {}
        self.outputs: dict[str, Output] = {}
        self.ports_message: dict[str, Any] | None = None
        self.hello: dict[str, Any] | None = None
        self.answers = 0  # Each `set` gets one, in order.
        self.last_answer: dict[str, Any] = {}
        self.samples = 0
        self.warnings: list[str] = []
        self.status: int | None = None  # It is set once the process has gone.
        self.is_stopped_on_purpose = False
        self.pid = 0

        self._changed = threading.Condition(self.lock)
        self._waits: list[tuple[Callable[[], object], bool]] = []
        self._last_sample = b"{}"  # Most samples are never looked at, so they are parsed only then.
        self._lines: deque[str] = deque(maxlen=_MOST_LINES)  # The caller has not seen these.
        self._last_lines: deque[str] = deque(maxlen=40)
        self._is_failing = False
        self._fault: Error | None = None
        self._owner = os.getpid()
        self._process: subprocess.Popen[bytes] | None = None
        self._watched: dict[int, Port] = {}
        self._poll = select.epoll()
        self._sending = threading.Lock()
        self.link, far_end = socket.socketpair()
        _living.add(self)
        threading.Thread(
            target=self._tend, args=(words, graph_text, far_end), name="danbi", daemon=True
        ).start()

    # ---- What the caller's threads use ----

    def watch(self, port: Port) -> None:
        self._watched[port.news] = port
        self._poll.register(port.news, select.EPOLLIN)

    def send(self, command: str) -> None:
        """A run that has ended takes no command, and whoever waits for the answer finds that out."""
        with self._sending, suppress(OSError):
            self.link.sendall(os.fsencode(command) + b"\n", socket.MSG_NOSIGNAL)

    def statistics(self) -> dict[str, Any]:
        statistics: dict[str, Any] = json.loads(self._last_sample)
        statistics.pop("type", None)
        return statistics

    def wait(self, is_done: Callable[[], object], timeout: float | None = None, drains: bool = True) -> bool:
        """Waits until `is_done`, the timeout or the end of the run, and passes on messages meanwhile.

        With `drains`, no full output holds the graph back in that time. Ctrl-C ends the run.
        """
        if os.getpid() != self._owner:
            raise Error("only the process that has started a run can use it, and not a fork of that")
        deadline = None if timeout is None else time.monotonic() + timeout
        try:
            while True:
                with self.lock:
                    self._sleep(lambda: is_done() or self._has_lines(), deadline, drains)
                    done, lines = bool(is_done()), self._take_lines()
                    is_over = done or self.status is not None or not lines
                pass_on(lines)
                if is_over or (deadline is not None and time.monotonic() >= deadline):
                    return done
        except KeyboardInterrupt:
            self.end(drains_first=True)
            raise

    def check(self) -> None:
        """Raises the failure of a run that has ended, or that this side has given up."""
        if self._fault:
            self.end()
            raise Error(self._fault.message, self._fault.status)

    def end(self, drains_first: bool = False) -> None:
        """Ends the run by ever harder means, and returns once the process has gone."""
        if os.getpid() != self._owner:
            return
        try:
            for command, patience in (("stop", 1), ("cancel", 3))[not drains_first :]:
                self.interrupt(command)
                with self.lock:
                    self._sleep(lambda: False, time.monotonic() + patience, True)
        finally:
            with self.lock:
                self._sleep(lambda: self._process, None, False)
                if self.status is None and self._process:
                    self._process.kill()
                self._sleep(lambda: False, None, False)

    def interrupt(self, command: str) -> None:
        """Sends `stop` or `cancel`. It takes no lock, since the garbage collector may call it at any time."""
        if self.status is not None or os.getpid() != self._owner:
            return
        self.is_stopped_on_purpose = True
        if self.hello:
            with suppress(OSError):
                self.link.send(f"{command}\n".encode(), socket.MSG_NOSIGNAL | socket.MSG_DONTWAIT)
        elif self._process:  # The command is still compiling, or waits for its ports.
            self._process.send_signal(signal.SIGINT)

    def _sleep(self, is_done: Callable[[], object], deadline: float | None, drains: bool) -> None:
        def is_over() -> object:
            return self.status is not None or is_done()

        if is_over():
            return
        self._waits.append((is_over, drains))
        try:
            self._move()
            timeout = None if deadline is None else min(deadline - time.monotonic(), threading.TIMEOUT_MAX)
            self._changed.wait_for(is_over, timeout)
        finally:
            self._waits.remove((is_over, drains))

    def _has_lines(self) -> bool:
        """Lines that may belong to a failure wait for the end, to become its message."""
        return bool(self._lines) and (self.status is not None or bool(self.hello) and not self._is_failing)

    def _take_lines(self) -> list[str]:
        lines = list(self._lines) if self._has_lines() else []
        if lines:
            self._lines.clear()
            self.warnings += filter(None, map(warning_in, lines))
            del self.warnings[_MOST_LINES:]
        return lines

    # ---- What both sides use ----

    def _move(self) -> None:
        try:
            for port in self.inputs.values():
                port.feed()
            if any(drains for _, drains in self._waits):
                for output in self.outputs.values():
                    if output.news >= 0 and output.is_filling() and not self._fault:
                        output.drain()
                        self.limit_memory(output, "pop it, or end its stream")
        except (OSError, MemoryError) as fault:
            self._give_up(Error(f"there is no memory for the items of the graph's ports: {fault}", STUCK))

    def limit_memory(self, port: Input | Output, remedy: str) -> None:
        most = (self.ports_message or {})["memory"] // 2
        ports: list[Input | Output] = [*self.inputs.values(), *self.outputs.values()]
        # An input's backlog may be the caller's own array, so it counts only when it is copied.
        if sum(each.held_bytes() for each in ports if type(each) is type(port)) > most:
            self._give_up(
                Error(
                    f"the items that wait at '{port.name}' take more than half of the memory; {remedy}", STUCK
                )
            )

    def _give_up(self, fault: Error) -> None:
        self._fault = self._fault or fault
        self.interrupt("cancel")

    # ---- The session's own thread ----

    def _tend(self, words: Sequence[str], graph_text: str, far_end: socket.socket) -> None:
        process = None
        try:
            with far_end:
                number = far_end.fileno()
                links = ["--python-fd", str(number), "--monitor-fd", str(number)]
                process = _command.launch([words[0], *links, *words[1:]], graph_text, [number])
            with self.lock:
                self._process, self.pid = process, process.pid
                if self.is_stopped_on_purpose:
                    self.interrupt("cancel")
                self._wake()
            self._listen(process)
        except Exception as fault:
            self._fault = (
                fault if isinstance(fault, Error) else Error(f"cannot tend the run: {fault!r}", FAILED)
            )
            if process:
                process.kill()
        finally:
            self._conclude(process.wait() if process else FAILED)

    def _listen(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stderr
        readers = {self.link.fileno(): self._take_message, process.stderr.fileno(): self._take_line}
        unfinished = dict.fromkeys(readers, b"")
        for descriptor in readers:
            self._poll.register(descriptor, select.EPOLLIN)
        while readers:
            # A process that a kernel has started may keep the pipe open after the program has gone.
            events = self._poll.poll(0.5 if len(readers) == 2 else 0.02)
            if not events and process.poll() is not None and not (events := self._poll.poll(0)):
                return
            with self.lock:
                for descriptor, _ in events:
                    if descriptor not in readers:
                        self._watched[descriptor].hear()
                        continue
                    chunk = b""
                    with suppress(ConnectionError):
                        chunk = os.read(descriptor, 1 << 16)
                    *lines, unfinished[descriptor] = (unfinished[descriptor] + chunk).split(b"\n")
                    for line in lines:
                        readers[descriptor](line)
                    if not chunk:
                        self._poll.unregister(descriptor)
                        del readers[descriptor]
                        if descriptor != self.link.fileno() and unfinished[descriptor]:
                            self._take_line(unfinished[descriptor])
                self._move()
                self._wake()

    def _wake(self) -> None:
        if any(is_over() for is_over, _ in self._waits):
            self._changed.notify_all()

    def _take_line(self, line: bytes) -> None:
        text = line.decode(errors="replace")
        self._lines.append(text)
        self._last_lines.append(text)
        self._is_failing |= text.startswith("error: ")

    def _take_message(self, line: bytes) -> None:
        if _STATISTICS.match(line):
            self._last_sample = line
            self.samples += 1
            return
        message = json.loads(line.decode(errors="replace"))
        if message["type"] == "ports":
            self.ports_message = message
        elif message["type"] == "hello":
            self.hello = message
        elif message.get("answer") or message.get("command") == "set":
            self.last_answer = message
            self.answers += 1

    def _conclude(self, returncode: int) -> None:
        with self.lock:
            status = FAILED
            try:
                for port in self._watched.values():
                    port.hear()
                    if isinstance(port, Output) and not self._fault:
                        port.drain()
                status = self._judge(returncode)
            except (OSError, MemoryError, ValueError) as fault:
                self._fault = Error(f"cannot take the run's last items: {fault!r}", STUCK)
            finally:
                for port in (*self.inputs.values(), *self.outputs.values()):
                    port.release()
                self._move()
                self._poll.close()
                self.link.close()
                if self._process and self._process.stderr:
                    self._process.stderr.close()
                self.status = self._fault.status if self._fault else status
                _living.discard(self)
                self._changed.notify_all()

    def _judge(self, returncode: int) -> int:
        # While SIGCHLD is ignored, every exit status reads as 0.
        status = returncode or _STATUS_OF.get(self.statistics().get("status", ""), FAILED)
        if status == 0 or self._fault or (self.is_stopped_on_purpose and (status == STOPPED or status < 0)):
            return STOPPED if status < 0 else status
        lines = list(self._lines if self._is_failing or not self.hello else self._last_lines)
        self._lines.clear()
        if status < 0:
            lines.append(f"the run was ended by a signal: {signal.strsignal(-status)}")
        elif status == STOPPED:
            lines.append("the run was stopped from outside")
        self._fault = Error("\n".join(lines) or f"the run ended with status {status}", max(status, FAILED))
        return self._fault.status


@atexit.register
def _end_all() -> None:
    for session in list(_living):
        session.end()
