#include "queues/port.h"

#include <algorithm>

namespace danbi::runtime {

InputPort::Supply InputPort::supply() const
{
    // The end is read first, since it is set after the last item has been published.
    const std::uint64_t end = queue->end.load();
    const std::uint64_t written = std::min(end, queue->ring->written.load());
    // A fused batch reserves items before they are written.
    const auto up_to = [this](std::uint64_t position) { return position - std::min(position, reserved_); };
    if (written == queue->start) // An empty stream has no padding.
        return {0, end != never, 0};
    return {up_to(end == never ? written : written + pad_after), end != never, up_to(written)};
}

std::uint64_t InputPort::zeros_ahead() const
{
    const Supply ahead = supply();
    return ahead.items - ahead.real + (is_before_start() ? queue->start - reserved_ : 0);
}

std::uint64_t InputPort::real_position(std::uint64_t position) const
{
    return std::clamp(position, queue->start, queue->end.load());
}

Wait InputPort::wait_for(std::uint64_t count) const
{
    const std::uint64_t position = std::max(reserved_ + count, queue->start + 1);
    return {Wait::Kind::items, queue, count, &queue->ring->written, &queue->items_alarm, position};
}

char *InputPort::reserve(Reservation &reservation, std::uint64_t peek, std::uint64_t pop)
{
    assert(pop <= peek && peek <= supply().items);
    claim(reservation, pop);
    reservation.shown = peek;
    peeked_ = peek - pop;
    const std::uint64_t first = reservation.start;
    if (pad_after > 0 && first + peek > queue->end.load())
        return stitch(reservation);
    if (first >= queue->first_in_ring)
        return queue->ring->readable(first);
    if (first >= queue->start && first + peek <= queue->ring->origin())
        return queue->initial.data() + (first - queue->start) * item_size;
    return stitch(reservation);
}

// The window is zeros, initial items, items of the ring and zeros, in this order. Each part may be empty.
char *InputPort::stitch(Reservation &reservation) const
{
    const std::uint64_t first = reservation.start, last = first + reservation.shown;
    const std::uint64_t from = std::clamp(queue->start, first, last);
    const std::uint64_t to = std::clamp(queue->end.load(), from, last);
    const std::uint64_t origin = std::clamp(queue->ring->origin(), from, to);
    char *const window = reservation.stitched.at_least(reservation.shown * item_size);
    const auto at = [&](std::uint64_t position) { return window + (position - first) * item_size; };
    std::fill(at(first), at(from), 0);
    if (from < origin)
        std::copy_n(queue->initial.data() + (from - queue->start) * item_size, at(origin) - at(from),
                    at(from));
    if (origin < to)
        std::copy_n(queue->ring->readable(origin), at(to) - at(origin), at(origin));
    std::fill(at(to), at(last), 0);
    return window;
}

void InputPort::withdraw(Reservation &reservation, Waker &wakes)
{
    if (is_last(reservation))
        return commit(reservation, 0, wakes);
    queue->given_back +=
        real_position(reservation.start + reservation.count) - real_position(reservation.start);
    commit(reservation, reservation.count, wakes);
}

Span InputPort::lend(std::uint64_t most)
{
    assert(open_.empty());
    if (reserved_ < queue->ring->origin())
        return {};
    // Only a part of the queue is lent, so that the writer hears of room before it runs out. What the reader
    // only peeks at comes on top, or no long window would ever fit.
    const std::uint64_t count =
        std::min(supply().real, std::min(most, queue->capacity.load() / 4 + 1) + peeked_);
    return {queue->ring->readable(reserved_), count, queue->read.address()};
}

void InputPort::list_windows(const Reservation &reservation, std::vector<OpenWindow> &windows) const
{
    const std::uint64_t first = real_position(reservation.start);
    windows.push_back({queue, true, first - queue->start,
                       real_position(reservation.start + reservation.count) - first,
                       real_position(reservation.start + reservation.shown) - first});
}

void InputPort::mention_request(std::uint64_t count, Waker &wakes) const
{
    if (!queue->sized_by_runtime || count <= queue->largest_request.load())
        return;
    queue->largest_request.store(count);
    wakes.add(*queue->writer);
}

void InputPort::publish(std::uint64_t frontier, Waker &wakes)
{
    assert(frontier <= reserved_);
    if (pad_before + pad_after > 0)
        frontier = real_position(frontier);
    assert(queue->read.load() <= frontier && frontier <= queue->ring->written.load());
    queue->read.store(frontier);
    if (queue->room_alarm.rings_at(frontier))
        wakes.add(*queue->writer);
}

} // namespace danbi::runtime
