// Where a line of C or C++ starts, by the lines before it.
#pragma once

#include <string_view>

namespace danbi::studio {

inline constexpr int indent_width = 4;

// `code` is all that stands before the line, with blanks in place of comments, strings and directives.
// `first` is the line's first character, if it has one. The result is a column.
int indent_after(std::string_view code, char first);

} // namespace danbi::studio
