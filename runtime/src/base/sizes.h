// Parses numbers, and sizes in bytes, as people type them, for the runtime's flags and for the tools.
#pragma once

#include <cctype>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>

namespace danbi::runtime {

// Returns nothing unless all of `text` is a number that fits. No locale changes that.
template <typename Number>
std::optional<Number> parse_number(std::string_view text, auto... base)
{
    Number value{};
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
    return fault == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

// Takes "64M", "1.5G", "64 MiB" or "4096", in powers of 1,024. Returns nothing for other text, or for less
// than a byte.
inline std::optional<std::uint64_t> parse_size(std::string_view text)
{
    double size = 0;
    const char *end = std::from_chars(text.begin(), text.end(), size, std::chars_format::fixed).ptr;
    std::string unit;
    for (const unsigned char c : std::string_view(end, text.end()))
        if (!std::isspace(c))
            unit += static_cast<char>(std::tolower(c));
    for (const std::string prefix : {"", "k", "m", "g", "t"}) {
        if (unit == prefix || unit == prefix + "b" || (!prefix.empty() && unit == prefix + "ib"))
            return size >= 1 && size < 0x1p63 ? std::optional<std::uint64_t>(size) : std::nullopt;
        size *= 1024;
    }
    return std::nullopt;
}

} // namespace danbi::runtime
