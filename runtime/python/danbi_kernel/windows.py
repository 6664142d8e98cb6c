"""Windows on a port's queue, as NumPy arrays.

The runtime reuses a window's memory as soon as the window ends, but Python code may keep the array or a view
of it. Every view refers to the array, so a weak reference tells whether any is left. If one is, the pages
under it are replaced by a private copy, and later windows come from a new mapping of the queue.
"""

from __future__ import annotations

import ctypes
import mmap
import os
import weakref
from typing import Any

import numpy
from numpy.typing import NDArray

Window = NDArray[Any]

# Once a kernel has kept a port's window, those up to this size are copies from the start. That is quicker
# than changing mappings, of which a process may have only 65,530.
_LARGEST_COPIED = 64 << 10

_MAP_FIXED = 0x10
_MREMAP_TO_ADDRESS = 3  # This is MREMAP_MAYMOVE | MREMAP_FIXED.
_READ_WRITE = mmap.PROT_READ | mmap.PROT_WRITE
_PRIVATE = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS

# Python's own mmap cannot choose the address.
_libc = ctypes.CDLL(None, use_errno=True)
_libc.mmap.restype = _libc.mremap.restype = ctypes.c_ssize_t
_libc.mmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t, *3 * [ctypes.c_int], ctypes.c_int64]
_libc.mremap.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int, ctypes.c_void_p]
_libc.munmap.argtypes = [ctypes.c_void_p, ctypes.c_size_t]


def _no_memory() -> MemoryError:
    return MemoryError(
        f"cannot map a window: {os.strerror(ctypes.get_errno())}; if it keeps many, keep copies"
    )


def _map(address: int, size: int, access: int, flags: int, file: int = -1, offset: int = 0) -> int:
    start: int = _libc.mmap(address, size, access, flags | (_MAP_FIXED if address else 0), file, offset)
    if start == -1:
        raise _no_memory()
    return start


def _unmap(start: int, end: int) -> None:
    if start < end:
        _libc.munmap(start, end - start)


class PortMemory:
    """The memory of one port, as one thread sees it. At most one window on it is open."""

    def __init__(self, dtype: numpy.dtype[Any], is_input: bool) -> None:
        self.dtype = dtype
        self._is_input = is_input
        self._extents: list[tuple[int, int, int]] = []  # Each is a descriptor, an offset and a size.
        self._address = 0
        self._bytes: memoryview | None = None
        self._was_kept = False
        self._span = (0, 0)
        self._open: weakref.ref[Window] | None = None
        self._is_view = False
        self._written: bytearray | None = None  # This holds an output's window if that is a copy.

    def replace(self, extents: list[tuple[int, int, int]]) -> None:
        """Takes the pages of a new ring, as when the queue has grown."""
        if self._bytes is not None:
            _unmap(self._address, self._address + len(self._bytes))
        for file, _, _ in self._extents:
            os.close(file)
        self._extents, self._bytes = extents, None

    def open(self, offset: int, count: int) -> Window:
        size = count * self.dtype.itemsize
        self._span = (offset, offset + size)
        self._is_view = size > (_LARGEST_COPIED if self._was_kept else 0)
        memory = self._mapped()[offset : offset + size] if size else memoryview(b"")
        if self._is_view:
            window = numpy.frombuffer(memory, self.dtype)
        elif self._is_input:
            window = numpy.frombuffer(bytes(memory), self.dtype)
        else:
            self._written = bytearray(size)
            window = numpy.frombuffer(self._written, self.dtype)
        self._open = weakref.ref(window)
        return window

    def close(self) -> None:
        """Ends the open window, if there is one. From then on, what is kept of it is apart from the queue."""
        kept = self._open() if self._open else None
        written, self._written, self._open = self._written, None, None
        if written:
            self._mapped()[self._span[0] : self._span[1]] = written
        if kept is not None:
            kept.flags.writeable = False  # Nobody would read what is written now.
            if self._is_view:
                self._detach(kept)

    def _mapped(self) -> memoryview:
        if self._bytes is None:
            # As in the runtime, the ring is mapped twice in a row.
            size = 2 * sum(size for _, _, size in self._extents)
            address = self._address = _map(0, size, 0, _PRIVATE)
            access = mmap.PROT_READ if self._is_input else _READ_WRITE
            for file, offset, length in 2 * self._extents:
                address = _map(address, length, access, mmap.MAP_SHARED, file, offset) + length
            whole = memoryview((ctypes.c_char * size).from_address(self._address)).cast("B")
            self._bytes = whole.toreadonly() if self._is_input else whole
        return self._bytes

    def _detach(self, window: Window) -> None:
        first, last = self._span
        whole, self._bytes, self._was_kept = self._mapped(), None, True
        start = self._address + first - first % mmap.PAGESIZE
        end = self._address + last + -last % mmap.PAGESIZE
        # The copy is moved into place in one step, so that another thread never sees it half made.
        copy = _map(0, end - start, _READ_WRITE, _PRIVATE)
        ctypes.memmove(copy + first % mmap.PAGESIZE, self._address + first, last - first)
        if _libc.mremap(copy, end - start, end - start, _MREMAP_TO_ADDRESS, start) == -1:
            raise _no_memory()
        _unmap(self._address, start)
        _unmap(end, self._address + len(whole))
        weakref.finalize(window, _unmap, start, end).atexit = False
