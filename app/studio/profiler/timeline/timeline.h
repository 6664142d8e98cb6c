// Which kernel ran on which thread, and when: a lane per thread over a common axis of time.
#pragma once

#include "app/studio/profiler/timeline/time_axis.h"

#include <QAbstractScrollArea>
#include <QCoreApplication>

namespace danbi::studio {

class Profile;

class Timeline : public QAbstractScrollArea {
    Q_DECLARE_TR_FUNCTIONS(Timeline)

public:
    explicit Timeline(Profile &profile);

    // What is in view. While that is the whole run, it grows with the run.
    Span view() const;
    void set_view(Span view);
    void zoom_by(double factor); // at the keyboard's cursor
    void show_all();

    QPoint point_of(std::size_t thread, Nanos time) const; // in the viewport
    QString describe(QPoint point) const;                  // the tooltip, as plain text

protected:
    bool viewportEvent(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    // These are in timeline_input.cpp.
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    struct Place {
        std::size_t thread = 0;
        Nanos time = 0;
    };
    struct Drag {
        QPoint start;
        Nanos grabbed = 0;
        bool pans = false;
        bool has_moved = false;
    };

    TimeAxis axis() const;
    int lane_pitch() const;
    int lane_top(std::size_t thread) const;
    int lanes_height() const;
    std::optional<Place> place_at(QPoint point) const;
    std::optional<launch::Call> call_at(Place place) const;
    void follow_profile();
    void paint_lanes(QPainter &painter) const;
    void paint_marks(QPainter &painter) const;

    void zoom_at(Nanos time, double factor);
    void pan_by(Nanos distance);
    void zoom_to_choice();
    Place cursor_in_view() const;
    void move_cursor(Place place);
    void choose_call_at_cursor();
    void step_in_time(int direction, bool extends);
    void step_to_call(int direction);

    Profile &profile_;
    std::optional<Span> view_;
    std::optional<Place> cursor_;
    std::optional<Drag> drag_;
};

} // namespace danbi::studio
