// A graph and the settings of a run, as plain values.
#pragma once

#include "base/aligned_bytes.h"
#include "base/caches.h"
#include "base/clock.h"
#include "base/file_guard.h"
#include "scheduling/machine.h"

#include <danbi/program.h>

#include <bit>
#include <deque>

namespace danbi::runtime {

struct BufferDescription {
    const void *items;
    std::size_t item_size, count;
};

struct KernelDescription {
    danbi_kernel_spec spec;
    AlignedBytes fields; // its FUNCTION_kernel struct, with params, rates and buffers filled in
    std::vector<BufferDescription> robs; // in the paper's style
    bool takes_path = false;
    bool uses_files = false; // one of its paths is not empty
    bool is_edge = false;    // one of the graph's own ports

    std::size_t rank = 0;
    bool spreads = false; // other ranks may make its firings
};

// Most rates are powers of two, and a division takes as long as the rest of planning a call.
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

// Those of a dynamic kernel are not known, and count as 1.
inline InputRate input_rate(const KernelDescription &kernel, std::size_t input)
{
    InputRate rate;
    if (kernel.spec.function->form == DANBI_BLOCK)
        std::memcpy(&rate, kernel.fields.data() + kernel.spec.function->inputs[input].rates, sizeof rate);
    return rate;
}

inline std::size_t output_rate(const KernelDescription &kernel, std::size_t output)
{
    std::size_t push = 1;
    if (kernel.spec.function->form == DANBI_BLOCK)
        std::memcpy(&push, kernel.fields.data() + kernel.spec.function->outputs[output].rates, sizeof push);
    return push;
}

struct QueueDescription {
    std::string from, to;
    std::uint64_t capacity = 0; // 0: the runtime chooses
    bool feedback = false;
    std::vector<char> initial;
};

struct TicketDescription {
    std::string issuer;
    std::vector<std::string> servers;
};

struct Description {
    std::deque<KernelDescription> kernels;
    std::vector<QueueDescription> queues;
    std::vector<TicketDescription> tickets;
    FileGuard files;
};

// None of these changes what a graph computes. Tests vary them to force the rare paths.
struct Tuning {
    Nanos slice = 250 * microsecond; // how long a worker stays with a kernel before it asks again
    std::uint64_t batch_bytes = second_level_cache() / 2; // of one window of a block call
    double fuse_below = 4;                                // nanoseconds of work for each byte moved
    double seam_share = 0.125;                            // of a region's slab, at most
    std::uint64_t tile_bytes = first_level_cache() / 3;   // two of them, and what streams past, fit
    double tile_below = 0.5; // nanoseconds for each byte; a slower kernel hides the second-level cache
    std::uint64_t queue_bytes = 24 * second_level_cache(); // for each worker, of all unsized queues
    Nanos ample_backlog = 4 * millisecond;  // so much work for its reader makes a queue look full
    Nanos turn_patience = 20 * microsecond; // before a batch parks, and another core may have to fetch it
    Nanos share_above = 3 * microsecond;    // a shorter dynamic firing gains nothing from a second worker
    double spread_above = 2;                // nanoseconds of work for each byte that would cross ranks
    Nanos spread_slice = millisecond; // of a batch for another rank, which the trip must be small beside
    std::uint64_t parcel_bytes = 256 << 10; // of one transfer on a queue across ranks
    Nanos report_period = 25 * millisecond; // of each rank to rank 0
    std::uint64_t first_position = 0;       // where queue positions and tickets start
    bool rescues = true;                    // the supervisor announces work that a busy worker sits on
    bool shuffles = false;      // calls are short and start late at random, so that they overtake each other
    void (*jitter)() = nullptr; // called at the points where timing matters
};

struct Settings {
    Placement placement;
    std::string scheduler = "danbi";
    bool strict = false;
    std::uint64_t memory_limit = std::uint64_t{1} << 30;
    Tuning tuning;
    bool paused = false;  // once the init hooks have run
    std::size_t rank = 0; // the kernels of other ranks only have stand-ins here
};

} // namespace danbi::runtime
