// The strokes that every plot is made of. The Plot widget uses them, and so do charts in the cells of a
// table.
#pragma once

#include "app/studio/panels/plot/chart.h"

#include <QPen>

namespace danbi::studio {

// A rectangle of pixels, and the values that it spans.
struct PlotArea {
    QRectF rect{0, 0, 1, 1};
    Interval x{0, 1}, y{0, 1};

    QPointF point_of(double x_value, double y_value) const;
    QPointF value_at(QPointF pixel) const;
    double x_per_pixel() const { return x.half() / rect.width() * 2; }
    double y_per_pixel() const { return y.half() / rect.height() * 2; }
};

struct IndexRange {
    std::size_t first = 0, end = 0;
};

// Gives the values that are needed to draw `span`. The trace's x rises.
IndexRange indices_in(const Trace &trace, Interval span);

// Past four traces the lines are dashed, so that colour is not the only difference.
QPen trace_pen(std::size_t index, Qt::PenStyle dash = Qt::SolidLine);

// A line takes a time that depends on the width of the area, not on the number of values. `fill` is the
// opacity of bars and areas.
void draw_trace(QPainter &painter, const PlotArea &area, const Trace &trace, TraceStyle style,
                const QPen &pen, double fill = 0.6);

// Gives as many ticks as have room for their labels across `width` pixels, with `spacing` between the labels.
std::vector<Tick> ticks_across(const Quantity &quantity, Interval span, double width, double spacing);

// Draws an x axis for charts that stand one above another: ticks hang from the top of the area, each with its
// label to the right.
void draw_ruler(QPainter &painter, const PlotArea &area, const Quantity &quantity, double spacing = 24);

// A small box of text near `point`, kept inside `bounds`.
void draw_readout(QPainter &painter, const QRectF &bounds, QPointF point, const QStringList &lines);

} // namespace danbi::studio
