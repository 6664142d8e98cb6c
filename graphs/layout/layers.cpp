// A plain layout in near-linear time: columns by the longest path, each box level with those that feed it.
#include "graphs/layout/boxes.h"

#include <algorithm>
#include <limits>

namespace danbi::graphs {

namespace {

using Columns = std::vector<std::vector<std::size_t>>;

Columns columns_of(const Digraph &graph, const Digraph &backward)
{
    const std::vector<std::size_t> order = graph.forward_order();
    std::vector<std::size_t> column(graph.node_count());
    std::vector<bool> is_done(graph.node_count());
    for (const std::size_t box : order) {
        is_done[box] = true;
        for (const std::size_t arc : graph.arcs_from(box))
            if (const std::size_t next = graph.arcs()[arc].to; !is_done[next])
                column[next] = std::max(column[next], column[box] + 1);
    }

    Columns columns;
    for (std::size_t box = 0; box < column.size(); ++box) {
        // A source moves up to its nearest reader.
        if (backward.arcs_from(box).empty() && !graph.arcs_from(box).empty()) {
            column[box] = column.size();
            for (const std::size_t arc : graph.arcs_from(box))
                column[box] = std::min(column[box], column[graph.arcs()[arc].to] - 1);
        }
        columns.resize(std::max(columns.size(), column[box] + 1));
        columns[column[box]].push_back(box);
    }
    return columns;
}

} // namespace

std::vector<Point> place_in_layers(const Boxes &boxes, const LayoutOptions &options)
{
    const Digraph graph(boxes.sizes.size(), boxes.arrows);
    const Digraph backward = graph.reversed();
    constexpr double unplaced = std::numeric_limits<double>::infinity();
    std::vector<Point> corners(boxes.sizes.size(), {0, unplaced});

    // The mean height of the boxes that feed this one, or else below all the others.
    const auto wish_of = [&](std::size_t box) {
        double sum = 0, count = 0;
        for (const std::size_t arc : backward.arcs_from(box)) {
            if (const double y = corners[backward.arcs()[arc].to].y; y != unplaced) {
                sum += y;
                ++count;
            }
        }
        return count > 0 ? sum / count : unplaced;
    };

    double x = 0;
    for (const std::vector<std::size_t> &column : columns_of(graph, backward)) {
        std::vector<std::pair<double, std::size_t>> wishes;
        wishes.reserve(column.size());
        for (const std::size_t box : column)
            wishes.emplace_back(wish_of(box), box);
        std::ranges::sort(wishes);

        double free_from = 0, width = 0;
        for (const auto &[wish, box] : wishes) {
            corners[box] = {x, wish == unplaced ? free_from : std::max(wish, free_from)};
            free_from = corners[box].y + boxes.sizes[box].height + options.row_gap;
            width = std::max(width, boxes.sizes[box].width);
        }
        x += width + options.column_gap;
    }
    return corners;
}

} // namespace danbi::graphs
