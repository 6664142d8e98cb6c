// The edits that must know how the parts of a graph refer to each other.
#pragma once

#include "graphs/model/graph.h"

#include <span>

namespace danbi::graphs {

// Why rename_element would refuse, such as "another kernel is named 'read'". Empty if it would not.
std::string rename_fault(const Graph &graph, ElementId id, const std::string &name);

// Renames a kernel, port, parameter, record, field, buffer, buffer use, sticky or one of the graph's own
// ports, with every reference to it, inside expressions too. Changes nothing and returns false on a fault.
//
// A port, a parameter or a buffer's field changes in every kernel that shares the function.
// A kernel with no `function` takes its C prefix and its file from its name. If that file exists, set
// `function` to the old name first.
bool rename_element(Graph &graph, ElementId id, const std::string &name);

// Removes elements of any kind with what hangs on them: the queues, ticket links and ties of a kernel or a
// port, and the uses of a buffer. References to a parameter or a record stay, for check() to point at.
void remove_elements(Graph &graph, std::span<const ElementId> ids);

// Whether a queue between these kernels would close a cycle that has no feedback queue yet.
// `ignored` is a queue to leave out, such as the one that is being rewired.
bool would_close_cycle(const Graph &graph, std::string_view from_kernel, std::string_view to_kernel,
                       ElementId ignored = 0);

// The elements `ids` as a graph of their own, with the queues and ticket links among them, and the
// parameters, records and buffers that they need. Ids are kept.
Graph select_elements(const Graph &graph, std::span<const ElementId> ids);

// Adds `part` to `graph` with new ids, moved by `offset`, and renames what would clash. A renamed kernel
// keeps its C function. Parameters that the graph has, and equal records and buffers, are shared.
// Returns the ids of the added nodes and queues.
std::vector<ElementId> insert_elements(Graph &graph, Graph part, Point offset);

// Moves the kernels `ids` into the returned subgraph, and puts in their place one kernel, `name`, that
// uses it as `use`, such as "./band.danbi". The caller saves it there, in the graph's own folder.
Graph extract_subgraph(Graph &graph, std::span<const ElementId> ids, const std::string &name,
                       const std::string &use);

} // namespace danbi::graphs
