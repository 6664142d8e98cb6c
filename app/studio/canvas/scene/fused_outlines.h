// A quiet outline behind each group of kernels that is compiled into one loop.
#pragma once

#include "graphs/model/graph.h"

#include <QGraphicsItem>

namespace danbi::graphs {
struct Plan;
}

namespace danbi::studio {

class Drawing;

class FusedOutlines : public QGraphicsItem {
public:
    // A group gets one box. If that would also hold other cards, each of its cards gets a box instead, and
    // bands along its queues join them.
    struct Outline {
        std::vector<graphs::ElementId> cards;
        std::vector<QRectF> boxes;
        std::vector<QPainterPath> bands;
    };

    explicit FusedOutlines(const Drawing &drawing);

    void find_groups(const graphs::Plan *plan); // A graph with errors has no plan, and so no groups.
    void follow_places();
    const std::vector<Outline> &outlines() const { return outlines_; }

    QRectF boundingRect() const override { return bounds_; }
    void paint(QPainter *painter, const QStyleOptionGraphicsItem *, QWidget *) override;

private:
    const Drawing &drawing_;
    std::vector<Outline> outlines_;
    QRectF bounds_;
};

} // namespace danbi::studio
