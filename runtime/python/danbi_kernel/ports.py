"""The ports of a dynamic kernel. Their methods are the calls of <danbi/kernel.h>, with None for NULL."""

from __future__ import annotations

from typing import SupportsIndex

from .call import Call, whole
from .channel import Message, Request
from .windows import Window


class Port:
    def __init__(self, call: Call, name: str, number: int) -> None:
        self.name = name
        self.dtype = call.memories[number].dtype
        self._call = call
        self._number = number

    def keep_ticket(self) -> None:
        """Before a reserve: keeps the turn, to reserve on this port again or to commit only a part."""
        self._require_firing()
        self._call.tell(Request.KEEP_TICKET, self._number)

    def consume_ticket(self) -> None:
        """Gives up the turn now, used or not."""
        self._require_firing()
        self._call.tell(Request.CONSUME_TICKET, self._number)

    # The runtime checks these rules too, but an exception names the line.
    def _require_firing(self) -> None:
        self._call.require_own_thread()
        if self._call.hook not in (Message.FIRE, Message.FINISH):
            raise RuntimeError(f"only fire and finish may use the port '{self.name}'")

    def _reserve(self, request: Request, first: int, second: int) -> Window | None:
        self._require_firing()
        call = self._call
        if self._number in call.open_ports:
            raise RuntimeError(f"port '{self.name}' has a reservation open already; commit that first")
        place = call.ask(request, self._number, first, second)
        if not place:
            call.was_refused = True
            return None
        call.open_ports.add(self._number)
        return call.memories[self._number].open(*place)

    def _commit(self, count: int | None) -> None:
        self._require_firing()
        if self._number not in self._call.open_ports:
            raise RuntimeError(f"port '{self.name}' has no reservation to commit")
        self._call.close_window(self._number)
        self._call.tell(Request.COMMIT, self._number, count or 0, count is not None)


class InputPort(Port):
    def reserve_pop(self, n: SupportsIndex) -> Window | None:
        """Waits for `n` items. Gives None if the stream ends first; the shorter tail stays readable."""
        return self.reserve_peek_pop(n, n)

    def reserve_peek_pop(self, peek: SupportsIndex, pop: SupportsIndex) -> Window | None:
        """Shows `peek` items, of which the commit removes `pop`."""
        if whole(pop) > whole(peek):
            raise ValueError(f"pop is {pop}, which is more than peek, {peek}")
        return self._reserve(Request.RESERVE, whole(peek), whole(pop))

    def reserve_pop_up_to(self, most: SupportsIndex) -> Window | None:
        """Waits for `most` items, and gives fewer only at the end of the stream, or None when none is left."""
        return self._reserve(Request.RESERVE_SOME, whole(most), True)

    def reserve_pop_available(self, most: SupportsIndex) -> Window | None:
        """Waits for one item, and gives whatever else is there, up to `most`."""
        return self._reserve(Request.RESERVE_SOME, whole(most), False)

    def commit_pop(self) -> None:
        """Ends the reservation, and removes its items."""
        self._commit(None)

    def commit_pop_some(self, n: SupportsIndex) -> None:
        """Ends the reservation, and removes only the first `n` items."""
        self._commit(whole(n))


class OutputPort(Port):
    def reserve_push(self, n: SupportsIndex) -> Window | None:
        """Waits for room for `n` items. Gives None once nothing reads this kernel, or it should stop."""
        return self._reserve(Request.RESERVE, whole(n), whole(n))

    def reserve_push_available(self, most: SupportsIndex) -> Window | None:
        """Waits for room for one item, and gives whatever else there is, up to `most`."""
        return self._reserve(Request.RESERVE_SOME, whole(most), False)

    def commit_push(self) -> None:
        """Ends the reservation, and passes its items on."""
        self._commit(None)

    def commit_push_some(self, n: SupportsIndex) -> None:
        """Ends the reservation, and passes only the first `n` items on."""
        self._commit(whole(n))

    def expect_items(self, count: SupportsIndex) -> None:
        """Says how many items a source will push in all, or `k.ENDLESS`."""
        if self._call.hook in (Message.CHECK_CHANGE, Message.CHANGE):
            raise RuntimeError(f"a change may not use the port '{self.name}'")
        self._call.tell(Request.EXPECT_ITEMS, self._number, whole(count))
