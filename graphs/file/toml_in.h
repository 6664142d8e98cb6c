// TOML text to a Value that remembers its order, positions and comments.
#pragma once

#include "graphs/model/value.h"

namespace danbi::graphs {

// Throws a Refusal. The comments at the end of the text are those `below` the result.
Value parse_toml(std::string_view bytes);

// The same for a graph or a manifest: it also refuses a `format` that this version cannot read.
Value parse_document(std::string_view bytes);

// How much of limits::file_values the text of a parsed document took. It is 0 for any other value.
std::size_t values_in(const Value &document);

} // namespace danbi::graphs
