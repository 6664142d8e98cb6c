// The rubber band, and moving what it selected.
#include "app/studio/canvas/tools/gesture.h"

#include "app/studio/canvas/routing/geometry.h"
#include "app/studio/canvas/scene/brush.h"
#include "app/studio/canvas/tools/hit.h"
#include "app/studio/canvas/view/canvas_view.h"
#include "app/studio/document/adding.h"
#include "app/studio/document/arranging.h"
#include "app/studio/document/document.h"

namespace danbi::studio {
namespace {

class Move : public Gesture {
public:
    Move(CanvasView &view, ElementId grabbed, QPointF start) : view_(view), grabbed_(grabbed), start_(start)
    {}

    ~Move() override
    {
        view_.drawing().set_drag_offset({});
        view_.drawing().light(nullptr);
    }

    void move(QPointF point, Qt::KeyboardModifiers modifiers) override
    {
        const QRectF home = view_.document().diagram().card(grabbed_)->rect;
        QPointF corner = home.topLeft() + point - start_;
        if (view_.snaps != modifiers.testFlag(Qt::AltModifier))
            corner = {snap_to_grid(corner.x()), snap_to_grid(corner.y())};
        offset_ = corner - home.topLeft();

        const EdgeItem *queue = queue_to_enter(point);
        queue_ = queue ? queue->edge.id : 0;
        hint = queue ? CanvasView::tr("Release to insert the kernel into this queue") : QString();
        view_.drawing().set_drag_offset(offset_, is_alone_ ? grabbed_ : 0);
        view_.drawing().light(queue);
    }

    void finish() override
    {
        Document &document = view_.document();
        hint.clear();
        view_.drawing().end_drag();
        if (queue_)
            insert_into_queue(document, grabbed_, queue_,
                              document.diagram().card(grabbed_)->rect.center() + offset_);
        else
            move_selection(document, offset_);
    }

private:
    const EdgeItem *queue_to_enter(QPointF point) const
    {
        const EdgeItem *edge = is_alone_ ? edge_at(view_.drawing(), point, 18) : nullptr;
        return edge && can_insert(view_.document(), grabbed_, edge->edge.id) ? edge : nullptr;
    }

    CanvasView &view_;
    ElementId grabbed_;
    QPointF start_, offset_;
    bool is_alone_ =
        view_.document().selection().size() == 1 && view_.document().diagram().card(grabbed_)->is_loose();
    ElementId queue_ = 0;
};

class RubberBand : public Gesture {
public:
    RubberBand(CanvasView &view, QPointF start, bool extends)
        : view_(view), start_(start), kept_(extends ? view.document().selection() : std::vector<ElementId>())
    {}

    void move(QPointF point, Qt::KeyboardModifiers) override
    {
        band_ = span(start_, point);
        std::vector<ElementId> ids = kept_;
        for (const Card &card : view_.document().diagram().cards)
            if (overlap(band_, card.rect))
                ids.push_back(card.id);
        // A queue that only passes through the band is not meant; one that is banded by its gauge is.
        for (const auto &[key, item] : view_.drawing().edges())
            if (item->edge.is_queue() && band_.contains(item->capsule()))
                ids.push_back(key.first);
        view_.document().select(std::move(ids));
    }

    void paint(Brush &brush) const override
    {
        brush.box(band_, 0, with_alpha(brush.theme.accent, 0.1), QPen(brush.theme.accent, 0));
    }

private:
    CanvasView &view_;
    QPointF start_;
    std::vector<ElementId> kept_;
    QRectF band_;
};

} // namespace

std::unique_ptr<Gesture> start_move(CanvasView &view, ElementId grabbed, QPointF start)
{
    return std::make_unique<Move>(view, grabbed, start);
}

std::unique_ptr<Gesture> start_rubber_band(CanvasView &view, QPointF start, bool extends)
{
    return std::make_unique<RubberBand>(view, start, extends);
}

} // namespace danbi::studio
