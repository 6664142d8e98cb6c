// The questions that the canvas asks, each in a Chooser. With them the keyboard can do what a drag does.
#pragma once

#include "app/studio/document/diagram.h"

namespace danbi::studio {

class CanvasView;

// Points are in the scene.
void prompt_for_node(CanvasView &view, QPointF centre);
void prompt_for_wire_end(CanvasView &view, const Socket &anchor, QPointF pin);
void prompt_for_insertion(CanvasView &view, ElementId queue);

void prompt_for_connection(CanvasView &view, ElementId node);
void prompt_for_rewiring(CanvasView &view, const Edge &edge);
void prompt_for_ticket_link(CanvasView &view, ElementId kernel);

void prompt_for_name(CanvasView &view, ElementId element, const std::string &name, ElementId node);
void prompt_for_subgraph(CanvasView &view);
void prompt_to_find(CanvasView &view);

} // namespace danbi::studio
