// Compares the document's diagram with the items, and touches only what differs.
#include "app/studio/canvas/scene/drawing.h"

#include "app/studio/canvas/routing/geometry.h"
#include "app/studio/canvas/scene/brush.h"
#include "app/studio/document/document.h"

#include <unordered_set>

namespace danbi::studio {
namespace {

constexpr double loose_end = 110;   // the length of a line to a card that does not exist
constexpr int routing_pause_ms = 8; // The view is painted before a tangle's next routes are sought.

Drawing::Edges::key_type key_of(const Edge &edge)
{
    return {edge.id, edge.kind == Edge::Kind::port_tie ? edge.input : graphs::PortRef()};
}

} // namespace

Drawing::Drawing(const Document &document, const Theme &theme) : document_(document), theme_(&theme)
{
    // With an index, moving many cards costs more than the index ever saves.
    setItemIndexMethod(NoIndex);
    connect(&routing_timer_, &QTimer::timeout, this, &Drawing::follow_places);
    addItem(&fused_);
    addItem(&marks);
    follow_diagram();
}

Drawing::~Drawing() = default;

void Drawing::set_theme(const Theme &theme)
{
    theme_ = &theme;
    update();
}

void Drawing::follow_diagram()
{
    fused_.find_groups(document_.checked().plan ? &*document_.checked().plan : nullptr);
    follow_places();
}

void Drawing::follow_places()
{
    follow_edges(follow_cards());
    find_room_for_notes();
    update();
}

void Drawing::finish_routing()
{
    while (routing_timer_.isActive())
        follow_edges({});
}

void Drawing::follow_selection()
{
    const std::unordered_set selected(document_.selection().begin(), document_.selection().end());
    for (const auto &[id, item] : cards_) {
        item->state.selected = selected.contains(id);
        item->setZValue(item->state.selected ? 1 : 0);
        item->state.selected_links.clear();
        for (const graphs::TicketLink &link : item->card().links)
            if (selected.contains(link.id))
                item->state.selected_links.push_back(link.id);
    }
    for (const auto &[key, item] : edges_)
        item->state.selected = selected.contains(key.first);
    update();
}

void Drawing::set_drag_offset(QPointF offset, ElementId afloat)
{
    if (offset == drag_offset_ && afloat == afloat_)
        return;
    drag_offset_ = offset;
    const ElementId landed = std::exchange(afloat_, afloat);
    std::vector<QRectF> disturbed = follow_cards();
    if (landed != afloat && card(landed))
        disturbed.push_back(card(landed)->footprint());
    follow_edges(disturbed);
    update();
}

// Returns the places that cards have left or come to.
std::vector<QRectF> Drawing::follow_cards()
{
    const Diagram &diagram = document_.diagram();
    std::vector<QRectF> disturbed;
    std::erase_if(cards_, [&](const auto &entry) {
        const bool is_gone = !diagram.card(entry.first);
        if (is_gone)
            disturbed.push_back(entry.second->footprint());
        return is_gone;
    });
    for (const Card &card : diagram.cards) {
        std::unique_ptr<CardItem> &item = cards_[card.id];
        if (!item)
            addItem((item = std::make_unique<CardItem>(theme_)).get());
        const QRectF before = item->footprint();
        item->set_card(card, item->state.selected ? drag_offset_ : QPointF());
        if (item->footprint() != before)
            disturbed.insert(disturbed.end(), {before, item->footprint()});
    }
    return disturbed;
}

// Each note looks at every card, so only the first ones are given room.
void Drawing::find_room_for_notes()
{
    constexpr int most_notes = 32;
    constexpr double gap = 14;
    const std::vector<Card> &all = document_.diagram().cards;
    int notes = 0;
    for (const Card &note : all) {
        if (note.kind != Card::Kind::note || ++notes > most_notes)
            continue;
        double room = 2 * note.rect.height();
        for (const Card &other : all)
            if (other.id != note.id && other.rect.bottom() > note.rect.bottom() &&
                other.rect.left() < note.rect.right() && note.rect.left() < other.rect.right())
                room = std::min(room, other.rect.top() - note.rect.bottom() - gap);
        card(note.id)->state.room_below = std::max(0.0, room);
    }
}

void Drawing::follow_edges(const std::vector<QRectF> &disturbed)
{
    std::vector<QRectF> footprints;
    for (const Card &each : document_.diagram().cards)
        if (each.id != afloat_)
            footprints.push_back(card(each.id)->footprint());
    Router router(std::move(footprints));

    Edges old = std::exchange(edges_, {});
    std::vector<EdgeItem *> to_route;
    for (const Edge &edge : document_.diagram().edges) {
        auto kept = old.extract(key_of(edge));
        std::unique_ptr<EdgeItem> &item = edges_[key_of(edge)];
        if (item)
            continue;
        item = kept ? std::move(kept.mapped()) : std::make_unique<EdgeItem>(theme_, *this);
        item->edge = edge;
        const auto disturbs = [&](const QRectF &place) { return item->passes_near(place); };
        if (kept && !item->route().is_provisional && item->request() == request_for(edge) &&
            std::ranges::none_of(disturbed, disturbs))
            router.keep(item->request(), item->route());
        else
            to_route.push_back(item.get());
    }

    // Short lines first, so that a long detour goes round the short ones.
    const auto length = [&](const EdgeItem *item) {
        const RouteRequest request = request_for(item->edge);
        return std::abs(request.to.x() - request.from.x());
    };
    std::ranges::stable_sort(to_route, {}, length);
    for (EdgeItem *item : to_route) {
        const RouteRequest request = request_for(item->edge);
        item->set_route(request, router.route(request));
    }
    if (!to_route.empty() && to_route.back()->route().is_provisional)
        routing_timer_.start(routing_pause_ms);
    else
        routing_timer_.stop();
    fused_.follow_places();
}

RouteRequest Drawing::request_for(const Edge &edge) const
{
    return {.from = edge.from.node ? point_of(edge.from) : point_of(edge.to) - QPointF(loose_end, 0),
            .to = edge.to.node ? point_of(edge.to) : point_of(edge.from) + QPointF(loose_end, 0),
            .has_gauge = edge.kind != Edge::Kind::buffer_tie};
}

CardItem *Drawing::card(ElementId id) const
{
    const auto found = cards_.find(id);
    return found == cards_.end() ? nullptr : found->second.get();
}

EdgeItem *Drawing::edge(const Edge &edge) const
{
    const auto found = edges_.find(key_of(edge));
    return found == edges_.end() ? nullptr : found->second.get();
}

EdgeItem *Drawing::edge(ElementId id) const
{
    const auto found = edges_.lower_bound({id, {}});
    return found == edges_.end() || found->first.first != id ? nullptr : found->second.get();
}

QPointF Drawing::point_of(const Socket &socket) const
{
    return card(socket.node)->pin_point(socket.side, socket.row);
}

QRectF Drawing::rect_of(ElementId id) const
{
    if (const CardItem *item = card(id))
        return item->footprint();
    if (const EdgeItem *item = edge(id))
        return item->request().has_gauge ? item->capsule() : item->route().reach;
    for (const auto &[node, item] : cards_)
        if (id != 0 && std::ranges::count(item->card().links, id, &graphs::TicketLink::id) > 0)
            return item->footprint();
    return {};
}

QRectF Drawing::bounds(double zoom) const
{
    QRectF all;
    for (const auto &[id, item] : cards_)
        all |= item->footprint_at(zoom).adjusted(-10, item->card().is_kernel() ? -room_for_tag : -10, 10, 10);
    for (const auto &[key, item] : edges_)
        all |= item->route().reach;
    all |= fused_.boundingRect();
    if (in_view.isNull()) // A view moves the tags into sight.
        for (const QRectF &tag : place_tags(*this, 1))
            all |= tag;
    return all;
}

QRectF Drawing::kept_in_view(const QRectF &callout, const QRectF &marks) const
{
    return !in_view.isNull() && overlap(marks, in_view) ? moved_into(callout, in_view) : callout;
}

void Drawing::light(const EdgeItem *edge)
{
    for (const auto &[key, item] : edges_)
        if (std::exchange(item->state.lit, item.get() == edge) != item->state.lit)
            update();
}

void Drawing::drawForeground(QPainter *painter, const QRectF &)
{
    Brush brush(*painter, *theme_);
    paint_tags(brush, *this);
}

} // namespace danbi::studio
