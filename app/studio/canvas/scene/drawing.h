// The scene: an item for each card and line of a document, kept in step with it.
#pragma once

#include "app/studio/canvas/scene/card_item.h"
#include "app/studio/canvas/scene/edge_item.h"
#include "app/studio/canvas/scene/fused_outlines.h"
#include "app/studio/canvas/scene/run_marks.h"
#include "app/studio/canvas/scene/tags.h"

#include <QGraphicsScene>
#include <QTimer>

#include <map>

namespace danbi::studio {

class Document;

class Drawing : public QGraphicsScene {
public:
    using Cards = std::unordered_map<ElementId, std::unique_ptr<CardItem>>;
    // The ties of one graph input share its id, and differ in where they lead.
    using Edges = std::map<std::pair<ElementId, graphs::PortRef>, std::unique_ptr<EdgeItem>>;

    Drawing(const Document &document, const Theme &theme);
    ~Drawing() override;

    const Document &document() const { return document_; }
    const Theme &theme() const { return *theme_; }
    void set_theme(const Theme &theme);

    // Reroutes only the lines whose ends moved, or near which a card came or went.
    void follow_diagram();
    void follow_selection();
    // In a tangled graph some lines are routed later, between events. This routes them all now.
    void finish_routing();
    // Shows the selection this far from where the document has it, while it is dragged. Lines do not avoid
    // the card `afloat`, so that it can be dropped on one.
    void set_drag_offset(QPointF offset, ElementId afloat = 0);
    // Before the edit that makes the drag true, which then finds the cards in their places.
    void end_drag() { drag_offset_ = {}; }

    const Cards &cards() const { return cards_; }
    const Edges &edges() const { return edges_; }
    const FusedOutlines &fused() const { return fused_; }
    CardItem *card(ElementId id) const;
    EdgeItem *edge(const Edge &edge) const;
    EdgeItem *edge(ElementId id) const;
    QPointF point_of(const Socket &socket) const;
    QRectF rect_of(ElementId id) const; // of a card, a line, or a ticket link's card; null for anything else
    QRectF bounds(double zoom = 1) const; // with room for tags

    RunMarks marks{*this};

    void light(const EdgeItem *edge); // null for none
    std::vector<Tag> tags;
    // The part that the view shows above its legend. It is null in a picture, which shows everything.
    QRectF in_view;
    // Moves a callout so that the view's edge does not cut it, if what it `marks` is in view.
    QRectF kept_in_view(const QRectF &callout, const QRectF &marks) const;

protected:
    void drawForeground(QPainter *painter, const QRectF &) override;

private:
    void follow_places();
    std::vector<QRectF> follow_cards();
    void find_room_for_notes();
    void follow_edges(const std::vector<QRectF> &disturbed);
    RouteRequest request_for(const Edge &edge) const;

    const Document &document_;
    const Theme *theme_;
    QPointF drag_offset_;
    ElementId afloat_ = 0;
    Cards cards_;
    Edges edges_;
    FusedOutlines fused_{*this};
    QTimer routing_timer_; // runs while a route is provisional
};

} // namespace danbi::studio
