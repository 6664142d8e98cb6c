// How many firings a block kernel makes in one call, and how large a queue is if the graph does not say.
#pragma once

#include "policies/cost.h"
#include "policies/tuning.h"

namespace danbi::runtime {

// Most rates are powers of two, and a real division takes as long as the rest of planning a call.
inline std::uint64_t divided(std::uint64_t count, std::uint64_t rate)
{
    return (rate & (rate - 1)) == 0 ? count >> std::countr_zero(rate) : count / rate;
}

struct InputRate {
    std::uint64_t firings_in(std::uint64_t items) const
    {
        return items < peek ? 0 : divided(items - peek, pop) + 1;
    }

    std::size_t pop = 1, peek = 1;
};

// Fusing saves a trip through a queue, which matters only to a kernel that works little on each byte. It also
// saves a task, which is all that counts where calls are very small.
inline bool is_cheap_enough_to_fuse(const Cost &cost, std::uint64_t firing_bytes, const Tuning &tuning)
{
    constexpr double task_in_bytes = 128;
    return cost.is_below(tuning.fuse_below, firing_bytes) ||
           cost.per_firing() * std::max(cost.firings_of_a_call(), 1.0) < tuning.fuse_below * task_in_bytes;
}

// Each tile is a call, so a kernel whose calls have much overhead takes its batch whole.
inline bool is_cheap_in_tiles(const Cost &cost, std::uint64_t firing_bytes, double nanos_per_byte)
{
    constexpr double overhead_in_bytes = 1024;
    return cost.is_below(nanos_per_byte, firing_bytes) &&
           cost.overhead() < nanos_per_byte * overhead_in_bytes;
}

// Returns the firings that fit a time slice and the cache. A call with much overhead may outlast the slice.
// `firing_bytes` is what one firing moves on its widest port.
inline std::uint64_t ideal_firings(const Cost &cost, std::uint64_t firing_bytes, std::size_t chain_length,
                                   const Tuning &tuning)
{
    // The kernels of a long chain share a few slices, so that their worker comes back to the scheduler soon.
    constexpr Nanos slices_of_a_chain = 8;
    const Nanos slice =
        tuning.slice * slices_of_a_chain / std::max(static_cast<Nanos>(chain_length), slices_of_a_chain);
    // Kernels that share tiles work in place, so their batch needs the cache only once.
    const bool is_tiled = chain_length > 1 && is_cheap_in_tiles(cost, firing_bytes, tuning.tile_below);
    const std::uint64_t bytes = is_tiled ? tuning.batch_bytes * 3 / 2 : tuning.batch_bytes;
    const std::uint64_t in_slice =
        cost.size_with_trials(std::max(cost.firings_in(slice), cost.worthwhile_firings()));
    return std::min(in_slice, std::max<std::uint64_t>(divided(bytes, firing_bytes), 1));
}

// A batch that works less than this is made sooner at home than it could go to another process and back.
inline bool is_worth_a_trip(double nanos, const Tuning &tuning)
{
    return nanos >= tuning.offload_above * static_cast<double>(tuning.transfer_bytes) / 8;
}

// Near the end of a stream, each worker takes only its share of the firings that are left.
inline std::uint64_t fair_share(std::uint64_t firings_left, std::uint64_t workers)
{
    return firings_left == 0 ? 0 : divided(firings_left - 1, workers) + 1;
}

// A batch that passes through a queue leaves room for each worker to have one in hand and one ready.
inline std::uint64_t queue_share(std::uint64_t capacity, std::uint64_t rate, std::uint64_t workers)
{
    return std::max<std::uint64_t>(divided(divided(capacity, rate), 2 * workers), 1);
}

// A region's short batch is mostly boundary, so while others are in flight it waits for this many items.
inline std::uint64_t least_region_batch(std::uint64_t wanted, std::uint64_t pop, bool has_batches_in_flight)
{
    return has_batches_in_flight ? std::max<std::uint64_t>(wanted / 2 / pop, 1) * pop : pop;
}

// Once a region's entry has ended, its last items are shared out, though not in batches that are very short.
inline std::uint64_t region_batch(std::uint64_t wanted, std::uint64_t supplied, bool has_ended,
                                  std::uint64_t workers)
{
    return std::min(
        {supplied, wanted, has_ended ? std::max(fair_share(supplied, workers), wanted / 4) : wanted});
}

// A queue has room for two batches a worker, unless the graph is too large or the memory too small for that.
// `firing` is the items of one push and one peek.
inline std::uint64_t default_capacity(const Tuning &tuning, std::size_t workers, std::uint64_t memory_limit,
                                      std::size_t queues, std::size_t item_size, std::uint64_t firing)
{
    const std::uint64_t windows = 2 * workers;
    const std::uint64_t plenty = memory_limit / 4 / queues;
    // Past the cache, a longer queue costs more in misses than it saves in calls.
    constexpr std::uint64_t least_bytes = 32 << 10;
    const std::uint64_t cached = std::max(tuning.queue_bytes * workers / queues, least_bytes);
    const std::uint64_t modest = std::min({cached, (std::uint64_t{256} << 20) / queues, plenty});
    const std::uint64_t batches = tuning.batch_bytes * std::min<std::uint64_t>(windows, 32);
    const std::uint64_t firings = std::min(firing * windows, plenty / item_size);
    return std::max({std::min(batches, modest) / item_size, firings, firing - 1});
}

} // namespace danbi::runtime
