// danbi verify and danbi compare, which both build a graph once and run it several times.
#include "app/cli/loading.h"
#include "app/cli/messages.h"
#include "app/cli/table.h"

#include <fmt/core.h>

#include <cmath>

namespace danbi::cli {
namespace {

void print_notes(const std::vector<std::string> &notes)
{
    for (const std::string &note : notes)
        fmt::print("Note: {}\n", note);
}

void print_results(const compare::Results &results)
{
    constexpr double longest_bar = 24;
    const double fastest = std::ranges::max(results.schedulers, {}, &compare::Result::speed).speed;
    Table table{"lrrrrl"};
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
        fmt::print("With {}:\n{}", runtime::counted(results.workers, "worker"), table.text());
    fmt::print("{}", failures);
    print_notes(results.notes);
}

// Gives what `trials` returns for the graph's plan.
auto outcome_of(const RunArguments &run, auto trials, const auto &options)
{
    end_when_interrupted();
    Runnable graph = load_runnable(run.graph, run.params, Purpose::inspection, &run.ports);
    guard_output(standard_output, graph.plan, run.params);
    const auto on_progress = [&](const std::string &line) { run.quiet ? void() : say(line); };
    try {
        return trials(std::move(graph.plan), {run.params, run.passed_on, build_options(run), on_progress},
                      options);
    } catch (const verify::Interrupted &) {
        throw Refusal({}, interrupted);
    } catch (const std::runtime_error &fault) {
        throw Refusal(fault.what(), build_failed);
    }
}

} // namespace

int verify_graph(const RunArguments &run, const verify::Options &options)
{
    if (options.workers.size() < 2)
        throw Refusal("--workers takes at least two counts, such as 1,2,8");
    const auto [report, status] = outcome_of(run, verify::verify, options);
    fmt::print("{}\n", run.json ? verify::to_json(report) : report.message);
    if (!run.json && report.difference)
        fmt::print("{}\n", report.difference->hint);
    if (!run.json)
        print_notes(report.notes);
    return status;
}

int compare_schedulers(const RunArguments &run, compare::Options options)
{
    if (options.schedulers.empty())
        options.schedulers = advice::scheduler_names();
    const auto [results, status] = outcome_of(run, compare::time_schedulers, options);
    if (run.json)
        fmt::print("{}\n", compare::to_json(results));
    else if (status != success)
        say(results.schedulers.front().failure);
    else
        print_results(results);
    return status;
}

} // namespace danbi::cli
