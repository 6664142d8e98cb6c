#include "codegen/export_folder.h"

#include "codegen/content_hash.h"
#include "graphs/file/confined_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <set>

namespace danbi::codegen {
namespace {

namespace fs = std::filesystem;

// Marks a folder as an export, and holds the hash of each file as it was exported.
constexpr const char *record_name = ".danbi-export";

using Hashes = std::map<std::string, std::string>;

Hashes read_record(const fs::path &folder)
{
    Hashes hashes;
    std::ifstream stream(folder / record_name);
    for (std::string hash, name; stream >> hash && stream.get() == ' ' && std::getline(stream, name);) {
        const fs::path path = name;
        if (path.is_relative() && std::ranges::find(path, "..") == path.end())
            hashes[name] = hash;
    }
    return hashes;
}

void write_record(const fs::path &folder, const Hashes &hashes)
{
    std::string text;
    for (const auto &[name, hash] : hashes)
        text += fmt::format("{} {}\n", hash, name);
    graphs::ConfinedFolder(folder).write(record_name, text);
}

std::string hash_of(const ExportFiles::mapped_type &contents)
{
    if (const auto *text = std::get_if<std::string>(&contents))
        return hash_bytes(*text);
    if (const auto hash = hash_file(std::get<fs::path>(contents)))
        return *hash;
    throw std::runtime_error(fmt::format("cannot read {}", std::get<fs::path>(contents).string()));
}

void write(const graphs::ConfinedFolder &folder, const fs::path &name,
           const ExportFiles::mapped_type &contents)
{
    if (const auto *text = std::get_if<std::string>(&contents))
        folder.write(name, *text);
    else
        folder.copy(name, std::get<fs::path>(contents));
}

void refuse_foreign_folder(const fs::path &folder)
{
    if (fs::exists(folder) && !fs::is_directory(folder))
        throw std::runtime_error(fmt::format("{} is not a folder", folder.string()));
    if (fs::exists(folder) && !fs::is_empty(folder) &&
        !fs::is_regular_file(fs::symlink_status(folder / record_name)))
        throw std::runtime_error(fmt::format(
            "{} holds other files and is not an export; choose a new or empty folder", folder.string()));
}

std::vector<std::string> update(const fs::path &folder, const ExportFiles &files)
{
    refuse_foreign_folder(folder);
    const graphs::ConfinedFolder confined(folder);
    Hashes before = read_record(folder);
    Hashes after;
    std::vector<std::string> to_write, kept;
    std::set<std::string> conflicts;
    for (const auto &[name, contents] : files) {
        const std::string &wanted = after[name] = hash_of(contents);
        const auto present = hash_file(folder / name);
        if (present == wanted)
            continue;
        // No export makes a link, so a link is the user's edit, and what it leads to is not the export's.
        const fs::path link = confined.link_at(name);
        if (link.empty() && (present ? present == before[name] : !fs::exists(folder / name)))
            to_write.push_back(name);
        else if (wanted == before[name] && (present || link.empty() || link == folder / name))
            kept.push_back(name);
        else
            conflicts.insert(link.empty() ? (folder / name).string() : link.string() + " (a link)");
    }
    if (!conflicts.empty())
        throw std::runtime_error(
            fmt::format("exporting again would overwrite your edits, so nothing was written. Move these "
                        "files away, or choose another folder:\n  {}",
                        fmt::join(conflicts, "\n  ")));

    fs::create_directories(folder);
    if (!fs::exists(folder / record_name))
        write_record(folder, {}); // so that an interrupted export can be repeated
    for (const std::string &name : to_write)
        write(confined, name, files.at(name));
    for (const auto &[name, hash] : before)
        if (!files.contains(name) && confined.link_at(name).empty() && hash_file(folder / name) == hash)
            confined.remove(name);
    write_record(folder, after);
    return kept;
}

} // namespace

ExportResult update_export_folder(const fs::path &folder, const ExportFiles &files)
{
    try {
        return {.kept = update(folder, files)};
    } catch (const fs::filesystem_error &fault) {
        return {.error = fmt::format("cannot export to {}: {}", folder.string(), fault.code().message())};
    } catch (const std::runtime_error &fault) {
        return {.error = fault.what()};
    }
}

} // namespace danbi::codegen
