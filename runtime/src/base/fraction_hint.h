// A graph that writes `gain = 1` makes an integer, which surprises whoever then sets it to 0.5.
#pragma once

#include "param_value.h"

namespace danbi::param_value {

// Ends the message that refuses `text` for one of the graph's parameters. It is empty unless that is an
// integer and `text` is a number with a point.
inline std::string fraction_hint(std::string_view type, std::string_view text)
{
    const bool has_fraction =
        text.find('.') != text.npos && text.find_first_not_of("+-.0123456789eE") == text.npos;
    return type == "i64" && has_fraction
               ? "; for fractions, write its value in the graph with a point, such as 1.0"
               : "";
}

} // namespace danbi::param_value
