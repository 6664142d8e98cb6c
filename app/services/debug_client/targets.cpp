#include "app/services/debug_client/targets.h"

#include "app/services/debug_client/parsing.h"
#include "graphs/model/lookup.h"
#include "graphs/model/names.h"

#include <fmt/core.h>

namespace danbi::debug_client {
namespace {

[[noreturn]] void refuse(std::string_view kind, std::string_view name,
                         const std::vector<std::string_view> &known)
{
    const std::string all =
        known.empty() ? "; the graph has none" : "; the graph has " + graphs::listed(known);
    if (name.empty())
        throw CommandError(fmt::format("expected a {}{}", kind, all));
    const std::string nearest = graphs::nearest_name(name, known);
    throw CommandError(fmt::format("there is no {} '{}'{}", kind, name,
                                   nearest.empty() ? all : graphs::did_you_mean(nearest)));
}

} // namespace

const graphs::PlanKernel &find_kernel(const graphs::Plan &plan, std::string_view name)
{
    if (const graphs::PlanKernel *kernel = graphs::find_name(plan.kernels, name))
        return *kernel;
    refuse("kernel", name, graphs::names_in(plan.kernels));
}

const graphs::PlanQueue &find_queue(const graphs::Plan &plan, std::string_view name)
{
    std::vector<std::string> inputs, meant;
    const graphs::PlanQueue *found = nullptr;
    for (const graphs::PlanQueue &queue : plan.queues) {
        if (inputs.emplace_back(queue.to.text()) == name)
            return queue;
        if (queue.from.text() == name || queue.to.kernel == name) {
            meant.push_back(inputs.back());
            found = &queue;
        }
    }
    if (meant.size() == 1)
        return *found;
    if (meant.empty())
        refuse("queue", name, {inputs.begin(), inputs.end()});
    throw CommandError(fmt::format("'{}' has several queues; choose from {}", name,
                                   graphs::listed({meant.begin(), meant.end()})));
}

} // namespace danbi::debug_client
