// Reads with a bound, and saves by renaming a finished copy into place.
#include "graphs/file/disk.h"

#include "graphs/file/descriptor.h"
#include "graphs/model/limits.h"

#include <fmt/core.h>

#include <atomic>
#include <cerrno>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

namespace danbi::graphs {

namespace {

namespace fs = std::filesystem;

Descriptor open_file(const fs::path &path, int flags, mode_t mode = 0)
{
    return Descriptor(open(path.c_str(), flags | O_CLOEXEC, mode));
}

std::string last_error()
{
    return std::generic_category().message(errno);
}

// Unlike fs::canonical, this also follows a link to a file that does not exist yet.
fs::path link_target(fs::path path)
{
    constexpr int most_links = 40;
    std::error_code error;
    for (int followed = 0; followed < most_links && fs::is_symlink(path, error); ++followed)
        path = path.parent_path() / fs::read_symlink(path, error);
    return path;
}

bool copy_permissions(int fd, const struct stat &old)
{
    // Only root may give a file away, and some file systems have no modes. Neither should stop a save.
    if (fchown(fd, old.st_uid, old.st_gid) != 0)
        std::ignore = fchown(fd, static_cast<uid_t>(-1), old.st_gid);
    return fchmod(fd, old.st_mode & ALLPERMS) == 0 || errno == EPERM || errno == ENOTSUP;
}

// Returns the cause of a failure.
std::optional<std::string> replace(const fs::path &target, std::string_view bytes)
{
    struct stat old{};
    const bool exists = stat(target.c_str(), &old) == 0;
    if (!exists && errno != ENOENT)
        return last_error();
    if (exists && !S_ISREG(old.st_mode))
        return "it is not a regular file";
    if (exists && (!(old.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) || access(target.c_str(), W_OK) != 0))
        return "it is read-only";

    static std::atomic<unsigned> saves;
    const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
    const fs::path draft = folder / fmt::format(".danbi-save-{}-{}", getpid(), saves++);
    unlink(draft.c_str()); // left by a killed process that had this id
    const Descriptor file =
        open_file(draft, O_WRONLY | O_CREAT | O_EXCL, exists ? S_IRUSR | S_IWUSR : DEFFILEMODE);
    if (file.get() < 0)
        return last_error();
    if (!file.write_all(bytes) || (exists && !copy_permissions(file.get(), old)) || fsync(file.get()) != 0 ||
        rename(draft.c_str(), target.c_str()) != 0) {
        std::string cause = last_error();
        unlink(draft.c_str());
        return cause;
    }
    fsync(open_file(folder, O_RDONLY | O_DIRECTORY).get());
    return {};
}

} // namespace

std::optional<std::string> read_file(const fs::path &path, std::string &cause)
{
    const Descriptor file = open_file(path, O_RDONLY | O_NONBLOCK); // or a FIFO would wait for ever
    if (file.get() < 0) {
        cause = last_error();
        return {};
    }
    // A FIFO's writer gets a moment to come. One that is there may take as long as it likes.
    constexpr int milliseconds = 500;
    pollfd readable{file.get(), POLLIN, 0};
    const bool is_silent = poll(&readable, 1, milliseconds) == 0;
    fcntl(file.get(), F_SETFL, 0);
    std::string bytes;
    char block[1 << 16];
    while (const ssize_t count = read(file.get(), block, sizeof block)) {
        if (count < 0 && errno == EINTR)
            continue;
        if (count < 0) {
            cause = last_error();
            return {};
        }
        if (bytes.size() + static_cast<std::size_t>(count) > limits::file_bytes) {
            cause = fmt::format("it is larger than the limit of {} MiB", limits::file_bytes >> 20);
            return {};
        }
        bytes.append(block, static_cast<std::size_t>(count));
    }
    if (is_silent && bytes.empty()) {
        cause = "nothing writes to it";
        return {};
    }
    return bytes;
}

std::optional<std::string> save_file(const fs::path &path, std::string_view bytes)
{
    if (const auto cause = replace(link_target(path), bytes))
        return fmt::format("cannot save {}: {}", path.string(), *cause);
    return {};
}

} // namespace danbi::graphs
