// Makes a graph with ports of its own into one that runs: a library kernel takes the place of each port.
// So readers' formats, the file guard, stepping and the history treat a port as they treat any kernel.
#pragma once

#include "app/cli/commands.h"
#include "graphs/analysis/check.h"
#include "runtime/src/base/port_ties.h"

namespace danbi::cli {

using Ties = std::map<std::string, ties::Tie>; // by port

struct TiedGraph {
    graphs::Graph graph;
    std::vector<std::string> entries; // An export adds these to its defaults.
};

// `checked` is the result for `graph`, and has a plan. Gives nothing for a graph without ports. Throws
// Refusal, also for a port that has no file.
std::optional<TiedGraph> tie_ports(const graphs::Graph &graph, const graphs::CheckResult &checked,
                                   graphs::CheckContext &context, const PortFlags &flags);

// The sample rate or the channels that an input states, or 0.
double stated_fact(const graphs::GraphInput &input, const graphs::CheckResult &checked,
                   streams::Property property);

} // namespace danbi::cli
