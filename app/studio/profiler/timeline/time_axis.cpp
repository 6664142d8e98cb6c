// Steps of 1, 2 or 5 times a power of ten, as close as the labels allow.
#include "app/studio/profiler/timeline/time_axis.h"

#include "app/studio/canvas/scene/brush.h"
#include "app/studio/profiler/model/profile.h"

namespace danbi::studio {
namespace {

Nanos step_of(const TimeAxis &axis, const QFont &font)
{
    constexpr double label_gap = 44;
    for (Nanos power = 1;; power *= 10)
        for (const Nanos step : {power, 2 * power, 5 * power})
            if (step >= axis.span.length() ||
                double(step) * axis.pixels_per_nano() >=
                    text_width(format_moment(axis.span.to, step), font) + label_gap)
                return step;
}

} // namespace

void TimeAxis::paint(QPainter &painter, double top) const
{
    if (span.length() <= 0)
        return;
    const Theme &theme = Theme::current();
    const Nanos step = step_of(*this, theme.label_font);
    painter.setFont(theme.label_font);
    painter.setPen(theme.muted_text);
    for (Nanos time = (span.from + step - 1) / step * step; time <= span.to; time += step) {
        const double x = std::floor(x_of(time));
        const QString label = time == 0 ? "0" : format_moment(time, step);
        painter.fillRect(QRectF(x, top, 1, 8), theme.card_border);
        if (x + 4 + text_width(label, theme.label_font) <= left + width)
            painter.drawText(QPointF(x + 4, top + 14), label);
    }
}

} // namespace danbi::studio
