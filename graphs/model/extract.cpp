// Makes a subgraph of some kernels.
#include "graphs/model/edits.h"

#include "graphs/model/lookup.h"
#include "graphs/model/names.h"
#include "graphs/model/uses.h"

#include <map>
#include <unordered_set>

namespace danbi::graphs {

namespace {

// Gives the subgraph a port for each line that crosses its edge, and moves that line's end to the card.
class Boundary {
public:
    Boundary(Graph &inner, std::string card) : inner_(inner), card_(std::move(card))
    {
        for (const Kernel &kernel : inner.kernels)
            inside_.insert(kernel.name);
    }

    void cut(Graph &outer)
    {
        std::erase_if(outer.queues,
                      [&](const Queue &queue) { return is_inside(queue.from) && is_inside(queue.to); });
        std::vector<Queue> kept;
        for (Queue &queue : outer.queues)
            if (cut(queue))
                kept.push_back(std::move(queue));
        outer.queues = std::move(kept);

        for (GraphInput &input : outer.inputs)
            cut(input);
        for (GraphOutput &output : outer.outputs)
            if (is_inside(output.from))
                output.from = output_for(output.from);
    }

private:
    bool is_inside(const PortRef &end) const { return inside_.contains(end.kernel); }

    // False if the queue has merged with an earlier one from the same output.
    bool cut(Queue &queue)
    {
        if (is_inside(queue.from)) {
            queue.from = output_for(queue.from);
        } else if (is_inside(queue.to)) {
            if (queue.capacity.is_none() && queue.initial.is_none() && !queue.feedback) {
                const auto [fed, is_first] = input_fed_by_.try_emplace(queue.from, inner_.inputs.size());
                if (!is_first) {
                    inner_.inputs[fed->second].to.push_back(queue.to);
                    return false;
                }
            }
            queue.to = add_input({queue.to});
        }
        return true;
    }

    void cut(GraphInput &input)
    {
        std::vector<PortRef> inside, outside;
        for (const PortRef &end : input.to)
            (is_inside(end) ? inside : outside).push_back(end);
        if (!inside.empty())
            outside.push_back(add_input(std::move(inside)));
        input.to = std::move(outside);
    }

    std::string port_name(const std::string &wanted) const
    {
        return unique_name(wanted, [&](const std::string &name) {
            return find_name(inner_.inputs, name) || find_name(inner_.outputs, name);
        });
    }

    PortRef add_input(std::vector<PortRef> ends)
    {
        GraphInput input;
        input.name = port_name(ends.front().port);
        input.to = std::move(ends);
        return {card_, inner_.inputs.emplace_back(std::move(input)).name};
    }

    PortRef output_for(const PortRef &end)
    {
        for (const GraphOutput &output : inner_.outputs)
            if (output.from == end)
                return {card_, output.name};
        GraphOutput output;
        output.name = port_name(end.port);
        output.from = end;
        return {card_, inner_.outputs.emplace_back(std::move(output)).name};
    }

    Graph &inner_;
    std::string card_;
    std::unordered_set<std::string> inside_;
    std::map<PortRef, std::size_t> input_fed_by_;
};

std::optional<Point> middle_of(const std::vector<Kernel> &kernels)
{
    Point sum;
    int placed = 0;
    for (const Kernel &kernel : kernels) {
        if (kernel.position) {
            sum = {sum.x + kernel.position->x, sum.y + kernel.position->y};
            ++placed;
        }
    }
    if (!placed)
        return {};
    return snapped({sum.x / placed, sum.y / placed});
}

Kernel card_for(const Graph &inner, const std::string &name, const std::string &use)
{
    Kernel card;
    card.name = name;
    card.use = use;
    card.position = middle_of(inner.kernels);
    for (const Param &param : inner.params)
        card.params.push_back({.name = param.name, .value = "$" + param.name});
    return card;
}

} // namespace

Graph extract_subgraph(Graph &graph, std::span<const ElementId> ids, const std::string &name,
                       const std::string &use)
{
    Graph inner = select_elements(graph, ids);
    inner.inputs.clear();
    inner.outputs.clear();

    const auto moved = [](const auto &list) {
        return [&list](const Element &each) { return find_id(list, each.id); };
    };
    const auto place = std::ranges::find_if(graph.kernels, moved(inner.kernels)) - graph.kernels.begin();
    std::erase_if(graph.kernels, moved(inner.kernels));
    std::erase_if(graph.tickets, moved(inner.tickets));
    std::erase_if(graph.stickies, moved(inner.stickies));

    std::unordered_set<std::string> still_read;
    for_each_buffer_use(graph, [&](const std::string &buffer) { still_read.insert(buffer); });
    std::erase_if(graph.buffers, [&](const Buffer &buffer) {
        return find_id(inner.buffers, buffer.id) && !still_read.contains(buffer.name);
    });

    Kernel card = card_for(inner, unique_name(graph.kernels, name), use);
    Boundary(inner, card.name).cut(graph);
    graph.kernels.insert(graph.kernels.begin() + place, std::move(card));
    return inner;
}

} // namespace danbi::graphs
