// Arranges what Make Subgraph has made, so that lines which did not cross before do not cross afterwards.
#pragma once

#include "app/studio/document/diagram.h"

namespace danbi::studio {

// `before` shows the graph from which `inner` has been taken, and `card` stands for it there.
void arrange_subgraph(const Diagram &before, graphs::Graph &inner, graphs::Kernel &card);

} // namespace danbi::studio
