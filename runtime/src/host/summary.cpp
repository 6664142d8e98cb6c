#include "host/summary.h"

#include "base/text.h"

#include <algorithm>
#include <tuple>

namespace danbi::runtime {

namespace {

std::string duration(double seconds)
{
    return seconds < 1 ? fixed(seconds * 1000, seconds < 0.01 ? 2 : 0) + " ms" : fixed(seconds, 2) + " s";
}

// The throughput is that of the queue that brings the most bytes into the graph or, if no source gave any, of
// the one that takes the most out.
std::string throughput(const Stats &stats)
{
    const auto weight = [](const QueueStats &queue) {
        const std::uint64_t bytes = queue.popped * queue.item_size;
        return std::tuple(bytes > 0, queue.leaves_source, queue.enters_sink, bytes);
    };
    const QueueStats &queue = *std::ranges::max_element(stats.queues, {}, weight);
    const double rate = stats.seconds > 0 ? static_cast<double>(queue.popped) / stats.seconds : 0;
    return concat(counted(queue.popped, "item"), " from ", queue.from, ", ", scaled(rate), "items/s, ",
                  scaled(rate * static_cast<double>(queue.item_size)), "B/s");
}

std::string busiest(const Stats &stats)
{
    const KernelStats &kernel = *std::ranges::max_element(stats.kernels, {}, &KernelStats::work_seconds);
    double work = 0;
    for (const KernelStats &each : stats.kernels)
        work += each.work_seconds;
    return concat(kernel.name, ", ", fixed(work > 0 ? 100 * kernel.work_seconds / work : 0, 0),
                  "% of the work in ", counted(kernel.firings, "firing"));
}

std::string left_over(const Stats &stats)
{
    constexpr std::size_t most_listed = 3;
    std::string listed;
    std::size_t queues = 0;
    for (const QueueStats &queue : stats.queues)
        if (queue.left > 0 && ++queues <= most_listed)
            listed +=
                concat(queues > 1 ? ", " : "", grouped(queue.left), " in ", queue.from, " -> ", queue.to);
    if (queues > most_listed)
        listed += concat(", and more in ", counted(queues - most_listed, "other queue"));
    return queues == 0 ? "none" : listed;
}

} // namespace

std::string summary(std::string_view program, const Stats &stats)
{
    std::string text = concat(program, ": ", status_name(stats.status),
                              stats.status == RunStatus::finished ? " in " : " after ",
                              duration(stats.seconds), " on ", counted(stats.workers, "worker"),
                              stats.is_distributed() ? concat(" in ", stats.processes, " ranks") : "", "\n");
    if (!stats.queues.empty())
        text += "  throughput: " + throughput(stats) + "\n";
    if (!stats.kernels.empty())
        text += "  busiest:    " + busiest(stats) + "\n";
    if (!stats.queues.empty())
        text += "  left over:  " + left_over(stats) + "\n";
    return text;
}

std::string progress_text(std::string_view program, const Stats &stats, bool paused)
{
    std::string text = concat(program, paused ? ": paused, " : ": ");
    if (stats.progress)
        text += concat(static_cast<int>(100 * *stats.progress), "%, ");
    text += fixed(stats.seconds, 0) + " s";
    return stats.queues.empty() ? text : text + ", " + throughput(stats);
}

} // namespace danbi::runtime
