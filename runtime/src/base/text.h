// Builds messages. The runtime has no formatting library, because every export would need it too, and it
// avoids printf, whose numbers follow whatever locale a kernel has set.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

namespace danbi::runtime {

inline void append(std::string &text, std::string_view part)
{
    text += part;
}

template <std::integral Number>
void append(std::string &text, Number part)
{
    text += std::to_string(part);
}

template <typename... Parts>
std::string concat(const Parts &...parts)
{
    std::string text;
    (append(text, parts), ...);
    return text;
}

std::string fixed(double value, int decimals);
std::string grouped(std::uint64_t count);                        // 1,234,567
std::string counted(std::uint64_t count, std::string_view noun); // 1 item, 1,200 items
std::string scaled(double value);                                // 41.2 M
std::string byte_size(std::uint64_t bytes);                      // 16 MiB
std::string last_system_error();

} // namespace danbi::runtime
