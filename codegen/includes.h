// Finds the local files that a kernel file includes, without running a compiler.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace danbi::codegen {

// `source`, then every existing file that it reaches through #include "relative path", in any branch of an
// #if. Paths keep their ".." parts, so they are opened as the compiler opens them. What is not beside the
// file that names it, or is named in angle brackets, is sought in `folders`. For Python, these are its
// imports.
std::vector<std::filesystem::path> with_included_files(const std::filesystem::path &source,
                                                       std::span<const std::filesystem::path> folders = {});

// The text of `source` with other names in those includes. Nothing if `rename` changes none.
std::optional<std::string>
with_renamed_includes(const std::filesystem::path &source,
                      const std::function<std::filesystem::path(const std::filesystem::path &)> &rename);

} // namespace danbi::codegen
