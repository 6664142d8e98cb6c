// Sweeps one size of a graph over five decades, and reports each step at which the cost of an item jumps.
#include "tests/bench/benchmarks.h"
#include "tests/bench/commands.h"
#include "tests/bench/comparison.h"
#include "tests/support/graph_text.h"
#include "tests/support/temp_folder.h"

#include <fmt/core.h>

#include <algorithm>

namespace danbi::bench {
namespace {

using test::GraphText;

// Powers of two alternate with other numbers, since either kind may have a fast path.
constexpr std::array<std::uint64_t, 11> swept_sizes{1, 3, 8, 30, 128, 300, 1024, 3000, 8192, 30'000, 131'072};

// A step is a jump if the cost changes by this factor more than the change of size explains. Leaving a cache
// alone makes a copy up to twice as slow.
constexpr double jump_factor = 2.5;

struct Sweep {
    std::string name;
    std::string title;
    std::function<GraphText(std::uint64_t size)> graph; // Its parameters are `items` and `size`.
    // The cost may rise in proportion to the size. Otherwise it may only fall so, as overhead is shared.
    bool may_rise = false;
    bool is_per_byte = false; // The size is that of an item.
};

GraphText with_source(const std::string &type = "f32")
{
    return GraphText("[params]\nitems = 1\nsize = 1")
        .kernel("fill", fmt::format("parallel = true\nfirings = '$items'\n"
                                    "outputs = [{{ name = 'out', type = '{}', push = 1 }}]",
                                    type));
}

// A source, three stages and a sink. The numbers are TOML values.
struct SweptChain {
    GraphText graph(bool is_dynamic) const
    {
        const std::string stage =
            is_dynamic
                ? fmt::format("function = 'dynamic_stage'\ninputs = [{{ name = 'in', type = '{0}' }}]\n"
                              "outputs = [{{ name = 'out', type = '{0}' }}]\n"
                              "params = {{ frame = {1}, peek = {2} }}",
                              type, frame, peek)
                : fmt::format("function = 'block_stage'\n"
                              "inputs = [{{ name = 'in', type = '{0}', pop = {1}, peek = {2} }}]\n"
                              "outputs = [{{ name = 'out', type = '{0}', push = {1} }}]\n"
                              "params = {{ overhead = {3} }}",
                              type, frame, peek, overhead);
        GraphText text = with_source(type);
        for (const char *name : {"a", "b", "c"})
            text.kernel(name, "parallel = true\n" + stage);
        return text.kernel("sink", fmt::format("use = 'flow.discard'\ntype = '{}'", type))
            .queues("fill > a > b > c > sink", queue);
    }

    std::string type = "f32", frame = "1", peek = frame, overhead = "0", queue;
};

GraphText through_library(std::string_view lines, const std::string &type)
{
    return with_source(type)
        .kernel("a", fmt::format("type = '{}'\n{}", type, lines))
        .kernel("sink", fmt::format("use = 'flow.discard'\ntype = '{}'", type))
        .queues("fill > a > sink");
}

GraphText echo_of_any_delay(std::uint64_t)
{
    return with_source()
        .kernel("add", "use = 'math.add'\ntype = 'f32'")
        .kernel("late", "use = 'flow.delay'\ntype = 'f32'\nparams.count = '$size'")
        .kernel("fade", "use = 'math.scale'\ntype = 'f32'")
        .kernel("sink", "use = 'flow.discard'\ntype = 'f32'")
        .queues("fill > add.in0")
        .queues("add > late > fade")
        .queues("fade > add.in1", "feedback = true")
        .queues("add > sink");
}

std::vector<Sweep> all_sweeps()
{
    const std::string size = "'$size'";
    std::vector<Sweep> sweeps{
        {"taps", "Taps of dsp.fir",
         [](auto) {
             return through_library("use = 'dsp.fir'\nparams = { design = 'lowpass', length = '$size' }",
                                    "f32");
         },
         true},
        {"transforms", "Frames of dsp.fft",
         [](auto) { return through_library("use = 'dsp.fft'\nparams.size = '$size'", "cf32"); }},
        {"delays", "Items of delay in a loop", echo_of_any_delay},
        {"overheads", "Overhead of a block call, in tens of ns",
         [](auto) { return SweptChain{.overhead = "'$(10 * size)'"}.graph(false); }, true},
    };
    for (const bool is_dynamic : {false, true}) {
        const auto add = [&](const char *name, const char *title, const SweptChain &chain) {
            sweeps.push_back({name, fmt::format("{}, {} kernels", title, is_dynamic ? "dynamic" : "block"),
                              [=](auto) { return chain.graph(is_dynamic); }});
        };
        add("frames", "Frames", {.frame = size});
        add("peeks", "Peeks", {.peek = size});
        add("capacities", "Capacities", {.queue = "capacity = " + size});
        add("items", "Bytes of an item", {});
        sweeps.back().is_per_byte = true;
        sweeps.back().graph = [=](std::uint64_t bytes) {
            return SweptChain{.type = "blob"}
                .graph(is_dynamic)
                .table("type",
                       fmt::format("name = 'blob'\nfields = [{{ name = 'x', type = 'u8', count = {} }}]",
                                   bytes));
        };
    }
    return sweeps;
}

// One sweep at one number of workers. Other load only ever slows a run, so each point keeps its best.
class SweptCurve {
public:
    SweptCurve(const Sweep &sweep, int workers) : sweep_(sweep), workers_(workers)
    {
        std::filesystem::copy(test::source_folder() / "tests/bench/graphs/sweep", folder_.path());
        costs_.fill(unmeasured);
        for (std::size_t point = 0; point < swept_sizes.size(); ++point)
            measure(point);
        for (int round = 1; round < effort().rounds; ++round)
            for (std::size_t point = 1; point < swept_sizes.size(); ++point)
                if (excess_at(point) > jump_factor)
                    measure(costs_[point] > costs_[point - 1] ? point : point - 1);
    }

    void report() const
    {
        fmt::print("  {:<10}", fmt::format("{} worker{}", workers_, workers_ == 1 ? "" : "s"));
        for (const double cost : costs_)
            fmt::print("{:>8}", three_digits(cost));
        fmt::print("\n");
        for (std::size_t point = 1; point < swept_sizes.size(); ++point)
            if (excess_at(point) > jump_factor)
                fmt::print("    It jumps from {} to {}.\n", swept_sizes[point - 1], swept_sizes[point]);
    }

    double worst_excess() const
    {
        double worst = 1;
        for (std::size_t point = 1; point < swept_sizes.size(); ++point)
            worst = std::max(worst, excess_at(point));
        return worst;
    }

private:
    static constexpr double unmeasured = 1e18;

    double excess_at(std::size_t point) const
    {
        const double growth = static_cast<double>(swept_sizes[point]) / swept_sizes[point - 1];
        const double rise = costs_[point] / costs_[point - 1];
        return sweep_.may_rise ? std::max(rise / growth, 1 / rise) : std::max(rise, 1 / rise / growth);
    }

    // A run is long enough to hide its start, and has many frames, windows or laps of any size.
    void measure(std::size_t point)
    {
        const std::uint64_t size = swept_sizes[point], units = sweep_.is_per_byte ? size : 1;
        const double wanted = effort().is_quick ? 0.03 : 0.1;
        const auto file = folder_.write("sweep.danbi", sweep_.graph(size));
        double guess = costs_[point] < unmeasured ? costs_[point] : point > 0 ? costs_[point - 1] : 1000;
        for (;;) {
            const auto items = std::max(static_cast<std::uint64_t>(wanted * 1e9 / guess) / units,
                                        sweep_.is_per_byte ? 1 : 16 * size);
            const Timed run = timed_graph(
                danbi_run(file, workers_, {fmt::format("items={}", items), fmt::format("size={}", size)}));
            const auto sink = std::ranges::find(run.stats.queues, "sink.in", &launch::QueueStats::to);
            check(sink->popped <= items + size && sink->popped + 3 * size >= items,
                  "items were lost or made up");
            guess = run.seconds * 1e9 / static_cast<double>(sink->popped * units);
            costs_[point] = std::min(costs_[point], guess);
            if (run.seconds > wanted / 3)
                return;
        }
    }

    const Sweep &sweep_;
    const int workers_;
    const test::TempFolder folder_;
    std::array<double, swept_sizes.size()> costs_{}; // in ns
};

} // namespace

void sweep_for_cliffs(const char *name)
{
    for (const Sweep &sweep : all_sweeps()) {
        if (sweep.name != name)
            continue;
        fmt::print("\n{}, in ns {}\n  {:<10}", sweep.title, sweep.is_per_byte ? "a byte" : "an item", "");
        for (const std::uint64_t size : swept_sizes)
            fmt::print("{:>8}", size);
        fmt::print("\n");
        double worst = 1;
        for (const int workers : {1, 2}) {
            const SweptCurve curve(sweep, workers);
            curve.report();
            worst = std::max(worst, curve.worst_excess());
        }
        goal("Worst step, " + sweep.title, worst, at_most(jump_factor, "x"));
    }
}

} // namespace danbi::bench
