// A subgraph that uses each kernel of a pack once, so that a pack can be checked, and its headers
// generated, before any graph uses it.
#pragma once

#include "graphs/analysis/check.h"

namespace danbi::graphs {

// `context` must find the pack.
Graph graph_of_pack(const Pack &pack, CheckContext &context);

} // namespace danbi::graphs
