// Turns a description into the kernels, queues, cycles and units of a run.
#pragma once

namespace danbi::runtime {

class Run;
struct Description;

// The description must outlive the run. Throws Error.
void assemble(Run &run, Description &description);

} // namespace danbi::runtime
