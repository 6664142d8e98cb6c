// The limits of docs/limits.md that keep a message or a --stats file of any shape within 1 GB of memory.
#pragma once

#include <string_view>

namespace danbi::launch {

// Takes any text, JSON or not, before it is parsed. Throws std::length_error, which names the limit.
void check_json_size(std::string_view text);

} // namespace danbi::launch
