#include "app/advice/advice.h"

#include "app/advice/queueing.h"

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

void find_limits(const Workload &workload, Advice &advice)
{
    const auto serial_seconds = [](const Stage &stage) { return stage.spreads() ? 0 : stage.seconds; };
    const Stage &busiest = *std::ranges::max_element(workload.stages, {}, &Stage::seconds);
    const Stage &serial = *std::ranges::max_element(workload.stages, {}, serial_seconds);
    const double floor = serial_seconds(serial);
    advice.most_speedup = floor > 0 ? std::max(advice.one_worker_seconds / floor, 1.0) : most_workers;
    advice.useful_workers = static_cast<int>(std::min(std::ceil(advice.most_speedup - 0.01), 1e6));
    advice.serial_kernel = floor > 0 ? serial.name : "";

    // A serial kernel that is reached only beyond the largest machine holds nothing back.
    const bool is_capped = floor > 0 && advice.useful_workers <= most_workers;
    advice.bottleneck = is_capped ? serial.name : busiest.name;
    if (is_capped)
        advice.sentences.push_back(
            fmt::format("{} runs on one worker at a time{}, which caps the speedup at {:.1f}x. More than {} "
                        "worker{} would be wasted.",
                        serial.name, serial.parallel ? ", since its firings are so short" : "",
                        advice.most_speedup, advice.useful_workers, advice.useful_workers == 1 ? "" : "s"));
    else
        advice.sentences.push_back(
            fmt::format("No serial kernel caps the speedup at up to {} workers.", most_workers));
    if (advice.bottleneck != busiest.name || !is_capped)
        advice.sentences.push_back(fmt::format("{} does the most work, and is parallel.", busiest.name));
    if (workload.outside_seconds > 0)
        advice.sentences.emplace_back(
            "The profiled run waited for something outside the graph, which no worker speeds up.");
}

void compare_with_model(Advice &advice)
{
    constexpr double far_slower = 1.5;
    const auto most = std::ranges::max_element(advice.forecasts, {}, &Forecast::workers);
    if (most != advice.forecasts.end() && most->seconds > far_slower * most->stealing_seconds)
        advice.sentences.push_back(fmt::format("With {} workers the simulation reaches only {:.1f}x, since "
                                               "it also counts the queues' sizes, cycles, "
                                               "long firings and traffic between cores.",
                                               most->workers, most->speedup));
}

} // namespace

Advice advise(const Workload &workload, const Question &question)
{
    Advice advice{.one_worker_seconds =
                      simulate(workload, {1, question.scheduler, question.hardware}).seconds};
    find_limits(workload, advice);
    for (const int workers : question.workers) {
        advice.forecasts.push_back(forecast(workload, question, workers));
        advice.forecasts.back().speedup = advice.one_worker_seconds / advice.forecasts.back().seconds;
    }
    compare_with_model(advice);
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
                {"useful_workers", is_capped ? Json(advice.useful_workers) : Json()},
                {"scheduler", question.scheduler},
                {"predictions", predictions},
                {"capacities_for", question.sized_for},
                {"capacities", capacities}}
        .dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace danbi::advice
