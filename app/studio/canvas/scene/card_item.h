// One node in the scene. It only draws: gestures belong to the tools, and the selection to the document.
#pragma once

#include "app/studio/canvas/live/figures.h"
#include "app/studio/document/card.h"

#include <QGraphicsItem>

namespace danbi::studio {

struct Theme;

// What a run shows on a kernel's card.
struct CardOverlay {
    KernelFigures figures;
    double heat = 0; // from 0 to 1, and in a comparison from -1
    bool shows_work_share = false;
    std::optional<KernelFigures> baseline; // in the run that this one is compared with
};

struct CardState {
    bool selected = false;
    bool alarmed = false;  // it crashed, or is part of a deadlock
    double room_below = 0; // A note may grow this much when it is seen from afar.
    std::vector<ElementId> selected_links;
    std::optional<CardOverlay> overlay;
};

class CardItem : public QGraphicsItem {
public:
    explicit CardItem(const Theme *const &theme) : theme_(theme) {}

    const Card &card() const { return card_; }
    void set_card(const Card &card, QPointF offset);

    // In the scene, and so with the offset of a drag under way.
    QRectF rect() const { return {pos(), card_.rect.size()}; }
    QRectF footprint() const;               // with the stack of a parallel kernel
    QRectF footprint_at(double zoom) const; // with what a note grows by
    QPointF pin_point(Side side, int row) const { return pos() + card_.pin_offset(side, row); }
    QPointF badge_point() const { return rect().topRight() + QPointF(-4, 2); }
    ElementId link_at(QPointF point) const; // a drawn ticket link, or 0

    QRectF boundingRect() const override;
    void paint(QPainter *painter, const QStyleOptionGraphicsItem *, QWidget *) override;

    CardState state;

private:
    const Theme *const &theme_;
    Card card_;
};

} // namespace danbi::studio
