#include "engine/live_view.h"

#include "kernels/kernel.h"
#include "scheduling/worker.h"

#include <algorithm>

namespace danbi::runtime {

LiveView::LiveView(const Run &run, std::deque<Worker> &threads) : run_(run), threads_(threads)
{
    workers = run.settings.placement.workers;
    for (const auto &kernel : run.kernels)
        kernels.push_back({.name = kernel->name,
                           .parallel = kernel->spec.parallel,
                           .blocking = kernel->spec.blocking || kernel->is_remote(), // not for the workers
                           .dynamic = kernel->function.form != DANBI_BLOCK});
    for (const Queue &queue : run.queues) {
        const std::uint64_t peek = queue.reader->items_per_firing(*queue.input);
        queues.push_back({.writer = queue.writer->index,
                          .reader = queue.reader->index,
                          .push = queue.writer->items_per_firing(*queue.output),
                          .pop = peek - queue.input->overlap,
                          .peek = peek,
                          .initial = queue.initial_count()});
        kernels[queue.writer->index].outputs.push_back(queue.index);
        kernels[queue.reader->index].inputs.push_back(queue.index);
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
    threads_[worker].notices.post(threads_[worker].crew);
}

// How far up the machine's tree the two first meet.
std::size_t LiveView::distance(WorkerId from, WorkerId to) const
{
    const auto &homes = run_.settings.placement.homes;
    if (homes.empty())
        return GraphView::distance(from, to);
    return static_cast<std::size_t>(homes[from].end() - std::ranges::mismatch(homes[from], homes[to]).in1);
}

} // namespace danbi::runtime
