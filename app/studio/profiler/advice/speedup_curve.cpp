#include "app/studio/profiler/advice/speedup_curve.h"

#include "app/services/advice/simulation.h"
#include "app/studio/canvas/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <cmath>

namespace danbi::studio {
namespace {

const double doublings_across = std::log2(advice::most_workers);

} // namespace

SpeedupCurve::SpeedupCurve()
{
    setAccessibleName(tr("Predicted speedup"));
    setToolTip(tr("Click to choose a number of workers"));
    setMinimumWidth(200);
}

void SpeedupCurve::set_lines(Lines lines)
{
    lines_ = std::move(lines);
    update();
}

QRectF SpeedupCurve::plot_area() const
{
    return QRectF(rect()).adjusted(38, 22, -14, -20);
}

double SpeedupCurve::doublings_up() const
{
    double highest = 2;
    for (const QPointF point : lines_.simulated + lines_.modelled + lines_.before)
        highest = std::max(highest, point.y());
    return std::ceil(std::log2(highest) - 0.01);
}

QPointF SpeedupCurve::position_of(QPointF point) const
{
    const QRectF area = plot_area();
    return {area.left() + area.width() * std::log2(point.x()) / doublings_across,
            area.bottom() - area.height() * std::log2(std::max(point.y(), 0.9)) / doublings_up()};
}

void SpeedupCurve::paint_axes(QPainter &painter) const
{
    const Theme &theme = Theme::current();
    const QRectF area = plot_area();
    for (int workers = 1; workers <= advice::most_workers; workers *= 2) {
        const double x = position_of({double(workers), 1}).x();
        painter.setPen(theme.muted_text);
        painter.drawText(QRectF(x - 20, area.bottom() + 2, 40, 18), Qt::AlignCenter,
                         QString::number(workers));
    }
    const int stride = int(std::ceil(doublings_up() * fontMetrics().height() / std::max(area.height(), 1.0)));
    for (int doubling = 0; doubling <= doublings_up(); doubling += std::max(stride, 1)) {
        const double y = position_of({1, std::exp2(doubling)}).y();
        painter.setPen(theme.border);
        painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y));
        painter.setPen(theme.muted_text);
        painter.drawText(QRectF(0, y - 9, area.left() - 5, 18), Qt::AlignRight | Qt::AlignVCenter,
                         QString("%1×").arg(std::exp2(doubling)));
    }
}

void SpeedupCurve::paintEvent(QPaintEvent *)
{
    if (lines_.simulated.isEmpty())
        return;
    const Theme &theme = Theme::current();
    QPainter painter(this);
    paint_axes(painter);
    painter.setRenderHint(QPainter::Antialiasing);
    double legend_x = 2;
    const auto draw = [&](const Points &points, const QPen &pen, const QString &name) {
        if (points.isEmpty())
            return;
        QPolygonF line;
        for (const QPointF point : points)
            line << position_of(point);
        painter.setPen(pen);
        painter.drawPolyline(line);
        painter.drawLine(QPointF(legend_x, 9), QPointF(legend_x + 16, 9));
        painter.setPen(theme.muted_text);
        painter.drawText(QPointF(legend_x + 20, 13), name);
        legend_x += fontMetrics().horizontalAdvance(name) + 32;
    };
    draw(lines_.simulated, QPen(theme.accent, 2), tr("Simulation"));
    draw(lines_.modelled, QPen(theme.feedback, 1.5, Qt::DashLine), tr("Model"));
    draw(lines_.before, QPen(theme.muted_text, 1.5, Qt::DotLine), tr("Before"));
    painter.setPen(QPen(theme.window, 1.5));
    painter.setBrush(theme.accent);
    painter.drawEllipse(position_of(lines_.marked), 5, 5);
}

void SpeedupCurve::mousePressEvent(QMouseEvent *event)
{
    const double across = (event->position().x() - plot_area().left()) / plot_area().width();
    emit workers_chosen(qRound(std::exp2(doublings_across * std::clamp(across, 0.0, 1.0))));
}

} // namespace danbi::studio
