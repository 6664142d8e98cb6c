// Drawn cycles that hold one item, beside the same loops in C.
#include "tests/bench/benchmarks.h"
#include "tests/bench/examples.h"
#include "tests/bench/pipeline.h"
#include "tests/support/temp_folder.h"

#include <complex>
#include <map>
#include <memory>
#include <numbers>
#include <random>

namespace danbi::bench {
namespace {

Timed run_c_loop(std::uint64_t items)
{
    return timed_peer({built_program("c_loop"), std::to_string(items), "one_pole"});
}

Contender in_c()
{
    return per_item({"The same loop in C", [](std::uint64_t items) { return run_c_loop(items).seconds; }});
}

// The graph must give the checksum that the loop in C gives.
Contender drawn(const std::string &graph, int workers)
{
    const auto known = std::make_shared<std::map<std::uint64_t, std::string>>();
    return per_item({danbi_with(workers), [=](std::uint64_t items) {
                         const Timed run =
                             timed_graph(danbi_run("tests/bench/graphs/signal/" + graph + ".danbi", workers,
                                                   {"items=" + std::to_string(items)}));
                         if (!known->contains(items))
                             known->emplace(items, run_c_loop(items).output);
                         check(run.output == known->at(items), graph + " gave a wrong checksum");
                         return run.seconds;
                     }});
}

// A tone at 75 Hz of the example's sample rate, in noise.
std::string noisy_carrier(std::size_t count)
{
    std::mt19937 random;
    std::normal_distribution<float> noise(0, 0.2F);
    std::vector<std::complex<float>> samples(count);
    for (std::size_t i = 0; i < count; ++i)
        samples[i] = std::polar(1.0F, static_cast<float>(i % 640) * std::numbers::pi_v<float> / 320) +
                     std::complex{noise(random), noise(random)};
    return {reinterpret_cast<const char *>(samples.data()), count * sizeof samples[0]};
}

} // namespace

void one_pole_filter()
{
    const auto costs = compare("A one-pole filter, drawn as math.add and math.scale", "ns a sample",
                               {drawn("one_pole", 1), drawn("one_pole", 2), in_c()});
    goal("Speed over the same loop in C", costs[2] / costs[0], at_least(0.67, "x"));
    goal_of_second_worker(costs[0], costs[1]);
}

void phase_locked_loop()
{
    const std::size_t count = effort().is_quick ? 2'000'000 : 6'000'000;
    const test::TempFolder folder;
    const std::string input = folder.write("carrier", noisy_carrier(count)), output = folder / "frequency";
    const Words loop{built_program("c_pll"), input, output};
    timed(loop);
    const std::string right = test::read_file(output);
    const auto checked = [&](const std::string &name, const std::function<Timed()> &run) {
        return Contender{name, [&, name, run] {
                             std::filesystem::remove(output);
                             const double seconds = run().seconds;
                             check(test::read_file(output) == right, name + " gave other frequencies");
                             return seconds * 1e9 / static_cast<double>(count);
                         }};
    };
    const auto graph = [&](int workers) {
        return checked(danbi_with(workers),
                       [&, workers] { return timed_graph(example("pll", workers, input, output)); });
    };
    const auto costs =
        compare("The example pll, from file to file", "ns a sample",
                {graph(1), graph(2), checked("The same loop in C", [&] { return timed_peer(loop); })});
    goal("Speed over the same loop in C", costs[2] / costs[0], at_least(0.8, "x"));
    goal_of_second_worker(costs[0], costs[1]);
}

void dynamic_cycle()
{
    // The cycle's source and sink make few calls, so all of its time counts towards its two kernels.
    constexpr double firings_in_cycle = 2, firings_in_chain = 5;
    Contender chain = per_item(trivial_job("dynamic", 1));
    chain.name = "A chain of five dynamic kernels, 1 worker";
    const auto costs = compare("The one-pole filter with a dynamic kernel for its sum", "ns an item",
                               {drawn("dynamic_pole", 1), drawn("dynamic_pole", 2), chain});
    goal("Cost of a firing in the cycle over one in the chain",
         costs[0] / firings_in_cycle / (costs[2] / firings_in_chain), at_most(5, "x"));
    goal_of_second_worker(costs[0], costs[1]);
}

} // namespace danbi::bench
