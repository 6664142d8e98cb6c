// What the mouse and the keyboard do to a plot.
#include "app/studio/panels/plot/plot.h"

#include <QApplication>
#include <QMouseEvent>

#include <algorithm>
#include <cmath>

namespace danbi::studio {
namespace {

constexpr double zoom_step = 1.4;
constexpr double marker_reach = 6;

} // namespace

QPointF Plot::value_inside(QPointF pixel) const
{
    return area().value_at({std::clamp(pixel.x(), inside_.left(), inside_.right()),
                            std::clamp(pixel.y(), inside_.top(), inside_.bottom())});
}

// A marker that is out of view waits at the edge, where it can still be taken.
Plot::Gesture Plot::gesture_at(QPointF pixel) const
{
    const auto is_near = [](double place, double marker, double from, double to) {
        return std::abs(place - std::clamp(marker, from, to)) <= marker_reach;
    };
    if (chart_.level &&
        is_near(pixel.y(), area().point_of(0, chart_.level->value).y(), inside_.top(), inside_.bottom()))
        return Gesture::level;
    if (chart_.marker && chart_.is_pickable &&
        is_near(pixel.x(), area().point_of(chart_.marker->value, 0).x(), inside_.left(), inside_.right()))
        return Gesture::marker;
    return Gesture::click;
}

void Plot::move_level(double y)
{
    if (std::isfinite(y))
        emit level_moved(rounded_to(y, area().y_per_pixel()));
}

void Plot::pick(double x)
{
    if (chart_.is_pickable)
        emit picked(rounded_to(x, area().x_per_pixel()));
}

void Plot::mousePressEvent(QMouseEvent *event)
{
    pressed_at_ = event->position();
    grabbed_ = value_inside(pressed_at_);
    gesture_ = event->button() == Qt::LeftButton     ? gesture_at(pressed_at_)
               : event->button() == Qt::MiddleButton ? Gesture::pan
                                                     : Gesture::none;
}

void Plot::mouseMoveEvent(QMouseEvent *event)
{
    const QPointF pixel = event->position();
    if (gesture_ == Gesture::click &&
        (pixel - pressed_at_).manhattanLength() >= QApplication::startDragDistance())
        gesture_ = Gesture::pan;
    if (gesture_ == Gesture::pan && (zoom_x_ || zoom_y_)) {
        const QPointF shift = grabbed_ - value_inside(pixel);
        show_part({shown_x().low + shift.x(), shown_x().high + shift.x()},
                  zoom_y_ ? Interval{zoom_y_->low + shift.y(), zoom_y_->high + shift.y()} : whole_y_);
    }
    // The level follows the pointer beyond the plot, since a rare event lies outside of what is usual.
    if (gesture_ == Gesture::level)
        move_level(area().value_at(pixel).y());
    const Gesture offered = gesture_ == Gesture::none ? gesture_at(pixel) : gesture_;
    setCursor(offered == Gesture::level    ? Qt::SizeVerCursor
              : offered == Gesture::marker ? Qt::SizeHorCursor
                                           : Qt::CrossCursor);
    set_cursor(offered == Gesture::level ? std::nullopt : std::optional(value_inside(pixel)));
}

// A marker is set when it is dropped, because a radio's axis would move under a pointer that tuned it.
void Plot::mouseReleaseEvent(QMouseEvent *event)
{
    const Gesture gesture = std::exchange(gesture_, Gesture::none);
    if (gesture == Gesture::marker || (gesture == Gesture::click && inside_.contains(event->position())))
        pick(value_inside(event->position()).x());
    scale(false);
    update();
}

void Plot::mouseDoubleClickEvent(QMouseEvent *)
{
    show_part(whole_x_, whole_y_);
}

void Plot::wheelEvent(QWheelEvent *event)
{
    zoom_by(std::pow(zoom_step, event->angleDelta().y() / 120.0), value_inside(event->position()));
}

void Plot::step_cursor(int across, int up, bool is_far)
{
    const Interval x = shown_x(), y = shown_y();
    const bool has_steps = !chart_.traces.empty() && chart_.traces[0].xs.empty();
    const double x_step = is_far      ? x.half() / 10
                          : has_steps ? chart_.traces[0].step
                                      : 2 * area().x_per_pixel();
    const double y_step = is_far ? y.half() / 10 : 2 * area().y_per_pixel();
    if (up != 0 && chart_.level)
        return move_level(chart_.level->value + up * y_step);
    const QPointF from = cursor_.value_or(QPointF(x.at(0.5), y.at(0.5)));
    const QPointF next(std::clamp(from.x() + across * x_step, whole_x_.low, whole_x_.high),
                       std::clamp(from.y() + up * y_step, y.low, y.high));
    if (!x.holds(next.x()))
        show_part({next.x() - x.half(), next.x() + x.half()}, y);
    set_cursor(next);
}

void Plot::keyPressEvent(QKeyEvent *event)
{
    const int key = event->key();
    const int across = (key == Qt::Key_Right) - (key == Qt::Key_Left);
    const int up = (key == Qt::Key_Up) - (key == Qt::Key_Down);
    if (across != 0 || up != 0) {
        step_cursor(across, up, event->modifiers().testFlag(Qt::ShiftModifier));
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoom_by(key == Qt::Key_Minus ? 1 / zoom_step : zoom_step,
                cursor_.value_or(QPointF(shown_x().at(0.5), shown_y().at(0.5))));
    } else if (key == Qt::Key_F || (key == Qt::Key_Escape && (cursor_ || zoom_x_))) {
        show_part(whole_x_, whole_y_);
        set_cursor(std::nullopt);
    } else if ((key == Qt::Key_Return || key == Qt::Key_Enter) && cursor_) {
        pick(cursor_->x());
    } else {
        QWidget::keyPressEvent(event);
    }
}

void Plot::leaveEvent(QEvent *)
{
    set_cursor(std::nullopt);
}

} // namespace danbi::studio
