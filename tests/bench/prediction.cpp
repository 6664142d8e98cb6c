// How well a one-worker profile predicts other runs, and what it predicts for the paper's forty cores.
#include "app/services/advice/simulation.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/comparison.h"
#include "tests/bench/curves.h"
#include "tests/bench/examples.h"
#include "tests/support/temp_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace danbi::bench {
namespace {

namespace fs = std::filesystem;

struct Subject {
    advice::Workload profile() const
    {
        return {plan_of(file), timed_graph(danbi_run(file, 1, params)).stats};
    }

    std::string name;
    fs::path file;
    Words params;
};

// On a part of the data that it makes by default.
Subject example_at(const std::string &name, std::int64_t divisor)
{
    Subject subject{name, example_file(name)};
    for (const graphs::PlanParam &param : plan_of(subject.file).params)
        if (param.name == "count" || param.name == "seconds")
            subject.params.push_back(fmt::format("{}={}", param.name, param.value.integer() / divisor));
    return subject;
}

// Each round takes a new profile, so that a change in the machine's load falls on both sides.
void check_predictions(const Subject &subject, const std::vector<int> &worker_counts, int rounds)
{
    std::optional<advice::Workload> workload;
    std::vector<Contender> contenders;
    for (const int workers : worker_counts) {
        contenders.push_back({fmt::format("Predicted for {} workers", workers), [&, workers] {
                                  if (workers == worker_counts.front())
                                      workload = subject.profile();
                                  return advice::simulate(workload.value(), {workers}).seconds;
                              }});
        contenders.push_back(
            {danbi_with(workers),
             [&, workers] { return timed_graph(danbi_run(subject.file, workers, subject.params)).seconds; }});
    }
    const std::vector<double> seconds = compare(subject.name, "s", contenders, rounds);
    for (std::size_t i = 0; i < worker_counts.size(); ++i) {
        const double error = 100 * (seconds[2 * i] / seconds[2 * i + 1] - 1);
        goal(fmt::format("{} at {} workers, predicted too {}", subject.name, worker_counts[i],
                         error < 0 ? "short" : "long"),
             std::abs(error), at_most(10, "%"));
    }
}

} // namespace

void predicted_examples()
{
    for (const char *name : {"mergesort", "fmradio", "filterbank", "fft", "tde", "gaussian", "srad", "gzip",
                             "dedup", "similar", "wordcount", "fm_receiver", "echo", "bitonic", "dct"})
        check_predictions(example_at(name, effort().is_quick ? 16 : 8), {2}, effort().rounds);
}

void predicted_sleepers()
{
    const fs::path graphs = test::source_folder() / "tests/bench/graphs/pipeline";
    const test::TempFolder folder;
    fs::copy(graphs, folder.path());
    std::string text = folder.read("dynamic_work.danbi");
    const std::string_view parallel = "parallel = true\n";
    text.erase(text.find(parallel), parallel.size());

    constexpr int rounds = 3; // sleeps vary little
    const Words params{"sleeps=true", "rounds=0", "items=400"};
    for (const Subject &subject : {Subject{"Block kernels", graphs / "block_work.danbi", params},
                                   {"Dynamic kernels", graphs / "dynamic_work.danbi", params},
                                   {"One serial kernel", folder.write("serial.danbi", text), params}})
        check_predictions(subject, {4, 16, 40}, rounds);
}

void programs_on_forty_cores()
{
    panels() = {{"steal"}, {"qes"}, {"qes-pss"}, {"danbi"}};
    fmt::print("\nPredicted speedup at 40 workers\n  {:<12}", "");
    for (const Panel &panel : panels())
        fmt::print("{:>9}", panel.scheduler);
    for (const char *name : {"filterbank", "fmradio", "fft", "tde", "mergesort", "gaussian", "srad"}) {
        const advice::Workload workload = example_at(name, 1).profile();
        const double alone = advice::simulate(workload, {}).seconds;
        fmt::print("\n  {:<12}", name);
        for (Panel &panel : panels()) {
            Panel::Curve &curve = panel.curves.emplace_back(Panel::Curve{name});
            for (const int workers : curve_workers)
                curve.speedups.push_back(alone /
                                         advice::simulate(workload, {workers, panel.scheduler}).seconds);
            fmt::print("{:>9.1f}", curve.speedups.back());
        }
    }
    fmt::print("\n");
}

} // namespace danbi::bench
