// Whether checking a graph and generating its C take time in proportion to its size.
#include "codegen/program.h"
#include "graphs/analysis/check.h"
#include "graphs/file/reader.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/commands.h"
#include "tests/bench/comparison.h"
#include "tests/support/graph_text.h"
#include "tests/support/temp_folder.h"

#include <fmt/core.h>

namespace danbi::bench {
namespace {

const std::string input = "inputs = [{ name = 'in', type = 'f32', pop = 1 }]\n";
const std::string output = "outputs = [{ name = 'out', type = 'f32', push = 1 }]\n";

struct Shape {
    std::string name;
    std::string lines; // of each kernel
    bool is_chain = true;
    bool is_valid = true;
};

std::string text_of(const Shape &shape, int kernels)
{
    test::GraphText graph;
    graph.kernel("k0", output);
    for (int i = 1; i < kernels; ++i)
        graph.kernel(fmt::format("k{}", i), shape.lines)
            .queues(fmt::format("k{} > k{}", shape.is_chain ? i - 1 : 0, i));
    if (shape.is_chain)
        graph.kernel("sink", input).queues(fmt::format("k{} > sink", kernels - 1));
    return std::string(graph);
}

Contender reading_to_c(const test::TempFolder &folder, const Shape &shape, int kernels)
{
    return {fmt::format("{} kernels", kernels), [&, text = text_of(shape, kernels)] {
                const Stopwatch stopwatch;
                graphs::CheckContext context(folder / "graph.danbi", test::source_folder() / "plugins");
                const auto checked = graphs::check(graphs::read_graph(text).graph.value(), context);
                check(checked.plan.has_value() == shape.is_valid, "the check gave the wrong verdict");
                if (checked.plan)
                    codegen::generate_program(*checked.plan, codegen::default_values(*checked.plan));
                return stopwatch.seconds() * 1e3;
            }};
}

} // namespace

void ten_times_the_graph()
{
    const test::TempFolder folder;
    folder.write("inner.danbi", test::GraphText()
                                    .table("input", "name = 'in'\nto = ['k.in']")
                                    .table("output", "name = 'out'\nfrom = 'k.out'")
                                    .kernel("k", input + output));
    for (const Shape &shape :
         {Shape{"a chain", input + output + "function = 'f'"},
          Shape{.name = "a fan-out", .lines = input + "function = 'f'", .is_chain = false},
          Shape{"distinct functions", input + output}, Shape{"subgraphs", "use = './inner.danbi'"},
          Shape{"library kernels", "use = 'dsp.fir'\ntype = 'f32'\nparams.taps = [1, 2]"},
          Shape{.name = "errors", .lines = input + "paralel = true", .is_valid = false}}) {
        const auto costs = compare("Reading, checking and generating " + shape.name, "ms",
                                   {reading_to_c(folder, shape, 1000), reading_to_c(folder, shape, 10'000)});
        goal("Cost of a kernel in 10x the graph, " + shape.name, 10 * costs[1] / costs[0], at_most(150, "%"));
    }
}

} // namespace danbi::bench
