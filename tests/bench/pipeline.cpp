// What the runtime costs for each item when the kernels cost next to nothing.
#include "tests/bench/benchmarks.h"
#include "tests/bench/commands.h"
#include "tests/bench/comparison.h"
#include "tests/bench/graphs/pipeline/stages.h"

#include <fmt/core.h>

namespace danbi::bench {
namespace {

// Enough that each command's start is a small part of its time.
constexpr std::uint64_t block_items = 500'000'000;
constexpr std::uint64_t dynamic_items = 20'000'000;
constexpr std::uint64_t tbb_items = 3'000'000;

Contender per_item(const std::string &name, std::uint64_t items, const Words &command)
{
    return {name, [=, digest = fmt::format("{}\n", digest_by_plain_loop(items))] {
                const Timed run = timed(command);
                check(run.output == digest, name + " gave a wrong digest");
                return run.seconds * 1e9 / items;
            }};
}

Contender best_tbb_pipeline(int threads)
{
    std::vector<Contender> settings;
    for (const int tokens : {1, 2, 8, 64, 1024})
        settings.push_back(per_item(fmt::format("oneTBB, {} in flight", tokens), tbb_items,
                                    {built_program("tbb_pipeline"), std::to_string(tbb_items),
                                     std::to_string(threads), std::to_string(tokens)}));
    return fastest(settings);
}

bool compare_pipeline(const std::string &form, std::uint64_t items, int workers, double speedup)
{
    const Words ours = danbi_run("tests/bench/graphs/pipeline/" + form + ".danbi", workers,
                                 {fmt::format("items={}", items)});
    const Words loop{built_program("plain_loop"), std::to_string(block_items)};
    return compare({
        .title =
            fmt::format("Trivial pipeline of {} kernels, {} worker{}", form, workers, workers > 1 ? "s" : ""),
        .unit = "ns an item",
        .contenders = {per_item("DANBI", items, ours), best_tbb_pipeline(workers),
                       per_item("plain loop", block_items, loop)},
        .speedup = speedup,
    });
}

} // namespace

bool block_pipeline()
{
    const bool alone = compare_pipeline("block", block_items, 1, 10);
    return compare_pipeline("block", block_items, 2, 10) && alone;
}

bool dynamic_pipeline()
{
    const bool alone = compare_pipeline("dynamic", dynamic_items, 1, 3);
    return compare_pipeline("dynamic", dynamic_items, 2, 4) && alone;
}

} // namespace danbi::bench
