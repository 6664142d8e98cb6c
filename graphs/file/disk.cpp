// Reads with a bound, and saves by renaming a finished copy into place wherever that would not show.
#include "graphs/file/disk.h"

#include "graphs/model/limits.h"
#include "runtime/src/base/descriptor.h"
#include "runtime/src/base/file_location.h"

#include <fmt/core.h>

#include <atomic>
#include <cerrno>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

namespace danbi::graphs {

namespace {

using runtime::Descriptor;

namespace fs = std::filesystem;

Descriptor open_file(const fs::path &path, int flags, mode_t mode = 0)
{
    return Descriptor(open(path.c_str(), flags | O_CLOEXEC, mode));
}

std::string last_error()
{
    return std::generic_category().message(errno);
}

bool overwrite(const Descriptor &file, std::string_view bytes)
{
    const off_t size = std::ssize(bytes);
    return runtime::reserve_room(file.get(), size) && runtime::write_all(file.get(), bytes) &&
           ftruncate(file.get(), size) == 0 && fsync(file.get()) == 0;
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
    const Descriptor original = open_file(target, O_WRONLY);
    if (exists && original.get() < 0)
        return last_error();

    static std::atomic<unsigned> saves;
    const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
    const fs::path draft = folder / fmt::format(".danbi-save-{}-{}", getpid(), saves++);
    unlink(draft.c_str()); // left by a killed process that had this id
    const Descriptor file =
        open_file(draft, O_WRONLY | O_CREAT | O_EXCL, exists ? S_IRUSR | S_IWUSR : DEFFILEMODE);
    const bool may_rename =
        file.get() >= 0 && (!exists || runtime::prepare_to_rename(file.get(), original.get()));
    const bool is_drafted = may_rename && runtime::write_all(file.get(), bytes) && fsync(file.get()) == 0;
    if (is_drafted && rename(draft.c_str(), target.c_str()) == 0) {
        fsync(open_file(folder, O_RDONLY | O_DIRECTORY).get());
        return {};
    }
    std::string cause = last_error();
    unlink(draft.c_str());
    // Whatever kept the bytes from reaching the draft could ruin the original halfway.
    if (!exists || (may_rename && !is_drafted))
        return cause;
    return overwrite(original, bytes) ? std::nullopt : std::optional(last_error());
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
    if (const auto cause = replace(runtime::FileLocation::of(path).path(), bytes))
        return fmt::format("cannot save {}: {}", path.string(), *cause);
    return {};
}

} // namespace danbi::graphs
