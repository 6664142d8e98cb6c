#include "tests/bench/curves.h"

#include "tests/bench/svg.h"

namespace danbi::bench {
namespace {

constexpr int panel_width = 250, left_margin = 36, top_margin = 56, unit = 5, most = curve_workers.back();
constexpr int bottom = top_margin + unit * most;
constexpr std::array colours{"#1b9e77", "#d95f02", "#7570b3", "#e7298a", "#66a61e", "#c99700", "#2b7bba"};

std::string drawn(const Panel &panel, int left)
{
    std::string text = label(left, top_margin - 10, panel.scheduler, R"(font-weight="bold")");
    for (int tick = 0; tick <= most; tick += 10) {
        const int x = left + unit * tick, y = bottom - unit * tick;
        text += fmt::format("<path d=\"M{} {}h{}M{} {}V{}\" stroke=\"#ddd\"/>\n", left, y, unit * most, x,
                            top_margin, bottom);
        text += label(left - 5, y + 4, fmt::format("{}x", tick), R"(text-anchor="end" fill="#666")");
        text += label(x, bottom + 16, std::to_string(tick), R"(text-anchor="middle" fill="#666")");
    }
    for (std::size_t i = 0; i < panel.curves.size(); ++i) {
        std::string points;
        for (std::size_t point = 0; point < curve_workers.size(); ++point)
            points += fmt::format("{},{:.1f} ", left + unit * curve_workers[point],
                                  bottom - unit * panel.curves[i].speedups[point]);
        text += fmt::format("<polyline points=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"1.6\"/>\n",
                            points, colours[i % colours.size()]);
    }
    return text;
}

} // namespace

std::vector<Panel> &panels()
{
    static std::vector<Panel> simulated;
    return simulated;
}

std::string svg_curves(const std::vector<Panel> &panels)
{
    std::string text =
        label(left_margin, 20, "Predicted by simulation, not measured: speedup against workers");
    int left = left_margin;
    for (const Panel &panel : panels) {
        text += drawn(panel, left);
        left += panel_width;
    }
    for (std::size_t i = 0; !panels.empty() && i < panels[0].curves.size(); ++i)
        text += label(left_margin + 90.0 * static_cast<double>(i), bottom + 42, panels[0].curves[i].program,
                      fmt::format(R"(font-weight="bold" fill="{}")", colours[i % colours.size()]));
    return svg(left - left_margin, bottom + 56, text);
}

} // namespace danbi::bench
