#include "app/services/advice/structure.h"

#include "graphs/analysis/plan.h"

namespace danbi::advice {

Structure::Structure(const graphs::Plan &plan)
{
    for (const graphs::PlanKernel &kernel : plan.kernels) {
        if (kernel.blocking)
            blocking_.insert(kernel.name);
        if (kernel.clock)
            clocks_.insert(kernel.name);
    }
    for (const graphs::PlanQueue &queue : plan.queues)
        if (queue.feedback)
            feedback_[queue.to.text()] = queue.initial.is_array() ? queue.initial.items().size() : 0;
}

launch::RunStats Structure::added_to(launch::RunStats stats) const
{
    if (stats.kernels.empty() || stats.kernels.front().cpu_seconds)
        return stats;
    for (launch::KernelStats &kernel : stats.kernels) {
        kernel.blocking = kernel.blocking || blocking_.contains(kernel.name);
        // A simulated run has no latency, and keeps no real time.
        kernel.clock = kernel.clock || (stats.latency && clocks_.contains(kernel.name));
    }
    for (launch::QueueStats &queue : stats.queues)
        if (const auto found = feedback_.find(queue.to); found != feedback_.end()) {
            queue.feedback = true;
            queue.initial = found->second;
        }
    return stats;
}

} // namespace danbi::advice
