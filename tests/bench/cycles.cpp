// Drawn cycles that hold one item, beside the same loops in C.
#include "tests/bench/benchmarks.h"
#include "tests/bench/pipeline.h"

#include <map>
#include <memory>

namespace danbi::bench {
namespace {

Timed run_c_loop(const std::string &work, std::uint64_t items)
{
    return timed_peer({built_program("c_loop"), std::to_string(items), work});
}

Contender in_c(const std::string &work)
{
    return per_item(
        {"The same loop in C", [=](std::uint64_t items) { return run_c_loop(work, items).seconds; }});
}

// The graph must give the checksum that the loop in C gives for `work`.
Contender drawn(const std::string &graph, const std::string &work, int workers)
{
    const auto known = std::make_shared<std::map<std::uint64_t, std::string>>();
    return per_item({danbi_with(workers), [=](std::uint64_t items) {
                         const Timed run =
                             timed_graph(danbi_run("tests/bench/graphs/signal/" + graph + ".danbi", workers,
                                                   {"items=" + std::to_string(items)}));
                         if (!known->contains(items))
                             known->emplace(items, run_c_loop(work, items).output);
                         check(run.output == known->at(items), graph + " gave a wrong checksum");
                         return run.seconds;
                     }});
}

void compare_with_c(const std::string &title, const std::string &graph, double least_share)
{
    const auto costs =
        compare(title, "ns a sample", {drawn(graph, graph, 1), drawn(graph, graph, 2), in_c(graph)});
    goal("Speed over the same loop in C", costs[2] / costs[0], at_least(least_share, "x"));
    goal_of_second_worker(costs[0], costs[1]);
}

} // namespace

void one_pole_filter()
{
    compare_with_c("A one-pole filter, drawn as math.add and math.scale", "one_pole", 0.67);
}

void phase_locked_loop()
{
    compare_with_c("A phase-locked loop, drawn as eight library kernels", "pll", 0.8);
}

void dynamic_cycle()
{
    // The cycle's source and sink make few calls, so all of its time counts towards its two kernels.
    constexpr double firings_in_cycle = 2, firings_in_chain = 5;
    Contender chain = per_item(trivial_job("dynamic", 1));
    chain.name = "A chain of five dynamic kernels, 1 worker";
    const auto costs =
        compare("The one-pole filter with a dynamic kernel for its sum", "ns an item",
                {drawn("dynamic_pole", "one_pole", 1), drawn("dynamic_pole", "one_pole", 2), chain});
    goal("Cost of a firing in the cycle over one in the chain",
         costs[0] / firings_in_cycle / (costs[2] / firings_in_chain), at_most(5, "x"));
    goal_of_second_worker(costs[0], costs[1]);
}

} // namespace danbi::bench
