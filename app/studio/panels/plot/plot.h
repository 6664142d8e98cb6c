// The one widget that draws charts: axes that scale themselves, a read-out, zoom, and markers to move.
#pragma once

#include "app/studio/panels/plot/drawing.h"

#include <QWidget>

namespace danbi::studio {

class Plot : public QWidget {
    Q_OBJECT

public:
    static constexpr std::size_t most_traces = 8;

    Plot();

    void present(Chart chart);
    const Chart &chart() const { return chart_; }
    Interval shown_x() const { return zoom_x_.value_or(whole_x_); }
    Interval shown_y() const { return zoom_y_.value_or(whole_y_); }
    PlotArea area() const { return {inside_, shown_x(), shown_y()}; } // The pixels are those last painted.

    // The place of the cursor, then each trace's value there. Empty while there is no cursor.
    QStringList reading() const;

    // Paints all but the cursor and the sign of focus, as a saved picture has it.
    void draw(QPainter &painter);

signals:
    void picked(double x);
    void level_moved(double y);

protected:
    void paintEvent(QPaintEvent *) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void leaveEvent(QEvent *) override;

    void show_part(Interval x, Interval y);
    void set_cursor(std::optional<QPointF> value);

private:
    enum class Gesture { none, click, pan, level, marker };

    void scale(bool afresh);
    Interval used_y() const;
    void zoom_by(double factor, QPointF around);
    Gesture gesture_at(QPointF pixel) const;
    QPointF value_inside(QPointF pixel) const;
    std::optional<std::size_t> index_at_cursor(const Trace &trace) const;
    void step_cursor(int across, int up, bool is_far);
    void move_level(double y);
    void pick(double x);

    void draw_axes(QPainter &painter);
    void draw_legend(QPainter &painter) const;
    void draw_markers(QPainter &painter) const;
    void draw_cursor(QPainter &painter) const;

    Chart chart_;
    Interval whole_x_{0, 1}, whole_y_{0, 1};
    std::optional<Interval> zoom_x_, zoom_y_;
    std::optional<QPointF> cursor_; // It holds values, not pixels, as `grabbed_` does.
    Gesture gesture_ = Gesture::none;
    QPointF pressed_at_, grabbed_;
    QRectF inside_{0, 0, 1, 1};
};

} // namespace danbi::studio
