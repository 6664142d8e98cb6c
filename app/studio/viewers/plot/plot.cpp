// The plot's scales, and what the mouse and the keyboard do to them. plot_painting.cpp draws it.
#include "app/studio/viewers/plot/plot.h"

#include <QMouseEvent>

#include <algorithm>
#include <cmath>

namespace danbi::studio {
namespace {

constexpr double headroom = 0.08;
constexpr double least_used_share = 0.55; // a scale that followed every frame would never stand still
constexpr double zoom_step = 1.4;
constexpr double fewest_shown_steps = 4;

} // namespace

Plot::Plot()
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
}

void Plot::present(Chart chart)
{
    const bool is_first = chart_.traces.empty();
    chart_ = std::move(chart);
    Interval whole;
    for (const Trace &trace : chart_.traces)
        if (!trace.values.empty())
            whole = whole.with({trace.start, trace.x(trace.values.size() - (chart_.has_bars ? 0 : 1))});
    for (const Band &band : chart_.bands)
        whole = whole.with(band.x);
    whole_x_ = whole.drawable();
    if (zoom_ && (zoom_->low > whole_x_.high || zoom_->high < whole_x_.low))
        zoom_.reset();
    scale_y(is_first);
    set_cursor(cursor_);
}

Plot::Indices Plot::shown_indices(const Trace &trace) const
{
    const auto index = [&](double place) {
        return static_cast<std::size_t>(place > 0 ? std::min(place, static_cast<double>(trace.values.size()))
                                                  : 0);
    };
    if (!zoom_)
        return {0, trace.values.size()};
    return {index((zoom_->low - trace.start) / trace.step),
            index((zoom_->high - trace.start) / trace.step + 2)};
}

void Plot::scale_y(bool afresh)
{
    Interval used = chart_.has_bars ? Interval{0, 1} : Interval{};
    for (const Trace &trace : chart_.traces) {
        const auto [first, end] = shown_indices(trace);
        used = used.with(finite_span(std::span(trace.values).subspan(first, end - first)));
    }
    if (chart_.greatest_depth > 0)
        used.low = std::max(used.low, used.high - chart_.greatest_depth);
    used = used.drawable();
    if (afresh || used.low < shown_y_.low || used.high > shown_y_.high ||
        used.half() < shown_y_.half() * least_used_share)
        shown_y_ = Interval{chart_.has_bars ? 0 : used.at(-headroom), used.at(1 + headroom)}.drawable();
}

void Plot::show_x(Interval wanted)
{
    const double shift =
        std::max(whole_x_.low - wanted.low, 0.0) + std::min(whole_x_.high - wanted.high, 0.0);
    zoom_.reset();
    if (wanted.half() < whole_x_.half())
        zoom_ = Interval{wanted.low + shift, wanted.high + shift}.drawable();
    scale_y(true);
    update();
}

void Plot::zoom_by(double factor, double around)
{
    const Interval shown = shown_x();
    if (chart_.traces.empty() ||
        (factor > 1 && 2 * shown.half() < fewest_shown_steps * chart_.traces[0].step))
        return;
    show_x({around - (around - shown.low) / factor, around + (shown.high - around) / factor});
}

double Plot::x_at(double pixel) const
{
    return shown_x().at(std::clamp((pixel - area_.left()) / area_.width(), 0.0, 1.0));
}

QPointF Plot::point_of(double x, double y) const
{
    // Far outside the area, the painter would spend its time on what is clipped.
    return {area_.left() + std::clamp(shown_x().share_of(x), -2.0, 3.0) * area_.width(),
            area_.bottom() - std::clamp(shown_y_.share_of(y), -2.0, 3.0) * area_.height()};
}

std::optional<std::size_t> Plot::index_at_cursor(const Trace &trace) const
{
    if (!cursor_ || trace.values.empty())
        return std::nullopt;
    const double place = (*cursor_ - trace.start) / trace.step + (chart_.has_bars ? 0 : 0.5);
    return static_cast<std::size_t>(place > 0 ? std::min(place, static_cast<double>(trace.values.size() - 1))
                                              : 0);
}

QStringList Plot::reading() const
{
    QStringList lines;
    for (const Trace &trace : chart_.traces) {
        const std::optional<std::size_t> index = index_at_cursor(trace);
        if (!index)
            continue;
        const double x = trace.x(*index), y = trace.values[*index];
        if (lines.isEmpty() && !chart_.has_bars)
            lines << (chart_.x.text(x, trace.step / (chart_.x.unit.isEmpty() ? 1 : 10)) + ' ' +
                      chart_.x.title)
                         .trimmed();
        else if (lines.isEmpty() && chart_.x.is_whole && trace.step == 1)
            lines << exact_text(x);
        else if (lines.isEmpty())
            lines << tr("%1 to %2")
                         .arg(exact_text(x), exact_text(x + trace.step - (chart_.x.is_whole ? 1 : 0)));
        const QString value = chart_.y.unit.isEmpty() ? exact_text(y) : chart_.y.text(y, 0.1);
        lines << (trace.name.isEmpty() ? value : trace.name + ": " + value);
    }
    return lines;
}

void Plot::set_cursor(std::optional<double> x)
{
    cursor_ = x;
    setAccessibleDescription(reading().join(", "));
    update();
}

void Plot::mousePressEvent(QMouseEvent *event)
{
    grabbed_ = x_at(event->position().x());
}

void Plot::mouseMoveEvent(QMouseEvent *event)
{
    if (event->buttons() != Qt::NoButton && zoom_) {
        const double shift = grabbed_ - x_at(event->position().x());
        show_x({zoom_->low + shift, zoom_->high + shift});
    }
    set_cursor(x_at(event->position().x()));
}

void Plot::mouseDoubleClickEvent(QMouseEvent *)
{
    show_x(whole_x_);
}

void Plot::wheelEvent(QWheelEvent *event)
{
    zoom_by(std::pow(zoom_step, event->angleDelta().y() / 120.0), x_at(event->position().x()));
}

void Plot::keyPressEvent(QKeyEvent *event)
{
    const int key = event->key();
    const Interval shown = shown_x();
    const double x = cursor_.value_or(shown.at(0.5));
    if ((key == Qt::Key_Left || key == Qt::Key_Right) && !chart_.traces.empty()) {
        const double step =
            event->modifiers() & Qt::ShiftModifier ? shown.half() / 10 : chart_.traces[0].step;
        const double next =
            std::clamp(key == Qt::Key_Left ? x - step : x + step, whole_x_.low, whole_x_.high);
        if (next < shown.low || next > shown.high)
            show_x({next - shown.half(), next + shown.half()});
        set_cursor(next);
    } else if (key == Qt::Key_Plus || key == Qt::Key_Equal || key == Qt::Key_Minus) {
        zoom_by(key == Qt::Key_Minus ? 1 / zoom_step : zoom_step, x);
    } else if (key == Qt::Key_F || key == Qt::Key_Escape) {
        show_x(whole_x_);
        set_cursor(std::nullopt);
    } else {
        QWidget::keyPressEvent(event);
    }
}

void Plot::leaveEvent(QEvent *)
{
    set_cursor(std::nullopt);
}

} // namespace danbi::studio
