// Reads the VALUE of --param NAME=VALUE, as the running program will.
#pragma once

#include "graphs/model/value.h"

namespace danbi::graphs {

// On failure it gives none, and `fault` says why, in words that follow the parameter's name.
Value parse_override(std::string_view text, const std::string &type, std::string &fault);

// The same for an array whose items' type is not known: they are integers, reals or complex, as they are
// written.
Value parse_pasted_array(std::string_view text, std::string &fault);

} // namespace danbi::graphs
