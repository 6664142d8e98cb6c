// What one profiled run says about a graph: how much each kernel works, and how much each queue carries.
#pragma once

#include "app/services/launch/run_stats.h"
#include "runtime/src/policies/critical_path.h"
#include "runtime/src/policies/diagnosis.h"

#include <stdexcept>

namespace danbi::graphs {
struct Plan;
} // namespace danbi::graphs

namespace danbi::advice {

class Error : public std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Stage {
    double firing_seconds() const { return firings > 0 ? seconds / static_cast<double>(firings) : 0; }

    // Whether several workers can be in it at once. The runtime gives short dynamic firings to one.
    bool spreads() const;

    std::string name;
    bool parallel = false;
    bool dynamic = false;
    bool blocking = false;
    std::uint64_t firings = 0;
    double seconds = 0; // of all firings on a quiet machine, with their share of the runtime's time
    std::vector<std::uint64_t> histogram; // as in the statistics
};

struct Link {
    std::size_t writer = 0, reader = 0;
    std::string from, to;
    std::uint64_t item_size = 1;
    std::uint64_t capacity = 1;
    bool sized_by_runtime = false;
    bool feedback = false;
    bool closes_fused_cycle = false; // One worker ran round the cycle of this feedback queue.
    std::uint64_t overlap = 0;       // The reader peeks at this many items more than it pops.
    std::uint64_t initial = 0;
    std::uint64_t pushed = 0, popped = 0; // the first without the initial items
};

struct Workload {
    // Throws Error if the statistics are not those of this graph, or of no firing.
    Workload(const graphs::Plan &plan, const launch::RunStats &stats);
    Workload(std::vector<Stage> stages, std::vector<Link> links);

    // What if? Each throws Error for a name that does not fit.
    void speed_up(const std::string &kernel, double factor);
    void make_parallel(const std::string &kernel);
    void collapse(const std::vector<std::string> &kernels);

    double work_seconds() const;
    double items_pushed_per_firing(const Link &link) const;
    double items_popped_per_firing(const Link &link) const;

    std::vector<Stage> stages;
    std::vector<Link> links;
    bool is_whole = true;       // the run finished
    double outside_seconds = 0; // no run is shorter, since this one waited for a pipe or a device

    // These two describe the profiled run, whatever is supposed afterwards.
    runtime::Diagnosis diagnosis;
    runtime::CriticalPath critical_path;

private:
    std::size_t index_of(const std::string &kernel) const;
};

} // namespace danbi::advice
