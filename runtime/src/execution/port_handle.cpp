#include "execution/port_handle.h"

#include "base/call_record.h"
#include "execution/firing.h"
#include "execution/kernel.h"

namespace danbi::runtime {

// A kernel that again and again commits nothing of a cut window needs to see more, as one does that looks
// ahead, so it is shown more item by item.
std::uint64_t PortOrder::cut_at_change(std::uint64_t start, std::uint64_t count)
{
    if (start > change_at || (start == change_at && !is_first))
        return count;
    const std::uint64_t cut = std::max(change_at - start, least_cut);
    if (count <= cut)
        return count;
    constexpr std::uint64_t patience = 8;
    idle_cuts = std::exchange(last_cut_at, start) == start ? idle_cuts + 1 : 0;
    return idle_cuts > patience ? least_cut = cut + 1 : cut;
}

void PortHandle::check_reserve(const Request &request) const
{
    const std::string &port = order->port->name;
    if (firing->job == Job::init)
        firing->misuse("it reserved on port '", port,
                       "' in init, before any items can flow; reserve in the fire function");
    if (is_open())
        firing->misuse("it reserved on port '", port,
                       "' with a reservation still open there; commit that one first");
    if (request.taken > request.most)
        firing->misuse("it asked port '", port, "' to pop ", request.taken, " items but peek only ",
                       request.most, "; pop may not exceed peek");
    if (!request.got && request.most > most_requested_items / order->port->item_size)
        firing->misuse("it asked port '", port, "' for ", request.most,
                       " items, a size that overflows; was the count negative?");
    if (consumed)
        firing->misuse("it reserved on port '", port,
                       "' after danbi_consume_ticket gave up its turn there; consume the ticket last");
    if (is_spent())
        firing->misuse("it reserved twice on port '", port,
                       "' in one firing, and the first reserve passed its turn on; "
                       "call danbi_keep_ticket on the port before the first");
    const PortHandle &issuing = ticketed ? firing->reserver.handles[order->issuer] : *this;
    if (&issuing != this && !issuing.is_tried()) {
        const std::string &issuer = issuing.port().name;
        firing->misuse("it reserved on port '", port, "' before port '", issuer,
                       "', which issues its ticket; reserve on '", issuer,
                       "' first, or draw a ticket link with another issuer");
    }
}

void PortHandle::check_commit(std::optional<std::size_t> some, bool may_be_overtaken) const
{
    const std::string &port = order->port->name;
    if (!is_open())
        firing->misuse("it committed on port '", port,
                       "' with no reservation open; commit once after each reserve that succeeds");
    if (!some)
        return;
    const std::uint64_t reserved = open_inline() > 0 ? open_inline() : reservation.count;
    if (*some > reserved)
        firing->misuse("it committed ", *some, " items on port '", port, "' but had reserved ", reserved,
                       "; commit at most that many");
    if (may_be_overtaken && !kept)
        firing->misuse("it committed part of a reservation on port '", port,
                       "', where a later firing may have reserved already; ",
                       order->is_linked()
                           ? "call danbi_keep_ticket on the port before the reserve"
                           : "put the port in a ticket link and keep the ticket, or set parallel = false");
}

// An inline reserve does not note how far it peeks.
CallWindow PortHandle::open_window() const
{
    const bool is_inline = open_inline() > 0;
    return {queue()->index,
            input ? CallWindow::Use::pops : CallWindow::Use::pushes,
            static_cast<std::int64_t>((is_inline ? position : reservation.start) - queue()->start),
            is_inline ? open_inline() : reservation.count,
            is_inline ? open_inline() : reservation.shown,
            is_inline ? static_cast<const char *>(danbi_port_window(this, port().item_size))
                      : reserved_items};
}

void *PortHandle::grant(const Request &request)
{
    assert(!is_open() && !awaits_turn());
    std::size_t count = std::min<std::uint64_t>(request.most, input ? input->supply().items : output->room());
    const std::uint64_t start = port().reserved();
    if (order->change_at != never && request.got && request.least == 1) [[unlikely]]
        count = order->cut_at_change(start, count);
    if (request.got)
        *request.got = count;
    char *items = input ? input->reserve(reservation, count, count - request.peeked())
                        : output->reserve(reservation, count);
    reserved_items = items;
    use |= use_after_commit & DANBI_PORT_SPENT;
    if (port().reserved() >= order->change_at && (order->is_first || start < order->change_at)) [[unlikely]]
        firing->recall();
    return items;
}

// A refused firing keeps its turn, since it may still ask for the shorter tail of the stream.
void PortHandle::refuse(const Request &request)
{
    refused = ever_refused = true;
    if (input)
        input->overlap = std::max<std::uint64_t>(input->overlap, request.peeked());
    if (request.got)
        *request.got = 0;
}

// Inline commits wake nobody, so a span is sized to be used up well within a slice.
void PortHandle::lend(std::uint64_t just_moved, Nanos time)
{
    assert(firing->runs_alone() && !on_loan);
    const Kernel &kernel = firing->kernel;
    std::uint64_t &span = order->span;
    const Nanos took = time - std::exchange(lent_at, time);
    const Nanos slice = kernel.run.settings.tuning.slice;
    if (took < slice / 8)
        span = std::min(2 * span + just_moved, most_requested_items);
    else if (took > slice / 2)
        span /= 4;
    if (span == 0 || kernel.spec.blocking || refused || order->exhausted || firing->job != Job::fire ||
        kernel.run.gate.engaged() || firing->tracked || port().reserved() < DANBI_PORT_OPEN)
        return;

    Span lent = port().lend(span);
    lent.count = std::min(lent.count, order->end_of_span(port().reserved()) - port().reserved());
    span = std::min(span, 4 * (lent.count + just_moved));
    take_span(lent);
}

void PortHandle::take_span(const Span &lent)
{
    on_loan = true;
    published = lent.published;
    position = port().reserved();
    base = reinterpret_cast<std::uintptr_t>(lent.items) - position * port().item_size;
    // The store is relaxed, since another thread only ever clears the limit, to have the span returned soon.
    __atomic_store_n(&limit, position + lent.count, __ATOMIC_RELAXED);
}

// The port learns what was committed inline, and takes over a reservation that is still open.
void PortHandle::return_span(Waker &wakes)
{
    if (!std::exchange(on_loan, false))
        return;
    __atomic_store_n(&limit, 0, __ATOMIC_RELAXED);
    farthest_limit = 0;
    port().take_back(position, wakes);
    if (open_inline() == 0)
        return;
    port().claim(reservation, open_inline());
    reserved_items = static_cast<const char *>(danbi_port_window(this, port().item_size));
    use = (has_moved() ? DANBI_PORT_MOVED : 0) | DANBI_PORT_TRIED | (use_after_commit & DANBI_PORT_SPENT);
    moved_before = 0;
    firing->leave_inline_loop();
}

} // namespace danbi::runtime
