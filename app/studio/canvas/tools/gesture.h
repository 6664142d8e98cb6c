// One drag, from the moment that the pointer has moved far enough to mean it. A gesture edits the document
// only when it finishes, so destroying it earlier cancels it. Points are in the scene.
#pragma once

#include "app/studio/document/wiring.h"

#include <QString>

#include <memory>

namespace danbi::studio {

class Brush;
class CanvasView;

class Gesture {
public:
    virtual ~Gesture() = default;

    virtual void move(QPointF point, Qt::KeyboardModifiers modifiers) = 0;
    virtual void finish() {}
    virtual void paint(Brush &) const {}

    QString hint; // for the status bar; after finish(), why nothing happened
};

// Moves the selection. `grabbed` is the card that snaps to the grid.
std::unique_ptr<Gesture> start_move(CanvasView &view, ElementId grabbed, QPointF start);
std::unique_ptr<Gesture> start_rubber_band(CanvasView &view, QPointF start, bool extends);
std::unique_ptr<Gesture> start_wire(CanvasView &view, LooseWire wire);

} // namespace danbi::studio
