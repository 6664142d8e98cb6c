// Now and then a worker gives every kernel that can fire a call, whatever its policy says. Real and simulated
// workers do so equally often.
#pragma once

#include "base/clock.h"

#include <algorithm>

namespace danbi::runtime {

// The policy keeps most of the time, however long a round takes.
inline Nanos time_to_next_round(Nanos last_round)
{
    return std::clamp(4 * last_round, 2 * millisecond, 50 * millisecond);
}

} // namespace danbi::runtime
