#include "app/services/advice/advice.h"

#include "app/services/advice/queueing.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace danbi::advice {
namespace {

Forecast forecast(const Workload &workload, const Question &question, int workers)
{
    const Prediction prediction = simulate(workload, {workers, question.scheduler, question.hardware});
    const launch::RunStats &stats = prediction.stats();
    const std::vector<Station> stations = stations_of(workload);
    Forecast result{.workers = workers,
                    .seconds = prediction.seconds,
                    .utilisation = stats.breakdown.kernel_seconds / (workers * stats.seconds),
                    .stall = stats.breakdown.stall_seconds / (workers * stats.seconds),
                    .stealing_seconds = 1 / stealing_throughput(stations, workers, tokens_of_a_worker)};
    const auto parallel = static_cast<int>(std::ranges::count_if(stations, &Station::parallel));
    const int spare = workers - (static_cast<int>(stations.size()) - parallel);
    if (spare >= parallel) {
        const int threads = parallel > 0 ? spare / parallel : 1;
        result.closed_seconds = 1 / closed_throughput(stations, threads, tokens_of_a_worker * threads);
        result.open_seconds = 1 / open_throughput(stations, threads);
    }
    return result;
}

void name_bottleneck(const Workload &workload, Advice &advice)
{
    const auto serial_seconds = [](const Stage &stage) { return stage.spreads() ? 0 : stage.seconds; };
    const Stage &busiest = *std::ranges::max_element(workload.stages, {}, &Stage::seconds);
    const Stage &serial = *std::ranges::max_element(workload.stages, {}, serial_seconds);
    const double floor = serial_seconds(serial);
    advice.most_speedup = floor > 0 ? std::max(advice.one_worker_seconds / floor, 1.0) : HUGE_VAL;
    advice.serial_kernel = floor > 0 ? serial.name : "";

    // The bottleneck is that of an ideal run on the largest machine, whose length counts as a second.
    const double ideal_seconds = std::max(floor, advice.one_worker_seconds / most_workers);
    launch::RunStats ideal{.workers = most_workers, .seconds = 1};
    for (const Stage &stage : workload.stages)
        ideal.kernels.push_back({.name = stage.name,
                                 .parallel = stage.spreads(),
                                 .blocking = stage.blocking,
                                 .work_seconds = stage.seconds / ideal_seconds,
                                 .cpu_seconds = stage.seconds / ideal_seconds});
    const runtime::Diagnosis found = runtime::diagnose(ideal);
    advice.bottleneck = found.kernel;
    // A loop or a clock holds the graph back long before any of its kernels does.
    if (!workload.diagnosis.loop.empty() || workload.outside_seconds > 0)
        return;
    const bool is_capped =
        found.cause == runtime::Diagnosis::Cause::sequential && advice.bottleneck == advice.serial_kernel;
    advice.sentences.push_back(
        is_capped ? fmt::format("{} runs on one worker at a time{}, which caps the speedup at {:.1f}x.",
                                serial.name, serial.parallel ? ", since its firings are so short" : "",
                                advice.most_speedup)
                  : fmt::format("No serial kernel caps the speedup at up to {} workers.", most_workers));
    if (busiest.spreads() && (advice.bottleneck != busiest.name || !is_capped))
        advice.sentences.push_back(fmt::format("{} does the most work, and is parallel.", busiest.name));
}

// The serial kernel's cap, unless the simulation levels off well below it.
void find_useful_workers(const std::vector<Forecast> &doublings, Advice &advice)
{
    constexpr double nearly = 0.95, well_below = 0.7, rounding = 0.05;
    const double cap = std::min<double>(advice.most_speedup, most_workers);
    const double best = std::ranges::max(doublings, {}, &Forecast::speedup).speedup;
    advice.useful_workers = static_cast<int>(std::ceil(cap - rounding));
    if (best < well_below * cap) {
        advice.useful_workers = std::ranges::find_if(doublings, [&](const Forecast &each) {
                                    return each.speedup >= nearly * best;
                                })->workers;
        advice.sentences.push_back(
            fmt::format("The simulation reaches only {:.1f}x, since it also counts the queues' "
                        "sizes, cycles, long firings and traffic between cores.",
                        best));
    }
    if (advice.useful_workers < most_workers)
        advice.sentences.push_back(
            fmt::format("More than {} would be wasted.", runtime::counted(advice.useful_workers, "worker")));
}

} // namespace

std::vector<std::string> findings_of(const Workload &workload)
{
    const runtime::Diagnosis &diagnosis = workload.diagnosis;
    std::vector<std::string> findings{diagnosis.finding, diagnosis.remedy, diagnosis.machine};
    if (!workload.critical_path.steps.empty())
        findings.push_back("An item takes " + workload.critical_path.text() + '.');
    std::erase(findings, "");
    return findings;
}

Advice advise(const Workload &workload, const Question &question)
{
    std::vector<Forecast> doublings;
    for (int workers = 1; workers <= most_workers; workers *= 2)
        doublings.push_back(forecast(workload, question, workers));
    Advice advice{.one_worker_seconds = doublings.front().seconds,
                  .diagnosis = workload.diagnosis,
                  .critical_path = workload.critical_path,
                  .findings = findings_of(workload)};
    for (const int workers : question.workers) {
        const auto known = std::ranges::find(doublings, workers, &Forecast::workers);
        advice.forecasts.push_back(known == doublings.end() ? forecast(workload, question, workers) : *known);
    }
    for (std::vector<Forecast> *forecasts : {&doublings, &advice.forecasts})
        for (Forecast &each : *forecasts)
            each.speedup = advice.one_worker_seconds / each.seconds;

    name_bottleneck(workload, advice);
    find_useful_workers(doublings, advice);
    if (workload.outside_seconds > 0)
        advice.sentences.emplace_back(
            "The profiled run waited for a clock, a pipe or a device, which no worker speeds up.");
    if (!workload.is_whole)
        advice.sentences.emplace_back(
            "The profiled run did not finish, so the times are for the part that ran.");
    advice.capacities =
        smallest_capacities(workload, {question.sized_for, question.scheduler, question.hardware});
    return advice;
}

std::string to_json(const Advice &advice, const Question &question)
{
    using Json = nlohmann::ordered_json;
    const auto or_null = [](const std::optional<double> &value) { return value ? Json(*value) : Json(); };
    Json predictions = Json::array(), capacities = Json::array();
    for (const Forecast &each : advice.forecasts)
        predictions.push_back({{"workers", each.workers},
                               {"seconds", each.seconds},
                               {"speedup", each.speedup},
                               {"utilisation", each.utilisation},
                               {"stall", each.stall},
                               {"stealing_seconds", each.stealing_seconds},
                               {"closed_seconds", or_null(each.closed_seconds)},
                               {"open_seconds", or_null(each.open_seconds)}});
    for (const Capacity &each : advice.capacities)
        capacities.push_back(
            {{"from", each.from}, {"to", each.to}, {"present", each.present}, {"capacity", each.advised}});
    const bool is_capped = !advice.serial_kernel.empty();
    return Json{{"format", 1},
                {"bottleneck", advice.bottleneck},
                {"serial_kernel", is_capped ? Json(advice.serial_kernel) : Json()},
                {"most_speedup", is_capped ? Json(advice.most_speedup) : Json()},
                {"useful_workers", advice.useful_workers},
                {"notes", advice.sentences},
                {"diagnosis", Json::parse(runtime::json_of(advice.diagnosis))},
                {"critical_path", advice.critical_path.steps.empty()
                                      ? Json()
                                      : Json::parse(runtime::json_of(advice.critical_path))},
                {"scheduler", question.scheduler},
                {"predictions", predictions},
                {"capacities_for", question.sized_for},
                {"capacities", capacities}}
        .dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace danbi::advice
