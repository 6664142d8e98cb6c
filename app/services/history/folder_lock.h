// SQLite's own locks do not cover replacing a database or changing its kind of journal, so whoever may write
// the history holds this lock. It ends with its process, however that ends.
#pragma once

#include <filesystem>

namespace danbi::history {

class FolderLock {
public:
    // Throws Error if others keep it for too long. Where files cannot be locked, it does nothing.
    explicit FolderLock(const std::filesystem::path &folder);
    ~FolderLock();
    FolderLock(const FolderLock &) = delete;
    FolderLock &operator=(const FolderLock &) = delete;

private:
    int descriptor_;
};

} // namespace danbi::history
