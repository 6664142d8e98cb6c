#include "tests/bench/curves.h"

#include "tests/bench/svg.h"

namespace danbi::bench {
namespace {

constexpr int panel_width = 250, left_margin = 36, top_margin = 56, side = 200;
constexpr int bottom = top_margin + side, figure_height = bottom + 56;
constexpr std::array colours{"#1b9e77", "#d95f02", "#7570b3", "#e7298a", "#66a61e", "#c99700", "#2b7bba"};

// Returns 1, 2, 5, 10 and so on: the first that divides an axis into at most five parts.
int tick_step(int most)
{
    for (int decade = 1;; decade *= 10)
        for (const int step : {decade, 2 * decade, 5 * decade})
            if (5 * step >= most)
                return step;
}

std::string drawn(const Panel &panel, const std::vector<int> &workers, int left)
{
    const int most = workers.back();
    const double unit = static_cast<double>(side) / most;
    std::string text = label(left, top_margin - 10, panel.scheduler, R"(font-weight="bold")");
    for (int tick = 0; tick <= most; tick += tick_step(most)) {
        const int x = left + side * tick / most, y = bottom - side * tick / most;
        text += fmt::format("<path d=\"M{} {}h{}M{} {}V{}\" stroke=\"#ddd\"/>\n", left, y, side, x,
                            top_margin, bottom);
        text += label(left - 5, y + 4, fmt::format("{}x", tick), R"(text-anchor="end" fill="#666")");
        text += label(x, bottom + 16, std::to_string(tick), R"(text-anchor="middle" fill="#666")");
    }
    text += fmt::format("<path d=\"M{} {}l{} -{}\" stroke=\"#999\" stroke-dasharray=\"3\"/>\n", left, bottom,
                        side, side);
    for (std::size_t i = 0; i < panel.curves.size(); ++i) {
        std::string points;
        for (std::size_t point = 0; point < workers.size(); ++point)
            points += fmt::format("{:.1f},{:.1f} ", left + unit * workers[point],
                                  bottom - unit * panel.curves[i].speedups[point]);
        text += fmt::format("<polyline points=\"{}\" fill=\"none\" stroke=\"{}\" stroke-width=\"1.6\"/>\n",
                            points, colours[i % colours.size()]);
    }
    return text;
}

std::string drawn(const Figure &figure)
{
    std::string text = label(left_margin, 20, figure.title + ": speedup against workers");
    int left = left_margin;
    for (const Panel &panel : figure.panels) {
        text += drawn(panel, figure.workers, left);
        left += panel_width;
    }
    const std::vector<Panel::Curve> &curves = figure.panels[0].curves;
    for (std::size_t i = 0; i < curves.size(); ++i)
        text += label(left_margin + 90.0 * static_cast<double>(i), bottom + 42, curves[i].program,
                      fmt::format(R"(font-weight="bold" fill="{}")", colours[i % colours.size()]));
    return text;
}

} // namespace

double Figure::print_last_points() const
{
    fmt::print("\n{}: speedup at {} workers\n  {:<12}", title, workers.back(), "");
    for (const Panel &panel : panels)
        fmt::print("{:>9}", panel.scheduler);
    std::vector<double> means(panels.size());
    const std::size_t programs = panels[0].curves.size();
    for (std::size_t program = 0; program < programs; ++program) {
        fmt::print("\n  {:<12}", panels[0].curves[program].program);
        for (std::size_t i = 0; i < panels.size(); ++i) {
            const double speedup = panels[i].curves[program].speedups.back();
            means[i] += speedup / static_cast<double>(programs);
            fmt::print("{:>9.2f}", speedup);
        }
    }
    fmt::print("\n  {:<12}", "Mean");
    for (const double mean : means)
        fmt::print("{:>9.2f}", mean);
    fmt::print("\n");
    return means.back();
}

std::vector<Figure> &figures()
{
    static std::vector<Figure> made;
    return made;
}

std::string svg_curves(const std::vector<Figure> &figures)
{
    std::string text;
    int height = 0;
    for (const Figure &figure : figures) {
        text += fmt::format("<g transform=\"translate(0 {})\">\n{}</g>\n", height, drawn(figure));
        height += figure_height;
    }
    return svg(static_cast<int>(Figure().panels.size()) * panel_width, height, text);
}

} // namespace danbi::bench
