// Turns a plan into a program that can be started, compiling only what the cache lacks.
#pragma once

#include "graphs/analysis/plan.h"

#include <functional>

namespace danbi::launch {

struct BuildOptions {
    std::filesystem::path cache;
    std::string sanitizer;                                         // "address", "thread" or empty
    bool colour = false;                                           // in the compiler's messages
    std::function<void(const std::filesystem::path &)> on_compile; // of one of the user's files
    std::function<void(std::string_view)> on_output;               // of the compiler or the linker
    std::filesystem::path first_library; // linked before the runtime, so that it may replace parts of it
    bool with_mpi = false;
};

// The program's path. Throws std::runtime_error, which says what failed, if there is none.
std::filesystem::path build_program(const graphs::Plan &plan, const BuildOptions &options);

} // namespace danbi::launch
