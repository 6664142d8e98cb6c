// What a plot shows, as plain values.
#pragma once

#include "app/studio/panels/plot/axis.h"

#include <QColor>
#include <QRectF>

#include <optional>

class QPainter;

namespace danbi::studio {

struct PlotArea;

struct Trace {
    QString name;
    double start = 0;
    double step = 1;
    std::vector<double> values;
    std::vector<double> xs;                          // These place the values, if they are not evenly spaced.
    std::function<QString(std::size_t index)> exact; // This spells a value as its item holds it.
    Qt::PenStyle dash = Qt::SolidLine;

    double x(std::size_t index) const
    {
        return xs.empty() ? start + step * static_cast<double>(index) : xs[index];
    }
};

// A stretch of the x axis that is shaded and named.
struct Band {
    Interval x;
    QColor colour;
    QString name;
};

// A line across the plot.
struct Marker {
    double value = 0;
    QString label;
};

// A picture that fills the plot, such as a waterfall.
class Raster {
public:
    virtual void draw(QPainter &painter, const PlotArea &area) = 0;
    virtual void draw_key(QPainter &painter, const QRectF &row) const = 0;
    virtual QStringList reading(double x, double y) const = 0;

protected:
    ~Raster() = default;
};

enum class TraceStyle {
    line,
    area,    // The line is filled down to zero.
    bars,    // Each bar reaches from its x to the next.
    dots,    // This and the next two take their x from `xs`, in any order.
    path,    // The dots are joined.
    overlay, // The path is faint, so that it is strongest where it passes most often.
};

struct Chart {
    std::vector<Trace> traces;
    Quantity x, y;
    TraceStyle style = TraceStyle::line;
    double greatest_depth = 0; // if set, the scale goes no further below the highest value
    std::vector<Band> bands;
    std::optional<Interval> x_range, y_range; // Without them, the scales follow the traces.
    bool is_square = false;                   // Both axes have the same scale, around zero.
    std::optional<Marker> marker;             // It stands upright, at an x.
    std::optional<Marker> level;              // It lies at a y, and the user may move it.
    bool is_pickable = false;                 // A click chooses an x.
    Raster *raster = nullptr;

    // A plane is zoomed and read in both directions.
    bool is_plane() const { return style >= TraceStyle::dots; }
};

} // namespace danbi::studio
