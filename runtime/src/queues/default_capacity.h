// The capacity of a queue for which the graph gives none. The simulation uses it too.
#pragma once

#include "engine/description.h"

#include <algorithm>

namespace danbi::runtime {

// Room for two batches a worker, unless the graph is too large or the memory too small for that. `firing` is
// the items of one push and one peek.
inline std::uint64_t default_capacity(const Settings &settings, std::size_t queues, std::size_t item_size,
                                      std::uint64_t firing)
{
    const std::uint64_t windows = 2 * settings.placement.workers;
    const std::uint64_t plenty = settings.memory_limit / 4 / queues;
    // Past the cache, a longer queue costs more in misses than it saves in calls.
    constexpr std::uint64_t least_bytes = 32 << 10;
    const std::uint64_t cached =
        std::max(settings.tuning.queue_bytes * settings.placement.workers / queues, least_bytes);
    const std::uint64_t modest = std::min({cached, (std::uint64_t{256} << 20) / queues, plenty});
    const std::uint64_t batches = settings.tuning.batch_bytes * std::min<std::uint64_t>(windows, 32);
    const std::uint64_t firings = std::min(firing * windows, plenty / item_size);
    return std::max({std::min(batches, modest) / item_size, firings, firing - 1});
}

// A queue across ranks also holds what is on its way, and what was read but is not yet known to be.
inline std::uint64_t capacity_across_ranks(const Settings &settings, std::size_t queues,
                                           std::size_t item_size, std::uint64_t firing)
{
    constexpr std::uint64_t windows = 8;
    const std::uint64_t plenty = settings.memory_limit / 4 / queues / item_size;
    return std::min(std::max(4 * settings.tuning.parcel_bytes / item_size, firing * windows), plenty);
}

} // namespace danbi::runtime
