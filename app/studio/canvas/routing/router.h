// Gives each edge a path that stays clear of the cards, and its gauge a place of its own.
#pragma once

#include <QPainterPath>

#include <vector>

namespace danbi::studio {

struct Route {
    QPainterPath path;
    std::vector<QPointF> corners; // of a detour; a curve has none
    QPointF gauge;                // the centre of its capsule
    bool label_below = false;
    bool is_provisional = false;    // a straight line, for want of time
    std::vector<QRectF> neighbours; // the cards that text beside the gauge could run into
    QRectF reach;                   // a card that comes or goes in here may change the route

    QRectF gauge_box() const; // the capsule and its label
    // How wide a text may be that is centred on the gauge, between these heights above or below it.
    double room_for_text(double top, double bottom) const;

    static constexpr QSizeF text_area{240, 96}; // around the gauge
};

struct RouteRequest {
    QPointF from; // on the right side of a card
    QPointF to;   // on the left side of a card
    bool has_gauge = false;

    bool operator==(const RouteRequest &) const = default;
};

// Lives for one update of the drawing: later routes make way for earlier and kept ones. So that a
// tangle never delays an edit, it does a bounded amount of work and leaves the rest provisional.
class Router {
public:
    explicit Router(std::vector<QRectF> cards) : cards_(std::move(cards)) {}

    void keep(const RouteRequest &request, const Route &route);
    Route route(const RouteRequest &request);

private:
    bool try_curves(const RouteRequest &request, Route &route);
    bool try_detour(const RouteRequest &request, Route &route);
    void place_gauge(Route &route) const;

    std::vector<QRectF> cards_;
    std::vector<QRectF> gauges_;
    std::vector<QLineF> runs_;
    std::size_t effort_ = 0;
};

// The curve from one port to another, whatever is in the way.
QPainterPath plain_curve(QPointF from, QPointF to);

} // namespace danbi::studio
