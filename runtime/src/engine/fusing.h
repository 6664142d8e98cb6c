// Ties the compiled loops that a program offers to the kernels of a run, and gives its cycles their runners.
#pragma once

namespace danbi::runtime {

class Run;
struct Description;

// The kernels must be connected, and know their cycles.
void add_loops_and_runners(Run &run, const Description &description);

} // namespace danbi::runtime
