// SQLite's own locks do not cover making a database or replacing it. Whoever does that holds this lock alone,
// and everybody else shares it. It ends with its process, however that ends.
#pragma once

#include <filesystem>

namespace danbi::history {

class FolderLock {
public:
    enum class Kind { shared, exclusive };

    // Throws Error if others keep it for too long. Where folders cannot be locked, it does nothing.
    FolderLock(const std::filesystem::path &folder, Kind kind);
    ~FolderLock();
    FolderLock(const FolderLock &) = delete;
    FolderLock &operator=(const FolderLock &) = delete;

private:
    int descriptor_;
};

} // namespace danbi::history
