// Tells items that a finished run has lost from those that are left by design. docs/runtime.md has the rules.
#pragma once

namespace danbi::runtime {

class Run;

// All kernels must have ended.
void warn_of_lost_items(Run &run);

} // namespace danbi::runtime
