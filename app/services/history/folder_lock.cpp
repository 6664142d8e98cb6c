#include "app/services/history/folder_lock.h"

#include "app/services/history/database.h"

#include <thread>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace danbi::history {

// NFS shows other machines the lock of a file that is open for writing, but not that of a folder.
FolderLock::FolderLock(const std::filesystem::path &folder)
    : descriptor_(
          open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR))
{
    fchmod(descriptor_, S_IRUSR | S_IWUSR); // The umask may have taken some of the owner's own rights.
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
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
