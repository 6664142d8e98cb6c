// Finds kernels on different ranks that wait only for each other. Rank 0 puts all reports onto a copy of the
// graph that holds no items, and diagnoses that as a rank does its own part.
//
// The reports are from different moments, but a kernel counts as blocked only if both sides of each queue
// that it waits at agree. The first kernel of a wait cycle to move again would have to be woken by another of
// them that had moved before it, so none ever does.
#pragma once

#include "cluster/rank_part.h"
#include "cluster/rank_report.h"
#include "execution/run.h"

namespace danbi::runtime {

// Rank 0 sends this to the rank that writes the queue.
struct GrowthOrder {
    std::size_t queue = 0;
    std::uint64_t capacity_seen = 0, needed = 0, foreseen = 0;
    std::optional<Event> report; // This ends the run if the queue cannot grow.
};

void fields_of(auto &message, GrowthOrder &order)
{
    message(order.queue, order.capacity_seen, order.needed, order.foreseen, order.report);
}

class GlobalDeadlocks {
public:
    GlobalDeadlocks(Description &description, const Run &run);

    std::vector<GrowthOrder> examine(const std::vector<RankReport> &reports);
    const Run &whole_graph() const { return graph_; }

private:
    const RankPart no_kernels_; // It makes every kernel of the copy a proxy.
    Run graph_;
    std::vector<std::uint64_t> ordered_from_; // Each queue had this capacity when it was first told to grow.
    std::vector<Nanos> ordered_at_;
};

} // namespace danbi::runtime
