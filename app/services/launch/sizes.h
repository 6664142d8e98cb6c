// Numbers of bytes as people type them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace danbi::launch {

// "64M", "1.5G", "64 MiB" or "4096", in powers of 1,024. Nothing for anything else, or for less than a byte.
std::optional<std::uint64_t> parse_size(std::string_view text);

} // namespace danbi::launch
