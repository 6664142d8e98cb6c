// The firings and queue positions that one batch holds. It has a stage for each of some consecutive members
// of a fused group. Everything is reserved at once and committed at once, both under the unit's lock.
//
// Between two stages the items usually stay in scratch memory, and their queue only counts them.
//
// A stage's first firings may need items from before the batch, as a peek does. Those firings are its
// *boundary*, and the rest its *interior*. Only the batches of a region have a boundary.
#pragma once

#include "execution/fused_group.h"
#include "execution/script.h"
#include "queues/port.h"

#include <functional>

namespace danbi::runtime {

struct BatchReservation {
    struct Stage {
        BlockKernel &kernel() const { return *member->kernel; }

        const FusedGroup::Member *member;
        BlockContext *context; // It is null if the stage has no firings.
        std::size_t first_port;
        std::uint64_t first, firings, boundary;
        bool may_share_tiles;
        std::uint64_t made = 0;
        Nanos duration = 0;
    };

    // The stage's inputs come first, and then its outputs.
    struct PortHold {
        Reservation reservation;
        char *window = nullptr; // It is null where the stage does not read or write the queue's own memory.
    };

    // The positions that a stage writes on one output.
    struct Stream {
        OutputPort *port;
        char *window; // This is the ring's memory for `start`, or null if it is bypassed.
        std::uint64_t start, interior, end; // The boundary's firings write up to `interior`.
        Script::Place place{};              // The interior is written here.
    };

    // Starts afresh, for at most `count` members from `first` on.
    void reset(const FusedGroup &of_group, std::size_t first, std::size_t count, bool of_region);

    // Reserves firings of the next member. `is_stored` says of each output whether its items enter the ring.
    void add_stage(std::uint64_t firings, const std::function<bool(std::size_t output)> &is_stored,
                   const Worker *worker);

    // Commits the firings that each stage has `made`.
    void commit(Waker &wakes);

    // The stream of an earlier stage that feeds this input, or null if the input comes from outside the
    // batch.
    const Stream *source_of(const Stage &stage, std::size_t input) const;
    Stream &output_of(const Stage &stage, std::size_t output);

    // Where the input's window starts for a firing, which is counted from the stage's first.
    std::uint64_t position(const Stage &stage, std::size_t input, std::uint64_t firing) const;

    // A region reads only its entry from outside. All stages share one window on that, from `entry_from` on.
    std::span<char> entry_window() const;

    const FusedGroup *group = nullptr;
    std::size_t first_member = 0;
    bool is_region = false;
    std::uint64_t entry_from = 0, entry_to = 0;
    std::vector<Stage> stages;
    std::vector<Stream> streams;
    std::vector<PortHold> ports; // It never shrinks, and may be longer than the stages need.
};

} // namespace danbi::runtime
