// A folder is private from the moment that it is made, so nobody can get in before its mode is set.
#include "graphs/file/private_folder.h"

#include <sys/stat.h>
#include <unistd.h>

namespace danbi::graphs {

namespace fs = std::filesystem;

bool make_private_folder(const fs::path &folder)
{
    std::error_code ignored;
    if (folder.has_relative_path() && folder.has_parent_path() && !fs::exists(folder.parent_path(), ignored))
        make_private_folder(folder.parent_path());
    const bool is_new = mkdir(folder.c_str(), S_IRWXU) == 0;
    struct stat status{};
    if ((!is_new && errno != EEXIST) || stat(folder.c_str(), &status) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot make " + folder.string());
    if (!S_ISDIR(status.st_mode))
        throw std::runtime_error(folder.string() + " is not a folder");
    if (status.st_uid != geteuid())
        throw std::runtime_error(folder.string() + " belongs to another user");
    if (is_new)
        chmod(folder.c_str(), S_IRWXU); // The umask may have taken some of the owner's own rights.
    else
        close_to_others(folder);
    return is_new;
}

void close_to_others(const fs::path &path)
{
    // A failure is ignored, since some file systems have no modes and others are mounted read-only.
    struct stat status{};
    if (stat(path.c_str(), &status) == 0 && status.st_uid == geteuid() &&
        (status.st_mode & (S_IRWXG | S_IRWXO)))
        chmod(path.c_str(), status.st_mode & S_IRWXU);
}

fs::path TemporaryFolder::free_name(std::string_view prefix)
{
    std::uint64_t number = getpid();
    getentropy(&number, sizeof number);
    std::error_code fault;
    const fs::path usual = fs::temp_directory_path(fault);
    return fs::absolute(fault ? "/tmp" : usual) / (std::string(prefix) + std::to_string(number));
}

TemporaryFolder::TemporaryFolder(fs::path path) : path(std::move(path))
{
    if (!make_private_folder(this->path))
        throw std::runtime_error(this->path.string() + " exists already");
}

TemporaryFolder::~TemporaryFolder()
{
    std::error_code ignored;
    fs::remove_all(path, ignored);
}

} // namespace danbi::graphs
