// What a stub has to know about the graph around its function, so that it runs and ends as it is.
#pragma once

#include "graphs/analysis/plan.h"

#include <set>

namespace danbi::codegen {

constexpr int stub_source_items = 10;

struct StubShape {
    const graphs::PlanFunction *function = nullptr;
    bool lacks_firings = false;      // some kernel that runs it has no `firings`
    std::set<std::string> issuers;   // inputs that must be reserved before the other ports
    std::set<std::string> described; // outputs that its C must describe

    // Ports of feedback queues that start empty. Waiting on one would deadlock, and pushing to one
    // would keep items circling for ever.
    std::set<std::string> idle;
};

// The file for functions that share one. The first writes C or C++.
std::string stub_text(const std::vector<StubShape> &shapes);
std::string python_stub_text(const std::vector<StubShape> &shapes);

} // namespace danbi::codegen
