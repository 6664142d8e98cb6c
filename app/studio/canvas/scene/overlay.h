// Hands a run's figures to the items that show them.
#pragma once

#include "app/studio/canvas/live/live_run.h"

namespace danbi::studio {

class Drawing;

struct Overlay {
    const LiveRun *run = nullptr;
    std::string scope; // the subgraph that the drawing shows, or empty
    HeatMeasure measure = HeatMeasure::stall;

    bool is_shown() const { return run && run->has_figures(); }
    // The value of `measure` at which a card is hottest.
    double top_of_scale() const;
};

void apply_overlay(const Overlay &overlay, Drawing &drawing);

} // namespace danbi::studio
