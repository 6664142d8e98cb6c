// Chooses the batches that pass through a whole region, and keeps them in order. Their size is counted in
// items of the region's entry. The group's first member is the leader, whose input sets the pace.
//
// All calls come under the unit's lock, except is_turn_of and is_broken.
#pragma once

#include "base/intrusive_list.h"
#include "execution/fused_group.h"
#include "execution/hold_back.h"

namespace danbi::runtime {

class RegionPlanner {
public:
    RegionPlanner(FusedGroup &group, RegionShape shape);

    // Returns the items for a batch now, or 0 if the kernels that read the entry should wait for one. Returns
    // nothing while the members fire on their own.
    std::optional<std::uint64_t> next_batch_size(Waits &waits) const;

    Task *claim(Worker &worker);
    Batch *resumable() const;
    void tick() { hold_back_.note_progress(begun_, false); }
    bool stop_holding_back(bool all_workers_rest);

    bool is_worth_offloading() const;
    Batch *reserve_for_offloading(std::uint64_t slots, WakeList &wakes);

    // Every batch of the group reports here, also those of single chains.
    void batch_begins(Batch &batch);
    void batch_ends(Batch &batch, bool is_void, WakeList &wakes);

    // A batch has its turn once all earlier ones have been committed. Only then may the batch ask whether one
    // of them was void, in which case its boundary lacks items.
    bool is_turn_of(const Batch &batch) const;
    bool is_broken() const { return is_broken_; }

private:
    // What the planner knows about one of the group's streams.
    struct Flow {
        double items; // The stream carries this many for each item of the entry.
        bool leaves;  // Some of its readers are outside the region.
    };

    BlockKernel &leader() const { return *group_.members[0].kernel; }
    bool makes_batches() const;
    bool must_be_stored(std::size_t stream) const;
    std::uint64_t room_in(std::size_t stream, bool is_stored) const;
    Task *claim_from_laggard(Worker &worker) const;
    Batch &reserve(std::uint64_t items, const Worker *worker);
    void update_cost_estimate(WakeList &wakes);
    void fit_queues(WakeList &wakes);
    void measure_queues();

    FusedGroup &group_;
    const RegionShape shape_;
    std::vector<Flow> flows_;
    std::vector<std::size_t> exits_; // These are the streams that leave.
    HoldBack hold_back_;

    IntrusiveList<Batch> in_flight_;
    std::uint64_t begun_ = 0;
    std::uint64_t chain_batches_ = 0, chain_batches_ended_ = 0;

    double nanos_ = 0;                // The members work this long for each item.
    std::uint64_t wanted_ = 0;        // A batch should have this many items. At 0, the members run apart.
    std::uint64_t slots_ = 0;         // Other processes can hold this many batches.
    std::uint64_t fitted_items_ = 0;  // The queues were last widened for batches of this size.
    std::uint64_t fitting_items_ = 0; // The queues turned out to hold batches of this size.

    alignas(cache_line) Position committed_; // This counts batches.
    bool is_broken_ = false;
};

} // namespace danbi::runtime
