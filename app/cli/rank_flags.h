// What `danbi run --ranks` tells the program: how many, and the profile to place the kernels by.
#pragma once

#include "app/cli/commands.h"
#include "app/services/launch/children.h"
#include "graphs/analysis/plan.h"

namespace danbi::cli {

launch::CommandLine rank_flags(const RunArguments &arguments, const graphs::Plan &plan);

} // namespace danbi::cli
