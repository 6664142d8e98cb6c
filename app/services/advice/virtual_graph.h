// A graph whose queues only count. Every kernel moves items at the mean rates of the profiled run, and its
// calls are sized as the runtime sizes them.
#pragma once

#include "app/services/advice/workload.h"
#include "policies/policy.h"

#include <deque>

namespace danbi::advice {

// One kernel, or a chain that is fused. It counts in firings of its first kernel.
struct Chain {
    struct Call {
        std::uint64_t firings;
        bool has_ended = false;
    };

    bool has_ended() const { return committed == firings; }

    std::vector<std::size_t> stages;
    std::vector<std::size_t> inputs, outputs; // links
    std::uint64_t firings = 1, largest_call = 1;
    std::size_t most_calls = 1; // at once

    std::uint64_t claimed = 0, committed = 0;
    std::size_t running = 0;
    std::deque<Call> calls; // that are not committed, the oldest first
    std::uint64_t first_call = 0;
};

struct Pipe {
    std::size_t writer = 0, reader = 0; // chains
    double push = 0, pop = 0;           // items for each of their firings
    double initial = 0, capacity = 0;
    double ample = 0;         // so many items look like a full queue to a policy
    bool is_inner = false;    // of a fused chain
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
    bool has_ended(runtime::KernelId kernel) const override { return chains[chain_of[kernel]].has_ended(); }
    void notify(runtime::WorkerId) override {} // only a simulation has workers that wait

    // The size of the call that a chain could begin now. If 0, `pause` says why.
    std::uint64_t callable(std::size_t index, runtime::Pause &pause) const;
    std::uint64_t claim(std::size_t index, std::uint64_t firings); // gives the call's number
    void commit(std::size_t index, std::uint64_t call);

    // When nothing can move. A queue grows as it would in a run. If none is full, mean rates cannot tell in
    // which order this graph's kernels take their inputs, and one queue stops holding its reader up.
    void loosen();

    double pushed(std::size_t link) const;
    double popped(std::size_t link) const;

    std::vector<Chain> chains;
    std::vector<std::size_t> chain_of; // for each stage
    std::vector<Pipe> pipes;           // for each link
    double share = 1;                  // of the run that is simulated

private:
    void describe(const Workload &workload);
    void form_chains(const Workload &workload, const runtime::Scheduler &scheduler);
    void lay_pipes(const Workload &workload);
    void size_calls(const Workload &workload, Chain &chain) const;
    void shorten(double most_calls);
};

} // namespace danbi::advice
