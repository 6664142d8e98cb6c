// The checks that look at the unfolded graph as a whole.
#pragma once

#include "graphs/analysis/unfolding.h"

namespace danbi::graphs {

// Errors: every cycle needs a feedback queue, and stays on one rank.
void check_cycles(const Unfolding &run);
void check_cycle_ranks(const Scope &top);

// Warnings, where rates are declared.
void check_capacities(const Unfolding &run);
void check_balance(const Unfolding &run);
void check_initial_items(const Unfolding &run);

} // namespace danbi::graphs
