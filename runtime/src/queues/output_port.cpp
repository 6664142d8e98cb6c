#include "queues/port.h"
#include "queues/tap.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

// An unsized queue widens itself only this far. Beyond it, growth needs a wait cycle and is reported.
constexpr std::uint64_t most_fitted_bytes = std::uint64_t{256} << 20;

} // namespace

std::uint64_t OutputPort::room() const
{
    // Even when every queue discards, open windows must not overlap.
    std::uint64_t limit = ring.written.load() + ring.slots();
    for (const Queue *queue : ring.queues)
        if (!queue->closed.load())
            limit = std::min(limit, queue->read.load() + queue->capacity.load());
    return limit > reserved_ ? limit - reserved_ : 0;
}

std::uint64_t OutputPort::least_capacity() const
{
    std::uint64_t least = ring.slots();
    for (const Queue *queue : ring.queues)
        if (!queue->closed.load())
            least = std::min(least, queue->capacity.load());
    return least;
}

bool OutputPort::discards() const
{
    return std::ranges::all_of(ring.queues, [](const Queue *queue) { return queue->closed.load(); });
}

void OutputPort::wait_for(std::uint64_t count, Waits &waits) const
{
    const std::size_t before = waits.size();
    Wait emptied{Wait::Kind::room, ring.queues.front(), count};
    for (Queue *queue : ring.queues) {
        const std::uint64_t capacity = queue->capacity.load();
        if (queue->closed.load() || reserved_ + count <= capacity)
            continue;
        const Wait wait{
            Wait::Kind::room, queue, count, &queue->read, &queue->room_alarm, reserved_ + count - capacity};
        if (wait.is_over())
            emptied = wait;
        else
            waits.push_back(wait);
    }
    // No queue is full now: a reader has just made room, which the caller will notice, or all readers have
    // ended.
    if (waits.size() == before)
        waits.push_back(emptied.watched || count > ring.slots() ? emptied
                                                                : Wait{Wait::Kind::turn, emptied.queue});
}

char *OutputPort::reserve(Reservation &reservation, std::uint64_t count)
{
    assert(count <= room());
    claim(reservation, count);
    stored_until_ = reserved_;
    ring.prepare_until(reserved_);
    return ring.writable(reservation.start);
}

void OutputPort::withdraw(Reservation &reservation, Waker &wakes)
{
    if (is_last(reservation))
        return commit(reservation, 0, wakes);
    const auto place = std::ranges::lower_bound(holes_, reservation.start, {}, &Hole::start);
    if (reservation.count > 0)
        holes_.insert(place, {reservation.start, reservation.count});
    commit(reservation, reservation.count, wakes);
}

Span OutputPort::lend(std::uint64_t most)
{
    assert(open_.empty());
    // Only a part of the queue is lent, so that the readers can start while the rest is written.
    const std::uint64_t count = std::min({most, room(), least_capacity() / 4 + 1});
    return {ring.writable(reserved_), count, ring.written.address()};
}

void OutputPort::list_windows(const Reservation &reservation, std::vector<OpenWindow> &windows) const
{
    for (const Queue *queue : ring.queues)
        windows.push_back(
            {queue, false, reservation.start - queue->start, reservation.count, reservation.count});
}

void OutputPort::bypass(Reservation &reservation, std::uint64_t count)
{
    claim(reservation, count);
    bypassed_until_ = reserved_;
}

char *OutputPort::store_late(std::uint64_t position)
{
    assert_locked();
    // Starting over keeps a trickle of items from touching every page of the ring in the end.
    if (stored_until_ <= position)
        ring.start_over_at(position);
    return ring.readable(position);
}

void OutputPort::add(Tap &tap)
{
    if (taps_.empty())
        tapped_until_ = ring.written.load();
    taps_.push_back(&tap);
}

void OutputPort::remove(Tap &tap)
{
    assert_locked();
    std::erase(taps_, &tap);
}

bool OutputPort::is_tapped() const
{
    return std::ranges::any_of(taps_, &Tap::wants_items);
}

// Readers may have popped these items already, but only a later reserve under this lock could overwrite them.
void OutputPort::show_taps(std::uint64_t frontier)
{
    const std::uint64_t first = std::max(std::exchange(tapped_until_, frontier), bypassed_until_);
    if (first < frontier)
        for (Tap *tap : taps_)
            tap->see(first, ring.readable(first), frontier - first);
}

bool OutputPort::grow(Queue &queue, std::uint64_t capacity)
{
    assert_locked();
    if (!ring.grow(capacity, reserved_))
        return false;
    assert(capacity >= queue.full_capacity.load());
    queue.full_capacity.store(capacity);
    limit(queue, queue.limit.load());
    return true;
}

void OutputPort::limit(Queue &queue, std::uint64_t items) const
{
    assert_locked();
    queue.limit.store(items);
    queue.capacity.store(std::min(items, queue.full_capacity.load()));
}

void OutputPort::fit_requests(std::uint64_t count, std::uint64_t windows)
{
    // The queues share their memory, and one that stayed small would keep the others from filling.
    std::uint64_t request = count;
    for (const Queue *queue : ring.queues)
        request = std::max(request, queue->largest_request.load());
    for (Queue *queue : ring.queues) {
        const std::uint64_t capacity = queue->full_capacity.load();
        if (!queue->sized_by_runtime || request <= capacity / windows || queue->closed.load())
            continue;
        // Most of the budget is left to queues that may have to grow.
        const std::uint64_t most = std::min(most_fitted_bytes / item_size, queue->most_capacity() / 4);
        if (request <= most && capacity < most)
            grow(*queue, std::min(std::max(request * windows, 2 * capacity), most));
    }
}

void OutputPort::publish(std::uint64_t frontier, Waker &wakes)
{
    if (!holes_.empty() && open_.empty()) {
        close_holes();
        frontier = reserved_;
    } else if (!holes_.empty()) {
        frontier = std::min(frontier, holes_.front().start);
    }
    assert(ring.written.load() <= frontier && frontier <= reserved_);
    ring.publish(frontier);
    if (!taps_.empty())
        show_taps(frontier);
    for (Queue *queue : ring.queues)
        if (queue->items_alarm.rings_at(frontier))
            wakes.add(*queue->reader);
}

// Holes arise only as a kernel ends, so closing them item by item is fast enough.
void OutputPort::close_holes()
{
    std::uint64_t kept = holes_.front().start;
    for (std::size_t i = 0; i < holes_.size(); ++i) {
        const std::uint64_t end = i + 1 < holes_.size() ? holes_[i + 1].start : reserved_;
        for (std::uint64_t item = holes_[i].start + holes_[i].count; item < end; ++item)
            std::memcpy(ring.writable(kept++), ring.writable(item), item_size);
    }
    reserved_ = kept;
    holes_.clear();
}

} // namespace danbi::runtime
