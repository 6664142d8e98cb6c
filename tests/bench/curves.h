// Speedup against workers, in a panel for each scheduler, as in Fig. 5 of the DANBI paper.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace danbi::bench {

inline constexpr std::array curve_workers{1, 2, 5, 10, 15, 20, 25, 30, 35, 40};

struct Panel {
    struct Curve {
        std::string program;
        std::vector<double> speedups; // at `curve_workers`
    };

    std::string scheduler;
    std::vector<Curve> curves;
};

std::vector<Panel> &panels(); // that have been simulated

std::string svg_curves(const std::vector<Panel> &panels);

} // namespace danbi::bench
