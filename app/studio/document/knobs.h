// The edits that the front panel and the inspector's sliders make. Each is one undo step.
#pragma once

#include "app/studio/document/document.h"

namespace danbi::studio {

// Gives the kernel this value for a parameter, which it may not have set so far.
void set_kernel_value(graphs::Kernel &kernel, const std::string &name, graphs::Value value);

// Writes the value of the live parameter NAME or KERNEL.NAME. It leaves alone one that is a reference, or
// that lies in a subgraph. Edits with the same `gesture` are one step.
void turn_knob(Document &document, const std::string &name, const graphs::Value &value,
               const QString &gesture);

// Gives the bounds of a kernel's live parameter. Those of a frequency are narrowed to what its stream can
// hold.
graphs::Bounds useful_bounds(const Document &document, const graphs::Kernel &kernel,
                             const graphs::Tunable &tunable);

// Moves the value of the kernel's parameter `name` into a new parameter of the graph, and refers to that.
// Returns the new parameter's id, or 0.
ElementId make_graph_parameter(Document &document, ElementId kernel, const std::string &name,
                               const graphs::Bounds &bounds);

} // namespace danbi::studio
