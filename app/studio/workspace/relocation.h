// Save As into another folder: which files go along with the graph, and where, so that the copy runs and no
// other graph's kernel is overwritten or taken for its own.
#pragma once

#include <filesystem>
#include <functional>
#include <map>

namespace danbi::graphs {
struct Graph;
}

namespace danbi::studio {

class Document;

struct Relocation {
    // Beside the new graph, or in a new folder there if a name is taken.
    std::filesystem::path folder;
    std::map<std::filesystem::path, std::filesystem::path> copies; // from, to
    // Makes the graph name the copies.
    std::function<void(graphs::Graph &)> redirect;
};

// Kernel files with their local headers, subgraphs, buffer files and packs that lie beside the graph.
Relocation plan_relocation(const Document &document, const std::filesystem::path &new_file);

// Whether `copy` is there already, with other bytes than `original` has.
bool would_overwrite(const std::filesystem::path &original, const std::filesystem::path &copy);

// Never overwrites. Returns a message that names the file and the cause, or an empty one.
std::string copy_files(const Relocation &relocation);

} // namespace danbi::studio
