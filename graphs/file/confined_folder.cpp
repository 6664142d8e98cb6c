// Each folder is opened from the one above it, so a link that appears meanwhile is not followed either.
#include "graphs/file/confined_folder.h"

#include "runtime/src/base/descriptor.h"

#include <fmt/core.h>

#include <atomic>
#include <functional>
#include <memory>

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

namespace danbi::graphs {
namespace {

using runtime::Descriptor;

namespace fs = std::filesystem;

[[noreturn]] void fail(const fs::path &file, int cause = errno)
{
    throw fs::filesystem_error("cannot write", file, std::error_code(cause, std::generic_category()));
}

// Zero if there is no such entry.
mode_t mode_of(const Descriptor &folder, const fs::path &entry)
{
    struct stat status{};
    return fstatat(folder.get(), entry.c_str(), &status, AT_SYMLINK_NOFOLLOW) == 0 ? status.st_mode : 0;
}

Descriptor open_folder_of(const fs::path &root, const fs::path &name)
{
    constexpr int flags = O_PATH | O_DIRECTORY | O_CLOEXEC;
    Descriptor folder(open(root.c_str(), flags));
    if (folder.get() < 0)
        fail(root);
    for (const fs::path &part : name.parent_path()) {
        if (part == ".." || part.is_absolute())
            fail(name, EINVAL);
        if (S_ISLNK(mode_of(folder, part)))
            unlinkat(folder.get(), part.c_str(), 0);
        if (mkdirat(folder.get(), part.c_str(), ACCESSPERMS) != 0 && errno != EEXIST)
            fail(root / name);
        folder = Descriptor(openat(folder.get(), part.c_str(), flags | O_NOFOLLOW));
        if (folder.get() < 0)
            fail(root / name);
    }
    return folder;
}

// `fill` gets the new file and the old one's mode, and leaves the cause of a failure in errno.
void replace_below(const fs::path &root, const fs::path &name, mode_t mode,
                   const std::function<bool(const Descriptor &, mode_t)> &fill)
{
    static std::atomic<unsigned> drafts;
    const auto folder = open_folder_of(root, name);
    const std::string draft = fmt::format(".danbi-draft-{}-{}", getpid(), drafts++);
    unlinkat(folder.get(), draft.c_str(), 0); // A killed process may have had this id.
    const Descriptor file(openat(folder.get(), draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (file.get() >= 0 && fill(file, mode_of(folder, name.filename())) &&
        renameat(folder.get(), draft.c_str(), folder.get(), name.filename().c_str()) == 0)
        return;
    const int cause = errno;
    unlinkat(folder.get(), draft.c_str(), 0);
    fail(root / name, cause);
}

} // namespace

fs::path ConfinedFolder::link_at(const fs::path &name) const
{
    fs::path path = root_;
    for (const fs::path &part : name) {
        path /= part;
        if (std::error_code ignored; fs::is_symlink(path, ignored))
            return path;
    }
    return {};
}

void ConfinedFolder::write(const fs::path &name, std::string_view bytes) const
{
    replace_below(root_, name, DEFFILEMODE, [&](const Descriptor &file, mode_t old_mode) {
        if (S_ISREG(old_mode))
            fchmod(file.get(), old_mode & ACCESSPERMS);
        return runtime::write_all(file.get(), bytes) && fsync(file.get()) == 0;
    });
}

void ConfinedFolder::copy(const fs::path &name, const fs::path &original) const
{
    const Descriptor from(open(original.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status{};
    if (from.get() < 0 || fstat(from.get(), &status) != 0)
        fail(original);
    // An installed file is read-only, and its copy is there to be edited.
    replace_below(root_, name, (status.st_mode & ACCESSPERMS) | S_IWUSR, [&](const Descriptor &file, mode_t) {
        constexpr std::size_t piece = std::size_t{1} << 30;
        while (const ssize_t count = sendfile(file.get(), from.get(), nullptr, piece))
            if (count < 0 && errno != EINTR)
                return false;
        return true;
    });
}

void ConfinedFolder::remove(const fs::path &name) const
{
    const auto folder = open_folder_of(root_, name);
    if (unlinkat(folder.get(), name.filename().c_str(), 0) != 0 && errno != ENOENT)
        fail(root_ / name);
}

} // namespace danbi::graphs
