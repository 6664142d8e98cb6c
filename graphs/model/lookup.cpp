// Searches that go through every kind of element.
#include "graphs/model/lookup.h"

#include "graphs/model/uses.h"

namespace danbi::graphs {

namespace {

struct Found {
    const Element *element = nullptr;
    const Element *owner = nullptr;
};

Found search(const Graph &graph, ElementId id)
{
    Found found;
    for_each_list(graph, [&](const auto &list) {
        if (const Element *element = find_id(list, id))
            found = {element};
    });
    if (!found.element)
        for_each_part_list(graph, [&](const auto &list, const Element &owner) {
            if (const Element *element = find_id(list, id))
                found = {element, &owner};
        });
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
