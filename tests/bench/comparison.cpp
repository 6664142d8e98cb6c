#include "tests/bench/comparison.h"

#include <fmt/core.h>

#include <algorithm>

namespace danbi::bench {
namespace {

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
        spreads.push_back(
            {runs.front(), (runs[runs.size() / 2] + runs[(runs.size() - 1) / 2]) / 2, runs.back()});
    }
    return spreads;
}

} // namespace

Effort &effort()
{
    static Effort chosen;
    return chosen;
}

std::vector<double> compare(const std::string &title, const std::string &unit,
                            const std::vector<Contender> &contenders, int rounds)
{
    fmt::print("\n{}, in {}\n", title, unit);
    const std::vector<Spread> spreads = alternate(contenders, rounds);
    std::vector<double> medians;
    for (std::size_t i = 0; i < contenders.size(); ++i) {
        fmt::print("  {:<52}{:>8}  ({} to {})\n", contenders[i].name, three_digits(spreads[i].median),
                   three_digits(spreads[i].least), three_digits(spreads[i].most));
        medians.push_back(spreads[i].median);
    }
    return medians;
}

// It grows until a run is long enough to tell the cost of the items from that of starting.
std::uint64_t items_for(const Job &job, double seconds)
{
    seconds /= effort().is_quick ? 3 : 1;
    for (std::uint64_t items = 1;;) {
        double taken = job.run(items);
        if (taken > seconds / 4) // it may have been held up
            taken = std::min(taken, job.run(items));
        const double factor = seconds / std::max(taken, 1e-6);
        if (factor < 4)
            return std::max<std::uint64_t>(static_cast<std::uint64_t>(items * factor), 1);
        items = static_cast<std::uint64_t>(items * std::clamp(factor / 2, 2.0, 1000.0));
    }
}

Contender per_item(const Job &job, std::uint64_t items)
{
    return {job.name, [=] { return job.run(items) * 1e9 / items; }};
}

Contender per_item(const Job &job)
{
    return per_item(job, items_for(job));
}

Job fastest(const std::vector<Job> &settings)
{
    std::vector<Contender> contenders;
    contenders.reserve(settings.size());
    const std::uint64_t items = items_for(settings.back(), usual_seconds / 4);
    for (const Job &setting : settings)
        contenders.push_back(per_item(setting, items));
    const std::vector<Spread> spreads = alternate(contenders, effort().is_quick ? 1 : 3);
    return settings[std::ranges::min_element(spreads, {}, &Spread::median) - spreads.begin()];
}

void goal_of_second_worker(double cost_at_one, double cost_at_two, const std::string &graph)
{
    goal("Time on 2 workers over that on 1" + (graph.empty() ? "" : ", " + graph),
         100 * cost_at_two / cost_at_one, at_most(105, "%"));
}

} // namespace danbi::bench
