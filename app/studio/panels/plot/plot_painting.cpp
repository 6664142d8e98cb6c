// Draws a plot's axes, legend, markers and cursor around its traces.
#include "app/studio/panels/plot/plot.h"

#include "app/studio/canvas/theme.h"

#include <QPainter>

#include <cmath>

namespace danbi::studio {
namespace {

constexpr double plot_gap = 6;
constexpr double least_row_height = 30;
constexpr double label_width_step = 12; // The axes stand still while their labels change a little.
constexpr double frequency_labels = 48; // A spectrum and a waterfall then line up, one above the other.

// Draws a marker's name on a small flag, which is moved into `bounds`.
void draw_flag(QPainter &painter, const QRectF &bounds, QPointF centre, const QString &label)
{
    if (label.isEmpty())
        return;
    const Theme &theme = Theme::current();
    const QFontMetricsF metrics(painter.font());
    const QString text = metrics.elidedText(label, Qt::ElideLeft, bounds.width() - 2 * plot_gap);
    QRectF box(0, 0, metrics.horizontalAdvance(text) + 2 * plot_gap, metrics.height() + 2);
    box.moveCenter(centre);
    box.moveLeft(std::max(std::min(box.left(), bounds.right() - box.width()), bounds.left()));
    box.moveTop(std::max(std::min(box.top(), bounds.bottom() - box.height()), bounds.top()));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.warning);
    painter.drawRoundedRect(box, 3, 3);
    painter.setPen(theme.text_on_signal);
    painter.drawText(box, Qt::AlignCenter, text);
    painter.setRenderHint(QPainter::Antialiasing, false);
}

} // namespace

void Plot::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    draw(painter);
    if (hasFocus()) {
        painter.setPen(Theme::current().accent);
        painter.drawRect(inside_.toRect());
    }
    draw_cursor(painter);
}

void Plot::draw(QPainter &painter)
{
    const Theme &theme = Theme::current();
    painter.save();
    painter.fillRect(rect(), theme.field);
    painter.setFont(theme.label_font);
    draw_axes(painter);
    draw_legend(painter);
    const PlotArea shown = area();
    if (chart_.raster)
        chart_.raster->draw(painter, shown);
    painter.setPen(theme.card_border);
    painter.drawRect(inside_.toRect());
    const double overhang = chart_.is_plane() ? 0 : 3; // A line's first and last dots are shown whole.
    painter.setClipRect(inside_.adjusted(-overhang, 0, overhang, 0));
    painter.setPen(theme.text);
    for (const Band &band : chart_.bands) {
        QRectF box(shown.point_of(band.x.low, shown.y.high), shown.point_of(band.x.high, shown.y.low));
        box.setWidth(std::max(box.width(), 2.0));
        painter.fillRect(box, band.colour);
        if (painter.fontMetrics().horizontalAdvance(band.name) < box.width())
            painter.drawText(box, Qt::AlignHCenter | Qt::AlignTop, band.name);
    }
    for (std::size_t i = 0; i < chart_.traces.size(); ++i)
        draw_trace(painter, shown, chart_.traces[i], chart_.style, trace_pen(i, chart_.traces[i].dash),
                   chart_.traces.size() > 1 ? 0.3 : 0.6);
    painter.setClipping(false);
    draw_markers(painter);
    painter.restore();
}

void Plot::draw_axes(QPainter &painter)
{
    const Theme &theme = Theme::current();
    const QFontMetricsF metrics(painter.font());
    const double line = std::ceil(metrics.height());
    const bool has_caption = chart_.raster || !chart_.x.title.isEmpty() || !chart_.y.title.isEmpty() ||
                             (!chart_.traces.empty() && !chart_.traces[0].name.isEmpty());
    inside_ = QRectF(rect()).adjusted(0, (has_caption ? line : 0) + 2 * plot_gap, -2 * plot_gap,
                                      -line - 2 * plot_gap);
    inside_.setHeight(std::max(inside_.height(), 1.0));

    const double tall = chart_.is_square ? std::min(inside_.height(), inside_.width()) : inside_.height();
    const std::vector<Tick> rows = chart_.y.ticks(shown_y(), tall / least_row_height);
    double widest = chart_.raster || chart_.greatest_depth > 0 ? frequency_labels : 0;
    for (const Tick &tick : rows)
        widest = std::max(widest, metrics.horizontalAdvance(tick.label));
    inside_.setLeft(std::min(std::ceil(widest / label_width_step) * label_width_step + 2 * plot_gap,
                             inside_.right() - 1));
    if (const double side = std::min(inside_.width(), inside_.height()); chart_.is_square)
        inside_ = {std::floor(inside_.center().x() - side / 2), std::floor(inside_.center().y() - side / 2),
                   side, side};

    const auto mark = [&](const Tick &tick, QLineF grid, const QRectF &box, int alignment) {
        painter.setPen(tick.value == 0 && chart_.is_plane() ? theme.card_border
                                                            : mix(theme.field, theme.grid, 0.75));
        painter.drawLine(grid.toLine());
        painter.setPen(theme.muted_text);
        painter.drawText(box, alignment, tick.label);
    };
    const double stub = chart_.raster ? 3 : 0; // A picture hides the grid, so its lines stick out.
    for (const Tick &tick : rows) {
        const double y = area().point_of(shown_x().low, tick.value).y();
        mark(tick, {inside_.left() - stub, y, inside_.right(), y},
             {0, y - line / 2, inside_.left() - plot_gap, line}, Qt::AlignRight);
    }
    for (const Tick &tick : ticks_across(chart_.x, shown_x(), inside_.width(), 4 * plot_gap)) {
        const double x = area().point_of(tick.value, shown_y().low).x();
        const double label_width = metrics.horizontalAdvance(tick.label) + 2;
        const double left = std::min(x - label_width / 2, width() - label_width - 2);
        mark(tick, {x, inside_.top(), x, inside_.bottom() + stub},
             {left, inside_.bottom() + plot_gap, label_width, line}, Qt::AlignHCenter);
    }
}

void Plot::draw_legend(QPainter &painter) const
{
    constexpr double sample = 14;
    const QFontMetricsF metrics(painter.font());
    QRectF row(inside_.left(), inside_.top() - plot_gap - metrics.height(), inside_.width(),
               metrics.height());
    painter.setPen(Theme::current().muted_text);
    if (!chart_.x.title.isEmpty()) {
        const QString title = chart_.x.title + " →";
        painter.drawText(row, Qt::AlignRight, title);
        row.setRight(row.right() - metrics.horizontalAdvance(title) - plot_gap);
    }
    if (!chart_.y.title.isEmpty()) {
        const QString title = "↑ " + chart_.y.title;
        painter.drawText(row, Qt::AlignLeft, title);
        row.setLeft(row.left() + metrics.horizontalAdvance(title) + 2 * plot_gap);
    }
    if (chart_.raster)
        chart_.raster->draw_key(painter, row);
    for (std::size_t i = 0; i < chart_.traces.size() && !chart_.traces[i].name.isEmpty(); ++i) {
        const QString &name = chart_.traces[i].name;
        const double right = row.left() + sample + plot_gap + metrics.horizontalAdvance(name);
        if (right > row.right())
            break; // the read-out names them all
        QPen pen = trace_pen(i, chart_.traces[i].dash);
        pen.setCosmetic(false);
        pen.setWidthF(2);
        painter.setPen(pen);
        painter.drawLine(QLineF(row.left(), row.center().y(), row.left() + sample, row.center().y()));
        painter.setPen(Theme::current().text);
        painter.drawText(QPointF(row.left() + sample + plot_gap, row.top() + metrics.ascent()), name);
        row.setLeft(right + 2 * plot_gap);
    }
}

// A marker that is out of view has no line, and its flag points the way from the edge.
void Plot::draw_markers(QPainter &painter) const
{
    const PlotArea shown = area();
    const auto draw_rule = [&](QLineF line) {
        painter.setPen(QPen(Theme::current().warning, 1, Qt::DashLine));
        painter.drawLine(line.toLine());
    };
    if (const std::optional<Marker> &marker = chart_.marker) {
        const double x = shown.point_of(marker->value, shown.y.low).x();
        if (shown.x.holds(marker->value))
            draw_rule({x, inside_.top(), x, inside_.bottom()});
        if (!marker->label.isEmpty())
            draw_flag(painter, inside_, {x, inside_.bottom()},
                      (marker->value < shown.x.low ? "← " : "") + marker->label +
                          (marker->value > shown.x.high ? " →" : ""));
    }
    if (const std::optional<Marker> &level = chart_.level) {
        const double y = shown.point_of(shown.x.low, level->value).y();
        if (shown.y.holds(level->value))
            draw_rule({inside_.left(), y, inside_.right(), y});
        draw_flag(painter, inside_, {inside_.right(), y},
                  level->label + (level->value < shown.y.low    ? " ↓"
                                  : level->value > shown.y.high ? " ↑"
                                                                : ""));
    }
}

void Plot::draw_cursor(QPainter &painter) const
{
    if (!cursor_)
        return;
    const PlotArea shown = area();
    QPointF place = shown.point_of(cursor_->x(), cursor_->y());
    const bool has_height = chart_.raster || chart_.is_plane();
    bool is_placed = has_height;
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t i = 0; i < chart_.traces.size(); ++i) {
        const Trace &trace = chart_.traces[i];
        const std::optional<std::size_t> index = index_at_cursor(trace);
        if (!index)
            continue;
        const double x = trace.x(*index) + (chart_.style == TraceStyle::bars ? trace.step / 2 : 0);
        if (!std::exchange(is_placed, true))
            place = {shown.point_of(x, shown.y.low).x(), inside_.top() + plot_gap};
        painter.setPen(Theme::current().field);
        painter.setBrush(trace_pen(i).color());
        if (const double y = trace.values[*index]; shown.y.holds(y))
            painter.drawEllipse(shown.point_of(x, y), 4, 4);
    }
    if (!is_placed)
        return;
    painter.setPen(with_alpha(Theme::current().text, 0.4));
    painter.drawLine(QLineF(place.x(), inside_.top(), place.x(), inside_.bottom()));
    if (has_height)
        painter.drawLine(QLineF(inside_.left(), place.y(), inside_.right(), place.y()));
    draw_readout(painter, rect(), place, reading());
}

} // namespace danbi::studio
