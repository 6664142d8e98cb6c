#include "app/services/compare/compare.h"

#include "runtime/src/policies/diagnosis.h"

#include <fmt/core.h>

#include <algorithm>

namespace danbi::compare {
namespace {

using verify::Recording;

constexpr double shortest_seconds = 1e-9;

// Runs that were cut all take the same time, so they are told apart by how far they got.
double pace_of(const launch::RunStats &stats, bool by_items)
{
    double items = 0;
    for (const launch::QueueStats &queue : stats.queues)
        items += static_cast<double>(queue.popped);
    return (by_items ? items : 1) / std::max(stats.seconds, shortest_seconds);
}

const Recording &median_of(std::vector<Recording> &runs)
{
    if (!runs.back().finished())
        return runs.back();
    std::ranges::sort(runs, {}, [](const Recording &run) { return run.stats.seconds; });
    return runs[runs.size() / 2];
}

Result result_of(const std::string &scheduler, const Recording &run)
{
    if (run.failed())
        return {scheduler, run.errors.empty() ? fmt::format("status {}", run.exit_status) : run.errors};
    const double whole = std::max(run.stats.workers * run.stats.seconds, shortest_seconds);
    return {.scheduler = scheduler,
            .was_cut = run.was_cut,
            .seconds = run.stats.seconds,
            .utilisation = run.stats.breakdown.kernel_seconds / whole,
            .stall = run.stats.breakdown.stall_seconds / whole};
}

Outcome judge(const Options &options, std::vector<std::vector<Recording>> &runs)
{
    const bool any_was_cut = std::ranges::any_of(runs, [](const auto &own) { return own.back().was_cut; });
    Outcome outcome{.exit_status = runs.front().back().exit_status};
    Results &results = outcome.results;
    double first_pace = 0;
    std::string busy;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const Recording &run = median_of(runs[i]);
        Result &result = results.schedulers.emplace_back(result_of(options.schedulers[i], run));
        if (run.failed())
            continue;
        if (busy.empty())
            busy = runtime::busy_machine_text(run.stats);
        const double pace = pace_of(run.stats, any_was_cut);
        first_pace = first_pace > 0 ? first_pace : pace;
        result.speed = first_pace > 0 ? pace / first_pace : 0;
        results.workers = run.stats.workers;
        outcome.exit_status = 0;
    }
    if (!busy.empty())
        results.notes.push_back(busy + " The speeds may differ by chance.");
    if (any_was_cut)
        results.notes.push_back(fmt::format(
            "Runs were cut after {} s, so speed is by the items that moved in that time.", options.seconds));
    return outcome;
}

} // namespace

Outcome time_schedulers(graphs::Plan plan, const verify::TrialOptions &trial_options, const Options &options)
{
    verify::Trials trials(plan, trial_options);
    std::vector<std::vector<Recording>> runs(options.schedulers.size());
    // In turns, so that a change in the machine's load falls on all alike.
    for (int round = 0; round < options.rounds; ++round) {
        for (std::size_t i = 0; i < runs.size(); ++i) {
            if (round > 0 && !runs[i].back().finished())
                continue;
            if (round == 0)
                trial_options.on_progress("Running under " + options.schedulers[i]);
            runs[i].push_back(
                trials.run("run", 0, {options.seconds}, {"--scheduler", options.schedulers[i]}));
        }
    }
    Outcome outcome = judge(options, runs);
    std::ranges::copy(trials.notes, std::back_inserter(outcome.results.notes));
    return outcome;
}

} // namespace danbi::compare
