#include "queues/port.h"

#include <algorithm>

namespace danbi::runtime {

InputPort::Supply InputPort::supply() const
{
    // The end is read first, since it is set after the last item has been published.
    const std::uint64_t end = queue->end.load();
    const std::uint64_t written = std::min(end, queue->ring->written.load());
    // A fused batch reserves items before they are written.
    return {written > reserved_ ? written - reserved_ : 0, end != never};
}

Wait InputPort::wait_for(std::uint64_t count) const
{
    return {Wait::Kind::items, queue, count, &queue->ring->written, &queue->items_alarm, reserved_ + count};
}

char *InputPort::reserve(Reservation &reservation, std::uint64_t peek, std::uint64_t pop)
{
    assert(pop <= peek && reserved_ + peek <= queue->ring->written.load());
    claim(reservation, pop);
    reservation.shown = peek;
    const Ring &ring = *queue->ring;
    if (reservation.start >= queue->first_in_ring)
        return ring.readable(reservation.start);

    char *initial = queue->initial.data() + (reservation.start - queue->start) * item_size;
    const std::uint64_t early = ring.origin() - reservation.start;
    if (peek <= early)
        return initial;
    char *window = reservation.stitched.at_least(peek * item_size);
    std::memcpy(window, initial, early * item_size);
    std::memcpy(window + early * item_size, ring.readable(ring.origin()), (peek - early) * item_size);
    return window;
}

void InputPort::withdraw(Reservation &reservation, Waker &wakes)
{
    if (is_last(reservation))
        return commit(reservation, 0, wakes);
    queue->given_back += reservation.count;
    commit(reservation, reservation.count, wakes);
}

Span InputPort::lend(std::uint64_t most)
{
    assert(open_.empty());
    if (reserved_ < queue->ring->origin())
        return {};
    // Only a part of the queue is lent, so that the writer hears of room before it runs out.
    const std::uint64_t count = std::min({most, supply().items, queue->capacity.load() / 4 + 1});
    return {queue->ring->readable(reserved_), count, queue->read.address()};
}

void InputPort::list_windows(const Reservation &reservation, std::vector<OpenWindow> &windows) const
{
    windows.push_back({queue, true, reservation.start - queue->start, reservation.count, reservation.shown});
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
    assert(queue->read.load() <= frontier && frontier <= reserved_ &&
           frontier <= queue->ring->written.load());
    queue->read.store(frontier);
    if (queue->room_alarm.rings_at(frontier))
        wakes.add(*queue->writer);
}

} // namespace danbi::runtime
