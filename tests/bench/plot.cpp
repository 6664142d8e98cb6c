// Every goal as a bar from its target to its figure, on one logarithmic axis.
#include "tests/bench/goals.h"
#include "tests/bench/svg.h"

#include <algorithm>
#include <cmath>

namespace danbi::bench {
namespace {

constexpr int width = 1000, top = 62, row_height = 20;
constexpr int what_x = 104, figure_x = 566, target_x = 576;
constexpr double least_margin = 0.25, most_margin = 8; // longer bars end in a point
constexpr double axis_x = 700, doubling = 56;

double x_of(double margin)
{
    return axis_x + doubling * std::log2(std::clamp(margin, least_margin, most_margin) / least_margin);
}

std::string bar(const Goal &goal, int y)
{
    const double margin = goal.margin(), start = x_of(1);
    const double end = margin >= 1 ? std::max(x_of(margin), start + 2) : std::min(x_of(margin), start - 2);
    const int point = margin > most_margin ? 6 : margin < least_margin ? -6 : 0;
    return fmt::format("<path d=\"M{0:.1f} {2}H{1:.1f}l{3} 6l{4} 6H{0:.1f}z\" fill=\"{5}\"/>\n", start, end,
                       y + 4, point, -point, margin >= 1 ? "#2b7bba" : "#d95f02");
}

std::string axis(int bottom)
{
    std::string text = label(x_of(1), 24, "Worse or better than the target", R"(text-anchor="middle")");
    for (int power = -2; power <= 3; ++power) {
        const double x = x_of(std::exp2(power));
        text += fmt::format("<path d=\"M{:.0f} {}V{}\" stroke=\"{}\"/>\n", x, top - 6, bottom,
                            power == 0 ? "#333" : "#ddd");
        text += label(x, top - 12, power == 0 ? "target" : fmt::format("{}x", 1 << std::abs(power)),
                      R"(text-anchor="middle" fill="#666")");
    }
    return text;
}

} // namespace

std::string svg_plot(const std::vector<Goal> &goals)
{
    const int bottom = top + row_height * static_cast<int>(goals.size());
    std::string text = label(figure_x, top - 12, "Figure", R"(text-anchor="end" fill="#666")");
    text += label(target_x, top - 12, "Target", R"(fill="#666")") + axis(bottom);
    int y = top;
    std::string benchmark;
    for (const Goal &goal : goals) {
        if (goal.benchmark != benchmark) {
            benchmark = goal.benchmark;
            text += fmt::format("<path d=\"M12 {}H{}\" stroke=\"#eee\"/>\n", y, width - 12);
            text += label(12, y + 14, benchmark, R"(font-weight="bold")");
        }
        text += label(what_x, y + 14, goal.what);
        text += label(figure_x, y + 14, goal.figure_text(), R"(text-anchor="end" font-weight="bold")");
        text += label(target_x, y + 14, goal.target_text(), R"(fill="#666")") + bar(goal, y);
        y += row_height;
    }
    return svg(width, bottom + 12, text);
}

} // namespace danbi::bench
