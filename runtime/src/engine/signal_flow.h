// Carries descriptions along a graph's queues, and settles each kernel once its inputs are described. It
// works on plain values, and knows nothing of threads.
#pragma once

#include "engine/netlist.h"

namespace danbi::runtime {

class SignalFlow {
public:
    struct Stream {
        enum class State { pending, described, abandoned };

        State state = State::pending;
        danbi_signal signal{}; // While it is pending, this is what the writer's settlement states.
    };

    // All kernels start as waiting.
    SignalFlow(Description &description, const GraphShape &shape);

    // Ends the wait for an output that its kernel describes itself.
    void conclude(KernelId kernel, std::size_t output, AwaitedSignal::State state, const danbi_signal &given);

    // Settles all kernels that now can be, and lists them in that order. Those that are `unwanted`, or whose
    // input is abandoned, are skipped and listed too.
    std::vector<KernelId> advance(const std::function<bool(KernelId)> &is_unwanted);
    void skip(KernelId kernel);

    const Stream &stream(QueueId queue) const { return streams_[queue]; }

private:
    bool is_waiting(KernelId kernel) const;
    bool has_input(KernelId kernel, Stream::State state) const;
    bool waits_for_outside(KernelId kernel) const;
    int ignorance_of(KernelId kernel) const;
    void advance_component(std::vector<KernelId> &members, std::vector<KernelId> &wave);
    Settlement work_out(KernelId kernel, void *fields) const;
    void settle(KernelId kernel);
    void review(KernelId kernel);

    Description &description_;
    const GraphShape &shape_;
    std::vector<Stream> streams_;
    std::vector<std::vector<KernelId>> waiting_; // Each is a cycle or a single kernel, upstream first.
};

// Gives a settlement in which all of the kernel's streams are unknown.
Settlement blank_settlement(const KernelDescription &kernel);

// Settles all kernels as if every awaited description were unknown, so that a netlist has likely rates.
void estimate_rates(Description &description);

} // namespace danbi::runtime
