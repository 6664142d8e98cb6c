// Reads the VALUE of --param NAME=VALUE, as the running program will.
#pragma once

#include "graphs/model/value.h"

namespace danbi::graphs {

// An array is numbers between commas, and a complex item is its two parts. On failure, `fault` says why.
Value parse_override(std::string_view text, const std::string &type, std::string &fault);

} // namespace danbi::graphs
