#include "tests/bench/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace danbi::bench {
namespace {

constexpr int measured_rounds = 7;
constexpr int trial_rounds = 3;

struct Spread {
    double least, median, most;
};

std::vector<Spread> alternate(const std::vector<Contender> &contenders, int rounds)
{
    std::vector<std::vector<double>> costs(contenders.size());
    for (int round = 0; round < rounds; ++round)
        for (std::size_t i = 0; i < contenders.size(); ++i)
            costs[i].push_back(contenders[i].measure());

    std::vector<Spread> spreads;
    for (std::vector<double> &runs : costs) {
        std::ranges::sort(runs);
        spreads.push_back({runs.front(), runs[runs.size() / 2], runs.back()});
    }
    return spreads;
}

std::string three_digits(double value)
{
    const int decimals =
        value > 0 ? std::clamp(2 - static_cast<int>(std::floor(std::log10(value))), 0, 4) : 0;
    return fmt::format("{:.{}f}", value, decimals);
}

void print_line(const std::string &name, const Spread &spread, const std::string &remark)
{
    const std::string range =
        fmt::format("({} to {})", three_digits(spread.least), three_digits(spread.most));
    fmt::print("  {:<24}{:>8}  {:<20}{}\n", name, three_digits(spread.median), range, remark);
}

} // namespace

bool compare(const Comparison &comparison)
{
    const std::vector<Contender> &contenders = comparison.contenders;
    fmt::print("\n{}, in {}\n", comparison.title, comparison.unit);
    alternate(contenders, 1);
    const std::vector<Spread> spreads = alternate(contenders, measured_rounds);
    const double ours = spreads[0].median;

    print_line(contenders[0].name, spreads[0], "");
    for (std::size_t i = 1; i < contenders.size(); ++i)
        print_line(
            contenders[i].name, spreads[i],
            fmt::format("{} is {}x as fast", contenders[0].name, three_digits(spreads[i].median / ours)));

    if (comparison.speedup)
        return report_goal(fmt::format("{:g}x the speed of {}", *comparison.speedup, contenders[1].name),
                           spreads[1].median / ours >= *comparison.speedup);
    if (comparison.limit)
        return report_goal(fmt::format("under {:g} {}", *comparison.limit, comparison.unit),
                           ours < *comparison.limit);
    return true;
}

Contender fastest(const std::vector<Contender> &settings)
{
    const std::vector<Spread> spreads = alternate(settings, trial_rounds);
    return settings[std::ranges::min_element(spreads, {}, &Spread::median) - spreads.begin()];
}

bool report_goal(const std::string &goal, bool met)
{
    fmt::print("  {}: {}\n", met ? "Goal met" : "GOAL MISSED", goal);
    return met;
}

} // namespace danbi::bench
