#include "policies/run_load.h"

#include "policies/diagnosis.h"

#include <algorithm>
#include <cmath>

namespace danbi::runtime {

RunLoad::RunLoad(const RunGraph &graph, const Stats &span)
    : graph(graph), span(span), workers(std::max(span.workers, 1))
{
    for (const KernelStats &kernel : span.kernels) {
        busy_workers += kernel.blocking ? 0 : share(kernel.work_seconds);
        all_work_seconds += kernel.load_seconds();
    }
    overhead_workers = share(span.breakdown.queue_seconds + span.breakdown.scheduler_seconds);
    if (span.breakdown.kernel_seconds > 0)
        busy_workers = share(span.breakdown.kernel_seconds) + overhead_workers;
    busiest = top_kernel([&](std::size_t kernel) { return span.kernels[kernel].load_seconds(); });
    find_loop();
}

double RunLoad::work_share(std::size_t kernel) const
{
    return all_work_seconds > 0 ? span.kernels[kernel].load_seconds() / all_work_seconds : 0;
}

// In older statistics, all that a blocking kernel does may be sleep.
double RunLoad::effort(std::size_t kernel) const
{
    const KernelStats &stats = span.kernels[kernel];
    if (!stats.blocking && !stats.clock)
        return load(kernel);
    return stats.cpu_seconds ? share(stats.work_seconds - stats.asleep_seconds()) : 0;
}

// While workers are to spare, a kernel that is ready waits only for one of them to get a core.
double RunLoad::saturation(std::size_t kernel) const
{
    const KernelStats &stats = span.kernels[kernel];
    if (stats.blocking)
        return effort(kernel) >= 0.5 ? load(kernel) / (stats.parallel ? workers : 1) : 0;
    if (stats.parallel || workers == 1)
        return 0;
    const bool is_kept_waiting = load(kernel) >= 0.5 && busy_workers < workers - 0.5;
    return std::max(load(kernel), is_kept_waiting ? share(stats.active_seconds + stats.ready_seconds) : 0);
}

// A source can lack input, and a sink room, only outside the graph. That is all that older statistics tell.
double RunLoad::outside_wait(std::size_t kernel) const
{
    const KernelStats &stats = span.kernels[kernel];
    const RunGraph::Node &node = graph.kernels[kernel];
    const double at_edge =
        (node.inputs.empty() ? stats.empty_seconds : 0) + (node.outputs.empty() ? stats.full_seconds : 0);
    return share(stats.cpu_seconds ? stats.outside_seconds : at_edge) +
           (load(kernel) - effort(kernel)) / (stats.parallel ? workers : 1);
}

double RunLoad::input_wait(std::size_t kernel) const
{
    double seconds = 0;
    for (const std::size_t queue : graph.kernels[kernel].inputs)
        seconds += span.queues[queue].empty_seconds;
    return share(seconds);
}

double RunLoad::input_fill(std::size_t kernel) const
{
    double fullest = 0;
    for (const std::size_t queue : graph.kernels[kernel].inputs)
        if (!graph.queues[queue].stands_by)
            fullest = std::max(fullest, share(span.queues[queue].fill_seconds));
    return fullest;
}

double RunLoad::mean_items(std::size_t queue) const
{
    return share(item_seconds_of(span, queue));
}

double RunLoad::needed() const
{
    double most = std::max(busy_workers / workers, loop ? std::min(loop->alive, loop->load) : 0);
    for (std::size_t i = 0; i < span.kernels.size(); ++i)
        most = std::max(most, effort(i) / (span.kernels[i].parallel ? workers : 1));
    return most;
}

std::size_t RunLoad::top_kernel(const std::function<double(std::size_t)> &score) const
{
    std::size_t top = 0;
    double highest = score(0);
    for (std::size_t i = 1; i < span.kernels.size(); ++i)
        if (const double own = score(i); own > highest) {
            top = i;
            highest = own;
        }
    return top;
}

std::optional<std::size_t> RunLoad::top_queue(const std::function<double(std::size_t)> &score) const
{
    std::optional<std::size_t> top;
    double highest = 0;
    for (const RunGraph::Node &node : graph.kernels)
        for (const std::size_t queue : node.inputs)
            if (const double own = graph.queues[queue].stands_by ? 0 : score(queue); own > highest) {
                top = queue;
                highest = own;
            }
    return top;
}

// Of one cycle's feedback queues, the one with the most work on its way for each item holds it back.
void RunLoad::find_loop()
{
    std::vector<double> loads(span.kernels.size());
    for (std::size_t i = 0; i < loads.size(); ++i)
        loads[graph.kernels[i].component] += load(i);
    const auto cycle_of = [this](std::size_t queue) {
        return graph.kernels[graph.queues[queue].reader].component;
    };
    const auto closes_loop = [&](std::size_t queue) {
        return span.queues[queue].feedback && span.queues[queue].popped > 0 &&
               graph.kernels[graph.queues[queue].writer].component == cycle_of(queue);
    };
    // Older statistics lack the sampled time, and a rank samples only its own kernels.
    const auto alive = [&](std::size_t queue) {
        const double sampled = share(span.queues[queue].loop_seconds);
        return std::min(
            sampled > 0 && !span.is_distributed() ? sampled : std::max(sampled, loads[cycle_of(queue)]), 1.0);
    };
    const std::optional<std::size_t> any = top_queue([&](std::size_t queue) {
        return closes_loop(queue) ? alive(queue) + loads[cycle_of(queue)] / 8 : 0;
    });
    if (!any)
        return;
    int tries_left = 16; // Each try walks the whole graph.
    const std::optional<std::size_t> tightest = top_queue([&](std::size_t queue) {
        if (!closes_loop(queue) || cycle_of(queue) != cycle_of(*any) || --tries_left < 0)
            return 0.0;
        const LoopLoad way = loop_through(queue);
        const auto firings = static_cast<double>(span.kernels[graph.queues[queue].reader].firings);
        return way.load / std::max(way.items * firings / static_cast<double>(span.queues[queue].popped), 1.0);
    });
    loop = loop_through(tightest.value_or(*any));
    loop->alive = alive(loop->feedback);
}

LoopLoad RunLoad::loop_through(std::size_t feedback) const
{
    const RunGraph::Link &back = graph.queues[feedback];
    const auto weight = [this](std::size_t queue) { return std::optional(load(graph.queues[queue].reader)); };
    LoopLoad way{feedback, graph.heaviest_path(weight, back.reader, back.writer), back.reader};
    way.queues.push_back(feedback);
    double initial = 0;
    bool may_add_items = false;
    for (const std::size_t queue : way.queues) {
        const std::size_t kernel = graph.queues[queue].reader;
        may_add_items = may_add_items || span.kernels[kernel].dynamic;
        way.load += load(kernel);
        way.slowest = load(kernel) > load(way.slowest) ? kernel : way.slowest;
        // An item of another queue counts for as many of the feedback queue's as their rates say.
        const double worth = static_cast<double>(span.queues[feedback].popped) /
                             static_cast<double>(std::max<std::uint64_t>(span.queues[queue].popped, 1));
        way.items += worth * mean_items(queue);
        initial += worth * static_cast<double>(span.queues[queue].initial);
    }
    // The samples count too where a dynamic kernel may put items into the loop, as flow.delay does. They can
    // be far too high for a fused loop, whose kernels report many laps one after another.
    way.is_exact = initial >= 0.5 && (!may_add_items || way.items < 1.25 * initial + 0.5);
    way.items = std::max(std::round(way.is_exact ? initial : way.items), 1.0);
    return way;
}

} // namespace danbi::runtime
