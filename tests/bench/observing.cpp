// What it costs a run to be shown in the editor, which shares its two cores, or to be traced.
#include "graphs/file/reader.h"
#include "graphs/file/writer.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/examples.h"
#include "tests/bench/pipeline.h"
#include "tests/support/temp_folder.h"

#include <algorithm>

namespace danbi::bench {
namespace {

namespace fs = std::filesystem;

using CheckOutput = std::function<void(const std::string &output)>;
using Values = std::vector<std::pair<std::string, graphs::Value>>;

// A graph and its kernels in a folder of their own, with other defaults, so that F5 runs what is wanted.
fs::path copy_with(const Values &values, const fs::path &original, const test::TempFolder &folder)
{
    fs::copy(original.parent_path(), folder / "graph");
    graphs::Graph graph = graphs::load_graph(original).graph.value();
    for (const auto &[name, value] : values)
        std::ranges::find(graph.params, name, &graphs::Param::name)->value = value;
    return folder.write("graph" / original.filename(), graphs::write_graph(graph));
}

// Whole commands are timed, since a trace is written at the end.
void measure_trace(const std::string &name, const fs::path &graph, const CheckOutput &check_output)
{
    const test::TempFolder folder;
    const auto whole = [&](const Words &flags) {
        Words command = on_two_cpus(danbi_run(graph, 2));
        command.insert(command.end(), flags.begin(), flags.end());
        const Timed run = timed(command);
        check_output(run.output);
        return run.seconds;
    };
    const auto traced = [&] {
        const double seconds = whole({"--trace", folder / "trace"});
        check(folder.read("trace").find("\"X\"") != std::string::npos, "the trace holds no call");
        fs::remove(folder / "trace");
        return seconds;
    };
    whole({}); // compiles it
    const auto costs = compare("Tracing " + name + ", 2 workers, whole command", "s",
                               {{"Without", [&] { return whole({}); }}, {"With --trace", traced}});
    goal("Speed that is left with --trace, " + name, 100 * costs[0] / costs[1], at_least(95, "%"));
}

void measure_overlay(const std::string &name, const fs::path &graph, const CheckOutput &check_output)
{
    const test::TempFolder home;
    const auto checked = [&](const Timed &run) {
        check_output(run.output);
        return run.seconds;
    };
    const Words editor = on_two_cpus({built_program("danbi_overlay_run"), graph, home.path()});
    const auto costs =
        compare("Watching " + name + ", 2 workers", "s",
                {{"danbi run", [&] { return checked(timed_graph(on_two_cpus(danbi_run(graph, 2)))); }},
                 {"The editor, with its live overlay", [&] { return checked(timed_peer(editor)); }}});
    goal("Speed that is left with the overlay, " + name, 100 * costs[0] / costs[1], at_least(98, "%"));
}

void on_each_graph(void measure(const std::string &, const fs::path &, const CheckOutput &), double seconds)
{
    for (const std::string form : {"block", "dynamic"}) {
        const test::TempFolder folder;
        const std::uint64_t items = items_for(trivial_job(form, 2), seconds);
        const fs::path original = test::source_folder() / "tests/bench/graphs/pipeline" / (form + ".danbi");
        measure(form + " pipeline", copy_with({{"items", items}}, original, folder),
                [=](const std::string &output) { check_trivial_digest(output, items); });
    }
    const test::TempFolder folder;
    const std::string bytes =
        real_files(static_cast<std::size_t>(seconds * (effort().is_quick ? 15e6 : 45e6)));
    const fs::path packed = folder / "packed";
    const Values files{{"input", folder.write("files", bytes).string()}, {"output", packed.string()}};
    measure("gzip", copy_with(files, example_file("gzip"), folder),
            [&, restores = restores_to(bytes)](const std::string &) {
                restores(packed);
                fs::remove(packed);
            });
}

} // namespace

void cost_of_a_trace()
{
    on_each_graph(measure_trace, 0.5);
}

void cost_of_the_overlay()
{
    on_each_graph(measure_overlay, 1);
}

} // namespace danbi::bench
