// Paints the plot between a line for empty and a line for full.
#include "app/studio/panels/widgets/sparkline.h"

#include "app/studio/canvas/theme.h"

#include <QPainter>

namespace danbi::studio {

Sparkline::Sparkline()
{
    setFixedHeight(56);
    setAccessibleName(tr("Fill over time"));
}

void Sparkline::set_values(std::vector<float> values)
{
    values_ = std::move(values);
    update();
}

void Sparkline::paintEvent(QPaintEvent *)
{
    const Theme &theme = Theme::current();
    const QRectF area = QRectF(rect()).adjusted(1, 1.5, -1, -1.5);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme.border);
    painter.drawLine(area.bottomLeft(), area.bottomRight());
    painter.setPen(QPen(theme.border, 1, Qt::DashLine));
    painter.drawLine(area.topLeft(), area.topRight());
    if (values_.size() < 2)
        return;

    QPolygonF line;
    const qreal step = area.width() / static_cast<qreal>(values_.size() - 1);
    for (const float value : values_)
        line << QPointF(area.left() + step * line.size(),
                        area.bottom() - std::clamp(value, 0.0F, 1.0F) * area.height());
    painter.setPen(Qt::NoPen);
    painter.setBrush(with_alpha(theme.output_full, 0.12));
    painter.drawPolygon(QPolygonF(line) << area.bottomRight() << area.bottomLeft());
    painter.setPen(QPen(theme.output_full, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(line);
}

} // namespace danbi::studio
