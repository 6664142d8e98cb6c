// The plot's scales and read-out. plot_input.cpp takes the mouse and the keyboard, and plot_painting.cpp
// draws.
#include "app/studio/panels/plot/plot.h"

#include <algorithm>
#include <cmath>

namespace danbi::studio {
namespace {

constexpr double headroom = 0.08;
constexpr double least_used_share = 0.55; // a scale that followed every frame would never stand still
constexpr double fewest_shown_steps = 4;

Interval scale_for(Interval used, Interval present, bool afresh)
{
    used = used.drawable();
    if (afresh || used.low < present.low || used.high > present.high ||
        used.half() < present.half() * least_used_share)
        return Interval{used.at(-headroom), used.at(1 + headroom)}.drawable();
    return present;
}

// Shifts `wanted` into `whole`. Gives nothing if it is no smaller.
std::optional<Interval> zoom_within(Interval wanted, Interval whole)
{
    if (!(wanted.half() < whole.half()))
        return std::nullopt;
    const double shift = std::max(whole.low - wanted.low, 0.0) + std::min(whole.high - wanted.high, 0.0);
    return Interval{wanted.low + shift, wanted.high + shift}.drawable();
}

} // namespace

Plot::Plot()
{
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setCursor(Qt::CrossCursor);
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void Plot::present(Chart chart)
{
    const bool afresh = chart_.traces.empty() || chart_.y_range != chart.y_range;
    const Interval before = whole_x_;
    const double cursor_share = cursor_ ? shown_x().share_of(cursor_->x()) : 0;
    chart_ = std::move(chart);
    scale(afresh);
    // When an axis moves, as a radio's does, the cursor stays under the pointer.
    if (cursor_ && underMouse() && before != whole_x_)
        cursor_->setX(shown_x().at(cursor_share));
    set_cursor(cursor_);
}

void Plot::scale(bool afresh)
{
    const bool has_bars = chart_.style == TraceStyle::bars;
    Interval x;
    for (const Trace &trace : chart_.traces)
        if (!trace.xs.empty())
            x = x.with(finite_span(trace.xs));
        else if (!trace.values.empty())
            x = x.with({trace.start, trace.x(trace.values.size() - (has_bars ? 0 : 1))});
    for (const Band &band : chart_.bands)
        x = x.with(band.x);
    if (!chart_.is_square)
        whole_x_ = chart_.x_range      ? chart_.x_range->drawable()
                   : chart_.is_plane() ? scale_for(x, whole_x_, afresh)
                                       : x.drawable();
    if (zoom_x_ && !chart_.is_square)
        zoom_x_ = zoom_within(*zoom_x_, whole_x_);

    // A scale that followed the level would run away from the pointer that drags it.
    if (gesture_ == Gesture::level)
        return;
    Interval y = used_y();
    if (chart_.is_square)
        y = y.with(x);
    if (chart_.is_square && !y.is_empty())
        y = y.with({-y.high, -y.low});
    whole_y_ = chart_.y_range ? chart_.y_range->drawable() : scale_for(y, whole_y_, afresh);
    if (has_bars)
        whole_y_.low = 0;
    if (chart_.is_square)
        whole_x_ = whole_y_;
}

Interval Plot::used_y() const
{
    Interval used = chart_.style == TraceStyle::bars ? Interval{0, 1} : Interval{};
    for (const Trace &trace : chart_.traces) {
        const auto [first, end] = zoom_x_ ? indices_in(trace, *zoom_x_) : IndexRange{0, trace.values.size()};
        used = used.with(finite_span(std::span(trace.values).subspan(first, end - first)));
    }
    if (chart_.greatest_depth > 0)
        used.low = std::max(used.low, used.high - chart_.greatest_depth);
    return chart_.level ? used.with({chart_.level->value, chart_.level->value}) : used;
}

void Plot::show_part(Interval x, Interval y)
{
    zoom_x_ = zoom_within(x, whole_x_);
    zoom_y_ = chart_.is_plane() ? zoom_within(y, whole_y_) : std::nullopt;
    scale(!chart_.is_plane());
    update();
}

void Plot::zoom_by(double factor, QPointF around)
{
    constexpr double closest = 1e-6;
    const bool has_steps = !chart_.traces.empty() && chart_.traces[0].xs.empty();
    const double narrowest =
        has_steps ? fewest_shown_steps * chart_.traces[0].step / 2 : whole_x_.half() * closest;
    if (factor > 1 && shown_x().half() < narrowest)
        return;
    const auto scaled = [factor](Interval shown, double fixed) {
        return Interval{fixed - (fixed - shown.low) / factor, fixed + (shown.high - fixed) / factor};
    };
    show_part(scaled(shown_x(), around.x()), scaled(shown_y(), around.y()));
}

std::optional<std::size_t> Plot::index_at_cursor(const Trace &trace) const
{
    if (!cursor_ || trace.values.empty() || chart_.is_plane())
        return std::nullopt;
    if (!trace.xs.empty())
        return std::ranges::min_element(trace.xs, {},
                                        [this](double x) { return std::abs(x - cursor_->x()); }) -
               trace.xs.begin();
    const double place =
        (cursor_->x() - trace.start) / trace.step + (chart_.style == TraceStyle::bars ? 0 : 0.5);
    return static_cast<std::size_t>(place > 0 ? std::min(place, static_cast<double>(trace.values.size() - 1))
                                              : 0);
}

QStringList Plot::reading() const
{
    if (cursor_ && chart_.raster)
        return chart_.raster->reading(cursor_->x(), cursor_->y());
    if (cursor_ && chart_.is_plane())
        return {chart_.x.text(cursor_->x(), area().x_per_pixel()) + ", " +
                chart_.y.text(cursor_->y(), area().y_per_pixel())};
    QStringList lines;
    for (const Trace &trace : chart_.traces) {
        const std::optional<std::size_t> index = index_at_cursor(trace);
        if (!index)
            continue;
        const double x = trace.x(*index), y = trace.values[*index];
        if (lines.isEmpty() && chart_.style != TraceStyle::bars)
            lines << (chart_.x.text(x, trace.step / (chart_.x.unit.isEmpty() ? 1 : 10)) + ' ' +
                      chart_.x.title)
                         .trimmed();
        else if (lines.isEmpty() && chart_.x.spell)
            lines << tr("%1 to %2")
                         .arg(chart_.x.text(x, trace.step), chart_.x.text(x + trace.step, trace.step));
        else if (lines.isEmpty() && chart_.x.is_whole && trace.step == 1)
            lines << exact_text(x);
        else if (lines.isEmpty())
            lines << tr("%1 to %2")
                         .arg(exact_text(x), exact_text(x + trace.step - (chart_.x.is_whole ? 1 : 0)));
        const QString value =
            chart_.y.unit.isEmpty() && !chart_.y.spell ? exact_text(y) : chart_.y.text(y, 0.1);
        lines << (trace.name.isEmpty() ? value : trace.name + ": " + value);
    }
    return lines;
}

void Plot::set_cursor(std::optional<QPointF> value)
{
    cursor_ = value;
    setAccessibleDescription(reading().join(", "));
    update();
}

} // namespace danbi::studio
