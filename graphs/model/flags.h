// The words of a graph's `compile_flags` and `link_flags`. Some hold a path, which is relative to the graph's
// file.
#pragma once

#include <optional>
#include <string_view>

namespace danbi::graphs {

struct PathFlag {
    std::string_view option; // This is "-I", "-L", or empty for a library's file.
    std::string_view path;
};

inline std::optional<PathFlag> path_in_flag(std::string_view flag)
{
    if (flag.starts_with("-I") || flag.starts_with("-L"))
        return PathFlag{flag.substr(0, 2), flag.substr(2)};
    return flag.starts_with('-') ? std::nullopt : std::optional(PathFlag{"", flag});
}

} // namespace danbi::graphs
