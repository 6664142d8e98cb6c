// Edits a note's text where the note stands.
#pragma once

#include "app/studio/document/change.h"

namespace danbi::studio {

class CanvasView;

// Ctrl+Return or a click elsewhere keeps the text, and Escape drops it.
void edit_note(CanvasView &view, ElementId note);

} // namespace danbi::studio
