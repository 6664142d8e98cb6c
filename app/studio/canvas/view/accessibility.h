// Shows the canvas to screen readers as a list of its cards and lines.
#pragma once

namespace danbi::studio {

class CanvasView;

// Also announces each element that becomes the selection.
void make_accessible(CanvasView &view);

} // namespace danbi::studio
