// The grips of a response: how they look, and what the mouse and the keyboard do to them.
#include "app/studio/panels/filters/response_plot.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/document/strings.h"

#include <QKeyEvent>
#include <QPainter>

namespace danbi::studio {
namespace {

constexpr double grip_radius = 5, grip_reach = 9;
constexpr double key_step = 2, far_key_step = 12; // pixels

} // namespace

// A grip that is out of view waits at the border, where it can still be taken.
QPointF ResponsePlot::grip_point(std::size_t edge) const
{
    const QRectF inside = area().rect;
    const QPointF point = area().point_of(x_of(edges_[edge].frequency), edges_[edge].decibels);
    return {std::clamp(point.x(), inside.left(), inside.right()),
            std::clamp(point.y(), inside.top(), inside.bottom())};
}

QString ResponsePlot::edge_text(const FilterEdge &edge) const
{
    const bool has_unit = edge.param != "q" && settings_.is_in_hertz();
    QString text = qt(edge.param) + ' ' +
                   QString::number(settings_[edge.param].real(), 'g', has_unit ? 9 : 4) +
                   (has_unit ? " Hz" : "");
    if (!edge.gain_param.empty())
        text += QString(", %1 dB").arg(edge.decibels);
    return can_move(edge.param) ? text : tr("%1, computed").arg(text);
}

void ResponsePlot::paintEvent(QPaintEvent *event)
{
    Plot::paintEvent(event);
    const Theme &theme = Theme::current();
    const QRectF inside = area().rect;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t i = 0; i < edges_.size(); ++i) {
        const QPointF point = grip_point(i);
        const bool is_active = i == active_ && hasFocus(), is_width = edges_[i].param == "q";
        const QColor colour = can_move(edges_[i].param) ? theme.accent : theme.muted_text;
        painter.setPen(QPen(with_alpha(colour, 0.6), 1, Qt::DashLine));
        if (!is_width)
            painter.drawLine(QLineF(point.x(), inside.top(), point.x(), inside.bottom()));
        painter.setPen(QPen(colour, 2));
        painter.setBrush(is_active ? colour : theme.field);
        if (is_width)
            painter.drawRect(QRectF(point - QPointF(3.5, 3.5), QSizeF(7, 7)));
        else
            painter.drawEllipse(point, grip_radius, grip_radius);
    }
    // The label keeps to the lower border, where it hides the least of the curve.
    if (hasFocus() && !edges_.empty() && reading().isEmpty())
        draw_readout(painter, inside, {inside.left() - 8, inside.bottom()}, {edge_text(edges_[active_])});
}

// An edge can also be taken anywhere along its line, unless another's grip is in reach.
std::optional<std::size_t> ResponsePlot::grip_at(QPointF pixel) const
{
    std::optional<std::size_t> nearest;
    double least = 2 * grip_reach;
    for (std::size_t i = 0; i < edges_.size(); ++i) {
        const QPointF offset = grip_point(i) - pixel;
        double distance = std::hypot(offset.x(), offset.y());
        if (distance > grip_reach)
            distance = edges_[i].param == "q" ? least : grip_reach + 2 * std::abs(offset.x());
        if (distance < least && can_move(edges_[i].param)) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}

void ResponsePlot::move_grip(QPointF pixel, bool across, bool up)
{
    const FilterEdge &edge = edges_[active_];
    const PlotArea shown = area();
    const QPointF value =
        shown.value_at({std::clamp(pixel.x(), shown.rect.left(), shown.rect.right()), pixel.y()});
    const double frequency = frequency_at(value.x());
    NumberValues values;
    if (across)
        values.emplace_back(edge.param,
                            value_for_edge(settings_, edge, frequency,
                                           frequency_at(value.x() + shown.x_per_pixel()) - frequency));
    if (up && !edge.gain_param.empty())
        values.emplace_back(edge.gain_param, rounded_to(value.y(), shown.y_per_pixel()));
    if (const auto moved = on_moved; !values.empty()) // The call may replace the function.
        moved(values, gesture_name_);
}

void ResponsePlot::begin_gesture()
{
    static int gestures = 0;
    gesture_name_ = QString("filter %1").arg(++gestures);
}

void ResponsePlot::mousePressEvent(QMouseEvent *event)
{
    const auto grip = event->button() == Qt::LeftButton ? grip_at(event->position()) : std::nullopt;
    if (!grip)
        return Plot::mousePressEvent(event);
    active_ = *grip;
    grab_ = grip_point(active_) - event->position();
    begin_gesture();
    set_cursor(std::nullopt);
}

void ResponsePlot::mouseMoveEvent(QMouseEvent *event)
{
    if (grab_)
        return move_grip(event->position() + *grab_, true, true);
    Plot::mouseMoveEvent(event);
    if (const auto grip = grip_at(event->position())) {
        setCursor(edges_[*grip].gain_param.empty() ? Qt::SizeHorCursor : Qt::SizeAllCursor);
        set_cursor(std::nullopt); // The read-out would hide the grip.
    }
}

void ResponsePlot::mouseReleaseEvent(QMouseEvent *event)
{
    if (!std::exchange(grab_, std::nullopt))
        return Plot::mouseReleaseEvent(event);
    begin_gesture();
    draw_response();
}

// Scrolling past the plot must not zoom it.
void ResponsePlot::wheelEvent(QWheelEvent *event)
{
    hasFocus() ? Plot::wheelEvent(event) : event->ignore();
}

void ResponsePlot::keyPressEvent(QKeyEvent *event)
{
    const int key = event->key();
    const int across = int{key == Qt::Key_Right} - int{key == Qt::Key_Left};
    const int down = int{key == Qt::Key_Down} - int{key == Qt::Key_Up};
    if (edges_.empty() || (across == 0 && down == 0 && key != Qt::Key_Space))
        return Plot::keyPressEvent(event);
    set_cursor(std::nullopt);
    if (key == Qt::Key_Space) {
        active_ = (active_ + 1) % edges_.size();
        begin_gesture();
        return draw_response();
    }
    const double step = event->modifiers().testFlag(Qt::ShiftModifier) ? far_key_step : key_step;
    move_grip(grip_point(active_) + QPointF(across, down) * step, across != 0, down != 0);
}

void ResponsePlot::focusInEvent(QFocusEvent *event)
{
    begin_gesture();
    Plot::focusInEvent(event);
}

} // namespace danbi::studio
