// danbi advise: from one run's statistics, says what held it back, and predicts other worker counts.
#include "app/cli/commands.h"
#include "app/cli/loading.h"
#include "app/cli/messages.h"
#include "app/cli/table.h"
#include "app/services/advice/advice.h"
#include "runtime/src/base/sizes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <thread>

namespace danbi::cli {
namespace {

// KERNEL=FACTOR, or KERNEL for twice as fast.
void speed_up(advice::Workload &workload, const std::string &wish)
{
    const std::size_t equals = wish.find('=');
    const double factor =
        equals == wish.npos ? 2 : runtime::parse_number<double>(wish.substr(equals + 1)).value_or(0);
    if (std::isnan(factor) || factor < 1e-3 || factor > 1e6)
        throw Refusal("--faster takes KERNEL=FACTOR, with a factor from 0.001 to 1000000, not '" + wish +
                      "'");
    workload.speed_up(wish.substr(0, equals), factor);
}

void suppose(advice::Workload &workload, const AdviseArguments &arguments)
{
    for (const std::string &wish : arguments.faster)
        speed_up(workload, wish);
    for (const std::string &kernel : arguments.parallel)
        workload.make_parallel(kernel);
    if (!arguments.collapsed.empty())
        workload.collapse(arguments.collapsed);
}

advice::Question question_of(const AdviseArguments &arguments)
{
    advice::Question question = arguments.question;
    const int most = question.workers.empty() ? static_cast<int>(std::thread::hardware_concurrency())
                                              : std::ranges::max(question.workers);
    question.sized_for = std::clamp(arguments.capacities_for.value_or(most), 1, advice::most_workers);
    if (question.workers.empty())
        question.workers = advice::Question().workers;
    question.hardware.message_nanoseconds =
        arguments.message_nanoseconds.value_or(2 * question.hardware.line_nanoseconds);
    return question;
}

std::string seconds_text(std::optional<double> seconds)
{
    return seconds ? fmt::format("{:.3g} s", *seconds) : "-";
}

void print_advice(const advice::Advice &advice, const advice::Question &question)
{
    for (const std::string &sentence : advice.findings)
        fmt::print("{}\n", sentence);
    if (advice.critical_path.steps.size() > 1) {
        Table steps{"lr"};
        steps.add({"Critical path", "Delay"});
        for (const runtime::CriticalPath::Step &step : advice.critical_path.steps)
            steps.add({step.from + " -> " + step.to, runtime::duration_text(step.seconds)});
        fmt::print("\n{}", steps.text());
    }
    if (!advice.findings.empty())
        fmt::print("\n");
    for (const std::string &sentence : advice.sentences)
        fmt::print("{}\n", sentence);
    Table forecasts{"rrrrrrrr"};
    forecasts.add({"Workers", "Simulated", "Speedup", "Utilisation", "Stall", "Stealing model",
                   "Closed model", "Open model"});
    for (const advice::Forecast &each : advice.forecasts)
        forecasts.add({std::to_string(each.workers), seconds_text(each.seconds),
                       fmt::format("{:.1f}x", each.speedup), fmt::format("{:.0f}%", 100 * each.utilisation),
                       fmt::format("{:.0f}%", 100 * each.stall), seconds_text(each.stealing_seconds),
                       seconds_text(each.closed_seconds), seconds_text(each.open_seconds)});
    fmt::print("\nPredicted, not measured, under the scheduler {}:\n{}", question.scheduler,
               forecasts.text());
    if (advice.capacities.empty())
        return;
    Table capacities{"lrr"};
    capacities.add({"Queue", "Otherwise", "Enough"});
    for (const advice::Capacity &each : advice.capacities)
        capacities.add(
            {each.from + " -> " + each.to, std::to_string(each.present), std::to_string(each.advised)});
    fmt::print("\nThe smallest capacities that are predicted to keep the speed of {}:\n{}",
               runtime::counted(question.sized_for, "worker"), capacities.text());
}

} // namespace

int advise(const RunArguments &run, const AdviseArguments &arguments)
{
    const graphs::Plan plan =
        *load_checked(run.graph, run.params, Purpose::inspection, &run.ports).checked.plan;
    guard_output(standard_output, plan, run.params, arguments.stats);
    advice::Workload workload(plan, load_stats(arguments.stats));
    suppose(workload, arguments);
    const advice::Question question = question_of(arguments);
    const advice::Advice advice = advice::advise(workload, question);
    if (run.json)
        fmt::print("{}\n", advice::to_json(advice, question));
    else
        print_advice(advice, question);
    return success;
}

} // namespace danbi::cli
