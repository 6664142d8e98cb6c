// Hands a run's figures to the items that show them.
#pragma once

#include "app/studio/canvas/live/live_run.h"
#include "app/studio/canvas/scene/tags.h"

namespace danbi::studio {

class CardItem;
class Drawing;

struct Overlay {
    static constexpr double coolest_stall =
        0.5; // A kernel that is always stalled is this far to the cold side.

    const LiveRun *run = nullptr;
    std::string scope; // the subgraph that the drawing shows, or empty
    HeatMeasure measure = HeatMeasure::stall;

    bool is_shown() const { return run && run->has_figures(); }
    // The value of `measure` at which a card is hottest.
    double top_of_scale() const;
};

void apply_overlay(const Overlay &overlay, Drawing &drawing);

// Returns the kernel's own card, or that of the subgraph that holds it, or null if it is in another scope.
CardItem *card_of(const Overlay &overlay, const Drawing &drawing, const std::string &kernel);

// Returns false if there is no such card, or if that has a tag already.
bool tag_kernel(const Overlay &overlay, Drawing &drawing, const std::string &kernel, const QString &text,
                Tag::Tone tone);

} // namespace danbi::studio
