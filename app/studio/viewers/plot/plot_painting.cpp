// Draws a plot in a time that depends on its width, not on the number of values.
#include "app/studio/viewers/plot/plot.h"

#include "app/studio/canvas/theme.h"

#include <QPainter>

#include <array>
#include <cmath>

namespace danbi::studio {
namespace {

constexpr double gap = 6;
constexpr double least_row_height = 30;
constexpr double least_dot_distance = 9;

// Past four traces the lines are dashed, so that colour is not the only difference.
QPen pen_of(std::size_t trace)
{
    const Theme &theme = Theme::current();
    const std::array colours{theme.accent, theme.output_full, theme.working, theme.feedback};
    QPen pen(colours[trace % colours.size()], 1, trace < colours.size() ? Qt::SolidLine : Qt::DashLine);
    pen.setCosmetic(true);
    return pen;
}

QStringList labels_of(const Ticks &ticks, const Quantity &quantity, Interval span)
{
    QStringList labels;
    for (const double value : ticks.values)
        labels << quantity.text(value, ticks.step, std::max(std::abs(span.low), std::abs(span.high)));
    return labels;
}

double widest(const QStringList &labels, const QFontMetricsF &metrics)
{
    double width = 0;
    for (const QString &label : labels)
        width = std::max(width, metrics.horizontalAdvance(label));
    return width;
}

} // namespace

void Plot::paintEvent(QPaintEvent *)
{
    QPainter painter(this);
    painter.fillRect(rect(), Theme::current().field);
    painter.setFont(Theme::current().label_font);
    draw_axes(painter);
    draw_legend(painter);
    painter.setClipRect(area_.adjusted(-3, 0, 3, 0));
    painter.setPen(Theme::current().text);
    for (const Band &band : chart_.bands) {
        QRectF box(point_of(band.x.low, shown_y_.high), point_of(band.x.high, shown_y_.low));
        box.setWidth(std::max(box.width(), 2.0));
        painter.fillRect(box, band.colour);
        if (painter.fontMetrics().horizontalAdvance(band.name) < box.width())
            painter.drawText(box, Qt::AlignHCenter | Qt::AlignTop, band.name);
    }
    for (std::size_t i = 0; i < chart_.traces.size(); ++i) {
        painter.setPen(pen_of(i));
        if (chart_.has_bars)
            draw_bars(painter, chart_.traces[i], pen_of(i).color());
        else
            draw_line(painter, chart_.traces[i]);
    }
    painter.setClipping(false);
    draw_cursor(painter);
}

void Plot::draw_axes(QPainter &painter)
{
    const Theme &theme = Theme::current();
    const QFontMetricsF metrics(painter.font());
    const double line = metrics.height();
    const bool has_caption =
        !chart_.x.title.isEmpty() || (!chart_.traces.empty() && !chart_.traces[0].name.isEmpty());
    area_ = QRectF(rect()).adjusted(0, has_caption ? line + 2 * gap : 2 * gap, -2 * gap, -line - 2 * gap);
    area_.setHeight(std::max(area_.height(), 1.0));

    const Ticks rows = ticks_in(shown_y_, area_.height() / least_row_height, chart_.y.is_whole);
    const QStringList row_labels = labels_of(rows, chart_.y, shown_y_);
    area_.setLeft(std::min(std::ceil(widest(row_labels, metrics) / 12) * 12 + 2 * gap, area_.right() - 1));
    const auto mark = [&](QLineF grid, const QRectF &box, int alignment, const QString &label) {
        painter.setPen(mix(theme.field, theme.grid, 0.75));
        painter.drawLine(grid.toLine());
        painter.setPen(theme.muted_text);
        painter.drawText(box, alignment, label);
    };
    for (qsizetype i = 0; i < row_labels.size(); ++i) {
        const double y = point_of(shown_x().low, rows.values[i]).y();
        mark({area_.left(), y, area_.right(), y}, {0, y - line / 2, area_.left() - gap, line}, Qt::AlignRight,
             row_labels[i]);
    }

    const Ticks trial = ticks_in(shown_x(), area_.width() / 60, chart_.x.is_whole);
    const double room = widest(labels_of(trial, chart_.x, shown_x()), metrics) + 4 * gap;
    const Ticks columns = ticks_in(shown_x(), area_.width() / std::max(room, 60.0), chart_.x.is_whole);
    const QStringList column_labels = labels_of(columns, chart_.x, shown_x());
    for (qsizetype i = 0; i < column_labels.size(); ++i) {
        const double x = point_of(columns.values[i], shown_y_.low).x();
        const double label_width = metrics.horizontalAdvance(column_labels[i]) + 2;
        const double left = std::min(x - label_width / 2, width() - label_width - 2);
        mark({x, area_.top(), x, area_.bottom()}, {left, area_.bottom() + gap, label_width, line},
             Qt::AlignHCenter, column_labels[i]);
    }
    painter.setPen(hasFocus() ? theme.accent : theme.card_border);
    painter.drawRect(area_.toRect());
}

void Plot::draw_line(QPainter &painter, const Trace &trace) const
{
    const auto [first, end] = shown_indices(trace);
    const double distance = area_.width() * trace.step / shown_x().half() / 2;
    const auto per_column = static_cast<std::size_t>(std::clamp(1 / distance / devicePixelRatio(), 1.0, 1e9));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(painter.pen().color());
    QPolygonF line;
    for (std::size_t i = first; i < end; i += per_column) {
        // The extremes of each column, so that no spike is lost. A value that is not finite leaves a gap.
        const Interval span = finite_span(std::span(trace.values).subspan(i, std::min(per_column, end - i)));
        if (span.is_empty()) {
            painter.drawPolyline(line);
            line.clear();
            continue;
        }
        const QPointF low = point_of(trace.x(i), span.low), high = point_of(trace.x(i), span.high);
        const bool comes_from_above = !line.isEmpty() && line.back().y() < (low.y() + high.y()) / 2;
        line << (comes_from_above ? high : low);
        if (per_column > 1)
            line << (comes_from_above ? low : high);
        if (distance >= least_dot_distance)
            painter.drawEllipse(low, 1.8, 1.8);
    }
    painter.drawPolyline(line);
}

void Plot::draw_bars(QPainter &painter, const Trace &trace, const QColor &colour) const
{
    const auto [first, end] = shown_indices(trace);
    for (std::size_t i = first; i < end; ++i) {
        if (trace.values[i] == 0)
            continue;
        QRectF bar(point_of(trace.x(i), trace.values[i]), point_of(trace.x(i + 1), 0));
        bar.adjust(0, bar.height() < 1 ? -1 : 0, bar.width() > 4 ? -1 : 0, 0);
        painter.fillRect(bar, with_alpha(colour, chart_.traces.size() > 1 ? 0.3 : 0.6));
        painter.drawLine(bar.topLeft(), bar.topRight() - QPointF(1, 0));
    }
}

void Plot::draw_legend(QPainter &painter) const
{
    constexpr double sample = 14;
    const QFontMetricsF metrics(painter.font());
    const QRectF row(area_.left(), gap, area_.width(), metrics.height());
    const QString title = chart_.x.title.isEmpty() ? "" : chart_.x.title + " →";
    painter.setPen(Theme::current().muted_text);
    painter.drawText(row, Qt::AlignRight, title);
    double left = row.left();
    for (std::size_t i = 0; i < chart_.traces.size() && !chart_.traces[i].name.isEmpty(); ++i) {
        const QString &name = chart_.traces[i].name;
        const double right = left + sample + gap + metrics.horizontalAdvance(name);
        if (right > row.right() - metrics.horizontalAdvance(title) - gap)
            break; // the read-out names them all
        QPen pen = pen_of(i);
        pen.setWidthF(2 * devicePixelRatio());
        painter.setPen(pen);
        painter.drawLine(QLineF(left, row.center().y(), left + sample, row.center().y()));
        painter.setPen(Theme::current().text);
        painter.drawText(QPointF(left + sample + gap, row.top() + metrics.ascent()), name);
        left = right + 2 * gap;
    }
}

void Plot::draw_cursor(QPainter &painter) const
{
    std::optional<double> place;
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t i = 0; i < chart_.traces.size(); ++i) {
        const Trace &trace = chart_.traces[i];
        const std::optional<std::size_t> index = index_at_cursor(trace);
        if (!index)
            continue;
        const double x = trace.x(*index) + (chart_.has_bars ? trace.step / 2 : 0);
        place = place.value_or(point_of(x, shown_y_.low).x());
        painter.setPen(Theme::current().field);
        painter.setBrush(pen_of(i).color());
        if (const double y = trace.values[*index]; y >= shown_y_.low && y <= shown_y_.high)
            painter.drawEllipse(point_of(x, y), 4, 4);
    }
    if (!place)
        return;
    painter.setPen(with_alpha(Theme::current().text, 0.4));
    painter.drawLine(QLineF(*place, area_.top(), *place, area_.bottom()));
    draw_readout(painter, rect(), {*place, area_.top() - gap}, reading());
}

void draw_readout(QPainter &painter, const QRectF &bounds, QPointF point, const QStringList &lines)
{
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
