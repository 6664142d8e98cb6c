#include "codegen/graph_files.h"

#include "graphs/file/disk.h"
#include "graphs/file/encoding.h"
#include "graphs/file/pack.h"
#include "graphs/file/reader.h"
#include "graphs/file/refusal.h"
#include "graphs/file/writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

namespace danbi::codegen {
namespace {

namespace fs = std::filesystem;

using Names = std::map<fs::path, fs::path>; // of each file, by where it really is

// As the checker names a file: the links among its folders are resolved.
fs::path real_path(const fs::path &file)
{
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(file, ignored).parent_path(), ignored) / file.filename();
}

bool is_manifest(const fs::path &file)
{
    return file.filename() == graphs::manifest_name;
}

// A name ends at the first equals sign.
fs::path without_equals(const fs::path &name)
{
    std::string text = name;
    std::ranges::replace(text, '=', '_');
    return text;
}

fs::path name_for(const fs::path &file, const fs::path &folder, std::size_t number)
{
    fs::path inside = file.lexically_relative(folder);
    if (!inside.empty() && *inside.begin() != ".." && inside == without_equals(inside))
        return inside;
    return without_equals(is_manifest(file) ? "packs" / file.parent_path().filename() / file.filename()
                                            : fmt::format("elsewhere-{}", number) / file.filename());
}

void drop_folder_if_absolute(std::string &path)
{
    if (path.starts_with('/'))
        path = fs::path(path).filename();
}

std::string moved_graph_text(graphs::Graph graph, const fs::path &file, const Names &names)
{
    const fs::path folder = "." / names.at(file).parent_path();
    for (graphs::Kernel &kernel : graph.kernels) {
        drop_folder_if_absolute(kernel.source);
        if (!kernel.uses_subgraph())
            continue;
        const auto used = names.find(real_path(file.parent_path() / kernel.use));
        if (used != names.end() && (folder / kernel.use).lexically_normal() != used->second)
            kernel.use = "." / ("." / used->second).lexically_relative(folder);
    }
    for (std::string &source : graph.sources)
        drop_folder_if_absolute(source);
    for (graphs::Buffer &buffer : graph.buffers)
        drop_folder_if_absolute(buffer.file);
    return graphs::write_graph(graph);
}

// Empty if the file has gone bad since the check. The run does not need it.
std::string text_of(const fs::path &file, const Names &names)
{
    if (!is_manifest(file)) {
        graphs::ReadResult read = graphs::load_graph(file);
        return read.graph ? moved_graph_text(std::move(*read.graph), file, names) : "";
    }
    try {
        std::string cause;
        return graphs::clean_text(graphs::read_file(file, cause).value_or(""));
    } catch (const graphs::Refusal &) {
        return {};
    }
}

} // namespace

std::vector<GeneratedFile> graph_files(const graphs::Graph &graph, const fs::path &file,
                                       std::span<const fs::path> used)
{
    const fs::path top = real_path(file);
    Names names{{top, without_equals(top.filename())}};
    for (const fs::path &each : used)
        names.try_emplace(each, name_for(each, top.parent_path(), names.size()));

    std::vector<GeneratedFile> files{{names[top], moved_graph_text(graph, top, names)}};
    std::set<fs::path> taken{names[top]};
    for (const fs::path &each : used)
        if (taken.insert(names[each]).second)
            files.push_back({names[each], text_of(each, names)});
    return files;
}

std::string file_default(const GeneratedFile &file)
{
    return '@' + file.name + '=' + file.text;
}

} // namespace danbi::codegen
