// One firing's view of one port of a dynamic kernel. This is what a danbi_port pointer points at.
//
// A kernel that runs alone borrows a *span* of the queue, on which the inline code of <danbi/port.h> reserves
// and commits with no lock. The port learns of those commits when the span is returned.
#pragma once

#include "execution/context.h"
#include "queues/port.h"

#include <danbi/kernel.h>

#include <optional>

namespace danbi::runtime {

struct CallWindow;
class Firing;
struct PortHandle;

// No queue can be longer than this, which keeps positions far from overflow.
constexpr std::uint64_t most_requested_items = std::uint64_t{1} << 60;

// What the firings of a kernel share about one of its ports.
//
// A firing has one ticket for all links. Taking it lists the firing at every linked port. The firing at the
// front has the turn there, and gives it up by leaving the list (tests/models/ticket_turn.pml).
struct PortOrder {
    static constexpr std::size_t unlinked = SIZE_MAX;

    bool is_linked() const { return issuer != unlinked; }

    // The runtime must see the reserve that reaches a scheduled change, and on the first port all later ones.
    // So a span that begins at `start` ends here at the latest.
    std::uint64_t end_of_span(std::uint64_t start) const
    {
        return start < change_at ? change_at - 1 : is_first ? start : never;
    }

    // Cuts a reserve that takes whatever is there, so that it ends at the next scheduled change.
    std::uint64_t cut_at_change(std::uint64_t start, std::uint64_t count);

    Port *port = nullptr;
    std::size_t issuer = unlinked; // This is the index of the port that issues the ticket.
    IntrusiveList<PortHandle> turns;
    bool exhausted = false; // A firing got NULL here, so all later ones do.
    std::uint64_t span = 0; // The next span has at most this many items.

    bool is_first = false;           // The position of a change counts this port's items.
    std::uint64_t origin = 0;        // The port stood here before the first firing.
    std::uint64_t change_at = never; // The next scheduled change finds the port here.
    std::uint64_t last_cut_at = never, idle_cuts = 0, least_cut = 1;
};

// A reserve waits for `least` items or slots, and gets a window of up to `most`.
struct Request {
    std::size_t peeked() const { return most - taken; }

    std::size_t least = 0, most = 0;
    std::size_t taken = 0;      // The commit moves this many, and the rest of the window is only peeked at.
    std::size_t *got = nullptr; // If this is set it gets the count, and fewer will do at the stream's end.
};

struct PortHandle : danbi_port, ListNode<PortHandle> {
    static PortHandle &of(danbi_port *handle) { return *static_cast<PortHandle *>(handle); }

    Port &port() const { return *order->port; }
    Queue *queue() const { return input ? input->queue : output->ring.queues[0]; }
    bool awaits_turn() const { return is_listed() && order->turns.front() != this; }

    // These decode the field `use`, which <danbi/port.h> describes.
    std::uint64_t open_inline() const { return use < DANBI_PORT_OPEN ? 0 : use - position; }
    bool is_open() const { return open_inline() > 0 || reservation.is_listed(); }
    bool has_moved() const { return open_inline() > 0 ? moved_before == use : (use & DANBI_PORT_MOVED) != 0; }
    bool is_spent() const { return open_inline() == 0 && (use & DANBI_PORT_SPENT) != 0; }
    bool is_tried() const { return (use & ~std::uint64_t{DANBI_PORT_SPENT}) != 0; }

    CallWindow open_window() const;

    // These fail the run and never return if the kernel's code has broken a rule.
    void check_reserve(const Request &request) const;
    void check_commit(std::optional<std::size_t> some, bool may_be_overtaken) const;

    // These need the unit's lock. lend() takes the time by the firing's own clock.
    void *grant(const Request &request);
    void refuse(const Request &request);
    void lend(std::uint64_t just_moved, Nanos time);
    void take_span(const Span &lent); // A cycle's runner calls this without the lock.
    void return_span(Waker &wakes);

    // These are fixed when the firing is constructed. Exactly one of `input` and `output` is set.
    Firing *firing = nullptr;
    PortOrder *order = nullptr;
    InputPort *input = nullptr;
    OutputPort *output = nullptr;

    Reservation reservation;              // A reserve that was made inline does not use this.
    const char *reserved_items = nullptr; // This is the window of `reservation`.
    bool on_loan = false;
    Nanos lent_at = 0;

    // A cycle's runner may extend the span this far, and else this is 0. An input's items end at `written`.
    std::uint64_t farthest_limit = 0;
    const Position *written = nullptr;

    bool ticketed = false; // The port allows one reserve in a firing, unless the ticket is kept.
    bool kept = false, consumed = false;
    bool refused = false, ever_refused = false;
    bool promised = false; // danbi_wait_any has said that an item is here.

    // A kernel in the paper's style reaches its window through the handle.
    char *window = nullptr;
    std::size_t window_items = 0;
};

} // namespace danbi::runtime
