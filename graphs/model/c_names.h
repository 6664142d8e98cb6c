// The names that C, and the headers that every kernel includes, keep for themselves.
#pragma once

#include <string_view>

namespace danbi::graphs {

bool is_c_keyword(std::string_view name);
bool is_cpp_keyword(std::string_view name); // These are only those that C lacks.

// Defined by the compiler under -std=gnu11, or by a header that FUNCTION.gen.h includes.
bool is_c_macro(std::string_view name);
bool is_c_typedef(std::string_view name);

} // namespace danbi::graphs
