// The line, its arrows, and the capsule with its label.
#include "app/studio/canvas/scene/edge_item.h"

#include "app/studio/canvas/live/units.h"
#include "app/studio/canvas/routing/geometry.h"
#include "app/studio/canvas/scene/brush.h"

#include <QGraphicsScene>
#include <QWidget>

#include <limits>

namespace danbi::studio {
namespace {

constexpr double capsule_width = 46, capsule_height = 13;
constexpr double widest_stream_line = 90, line_height = 11;
constexpr double long_line = 1200, near = 40;
constexpr double nearly_full = 0.85;
constexpr double line_z = -2, gauge_z = -1;

} // namespace

class EdgeItem::Gauge : public QGraphicsItem {
public:
    explicit Gauge(const EdgeItem &owner) : owner_(owner) { setZValue(gauge_z); }

    QRectF boundingRect() const override
    {
        return {QPointF(Route::text_area.width(), Route::text_area.height()) / -2, Route::text_area};
    }

    void paint(QPainter *painter, const QStyleOptionGraphicsItem *, QWidget *) override
    {
        Brush brush(*painter, *owner_.theme_);
        if (brush.detail != Detail::shapes && !owner_.state.lifted)
            owner_.paint_gauge(brush);
    }

private:
    const EdgeItem &owner_;
};

EdgeItem::EdgeItem(const Theme *const &theme, QGraphicsScene &scene)
    : theme_(theme), gauge_(std::make_unique<Gauge>(*this))
{
    setZValue(line_z);
    scene.addItem(this);
    scene.addItem(gauge_.get());
}

EdgeItem::~EdgeItem() = default;

void EdgeItem::set_route(const RouteRequest &request, Route route)
{
    prepareGeometryChange();
    request_ = request;
    route_ = std::move(route);
    points_ = route_.is_provisional ? QPolygonF{request.from, request.to}
                                    : route_.path.toSubpathPolygons().value(0);
    gauge_->setPos(route_.gauge);
    gauge_->setVisible(request.has_gauge && !route_.is_provisional);
}

QRectF EdgeItem::capsule() const
{
    return request_.has_gauge ? QRectF(route_.gauge - QPointF(capsule_width, capsule_height) / 2,
                                       QSizeF(capsule_width, capsule_height))
                              : QRectF();
}

QRectF EdgeItem::labelled_box() const
{
    const double line = streams::stream_text(stream()).empty() ? 0 : line_height + 4;
    return route_.gauge_box().adjusted(0, route_.label_below ? -line : 0, 0, route_.label_below ? 0 : line);
}

double EdgeItem::distance_to(QPointF point) const
{
    double nearest = capsule().contains(point) ? 0 : std::numeric_limits<double>::max();
    if (route_.reach.contains(point))
        for (qsizetype i = 1; i < points_.size(); ++i)
            nearest = std::min(nearest, distance(point, {points_[i - 1], points_[i]}));
    return nearest;
}

// A long line covers little of its bounding rectangle.
bool EdgeItem::passes_near(const QRectF &area) const
{
    if (!overlap(route_.reach, area))
        return false;
    if (route_.reach.width() + route_.reach.height() < long_line)
        return true;
    for (qsizetype i = 1; i < points_.size(); ++i)
        if (overlap(grown(span(points_[i - 1], points_[i]), near), area))
            return true;
    return false;
}

QColor EdgeItem::colour() const
{
    const Theme &theme = *theme_;
    if (state.selected || state.wait != EdgeState::Wait::none || edge.badge.has_error ||
        edge.from.node == 0 || edge.to.node == 0)
        return state.selected ? theme.accent : theme.error;
    const QColor own = edge.kind == Edge::Kind::feedback     ? theme.feedback
                       : edge.kind == Edge::Kind::buffer_tie ? theme.buffer
                                                             : theme.queue;
    if (edge.is_left_out)
        return mix(theme.canvas, own, Brush::left_out_opacity);
    return state.lit ? mix(own, theme.text, 0.5) : own;
}

void EdgeItem::paint(QPainter *painter, const QStyleOptionGraphicsItem *, QWidget *widget)
{
    if (widget && !passes_near(painter->worldTransform().inverted().mapRect(QRectF(widget->rect()))))
        return;
    Brush brush(*painter, *theme_);
    const bool stands_out = state.selected || state.wait != EdgeState::Wait::none;
    const double usual = state.figures ? 1.4 + 3.6 * state.weight : edge.is_queue() ? 2 : 1.4;
    // A line stays almost a pixel wide on the screen. Qt draws any wider line far more slowly.
    const double width = std::max({usual, stands_out ? 2.6 : 0, std::min(0.99 / brush.scale, 4.0)});
    QPen pen(with_alpha(colour(), state.lifted ? 0.25 : 1),
             brush.detail == Detail::shapes || route_.is_provisional ? 0 : width, Qt::SolidLine, Qt::FlatCap);
    if (edge.kind == Edge::Kind::feedback)
        pen.setDashPattern({9 / width, 5 / width});
    else if (edge.kind == Edge::Kind::buffer_tie)
        pen.setDashPattern({1.5, 2});
    if (state.figures && state.figures->cut && pen.widthF() > 0) { // a pipe, between ranks
        painter->strokePath(route_.path, QPen(pen.color(), width + 3, Qt::SolidLine, Qt::FlatCap));
        pen.setColor(theme_->canvas);
    }
    painter->strokePath(route_.path, pen);
    if (brush.detail != Detail::shapes && !state.lifted)
        paint_arrows(brush);
}

void EdgeItem::paint_arrows(Brush &brush) const
{
    const auto arrow_at = [&](double share, double turn) {
        brush.chevron(route_.path.pointAtPercent(share), route_.path.angleAtPercent(share) + turn, colour());
    };
    if (state.wait != EdgeState::Wait::none) {
        // They stay out of the gauge's label, but one is always drawn.
        const double turn = state.wait == EdgeState::Wait::along ? 0 : 180;
        const auto is_clear = [&](double share) {
            return !grown(route_.gauge_box(), 5).contains(route_.path.pointAtPercent(share));
        };
        if (is_clear(0.2))
            arrow_at(0.2, turn);
        if (is_clear(0.85) || !is_clear(0.2))
            arrow_at(0.85, turn);
    } else if (edge.is_queue() && route_.label_below) {
        // It runs against the reading direction, so it says which way it flows.
        brush.chevron(route_.gauge - QPointF(capsule_width / 2 + 26, 0), 180, colour());
    }
    for (const auto &[end, at] : {std::pair(edge.from, request_.from), std::pair(edge.to, request_.to)})
        if (end.node == 0)
            brush.pill("?", at, theme_->error);
}

// Around the origin.
void EdgeItem::paint_gauge(Brush &brush) const
{
    const Theme &theme = *theme_;
    const QRectF shell = capsule().translated(-route_.gauge);
    const bool stands_out = state.selected || state.lit || state.wait != EdgeState::Wait::none;
    // From afar, a capsule with nothing to show would only clutter the lines.
    if (brush.detail == Detail::full || stands_out || state.figures || edge.initial_items > 0)
        brush.box(shell, capsule_height / 2, theme.canvas,
                  QPen(stands_out ? colour() : mix(colour(), theme.canvas, 0.3), stands_out ? 1.6 : 1));

    if (state.figures && state.figures->fused) {
        if (brush.detail == Detail::full)
            brush.text(QStringLiteral("fused"), theme.small_font, theme.working, {0, 3.5}, Qt::AlignHCenter);
        else // A fused queue holds nothing, so the line runs through it.
            brush.painter.fillRect(shell.adjusted(0, 5, 0, -5), theme.working);
    } else if (state.figures && state.figures->fill > 0.005) {
        QRectF level = shell.adjusted(2.5, 2.5, -2.5, -2.5);
        level.setWidth(std::max(2.0, level.width() * state.figures->fill));
        const QColor usual = edge.kind == Edge::Kind::feedback ? theme.feedback : theme.accent;
        brush.box(level, level.height() / 2,
                  state.figures->standing_by           ? theme.input_empty
                  : state.figures->fill >= nearly_full ? theme.output_full
                                                       : usual);
    } else if (!state.figures) {
        for (int item = 0; item < std::min(edge.initial_items, 5); ++item)
            brush.dot({shell.left() + 7 + 8 * item, 0}, 2.8, colour());
    }
    if (brush.detail >= Detail::brief)
        paint_texts(brush);
    brush.badge(edge.badge, badge_point() - route_.gauge);
}

QStringList EdgeItem::label_parts() const
{
    QStringList parts;
    if (edge.kind == Edge::Kind::feedback)
        parts << QStringLiteral("feedback");
    if (!edge.caption.empty() && !state.figures)
        parts << qt(edge.caption);
    if (state.figures && state.is_stuck)
        parts << format_count(double(state.figures->left)) + " of " +
                     format_count(double(state.figures->capacity));
    else if (state.figures && state.figures->cut)
        parts << format_byte_rate(state.figures->bytes_per_second);
    else if (state.figures)
        parts << format_rate(state.figures->items_per_second);
    if (state.figures && state.figures->baseline_rate)
        parts.back() += ' ' + format_change(*state.figures->baseline_rate, state.figures->items_per_second);
    return parts;
}

QStringList EdgeItem::stream_parts() const
{
    constexpr int digits = 5;
    return qt(streams::stream_text(stream(), digits)).split(", ", Qt::SkipEmptyParts);
}

std::vector<WireText> EdgeItem::texts(const QFont &font, bool is_brief) const
{
    const double height = 1.1 * font.pixelSize();
    std::vector<WireText> lines;
    // Fills lines away from the gauge with whole parts, and breaks a part that is too long between its words.
    const auto fill = [&](const QStringList &parts, const QString &separator, bool below, int most_lines,
                          double widest) {
        const auto first = std::ssize(lines);
        const auto top_of = [&](qsizetype row) {
            return below ? capsule_height / 2 + 3 + double(row) * height
                         : -capsule_height / 2 - 1 - double(row + 1) * height;
        };
        const double room = route_.room_for_text(std::min(top_of(0), top_of(most_lines - 1)),
                                                 std::max(top_of(0), top_of(most_lines - 1)) + height);
        const auto fits = [&](const QString &text) { return text_width(text, font) <= room; };
        for (const QString &part : parts) {
            const auto used = std::ssize(lines) - first;
            if (const QString joined = used > 0 ? lines.back().text + separator + part : QString();
                used > 0 && text_width(joined, font) <= std::min(room, widest))
                lines.back().text = joined;
            else if (used < most_lines && fits(part))
                lines.push_back({part});
            else if (used + 1 < most_lines && fits(part.section(' ', 0, 0)) && fits(part.section(' ', 1)))
                lines.insert(lines.end(),
                             {WireText{part.section(' ', 0, 0)}, WireText{part.section(' ', 1)}});
        }
        for (auto row = first; row < std::ssize(lines); ++row) {
            const double width = text_width(lines[row].text, font) + 2;
            lines[row].box = {-width / 2, top_of(below ? row - first : std::ssize(lines) - 1 - row), width,
                              height};
        }
    };
    const QStringList label = label_parts();
    if (is_brief && edge.repeats_output && edge.kind != Edge::Kind::feedback && !state.is_stuck &&
        (state.figures || label.isEmpty()))
        return lines;
    fill(label, " · ", route_.label_below, 1, Route::text_area.width());
    if (!is_brief && !edge.has_line_below)
        fill(stream_parts(), ", ", !route_.label_below, route_.corners.empty() ? 3 : 1,
             route_.corners.empty() ? widest_stream_line : Route::text_area.width());
    else if (label.isEmpty() && !(is_brief && edge.repeats_stream))
        fill(stream_parts().mid(0, is_brief ? 1 : -1), ", ", route_.label_below, 1, widest_stream_line);
    return lines;
}

streams::Stream EdgeItem::stream() const
{
    streams::Stream shown = edge.stream;
    for (const streams::Property property : streams::properties)
        if (state.figures && (state.is_running || !shown[property].is_known()) &&
            state.figures->stream[property].is_known())
            shown[property] = state.figures->stream[property];
    return shown;
}

// The ground keeps a slanting line from running through the text.
void EdgeItem::paint_texts(Brush &brush) const
{
    const QFont &font = brush.legible(theme_->small_font);
    for (const auto &[text, box] : texts(font, brush.detail == Detail::brief)) {
        brush.painter.fillRect(box, with_alpha(theme_->canvas, 0.85));
        brush.text(text, font, theme_->muted_text, {0, box.top() + 0.88 * font.pixelSize()},
                   Qt::AlignHCenter);
    }
}

} // namespace danbi::studio
