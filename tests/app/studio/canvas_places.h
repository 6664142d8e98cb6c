// Places on a canvas, for tests that drive it by mouse events, and what it shows there.
#pragma once

#include "app/studio/canvas/canvas.h"
#include "app/studio/canvas/scene/card_item.h"
#include "app/studio/canvas/scene/edge_item.h"
#include "app/studio/canvas/view/canvas_view.h"
#include "app/studio/document/document.h"

namespace danbi::studio {

// Gives a card's title, or a queue's gauge.
inline QPoint point_of(const Canvas &canvas, ElementId node_or_queue)
{
    CanvasView &view = canvas.view();
    if (const CardItem *card = view.drawing().card(node_or_queue))
        return view.mapFromScene(QPointF(card->rect().center().x(), card->rect().top() + 16));
    return view.mapFromScene(view.drawing().rect_of(node_or_queue).center());
}

inline QPoint point_of_port(const Canvas &canvas, ElementId node, const std::string &port)
{
    if (const Card *card = canvas.document().diagram().card(node))
        for (const Socket &socket : sockets_of(*card))
            if (!card->is_kernel() || card->pins(socket.side)[socket.row].name == port)
                return canvas.view().mapFromScene(canvas.view().drawing().point_of(socket));
    return {};
}

// Gives the queue's gauge as drawn, from 0 to 1, or nothing while there is no overlay on it.
inline std::optional<double> shown_fill(const Canvas &canvas, ElementId queue)
{
    const EdgeItem *item = canvas.view().drawing().edge(queue);
    return item && item->state.figures ? std::optional(item->state.figures->fill) : std::nullopt;
}

} // namespace danbi::studio
