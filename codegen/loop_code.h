// Writes compiled loops as C: see <danbi/loop.h>.
#pragma once

#include "codegen/fusion.h"
#include "codegen/symbols.h"

namespace danbi::codegen {

// Gives the name of each of Fusion::codes, as a danbi_loop. They start with danbi_, as no kernel's name may.
std::vector<std::string> loop_names(const graphs::Plan &plan, const Fusion &fusion);

// Gives a loop's function, and the danbi_loop `name` that describes it. The headers of its members'
// functions must come first.
std::string loop_text(const graphs::Plan &plan, const Symbols &symbols, const graphs::Loop &loop,
                      const std::string &name);

std::string loops_file_text(const graphs::Plan &plan, const Symbols &symbols, const Fusion &fusion);

// Gives the statements that tell the runtime what it may assume of a kernel in a cycle.
std::string cycle_hints(const Fusion &fusion, std::size_t kernel);

// Gives the statements with which the wiring offers the loops to the runtime.
std::string loop_offers(const graphs::Plan &plan, const Fusion &fusion);

} // namespace danbi::codegen
