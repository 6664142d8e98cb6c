#include "app/services/launch/inputs.h"

#include "app/services/launch/cache.h"
#include "codegen/content_hash.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>

namespace danbi::launch {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::system_clock;

constexpr std::chrono::seconds coarsest_tick{2}; // of any file system's timestamps

Clock::time_point time_of(const timespec &stamp)
{
    return Clock::time_point(std::chrono::seconds(stamp.tv_sec) + std::chrono::nanoseconds(stamp.tv_nsec));
}

// A time in the future comes from a server's fast clock, and tells nothing.
bool changed_since(const struct stat &status, Clock::time_point time)
{
    const Clock::time_point changed = time_of(status.st_ctim);
    const bool is_rounded = status.st_ctim.tv_nsec == 0;
    return changed > (is_rounded ? time - coarsest_tick : time) && changed <= Clock::now();
}

// FAT and sshfs report the mtime in place of the ctime, and NFS may report one that is a minute old.
bool keeps_ctime(const char *file)
{
    constexpr std::array<unsigned, 6> kinds{EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC,       BTRFS_SUPER_MAGIC,
                                            TMPFS_MAGIC,      OVERLAYFS_SUPER_MAGIC, F2FS_SUPER_MAGIC};
    struct statfs system{};
    return statfs(file, &system) == 0 && std::ranges::count(kinds, static_cast<unsigned>(system.f_type)) > 0;
}

// Reading the system's libraries would slow every start, so a large file's hash is noted under its ctime,
// which no program can set back. That takes a ctime that is too old to be given again.
std::string hash_contents(Cache &cache, const char *file, const struct stat &status)
{
    constexpr off_t large = 128 << 10;
    const Clock::time_point changed = time_of(status.st_ctim), modified = time_of(status.st_mtim);
    if (status.st_size < large || changed > Clock::now() - coarsest_tick || !keeps_ctime(file))
        return codegen::hash_file(file).value_or("unreadable");
    const std::string note = codegen::hash_bytes(fmt::format(
                                 "{} {} {} {} {}", status.st_dev, status.st_ino, status.st_size,
                                 changed.time_since_epoch().count(), modified.time_since_epoch().count())) +
                             ".hash";
    if (const auto noted = cache.read_note(note))
        return *noted;
    const auto hash = codegen::hash_file(file);
    if (hash)
        cache.write_note(note, *hash);
    return hash.value_or("unreadable");
}

std::string entry_of(const Input &input)
{
    return static_cast<char>(input.kind) + input.name;
}

} // namespace

std::string input_list(const std::set<Input> &inputs)
{
    std::string list;
    for (const Input &input : inputs)
        list += entry_of(input) + '\0';
    return list;
}

std::vector<std::string_view> files_read(std::string_view list)
{
    std::vector<std::string_view> files;
    for (std::size_t end; (end = list.find('\0')) != list.npos; list.remove_prefix(end + 1))
        if (list.starts_with(static_cast<char>(Input::Kind::read)))
            files.push_back(list.substr(1, end - 1));
    return files;
}

InputHasher::InputHasher(Cache &cache, const std::vector<codegen::GeneratedFile> &generated) : cache_(cache)
{
    for (const codegen::GeneratedFile &file : generated)
        states_[entry_of({Input::Kind::generated, file.name})] = codegen::hash_bytes(file.text);
}

std::string InputHasher::look_at(std::string_view entry)
{
    const auto kind = static_cast<Input::Kind>(entry.front());
    const std::string name(entry.substr(1));
    struct stat status{};
    if (kind == Input::Kind::generated || stat(name.c_str(), &status) != 0)
        return "missing";
    if (S_ISDIR(status.st_mode))
        return "folder";
    return kind == Input::Kind::read ? hash_contents(cache_, name.c_str(), status) : "file";
}

const std::string &InputHasher::state_of(std::string_view entry)
{
    const auto [known, is_new] = states_.try_emplace(std::string(entry));
    if (is_new)
        known->second = look_at(entry);
    return known->second;
}

std::string InputHasher::hash(std::string_view list)
{
    std::string all(list);
    for (std::size_t end = 0; (end = list.find('\0')) != std::string_view::npos; list.remove_prefix(end + 1))
        all += state_of(list.substr(0, end));
    return codegen::hash_bytes(all);
}

// Whether a link or a folder on the way to `path` is new there. A folder that only gains or loses an entry
// has equal times, and one that is renamed does not.
bool InputHasher::is_replaced(const fs::path &path, std::set<std::string> &folders_seen) const
{
    struct stat status{};
    if (lstat(path.c_str(), &status) == 0 && changed_since(status, started_) &&
        (!S_ISDIR(status.st_mode) || time_of(status.st_ctim) != time_of(status.st_mtim)))
        return true;
    const fs::path folder = path.parent_path();
    return folders_seen.insert(folder).second && is_replaced(folder, folders_seen);
}

std::optional<std::string> InputHasher::hash_if_unchanged(const std::set<Input> &inputs)
{
    std::set<std::string> folders_seen;
    for (const Input &input : inputs) {
        if (input.kind == Input::Kind::generated)
            continue;
        // The state is taken before the times are, so that no change can slip in between.
        const std::string entry = entry_of(input), state = look_at(entry);
        if (states_.try_emplace(entry, state).first->second != state)
            return std::nullopt;
        struct stat status{};
        if (stat(input.name.c_str(), &status) != 0) {
            if (input.kind == Input::Kind::read)
                return std::nullopt;
        } else if (!S_ISDIR(status.st_mode) &&
                   (changed_since(status, started_) || is_replaced(input.name, folders_seen))) {
            return std::nullopt;
        }
    }
    return hash(input_list(inputs));
}

} // namespace danbi::launch
