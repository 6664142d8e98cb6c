// What the diagnosis needs to know of a graph. Older statistics and simulated runs do not say it themselves.
#pragma once

#include "app/services/launch/run_stats.h"

#include <map>
#include <set>

namespace danbi::graphs {
struct Plan;
} // namespace danbi::graphs

namespace danbi::advice {

class Structure {
public:
    Structure() = default;
    explicit Structure(const graphs::Plan &plan);

    // Statistics that tell all this already stay as they are.
    launch::RunStats added_to(launch::RunStats stats) const;

private:
    std::set<std::string> blocking_, clocks_;
    std::map<std::string, std::uint64_t> feedback_; // A queue's input leads to its number of initial items.
};

} // namespace danbi::advice
