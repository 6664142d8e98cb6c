#include "app/launch/cache.h"

#include <algorithm>
#include <vector>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace danbi::launch {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view workshop_prefix = "unfinished-";

bool can_write_to(const fs::path &folder)
{
    std::error_code ignored;
    fs::create_directories(folder, ignored);
    return fs::is_directory(folder, ignored) && access(folder.c_str(), W_OK | X_OK) == 0;
}

// Programs are run from it, so it must be one that no other user can have filled.
fs::path private_temporary_folder()
{
    fs::path folder = fs::temp_directory_path() / ("danbi-cache-" + std::to_string(geteuid()));
    mkdir(folder.c_str(), S_IRWXU);
    struct stat status{};
    if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
        (status.st_mode & (S_IWGRP | S_IWOTH)) != 0)
        throw std::runtime_error(
            "there is no folder to compile in; set XDG_CACHE_HOME to one that you can write");
    return folder;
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
        if (const char *base = std::getenv(name);
            base && *base == '/' && can_write_to(fs::path(base) / below))
            return fs::canonical(fs::path(base) / below);
    return fs::canonical(private_temporary_folder());
}

Cache::~Cache()
{
    std::error_code ignored;
    if (!workshop_.empty())
        fs::remove_all(workshop_, ignored);
}

bool Cache::use(const std::string &name) const
{
    std::error_code error;
    if (fs::is_empty(entry(name), error) || error)
        return false;
    utimensat(AT_FDCWD, entry(name).c_str(), nullptr, 0);
    return true;
}

const fs::path &Cache::workshop()
{
    if (workshop_.empty()) {
        std::string name = entry(std::string(workshop_prefix) + "XXXXXX");
        if (!mkdtemp(name.data()))
            throw std::system_error(errno, std::generic_category(), "cannot write to " + folder_.string());
        workshop_ = name;
    }
    return workshop_;
}

void Cache::publish(const fs::path &made, const std::string &name) const
{
    if (rename(made.c_str(), entry(name).c_str()) != 0 && errno != ENOTEMPTY && errno != EEXIST)
        throw std::system_error(errno, std::generic_category(), "cannot write " + entry(name).string());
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
        const fs::path doomed = entry(std::string(workshop_prefix) + std::to_string(getpid()));
        fs::rename(each.path, doomed, error);
        fs::remove_all(doomed, error);
    }
}

} // namespace danbi::launch
