// How well a one-worker profile predicts other runs, and what it predicts for the paper's forty cores.
// The same figure is also measured, on as many cores as there are.
#include "app/services/advice/simulation.h"
#include "base/machine.h"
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
        else if (param.name == "radio" || param.name == "speakers") // A device would set the pace.
            subject.params.push_back(param.name + "=none");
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
    Figure figure{"Predicted by simulation, not measured", {1, 2, 5, 10, 20, 30, 40}};
    for (const char *name : programs_of_the_paper) {
        const advice::Workload workload = example_at(name, 1).profile();
        const double alone = advice::simulate(workload, {}).seconds;
        for (Panel &panel : figure.panels) {
            Panel::Curve &curve = panel.curves.emplace_back(Panel::Curve{name});
            for (const int workers : figure.workers)
                curve.speedups.push_back(alone /
                                         advice::simulate(workload, {workers, panel.scheduler}).seconds);
        }
    }
    goal("Predicted mean speedup at 40 workers", figure.print_last_points(), at_least(33.7, "x"));
    figures().push_back(std::move(figure));
}

// As in the paper, every speedup is over one worker with the default scheduler.
void programs_on_this_machine()
{
    constexpr int most_steps = 8;
    const int cpus = static_cast<int>(runtime::place_workers(std::nullopt).workers);
    Figure figure{"Measured on this machine", {1}};
    for (int step = 1; step <= most_steps; ++step)
        if (const int workers = cpus * step / most_steps; workers > figure.workers.back())
            figure.workers.push_back(workers);

    // More cores get more data, so that starting and draining stay a small part of the shortest run.
    const int divisor = std::max((effort().is_quick ? 64 : 16) / cpus, 1);
    const int rounds = effort().is_quick ? 1 : std::min(effort().rounds, 3);
    for (const char *name : programs_of_the_paper) {
        const Subject subject = example_at(name, divisor);
        std::vector<Contender> contenders;
        for (const Panel &panel : figure.panels) {
            for (const int workers : figure.workers) {
                Words command = danbi_run(subject.file, workers, subject.params);
                command.insert(command.end(), {"--scheduler", panel.scheduler});
                contenders.push_back({danbi_with(workers) + ", " + panel.scheduler,
                                      [command] { return timed_graph(command).seconds; }});
            }
        }
        const std::vector<double> seconds = compare(name, "s", contenders, rounds);
        const double alone = seconds[seconds.size() - figure.workers.size()];
        for (std::size_t i = 0; i < seconds.size(); ++i) {
            std::vector<Panel::Curve> &curves = figure.panels[i / figure.workers.size()].curves;
            if (i % figure.workers.size() == 0)
                curves.push_back({name});
            curves.back().speedups.push_back(alone / seconds[i]);
        }
    }
    figure.print_last_points();
    figures().push_back(std::move(figure));
}

} // namespace danbi::bench
