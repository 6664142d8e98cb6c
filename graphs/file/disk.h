// Whole files in and out.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace danbi::graphs {

// The bytes of a file of at most limits::file_bytes. On failure, nothing, and `cause` says why.
std::optional<std::string> read_file(const std::filesystem::path &path, std::string &cause);

// Saves a user's file. It follows symbolic links, keeps the mode, owner and hard links, and refuses a
// read-only file. The save is atomic, unless only writing in place keeps all that or the folder cannot be
// written. Returns a message that names the file and the cause, or nothing.
[[nodiscard]] std::optional<std::string> save_file(const std::filesystem::path &path, std::string_view bytes);

// Whether anything has this name, even a link that leads nowhere.
inline bool is_present(const std::filesystem::path &path)
{
    std::error_code ignored;
    return std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
}

} // namespace danbi::graphs
