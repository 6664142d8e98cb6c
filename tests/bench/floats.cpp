// Streams of floats, beside GNU Radio and a oneTBB pipeline that is blocked by hand.
#include "tests/bench/graphs/signal/floats.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/commands.h"
#include "tests/bench/comparison.h"
#include "tests/support/temp_folder.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <map>

namespace danbi::bench {
namespace {

using std::to_string;
using Period = std::array<float, period>;

// Each filter of ours starts at its first full window, and each of GNU Radio's at its first sample.
constexpr std::uint64_t delay = std::uint64_t{filters} * (tap_count - 1);

Period source_period()
{
    Period samples;
    make_period(samples.data());
    return samples;
}

double with_checksum(const Timed &run, std::uint64_t items)
{
    static std::map<std::uint64_t, std::uint32_t> known;
    if (!known.contains(items)) {
        Period samples = source_period();
        for (int stage = 0; stage < multiplies; ++stage)
            multiply_by(factor_of(stage), samples.data(), samples.data(), period);
        std::uint32_t sum = 0;
        for (std::uint64_t first = 0; first < items; first += period)
            sum += checksum_of(first, samples.data(), until_period_ends(first, items - first));
        known[items] = sum;
    }
    check(run.output == to_string(known[items]) + '\n', "the multiplies gave a wrong checksum");
    return run.seconds;
}

std::vector<double> filtered_period()
{
    const Period source = source_period();
    std::vector<double> samples(source.begin(), source.end());
    for (int filter = 0; filter < filters; ++filter) {
        std::vector<double> next(period);
        for (int i = 0; i < period; ++i)
            for (int j = 0; j < tap_count; ++j)
                next[i] += tap_at(j) * samples[(i + j) % period];
        samples = std::move(next);
    }
    return samples;
}

// The FFT filter leaves out its last, partial block. A stream that is too short has no whole period to check.
double with_tail(const Timed &run, std::uint64_t items, std::uint64_t late_by)
{
    static const std::vector<double> expected = filtered_period();
    stream_tail tail{};
    check(run.output.size() == sizeof tail, "the filters wrote no tail");
    std::memcpy(&tail, run.output.data(), sizeof tail);
    check(tail.count <= items && tail.count + period >= items, "the filters gave a wrong number of samples");
    for (std::uint64_t i = 0; i < period && tail.count >= period + late_by; ++i)
        check(std::abs(tail.samples[(i + late_by) % period] - expected[i]) < 1e-3,
              "the filters gave a wrong sample");
    return run.seconds;
}

// It keeps settings and FFT plans in the home folder.
Job best_of_gnu_radio(const std::string &block, const test::TempFolder &home)
{
    const test::CommandOptions options{.environment = {"HOME=" + home.path().string()}};
    std::vector<Job> settings;
    for (const int buffer : {0, 1 << 20, 1 << 18, 1 << 16})
        settings.push_back(
            {fmt::format("GNU Radio's {}, buffers of {}", block, buffer ? to_string(buffer) : "its default"),
             [=](std::uint64_t items) {
                 const Timed run = timed_peer(
                     on_two_cpus({built_program("gnu_radio"), to_string(items), block, to_string(buffer)}),
                     options);
                 return block == "multiply" ? with_checksum(run, items) : with_tail(run, items, delay);
             }});
    return fastest(settings);
}

Job best_of_blocked_tbb()
{
    std::vector<Job> settings;
    for (const int tokens : {2, 4, 8})
        for (const int block : {4096, 65536, 16384})
            settings.push_back(
                {fmt::format("oneTBB, {} blocks of {} in flight", tokens, block), [=](std::uint64_t items) {
                     return with_checksum(timed_peer({built_program("tbb_multiply"), to_string(items), "2",
                                                      to_string(tokens), to_string(block)}),
                                          items);
                 }});
    return fastest(settings);
}

Timed run_graph(const std::string &name, int workers, std::uint64_t items, Words params = {})
{
    params.push_back("items=" + to_string(items));
    return timed_graph(danbi_run("tests/bench/graphs/signal/" + name + ".danbi", workers, params));
}

} // namespace

void five_multiplies()
{
    const test::TempFolder home;
    const auto ours = [](int workers) {
        return per_item({danbi_with(workers), [=](std::uint64_t items) {
                             return with_checksum(run_graph("multiply", workers, items), items);
                         }});
    };
    const Job in_c{"One fused loop in C", [](std::uint64_t items) {
                       return with_checksum(
                           timed_peer({built_program("c_loop"), to_string(items), "multiply"}), items);
                   }};
    const auto costs = compare("Five float multiplies", "ns a sample",
                               {ours(1), ours(2), per_item(best_of_blocked_tbb()),
                                per_item(best_of_gnu_radio("multiply", home)), per_item(in_c)});
    goal("Speed over one fused loop in C, 1 worker", costs[4] / costs[0], at_least(0.8, "x"));
    goal("Speed over oneTBB blocked by hand", costs[2] / costs[1], at_least(2, "x"));
    goal("Speed over GNU Radio", costs[3] / costs[1], at_least(15, "x"));
    goal_of_second_worker(costs[0], costs[1]);
}

void three_filters()
{
    const test::TempFolder home;
    std::vector<double> taps(tap_count);
    for (int i = 0; i < tap_count; ++i)
        taps[i] = tap_at(i);
    const auto ours = [param = fmt::format("taps={}", fmt::join(taps, ","))](int workers) {
        return per_item({danbi_with(workers), [=](std::uint64_t items) {
                             return with_tail(run_graph("fir", workers, items, {param}), items, 0);
                         }});
    };
    const auto costs = compare("Three filters of 128 taps", "ns a sample",
                               {ours(1), ours(2), per_item(best_of_gnu_radio("fft", home)),
                                per_item(best_of_gnu_radio("fir", home))});
    goal("Speed over GNU Radio's faster filter", std::min(costs[2], costs[3]) / costs[1], at_least(2, "x"));
    goal_of_second_worker(costs[0], costs[1]);
}

} // namespace danbi::bench
