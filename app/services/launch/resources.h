// Where the product's own files are. They are found from the running executable, in the nearest
// folder above it that holds share/danbi, so a build tree and an installed tree look alike.
#pragma once

#include <filesystem>

namespace danbi::launch {

struct Resources {
    std::filesystem::path cli;             // the danbi command
    std::filesystem::path studio;          // the editor, which may not have been built
    std::filesystem::path libraries;       // holds libdanbi_runtime.a and libdanbi_runtime_mpi.a
    std::filesystem::path runtime_source;  // the CMake project that an export copies
    std::filesystem::path runtime_include; // holds danbi/kernel.h
    std::filesystem::path packs;           // one folder for each pack
    std::filesystem::path examples;        // NAME/NAME.danbi
    std::filesystem::path manual;          // holds README.md and docs/
    std::filesystem::path license;
};

const Resources &resources();

} // namespace danbi::launch
