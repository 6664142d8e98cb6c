"""Runs one kernel: takes calls from the runtime, and passes them to the kernel's functions."""

from __future__ import annotations

import array
import contextlib
import faulthandler
import gc
import io
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any

from . import loading
from .call import Call
from .channel import Channel, HungUp, Message, Request
from .kernel import Failure, Kernel, Status
from .values import Inputs, OutputWindows, Params, Values
from .windows import PortMemory

_HOOKS = {hook: hook.name.lower() for hook in Message if hook >= Message.INIT}
_MESSAGES = list(Message)
# Looking up an enumeration's member is a call in Python, and these are needed for every firing.
_INIT, _FIRE, _OK, _DONE, _RETURNED = Message.INIT, Message.FIRE, Status.OK, Status.DONE, Request.RETURNED


class Interrupted(KeyboardInterrupt):
    """The kernel should end, and its call has not returned."""


def _let_forks_be_terminated() -> None:
    """A fork inherits the handlers, but `multiprocessing` ends its workers with SIGTERM and waits for them."""

    def hold() -> None:  # The signal may come before the fork has reset its handler.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])

    def release() -> None:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])

    def reset() -> None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        release()

    os.register_at_fork(before=hold, after_in_parent=release, after_in_child=reset)


class Host:
    def __init__(self, file: str) -> None:
        self._file = file
        self._functions: dict[Message, Callable[..., object]] = {}
        self._shared: dict[str, Any] = {"state": None}
        self._kernels: dict[Call, Kernel] = {}
        self._values: Values
        self._params: Params

    def run(self, main: Channel, control: Channel) -> None:
        call = Call(main)
        faulthandler.enable(2)
        gc.freeze()  # Collections, also those at the exit, then pass over NumPy's own objects.
        # Whole lines keep the output of several kernels apart, and show it as it comes.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(line_buffering=True, write_through=False)
        threading.Thread(target=self._start_threads, args=[control], daemon=True).start()
        self._take_signals(call)
        self._serve(call)

    @staticmethod
    def _take_signals(call: Call) -> None:
        def interrupt(*_: object) -> None:
            if call.is_interruptible:
                raise Interrupted

        # The run gets these too, and decides what they mean. A child process would inherit SIG_IGN.
        left_to_the_run = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1]
        for number in left_to_the_run:
            signal.signal(number, lambda *_: None)
        signal.signal(signal.SIGUSR2, interrupt)
        signal.pthread_sigmask(signal.SIG_SETMASK, [])
        _let_forks_be_terminated()

    def _start_threads(self, control: Channel) -> None:
        def serve(descriptor: int) -> None:
            signal.pthread_sigmask(signal.SIG_SETMASK, [signal.SIGUSR2])
            self._serve(Call(Channel(descriptor)))

        try:
            while True:
                control.receive()
                threading.Thread(target=serve, args=control.descriptors, daemon=True).start()
        except HungUp:
            pass
        except Exception as error:  # A call that no thread serves would wait for ever.
            print(f"error: {self._file}: cannot start a thread: {error}", file=sys.stderr, flush=True)
            os._exit(1)

    def _serve(self, call: Call) -> None:
        with contextlib.suppress(HungUp):
            if hasattr(self, "_values"):
                self._join(call)
            while True:
                self._answer(call, call.receive())

    def _join(self, call: Call) -> None:
        values = self._values
        call.memories = [PortMemory(dtype, True) for dtype in values.inputs.values()]
        call.memories += [PortMemory(dtype, False) for dtype in values.outputs.values()]
        self._kernels[call] = Kernel(call, values, self._shared)

    def _answer(self, call: Call, words: array.array[int]) -> None:
        ending, status, text = _RETURNED, _OK, ""
        try:
            try:
                status = self._dispatch(call, _MESSAGES[words[0]], words)
            finally:
                call.is_interruptible, call.hook = False, None
                self._close_windows(call)
        except HungUp:
            raise
        except Interrupted:
            ending = Request.INTERRUPTED
        except Failure as failure:
            ending, text = failure.ending, str(failure)
        except BaseException as error:
            ending, text = Request.FAILED, loading.report(error, self._file)
        call.channel.tell(ending, first=status is _DONE, text=text)

    def _close_windows(self, call: Call) -> None:
        if call.open_ports and self._values.is_block:
            self._kernels[call].inputs.clear()
            self._kernels[call].outputs.clear()
        while call.open_ports:
            call.memories[call.open_ports.pop()].close()

    def _dispatch(self, call: Call, hook: Message, words: array.array[int]) -> Status:
        if hook is _INIT:
            return self._init(call)
        k = self._kernels[call]
        call.first, k.params = words[1], self._params
        if hook is _FIRE:
            return self._fire_block(call, k, words) if self._values.is_block else self._call(call, hook, k)
        if hook is Message.FINISH:
            status = self._call(call, hook, k)
            if sys.stdout:
                sys.stdout.flush()
            return status
        old = Kernel(call, self._values, self._shared)
        old.params, k.params = self._params, Values(call.channel.descriptors[0]).params
        if hook is Message.CHECK_CHANGE:
            return self._call(call, hook, k)
        self._params = k.params
        return self._call(call, hook, k, old)

    def _init(self, call: Call) -> Status:
        self._values = Values(call.channel.descriptors[0])
        self._params = self._values.params
        self._join(call)
        call.is_interruptible = True
        module = loading.load(self._file)
        # Kernels that share a file may each have their own functions, as in C.
        for hook, name in _HOOKS.items():
            function = getattr(module, f"{self._values.function}_{name}", getattr(module, name, None))
            if function is not None:
                self._functions[hook] = function
        if _FIRE not in self._functions:
            raise Failure(
                f"{self._file} defines no function fire({'k, n' if self._values.is_block else 'k'})"
            )
        # A kernel whose init does not return is not finished.
        finish = self._functions.pop(Message.FINISH, None)
        status = self._call(call, _INIT, self._kernels[call])
        if finish:
            self._functions[Message.FINISH] = finish
        return status

    def _fire_block(self, call: Call, k: Kernel, words: array.array[int]) -> Status:
        call.open_ports.update(range(len(call.memories)))
        windows = map(PortMemory.open, call.memories, words[3::2], words[4::2])
        k.inputs = Inputs(zip(self._values.inputs, windows))
        k.outputs = OutputWindows(zip(self._values.outputs, windows))
        status = self._call(call, _FIRE, k, words[2])
        if status is _DONE and not call.has_ended:
            raise self._misuse(_FIRE, "returned k.DONE; a block kernel ends with k.done_after(m)")
        return _DONE if call.has_ended else _OK

    def _call(self, call: Call, hook: Message, *arguments: object) -> Status:
        function = self._functions.get(hook)
        if function is None:
            return _OK
        call.hook, call.was_refused, call.is_interruptible = hook, False, True
        try:
            result = function(*arguments)
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next is None:  # The function was not entered.
                wanted = "k, old" if hook is Message.CHANGE else "k, n" if len(arguments) > 1 else "k"
                raise self._misuse(hook, f"must take ({wanted}): {error}") from None
            raise
        if result is not None and not isinstance(result, Status):
            raise self._misuse(
                hook, f"returned a value of type {type(result).__name__}; return nothing to go on"
            )
        if result is not _DONE and call.open_ports and not self._values.is_block:
            if not call.was_refused:
                name = [*self._values.inputs, *self._values.outputs][min(call.open_ports)]
                raise self._misuse(
                    hook, f"returned with a reservation open on port '{name}'; commit it first"
                )
            return _DONE
        return result or _OK

    def _misuse(self, hook: Message, fault: str) -> Failure:
        code = getattr(self._functions[hook], "__code__", None)
        place = f"{code.co_filename}:{code.co_firstlineno}" if code else self._file
        return Failure(f"{place}: {_HOOKS[hook]} {fault}")
