#include "engine/live_view.h"

#include "execution/kernel.h"
#include "execution/worker.h"

#include <algorithm>

namespace danbi::runtime {

LiveView::LiveView(const Run &run, std::deque<Worker> &threads) : run_(run), threads_(threads)
{
    static_cast<GraphShape &>(*this) = run.shape;
    // No policy should send a worker to a proxy.
    for (const auto &kernel : run.kernels) {
        kernels[kernel->index].blocking |= kernel->is_proxy();
        // A kernel that is not settled has no rates that a plan could go by.
        if (!kernel->is_settled() || kernel->is_skipped())
            kernels[kernel->index] = {.name = kernel->name, .blocking = true, .dynamic = true};
    }
}

std::uint64_t LiveView::items(QueueId queue) const
{
    return run_.queues[queue].closed.load() ? 0 : run_.queues[queue].fill();
}

double LiveView::fill(QueueId queue) const
{
    const std::uint64_t full =
        std::min(capacity(queue), run_.queues[queue].ample.load(std::memory_order_relaxed));
    return std::min(static_cast<double>(items(queue)) / static_cast<double>(full), 1.0);
}

bool LiveView::has_ended(KernelId kernel) const
{
    return run_.kernels[kernel]->has_ended();
}

void LiveView::notify(WorkerId worker)
{
    threads_[worker].notifier.post(threads_[worker].pool);
}

std::size_t LiveView::distance(WorkerId from, WorkerId to) const
{
    const Placement &placement = run_.settings.placement;
    return placement.homes.empty() ? GraphView::distance(from, to) : placement.distance(from, to);
}

} // namespace danbi::runtime
