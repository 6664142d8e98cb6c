#include "app/studio/panels/plot/drawing.h"

#include "app/studio/canvas/theme.h"

#include <QPaintEngine>
#include <QPainter>

#include <array>
#include <cmath>

namespace danbi::studio {
namespace {

constexpr double least_dot_distance = 9;
constexpr double dot_radius = 1.8;

void finish_line(QPainter &painter, QPolygonF &line)
{
    if (line.size() == 1)
        painter.drawEllipse(line[0], dot_radius, dot_radius);
    else
        painter.drawPolyline(line);
    line.clear();
}

void draw_line(QPainter &painter, const PlotArea &area, const Trace &trace)
{
    const auto [first, end] = indices_in(trace, area.x);
    const double distance = trace.xs.empty() ? trace.step / area.x_per_pixel() : 1;
    const auto per_column =
        static_cast<std::size_t>(std::clamp(1 / distance / painter.device()->devicePixelRatio(), 1.0, 1e9));
    QPolygonF line;
    for (std::size_t i = first; i < end; i += per_column) {
        // The extremes of each column, so that no spike is lost. A value that is not finite leaves a gap.
        const Interval span = finite_span(std::span(trace.values).subspan(i, std::min(per_column, end - i)));
        if (span.is_empty()) {
            finish_line(painter, line);
            continue;
        }
        const QPointF low = area.point_of(trace.x(i), span.low), high = area.point_of(trace.x(i), span.high);
        const bool comes_from_above = !line.isEmpty() && line.back().y() < (low.y() + high.y()) / 2;
        line << (comes_from_above ? high : low);
        if (per_column > 1)
            line << (comes_from_above ? low : high);
        if (distance >= least_dot_distance)
            painter.drawEllipse(low, dot_radius, dot_radius);
    }
    finish_line(painter, line);
}

void draw_area(QPainter &painter, const PlotArea &area, const Trace &trace, double fill)
{
    if (trace.values.empty())
        return;
    QPolygonF line;
    for (std::size_t i = 0; i < trace.values.size(); ++i)
        line << area.point_of(trace.x(i), trace.values[i]);
    const QPen pen = painter.pen();
    const double base = area.point_of(area.x.low, 0).y();
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(Qt::NoPen);
    painter.setBrush(with_alpha(pen.color(), fill));
    painter.drawPolygon(QPolygonF(line) << QPointF(line.back().x(), base) << QPointF(line.front().x(), base));
    painter.setPen(pen);
    painter.drawPolyline(line);
}

void draw_bars(QPainter &painter, const PlotArea &area, const Trace &trace, double fill)
{
    painter.setRenderHint(QPainter::Antialiasing, false);
    const QColor colour = with_alpha(painter.pen().color(), fill);
    const auto [first, end] = indices_in(trace, area.x);
    for (std::size_t i = first; i < end; ++i) {
        if (trace.values[i] == 0)
            continue;
        QRectF bar(area.point_of(trace.x(i), trace.values[i]), area.point_of(trace.x(i + 1), 0));
        bar.adjust(0, bar.height() < 1 ? -1 : 0, bar.width() > 4 ? -1 : 0, 0);
        painter.fillRect(bar, colour);
        painter.drawLine(bar.topLeft(), bar.topRight() - QPointF(1, 0));
    }
}

// Each line is drawn by itself, so that faint ones add up where they cross.
void draw_path(QPainter &painter, const PlotArea &area, const Trace &trace)
{
    QPolygonF line;
    for (std::size_t i = 0; i < trace.values.size(); ++i)
        if (std::isfinite(trace.x(i)) && std::isfinite(trace.values[i]))
            line << area.point_of(trace.x(i), trace.values[i]);
        else
            finish_line(painter, line);
    finish_line(painter, line);
}

QImage dot_of(const QColor &colour, double scale)
{
    const int side = static_cast<int>(std::ceil(2 * dot_radius * scale)) + 1;
    QImage dot(side, side, QImage::Format_ARGB32_Premultiplied);
    dot.fill(Qt::transparent);
    QPainter painter(&dot);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawEllipse(QRectF(dot.rect()).center(), dot_radius * scale, dot_radius * scale);
    painter.end();
    dot.setDevicePixelRatio(scale);
    return dot;
}

// A pixel is all but opaque after a few dots, so later ones there are left out. On a screen, copying a
// picture of a dot is many times faster than filling a circle.
void draw_dots(QPainter &painter, const PlotArea &area, const Trace &trace)
{
    constexpr std::uint8_t most_in_a_pixel = 3;
    const QColor colour = with_alpha(painter.pen().color(), trace.values.size() > 8192 ? 0.2 : 0.55);
    const bool copies =
        painter.paintEngine()->type() == QPaintEngine::Raster && !painter.transform().isScaling();
    const QImage dot = dot_of(colour, painter.device()->devicePixelRatio());
    const QPointF to_corner(dot.deviceIndependentSize().width() / 2,
                            dot.deviceIndependentSize().height() / 2);
    const auto width = static_cast<std::size_t>(area.rect.width()) + 2;
    std::vector<std::uint8_t> counts(width * (static_cast<std::size_t>(area.rect.height()) + 2));
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    for (std::size_t i = 0; i < trace.values.size(); ++i) {
        if (!area.x.holds(trace.x(i)) || !area.y.holds(trace.values[i]))
            continue;
        const QPointF point = area.point_of(trace.x(i), trace.values[i]);
        const QPoint cell = (point - area.rect.topLeft()).toPoint();
        std::uint8_t &count = counts[cell.y() * width + cell.x()];
        if (count == most_in_a_pixel)
            continue;
        ++count;
        if (copies)
            painter.drawImage((point - to_corner).toPoint(), dot);
        else
            painter.drawEllipse(point, dot_radius, dot_radius);
    }
}

} // namespace

QPointF PlotArea::point_of(double x_value, double y_value) const
{
    constexpr double far = 100; // Further out, the painter would spend its time on what is clipped.
    return {rect.left() + std::clamp(x.share_of(x_value), -far, far) * rect.width(),
            rect.bottom() - std::clamp(y.share_of(y_value), -far, far) * rect.height()};
}

QPointF PlotArea::value_at(QPointF pixel) const
{
    return {x.at((pixel.x() - rect.left()) / rect.width()),
            y.at((rect.bottom() - pixel.y()) / rect.height())};
}

IndexRange indices_in(const Trace &trace, Interval span)
{
    if (!trace.xs.empty())
        return {0, trace.values.size()};
    const auto index = [&](double place) {
        return static_cast<std::size_t>(place > 0 ? std::min(place, static_cast<double>(trace.values.size()))
                                                  : 0);
    };
    return {index((span.low - trace.start) / trace.step), index((span.high - trace.start) / trace.step + 2)};
}

QPen trace_pen(std::size_t index, Qt::PenStyle dash)
{
    const Theme &theme = Theme::current();
    const std::array colours{theme.accent, theme.output_full, theme.working, theme.feedback};
    QPen pen(colours[index % colours.size()], 1, index < colours.size() ? dash : Qt::DashLine);
    pen.setCosmetic(true);
    return pen;
}

void draw_trace(QPainter &painter, const PlotArea &area, const Trace &trace, TraceStyle style,
                const QPen &pen, double fill)
{
    // A line that is wider than a pixel of the device is slow to draw, so only a short one is.
    constexpr std::size_t most_in_a_bold_line = 64;
    QPen stroke = pen;
    if (style == TraceStyle::line && trace.values.size() <= most_in_a_bold_line) {
        stroke.setCosmetic(false);
        stroke.setWidthF(1.6);
        stroke.setJoinStyle(Qt::RoundJoin);
    }
    if (style == TraceStyle::overlay)
        stroke.setColor(with_alpha(pen.color(), 0.35));
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(stroke);
    painter.setBrush(stroke.color());
    if (style == TraceStyle::line)
        draw_line(painter, area, trace);
    else if (style == TraceStyle::area)
        draw_area(painter, area, trace, fill);
    else if (style == TraceStyle::bars)
        draw_bars(painter, area, trace, fill);
    else if (style == TraceStyle::dots)
        draw_dots(painter, area, trace);
    else
        draw_path(painter, area, trace);
    painter.restore();
}

std::vector<Tick> ticks_across(const Quantity &quantity, Interval span, double width, double spacing)
{
    const double least_distance = spacing + 20;
    const QFontMetricsF metrics(Theme::current().label_font);
    double room = least_distance;
    for (const Tick &tick : quantity.ticks(span, width / least_distance))
        room = std::max(room, metrics.horizontalAdvance(tick.label) + spacing);
    return quantity.ticks(span, width / room);
}

void draw_ruler(QPainter &painter, const PlotArea &area, const Quantity &quantity, double spacing)
{
    const Theme &theme = Theme::current();
    const QFontMetricsF metrics(theme.label_font);
    painter.setFont(theme.label_font);
    painter.setPen(theme.muted_text);
    for (const Tick &tick : ticks_across(quantity, area.x, area.rect.width(), spacing)) {
        const double x = std::floor(area.point_of(tick.value, area.y.low).x());
        painter.fillRect(QRectF(x, area.rect.top(), 1, area.rect.height()), theme.card_border);
        if (x + 4 + metrics.horizontalAdvance(tick.label) <= area.rect.right())
            painter.drawText(QPointF(x + 4, area.rect.top() + 14), tick.label);
    }
}

void draw_readout(QPainter &painter, const QRectF &bounds, QPointF point, const QStringList &lines)
{
    constexpr double gap = 6;
    const Theme &theme = Theme::current();
    const QString text = lines.join('\n');
    if (text.isEmpty())
        return;
    painter.setFont(theme.label_font);
    QRectF box(point + QPointF(2 * gap, 2 * gap),
               QFontMetricsF(theme.label_font).size(0, text) + QSizeF(2 * gap + 2, 2 * gap));
    if (box.right() > bounds.right())
        box.moveLeft(std::max(point.x() - 2 * gap - box.width(), bounds.left()));
    box.moveTop(std::max(std::min(box.top(), bounds.bottom() - box.height()), bounds.top()));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme.card_border);
    painter.setBrush(with_alpha(theme.card, 0.94));
    painter.drawRoundedRect(box, 4, 4);
    painter.setPen(theme.text);
    painter.drawText(box.adjusted(gap, gap, 0, 0), text);
}

} // namespace danbi::studio
