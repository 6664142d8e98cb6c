// Tells "$name" and "$(arithmetic)" from plain text.
#pragma once

#include "graphs/model/value.h"

#include <functional>
#include <optional>

namespace danbi::graphs {

// "name" for "$name", and "2 * n" for "$(2 * n)". Nothing for any other value. Points into `value`.
std::optional<std::string_view> reference_in(const Value &value);

// What a value that is no reference stands for: a leading "$$" is one "$".
Value literal_in(const Value &value);

// The length of the name or number that `text` starts with, as C reads it: "1e+5" is one word. Else 0.
std::size_t word_length(std::string_view text);

// The length of the quoted text that `text` starts with, quotes included. 0 if it has none, or no end.
std::size_t quoted_length(std::string_view text);

// A reference with each parameter's name, or each port's, replaced by what `rename` returns. Any other value
// comes back as it is.
using NameMap = std::function<std::string(const std::string &)>;
Value map_names(const Value &value, const NameMap &rename);
Value map_ports(const Value &value, const NameMap &rename);

} // namespace danbi::graphs
