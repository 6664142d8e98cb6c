// One line in the scene. A queue's gauge is an item of its own, so that no other line crosses over it.
#pragma once

#include "app/studio/canvas/live/figures.h"
#include "app/studio/canvas/routing/router.h"
#include "app/studio/document/diagram.h"

#include <QGraphicsItem>

namespace danbi::studio {

class Brush;
struct Theme;

struct EdgeState {
    // In a deadlock, the way from the kernel that waits to the one that it waits for.
    enum class Wait { none, along, against };

    bool selected = false;
    bool lit = false;    // under the pointer, or about to take a dropped kernel
    bool lifted = false; // one of its ends is being dragged
    Wait wait = Wait::none;
    bool is_stuck = false; // the run is paused or deadlocked, so what it holds says more than its rate
    bool is_running = false;
    std::optional<QueueFigures> figures;
    double weight = 0; // its bytes per second, from 0 to 1
};

// A line of text that is centred above or below a gauge.
struct WireText {
    QString text;
    QRectF box; // from the gauge
};

class EdgeItem : public QGraphicsItem {
public:
    EdgeItem(const Theme *const &theme, QGraphicsScene &scene);
    ~EdgeItem() override;

    const RouteRequest &request() const { return request_; }
    const Route &route() const { return route_; }
    void set_route(const RouteRequest &request, Route route);

    // A run adds to what the graph says. While it lasts it knows best, since its options may override
    // parameters.
    streams::Stream stream() const;

    QRectF capsule() const;
    QRectF labelled_box() const; // This holds the capsule, its label and the first line of the description.
    QPointF badge_point() const { return route_.gauge + QPointF(26, route_.label_below ? -8 : 8); }
    // The label and the description, in whole words that touch no card. What does not fit is left out.
    std::vector<WireText> texts(const QFont &font, bool is_brief) const;
    double distance_to(QPointF point) const;
    bool passes_near(const QRectF &area) const;

    QRectF boundingRect() const override { return route_.reach; }
    void paint(QPainter *painter, const QStyleOptionGraphicsItem *, QWidget *) override;

    Edge edge;
    EdgeState state;

private:
    class Gauge;

    QColor colour() const;
    void paint_arrows(Brush &brush) const;
    void paint_gauge(Brush &brush) const;
    QStringList label_parts() const;
    QStringList stream_parts() const;
    void paint_texts(Brush &brush) const;

    const Theme *const &theme_;
    std::unique_ptr<Gauge> gauge_;
    RouteRequest request_;
    Route route_;
    QPolygonF points_; // the path in straight pieces
};

} // namespace danbi::studio
