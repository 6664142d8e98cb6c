// The search for packs.
#include "graphs/file/pack_library.h"

#include <cstdlib>
#include <set>

namespace danbi::graphs {

namespace fs = std::filesystem;

PackLibrary::PackLibrary(const fs::path &built_in)
{
    const auto add = [&](const fs::path &folder) {
        std::error_code error;
        if (!folder.empty())
            shared_folders_.push_back(fs::absolute(folder, error).lexically_normal());
    };
    const char *variable = std::getenv("DANBI_PATH");
    for (std::string_view rest = variable ? variable : ""; !rest.empty();) {
        const std::string_view folder = rest.substr(0, rest.find(':'));
        add(folder);
        rest.remove_prefix(std::min(folder.size() + 1, rest.size()));
    }
    add(built_in);
}

std::vector<fs::path> PackLibrary::search_path(const fs::path &graph_folder) const
{
    std::vector<fs::path> folders;
    if (!graph_folder.empty())
        folders = {graph_folder, graph_folder / "packs"};
    folders.insert(folders.end(), shared_folders_.begin(), shared_folders_.end());
    return folders;
}

std::shared_ptr<const Pack> PackLibrary::find(const std::string &name, const fs::path &graph_folder)
{
    for (const fs::path &parent : search_path(graph_folder)) {
        const fs::path folder = parent / name;
        const auto stamp = stamp_of(folder / manifest_name);
        if (!stamp)
            continue;
        Loaded &loaded = loaded_[folder];
        if (!loaded.pack || loaded.stamp != *stamp)
            loaded = {*stamp, std::make_shared<const Pack>(load_pack(folder))};
        return loaded.pack;
    }
    return nullptr;
}

std::vector<std::shared_ptr<const Pack>> PackLibrary::all(const fs::path &graph_folder)
{
    std::set<std::string> names;
    for (const fs::path &parent : search_path(graph_folder)) {
        std::error_code error;
        for (fs::directory_iterator each(parent, error), end; !error && each != end; each.increment(error))
            if (std::error_code unreadable; each->is_directory(unreadable))
                names.insert(each->path().filename().string());
    }
    names.erase("_host"); // Only the command uses it, in place of a graph's own ports.
    std::vector<std::shared_ptr<const Pack>> packs;
    for (const std::string &name : names)
        if (auto pack = find(name, graph_folder))
            packs.push_back(std::move(pack));
    return packs;
}

} // namespace danbi::graphs
