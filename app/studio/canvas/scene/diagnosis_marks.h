// Puts a run's diagnosis and critical path on the cards and lines of one scope.
#pragma once

namespace danbi::studio {

class Drawing;
struct Overlay;

// Call it once the cards have their figures, and any tags that matter more.
void mark_diagnosis(const Overlay &overlay, Drawing &drawing);

} // namespace danbi::studio
