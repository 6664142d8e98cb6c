// What each command of the canvas needs of the selection, and what it does.
#pragma once

#include "app/studio/canvas/canvas_commands.h"

#include <QPointF>

#include <functional>
#include <optional>

namespace danbi::studio {

class CanvasView;

// What the command would do just now. Empty if it does not apply.
// `pointer` is where the mouse is in the scene, if it is over the canvas.
std::function<void()> bind_command(CanvasView &view, CanvasCommand command, std::optional<QPointF> pointer);

std::optional<bool> switch_state(CanvasView &view, CanvasCommand command);

} // namespace danbi::studio
