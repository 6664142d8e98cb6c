#include "app/services/verify/verify.h"

#include "app/services/verify/first_difference.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace danbi::verify {
namespace {

// For one run. Two are on disk at a time.
constexpr std::uint64_t default_total_bytes = std::uint64_t{512} << 20;

std::uint64_t share_of_each_output(const graphs::Plan &plan)
{
    std::set<graphs::PortRef> outputs;
    for (const graphs::PlanQueue &queue : plan.queues)
        outputs.insert(queue.from);
    return default_total_bytes / std::max<std::size_t>(outputs.size(), 2);
}

Trial trial_of(const Recording &recording)
{
    const launch::RunStatus status = recording.was_cut ? launch::RunStatus::cancelled
                                     : recording.stats.status == launch::RunStatus::running
                                         ? launch::RunStatus::failed
                                         : recording.stats.status;
    return {recording.workers, runtime::status_name(status), recording.stats.seconds};
}

std::string message_for(const Difference &difference)
{
    const auto side = [](int workers, const std::optional<std::string> &value) {
        return fmt::format("with {}: {}", runtime::counted(workers, "worker"),
                           value.value_or("the end of the stream"));
    };
    return fmt::format("{} -> {} differs first at item {}{} ({}).\n  {}\n  {}", difference.from,
                       difference.to, difference.item,
                       difference.field.empty() ? "" : ", in " + difference.field, difference.type,
                       side(difference.expected_workers, difference.expected),
                       side(difference.found_workers, difference.found));
}

void report_failure(Report &report, const Recording &run)
{
    report.verdict = Report::Verdict::failed;
    report.message = fmt::format("The run with {} ended with status {}:\n{}",
                                 runtime::counted(run.workers, "worker"), run.exit_status, run.errors);
}

void add_note(Report &report, std::string note)
{
    if (std::ranges::find(report.notes, note) == report.notes.end())
        report.notes.push_back(std::move(note));
}

// Returns whether the runs agree.
bool judge(Report &report, const graphs::Plan &plan, const Recording &expected, const Recording &found)
{
    Comparison comparison = compare(plan, expected, found);
    report.items = report.trials.size() == 2 ? comparison.items : std::min(report.items, comparison.items);
    if (expected.was_cut || found.was_cut)
        add_note(report, "A run was cut short, so the streams' ends were not compared. `danbi verify` takes "
                         "--seconds and --keep.");
    if (!comparison.cut_short.empty())
        add_note(report, fmt::format("Only the first items of {} were kept. `danbi verify` takes --keep.",
                                     fmt::join(comparison.cut_short, ", ")));
    if (comparison.difference) {
        report.verdict = Report::Verdict::different;
        report.message = message_for(*comparison.difference);
        report.difference = std::move(comparison.difference);
    } else if (found.failed()) {
        report_failure(report, found);
    }
    return report.verdict == Report::Verdict::same;
}

} // namespace

Outcome verify(graphs::Plan plan, const TrialOptions &trial_options, const Options &options)
{
    Trials trials(plan, trial_options);
    Report report{.notes = trials.notes};
    const Limits limits{options.limits.seconds,
                        options.limits.bytes ? options.limits.bytes : share_of_each_output(plan)};
    const auto run = [&](int workers, const char *name) {
        trial_options.on_progress("Running with " + runtime::counted(workers, "worker"));
        Recording recording = trials.run(name, workers, limits);
        report.trials.push_back(trial_of(recording));
        return recording;
    };

    const Recording expected = run(options.workers.front(), "expected");
    if (expected.failed()) {
        report_failure(report, expected);
        return {std::move(report), expected.exit_status};
    }
    for (const int workers : std::span(options.workers).subspan(1))
        if (!judge(report, plan, expected, run(workers, "found")))
            return {std::move(report), 1};
    report.message = report.items == 0 ? "No queue carried an item, so there was nothing to compare."
                                       : fmt::format("{} items are the same with {} workers.", report.items,
                                                     fmt::join(options.workers, ", "));
    return {std::move(report)};
}

} // namespace danbi::verify
