// Takes a graph as far as `danbi run` does before it calls the compiler.
#pragma once

#include "graphs/analysis/check.h"

namespace danbi::fuzz {

graphs::CheckResult check_and_generate(const graphs::Graph &graph, graphs::CheckContext &context);

} // namespace danbi::fuzz
