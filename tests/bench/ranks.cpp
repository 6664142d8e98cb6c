// Runs on several ranks of this machine, which talk through shared memory.
#include "tests/bench/benchmarks.h"
#include "tests/bench/comparison.h"
#include "tests/bench/examples.h"
#include "tests/support/temp_folder.h"

#include <fmt/core.h>

namespace danbi::bench {
namespace {

// Each rank has one worker. No earlier run is taken for a profile.
Timed timed_on(int ranks, const std::filesystem::path &graph, const Words &params, const Words &flags = {})
{
    Words command = danbi_run(graph, 1, params);
    command.insert(command.begin(), {"env", "DANBI_HISTORY=off"});
    command.insert(command.end(), {"--ranks", std::to_string(ranks)});
    command.insert(command.end(), flags.begin(), flags.end());
    return timed_graph(command);
}

void check_marks(const Timed &run, std::uint64_t blocks)
{
    check(run.output == fmt::format("{}\n", blocks * (blocks - 1)), "the blocks' marks have a wrong sum");
}

Job best_bare_stream()
{
    std::vector<Job> settings;
    for (const char *copying : {"none", "cma"})
        for (const int in_flight : {1, 2, 8, 4})
            settings.push_back(
                {fmt::format("Bare MPI, {} in flight, single copy: {}", in_flight, copying),
                 [=](std::uint64_t blocks) {
                     const Timed run = timed_peer(
                         {"mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "2",
                          built_program("mpi_stream"), std::to_string(blocks), std::to_string(in_flight)},
                         {.environment = {
                              "OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,vader", "OMPI_MCA_oob_tcp_if_include=lo",
                              fmt::format("OMPI_MCA_btl_vader_single_copy_mechanism={}", copying)}});
                     check_marks(run, blocks);
                     return run.seconds;
                 }});
    return fastest(settings);
}

} // namespace

void stream_across_ranks()
{
    const Job ours{"DANBI, 2 ranks", [](std::uint64_t blocks) {
                       const Timed run = timed_on(2, "tests/bench/graphs/ranks/stream.danbi",
                                                  {fmt::format("blocks={}", blocks)});
                       check_marks(run, blocks);
                       return run.seconds;
                   }};
    const auto costs = compare("Blocks of 128 KiB from one rank to another", "ns a block",
                               {per_item(ours), per_item(best_bare_stream())});
    goal("Share of a bare MPI stream's speed", 100 * costs[1] / costs[0], at_least(70, "%"));
}

void filterbank_on_two_ranks()
{
    const test::TempFolder folder;
    const auto run_on = [&](int ranks, std::uint64_t count, const std::string &output,
                            const Words &flags = {}) {
        return timed_on(ranks, example_file("filterbank"),
                        {fmt::format("count={}", count), "output=" + output}, flags)
            .seconds;
    };
    const std::uint64_t count =
        items_for({"", [&](std::uint64_t items) { return run_on(1, items, ""); }}, 4 * usual_seconds);
    run_on(1, count / 8, folder / "one");
    run_on(2, count / 8, folder / "two");
    check(!folder.read("one").empty() && folder.read("one") == folder.read("two"),
          "two ranks give another output");

    Words profiling = danbi_run(example_file("filterbank"), 1, {fmt::format("count={}", count)});
    profiling.insert(profiling.end(), {"--stats", folder / "profile", "--no-history"});
    timed(profiling);
    const auto costs = compare(fmt::format("filterbank with count={}, one worker a rank", count), "s",
                               {{"1 rank", [&] { return run_on(1, count, ""); }},
                                {"2 ranks", [&] { return run_on(2, count, ""); }},
                                {"2 ranks, with a profile",
                                 [&] { return run_on(2, count, "", {"--profile", folder / "profile"}); }}});
    goal("Speed of filterbank on 2 ranks over 1", costs[0] / costs[1], at_least(1.7, "x"));
    goal("The same, placed by a profile", costs[0] / costs[2], at_least(1.7, "x"));
}

void naps_on_four_ranks()
{
    const std::int64_t items = effort().is_quick ? 500 : 1500;
    std::string doubled;
    for (std::int64_t item = 0; item < 2 * items; item += 2)
        doubled.append(reinterpret_cast<const char *>(&item), sizeof item);
    const auto on = [&](int ranks) {
        return Contender{fmt::format("{} x 1 worker", ranks), [&, ranks] {
                             const Timed run = timed_on(ranks, "tests/bench/graphs/ranks/naps.danbi",
                                                        {fmt::format("items={}", items)});
                             check(run.output == doubled, "the sleeping kernel gave other items");
                             return run.seconds;
                         }};
    };
    const auto costs = compare("A parallel kernel that sleeps 1 ms a firing", "s", {on(1), on(4)});
    goal("Speed of a sleeping kernel on 4 ranks over 1", costs[0] / costs[1], at_least(3.4, "x"));
}

} // namespace danbi::bench
