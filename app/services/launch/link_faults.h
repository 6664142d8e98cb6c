// Takes a linker's undefined references back to the lines that the user wrote. In optimised and fused code
// the linker cites a nearby line, a generated file, or no file at all.
#pragma once

#include "codegen/program.h"

#include <functional>

namespace danbi::launch {

// Gives the linker's output for one unit that is compiled without optimisation and linked alone.
using LinkAlone = std::function<std::string(const codegen::KernelUnit &unit)>;

// Gives one line in the compiler's form for each use of an undefined symbol. What it cannot place stays as
// the linker wrote it.
std::string located_link_faults(const std::string &linker_output, const graphs::Plan &plan,
                                const std::vector<codegen::KernelUnit> &units, const LinkAlone &link_alone);

} // namespace danbi::launch
