// FUNCTION.gen.h: the struct, the types and the prototypes of one function.
#pragma once

#include "graphs/analysis/plan.h"

#include <set>

namespace danbi::codegen {

// Whether its header defines the `repeat` entry of <danbi/program.h>.
bool repeats(const graphs::PlanFunction &function);

// Whether it may define the function that <danbi/block_form.h> describes.
bool may_have_block_form(const graphs::PlanFunction &function);

// `types`, and every record that one of them contains.
std::set<std::string> with_contained(const graphs::Plan &plan, const std::vector<std::string> &types);

// The types of its ports and buffers.
std::vector<std::string> item_types(const graphs::PlanFunction &function);

// What the function's own file includes. It is linked as `prefix`, which need not be its name.
std::string kernel_header(const graphs::Plan &plan, const graphs::PlanFunction &function,
                          const std::string &prefix);

// The same declarations under the name that it is linked as, for the wiring. Not for the paper's style.
std::string linked_header(const graphs::Plan &plan, const graphs::PlanFunction &function,
                          const std::string &prefix);

// The definitions of the records among `types`, and of the records inside those.
std::string record_definitions(const graphs::Plan &plan, const std::vector<std::string> &types);

} // namespace danbi::codegen
