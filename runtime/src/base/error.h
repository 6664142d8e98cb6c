// The exit statuses, and the exception for what goes wrong before any kernel runs.
#pragma once

#include "text.h"

#include <stdexcept>

namespace danbi::runtime {

enum ExitStatus : int {
    exit_finished = 0,
    exit_failed = 1,
    exit_invalid = 2,
    exit_build_failed = 3, // Only the `danbi` command exits with this one.
    exit_stuck = 4,        // The run met a deadlock or its memory limit.
    exit_stopped = 130,
};

struct Error : std::runtime_error {
    template <typename... Parts>
    explicit Error(ExitStatus status, const Parts &...parts)
        : std::runtime_error(concat(parts...)), status(status)
    {}

    ExitStatus status;
};

} // namespace danbi::runtime
