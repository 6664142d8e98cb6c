// A NumPy expression as a kernel in Python, beside the same as GNU Radio's embedded Python block.
#include "tests/bench/benchmarks.h"
#include "tests/bench/commands.h"
#include "tests/bench/comparison.h"
#include "tests/bench/graphs/signal/floats.h"
#include "tests/support/temp_folder.h"

#include <fmt/format.h>

namespace danbi::bench {

void python_kernel_beside_gnu_radio()
{
    std::array<float, period> samples{};
    make_period(samples.data());
    const auto checked = [&](const Timed &run, std::uint64_t items) {
        stream_tail tail{};
        check(run.output.size() == sizeof tail, "no tail was written");
        std::memcpy(&tail, run.output.data(), sizeof tail);
        check(tail.count == items, "the expression gave a wrong number of samples");
        for (std::uint64_t i = 0; i < std::min<std::uint64_t>(period, items); ++i)
            check(tail.samples[i] == samples[i] * samples[i] * 0.5F + samples[i],
                  "the expression gave a wrong sample");
        return run.seconds;
    };

    // Both get the same interpreter. GNU Radio keeps its settings in the home folder.
    const std::string python = "/usr/bin/python3";
    const test::TempFolder home;
    std::vector<Job> settings;
    for (const int buffer : {0, 1 << 20, 1 << 18, 1 << 16})
        settings.push_back(
            {fmt::format("GNU Radio's Python block, buffers of {}",
                         buffer ? std::to_string(buffer) : "its default"),
             [&, buffer](std::uint64_t items) {
                 const Words command{python, test::source_folder() / "tests/bench/peers/gnu_radio_block.py",
                                     std::to_string(items), std::to_string(buffer)};
                 test::CommandOptions options{.environment = {"HOME=" + home.path().string()}};
                 options.input.assign(reinterpret_cast<const char *>(samples.data()), sizeof samples);
                 return checked(timed_peer(on_two_cpus(command), options), items);
             }});
    const Job ours{danbi_with(2), [&](std::uint64_t items) {
                       Words command = danbi_run("tests/bench/graphs/signal/expression.danbi", 2,
                                                 {fmt::format("items={}", items)});
                       command.insert(command.begin(), {"env", "DANBI_PYTHON=" + python});
                       return checked(timed_graph(on_two_cpus(command)), items);
                   }};
    const auto costs =
        compare("A NumPy expression", "ns a sample", {per_item(ours), per_item(fastest(settings))});
    goal("Speed of a Python kernel over GNU Radio's Python block", costs[1] / costs[0], at_least(1, "x"));
}

} // namespace danbi::bench
