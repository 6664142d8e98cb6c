// Works out one lap of a loop: how often each member fires in it, in which order, and what the queues inside
// must hold when it starts.
#pragma once

#include "graphs/analysis/loops.h"

namespace danbi::graphs {

// Sets each member's `firings` to the fewest that leave every link as full as it was. Returns false if the
// rates contradict each other, or repeat only after very many firings.
bool balance_rates(LoopShape &shape);

// Sets the steps of a balanced cycle, and what each link holds. Members that are listed first fire first.
// `items` has the items that each link starts with, and a link whose number may change must not be exact.
// Returns false if the cycle would stall, or needs too many steps.
bool schedule_cycle(LoopShape &shape, std::vector<std::int64_t> items);

} // namespace danbi::graphs
