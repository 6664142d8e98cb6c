// danbi compare: runs a graph under each scheduler, and charts their speeds.
#include "app/services/compare/compare.h"
#include "app/cli/guarding.h"
#include "app/cli/messages.h"
#include "app/cli/program.h"
#include "app/cli/table.h"
#include "app/services/advice/simulation.h"
#include "app/services/launch/workers_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace danbi::cli {
namespace {

void print_results(const compare::Results &results)
{
    constexpr double longest_bar = 24;
    const double fastest = std::ranges::max(results.schedulers, {}, &compare::Result::speed).speed;
    Table table("lrrrrl");
    table.add({"Scheduler", "Time", "Utilisation", "Stall", "Speed", ""});
    std::string failures;
    for (const compare::Result &each : results.schedulers) {
        if (!each.failure.empty())
            failures += fmt::format("{} did not run it: {}\n", each.scheduler, each.failure);
        else
            table.add({each.scheduler, each.was_cut ? "cut" : fmt::format("{:.4f} s", each.seconds),
                       fmt::format("{:.1f}%", 100 * each.utilisation),
                       fmt::format("{:.1f}%", 100 * each.stall), fmt::format("{:.2f}x", each.speed),
                       std::string(fastest > 0 ? std::lround(longest_bar * each.speed / fastest) : 0, '#')});
    }
    if (results.workers > 0)
        fmt::print("With {}:\n{}", launch::workers_text(results.workers), table.text());
    fmt::print("{}", failures);
    for (const std::string &note : results.notes)
        fmt::print("Note: {}\n", note);
}

} // namespace

int compare_schedulers(const RunArguments &run, const CompareArguments &arguments)
{
    end_when_interrupted();
    Runnable graph = load_runnable(run.graph, run.params);
    if (graph.refusal)
        return graph.refusal;
    guard_output(standard_output, graph.plan, run.params);
    compare::Options options{.schedulers = arguments.schedulers.empty() ? advice::scheduler_names()
                                                                        : arguments.schedulers,
                             .rounds = arguments.rounds,
                             .seconds = arguments.seconds,
                             .params = run.params,
                             .flags = run.passed_on,
                             .build = build_options(run)};
    if (!run.quiet)
        options.on_first_run = [](const std::string &scheduler) { say("Running under " + scheduler); };
    return status_of_trials([&] {
        const compare::Outcome outcome = compare::time_schedulers(std::move(graph.plan), options);
        if (arguments.json)
            fmt::print("{}\n", compare::to_json(outcome.results));
        else if (outcome.exit_status != success)
            say(outcome.results.schedulers.front().failure);
        else
            print_results(outcome.results);
        return outcome.exit_status;
    });
}

} // namespace danbi::cli
