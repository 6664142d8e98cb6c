// Tells whether a file has changed, without reading it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace danbi::graphs {

struct FileStamp {
    std::uint64_t inode = 0;
    std::uint64_t size = 0;
    std::int64_t changed_ns = 0;

    bool operator==(const FileStamp &) const = default;
};

// Nothing unless `path` leads to a regular file.
std::optional<FileStamp> stamp_of(const std::filesystem::path &path);

} // namespace danbi::graphs
