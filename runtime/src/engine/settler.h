// Settles a run's kernels as the descriptions of their inputs come, and brings each wave into the run. Only
// the supervisor calls it.
#pragma once

#include "engine/signal_flow.h"
#include "execution/run.h"

namespace danbi::runtime {

class Settler {
public:
    // An output that its kernel has yet to describe.
    struct Awaited {
        Kernel *kernel;
        std::size_t place; // This is an index into the kernel's `awaited`.
    };

    // Settles the kernels that wait for nothing, and assembles the run. Throws Error.
    Settler(Run &run, Description &description);

    bool has_news() const;

    // Returns the kernels that were added. No deadlock review may run meanwhile, and Startup::go_on follows.
    std::vector<KernelId> settle();

    const Netlist &netlist() const { return netlist_; }
    const std::vector<Awaited> &awaited() const { return awaited_; }
    std::size_t streams_concluded() const { return run_.queues.size() - pending_streams_.size(); }

private:
    AwaitedSignal::State conclusion_of(const Awaited &awaited) const;
    bool is_refused(const std::vector<KernelId> &wave);
    void assemble_or_skip(const std::vector<KernelId> &wave, bool skips);
    void admit(std::vector<KernelId> wave);
    bool reports() const { return !run_.settings.part || run_.settings.part->is_first(); }

    Run &run_;
    Description &description_;
    Netlist netlist_;
    SignalFlow flow_{description_, netlist_};
    std::vector<Awaited> awaited_;
    std::vector<QueueId> pending_streams_;
    std::vector<KernelId> refused_; // This wave has a fault, and waits until the first rank has reported it.
};

} // namespace danbi::runtime
