// Maps a span of a run onto a row of pixels, and labels it.
#pragma once

#include "app/studio/panels/plot/axis.h"
#include "app/studio/profiler/model/call_store.h"

#include <QRectF>

class QPainter;

namespace danbi::studio {

struct TimeAxis {
    Span span;
    double left = 0;
    double width = 1;

    double pixels_per_nano() const { return width / double(std::max<Nanos>(span.length(), 1)); }
    double x_of(Nanos time) const { return left + double(time - span.from) * pixels_per_nano(); }
    Nanos time_at(double x) const { return span.from + qRound64((x - left) / pixels_per_nano()); }

    // Ticks at round times, hanging from `top`, each with its label to the right.
    void paint(QPainter &painter, double top) const;
};

inline constexpr int axis_height = 20;

Quantity run_time(); // This is the same axis for a plot, whose values are nanoseconds.

} // namespace danbi::studio
