// The timeline's gestures. Whatever the mouse does, the keys do through a cursor on one lane.
#include "app/studio/profiler/timeline/timeline.h"

#include "app/studio/profiler/model/profile.h"

#include <QApplication>
#include <QMouseEvent>
#include <QScrollBar>

#include <cmath>

namespace danbi::studio {
namespace {

constexpr double zoom_per_notch = 1.5, zoom_per_key = 2;
constexpr Nanos steps_across = 40;

} // namespace

void Timeline::zoom_by(double factor)
{
    zoom_at(cursor_in_view().time, factor);
}

void Timeline::zoom_at(Nanos time, double factor)
{
    const Span before = view();
    const auto scaled = [&](Nanos distance) {
        return qRound64(std::min(double(distance) / factor, double(profile_.length())));
    };
    set_view({time - scaled(time - before.from), time + scaled(before.to - time)});
}

void Timeline::pan_by(Nanos distance)
{
    set_view({view().from + distance, view().to + distance});
}

// The call under the cursor, unless that lies in the span.
void Timeline::zoom_to_choice()
{
    const Place place = cursor_in_view();
    std::optional<Span> choice = profile_.span();
    if (const auto call = call_at(place);
        call && (!choice || place.time < choice->from || place.time > choice->to))
        choice = span_of(*call);
    if (choice)
        set_view({choice->from - choice->length() / 8, choice->to + choice->length() / 8});
}

Timeline::Place Timeline::cursor_in_view() const
{
    const Span shown = view();
    const Place place = cursor_.value_or(Place{0, -1});
    const bool is_shown = shown.from <= place.time && place.time <= shown.to;
    return {place.thread, is_shown ? place.time : shown.from + shown.length() / 2};
}

void Timeline::move_cursor(Place place)
{
    place.time = std::clamp<Nanos>(place.time, 0, profile_.length());
    cursor_ = place;
    if (const Span shown = view(); place.time < shown.from || place.time > shown.to)
        pan_by(place.time - shown.from - shown.length() / 2);
    const int top = int(place.thread) * lane_pitch();
    QScrollBar &bar = *verticalScrollBar();
    bar.setValue(std::min(top, std::max(bar.value(), top + lane_pitch() - lanes_height())));
    setAccessibleDescription(describe(point_of(place.thread, place.time)));
    viewport()->update();
}

void Timeline::choose_call_at_cursor()
{
    const auto call = call_at(*cursor_);
    const auto &kernels = profile_.totals().kernels;
    emit profile_.chosen(call && call->kernel < kernels.size() ? kernels[call->kernel].name : "");
}

void Timeline::step_in_time(int direction, bool extends)
{
    const Place from = cursor_in_view();
    const std::optional<Span> span = profile_.span();
    move_cursor({from.thread, from.time + direction * std::max<Nanos>(1, view().length() / steps_across)});
    if (!extends)
        return;
    Nanos anchor = from.time;
    if (span && (span->from == from.time || span->to == from.time))
        anchor = span->from == from.time ? span->to : span->from;
    profile_.set_span(Span{std::min(anchor, cursor_->time), std::max(anchor, cursor_->time)});
}

void Timeline::step_to_call(int direction)
{
    const Place from = cursor_in_view();
    const auto call = direction > 0 ? profile_.calls().first_after(from.thread, from.time)
                                    : profile_.calls().last_by(from.thread, from.time - 1);
    if (!call)
        return;
    move_cursor({from.thread, span_of(*call).from});
    choose_call_at_cursor();
}

void Timeline::mousePressEvent(QMouseEvent *event)
{
    if (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton)
        return;
    const bool pans = event->button() == Qt::MiddleButton || event->pos().y() >= lanes_height();
    drag_ = Drag{event->pos(), axis().time_at(event->pos().x()), pans};
}

void Timeline::mouseMoveEvent(QMouseEvent *event)
{
    if (!drag_)
        return;
    drag_->has_moved |=
        std::abs(event->pos().x() - drag_->start.x()) >= QApplication::startDragDistance() / 2;
    if (!drag_->has_moved)
        return;
    const Nanos time = axis().time_at(event->pos().x());
    if (drag_->pans) {
        pan_by(drag_->grabbed - time);
        return;
    }
    cursor_.reset();
    profile_.set_span(Span{std::min(drag_->grabbed, time), std::max(drag_->grabbed, time)});
}

void Timeline::mouseReleaseEvent(QMouseEvent *event)
{
    const std::optional<Drag> drag = std::exchange(drag_, {});
    const auto place = place_at(event->pos());
    if (!drag || drag->has_moved || drag->pans || !place)
        return;
    if (const auto &span = profile_.span(); span && (place->time < span->from || place->time > span->to))
        profile_.set_span({});
    move_cursor(*place);
    choose_call_at_cursor();
}

void Timeline::mouseDoubleClickEvent(QMouseEvent *event)
{
    if (const auto place = place_at(event->pos())) {
        move_cursor(*place);
        zoom_to_choice();
    }
}

void Timeline::wheelEvent(QWheelEvent *event)
{
    const QPointF notches = QPointF(event->angleDelta()) / QWheelEvent::DefaultDeltasPerStep;
    if (event->position().x() < axis().left)
        QAbstractScrollArea::wheelEvent(event);
    else if (event->modifiers().testFlag(Qt::ShiftModifier) || std::abs(notches.x()) > std::abs(notches.y()))
        pan_by(qRound64(-(notches.x() + notches.y()) * double(view().length()) / 10));
    else
        zoom_at(axis().time_at(event->position().x()), std::pow(zoom_per_notch, notches.y()));
}

void Timeline::keyPressEvent(QKeyEvent *event)
{
    if (profile_.threads().empty())
        return event->ignore();
    const int key = event->key();
    const int direction = key == Qt::Key_Left || key == Qt::Key_Up || key == Qt::Key_PageUp ? -1 : 1;
    const Place place = cursor_in_view();
    switch (key) {
    case Qt::Key_Left:
    case Qt::Key_Right:
        if (event->modifiers().testFlag(Qt::ControlModifier))
            return step_to_call(direction);
        return step_in_time(direction, event->modifiers().testFlag(Qt::ShiftModifier));
    case Qt::Key_Up:
    case Qt::Key_Down:
        return move_cursor(
            {std::size_t(std::clamp(int(place.thread) + direction, 0, int(profile_.threads().size()) - 1)),
             place.time});
    case Qt::Key_PageUp:
    case Qt::Key_PageDown:
        return pan_by(direction * view().length());
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        return zoom_by(zoom_per_key);
    case Qt::Key_Minus:
        return zoom_by(1 / zoom_per_key);
    case Qt::Key_Home:
        return show_all();
    case Qt::Key_Return:
    case Qt::Key_Enter:
        return zoom_to_choice();
    case Qt::Key_Escape:
        drag_.reset();
        cursor_.reset();
        profile_.set_span({});
        emit profile_.chosen({});
        return viewport()->update();
    default:
        event->ignore();
    }
}

} // namespace danbi::studio
