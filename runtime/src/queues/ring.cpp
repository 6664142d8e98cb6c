#include "queues/ring.h"

#include "base/machine.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

// The oldest and the newest item must never share a page, because growing puts new pages between them.
std::size_t spare_bytes()
{
    return MirroredMemory::rounded(1);
}

} // namespace

std::uint64_t Queue::fill() const
{
    const std::uint64_t popped = read.load(); // This is loaded first, so that the fill is never negative.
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
    fused_items.store(fused_items.load(std::memory_order_relaxed) + items, std::memory_order_relaxed);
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

std::uint64_t Ring::most_slots() const
{
    const MirroredMemory *memory = current_.load();
    const std::uint64_t page = MirroredMemory::rounded(1);
    const std::uint64_t bytes =
        std::min(budget_.left(), std::uint64_t{1} << 60) + (memory ? memory->size() : 0);
    return (std::max(bytes / page * page, spare_bytes()) - spare_bytes()) / item_size;
}

bool Ring::grow(std::uint64_t slots, std::uint64_t reserved)
{
    if (slots <= slots_)
        return true;
    if (slots > most_slots())
        return false;
    MirroredMemory *old = current_.load();
    const std::size_t size = MirroredMemory::rounded(slots * item_size) + spare_bytes();
    const std::size_t added = size - (old ? old->size() : 0);
    if (!budget_.take(added))
        return false;
    MirroredMemory &larger = old ? memories_.emplace_back(size, *old, oldest_needed() * item_size)
                                 : memories_.emplace_back(size, budget_.pages);
    if (!larger.mapped()) {
        memories_.pop_back();
        budget_.give_back(added);
        return false;
    }
    interleave(larger.start(), 2 * size, budget_.nodes);
    if (old)
        outgrown_.push_back({old, reserved});
    slots_ = (size - spare_bytes()) / item_size;
    current_.store(&larger);
    unmap_unused();
    return true;
}

void Ring::store_initial_items()
{
    const std::vector<char> &longest = (*std::ranges::min_element(queues, {}, &Queue::start))->initial;
    std::ranges::copy(longest, writable(origin_ - longest.size() / item_size));
    for (Queue *queue : queues) {
        const bool is_stored = std::equal(queue->initial.rbegin(), queue->initial.rend(), longest.rbegin());
        queue->first_in_ring = is_stored ? queue->start : origin_;
    }
}

void Ring::publish(std::uint64_t position)
{
    written.store(position);
    if (!outgrown_.empty())
        unmap_unused();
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
            oldest = std::min(oldest, std::max(queue->read.load(), queue->first_in_ring));
    return oldest;
}

void Ring::unmap_unused()
{
    const std::uint64_t oldest = oldest_needed();
    std::erase_if(outgrown_, [&](const Outgrown &old) {
        const bool unused = oldest >= old.reserved;
        if (unused)
            old.memory->unmap();
        return unused;
    });
}

} // namespace danbi::runtime
