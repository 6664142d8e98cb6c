// Whether a firing costs more in a larger graph or a longer run.
#include "tests/bench/benchmarks.h"
#include "tests/bench/graphs/pipeline/stages.h"
#include "tests/bench/pipeline.h"
#include "tests/support/graph_text.h"
#include "tests/support/temp_folder.h"

#include <fmt/core.h>

#include <fstream>
#include <map>
#include <thread>

namespace danbi::bench {
namespace {

namespace fs = std::filesystem;

// The trivial pipeline's source and sink, with its three stages again and again between them.
std::string chain_text(const std::string &form, int kernels)
{
    const bool is_block = form == "block";
    const std::string input =
        fmt::format("inputs = [{{ name = 'in', type = 'u64'{} }}]\n", is_block ? ", pop = 1" : "");
    const std::string output =
        fmt::format("outputs = [{{ name = 'out', type = 'u64'{} }}]\n", is_block ? ", push = 1" : "");
    const auto function = [&](const char *name, const char *file) {
        return fmt::format("function = '{0}_{1}'\nsource = '{0}{2}.c'\n", form, name, file);
    };
    test::GraphText graph("[params]\nitems = 1");
    graph.kernel("k0", function("count", "_ends") + output +
                           (is_block ? "firings = '$items'" : "params.items = '$items'"));
    std::string path = "k0";
    for (int i = 1; i < kernels; ++i) {
        const char *stage = i % 3 == 1 ? "first" : i % 3 == 2 ? "second" : "third";
        graph.kernel(fmt::format("k{}", i), i + 1 < kernels
                                                ? function(stage, "") + input + output + "parallel = true"
                                                : function("digest", "_ends") + input);
        path += fmt::format(" > k{}", i);
    }
    return std::string(graph.queues(path));
}

std::uint64_t chain_digest(int kernels, std::uint64_t items)
{
    std::uint64_t digest = 0;
    std::vector<std::uint64_t> block;
    for (std::uint64_t first = 0; first < items; first += block.size()) {
        block.resize(std::min<std::uint64_t>(items - first, 1024));
        for (std::size_t i = 0; i < block.size(); ++i)
            block[i] = first + i;
        for (int i = 1; i + 1 < kernels; ++i)
            for (std::uint64_t &item : block)
                item = i % 3 == 1 ? first_stage(item) : i % 3 == 2 ? second_stage(item) : third_stage(item);
        for (const std::uint64_t item : block)
            digest = fold(digest, item);
    }
    return digest;
}

// Its items are firings.
Job chain(const test::TempFolder &folder, const std::string &form, int kernels)
{
    const fs::path graph = folder.write(fmt::format("{}{}.danbi", form, kernels), chain_text(form, kernels));
    return {fmt::format("{} {} kernels", kernels, form),
            [=, known = std::map<std::uint64_t, std::string>()](std::uint64_t firings) mutable {
                const std::uint64_t items = firings / kernels;
                const Timed run = timed_graph(danbi_run(graph, 2, {fmt::format("items={}", items)}));
                if (!known.contains(items))
                    known[items] = fmt::format("{}\n", chain_digest(kernels, items));
                check(run.output == known[items], "a chain gave a wrong digest");
                return run.seconds;
            }};
}

// As last seen while it ran. What the system reports at its end would count this process's memory too.
double peak_megabytes(const std::string &form, std::uint64_t items)
{
    test::Command run(trivial_pipeline(form, 2, items));
    double kilobytes = 0;
    for (bool is_alive = true; is_alive; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
        std::ifstream status(fmt::format("/proc/{}/status", run.pid()));
        std::string word;
        while (status >> word && word != "VmHWM:") {
        }
        is_alive = status && status >> kilobytes;
    }
    check_trivial_digest(run.finish().out, items);
    return kilobytes / 1024;
}

} // namespace

void ten_times_the_kernels()
{
    const test::TempFolder folder;
    fs::copy(test::source_folder() / "tests/bench/graphs/pipeline", folder.path());
    for (const std::string form : {"block", "dynamic"}) {
        const auto costs = compare("A chain of trivial kernels, 2 workers", "ns a firing",
                                   {per_item(chain(folder, form, 20)), per_item(chain(folder, form, 200))});
        goal("Cost of a firing with 10x the kernels, " + form, 100 * costs[1] / costs[0], at_most(120, "%"));
    }
}

void ten_times_the_input()
{
    for (const std::string form : {"block", "dynamic"}) {
        Job job = trivial_job(form, 2);
        const std::uint64_t few = items_for(job, usual_seconds / 4);
        const auto with = [&](std::uint64_t items) {
            job.name = fmt::format("{} items", items);
            return per_item(job, items);
        };
        const auto costs = compare("The trivial pipeline of " + form + " kernels, 2 workers", "ns an item",
                                   {with(few), with(10 * few)});
        goal("Cost of a firing with 10x the input, " + form, 100 * costs[1] / costs[0], at_most(120, "%"));

        const auto memory = [&](std::uint64_t items) {
            return Contender{fmt::format("{} items", items), [=] { return peak_megabytes(form, items); }};
        };
        const auto peaks = compare("Its peak memory", "MiB", {memory(few), memory(10 * few)}, 3);
        goal("Peak memory with 10x the input, " + form, 100 * peaks[1] / peaks[0], at_most(110, "%"));
    }
}

} // namespace danbi::bench
