// A graph in Graphviz's language, for people who draw it with their own tools.
#pragma once

#include "graphs/analysis/check.h"

namespace danbi::graphs {

// `heat` tints the kernels that it names, from 0 to 1.
std::string dot_text(const Graph &graph, const CheckResult &checked,
                     const std::unordered_map<std::string, double> &heat = {});

} // namespace danbi::graphs
