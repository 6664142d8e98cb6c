// Reads the VALUE of --param NAME=VALUE. The validator and the running program both compile this file, so
// they agree, and it needs nothing but the standard library. Numbers are read with from_chars, which no
// locale changes.
#pragma once

#include <charconv>
#include <cstdint>
#include <stdexcept>
#include <string>

namespace danbi::param_value {

// Everything here throws this. Its text follows the parameter's name: "takes a number, not 'loud'".
struct Fault : std::runtime_error {
    using std::runtime_error::runtime_error;
};

inline std::string_view trimmed(std::string_view text)
{
    constexpr std::string_view blanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(blanks);
    return first == text.npos ? "" : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

inline std::string lower_case(std::string_view text)
{
    std::string lower(text);
    for (char &each : lower)
        each = each >= 'A' && each <= 'Z' ? static_cast<char>(each - 'A' + 'a') : each;
    return lower;
}

inline bool boolean(std::string_view text)
{
    const std::string word = lower_case(trimmed(text));
    if (word != "true" && word != "false" && word != "1" && word != "0")
        throw Fault("takes true or false, not '" + std::string(text) + "'");
    return word == "true" || word == "1";
}

// A number is decimal or follows 0x, and may have `_` between digits as in TOML. `Number` is double or a
// 64-bit integer.
template <typename Number>
Number number(std::string_view text)
{
    std::string digits = lower_case(trimmed(text));
    std::erase(digits, '_');
    if (digits.starts_with('+') && !digits.starts_with("+-"))
        digits.erase(0, 1);
    const std::size_t sign = digits.starts_with('-') ? 1 : 0;
    const bool is_hex = digits.compare(sign, 2, "0x") == 0 && digits.compare(sign, 3, "0x-") != 0;
    if (is_hex)
        digits.erase(sign, 2);

    Number value{};
    const char *end = digits.data() + digits.size();
    std::from_chars_result read{};
    if constexpr (std::is_integral_v<Number>)
        read = std::from_chars(digits.data(), end, value, is_hex ? 16 : 10);
    else
        read = std::from_chars(digits.data(), end, value,
                               is_hex ? std::chars_format::hex : std::chars_format::general);
    if (read.ec == std::errc::invalid_argument || read.ptr != end) {
        const std::string wanted = std::is_unsigned_v<Number>   ? "a whole number from 0"
                                   : std::is_integral_v<Number> ? "a whole number"
                                                                : "a number, such as 0.5";
        throw Fault("takes " + wanted + ", not '" + std::string(text) + "'");
    }
    if (read.ec != std::errc())
        throw Fault("cannot take " + std::string(trimmed(text)) + ", which is out of range");
    return value;
}

} // namespace danbi::param_value
