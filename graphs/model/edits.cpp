// Removing elements, and foreseeing cycles.
#include "graphs/model/edits.h"

#include "graphs/model/lookup.h"
#include "graphs/model/uses.h"

#include <functional>
#include <set>
#include <unordered_map>
#include <unordered_set>

namespace danbi::graphs {

namespace {

// The names that the graph's elements go by. A kernel is a PortRef with no port.
struct Names {
    std::set<PortRef> ends;
    std::unordered_set<std::string> buffers;
};

Names names_among(const Graph &graph, const std::function<bool(const Element &)> &is_wanted)
{
    Names names;
    for (const Kernel &kernel : graph.kernels) {
        if (is_wanted(kernel))
            names.ends.insert({kernel.name, {}});
        for_each_port(kernel, [&](const Port &port) {
            if (is_wanted(port))
                names.ends.insert({kernel.name, port.name});
        });
    }
    for (const Buffer &buffer : graph.buffers)
        if (is_wanted(buffer))
            names.buffers.insert(buffer.name);
    return names;
}

// Where two elements had one name, what hangs on it stays with the one that is left.
void forget_surviving(Names &gone, const Graph &graph)
{
    for (const Kernel &kernel : graph.kernels)
        if (!gone.ends.erase({kernel.name, {}}))
            for_each_port(kernel, [&](const Port &port) { gone.ends.erase({kernel.name, port.name}); });
    for (const Buffer &buffer : graph.buffers)
        gone.buffers.erase(buffer.name);
}

void remove_uses(Graph &graph, const Names &gone)
{
    const auto is_gone = [&](const PortRef &end) {
        return gone.ends.contains(end) || gone.ends.contains({end.kernel, {}});
    };
    std::erase_if(graph.queues, [&](const Queue &queue) { return is_gone(queue.from) || is_gone(queue.to); });
    std::erase_if(graph.tickets, [&](const Ticket &ticket) {
        return is_gone(ticket.issuer) ||
               (!ticket.servers.empty() && std::ranges::all_of(ticket.servers, is_gone));
    });
    for (Ticket &ticket : graph.tickets)
        std::erase_if(ticket.servers, is_gone);
    for (GraphInput &input : graph.inputs)
        std::erase_if(input.to, is_gone);
    for (GraphOutput &output : graph.outputs)
        if (is_gone(output.from))
            output.from = {};
    for (Kernel &kernel : graph.kernels)
        std::erase_if(kernel.buffers,
                      [&](const BufferUse &use) { return gone.buffers.contains(use.buffer); });
}

} // namespace

void remove_elements(Graph &graph, std::span<const ElementId> ids)
{
    const std::unordered_set<ElementId> doomed(ids.begin(), ids.end());
    const auto is_doomed = [&](const Element &element) { return doomed.contains(element.id); };
    const auto sweep = [&](auto &list) { std::erase_if(list, is_doomed); };

    Names gone = names_among(graph, is_doomed);
    for_each_list(graph, sweep);
    for_each_part_list(graph, [&](auto &list, const Element &) { sweep(list); });
    forget_surviving(gone, graph);
    remove_uses(graph, gone);
}

bool would_close_cycle(const Graph &graph, std::string_view from_kernel, std::string_view to_kernel,
                       ElementId ignored)
{
    std::unordered_map<std::string_view, std::vector<std::string_view>> readers;
    for (const Queue &queue : graph.queues)
        if (!queue.feedback && queue.id != ignored)
            readers[queue.from.kernel].push_back(queue.to.kernel);

    for (std::vector<std::string_view> open{to_kernel}; !open.empty();) {
        const std::string_view kernel = open.back();
        open.pop_back();
        if (kernel == from_kernel)
            return true;
        if (const auto next = readers.extract(kernel))
            open.insert(open.end(), next.mapped().begin(), next.mapped().end());
    }
    return false;
}

} // namespace danbi::graphs
