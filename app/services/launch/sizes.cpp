#include "app/services/launch/sizes.h"

#include "graphs/model/characters.h"

#include <charconv>

namespace danbi::launch {

std::optional<std::uint64_t> parse_size(std::string_view text)
{
    double size = 0;
    const char *end = std::from_chars(text.begin(), text.end(), size, std::chars_format::fixed).ptr;
    const std::string unit = graphs::lower_case(graphs::trimmed({end, text.end()}));
    for (const std::string prefix : {"", "k", "m", "g", "t"}) {
        if (unit == prefix || unit == prefix + "b" || (!prefix.empty() && unit == prefix + "ib"))
            return size >= 1 && size < 0x1p63 ? std::optional<std::uint64_t>(size) : std::nullopt;
        size *= 1024;
    }
    return std::nullopt;
}

} // namespace danbi::launch
