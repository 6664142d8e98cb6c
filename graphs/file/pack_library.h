// Finds packs by name, and keeps them until their manifests change.
#pragma once

#include "graphs/file/file_stamp.h"
#include "graphs/file/pack.h"

#include <map>

namespace danbi::graphs {

class PackLibrary {
public:
    // Packs are sought beside the graph (in its folder, then in packs/ there), in each folder of
    // DANBI_PATH, and last in `built_in`. The first pack of a name hides the others.
    explicit PackLibrary(const std::filesystem::path &built_in);

    // Null if there is none. A broken pack is found, and says why it is broken.
    std::shared_ptr<const Pack> find(const std::string &name, const std::filesystem::path &graph_folder);

    // Every pack that a graph in this folder can use, broken ones too, by name.
    std::vector<std::shared_ptr<const Pack>> all(const std::filesystem::path &graph_folder);

private:
    struct Loaded {
        FileStamp stamp;
        std::shared_ptr<const Pack> pack;
    };

    std::vector<std::filesystem::path> search_path(const std::filesystem::path &graph_folder) const;

    std::vector<std::filesystem::path> shared_folders_;
    std::map<std::filesystem::path, Loaded> loaded_;
};

} // namespace danbi::graphs
