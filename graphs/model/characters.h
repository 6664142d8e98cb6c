// Classes of ASCII characters that, unlike those of <cctype>, no locale changes.
#pragma once

#include "runtime/src/base/param_value.h"

namespace danbi::graphs {

constexpr bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

constexpr bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

constexpr bool is_name_character(char c)
{
    return is_digit(c) || is_upper(c) || (c >= 'a' && c <= 'z') || c == '_';
}

constexpr bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

// The second or a later byte of a character in UTF-8.
constexpr bool is_continuation(char c)
{
    return (static_cast<unsigned char>(c) & 0xc0) == 0x80;
}

using param_value::lower_case;
using param_value::trimmed;

} // namespace danbi::graphs
