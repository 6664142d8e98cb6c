// Asks `dot` for positions. It sees only numbers, never the user's text.
#include "graphs/layout/boxes.h"
#include "graphs/layout/filter.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <charconv>

namespace danbi::graphs {

namespace {

constexpr double points_per_inch = 72;

std::string request_for(const Boxes &boxes, const LayoutOptions &options)
{
    std::string text = fmt::format("digraph {{\nrankdir=LR; splines=none; ranksep={:f}; nodesep={:f};\n"
                                   "node [shape=box, fixedsize=true, label=\"\"];\n",
                                   options.column_gap / points_per_inch, options.row_gap / points_per_inch);
    for (std::size_t i = 0; i < boxes.sizes.size(); ++i)
        text += fmt::format("{} [width={:f}, height={:f}];\n", i, boxes.sizes[i].width / points_per_inch,
                            boxes.sizes[i].height / points_per_inch);
    for (const Digraph::Arc &arrow : boxes.arrows)
        text += fmt::format("{} -> {};\n", arrow.from, arrow.to);
    return text + "}\n";
}

// "x,y"
std::optional<Point> parse_point(const std::string &text)
{
    Point point;
    const char *end = text.data() + text.size();
    const auto first = std::from_chars(text.data(), end, point.x);
    if (first.ec != std::errc() || first.ptr == end ||
        std::from_chars(first.ptr + 1, end, point.y).ec != std::errc())
        return {};
    return point;
}

// Graphviz gives centres, with y upwards.
std::optional<std::vector<Point>> corners_in(const nlohmann::json &answer, const Boxes &boxes)
{
    std::vector<Point> corners;
    for (std::size_t i = 0; i < boxes.sizes.size(); ++i) {
        const auto centre = parse_point(answer.at("objects").at(i).at("pos").get<std::string>());
        if (!centre)
            return {};
        corners.push_back({centre->x - boxes.sizes[i].width / 2, -centre->y - boxes.sizes[i].height / 2});
    }
    return corners;
}

} // namespace

std::optional<std::vector<Point>> place_with_graphviz(const Boxes &boxes, const LayoutOptions &options)
{
    const auto answer = run_filter({options.dot, "-Tjson0"}, request_for(boxes, options), options.time_limit);
    try {
        return answer ? corners_in(nlohmann::json::parse(*answer), boxes) : std::nullopt;
    } catch (const nlohmann::json::exception &) {
        return {};
    }
}

} // namespace danbi::graphs
