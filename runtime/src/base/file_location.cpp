#include "base/file_location.h"

#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>

namespace danbi::runtime {

namespace {

bool is_in_proc(const std::string &folder)
{
    struct statfs system{};
    return statfs((folder + '.').c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

bool lists_own_descriptors(const std::string &folder)
{
    struct stat listed{}, own{};
    return stat((folder + '.').c_str(), &listed) == 0 && stat("/proc/self/fd", &own) == 0 &&
           listed.st_dev == own.st_dev && listed.st_ino == own.st_ino;
}

} // namespace

FileLocation FileLocation::of(const std::string &path)
{
    constexpr int most_links = 40; // Linux refuses to open a path with more.
    std::string next = path;
    for (int followed = 0;; ++followed) {
        const std::size_t name_start = next.rfind('/') + 1;
        FileLocation location{next.substr(0, name_start), next.substr(name_start)};
        std::string target(PATH_MAX, '\0');
        const ssize_t size = readlink(next.c_str(), target.data(), target.size());
        if (size <= 0 || followed == most_links)
            return location;
        if (is_in_proc(location.folder)) {
            location.is_descriptor = true;
            if (lists_own_descriptors(location.folder))
                location.own_descriptor = static_cast<int>(std::strtol(location.name.c_str(), nullptr, 10));
            return location;
        }
        target.resize(static_cast<std::size_t>(size));
        next = target.starts_with('/') ? target : location.folder + target;
    }
}

} // namespace danbi::runtime
