// How long it takes from a change to the first changed sample that leaves the graph.
#include "app/services/launch/socket.h"
#include "runtime/src/base/descriptor.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/commands.h"
#include "tests/bench/comparison.h"
#include "tests/support/temp_folder.h"

#include <fmt/core.h>

#include <sys/socket.h>

#include <thread>

namespace danbi::bench {
namespace {

void await_gain(test::Command &run, float gain)
{
    const std::array<float, 2> samples{gain, gain};
    check(run.wait_for_output({reinterpret_cast<const char *>(samples.data()), sizeof samples}),
          fmt::format("the gain {} never came out", gain));
}

// Gives the slowest of a few changes, in milliseconds. They fall at different points between two bursts.
double slowest_change(test::Command &run, const std::function<void(int)> &set_gain)
{
    double slowest = 0;
    for (int gain = 2; gain < 7; ++gain) {
        std::this_thread::sleep_for(std::chrono::microseconds(40'000 + 2700 * gain));
        const Stopwatch stopwatch;
        set_gain(gain);
        await_gain(run, static_cast<float>(gain));
        slowest = std::max(slowest, stopwatch.seconds() * 1e3);
    }
    return slowest;
}

double change_in_danbi(const Words &flags)
{
    const test::TempFolder folder;
    Words command = danbi_run("tests/bench/graphs/knob/knob.danbi", 2);
    command.insert(command.end(), {"--listen", folder / "socket"});
    command.insert(command.end(), flags.begin(), flags.end());
    test::Command run(command);
    await_gain(run, 1);
    std::string error;
    const runtime::Descriptor socket(launch::connect_to_run(folder / "socket", error));
    check(socket.get() >= 0, error);
    return slowest_change(run, [&](int gain) {
        check(runtime::write_all(socket.get(), fmt::format("set gain={}\n", gain)),
              "the run takes no command");
        for (std::array<char, 4096> news{}; recv(socket.get(), news.data(), news.size(), MSG_DONTWAIT) > 0;) {
        }
    });
}

double change_in_gnu_radio(int items)
{
    test::Command run({built_program("gnu_radio_knob"), std::to_string(items)});
    await_gain(run, 1);
    return slowest_change(run, [&](int gain) { run.send(fmt::format("{}\n", gain)); });
}

} // namespace

void delay_of_a_change()
{
    const auto costs =
        compare("From a change to the first changed sample, the slowest of five", "ms",
                {{"DANBI", [] { return change_in_danbi({}); }},
                 {"DANBI, latency 0.005", [] { return change_in_danbi({"--latency", "0.005"}); }},
                 {"GNU Radio", [] { return change_in_gnu_radio(0); }},
                 {"GNU Radio, smallest buffers", [] { return change_in_gnu_radio(64); }}},
                std::min(effort().rounds, 3));
    goal("From a change to the first changed sample", costs[0], at_most(100, " ms"));
    goal("The same with latency = 0.005", costs[1], at_most(15, " ms"));
}

} // namespace danbi::bench
