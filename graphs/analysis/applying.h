// A manifest's `applies`: whether a parameter has any effect, given the kernel's other parameters.
#pragma once

#include "graphs/analysis/interface.h"
#include "graphs/file/pack.h"

namespace danbi::graphs {

// Why the parameter's `applies` cannot be computed. Empty if it can, or if it has none.
std::string applies_fault(const PackKernel &kernel, const PackParam &param);

// `settings` are those of the kernel's Interface. A parameter applies unless it is known not to.
bool applies(const PackParam &param, const std::vector<Setting> &settings);

// The parameters that its `applies` reads, each once.
std::vector<std::string> deciding_params(const PackKernel &kernel, const PackParam &param);

} // namespace danbi::graphs
