// Puts into words which kernel holds a run back, and why. The rule is that of the advice service.
#pragma once

#include "app/studio/canvas/live/figures.h"

namespace danbi::studio {

struct Bottleneck {
    std::string kernel;
    std::string sentence;
};

// Whether the graph has a clock, and nothing but that holds it back.
bool keeps_up(const RunFigures &run);

// Nothing if the figures show neither work nor a kernel that the others wait for, or if the graph keeps up.
std::optional<Bottleneck> find_bottleneck(const RunFigures &run);

} // namespace danbi::studio
