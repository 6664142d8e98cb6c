// Follows lines from one version of a text to another, so that a breakpoint stays with its code.
#pragma once

#include <string_view>
#include <vector>

namespace danbi::debug_client {

class LineMap {
public:
    LineMap(std::string_view before, std::string_view after);

    // Lines count from 1. One that was changed or removed goes to what stands in its place.
    int follow(int line) const;

private:
    std::vector<int> lines_;
};

} // namespace danbi::debug_client
