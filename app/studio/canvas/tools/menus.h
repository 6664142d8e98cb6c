// The menus that open on the canvas. Points are in the scene.
#pragma once

#include "app/studio/canvas/tools/hit.h"

namespace danbi::studio {

class Canvas;
class CanvasView;

void show_context_menu(Canvas &canvas, const Hit &hit, QPointF point);

// An element's problems, each with its fix.
void show_problem_menu(CanvasView &view, ElementId id, QPointF point);

} // namespace danbi::studio
