// Speedup against workers, in a panel for each scheduler, as in Fig. 5 of the DANBI paper.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace danbi::bench {

inline constexpr std::array programs_of_the_paper{"filterbank", "fmradio",  "fft", "tde",
                                                  "mergesort",  "gaussian", "srad"};

struct Panel {
    struct Curve {
        std::string program;
        std::vector<double> speedups; // at the figure's `workers`
    };

    std::string scheduler;
    std::vector<Curve> curves;
};

struct Figure {
    // Prints the speedups at the most workers, and returns the default scheduler's mean.
    double print_last_points() const;

    std::string title;
    std::vector<int> workers;
    std::vector<Panel> panels{{"steal"}, {"qes"}, {"qes-pss"}, {"danbi"}};
};

std::vector<Figure> &figures(); // that have been measured or simulated

std::string svg_curves(const std::vector<Figure> &figures);

} // namespace danbi::bench
