#include "queues/ring.h"

#include <algorithm>
#include <cassert>
#include <cstring>

namespace danbi::runtime {

std::uint64_t Queue::fill() const
{
    const std::uint64_t popped = read.load(); // first, so that the difference is never negative
    return ring->written.load() - popped;
}

double Queue::fill_ratio() const
{
    return closed.load() ? 0
                         : std::min(static_cast<double>(fill()) / static_cast<double>(capacity.load()), 1.0);
}

std::uint64_t Queue::initial_count() const
{
    return ring->origin() - start;
}

std::uint64_t Queue::most_capacity() const
{
    return std::min(ring->most_slots(), most_at_reader.load());
}

void Queue::count_fused(std::uint64_t items)
{
    fused_items.store(fused_items.load(std::memory_order_relaxed) + items,
                      std::memory_order_relaxed); // a statistic
}

bool MemoryBudget::take(std::uint64_t bytes)
{
    std::uint64_t used = used_.load();
    while (bytes <= limit_ - used)
        if (used_.compare_exchange_weak(used, used + bytes))
            return true;
    return false;
}

void Ring::start_at(std::uint64_t position)
{
    origin_ = position;
    written.store(position);
}

char *Ring::writable(std::uint64_t position) const
{
    for (const Outgrown &old : outgrown_)
        if (position < old.reserved)
            return old.memory->at(position * item_size);
    return readable(position);
}

std::uint64_t Ring::most_slots() const
{
    const MirroredMemory *memory = current_.load();
    const std::uint64_t page = MirroredMemory::rounded(1);
    const std::uint64_t bytes =
        std::min(budget_.left(), std::uint64_t{1} << 60) + (memory ? memory->size() : 0);
    return bytes / page * page / item_size;
}

bool Ring::grow(std::uint64_t slots, std::uint64_t reserved)
{
    if (slots <= slots_)
        return true;
    if (slots > most_slots())
        return false;
    MirroredMemory *old = current_.load();
    const std::size_t added = MirroredMemory::rounded(slots * item_size) - (old ? old->size() : 0);
    if (!budget_.take(added))
        return false;
    MirroredMemory &larger = memories_.emplace_back(slots * item_size);
    if (!larger.mapped()) {
        memories_.pop_back();
        budget_.give_back(added);
        return false;
    }
    if (old) {
        copy(*old, larger, oldest_needed(), written.load());
        outgrown_.push_back({old, reserved, written.load()});
    }
    slots_ = larger.size() / item_size;
    current_.store(&larger);
    carry_over(written.load());
    return true;
}

void Ring::rewind(std::uint64_t reserved)
{
    for (Outgrown &old : outgrown_)
        old.reserved = std::min(old.reserved, reserved);
}

void Ring::publish(std::uint64_t position)
{
    if (!outgrown_.empty())
        carry_over(position);
    written.store(position);
}

void Ring::start_over_at(std::uint64_t position)
{
    if (outgrown_.empty() && oldest_needed() >= position)
        current_.load()->start_over_at(position * item_size);
}

std::uint64_t Ring::oldest_needed() const
{
    std::uint64_t oldest = written.load();
    for (const Queue *queue : queues)
        if (!queue->closed.load())
            oldest = std::min(oldest, queue->read.load());
    return std::max(oldest, origin_);
}

void Ring::copy(const MirroredMemory &from, const MirroredMemory &to, std::uint64_t begin,
                std::uint64_t end) const
{
    assert(begin <= end);
    // Fused batches take positions but no room, so any beyond the memory's size hold no items.
    const std::size_t bytes = std::min((end - begin) * item_size, from.size());
    std::memcpy(to.at(begin * item_size), from.at(begin * item_size), bytes);
}

// Brings the items up to `position` into the current memory, and lets go of what nobody looks at.
void Ring::carry_over(std::uint64_t position)
{
    std::uint64_t begin = written.load();
    for (const Outgrown &old : outgrown_) {
        const std::uint64_t end = std::clamp(old.reserved, begin, position);
        copy(*old.memory, *current_.load(), begin, end);
        begin = end;
    }
    const std::uint64_t oldest = oldest_needed();
    std::erase_if(outgrown_, [&](const Outgrown &old) {
        const bool unused = position >= old.reserved && oldest >= old.written;
        if (unused)
            old.memory->unmap();
        return unused;
    });
}

} // namespace danbi::runtime
