// Finds the modules beside a Python kernel that it imports, without running it.
#pragma once

#include <filesystem>
#include <vector>

namespace danbi::codegen {

// `source`, and then every module in its folder that an import statement reaches from it. A package counts
// with all the files in it.
std::vector<std::filesystem::path> with_imported_files(const std::filesystem::path &source);

} // namespace danbi::codegen
