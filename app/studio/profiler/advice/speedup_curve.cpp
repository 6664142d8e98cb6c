// Both axes count doublings, and are labelled with what those come to.
#include "app/studio/profiler/advice/speedup_curve.h"

#include "app/services/advice/simulation.h"

#include <cmath>

namespace danbi::studio {
namespace {

QString speedup_text(double speedup)
{
    return QString::number(rounded_to(speedup, 0.1)) + "×";
}

} // namespace

SpeedupCurve::SpeedupCurve()
{
    setAccessibleName(tr("Predicted speedup"));
    setToolTip(tr("Click to choose a number of workers"));
    setMinimumWidth(200);
    connect(this, &Plot::picked, this,
            [this](double doublings) { emit workers_chosen(qRound(std::exp2(doublings))); });
    set_lines({});
}

void SpeedupCurve::set_lines(const Lines &lines)
{
    Chart chart{.x = {.title = tr("workers"),
                      .is_whole = true,
                      .spell = [](double doublings,
                                  double) { return QString::number(qRound(std::exp2(doublings))); }},
                .y = {.is_whole = true,
                      .spell = [](double doublings, double) { return speedup_text(std::exp2(doublings)); }},
                .x_range = Interval{0, std::log2(advice::most_workers)},
                .is_pickable = true};
    Interval used{0, 1};
    const auto add = [&](const Points &points, const QString &name, Qt::PenStyle dash) {
        if (points.isEmpty())
            return;
        Trace &trace = chart.traces.emplace_back(Trace{.name = name, .dash = dash});
        for (const QPointF point : points) {
            trace.xs.push_back(std::log2(point.x()));
            trace.values.push_back(std::log2(point.y()));
        }
        used = used.with(finite_span(trace.values));
    };
    add(lines.simulated, tr("Simulation"), Qt::SolidLine);
    add(lines.modelled, tr("Model"), Qt::DashLine);
    add(lines.before, tr("Before"), Qt::DotLine);
    chart.y_range = {used.low, std::ceil(used.high - 0.01) + 0.2};
    if (!lines.simulated.isEmpty())
        chart.marker = {std::log2(lines.marked.x()), speedup_text(lines.marked.y())};
    present(std::move(chart));
}

} // namespace danbi::studio
