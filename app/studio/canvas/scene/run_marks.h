// What the diagnosis marks behind the cards and lines: the culprit, and the critical path.
#pragma once

#include "app/studio/document/change.h"
#include "graphs/model/graph.h"

#include <QGraphicsItem>

namespace danbi::studio {

class Drawing;
struct Theme;

class RunMarks : public QGraphicsItem {
public:
    using Line = std::pair<ElementId, graphs::PortRef>; // This is a key of Drawing::edges().

    // They differ in shape as well as colour: the culprit has a solid band, and the path a string of beads.
    static QPen culprit_pen(const Theme &theme, bool is_trouble, double scale = 1);
    static QPen path_pen(const Theme &theme, double scale = 1);

    explicit RunMarks(const Drawing &drawing);

    void clear();

    QRectF boundingRect() const override;
    void paint(QPainter *painter, const QStyleOptionGraphicsItem *, QWidget *) override;

    bool is_trouble = false;
    std::vector<ElementId> culprit_cards;
    std::vector<Line> culprit_lines, path_lines;

private:
    const Drawing &drawing_;
};

} // namespace danbi::studio
