// The few large files as which the runtime is compiled. Its parts.txt lists them, and CMake reads that too.
#pragma once

#include "codegen/program.h"

#include <map>

namespace danbi::codegen {

struct RuntimePart {
    GeneratedFile file; // It includes the part's sources, by their paths below the runtime's src/.
    std::vector<std::string> flags;
};

using RuntimeParts = std::map<std::string, RuntimePart>; // The key is the part's name.

// `runtime` is the folder of the runtime's source. The result is empty if that is missing.
RuntimeParts runtime_parts(const std::filesystem::path &runtime);

} // namespace danbi::codegen
