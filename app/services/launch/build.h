// Turns a plan into a program that can be started, compiling only what the cache lacks.
#pragma once

#include "graphs/analysis/plan.h"

#include <functional>
#include <set>

namespace danbi::launch {

struct BuildOptions {
    std::filesystem::path cache;
    std::string sanitizer;                                         // "address", "thread" or empty
    bool colour = false;                                           // in the compiler's messages
    std::function<void(const std::filesystem::path &)> on_compile; // of one of the user's files
    std::function<void()> on_compile_runtime;                      // for a sanitizer, which takes a while
    std::function<void(std::string_view)> on_output;               // of the compiler or the linker
    std::filesystem::path first_library; // linked before the runtime, so that it may replace parts of it
    bool with_mpi = false;
    bool debug = false; // Kernels are unoptimised, and none is inlined into a loop.
};

struct BuiltProgram {
    std::filesystem::path path;
    std::set<std::filesystem::path>
        sources; // The compiler or the linker read these. The system's are left out.
};

// Throws std::runtime_error, which says what failed, if there is no program.
BuiltProgram build_program(const graphs::Plan &plan, const BuildOptions &options);

} // namespace danbi::launch
