// What a simulated call costs: its kernel's measured time, and the items that another core wrote.
#pragma once

#include "app/services/advice/simulation.h"
#include "app/services/advice/virtual_graph.h"

namespace danbi::advice {

// All in nanoseconds. Ask once for each call, before it is claimed.
class CallCosts {
public:
    CallCosts(const Workload &workload, const VirtualGraph &graph, const Hardware &hardware);

    double of_work(std::size_t stage, std::uint64_t firings);
    double of_moving_items(std::size_t index, std::uint64_t firings, std::size_t thread);

private:
    struct Spread {
        struct Bin {
            double share_up_to_here;
            double factor; // of the mean
        };
        std::vector<Bin> bins; // none if all firings take about the same
        double draw = 0;

        double next_factor();
    };
    struct Stretch {
        double end; // in items
        std::size_t thread;
    };

    static Spread spread_of(const std::vector<std::uint64_t> &histogram, double first_draw,
                            std::uint64_t draws);

    const Workload &workload_;
    const VirtualGraph &graph_;
    double line_nanoseconds_;
    std::vector<Spread> spreads_;
    std::vector<std::deque<Stretch>> writers_; // for each link, who wrote the items that are still in it
};

} // namespace danbi::advice
