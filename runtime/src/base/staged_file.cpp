#include "base/staged_file.h"

#include "base/file_guard.h"
#include "base/file_location.h"
#include "base/text.h"

#include <fcntl.h>
#include <sys/file.h>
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

class OpenFile {
public:
    OpenFile(const std::string &path, int flags) : descriptor(open(path.c_str(), flags | O_CLOEXEC)) {}
    ~OpenFile()
    {
        if (descriptor >= 0)
            close(descriptor);
    }
    OpenFile(const OpenFile &) = delete;
    OpenFile &operator=(const OpenFile &) = delete;

    int descriptor;
};

// An earlier partial file that nobody was told of may be all that is left of a killed recording, so it moves
// to NAME.partial.1 or the next free number.
void clear_way_for(const std::string &partial)
{
    struct stat status{};
    if (lstat(partial.c_str(), &status) != 0)
        return;
    if (S_ISREG(status.st_mode)) {
        const OpenFile earlier(partial, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
        if (flock(earlier.descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK)
            throw std::system_error(EBUSY, std::generic_category(), "another run is writing it");
        if (status.st_size == 0 || fgetxattr(earlier.descriptor, reported_mark, nullptr, 0) >= 0) {
            unlink(partial.c_str());
            return;
        }
    }
    unsigned number = 1;
    while (lstat(concat(partial, ".", number).c_str(), &status) == 0)
        ++number;
    rename(partial.c_str(), concat(partial, ".", number).c_str());
}

// Where the owner or group cannot be copied, the mode is not either, since it would open the file to others.
bool copy_permissions(const struct stat &old, int descriptor)
{
    return fchown(descriptor, old.st_uid, old.st_gid) == 0 && fchmod(descriptor, old.st_mode & ALLPERMS) == 0;
}

// Access control lists are among the extended attributes. SELinux gives every file a label, which is not
// counted.
bool has_attributes(int descriptor)
{
    constexpr char label[] = "security.selinux";
    const bool has_label = fgetxattr(descriptor, label, nullptr, 0) >= 0;
    return flistxattr(descriptor, nullptr, 0) > (has_label ? std::ssize(label) : 0);
}

// The room is reserved first, so that a full disk leaves the old contents whole.
void copy_contents(int from, int to)
{
    struct stat status{};
    checked(fstat(from, &status));
    if (status.st_size > 0 && fallocate(to, FALLOC_FL_KEEP_SIZE, 0, status.st_size) != 0 &&
        errno != EOPNOTSUPP)
        checked(-1);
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
        descriptor_ =
            checked(fcntl(path == "-" ? STDOUT_FILENO : *location.own_descriptor, F_DUPFD_CLOEXEC, 0));
        return;
    }
    if (stat(path.c_str(), &old) != 0) {
        descriptor_ =
            checked(errno == ENOENT ? open(target_.c_str(), write_flags | O_CREAT | O_EXCL, 0666) : -1);
    } else if (!S_ISREG(old.st_mode) || location.is_descriptor) {
        descriptor_ = checked(open(path.c_str(), write_flags | O_TRUNC));
        return;
    } else {
        // Opening the file refuses a read-only one now, and not at the end of the run.
        checked(OpenFile(path, write_flags).descriptor);
        open_partial(location.folder, location.name, guard);
        copy_permissions(old, descriptor_);
    }
    flock(descriptor_, LOCK_EX | LOCK_NB);
    struct stat made{};
    fstat(descriptor_, &made);
    inode_ = made.st_ino;
}

void StagedFile::open_partial(const std::string &folder, const std::string &name, const FileGuard &guard)
{
    partial_ = concat(target_, partial_ending);
    if (!guard.is_used(partial_)) {
        clear_way_for(partial_);
        descriptor_ = open(partial_.c_str(), write_flags | O_CREAT | O_EXCL, 0600);
    }
    // The name may be taken or too long, or the folder may not be writable. /tmp is often kept in memory.
    constexpr std::size_t longest_name = 200;
    const char *temporary = std::getenv("TMPDIR");
    for (const std::string &place :
         {folder, concat(temporary && *temporary ? temporary : "/var/tmp", "/"), std::string("/tmp/")}) {
        if (descriptor_ >= 0)
            return;
        partial_ = concat(place, name.substr(0, longest_name), ".XXXXXX", partial_ending);
        descriptor_ = mkostemps(partial_.data(), partial_ending.size(), O_CLOEXEC);
    }
    checked(descriptor_);
}

StagedFile::~StagedFile()
{
    if (descriptor_ >= 0)
        close(descriptor_);
    discard();
}

int StagedFile::take_descriptor()
{
    return std::exchange(descriptor_, -1);
}

// Something else, such as another run, may have put a file of its own under the name since it was opened.
bool StagedFile::is_ours(const std::string &path) const
{
    struct stat status{};
    return inode_ != 0 && lstat(path.c_str(), &status) == 0 && status.st_ino == inode_;
}

void StagedFile::commit()
{
    if (!std::exchange(is_settled_, true) && !partial_.empty())
        replace_target();
}

// Renaming is atomic, but gives the name to another inode. Where that would show, the bytes are copied.
void StagedFile::replace_target() const
{
    checked(is_ours(partial_) ? 0 : (errno = ENOENT, -1));
    const OpenFile partial(partial_, O_RDONLY | O_NOFOLLOW);
    OpenFile target(target_, write_flags | O_NONBLOCK);
    struct stat old{};
    const bool is_gone = target.descriptor < 0 && errno == ENOENT;
    if (!is_gone)
        checked(fstat(checked(target.descriptor), &old));
    const bool may_rename =
        is_gone || (old.st_nlink == 1 && !has_attributes(target.descriptor) &&
                    !has_attributes(partial.descriptor) && copy_permissions(old, partial.descriptor));
    if (may_rename && rename(partial_.c_str(), target_.c_str()) == 0)
        return;
    copy_contents(checked(partial.descriptor), checked(target.descriptor));
    checked(close(std::exchange(target.descriptor, -1)));
    unlink(partial_.c_str());
}

void StagedFile::keep_partial()
{
    if (!std::exchange(is_settled_, true) && is_ours(partial_))
        lsetxattr(partial_.c_str(), reported_mark, "", 0, 0);
}

void StagedFile::discard()
{
    const std::string &made = partial_.empty() ? target_ : partial_;
    if (!std::exchange(is_settled_, true) && is_ours(made))
        unlink(made.c_str());
}

} // namespace danbi::runtime
