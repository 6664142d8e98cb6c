#include "base/file_guard.h"

#include "base/error.h"
#include "base/file_location.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace danbi::runtime {

namespace {

using Kind = FileUse::Kind;

std::string role_of(const FileUse &use)
{
    if (use.kind == Kind::source)
        return use.user;
    return use.writes() ? concat("already written by ", use.user)
                        : concat("both an input and an output: ", use.user, " reads it");
}

[[noreturn]] void refuse(const FileUse &writer, const FileUse &other)
{
    const std::string &path = writer.path != "-" ? writer.path : other.path;
    throw Error(writer.is_data && other.is_data ? exit_failed : exit_invalid,
                path != "-" ? path : "the file of standard output", " is ", role_of(other), ", and ",
                writer.user, " would overwrite it; name another output");
}

} // namespace

std::vector<FileGuard::Key> FileGuard::keys_of(const std::string &path, const FileLocation &location)
{
    std::vector<Key> keys;
    struct stat status{};
    if (stat(path.c_str(), &status) == 0) {
        if (!S_ISREG(status.st_mode))
            return keys;
        keys.emplace_back(status.st_dev, status.st_ino, "");
    }
    if (!location.is_descriptor && !location.name.empty() &&
        stat((location.folder + '.').c_str(), &status) == 0)
        keys.emplace_back(status.st_dev, status.st_ino, location.name);
    return keys;
}

bool FileGuard::clash(const Entry &one, const Entry &other)
{
    if (!one.use.writes() || !other.use.writes())
        return one.use.writes() || other.use.writes();
    // Those who write to an inherited descriptor share its position, so none overwrites another. Only a
    // report must not be mixed into a kernel's items or another report.
    const bool may_mix = one.use.kind == Kind::printed || other.use.kind == Kind::printed ||
                         (one.use.kind == Kind::output && other.use.kind == Kind::output);
    return !(one.is_descriptor && other.is_descriptor && may_mix);
}

void FileGuard::add(const FileUse &use)
{
    const std::string path =
        use.path == "-" ? concat("/proc/self/fd/", use.writes() ? STDOUT_FILENO : STDIN_FILENO) : use.path;
    const FileLocation location = FileLocation::of(path);
    const Entry entry{use, location.is_descriptor};

    // A graph file that is named as an output is a mistake, such as the shell's completion makes.
    if (use.writes() && location.name.ends_with(".danbi") && access(path.c_str(), F_OK) == 0 &&
        !is_used(path))
        refuse(use, {Kind::source, path, "a graph"});

    std::optional<FileUse> clashing;
    for (const Key &key : keys_of(path, location)) {
        std::vector<Entry> &others = entries_[key];
        if (std::ranges::any_of(others, [&](const Entry &each) { return use.repeats(each.use); }))
            continue;
        const auto other =
            std::ranges::find_if(others, [&](const Entry &each) { return clash(entry, each); });
        if (other != others.end() && !clashing)
            clashing = other->use;
        // A file that is read is noted even when it clashes, so that no report replaces it afterwards.
        if (other == others.end() || !use.writes())
            others.push_back(entry);
    }
    if (clashing)
        refuse(use.writes() ? use : *clashing, use.writes() ? *clashing : use);
}

void FileGuard::remove(const FileUse &use)
{
    for (const Key &key : keys_of(use.path, FileLocation::of(use.path)))
        std::erase_if(entries_[key], [&](const Entry &each) { return use.repeats(each.use); });
}

bool FileGuard::has(const std::string &path, bool writes) const
{
    return std::ranges::any_of(keys_of(path, FileLocation::of(path)), [&](const Key &key) {
        const auto found = entries_.find(key);
        return found != entries_.end() && std::ranges::any_of(found->second, [&](const Entry &each) {
                   return each.use.writes() == writes;
               });
    });
}

} // namespace danbi::runtime
