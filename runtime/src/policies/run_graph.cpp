#include "policies/run_graph.h"

#include "base/components.h"
#include "base/stats.h"

#include <unordered_map>

namespace danbi::runtime {

RunGraph::RunGraph(const Stats &whole)
    : kernels(whole.kernels.size()), queues(whole.queues.size()), is_forward_(whole.queues.size())
{
    std::unordered_map<std::string_view, std::size_t> numbers;
    for (std::size_t i = 0; i < kernels.size(); ++i)
        numbers.emplace(whole.kernels[i].name, i);
    const auto kernel_of = [&](std::string_view port) {
        return numbers.find(port.substr(0, port.rfind('.')));
    };
    Edges all(kernels.size()), forward(kernels.size());
    for (std::size_t i = 0; i < queues.size(); ++i) {
        const auto writer = kernel_of(whole.queues[i].from), reader = kernel_of(whole.queues[i].to);
        if (writer == numbers.end() || reader == numbers.end())
            continue;
        queues[i] = {writer->second, reader->second};
        kernels[writer->second].outputs.push_back(i);
        kernels[reader->second].inputs.push_back(i);
        all[writer->second].push_back(reader->second);
        if (!whole.queues[i].feedback)
            forward[writer->second].push_back(reader->second);
    }
    // Older statistics do not mark their feedback queues, so the other queues may still form cycles.
    const std::vector<std::size_t> cycles = strong_components(all), stages = strong_components(forward);
    order_ = upstream_first(stages);
    for (std::size_t i = 0; i < kernels.size(); ++i) {
        kernels[i].component = cycles[i];
        for (const std::size_t queue : kernels[i].inputs)
            is_forward_[queue] = !whole.queues[queue].feedback && stages[queues[queue].writer] != stages[i];
    }
    find_standby(whole);
}

void RunGraph::find_standby(const Stats &whole)
{
    const auto was_read = [&](std::size_t queue) { return whole.queues[queue].popped > 0; };
    for (std::size_t place = order_.size(); place-- > 0;) {
        Node &node = kernels[order_[place]];
        node.stands_by =
            !node.outputs.empty() &&
            std::ranges::all_of(node.outputs, [this](std::size_t queue) { return queues[queue].stands_by; });
        const bool reads_another = std::ranges::any_of(node.inputs, was_read);
        for (const std::size_t queue : node.inputs)
            queues[queue].stands_by =
                node.stands_by || (reads_another && !was_read(queue) && whole.queues[queue].pushed > 0);
    }
}

RunGraph::Path RunGraph::heaviest_path(const std::function<std::optional<double>(std::size_t)> &weight,
                                       std::optional<std::size_t> from, std::optional<std::size_t> to) const
{
    struct Best {
        bool is_reached = false;
        double sum = 0;
        std::optional<std::size_t> last_queue;
    };
    std::vector<Best> best(kernels.size());
    std::optional<std::size_t> end = to;
    for (const std::size_t kernel : order_) {
        Best &here = best[kernel];
        here.is_reached = !from || kernel == *from;
        for (const std::size_t queue : kernels[kernel].inputs) {
            const Best &before = best[queues[queue].writer];
            const std::optional<double> step =
                is_forward_[queue] && before.is_reached ? weight(queue) : std::nullopt;
            if (step && (!here.last_queue || before.sum + *step > here.sum))
                here = {true, before.sum + *step, queue};
        }
        if (!to && here.last_queue && (!end || here.sum >= best[*end].sum))
            end = kernel;
    }
    Path path;
    for (; end && best[*end].last_queue; end = queues[path.back()].writer)
        path.push_back(*best[*end].last_queue);
    std::ranges::reverse(path);
    return path;
}

} // namespace danbi::runtime
