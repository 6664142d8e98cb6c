// Keys and values as TOML spells them.
#pragma once

#include "graphs/model/value.h"

namespace danbi::graphs {

inline constexpr std::size_t line_width = 100;

std::string key_text(std::string_view key);

// Appends `value` on one line, without comments. Gives up, with false, once `out` is longer than `limit`.
bool append_flat(std::string &out, const Value &value, std::size_t limit = std::string::npos);

// Appends `value` to the last line of `out`, breaking arrays that are long or hold comments. The caller
// places the comments of the value itself, and those of a table's entries.
void append_wrapped(std::string &out, const Value &value, std::size_t indent = 0);

// Appends a string that has line breaks as a multi-line string.
void append_paragraph(std::string &out, std::string_view text);

} // namespace danbi::graphs
