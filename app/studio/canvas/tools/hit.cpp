// Tries things in the reverse of the order in which they are painted.
#include "app/studio/canvas/tools/hit.h"

#include "app/studio/canvas/routing/geometry.h"
#include "app/studio/canvas/scene/brush.h"
#include "app/studio/canvas/scene/drawing.h"
#include "app/studio/document/document.h"

namespace danbi::studio {
namespace {

constexpr double pin_reach = 12, line_reach = 6;
// Further out the pins are not drawn, and a press anywhere on a card moves it.
constexpr double least_zoom_for_pins = 0.28;

bool is_near(QPointF a, QPointF b, double reach)
{
    return QLineF(a, b).length() <= reach;
}

Hit hit_on_pins(const CardItem &item, QPointF point)
{
    const Card &card = item.card();
    for (const Side side : {Side::input, Side::output}) {
        const int pins = static_cast<int>(card.pins(side).size());
        for (int row = 0; row < pins + (card.kind == Card::Kind::own_kernel); ++row)
            if (is_near(point, item.pin_point(side, row), pin_reach))
                return {row < pins ? Hit::Part::pin : Hit::Part::add_port, card.id, {card.id, side, row}};
    }
    return {};
}

Hit hit_on_card(const CardItem &item, QPointF point, double zoom)
{
    const Card &card = item.card();
    if (zoom >= least_zoom_for_pins) {
        if (const Hit hit = hit_on_pins(item, point); hit.part != Hit::Part::nothing)
            return hit;
        if (card.badge.count > 0 && is_near(point, item.badge_point(), badge_radius))
            return {Hit::Part::badge, card.id};
        if (const ElementId link = item.link_at(point))
            return {Hit::Part::ticket_link, link, {card.id}};
    }
    return item.footprint_at(zoom).contains(point) ? Hit{Hit::Part::card, card.id, {card.id}} : Hit{};
}

} // namespace

Hit hit_at(const Drawing &drawing, QPointF point, double zoom)
{
    const std::vector<QRectF> places = place_tags(drawing, zoom);
    for (std::size_t i = 0; i < places.size(); ++i)
        if (const Tag &tag = drawing.tags[i]; tag.click && places[i].contains(point))
            return {.part = Hit::Part::button, .id = tag.element, .button = &tag};

    Hit top;
    for (const Card &card : drawing.document().diagram().cards) {
        const CardItem &item = *drawing.card(card.id);
        if (!grown(item.rect(), pin_reach).adjusted(0, 0, 0, item.state.room_below).contains(point))
            continue;
        if (const Hit hit = hit_on_card(item, point, zoom); hit.part != Hit::Part::nothing) {
            top = hit;
            if (item.state.selected)
                break;
        }
    }
    if (top.part != Hit::Part::nothing)
        return top;

    for (const auto &[key, item] : drawing.edges())
        if (item->edge.badge.count > 0 && is_near(point, item->badge_point(), badge_radius))
            return {.part = Hit::Part::badge, .id = key.first, .edge = item.get()};
    const EdgeItem *edge = edge_at(drawing, point, line_reach / std::min(zoom, 1.0));
    return edge ? Hit{.part = Hit::Part::edge, .id = edge->edge.id, .edge = edge} : Hit{};
}

const EdgeItem *edge_at(const Drawing &drawing, QPointF point, double reach)
{
    const EdgeItem *nearest = nullptr;
    for (const auto &[key, item] : drawing.edges())
        if (const double away = item->distance_to(point); away < reach) {
            reach = away;
            nearest = item.get();
        }
    return nearest;
}

} // namespace danbi::studio
