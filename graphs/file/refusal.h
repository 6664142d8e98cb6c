// Why a text cannot be read at all. Thrown inside graphs/file, and never out of it.
#pragma once

#include "graphs/model/problem.h"

namespace danbi::graphs {

struct Refusal {
    std::string message;
    Position position{1, 1};

    Problem in(const std::string &file) const
    {
        return {.message = message, .file = file, .position = position};
    }
};

} // namespace danbi::graphs
