// What is wrong with a manifest whichever graph uses it. The checker judges rates and values for each use.
#pragma once

#include "graphs/file/pack.h"

namespace danbi::graphs {

// Adds to the pack's problems.
void check_pack_kernel(const PackKernel &kernel, Pack &pack);

// Why the parameter does not allow this value, such as "it must be at least 1, not 0". Empty if it does.
std::string limit_fault(const PackParam &param, const Value &value);

} // namespace danbi::graphs
