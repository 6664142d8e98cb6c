// Turns the return addresses of a crash or an exception into the functions, files and lines of the user's
// code.
#pragma once

#include "base/call_record.h"

#include <span>
#include <string>
#include <vector>

namespace danbi::runtime {

struct TracedCall {
    std::string function; // Without addr2line, which comes with the compiler, this is empty.
    std::string place;    // This is FILE:LINE, or empty if unknown, or an offset where there is no function.

    bool is_in_kernel() const { return is_kernel_code(function, place); }
    bool operator==(const TracedCall &) const = default;
};

// `frames` is what backtrace gives in a signal handler, or in a function that the unwinder calls. The
// innermost call comes first, and those in generated headers are left out.
std::vector<TracedCall> calls_at(std::span<void *const> frames);

// Gives a line for each of the first few calls.
std::string trace_text(const std::vector<TracedCall> &calls);

// Gives the path of the program or shared library that holds the runtime and the kernels.
std::string own_file();

} // namespace danbi::runtime
