// Finds the file that a path leads to, and decides whether a new file may take its place. A run's outputs and
// the files that the app saves follow the same rules, so this header needs nothing but the C library.
#pragma once

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdlib>
#include <optional>
#include <string>

namespace danbi::runtime {

struct FileLocation {
    // Unlike realpath, this also follows a link to a file that does not exist yet.
    static FileLocation of(const std::string &path);

    std::string path() const { return folder + name; }

    std::string folder; // This is empty, or ends in a slash.
    std::string name;

    // A path may name an open descriptor, as /dev/stdout does. Its number is known if it is this process's.
    bool is_descriptor = false;
    std::optional<int> own_descriptor;
};

inline bool is_in_proc(const std::string &folder)
{
    struct statfs system{};
    return statfs((folder + '.').c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

inline bool lists_own_descriptors(const std::string &folder)
{
    struct stat listed{}, own{};
    return stat((folder + '.').c_str(), &listed) == 0 && stat("/proc/self/fd", &own) == 0 &&
           listed.st_dev == own.st_dev && listed.st_ino == own.st_ino;
}

inline FileLocation FileLocation::of(const std::string &path)
{
    constexpr int most_links = 40; // Linux refuses to open a path with more links.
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

// If the owner or group cannot be copied, the mode is not either, since it would open the file to others.
inline bool copy_permissions(const struct stat &old, int descriptor)
{
    return fchown(descriptor, old.st_uid, old.st_gid) == 0 && fchmod(descriptor, old.st_mode & ALLPERMS) == 0;
}

// Access control lists are among the extended attributes. The label that SELinux gives every file is not
// counted.
inline bool has_attributes(int descriptor)
{
    constexpr char label[] = "security.selinux";
    const bool has_label = fgetxattr(descriptor, label, nullptr, 0) >= 0;
    return flistxattr(descriptor, nullptr, 0) > (has_label ? std::ssize(label) : 0);
}

// Renaming is atomic, but gives the name to another inode. This gives `draft` the permissions of `target`,
// and returns false if a rename would still show, as in a broken hard link. The caller then writes in place.
inline bool prepare_to_rename(int draft, int target)
{
    struct stat old{};
    return fstat(target, &old) == 0 && old.st_nlink == 1 && !has_attributes(target) &&
           !has_attributes(draft) && copy_permissions(old, draft);
}

// Reserving the room before a file is written in place lets a full disk leave the old contents whole.
inline bool reserve_room(int descriptor, off_t size)
{
    return size == 0 || fallocate(descriptor, FALLOC_FL_KEEP_SIZE, 0, size) == 0 || errno == EOPNOTSUPP;
}

} // namespace danbi::runtime
