// Finds the number in an item that a user has named, as in a breakpoint's condition.
#pragma once

#include "graphs/model/item_layout.h"

namespace danbi::debug_client {

// The name may start with "value.". Throws a CommandError if it names no single real number.
graphs::Column find_column(std::string_view type, graphs::Records records, std::string_view name);

} // namespace danbi::debug_client
