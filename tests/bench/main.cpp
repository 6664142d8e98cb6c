// `./run bench [NAME...]` runs the named benchmarks, or all. A missed goal is reported; only a wrong result
// or a failed command fails the run, since speed also depends on what else the machine is doing.
#include "tests/bench/benchmarks.h"
#include "tests/bench/commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <span>

namespace danbi::bench {
namespace {

// A program of its own, since it needs Qt. Its status 1 is a missed goal.
bool run_qt_benchmark(const std::string &program)
{
    const test::CommandResult result =
        test::run_command({built_program(program)}, {.timeout = std::chrono::minutes(10)});
    fmt::print("\n{}", result.out);
    check(result.status <= 1, fmt::format("it ended with status {}:\n{}", result.status, result.err));
    return result.status == 0;
}

struct Benchmark {
    std::string_view name;
    std::string_view summary;
    bool (*run)();
};

constexpr Benchmark benchmarks[] = {
    {"block", "A trivial pipeline of block kernels, beside oneTBB and a plain loop", block_pipeline},
    {"dynamic", "The same with dynamic kernels", dynamic_pipeline},
    {"gzip", "The gzip example, beside pigz", gzip_beside_pigz},
    {"mergesort", "The mergesort example, beside tbb::parallel_sort", mergesort_beside_tbb},
    {"start", "Starting a graph that is already built", start_of_a_built_graph},
    {"edit", "From saving a kernel to its first output", edit_to_first_output},
    {"idle", "The CPU that an idle graph uses", cpu_of_an_idle_graph},
    {"editor", "Opening, editing and drawing a graph of 1,000 kernels",
     [] { return run_qt_benchmark("danbi_bench_editor"); }},
    {"window", "The whole window on that graph, and under a flood of output",
     [] { return run_qt_benchmark("danbi_bench_window"); }},
};

void list(std::FILE *stream)
{
    for (const Benchmark &benchmark : benchmarks)
        fmt::print(stream, "  {:<11}{}\n", benchmark.name, benchmark.summary);
}

int run_all(std::span<const Benchmark> chosen)
{
    std::vector<std::string_view> missed, failed;
    for (const Benchmark &benchmark : chosen) {
        try {
            if (!benchmark.run())
                missed.push_back(benchmark.name);
        } catch (const std::exception &error) {
            fmt::print(stderr, "{} failed: {}\n", benchmark.name, error.what());
            failed.push_back(benchmark.name);
        }
    }
    if (!missed.empty())
        fmt::print("\nMissed a goal: {}\n", fmt::join(missed, ", "));
    if (!failed.empty())
        fmt::print("\nFailed: {}\n", fmt::join(failed, ", "));
    if (missed.empty() && failed.empty())
        fmt::print("\nEvery goal was met.\n");
    return failed.empty() ? 0 : 1;
}

int run_named(const std::vector<std::string_view> &names)
{
    std::vector<Benchmark> chosen;
    for (const std::string_view name : names) {
        if (name == "--list" || name == "--help") {
            list(stdout);
            return 0;
        }
        const Benchmark *found = std::ranges::find(benchmarks, name, &Benchmark::name);
        if (found == std::end(benchmarks)) {
            fmt::print(stderr, "There is no benchmark '{}'. These are the names:\n", name);
            list(stderr);
            return 2;
        }
        chosen.push_back(*found);
    }
    return chosen.empty() ? run_all(benchmarks) : run_all(chosen);
}

} // namespace
} // namespace danbi::bench

int main(int argc, char **argv)
{
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    return danbi::bench::run_named({argv + 1, argv + argc});
}
