// A card's place in the scene, and how much of it to draw at the present zoom.
#include "app/studio/canvas/scene/card_item.h"

#include "app/studio/canvas/scene/brush.h"
#include "app/studio/canvas/scene/card_painting.h"
#include "app/studio/canvas/scene/card_text.h"
#include "app/studio/canvas/scene/ticket_marks.h"

#include <QPainterPath>

namespace danbi::studio {
namespace {

// The stream passes below the names of the ports, so that they stay readable.
void paint_bypass(Brush &brush, const Card &card)
{
    const QPointF in = card.pin_offset(Side::input, 0), out = card.pin_offset(Side::output, 0), dip(0, 32);
    QPainterPath path(in);
    path.cubicTo(in + dip, out + dip, out);
    brush.painter.strokePath(path, QPen(brush.theme.queue, 2));
    brush.chevron(path.pointAtPercent(0.5), 0, brush.theme.queue);
}

} // namespace

void CardItem::set_card(const Card &card, QPointF offset)
{
    if (card.rect.size() != card_.rect.size())
        prepareGeometryChange();
    if (card != card_)
        card_ = card;
    setPos(card.rect.topLeft() + offset);
}

QRectF CardItem::footprint() const
{
    const double stack = card_.parallel ? card_metrics::stack_offset : 0;
    return rect().adjusted(0, -stack, stack, 0);
}

QRectF CardItem::footprint_at(double zoom) const
{
    QRectF shown = footprint();
    if (card_.kind == Card::Kind::note)
        shown.setHeight(lay_out_note(card_, zoom, state.room_below).height);
    return shown;
}

ElementId CardItem::link_at(QPointF point) const
{
    return ticket_link_at(card_, point - pos());
}

QRectF CardItem::boundingRect() const
{
    constexpr double margin = 12;
    return QRectF({}, card_.rect.size())
        .adjusted(-NameLines::overhang, -margin, NameLines::overhang, margin + state.room_below);
}

void CardItem::paint(QPainter *painter, const QStyleOptionGraphicsItem *, QWidget *)
{
    Brush brush(*painter, *theme_);
    const double opacity = painter->opacity();
    if (!card_.enabled || card_.bypass)
        painter->setOpacity(opacity * Brush::left_out_opacity);
    paint_card(brush, card_, state);
    painter->setOpacity(opacity);
    if (card_.enabled && card_.bypass && !card_.inputs.empty() && !card_.outputs.empty())
        paint_bypass(brush, card_);
    brush.badge(card_.badge, badge_point() - pos());
}

} // namespace danbi::studio
