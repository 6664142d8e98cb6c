#include "app/services/launch/cache.h"

#include "codegen/content_hash.h"
#include "graphs/file/private_folder.h"

#include <algorithm>
#include <fstream>
#include <vector>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace danbi::launch {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view workshop_prefix = "unfinished-";

bool can_serve(const fs::path &folder)
{
    try {
        graphs::make_private_folder(folder);
    } catch (const std::runtime_error &) {
        return false;
    }
    return access(folder.c_str(), R_OK | W_OK | X_OK) == 0;
}

// A folder that was once open to others may hold their files, which are never trusted.
bool is_ours(const fs::path &path, mode_t type, struct stat &status)
{
    return lstat(path.c_str(), &status) == 0 && (status.st_mode & S_IFMT) == type &&
           status.st_uid == geteuid();
}

mode_t mode_of(const fs::path &name)
{
    return name.parent_path().extension() == ".program" ? S_IRWXU : S_IRUSR | S_IWUSR;
}

void mark_used(const fs::path &entry)
{
    utimensat(AT_FDCWD, entry.c_str(), nullptr, 0);
}

// Other processes remove entries at any time, so errors count as nothing.
std::uintmax_t bytes_in(const fs::directory_entry &entry)
{
    constexpr std::uintmax_t block = 4096;
    std::error_code error;
    if (!entry.is_directory(error)) {
        const std::uintmax_t size = entry.file_size(error);
        return error ? 0 : std::max(size, block);
    }
    std::uintmax_t bytes = block;
    for (fs::directory_iterator each(entry, error); each != fs::directory_iterator(); each.increment(error))
        bytes += bytes_in(*each);
    return bytes;
}

} // namespace

fs::path Cache::default_folder()
{
    for (const auto &[name, below] : {std::pair{"XDG_CACHE_HOME", "danbi"}, {"HOME", ".cache/danbi"}})
        if (const char *base = std::getenv(name); base && *base == '/' && can_serve(fs::path(base) / below))
            return fs::canonical(fs::path(base) / below);
    // Any user could have put a link at this name.
    const fs::path temporary = fs::temp_directory_path() / ("danbi-cache-" + std::to_string(geteuid()));
    if (fs::is_symlink(temporary) || !can_serve(temporary))
        throw std::runtime_error(
            "there is no folder to compile in; set XDG_CACHE_HOME to one that you can write");
    return fs::canonical(temporary);
}

Cache::~Cache()
{
    std::error_code ignored;
    if (!workshop_.empty())
        fs::remove_all(workshop_, ignored);
}

bool Cache::holds(const fs::path &name, const std::string &hash) const
{
    struct stat status{};
    if (!is_ours(folder_ / name, S_IFREG, status) || codegen::hash_file(folder_ / name) != hash)
        return false;
    if (status.st_mode != (S_IFREG | mode_of(name)))
        chmod((folder_ / name).c_str(), mode_of(name));
    mark_used(folder_ / *name.begin());
    return true;
}

void Cache::publish(const fs::path &made, const fs::path &name, const std::string &hash)
{
    if (!holds(name, hash))
        move_in(made, name);
}

void Cache::publish_text(std::string_view text, const fs::path &name)
{
    if (!holds(name, codegen::hash_bytes(text)))
        move_in(draft(text), name);
}

void Cache::write_note(const std::string &name, std::string_view text)
{
    try {
        move_in(draft(codegen::hash_bytes(name + std::string(text)).append(text)), name);
    } catch (const std::runtime_error &) {
        return;
    }
}

std::optional<std::string> Cache::read_note(const std::string &name) const
{
    constexpr off_t hash_digits = 32, largest = 64 << 20;
    struct stat status{};
    if (!is_ours(folder_ / name, S_IFREG, status) || status.st_size < hash_digits || status.st_size > largest)
        return std::nullopt;
    std::string note(status.st_size, '\0');
    std::ifstream(folder_ / name, std::ios::binary).read(note.data(), status.st_size);
    std::string text = note.substr(hash_digits);
    if (!note.starts_with(codegen::hash_bytes(name + text)))
        return std::nullopt;
    mark_used(folder_ / name);
    return text;
}

const fs::path &Cache::workshop()
{
    if (workshop_.empty()) {
        std::string name = folder_ / (std::string(workshop_prefix) + "XXXXXX");
        if (!mkdtemp(name.data()))
            throw std::system_error(errno, std::generic_category(), "cannot write to " + folder_.string());
        workshop_ = name;
        chmod(name.c_str(), S_IRWXU); // The umask may have taken some of the owner's own rights.
    }
    return workshop_;
}

fs::path Cache::draft(std::string_view text)
{
    fs::path file = workshop() / "draft";
    if (!(std::ofstream(file, std::ios::binary) << text << std::flush))
        throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
    return file;
}

// Damage may have left anything at `name` or in place of its folders.
void Cache::move_in(const fs::path &made, const fs::path &name)
{
    std::error_code ignored;
    struct stat status{};
    fs::path path = folder_;
    for (const fs::path &part : name.parent_path()) {
        path /= part;
        if (lstat(path.c_str(), &status) == 0 && !S_ISDIR(status.st_mode))
            unlink(path.c_str());
        if (!graphs::make_private_folder(path) && access(path.c_str(), R_OK | W_OK | X_OK) != 0)
            chmod(path.c_str(), S_IRWXU);
    }
    path = folder_ / name;
    if (fs::is_directory(fs::symlink_status(path, ignored)))
        fs::remove_all(path, ignored);
    chmod(made.c_str(), mode_of(name));
    if (rename(made.c_str(), path.c_str()) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
    mark_used(folder_ / *name.begin());
}

void Cache::prune(std::uintmax_t bytes) const
{
    struct Entry {
        fs::file_time_type used;
        fs::path path;
        std::uintmax_t bytes;
    };
    std::vector<Entry> entries;
    std::error_code error;
    for (const fs::directory_entry &each : fs::directory_iterator(folder_, error))
        entries.push_back({each.last_write_time(error), each.path(), bytes_in(each)});
    std::ranges::sort(entries, std::greater{}, &Entry::used);

    const auto now = fs::file_time_type::clock::now();
    std::uintmax_t total = 0;
    for (const Entry &each : entries) {
        total += each.bytes;
        const bool abandoned = each.path.filename().string().starts_with(workshop_prefix) &&
                               each.used < now - std::chrono::hours(24);
        if (!abandoned && (total <= bytes || each.used > now - grace))
            continue;
        // Nobody may find a folder that is half gone.
        const fs::path doomed = folder_ / (std::string(workshop_prefix) + std::to_string(getpid()));
        fs::rename(each.path, doomed, error);
        fs::remove_all(doomed, error);
    }
}

} // namespace danbi::launch
