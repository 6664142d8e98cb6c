// Finds out which names a run can set. A name is live if all its uses are, through expressions and subgraphs.
#pragma once

#include "graphs/analysis/values.h"

namespace danbi::graphs {

// Reports bounds that a parameter of this type cannot have, or that `value` breaks, and then gives false.
bool check_bounds(const Scope &scope, const Param &param, const std::string &type, const Value &value,
                  const Subject &subject);

// Adds the Tunable `flat_name` to the plan. Unless `bound` is the plan's parameter of that name, it gets the
// name as an alias. `fixed_by` is a reason that is known already why it is not live.
void declare_tunable(const Scope &scope, const std::string &flat_name, const Param &param, Bound &bound,
                     std::string fixed_by = {});

// The file says `live = true` at `site`, where only the uses can decide. It is an error if they decide
// against.
void expect_live(const Scope &scope, const Site &site, const std::string &flat_name);

// Once the plan is whole: completes its tunables, and each kernel's `tuned_by`.
void find_live_tunables(Unfolding &run);

} // namespace danbi::graphs
