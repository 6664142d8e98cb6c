// danbi advise: from one run's statistics, names the bottleneck and predicts other worker counts.
#include "app/cli/commands.h"
#include "app/cli/guarding.h"
#include "app/cli/loading.h"
#include "app/cli/messages.h"
#include "app/cli/table.h"
#include "app/services/advice/advice.h"
#include "app/services/launch/workers_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <thread>

namespace danbi::cli {
namespace {

// KERNEL=FACTOR, or KERNEL for twice as fast.
void speed_up(advice::Workload &workload, const std::string &wish)
{
    const std::size_t equals = wish.find('=');
    double factor = 2;
    if (equals != std::string::npos) {
        const char *end = wish.data() + wish.size();
        const auto [rest, fault] = std::from_chars(wish.data() + equals + 1, end, factor);
        if (fault != std::errc() || rest != end || std::isnan(factor) || factor < 1e-3 || factor > 1e6)
            throw advice::Error("--faster takes KERNEL=FACTOR, with a factor from 0.001 to 1000000, not '" +
                                wish + "'");
    }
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
    advice::Question question;
    if (!arguments.workers.empty())
        question.workers = arguments.workers;
    question.sized_for = arguments.capacities_for.value_or(
        arguments.workers.empty() ? static_cast<int>(std::thread::hardware_concurrency())
                                  : std::ranges::max(arguments.workers));
    question.sized_for = std::clamp(question.sized_for, 1, advice::most_workers);
    question.scheduler = arguments.scheduler;
    advice::Hardware &hardware = question.hardware;
    hardware.line_nanoseconds = arguments.line_nanoseconds.value_or(hardware.line_nanoseconds);
    hardware.message_nanoseconds = arguments.message_nanoseconds.value_or(2 * hardware.line_nanoseconds);
    hardware.interrupts = arguments.interrupts;
    return question;
}

std::string seconds_text(std::optional<double> seconds)
{
    return seconds ? fmt::format("{:.3g} s", *seconds) : "-";
}

void print_advice(const advice::Advice &advice, const advice::Question &question)
{
    for (const std::string &sentence : advice.sentences)
        fmt::print("{}\n", sentence);
    Table forecasts("rrrrrrrr");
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
    Table capacities("lrr");
    capacities.add({"Queue", "Otherwise", "Enough"});
    for (const advice::Capacity &each : advice.capacities)
        capacities.add(
            {each.from + " -> " + each.to, std::to_string(each.present), std::to_string(each.advised)});
    fmt::print("\nThe smallest capacities that are predicted to keep the speed of {}:\n{}",
               launch::workers_text(question.sized_for), capacities.text());
}

} // namespace

int advise(const RunArguments &run, const AdviseArguments &arguments)
{
    const auto plan = load_plan(run.graph, run.params);
    if (!plan)
        return bad_input;
    guard_output(standard_output, *plan, run.params, arguments.stats);
    std::string fault;
    const auto stats = launch::read_stats_file(arguments.stats, fault);
    if (!stats)
        throw advice::Error(fault);
    advice::Workload workload(*plan, *stats);
    suppose(workload, arguments);
    const advice::Question question = question_of(arguments);
    const advice::Advice advice = advice::advise(workload, question);
    if (arguments.json)
        fmt::print("{}\n", advice::to_json(advice, question));
    else
        print_advice(advice, question);
    return success;
}

} // namespace danbi::cli
