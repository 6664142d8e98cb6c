#include "codegen/stub_shape.h"

#include <algorithm>
#include <unordered_map>

namespace danbi::codegen {

std::vector<StubShape> stub_shapes(const graphs::Plan &plan)
{
    std::vector<StubShape> shapes;
    shapes.reserve(plan.functions.size());
    for (const graphs::PlanFunction &function : plan.functions)
        shapes.push_back({.function = &function});

    std::unordered_map<std::string, StubShape *> shape_of;
    for (const graphs::PlanKernel &kernel : plan.kernels) {
        StubShape &shape = *(shape_of[kernel.name] = &shapes[kernel.function]);
        shape.lacks_firings = shape.lacks_firings || !kernel.firings;
        for (std::size_t i = 0; i < kernel.outputs.size(); ++i)
            if (kernel.outputs[i].described)
                shape.described.insert(shape.function->outputs[i].name);
        for (const graphs::TicketLink &link : kernel.links)
            shape.issuers.insert(link.issuer);
        if (kernel.links.empty() && kernel.parallel && kernel.ordered && !shape.function->inputs.empty())
            shape.issuers.insert(shape.function->inputs.front().name);
    }

    std::set<graphs::PortRef> busy;
    const auto starts_empty = [](const graphs::PlanQueue &queue) {
        return queue.feedback && queue.initial.items().empty();
    };
    for (const graphs::PlanQueue &queue : plan.queues)
        if (!starts_empty(queue))
            busy.insert(queue.from);
    for (const graphs::PlanQueue &queue : plan.queues) {
        for (const graphs::PortRef &end : {queue.from, queue.to}) {
            const auto shape = shape_of.find(end.kernel);
            if (starts_empty(queue) && shape != shape_of.end() && !busy.contains(end) &&
                !shape->second->issuers.contains(end.port))
                shape->second->idle.insert(end.port);
        }
    }

    for (StubShape &shape : shapes) { // a kernel that read none of its inputs would be a source
        const auto is_idle = [&](const graphs::PlanField &port) { return shape.idle.contains(port.name); };
        if (!shape.function->inputs.empty() && std::ranges::all_of(shape.function->inputs, is_idle))
            shape.idle.erase(shape.function->inputs.front().name);
    }
    return shapes;
}

} // namespace danbi::codegen
