// The figures that benchmarks have taken, each beside its target.
#pragma once

#include <string>
#include <vector>

namespace danbi::bench {

struct Target {
    double value = 0;
    bool is_floor = true; // else a ceiling
    std::string unit;     // follows a number at once: "x", "%" or " ms"
};

inline Target at_least(double value, const std::string &unit)
{
    return {value, true, unit};
}

inline Target at_most(double value, const std::string &unit)
{
    return {value, false, unit};
}

struct Goal {
    std::string benchmark;
    std::string what;
    double figure = 0;
    Target target;

    // How many times better than its target the figure is. Below 1, it is missed.
    double margin() const { return target.is_floor ? figure / target.value : target.value / figure; }
    std::string figure_text() const;
    std::string target_text() const;
};

// Goals from now on are this benchmark's.
void begin_benchmark(const std::string &name);

// Prints it, and keeps it for the summary.
void goal(const std::string &what, double figure, const Target &target);

const std::vector<Goal> &goals();

std::string three_digits(double value);

std::string markdown_table(const std::vector<Goal> &goals);
std::string svg_plot(const std::vector<Goal> &goals);

} // namespace danbi::bench
