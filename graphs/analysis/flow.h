// The checks that look at the unfolded graph as a whole.
#pragma once

#include "graphs/analysis/sheet.h"

namespace danbi::graphs {

// Lets the descriptions flow along the queues, and works out what depends on them: the kernels' parameters
// and the edges' rates. `edge` holds the checked graph's own ports.
void settle_streams(const Scope &top, const Card &edge);

// Errors: every cycle needs a feedback queue, and stays on one rank.
void check_cycles(const Unfolding &run);
void check_cycle_ranks(const Scope &top);

// Warnings, where rates are declared.
void check_capacities(const Unfolding &run);
void check_balance(const Unfolding &run);
void check_initial_items(const Unfolding &run);

} // namespace danbi::graphs
