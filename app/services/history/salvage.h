// Gets a damaged database out of the way without losing what can still be read of it.
#pragma once

#include <filesystem>

namespace danbi::history {

// Leaves a sound database at `file`, and the damaged one beside it. Returns a sentence that says so.
// Nobody else may have the file open.
std::string salvage(const std::filesystem::path &file);

} // namespace danbi::history
