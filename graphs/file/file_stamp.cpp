// Stamps from stat.
#include "graphs/file/file_stamp.h"

#include <sys/stat.h>

namespace danbi::graphs {

std::optional<FileStamp> stamp_of(const std::filesystem::path &path)
{
    struct stat status{};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
        return {};
    return FileStamp{status.st_ino, static_cast<std::uint64_t>(status.st_size),
                     status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
}

} // namespace danbi::graphs
