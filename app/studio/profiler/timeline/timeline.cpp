// Where the lanes lie, what is under a point, and the painting. The mouse and keys are in timeline_input.cpp.
#include "app/studio/profiler/timeline/timeline.h"

#include "app/studio/canvas/live/units.h"
#include "app/studio/canvas/scene/brush.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/profiler/model/profile.h"
#include "app/studio/profiler/timeline/lane_painter.h"

#include <QHelpEvent>
#include <QScrollBar>
#include <QToolTip>

namespace danbi::studio {
namespace {

constexpr int names_width = 76;
constexpr int least_pitch = 8, most_pitch = 64, named_pitch = 12;
constexpr Nanos shortest_view = 20;
constexpr std::size_t most_named_in_a_mix = 6;

} // namespace

Timeline::Timeline(Profile &profile) : profile_(profile)
{
    setAccessibleName(tr("Lanes"));
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::StrongFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setBackgroundRole(QPalette::Window);
    connect(&profile, &Profile::cleared, this, [this] {
        view_.reset();
        cursor_.reset();
        drag_.reset();
    });
    for (const auto signal : {&Profile::updated, &Profile::span_changed, &Profile::selection_changed})
        connect(&profile, signal, this, &Timeline::follow_profile);
}

Span Timeline::view() const
{
    return view_.value_or(Span{0, std::max(profile_.length(), shortest_view)});
}

void Timeline::set_view(Span view)
{
    const Nanos length = std::max(view.length(), shortest_view);
    view_.reset();
    if (length < profile_.length()) {
        const Nanos from = std::clamp<Nanos>(view.from, 0, profile_.length() - length);
        view_ = Span{from, from + length};
    }
    viewport()->update();
}

void Timeline::show_all()
{
    set_view({0, profile_.length()});
}

TimeAxis Timeline::axis() const
{
    return {view(), names_width, double(std::max(1, viewport()->width() - names_width))};
}

int Timeline::lane_pitch() const
{
    const int lanes = std::max(1, int(profile_.threads().size()));
    return std::clamp((viewport()->height() - axis_height) / lanes, least_pitch, most_pitch);
}

int Timeline::lane_top(std::size_t thread) const
{
    return int(thread) * lane_pitch() - verticalScrollBar()->value();
}

int Timeline::lanes_height() const
{
    return std::min(viewport()->height() - axis_height, int(profile_.threads().size()) * lane_pitch());
}

QPoint Timeline::point_of(std::size_t thread, Nanos time) const
{
    constexpr double far = 1e6;
    return {qRound(std::clamp(axis().x_of(time), -far, far)), lane_top(thread) + lane_pitch() / 2};
}

std::optional<Timeline::Place> Timeline::place_at(QPoint point) const
{
    const std::size_t thread = (point.y() + verticalScrollBar()->value()) / lane_pitch();
    if (point.x() < names_width || point.y() < 0 || point.y() >= lanes_height() ||
        thread >= profile_.threads().size())
        return std::nullopt;
    return Place{thread, axis().time_at(point.x() + 0.5)};
}

std::optional<launch::Call> Timeline::call_at(Place place) const
{
    const auto call = profile_.calls().last_by(place.thread, place.time);
    return call && span_of(*call).to > place.time ? call : std::nullopt;
}

QString Timeline::describe(QPoint point) const
{
    const auto place = place_at(point);
    if (!place)
        return {};
    const QString thread = qt(profile_.threads()[place->thread]);
    const Span column{axis().time_at(point.x()), std::max(axis().time_at(point.x() + 1), place->time + 1)};
    if (const auto call = call_at(*place); call && call->duration >= column.length())
        return tr("%1 for %2\non %3, from %4")
            .arg(profile_.kernel_name(call->kernel), format_duration(in_seconds(call->duration)), thread,
                 format_moment(span_of(*call).from, call->duration / 10));

    std::map<std::uint32_t, Nanos> times;
    profile_.calls().sum(place->thread, column, times);
    std::vector<std::pair<Nanos, QString>> parts{{column.length(), tr("between calls")}};
    for (const auto &[kernel, time] : times) {
        parts.front().first -= time;
        parts.emplace_back(time, profile_.kernel_name(kernel));
    }
    std::ranges::sort(parts, std::greater());
    parts.resize(std::min(parts.size(), most_named_in_a_mix));
    QString text = tr("%1 at %2").arg(thread, format_moment(column.from, column.length()));
    for (const auto &[time, name] : parts)
        if (time > 0)
            text += '\n' + format_percent(double(time) / double(column.length())) + ' ' + name;
    return text;
}

void Timeline::follow_profile()
{
    verticalScrollBar()->setRange(0, int(profile_.threads().size()) * lane_pitch() - lanes_height());
    verticalScrollBar()->setPageStep(lanes_height());
    verticalScrollBar()->setSingleStep(lane_pitch());
    viewport()->update();
}

void Timeline::resizeEvent(QResizeEvent *)
{
    follow_profile();
}

bool Timeline::viewportEvent(QEvent *event)
{
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    QToolTip::showText(help->globalPos(), plain_tooltip(describe(help->pos())), viewport(),
                       QRect(help->pos(), QSize(1, 1)));
    return true;
}

void Timeline::paintEvent(QPaintEvent *)
{
    if (profile_.threads().empty())
        return;
    QPainter painter(viewport());
    axis().paint(painter, lanes_height());
    if (view_) { // where the view lies in the whole run
        const TimeAxis whole{{0, profile_.length()}, axis().left, axis().width};
        const double width = std::max(6.0, whole.x_of(view_->to) - whole.x_of(view_->from));
        const double left = std::min(whole.x_of(view_->from), viewport()->width() - width);
        painter.fillRect(QRectF(left, lanes_height() + axis_height - 3, width, 3), Theme::current().accent);
    }
    painter.setClipRect(0, 0, viewport()->width(), lanes_height());
    paint_lanes(painter);
    painter.setClipRect(names_width, 0, viewport()->width(), lanes_height());
    paint_marks(painter);
}

void Timeline::paint_lanes(QPainter &painter) const
{
    const Theme &theme = Theme::current();
    const int pitch = lane_pitch();
    const int height = pitch - (pitch > named_pitch ? 2 : 1);
    LanePainter lanes(painter, profile_, axis());
    for (std::size_t thread = verticalScrollBar()->value() / pitch;
         thread < profile_.threads().size() && lane_top(thread) < lanes_height(); ++thread) {
        lanes.paint(thread, lane_top(thread), height);
        if (pitch < named_pitch && thread % 2 == 1)
            continue;
        const bool has_cursor = hasFocus() && cursor_ && cursor_->thread == thread;
        painter.setFont(theme.label_font);
        painter.setPen(has_cursor ? theme.accent : theme.muted_text);
        painter.drawText(QPointF(2, lane_top(thread) + height / 2.0 + 4),
                         painter.fontMetrics().elidedText(qt(profile_.threads()[thread]), Qt::ElideMiddle,
                                                          names_width - 8));
    }
}

void Timeline::paint_marks(QPainter &painter) const
{
    const Theme &theme = Theme::current();
    const auto x_of = [this](Nanos time) { return std::clamp(point_of(0, time).x(), 0, width() + 4); };
    if (const auto &span = profile_.span()) {
        const int from = x_of(span->from), to = x_of(span->to);
        painter.fillRect(0, 0, from, height(), with_alpha(theme.window, 0.6));
        painter.fillRect(to, 0, width(), height(), with_alpha(theme.window, 0.6));
        for (const int x : {from, to})
            painter.fillRect(x - 1, 0, 2, height(), theme.accent);
    }
    if (!cursor_)
        return;
    const int top = lane_top(cursor_->thread);
    painter.fillRect(x_of(cursor_->time), top, 1, lane_pitch() - 1, theme.text);
    if (const auto call = call_at(*cursor_)) {
        const int from = x_of(span_of(*call).from);
        painter.setPen(QPen(theme.text, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.drawRect(from, top + 1, x_of(span_of(*call).to) - from, lane_pitch() - 4);
    }
}

} // namespace danbi::studio
