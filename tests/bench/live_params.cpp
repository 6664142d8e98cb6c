// What live parameters cost a run in which nobody changes them, and one with many changes.
#include "graphs/file/reader.h"
#include "graphs/file/writer.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/pipeline.h"
#include "tests/support/temp_folder.h"

#include <fmt/core.h>

namespace danbi::bench {
namespace {

// Every kernel gains a parameter that it never reads, so both graphs run the same code and give one digest.
std::filesystem::path with_knobs(const std::string &form, bool are_live, const test::TempFolder &folder)
{
    const std::filesystem::path sources = test::source_folder() / "tests/bench/graphs/pipeline";
    const std::filesystem::path copy = folder / (are_live ? "live" : "fixed");
    std::filesystem::copy(sources, copy);
    graphs::Graph graph = graphs::load_graph(sources / (form + ".danbi")).graph.value();
    for (graphs::Kernel &kernel : graph.kernels) {
        graphs::Param &knob = kernel.params.emplace_back();
        knob.name = "knob";
        knob.value = 1.0;
        knob.live = are_live;
    }
    return folder.write(copy.filename() / "knobs.danbi", graphs::write_graph(graph));
}

void measure_knobs(const std::string &form)
{
    constexpr std::uint64_t changes = 100;
    const test::TempFolder folder;
    const std::uint64_t items = items_for(trivial_job(form, 2), 1);
    const std::filesystem::path fixed = with_knobs(form, false, folder),
                                live = with_knobs(form, true, folder);
    std::string replay;
    for (std::uint64_t i = 0; i < changes; ++i)
        replay += fmt::format("second {} knob={}\n", items / changes * i, i);

    const auto job = [](const std::string &name, const std::filesystem::path &graph, const Words &flags) {
        return Job{name, [=](std::uint64_t count) {
                       Words command = danbi_run(graph, 2, {fmt::format("items={}", count)});
                       command.insert(command.end(), flags.begin(), flags.end());
                       const Timed run = timed_graph(command);
                       check_trivial_digest(run.output, count);
                       return run.seconds;
                   }};
    };
    const auto costs = compare(
        fmt::format("Live parameters in the {} pipeline, 2 workers", form), "ns an item",
        {per_item(job("None is live", fixed, {}), items), per_item(job("All are live", live, {}), items),
         per_item(job("With 100 changes", live, {"--replay-changes", folder.write("changes", replay)}),
                  items)});
    goal(fmt::format("Speed that is left with live parameters that nobody changes, {} pipeline", form),
         100 * costs[0] / costs[1], at_least(99, "%"));
    goal(fmt::format("Speed that is left with 100 changes, {} pipeline", form), 100 * costs[0] / costs[2],
         at_least(95, "%"));
}

} // namespace

void cost_of_live_parameters()
{
    measure_knobs("block");
    measure_knobs("dynamic");
}

} // namespace danbi::bench
