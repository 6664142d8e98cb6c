// A graph whose queues only count. Every kernel moves items at the mean rates of the profiled run. The
// runtime's own rules fuse the kernels and size their calls.
#pragma once

#include "app/services/advice/workload.h"
#include "policies/cost.h"
#include "policies/policy.h"
#include "policies/regions.h"

#include <deque>

namespace danbi::advice {

// A group is one kernel, or a chain, region or cycle that is fused. It counts in firings of its first kernel.
struct Group {
    struct Call {
        std::uint64_t firings;
        bool has_ended = false;
    };

    bool has_ended() const { return committed == firings; }

    std::size_t index = 0;
    std::vector<std::size_t> stages;
    std::vector<std::size_t> inputs, outputs; // links
    std::uint64_t firings = 1, largest_call = 1;
    std::size_t most_calls = 1; // at once
    bool is_region = false, is_cycle = false;
    double boundary_share = 0; // This part of a region's call must follow the call before it.

    std::uint64_t claimed = 0, committed = 0;
    std::size_t running = 0;
    std::deque<Call> calls; // that are not committed, the oldest first
    std::uint64_t first_call = 0;
};

struct Pipe {
    std::size_t writer = 0, reader = 0; // groups
    double push = 0, pop = 0;           // items for each of their firings
    double initial = 0, capacity = 0;
    double ample = 0;         // so many items look like a full queue to a policy
    bool is_inner = false;    // of a fused group
    bool holds_reader = true; // it must wait for these items
};

class VirtualGraph : public runtime::GraphView {
public:
    // Keeps about `most_calls` calls of a longer run.
    VirtualGraph(const Workload &workload, std::size_t worker_count, const runtime::Scheduler &scheduler,
                 double most_calls);

    std::uint64_t items(runtime::QueueId queue) const override;
    std::uint64_t capacity(runtime::QueueId queue) const override;
    double fill(runtime::QueueId queue) const override;
    bool has_ended(runtime::KernelId kernel) const override { return groups[group_of[kernel]].has_ended(); }
    void notify(runtime::WorkerId) override {} // only a simulation has workers that wait

    // The size of the call that a group could begin now. If 0, `outcome` says why.
    std::uint64_t callable(std::size_t index, runtime::Outcome &outcome) const;
    std::uint64_t claim(std::size_t index, std::uint64_t firings); // gives the call's number
    void commit(std::size_t index, std::uint64_t call);

    // When nothing can move. A queue grows as it would in a run. If none is full, mean rates cannot tell in
    // which order this graph's kernels take their inputs, and one queue stops holding its reader up.
    void loosen();

    double pushed(std::size_t link) const;
    double popped(std::size_t link) const;

    std::vector<Group> groups;
    std::vector<std::size_t> group_of; // for each stage
    std::vector<Pipe> pipes;           // for each link
    double share = 1;                  // of the run that is simulated
    double planned_calls = 0;          // That part takes at least so many.

private:
    void describe(const Workload &workload);
    void form_groups(const Workload &workload, const runtime::Scheduler &scheduler);
    Group &add_group() { return groups.emplace_back(Group{groups.size()}); }
    std::vector<bool> fuse_cycles(const Workload &workload);
    bool fuse_region(const runtime::RegionShape &region);
    std::uint64_t widest_firing(std::size_t stage) const;
    void lay_pipes(const Workload &workload);
    void size_calls(const Workload &workload, Group &group) const;
    void shorten(double most_calls);

    const runtime::Tuning tuning_;
    std::vector<runtime::Cost> costs_; // The profile gives each stage the cost that a run would measure.
};

} // namespace danbi::advice
