#include "tests/bench/goals.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace danbi::bench {
namespace {

std::string present_benchmark;
std::vector<Goal> taken;

} // namespace

std::string three_digits(double value)
{
    const int decimals =
        value > 0 ? std::clamp(2 - static_cast<int>(std::floor(std::log10(value))), 0, 4) : 0;
    return fmt::format("{:.{}f}", value, decimals);
}

std::string Goal::figure_text() const
{
    return three_digits(figure) + target.unit;
}

std::string Goal::target_text() const
{
    return fmt::format("{} {:g}{}", target.is_floor ? "at least" : "at most", target.value, target.unit);
}

void begin_benchmark(const std::string &name)
{
    present_benchmark = name;
}

void goal(const std::string &what, double figure, const Target &target)
{
    const Goal &added = taken.emplace_back(Goal{present_benchmark, what, figure, target});
    fmt::print("  {:<8}{}: {} ({})\n", added.margin() >= 1 ? "met" : "MISSED", what, added.figure_text(),
               added.target_text());
}

const std::vector<Goal> &goals()
{
    return taken;
}

std::string markdown_table(const std::vector<Goal> &goals)
{
    std::string text = "| Benchmark | Measure | Figure | Target | |\n|---|---|--:|---|---|\n";
    for (const Goal &each : goals)
        text += fmt::format("| `{}` | {} | {} | {} | {} |\n", each.benchmark, each.what, each.figure_text(),
                            each.target_text(), each.margin() >= 1 ? "met" : "**missed**");
    return text;
}

} // namespace danbi::bench
