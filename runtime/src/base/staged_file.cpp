#include "base/staged_file.h"

#include "base/file_guard.h"
#include "base/file_location.h"
#include "base/text.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>
#include <utility>

namespace danbi::runtime {

namespace {

constexpr int write_flags = O_WRONLY | O_NOCTTY | O_CLOEXEC;
constexpr std::string_view partial_ending = ".partial";

// Marks a partial file that a run has reported to its user, which the next run may therefore replace.
constexpr const char *reported_mark = "user.danbi.reported";

template <typename Result>
Result checked(Result result)
{
    if (result < 0)
        throw std::system_error(errno, std::generic_category());
    return result;
}

Descriptor open_file(const std::string &path, int flags, mode_t mode = 0)
{
    return Descriptor(open(path.c_str(), flags | O_CLOEXEC, mode));
}

// A run locks one byte, far past the end, of each file that it makes. No lock of another program is in the
// way there.
constexpr struct flock run_lock{
    .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = INT64_MAX - 1, .l_len = 1};

void refuse_if_locked(int descriptor)
{
    struct flock found = run_lock;
    if (fcntl(descriptor, F_OFD_GETLK, &found) == 0 && found.l_type != F_UNLCK &&
        found.l_start == run_lock.l_start)
        throw std::system_error(EBUSY, std::generic_category(), "another run is writing it");
}

// An earlier partial file that nobody was told of may be all that is left of a killed recording, so it moves
// to NAME.partial.1 or the next free number.
void clear_way_for(const std::string &partial)
{
    struct stat status{};
    if (lstat(partial.c_str(), &status) != 0)
        return;
    if (S_ISREG(status.st_mode)) {
        const Descriptor earlier = open_file(partial, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
        refuse_if_locked(earlier.get());
        if (status.st_size == 0 || fgetxattr(earlier.get(), reported_mark, nullptr, 0) >= 0) {
            unlink(partial.c_str());
            return;
        }
    }
    unsigned number = 1;
    while (lstat(concat(partial, ".", number).c_str(), &status) == 0)
        ++number;
    rename(partial.c_str(), concat(partial, ".", number).c_str());
}

void copy_contents(int from, int to)
{
    struct stat status{};
    checked(fstat(from, &status));
    checked(reserve_room(to, status.st_size) ? 0 : -1);
    while (checked(sendfile(to, from, nullptr, std::size_t{1} << 30)) > 0) {
    }
    checked(ftruncate(to, status.st_size));
}

} // namespace

StagedFile::StagedFile(const std::string &path, const FileGuard &guard)
{
    const FileLocation location = FileLocation::of(path);
    target_ = location.path();
    struct stat old{};
    if (path == "-" || location.own_descriptor) {
        // A copy of the descriptor keeps its position and O_APPEND, which opening its path would lose.
        descriptor_ = Descriptor(
            checked(fcntl(path == "-" ? STDOUT_FILENO : *location.own_descriptor, F_DUPFD_CLOEXEC, 0)));
        return;
    }
    if (stat(path.c_str(), &old) != 0) {
        descriptor_ = Descriptor(
            checked(errno == ENOENT ? open(target_.c_str(), write_flags | O_CREAT | O_EXCL, 0666) : -1));
    } else if (!S_ISREG(old.st_mode) || location.is_descriptor) {
        descriptor_ = Descriptor(checked(open(path.c_str(), write_flags | O_TRUNC)));
        return;
    } else {
        // A read-only file is refused now, and not at the end.
        refuse_if_locked(checked(open_file(path, write_flags).get()));
        open_partial(location.folder, location.name, guard);
        copy_permissions(old, descriptor_.get());
    }
    fcntl(descriptor_.get(), F_OFD_SETLK, &run_lock);
    struct stat made{};
    fstat(descriptor_.get(), &made);
    inode_ = made.st_ino;
}

void StagedFile::open_partial(const std::string &folder, const std::string &name, const FileGuard &guard)
{
    partial_ = concat(target_, partial_ending);
    if (!guard.is_used(partial_)) {
        clear_way_for(partial_);
        descriptor_ = open_file(partial_, write_flags | O_CREAT | O_EXCL, 0600);
    }
    // The name may be taken or too long, or the folder may not be writable. /tmp is often kept in memory.
    constexpr std::size_t longest_name = 200;
    const char *temporary = std::getenv("TMPDIR");
    for (const std::string &place :
         {folder, concat(temporary && *temporary ? temporary : "/var/tmp", "/"), std::string("/tmp/")}) {
        if (descriptor_.get() >= 0)
            return;
        partial_ = concat(place, name.substr(0, longest_name), ".XXXXXX", partial_ending);
        descriptor_ = Descriptor(mkostemps(partial_.data(), partial_ending.size(), O_CLOEXEC));
    }
    checked(descriptor_.get());
}

// Something else, such as another run, may have put a file of its own under the name since it was opened.
bool StagedFile::is_ours(const std::string &path) const
{
    struct stat status{};
    return inode_ != 0 && lstat(path.c_str(), &status) == 0 && status.st_ino == inode_;
}

void StagedFile::cut(std::uint64_t size) const
{
    const std::string &made = partial_.empty() ? target_ : partial_;
    struct stat status{};
    if (is_ours(made) && stat(made.c_str(), &status) == 0 && std::cmp_greater(status.st_size, size))
        checked(truncate(made.c_str(), static_cast<off_t>(size)));
}

void StagedFile::commit()
{
    if (!std::exchange(is_settled_, true) && !partial_.empty())
        replace_target();
}

void StagedFile::replace_target() const
{
    checked(is_ours(partial_) ? 0 : (errno = ENOENT, -1));
    const Descriptor partial = open_file(partial_, O_RDONLY | O_NOFOLLOW);
    Descriptor target = open_file(target_, write_flags | O_NONBLOCK);
    const bool is_gone = target.get() < 0 && errno == ENOENT;
    const bool may_rename = is_gone || prepare_to_rename(partial.get(), checked(target.get()));
    if (may_rename && rename(partial_.c_str(), target_.c_str()) == 0)
        return;
    copy_contents(checked(partial.get()), checked(target.get()));
    checked(close(target.release()));
    unlink(partial_.c_str());
}

void StagedFile::keep_partial()
{
    if (!std::exchange(is_settled_, true) && is_ours(partial_))
        lsetxattr(partial_.c_str(), reported_mark, "", 0, 0);
}

void StagedFile::discard()
{
    const std::string made = partial_.empty() ? target_ : std::exchange(partial_, {});
    if (!std::exchange(is_settled_, true) && is_ours(made))
        unlink(made.c_str());
}

} // namespace danbi::runtime
