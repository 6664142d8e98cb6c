// wiring.c: the C that describes a plan to the runtime, through <danbi/program.h>.
#pragma once

#include "codegen/fusion.h"
#include "codegen/program.h"
#include "codegen/symbols.h"

namespace danbi::codegen {

// The `const danbi_program` that the wiring defines.
inline constexpr std::string_view program_symbol = "danbi_wired_program";

// wiring.c, then a file for each long array of items, so that no other edit compiles those again.
std::vector<GeneratedFile> wiring_files(const graphs::Plan &plan, const Symbols &symbols,
                                        const Fusion &fusion);

} // namespace danbi::codegen
