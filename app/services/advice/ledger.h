// Books a simulated run in the terms of a real one, so that the profiler and the diagram can show it.
#pragma once

#include "app/services/advice/simulation.h"
#include "app/services/advice/virtual_graph.h"

namespace danbi::advice {

// Times are in nanoseconds.
class Ledger {
public:
    Ledger(const Workload &workload, const VirtualGraph &graph, const Trial &trial);

    std::size_t add_thread(const std::string &name); // for a blocking kernel

    void book_call(std::size_t thread, std::size_t stage, double start, double duration);
    void book_stall(std::size_t thread, double start, double duration);
    void book_queues(double duration) { stats_.breakdown.queue_seconds += duration / 1e9; }
    void book_scheduler(double duration) { stats_.breakdown.scheduler_seconds += duration / 1e9; }
    void book_decision(runtime::Rule rule);

    void advance_to(double time); // before anything changes then
    std::vector<launch::Message> close(double time);

private:
    void sample(double time);
    void keep_call(std::size_t thread, std::uint32_t kernel, double start, double duration);

    const Workload &workload_;
    const VirtualGraph &graph_;
    bool keeps_timeline_;
    launch::Hello hello_;
    launch::RunStats stats_;
    std::vector<launch::Sample> samples_;
    std::vector<launch::Calls> calls_;
    double period_, sampled_at_ = 0;
    std::size_t samples_at_this_period_ = 0;
};

} // namespace danbi::advice
