// The edits that mend what streams contradict.
#pragma once

#include "graphs/analysis/unfolding.h"
#include "runtime/src/base/stream_rules.h"

namespace danbi::graphs {

// The library kernel to put into the edge's queue. None if no kernel mends the mismatch for items of `type`.
std::optional<Insertion> remedy_for(const streams::Mismatch &mismatch, const Edge &edge,
                                    const std::string &type);

// Removes the parameters that make the claim, so that they follow the stream.
Fix following_fix(const Kernel &kernel, const PlanClaim &claim);

} // namespace danbi::graphs
