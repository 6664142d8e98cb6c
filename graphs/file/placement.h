// Where new kernels and queues go in a file. Git cannot merge two insertions at one place, so they go beside
// what they are connected to, and not all at the end.
#pragma once

#include "graphs/model/graph.h"

namespace danbi::graphs {

// What was read from the file keeps its order.
Graph with_new_elements_placed(Graph graph);

} // namespace danbi::graphs
