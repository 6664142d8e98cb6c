// Written as text, so that opening it is timed as it is for a user's file.
#include "tests/bench/editor/large_graph.h"

#include "graphs/model/graph.h"

#include <cmath>
#include <sstream>

namespace danbi::bench {
namespace {

constexpr int rows = 40, columns = 25;
constexpr int loop_start = 5, loop_end = 9, skip_start = 14, skip_end = 17;

void write_kernel(std::ostream &out, int number)
{
    const int column = number % columns;
    out << "[[kernel]]\nname = \"k" << number << "\"\nparallel = " << (column % 2 ? "true" : "false") << '\n';
    if (column > 0)
        out << R"(inputs = [{ name = "in", type = "f32", pop = 1 })"
            << (column == loop_start || column == skip_end ? R"(, { name = "side", type = "f32", pop = 1 }])"
                                                           : "]")
            << '\n';
    if (column < columns - 1)
        out << R"(outputs = [{ name = "out", type = "f32", push = 1 }])" << '\n';
    out << "params = { gain = \"$gain\" }\n" << (number == 1 ? "buffers = { taps = \"taps\" }\n" : "");
}

void write_queues(std::ostream &out, int first)
{
    const auto queue = [&](int from, int to, const char *port) {
        out << "[[queue]]\nfrom = \"k" << first + from << ".out\"\nto = \"k" << first + to << '.' << port
            << "\"\n";
    };
    for (int column = 1; column < columns; ++column)
        queue(column - 1, column, "in");
    queue(skip_start, skip_end, "side");
    queue(loop_end, loop_start, "side");
    out << "feedback = true\ninitial = [0]\n";
}

} // namespace

std::string large_graph_text(bool with_layout, int buffer_values)
{
    std::ostringstream out;
    out << "format = 2\n[params]\ngain = 1.5\n[[buffer]]\nname = \"taps\"\ntype = \"f32\"\nvalues = [";
    for (int i = 0; i < buffer_values; ++i)
        out << i % 1000 << ".5,";
    out << "]\n";
    for (int number = 0; number < rows * columns; ++number)
        write_kernel(out, number);
    for (int row = 0; row < rows; ++row)
        write_queues(out, row * columns);
    if (!with_layout)
        return out.str();
    // Every other card stands a little lower, so that the queues are curves.
    out << "[layout]\n\"buffer.taps\" = [0, -100]\n";
    for (int number = 0; number < rows * columns; ++number)
        out << 'k' << number << " = [" << number % columns * 290 << ", "
            << number / columns * 240 + number % 2 * 30 << "]\n";
    return out.str();
}

launch::RunStats sample_of(const graphs::Graph &graph, int tick)
{
    launch::RunStats stats{.workers = 8, .seconds = tick / 20.0};
    // The integral of a share that swings between 0 and 1.
    const auto swing = [&](std::size_t phase) {
        return (stats.seconds + std::sin(stats.seconds + double(phase)) - std::sin(double(phase))) / 2;
    };
    for (const graphs::Kernel &kernel : graph.kernels) {
        const double busy = swing(stats.kernels.size()), rest = stats.seconds - busy;
        stats.kernels.push_back({.name = kernel.name,
                                 .parallel = kernel.parallel,
                                 .firings = 1000U * tick,
                                 .work_seconds = busy / 60,
                                 .active_seconds = busy,
                                 .empty_seconds = rest / 4,
                                 .full_seconds = rest / 2,
                                 .ticket_seconds = rest / 4});
    }
    for (const graphs::Queue &queue : graph.queues) {
        const double filled = swing(stats.queues.size());
        stats.queues.push_back({.from = queue.from.text(),
                                .to = queue.to.text(),
                                .item_size = 4,
                                .capacity = 4096,
                                .pushed = std::uint64_t(filled * 5e7),
                                .fill_seconds = filled});
    }
    return stats;
}

} // namespace danbi::bench
