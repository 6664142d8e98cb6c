// What the debugger draws over a diagram: its breakpoints, and in a pause the firings in flight.
#pragma once

#include "app/services/launch/protocol.h"

namespace danbi::studio {

class BreakpointList;
class Brush;
class Drawing;

// `scope` names the subgraph that the drawing shows.
void paint_breakpoints(Brush &brush, const Drawing &drawing, const std::string &scope,
                       const BreakpointList &breakpoints);
void paint_pause(Brush &brush, const Drawing &drawing, const std::string &scope, const launch::Paused &pause);

} // namespace danbi::studio
