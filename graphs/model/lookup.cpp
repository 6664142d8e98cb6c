// Searches that go through every kind of element.
#include "graphs/model/lookup.h"

namespace danbi::graphs {

namespace {

struct Found {
    const Element *element = nullptr;
    const Element *owner = nullptr;
};

Found search(const Graph &graph, ElementId id)
{
    Found found;
    const auto search_in = [&](const auto &list, const Element *owner = nullptr) {
        if (const Element *element = find_id(list, id))
            found = {element, owner};
    };
    for_each_list(graph, search_in);
    if (found.element)
        return found;
    for (const Kernel &kernel : graph.kernels) {
        search_in(kernel.inputs, &kernel);
        search_in(kernel.outputs, &kernel);
        search_in(kernel.params, &kernel);
        search_in(kernel.buffers, &kernel);
    }
    for (const Record &record : graph.records)
        search_in(record.fields, &record);
    return found;
}

} // namespace

const Element *find_element(const Graph &graph, ElementId id)
{
    return id == graph.id ? &graph : search(graph, id).element;
}

Element *find_element(Graph &graph, ElementId id)
{
    return const_cast<Element *>(find_element(static_cast<const Graph &>(graph), id));
}

const Node *find_node(const Graph &graph, ElementId id)
{
    const Node *found = nullptr;
    for_each_node_list(graph, [&](const auto &nodes) {
        if (!found)
            found = find_id(nodes, id);
    });
    return found;
}

Node *find_node(Graph &graph, ElementId id)
{
    return const_cast<Node *>(find_node(static_cast<const Graph &>(graph), id));
}

ElementId owner_of(const Graph &graph, ElementId id)
{
    const Element *owner = search(graph, id).owner;
    return owner ? owner->id : id;
}

} // namespace danbi::graphs
