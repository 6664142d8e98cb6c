// Item types. The records of a graph, its subgraphs and its packs share one set of names, as they do in C.
#pragma once

#include "graphs/analysis/unfolding.h"

namespace danbi::graphs {

// Checks every record, and lists them in the result and the plan.
void gather_records(const Scope &top);

// The size of an item, or 0 for a type that is unknown or invalid.
std::size_t size_of_item(const Unfolding &run, const std::string &type);

// `type` if it is valid. Else nothing, and an error about `subject` unless its record already has one.
std::string checked_type(const Scope &scope, const Site &site, const std::string &type,
                         std::string_view subject);

} // namespace danbi::graphs
