// Evenly spaced values as lines or bars, with axes that scale themselves, a read-out and zoom.
#pragma once

#include "app/studio/viewers/plot/axis.h"

#include <QWidget>

#include <optional>

namespace danbi::studio {

struct Trace {
    QString name;
    double start = 0;
    double step = 1;
    std::vector<double> values;

    double x(std::size_t index) const { return start + step * static_cast<double>(index); }
};

// A stretch of the x axis that is shaded and named.
struct Band {
    Interval x;
    QColor colour;
    QString name;
};

struct Chart {
    std::vector<Trace> traces;
    Quantity x, y;
    bool has_bars = false;     // each from its x to the next
    double greatest_depth = 0; // if set, the scale goes no further below the highest value
    std::vector<Band> bands;
};

class Plot : public QWidget {
    Q_OBJECT

public:
    static constexpr std::size_t most_traces = 8;

    Plot();

    void present(Chart chart);
    const Chart &chart() const { return chart_; }
    Interval shown_x() const { return zoom_.value_or(whole_x_); }
    Interval shown_y() const { return shown_y_; }

    // The place of the cursor, then each trace's value there. Empty while there is no cursor.
    QStringList reading() const;

protected:
    void paintEvent(QPaintEvent *) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void leaveEvent(QEvent *) override;

private:
    struct Indices {
        std::size_t first, end;
    };

    Indices shown_indices(const Trace &trace) const;
    std::optional<std::size_t> index_at_cursor(const Trace &trace) const;
    double x_at(double pixel) const;
    QPointF point_of(double x, double y) const;
    void scale_y(bool afresh);
    void show_x(Interval wanted);
    void zoom_by(double factor, double around);
    void set_cursor(std::optional<double> x);

    void draw_axes(QPainter &painter);
    void draw_line(QPainter &painter, const Trace &trace) const;
    void draw_bars(QPainter &painter, const Trace &trace, const QColor &colour) const;
    void draw_legend(QPainter &painter) const;
    void draw_cursor(QPainter &painter) const;

    Chart chart_;
    Interval whole_x_{0, 1}, shown_y_{0, 1};
    std::optional<Interval> zoom_;
    std::optional<double> cursor_;
    double grabbed_ = 0;
    QRectF area_{0, 0, 1, 1}; // inside the axes, as last painted
};

// A small box of text near `point`, kept inside `bounds`.
void draw_readout(QPainter &painter, const QRectF &bounds, QPointF point, const QStringList &lines);

} // namespace danbi::studio
