// Puts a library kernel into a queue.
#include "graphs/model/problem.h"

#include "graphs/model/lookup.h"
#include "graphs/model/names.h"

#include <utility>

namespace danbi::graphs {

ElementId Insertion::apply(Graph &graph) const
{
    Queue *rest = find_id(graph.queues, queue);
    if (!rest)
        return 0;
    Kernel kernel;
    kernel.name = unique_name(graph.kernels, use.substr(use.find('.') + 1));
    kernel.use = use;
    kernel.type = type;
    for (const Entry &param : params)
        kernel.params.push_back({.name = param.key, .value = param.value});
    const Kernel *writer = find_name(graph.kernels, rest->from.kernel);
    const Kernel *reader = find_name(graph.kernels, rest->to.kernel);
    if (writer && reader && writer->position && reader->position)
        kernel.position = snapped({(writer->position->x + reader->position->x) / 2,
                                   (writer->position->y + reader->position->y) / 2});

    // Initial items belong to the writer's stream, so they too pass through the new kernel.
    Queue first;
    first.from = std::exchange(rest->from, {kernel.name, "out"});
    first.to = {kernel.name, "in"};
    first.feedback = std::exchange(rest->feedback, false);
    first.initial = std::exchange(rest->initial, {});
    graph.queues.insert(graph.queues.begin() + (rest - graph.queues.data()), std::move(first));
    return graph.kernels.emplace_back(std::move(kernel)).id;
}

Fix Insertion::fix() const
{
    return {"Insert " + use, [insertion = *this](Graph &graph) { insertion.apply(graph); }};
}

} // namespace danbi::graphs
