// An edge is a curve where one fits, and otherwise a detour with rounded corners.
#include "app/studio/canvas/routing/router.h"

#include "app/studio/canvas/routing/detour.h"
#include "app/studio/canvas/routing/geometry.h"

#include <algorithm>
#include <cmath>

namespace danbi::studio {
namespace {

constexpr double shortest_curve = 16; // in x; anything shorter turns back
constexpr double short_bend = 100;    // the least width of a curve's bend when it must be made early or late
constexpr double curve_clearance = 6;
constexpr double bend_radius = 14;
constexpr double detour_range = 160;        // how far from its ends a detour first looks for a way
constexpr std::size_t most_effort = 60'000; // steps of a search: some ten milliseconds

std::vector<QRectF> overlapping(const std::vector<QRectF> &rects, const QRectF &area)
{
    std::vector<QRectF> found;
    std::ranges::copy_if(rects, std::back_inserter(found), [&](const QRectF &r) { return overlap(r, area); });
    return found;
}

// Straight, then one bend between x = left and x = right, then straight again.
struct Curve {
    QPointF from, to;
    double left, right;

    QPointF bend_at(double t) const
    {
        const double across = 1.5 * t * (1 - t) + t * t * t, down = t * t * (3 - 2 * t);
        return {std::lerp(left, right, across), std::lerp(from.y(), to.y(), down)};
    }

    bool crosses(const QRectF &card) const
    {
        constexpr int pieces = 32;
        QPointF last = from;
        for (int i = 0; i <= pieces + 1; ++i) {
            const QPointF next = i <= pieces ? bend_at(double(i) / pieces) : to;
            if (overlap(span(last, next), card))
                return true;
            last = next;
        }
        return false;
    }

    QPainterPath path() const
    {
        QPainterPath path(from);
        if (from.y() != to.y()) {
            const double middle = (left + right) / 2;
            path.lineTo(left, from.y());
            path.cubicTo({middle, from.y()}, {middle, to.y()}, {right, to.y()});
        }
        path.lineTo(to);
        return path;
    }
};

QPainterPath rounded(const std::vector<QPointF> &corners)
{
    QPainterPath path(corners.front());
    for (std::size_t i = 1; i + 1 < corners.size(); ++i) {
        const QPointF back = corners[i - 1] - corners[i], on = corners[i + 1] - corners[i];
        const double radius = std::min({bend_radius, back.manhattanLength() / 2, on.manhattanLength() / 2});
        path.lineTo(corners[i] + back * radius / back.manhattanLength());
        path.quadTo(corners[i], corners[i] + on * radius / on.manhattanLength());
    }
    path.lineTo(corners.back());
    return path;
}

// The run of a detour that suits a gauge best: a long one, and horizontal if it can be.
QPainterPath gauge_run(const std::vector<QPointF> &corners)
{
    const auto merit = [&](std::size_t i) {
        const QPointF run = corners[i + 1] - corners[i];
        return std::abs(run.x()) > 70 ? 10 * std::abs(run.x()) : run.manhattanLength();
    };
    std::size_t best = 0;
    for (std::size_t i = 1; i + 1 < corners.size(); ++i)
        if (merit(i) > merit(best))
            best = i;
    QPainterPath run(corners[best]);
    run.lineTo(corners[best + 1]);
    return run;
}

} // namespace

QRectF Route::gauge_box() const
{
    return {gauge.x() - 27, gauge.y() - (label_below ? 7 : 21), 54, 28};
}

double Route::room_for_text(double top, double bottom) const
{
    double half = text_area.width() / 2;
    for (const QRectF &card : neighbours)
        if (card.top() < gauge.y() + bottom && gauge.y() + top < card.bottom())
            half = std::min(half, std::max(card.left() - gauge.x(), gauge.x() - card.right()));
    return std::max(0.0, 2 * half - 4);
}

void Router::keep(const RouteRequest &request, const Route &route)
{
    for (std::size_t i = 1; i < route.corners.size(); ++i)
        runs_.emplace_back(route.corners[i - 1], route.corners[i]);
    if (request.has_gauge && !route.is_provisional)
        gauges_.push_back(route.gauge_box());
}

Route Router::route(const RouteRequest &request)
{
    Route route{.gauge = (request.from + request.to) / 2, .is_provisional = effort_ > most_effort};
    if (route.is_provisional)
        route.path.addPolygon(QPolygonF{request.from, request.to});
    else if (!try_curves(request, route) && !try_detour(request, route))
        route.path = plain_curve(request.from, request.to);
    route.reach = grown(route.path.controlPointRect(), 30);
    if (request.has_gauge && !route.is_provisional)
        place_gauge(route);
    keep(request, route);
    return route;
}

bool Router::try_curves(const RouteRequest &request, Route &route)
{
    const QPointF from = request.from, to = request.to;
    if (to.x() - from.x() < shortest_curve)
        return false;
    std::vector<QRectF> in_the_way = overlapping(cards_, grown(span(from, to), curve_clearance));
    // A curve never turns back, so it cannot hit the cards at its own ends.
    std::erase_if(in_the_way, [&](const QRectF &card) { return card.contains(from) || card.contains(to); });

    effort_ += in_the_way.size();

    // A bend that takes all the room before or after the cards runs beside those of the cards' own lines.
    double first_left = to.x(), last_right = from.x();
    for (const QRectF &card : in_the_way) {
        first_left = std::min(first_left, card.left());
        last_right = std::max(last_right, card.right());
    }
    const double bend = std::min(short_bend, to.x() - from.x());
    for (const Curve &curve :
         {Curve{from, to, from.x(), to.x()}, Curve{from, to, from.x(), std::max(first_left, from.x() + bend)},
          Curve{from, to, std::min(last_right, to.x() - bend), to.x()}}) {
        const auto crossed = [&](const QRectF &card) { return curve.crosses(grown(card, curve_clearance)); };
        if (std::ranges::none_of(in_the_way, crossed)) {
            route.path = curve.path();
            return true;
        }
    }
    return false;
}

bool Router::try_detour(const RouteRequest &request, Route &route)
{
    // A path that leaves the area searched may have met a card outside it, so search wider.
    QRectF area = grown(span(request.from, request.to), detour_range);
    for (;;) {
        DetourRequest detour{request.from, request.to, overlapping(cards_, area)};
        std::ranges::copy_if(runs_, std::back_inserter(detour.taken),
                             [&](const QLineF &run) { return overlap(span(run.p1(), run.p2()), area); });
        route.corners = find_detour(detour, effort_);
        if (route.corners.empty())
            return false;
        route.path = rounded(route.corners);
        const QRectF used = grown(route.path.controlPointRect(), curve_clearance);
        if (area.contains(used))
            return true;
        area |= grown(used, detour_range);
    }
}

void Router::place_gauge(Route &route) const
{
    const QPainterPath along = route.corners.empty() ? route.path : gauge_run(route.corners);
    const QPointF start = along.elementAt(0);
    route.label_below = along.currentPosition().x() < start.x();

    std::vector<QRectF> taken = overlapping(gauges_, route.reach);
    const std::vector<QRectF> cards = overlapping(cards_, grown(route.reach, Route::text_area.width() / 2));
    std::ranges::copy(cards, std::back_inserter(taken));
    // The middle is tried again last, and stays if no place is free.
    for (const double share : {0.5, 0.62, 0.38, 0.72, 0.28, 0.82, 0.18, 0.5}) {
        route.gauge = along.pointAtPercent(share);
        const QRectF box = route.gauge_box();
        if (std::ranges::none_of(taken, [&](const QRectF &other) { return overlap(box, other); }))
            break;
    }
    QRectF text({}, Route::text_area);
    text.moveCenter(route.gauge);
    route.neighbours = overlapping(cards, text);
}

QPainterPath plain_curve(QPointF from, QPointF to)
{
    const QPointF pull(std::max(40.0, std::abs(to.x() - from.x()) / 2), 0);
    QPainterPath path(from);
    path.cubicTo(from + pull, to - pull, to);
    return path;
}

} // namespace danbi::studio
