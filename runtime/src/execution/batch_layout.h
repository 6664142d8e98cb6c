// Lays out a batch's interior: which calls share tiles, and where the items between two calls are kept.
#pragma once

#include "execution/batch_reservation.h"

namespace danbi::runtime {

// Adds the interior's calls to `run`, and sets the place of each stream. A region's entry must be its first
// input. Compiled loops are used only if the calls are `local`, made by this process.
void write_interior(BatchReservation &batch, ScriptRun &run, bool is_local);

} // namespace danbi::runtime
