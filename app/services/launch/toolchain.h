// The user's compilers, and the command lines that build a graph with them.
#pragma once

#include "app/services/launch/children.h"
#include "codegen/program.h"

namespace danbi::launch {

// $CC, or else cc.
CommandLine c_compiler();

// $CXX, or else the C compiler, since gcc and clang both compile C++ when told to.
CommandLine cpp_compiler();

// Changes whenever the same command might make different code: with the compiler's files, the CPU that
// -march=native means, and the variables that compilers read.
std::string toolchain_identity();

// Those that this process may run on.
std::size_t usable_cores();

struct LibraryFlags {
    CommandLine compile;
    CommandLine link;
};

// Asks pkg-config, unless `cache` has its answer. Throws std::runtime_error if a library is not installed.
LibraryFlags library_flags(const std::vector<std::string> &libraries,
                           const std::filesystem::path &cache = {});

// Compile a kernel's or a generated file, given "-c FILE" after them. `generated` is the folder of
// generated files.
CommandLine kernel_command(const codegen::KernelUnit &unit, const std::filesystem::path &generated,
                           const LibraryFlags &libraries);
CommandLine wiring_command();

// What a kernel's command is run through, when it is to make an object.
CommandLine kernel_launcher();

// Followed by objects, this joins the compiled loops and their kernels into one object.
CommandLine loop_linker();

// These come last in a kernel's command, for --debug.
CommandLine debug_flags(graphs::Language language);

// `sanitizer` is "address", "thread" or empty.
CommandLine sanitizer_flags(const std::string &sanitizer);

// Gives the compiled runtime, or an empty path if it has to be compiled for this sanitizer.
std::filesystem::path runtime_library(const std::string &sanitizer);

// These flags follow the sanitizer's when a part of the runtime is compiled. The kernels' compiler does that,
// so that both agree on the sanitizer's library.
CommandLine runtime_flags(CommandLine part_flags);

// For --ranks: the part of the runtime that is linked before the rest, and what is linked after it.
std::filesystem::path mpi_library();
CommandLine mpi_link_arguments();
std::string what_ranks_lack(); // empty if nothing

// What follows the objects and the runtime when a program is linked.
CommandLine link_arguments(const LibraryFlags &libraries);

void append(CommandLine &command, const CommandLine &words);

} // namespace danbi::launch
