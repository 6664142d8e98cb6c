// The functions of "$( )". The validator and the running program both compile this file, so they agree on
// every result and every fault. A fault's text follows the name of what is being computed.
#pragma once

#include "stream_facts.h"

#include <algorithm>
#include <cstdint>
#include <numeric>

namespace danbi::arithmetic {

// Functions of one number ignore `b`.
inline double real_function(std::string_view name, double a, double b, std::string &fault)
{
    const double result = name == "sqrt"    ? std::sqrt(a)
                          : name == "pow"   ? std::pow(a, b)
                          : name == "exp"   ? std::exp(a)
                          : name == "log"   ? std::log(a)
                          : name == "log10" ? std::log10(a)
                          : name == "sin"   ? std::sin(a)
                          : name == "cos"   ? std::cos(a)
                          : name == "min"   ? std::min(a, b)
                          : name == "max"   ? std::max(a, b)
                                            : std::abs(a);
    if (!std::isfinite(result))
        fault = "needs " + std::string(name) + '(' + streams::number_text(a) +
                (name == "pow" ? ", " + streams::number_text(b) : "") + "), which has no finite value";
    return result;
}

// `name` is floor, ceil or round, which takes a half away from zero.
inline std::int64_t rounding_function(std::string_view name, double a, std::string &fault)
{
    const double whole = name == "floor" ? std::floor(a) : name == "ceil" ? std::ceil(a) : std::round(a);
    if (whole >= -0x1p63 && whole < 0x1p63)
        return static_cast<std::int64_t>(whole);
    fault = "needs " + std::string(name) + '(' + streams::number_text(a) + "), which no integer holds";
    return 1;
}

// `name` is min, max, abs or gcd.
inline std::int64_t integer_function(std::string_view name, std::int64_t a, std::int64_t b,
                                     std::string &fault)
{
    if (name == "min" || name == "max")
        return name == "min" ? std::min(a, b) : std::max(a, b);
    if (a != INT64_MIN && b != INT64_MIN)
        return std::gcd(a, name == "gcd" ? b : 0);
    fault = "overflows in " + std::string(name) + "()";
    return 1;
}

} // namespace danbi::arithmetic
