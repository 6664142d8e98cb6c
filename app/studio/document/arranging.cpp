// Works out an offset for each card, and applies them all at once.
#include "app/studio/document/arranging.h"

#include "app/studio/document/diagram.h"
#include "app/studio/document/document.h"
#include "graphs/model/lookup.h"

#include <cmath>
#include <unordered_set>

namespace danbi::studio {
namespace {

using Corners = std::unordered_map<ElementId, QPointF>;

// Tidying is asked for, so it may wait longer for Graphviz than opening a file does.
constexpr std::chrono::milliseconds tidy_time_limit{3000};
constexpr double slight_slant = 45, least_row_gap = 28;

struct Bounds {
    double start, length;

    double at(Alignment alignment) const { return start + length * static_cast<int>(alignment) / 2; }
};

Bounds extent(const QRectF &rect, Qt::Orientation along)
{
    return along == Qt::Horizontal ? Bounds{rect.x(), rect.width()} : Bounds{rect.y(), rect.height()};
}

QPointF corner_at(const Card &card, Qt::Orientation along, double start)
{
    return along == Qt::Horizontal ? QPointF(start, card.rect.y()) : QPointF(card.rect.x(), start);
}

Bounds extent(const std::vector<const Card *> &cards, Qt::Orientation along)
{
    QRectF all;
    for (const Card *card : cards)
        all |= card->rect;
    return extent(all, along);
}

void place(Document &document, const QString &label, const Corners &corners, const QString &merge_key = {})
{
    const auto move_nodes = [&](auto &nodes) {
        for (graphs::Node &node : nodes)
            if (const auto corner = corners.find(node.id); corner != corners.end())
                node.position = {double(std::lround(corner->second.x())),
                                 double(std::lround(corner->second.y()))};
    };
    document.edit(
        label, [&](graphs::Graph &graph) { graphs::for_each_node_list(graph, move_nodes); }, merge_key);
}

// Graphviz lines up the cards' centres, which leaves slight slants between their pins. From left to right,
// each card moves a little to meet the queue that feeds it, if there is room.
void straighten(graphs::Graph &graph, Diagram diagram)
{
    const auto card = [&](ElementId id) -> Card & { return diagram.cards[diagram.card_index.at(id)]; };
    const auto pin_y = [&](const Socket &end) {
        return card(end.node).rect.y() + card(end.node).pin_offset(end.side, end.row).y();
    };
    graphs::for_each_node_list(graph, [&](const auto &nodes) {
        for (const graphs::Node &node : nodes)
            card(node.id).rect.moveTo(node.position->x, node.position->y);
    });
    std::erase_if(diagram.edges, [](const Edge &edge) {
        return edge.kind == Edge::Kind::feedback || edge.from.node == 0 || edge.to.node == 0;
    });
    std::ranges::stable_sort(diagram.edges, {},
                             [&](const Edge &edge) { return card(edge.to.node).rect.x(); });

    std::unordered_set<ElementId> settled;
    for (const Edge &edge : diagram.edges) {
        const double slant = pin_y(edge.from) - pin_y(edge.to);
        if (std::abs(slant) > slight_slant || settled.contains(edge.to.node))
            continue;
        const QRectF moved = card(edge.to.node).rect.translated(0, slant);
        const auto is_too_near = [&](const Card &other) {
            return other.id != edge.to.node &&
                   other.rect.adjusted(0, -least_row_gap, 0, least_row_gap).intersects(moved);
        };
        if (slant == 0 || std::ranges::none_of(diagram.cards, is_too_near))
            card(*settled.insert(edge.to.node).first).rect = moved;
    }
    graphs::for_each_node_list(graph, [&](auto &nodes) {
        for (graphs::Node &node : nodes)
            node.position->y = card(node.id).rect.y();
    });
}

} // namespace

std::vector<const Card *> selected_cards(const Document &document)
{
    std::vector<const Card *> cards;
    for (const ElementId id : document.selection())
        if (const Card *card = document.diagram().card(id))
            cards.push_back(card);
    return cards;
}

void move_selection(Document &document, QPointF offset, const QString &merge_key)
{
    Corners corners;
    for (const Card *card : selected_cards(document))
        corners.emplace(card->id, card->rect.topLeft() + offset);
    place(document, Document::tr("Move"), corners, merge_key);
}

void align_selection(Document &document, Qt::Orientation along, Alignment alignment)
{
    const std::vector<const Card *> cards = selected_cards(document);
    const double line = extent(cards, along).at(alignment);
    Corners corners;
    for (const Card *card : cards)
        corners.emplace(
            card->id,
            corner_at(*card, along, line - Bounds{0, extent(card->rect, along).length}.at(alignment)));
    place(document, Document::tr("Align"), corners);
}

void distribute_selection(Document &document, Qt::Orientation along)
{
    std::vector<const Card *> cards = selected_cards(document);
    if (cards.size() < 3)
        return;
    std::ranges::stable_sort(
        cards, {}, [&](const Card *card) { return extent(card->rect, along).at(Alignment::centre); });
    auto [next, room] = extent(cards, along);
    for (const Card *card : cards)
        room -= extent(card->rect, along).length;

    Corners corners;
    for (const Card *card : cards) {
        corners.emplace(card->id, corner_at(*card, along, next));
        next += extent(card->rect, along).length + room / double(cards.size() - 1);
    }
    place(document, Document::tr("Distribute"), corners);
}

void place_new_cards(graphs::Graph &graph, const Diagram &diagram)
{
    bool has_a_place = false;
    graphs::for_each_node_list(graph, [&](const auto &nodes) {
        has_a_place |=
            std::ranges::any_of(nodes, [](const graphs::Node &node) { return node.position.has_value(); });
    });
    graphs::place_missing(graph, diagram.size_of());
    if (!has_a_place)
        straighten(graph, diagram);
}

void tidy(Document &document)
{
    document.edit(Document::tr("Tidy layout"), [&](graphs::Graph &graph) {
        graphs::tidy(graph, document.diagram().size_of(), {.time_limit = tidy_time_limit});
        straighten(graph, document.diagram());
    });
}

} // namespace danbi::studio
