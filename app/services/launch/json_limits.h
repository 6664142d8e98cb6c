// Refuses JSON whose parsing would take too much memory.
#pragma once

#include <string_view>

namespace danbi::launch {

// Takes any text, JSON or not, before it is parsed. Throws std::length_error, which names the limit.
void check_json_size(std::string_view text);

} // namespace danbi::launch
