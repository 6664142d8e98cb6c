// The runtime's thresholds. None changes what a graph computes, so tests vary them to force the rare paths.
#pragma once

#include "base/caches.h"
#include "base/clock.h"

namespace danbi::runtime {

struct Tuning {
    // Gives the thresholds for a kernel whose every call goes to another process and back, as one in Python
    // does. It loses more by short calls than by missing the cache.
    Tuning for_slow_calls() const
    {
        constexpr int longer = 8;
        Tuning scaled = *this;
        scaled.slice *= longer;
        scaled.batch_bytes *= longer;
        scaled.queue_bytes *= longer;
        return scaled;
    }

    Caches caches;
    // A worker stays with one kernel this long before it asks its policy again.
    Nanos slice = 250 * microsecond;
    // One window of a block call has at most this many bytes.
    std::uint64_t batch_bytes = caches.second / 2;
    // All queues without a capacity share this many bytes for each worker.
    std::uint64_t queue_bytes = std::clamp(caches.third / 4 * 3, 8 * caches.second, 24 * caches.second);
    // A queue looks full to the policies once it holds this much work for its reader.
    Nanos ample_backlog = 4 * millisecond;

    // Kernels are fused if they work fewer nanoseconds than this for each byte that they move.
    double fuse_below = 4;
    // At most this share of a region's batch may be its boundary, which cannot run in parallel.
    double boundary_share = 0.125;
    // Two tiles of this size, and what streams past them, fit the first-level cache.
    std::uint64_t tile_bytes = caches.first / 3;
    // Kernels share tiles below this many nanoseconds a byte. A slower one hides the cache's latency by
    // itself.
    double tile_below = 0.5;
    // A batch spins this long for its turn before it parks, since another core may then have to fetch it.
    Nanos turn_patience = 20 * microsecond;
    // A dynamic firing that is shorter than this gains nothing from a second worker.
    Nanos share_above = 3 * microsecond;
    // One worker runs round a cycle whose calls are shorter than this.
    Nanos run_round_below = 4 * microsecond;

    // A batch goes to another process only if it works this many nanoseconds for each byte that would travel.
    double offload_above = 2;
    // Such a batch works this long, so that the trip is short beside it.
    Nanos offload_slice = millisecond;
    // One transfer between processes has about this many bytes.
    std::uint64_t transfer_bytes = 256 << 10;
    // Processes that share a run exchange their figures this often.
    Nanos report_period = 25 * millisecond;

    // Queue positions and tickets start here.
    std::uint64_t first_position = 0;
    // The supervisor wakes workers for ready kernels, whose wake-up a busy worker may be holding back.
    bool rescues = true;
    // The supervisor calls this for a kernel that is ready, but that nobody has woken or is about to wake.
    void (*on_lost_wakeup)(const char *kernel) = nullptr;
    // Calls are short and start late at random, so that they overtake each other.
    bool shuffles = false;
    // This is called at the points where timing matters.
    void (*jitter)() = nullptr;
};

} // namespace danbi::runtime
