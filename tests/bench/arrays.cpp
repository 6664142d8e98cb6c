// Graphs that Python runs on arrays in memory, beside NumPy and SciPy.
#include "app/services/launch/resources.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/commands.h"
#include "tests/bench/comparison.h"

namespace danbi::bench {
namespace {

Timed array_job(const char *job, std::uint64_t items)
{
    const std::filesystem::path package = launch::resources().libraries.parent_path() / "python";
    return timed_peer(on_two_cpus({"env", "PYTHONPATH=" + package.string(), "/usr/bin/python3", "-B",
                                   test::source_folder() / "tests/bench/peers/numpy_graphs.py", job,
                                   std::to_string(items)}));
}

Contender array_contender(const char *name, const char *job, std::uint64_t items)
{
    return {name, [=] { return array_job(job, items).seconds * 1e3; }};
}

} // namespace

void start_from_python()
{
    const auto costs =
        compare("danbi.run on ten items, once compiled", "ms", {array_contender("DANBI", "start", 10)});
    goal("danbi.run on ten items", costs[0], at_most(25, " ms"));
}

void array_through_a_graph()
{
    const std::uint64_t items = effort().is_quick ? 50'000'000 : 200'000'000;
    const auto costs =
        compare("An array of floats through a graph that changes nothing", "ms",
                {array_contender("DANBI", "graph", items), array_contender("numpy.copy", "copy", items)});
    goal("Speed over numpy.copy", costs[1] / costs[0], at_least(0.334, "x"));
    goal("Memory beyond the two arrays", std::stod(array_job("memory", items).output) / (1 << 20),
         at_most(64, " MiB"));
}

void receiver_beside_scipy()
{
    const std::uint64_t items = effort().is_quick ? 10'000'000 : 50'000'000;
    const auto costs =
        compare("Mixing, filtering, decimating and demodulating an array", "ms",
                {array_contender("DANBI", "receiver", items), array_contender("SciPy", "scipy", items)});
    goal("Speed over SciPy", costs[1] / costs[0], at_least(5, "x"));
}

} // namespace danbi::bench
