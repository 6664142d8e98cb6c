// Folders and files for their owner alone: the cache, the history, autosaves and settings.
#pragma once

#include <filesystem>

namespace danbi::graphs {

// Makes `folder` and its missing parents with mode 0700, whatever the umask. If it is there already, it is
// closed to others, and the result is false. Throws std::runtime_error if that fails, or if it is another
// user's.
bool make_private_folder(const std::filesystem::path &folder);

// Takes away what the group and others may do with a file or folder, if it exists and is this user's.
void close_to_others(const std::filesystem::path &path);

// A new private folder, which is removed with this object, whatever it holds.
class TemporaryFolder {
public:
    // Gives a path among the system's temporary files that nobody can guess.
    static std::filesystem::path free_name(std::string_view prefix);

    explicit TemporaryFolder(std::filesystem::path path); // Throws std::runtime_error.
    ~TemporaryFolder();
    TemporaryFolder(TemporaryFolder &&) = delete;

    const std::filesystem::path path;
};

} // namespace danbi::graphs
