// Work is solid, an empty input hollow, a full output striped, and a ticket wait thin.
#include "app/studio/canvas/scene/time_bar.h"

#include "app/studio/canvas/live/units.h"
#include "app/studio/canvas/scene/brush.h"
#include "app/studio/canvas/scene/card_item.h"

#include <QVarLengthArray>

#include <array>

namespace danbi::studio {
namespace {

struct ShareOfTime {
    TimeShare kind;
    double KernelFigures::*part;
    const char *word;
};

constexpr std::array<ShareOfTime, 5> shares_of_time{
    {{TimeShare::working, &KernelFigures::working, "work"},
     {TimeShare::input_empty, &KernelFigures::input_empty, "empty"},
     {TimeShare::output_full, &KernelFigures::output_full, "full"},
     {TimeShare::ticket_wait, &KernelFigures::ticket_wait, "ticket"},
     {TimeShare::ready, &KernelFigures::worker_wait, "ready"}}};

// Time spent waiting for a worker is no fault of the kernel's, and is left as the bar's empty end.
void paint_shares(Brush &brush, const QRectF &bar, const KernelFigures &figures, const QColor &ground)
{
    paint_time_share(brush, bar, TimeShare::ready, ground);
    QRectF part = bar;
    for (const ShareOfTime &share : shares_of_time) {
        part.setWidth(figures.*share.part * bar.width());
        if (part.width() >= 1.5 && share.kind != TimeShare::ready)
            paint_time_share(brush, part.adjusted(0, 0, -1, 0), share.kind, ground);
        part.moveLeft(part.right());
    }
}

void paint_stripes(Brush &brush, const QRectF &rect, const QColor &ground)
{
    const double pixel = std::max(1.0, 1 / brush.scale), pitch = 5 * pixel;
    QVarLengthArray<QRectF, 32> gaps;
    for (int i = 1; i * pitch < rect.width(); ++i)
        gaps.append({rect.left() + i * pitch - pixel, rect.top(), pixel, rect.height()});
    brush.painter.setPen(Qt::NoPen);
    brush.painter.setBrush(ground);
    brush.painter.drawRects(gaps.data(), static_cast<int>(gaps.size()));
}

} // namespace

void paint_time_share(Brush &brush, const QRectF &rect, TimeShare share, const QColor &ground)
{
    const Theme &theme = brush.theme;
    QPainter &painter = brush.painter;
    const double rim = std::max(1.2, 1 / brush.scale);
    // Bars are small and many, and sharp edges cost less than smooth ones.
    painter.setRenderHint(QPainter::Antialiasing, false);
    switch (share) {
    case TimeShare::working:
        painter.fillRect(rect, theme.working);
        break;
    case TimeShare::input_empty:
        painter.fillRect(rect, mix(theme.input_empty, theme.text, 0.15));
        if (std::min(rect.width(), rect.height()) > 2 * rim)
            painter.fillRect(rect.adjusted(rim, rim, -rim, -rim), ground);
        break;
    case TimeShare::output_full:
        painter.fillRect(rect, theme.output_full);
        paint_stripes(brush, rect, ground);
        break;
    case TimeShare::ticket_wait:
        painter.fillRect(rect.adjusted(0, rect.height() / 4, 0, -rect.height() / 4), theme.ticket);
        break;
    case TimeShare::ready:
        painter.fillRect(rect, mix(ground, theme.text, 0.1));
        break;
    }
    painter.setRenderHint(QPainter::Antialiasing);
}

// In a comparison there are two bars, the earlier run's above.
void paint_time_bar(Brush &brush, QRectF rect, const CardOverlay &overlay, const QColor &ground)
{
    if (overlay.baseline) {
        const double height = rect.height();
        paint_shares(brush, rect.adjusted(0, -height / 4, 0, -0.75 * height), *overlay.baseline, ground);
        rect.adjust(0, height / 2, 0, height / 4);
    }
    paint_shares(brush, rect, overlay.figures, ground);
}

QString largest_share_text(const KernelFigures &figures)
{
    const ShareOfTime largest =
        std::ranges::max(shares_of_time, {}, [&](const ShareOfTime &share) { return figures.*share.part; });
    const double part = figures.*largest.part;
    if (part <= 0)
        return {};
    // A third digit would crowd out the load, and the bar shows as much.
    return part < 0.995 ? largest.word + (' ' + format_percent(part)) : QString(largest.word);
}

} // namespace danbi::studio
