// How long a user waits for a small graph, and what it costs while it has nothing to do.
#include "tests/bench/benchmarks.h"
#include "tests/bench/commands.h"
#include "tests/bench/comparison.h"
#include "tests/support/temp_folder.h"

#include <fmt/core.h>

#include <ctime>
#include <thread>

namespace danbi::bench {
namespace {

// A copy of the graph that shifts bytes, with a compile cache that has seen nothing.
class ShiftGraph {
public:
    explicit ShiftGraph(std::string graph = "shift.danbi") : graph_(std::move(graph))
    {
        std::filesystem::copy(test::source_folder() / "tests/bench/graphs/shift", folder_.path());
        kernel_ = folder_.read("shift.c");
    }

    // Saves a kernel that was never compiled before.
    void edit() { folder_.write("shift.c", fmt::format("#define DISTANCE {}\n{}", ++distance_, kernel_)); }

    // Starts the graph, and calls `measure` on it when its first output arrives.
    double at_first_output(const std::function<double(pid_t)> &measure) const
    {
        const std::string expected(1, static_cast<char>('A' + distance_));
        test::Command run(danbi_run(folder_ / graph_, 2),
                          {.input = "A", .environment = {"XDG_CACHE_HOME=" + (folder_ / "cache").string()}});
        const bool answered = run.wait_for_output(expected);
        const double cost = answered ? measure(run.pid()) : 0;
        const test::CommandResult result = run.finish();
        check(result.status == 0 && result.out == expected, "the graph gave a wrong output:\n" + result.err);
        return cost;
    }

    double milliseconds_to_first_output() const
    {
        const Stopwatch stopwatch;
        return at_first_output([&](pid_t) { return stopwatch.seconds() * 1e3; });
    }

private:
    std::string graph_;
    test::TempFolder folder_;
    std::string kernel_;
    int distance_ = 1;
};

double cpu_seconds(pid_t process)
{
    clockid_t clock = 0;
    timespec time{};
    check(clock_getcpuclockid(process, &clock) == 0 && clock_gettime(clock, &time) == 0,
          "cannot read the graph's CPU time");
    return time.tv_sec + time.tv_nsec / 1e9;
}

double percent_of_a_core(pid_t process)
{
    const Stopwatch stopwatch;
    const double before = cpu_seconds(process);
    std::this_thread::sleep_for(std::chrono::seconds(1));
    return 100 * (cpu_seconds(process) - before) / stopwatch.seconds();
}

} // namespace

void start_of_a_built_graph()
{
    const ShiftGraph graph;
    graph.milliseconds_to_first_output();
    const auto costs = compare("From danbi run of a built graph to its first output", "ms",
                               {{"DANBI", [&] { return graph.milliseconds_to_first_output(); }}});
    goal("From danbi run to the first output", costs[0], at_most(100, " ms"));
}

void edit_to_first_output()
{
    ShiftGraph alone, in_cycle("cycle.danbi");
    const auto editing = [](const char *name, ShiftGraph &graph) {
        const auto edit_and_run = [&graph] {
            graph.edit();
            return graph.milliseconds_to_first_output();
        };
        edit_and_run();
        return Contender{name, edit_and_run};
    };
    const auto costs =
        compare("From saving a kernel to its first output", "ms",
                {editing("A kernel alone", alone), editing("One of eight in a cycle", in_cycle)});
    goal("From saving a kernel to its first output", costs[0], at_most(1000, " ms"));
    goal("The same in a compiled loop", costs[1], at_most(1000, " ms"));
}

void cpu_of_an_idle_graph()
{
    const ShiftGraph graph;
    const auto costs = compare("A graph that waits on a silent pipe", "% of a core",
                               {{"DANBI", [&] { return graph.at_first_output(percent_of_a_core); }}});
    goal("Share of a core that a waiting graph uses", costs[0], at_most(1, "%"));
}

void latency_of_one_item()
{
    const auto at = [](int workers) {
        const Words command = danbi_run("tests/bench/graphs/latency/latency.danbi", workers);
        return Contender{danbi_with(workers), [=] { return std::stod(timed_graph(command).output) / 1e3; }};
    };
    const auto costs =
        compare("The median of 101 items, each alone through five idle kernels", "us", {at(1), at(2)});
    goal("One item through five idle kernels", costs[1], at_most(100, " us"));
}

} // namespace danbi::bench
