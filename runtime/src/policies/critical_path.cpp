#include "policies/critical_path.h"

#include "base/json_object.h"
#include "base/stats.h"
#include "policies/diagnosis.h"
#include "policies/run_graph.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

// By Little's law, an item stays in a queue for the mean number of items over their rate. That mostly
// includes the reader's firing, but a dynamic kernel may have taken its item out before it works on it.
double stay_in(const RunGraph &graph, const Stats &stats, std::size_t queue)
{
    const KernelStats &reader = stats.kernels[graph.queues[queue].reader];
    const double firing =
        reader.work_seconds / static_cast<double>(std::max<std::uint64_t>(reader.firings, 1));
    return std::max(item_seconds_of(stats, queue) / static_cast<double>(stats.queues[queue].popped),
                    reader.clock ? 0 : firing);
}

} // namespace

double CriticalPath::seconds() const
{
    double sum = 0;
    for (const Step &step : steps)
        sum += step.seconds;
    return sum;
}

const CriticalPath::Step &CriticalPath::slowest() const
{
    return *std::ranges::max_element(steps, {}, &Step::seconds);
}

std::string CriticalPath::source() const
{
    return steps.front().from.substr(0, steps.front().from.rfind('.'));
}

std::string CriticalPath::sink() const
{
    return steps.back().to.substr(0, steps.back().to.rfind('.'));
}

std::string CriticalPath::text() const
{
    const std::string way = concat("about ", duration_text(seconds()), " from ", source(), " to ", sink());
    return steps.size() == 1
               ? way
               : concat(way, ", ", percent_text(slowest().seconds / seconds()), " of it at ", slowest().to);
}

std::string json_of(const CriticalPath &path)
{
    const auto step_json = [](const CriticalPath::Step &step) {
        return JsonObject()
            .text("from", step.from)
            .text("to", step.to)
            .raw("seconds", fixed(step.seconds, 9))
            .close();
    };
    return JsonObject().raw("seconds", fixed(path.seconds(), 9)).list("steps", path.steps, step_json).close();
}

CriticalPath find_critical_path(const RunGraph &graph, const Stats &span, const Stats &whole)
{
    if (is_too_short(whole))
        return {};
    const auto stay = [&](std::size_t queue) -> std::optional<double> {
        const RunGraph::Link &link = graph.queues[queue];
        const bool moves = span.queues[queue].popped > 0;
        if (link.stands_by || whole.queues[queue].popped == 0 || (!moves && whole.kernels[link.writer].ended))
            return std::nullopt;
        // A span may lie between two items of a slow queue.
        return stay_in(graph, moves ? span : whole, queue);
    };
    CriticalPath path;
    for (const std::size_t queue : graph.heaviest_path(stay))
        path.steps.push_back({span.queues[queue].from, span.queues[queue].to, *stay(queue)});
    return path.seconds() > 0 ? path : CriticalPath();
}

} // namespace danbi::runtime
