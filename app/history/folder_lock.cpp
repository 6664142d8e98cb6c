#include "app/history/folder_lock.h"

#include "app/history/database.h"

#include <thread>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace danbi::history {

FolderLock::FolderLock(const std::filesystem::path &folder, Kind kind)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC))
{
    const auto deadline = std::chrono::steady_clock::now() + patience;
    const int operation = (kind == Kind::shared ? LOCK_SH : LOCK_EX) | LOCK_NB;
    while (flock(descriptor_, operation) != 0 && errno == EWOULDBLOCK) {
        if (std::chrono::steady_clock::now() > deadline) {
            close(descriptor_);
            throw Error(folder.string() + " is locked by another process");
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
}

FolderLock::~FolderLock()
{
    if (descriptor_ >= 0)
        close(descriptor_);
}

} // namespace danbi::history
