// Finding the elements of a graph. Each search is linear, and gives null when there is no match.
#pragma once

#include "graphs/model/graph.h"

#include <algorithm>

namespace danbi::graphs {

// find_id(graph.kernels, id), for any list of elements.
template <class Elements>
auto *find_id(Elements &elements, ElementId id)
{
    const auto found = std::ranges::find_if(elements, [&](const auto &each) { return each.id == id; });
    return found == elements.end() ? nullptr : &*found;
}

// find_name(kernel.inputs, "in"), for any list of things with a name.
template <class Elements>
auto *find_name(Elements &elements, std::string_view name)
{
    const auto found = std::ranges::find_if(elements, [&](const auto &each) { return each.name == name; });
    return found == elements.end() ? nullptr : &*found;
}

// Calls `visit` with each list of things that have a box on the canvas.
template <class AnyGraph, class Visit>
void for_each_node_list(AnyGraph &graph, Visit visit)
{
    visit(graph.inputs);
    visit(graph.kernels);
    visit(graph.outputs);
    visit(graph.buffers);
    visit(graph.stickies);
}

// Calls `visit` with each top-level list.
template <class AnyGraph, class Visit>
void for_each_list(AnyGraph &graph, Visit visit)
{
    visit(graph.params);
    visit(graph.records);
    for_each_node_list(graph, visit);
    visit(graph.queues);
    visit(graph.tickets);
}

// Any element, a port, a parameter, a field or the graph itself included.
Element *find_element(Graph &graph, ElementId id);
const Element *find_element(const Graph &graph, ElementId id);

// A kernel, a buffer, a sticky, or one of the graph's own ports.
Node *find_node(Graph &graph, ElementId id);
const Node *find_node(const Graph &graph, ElementId id);

// The kernel that holds this port, parameter or buffer use, or the record that holds this field. Else `id`.
ElementId owner_of(const Graph &graph, ElementId id);

} // namespace danbi::graphs
