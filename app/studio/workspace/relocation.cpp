// The files keep their places relative to each other, since subgraphs and #include lines name them that way.
#include "app/studio/workspace/relocation.h"

#include "app/studio/document/document.h"
#include "codegen/includes.h"
#include "graphs/file/disk.h"
#include "graphs/file/reader.h"
#include "graphs/model/flags.h"
#include "graphs/model/language.h"
#include "graphs/model/names.h"

#include <set>

namespace danbi::studio {
namespace {

namespace fs = std::filesystem;
using graphs::Graph;
using graphs::Kernel;
using Paths = std::set<fs::path>;

bool is_inside(const fs::path &path, const fs::path &folder)
{
    const fs::path relative = path.lexically_relative(folder);
    return !relative.empty() && *relative.begin() != "..";
}

// Adds the libraries and other sources that the graph names by relative paths, and gives its folders of
// headers.
std::vector<fs::path> collect_built_with(const Graph &graph, const fs::path &folder, Paths &files)
{
    std::vector<fs::path> include_folders;
    std::error_code ignored;
    for (const std::vector<std::string> *flags : {&graph.compile_flags, &graph.link_flags}) {
        for (const std::string &flag : *flags) {
            const auto named = graphs::path_in_flag(flag);
            if (!named || named->path.starts_with('/'))
                continue;
            const fs::path path = (folder / named->path).lexically_normal();
            if (named->option == "-I")
                include_folders.push_back(path);
            else if (named->option.empty())
                files.insert(path);
            else
                for (const fs::directory_entry &entry : fs::directory_iterator(path, ignored))
                    if (entry.is_regular_file(ignored) && entry.path().filename().string().starts_with("lib"))
                        files.insert(entry.path().lexically_normal());
        }
    }
    for (const std::string &source : graph.sources)
        if (fs::path(source).is_relative())
            for (const fs::path &file : codegen::with_included_files(folder / source, include_folders))
                files.insert(file.lexically_normal());
    return include_folders;
}

// Every file that the graph names by a relative path, whether it exists or not.
void collect(const Graph &graph, const fs::path &folder, Paths &files)
{
    const std::vector<fs::path> include_folders = collect_built_with(graph, folder, files);
    for (const graphs::Buffer &buffer : graph.buffers)
        if (!buffer.file.empty() && fs::path(buffer.file).is_relative())
            files.insert((folder / buffer.file).lexically_normal());
    for (const Kernel &kernel : graph.kernels) {
        const fs::path named = kernel.use.empty() ? kernel.source_name() : kernel.use;
        const fs::path file = (folder / named).lexically_normal();
        const bool is_library = !kernel.use.empty() && !kernel.uses_subgraph();
        if (is_library || named.is_absolute() || !files.insert(file).second)
            continue;
        if (kernel.use.empty()) {
            for (const fs::path &included : codegen::with_included_files(file, include_folders))
                files.insert(included.lexically_normal());
        } else if (const graphs::ReadResult read = graphs::load_graph(file); read.graph) {
            collect(*read.graph, file.parent_path(), files);
        }
    }
}

// A pack is found by the name of its folder beside the graph, so it can only keep that place.
void add_local_packs(const Document &document, const fs::path &target, Relocation &relocation)
{
    for (const fs::path &manifest : document.checked().files) {
        const fs::path pack = manifest.parent_path();
        const fs::path holder = pack.parent_path();
        const bool is_local = holder == document.folder() || holder == document.folder() / "packs";
        if (manifest.filename() != "pack.toml" || !is_local ||
            graphs::is_present(target / pack.lexically_relative(document.folder())))
            continue;
        std::error_code ignored;
        for (const fs::directory_entry &entry : fs::recursive_directory_iterator(pack, ignored))
            if (entry.is_regular_file(ignored))
                relocation.copies[entry.path()] = target / entry.path().lexically_relative(document.folder());
    }
}

Paths files_of_other_graphs(const fs::path &new_file)
{
    Paths files;
    std::error_code ignored;
    for (const fs::directory_entry &entry : fs::directory_iterator(new_file.parent_path(), ignored))
        if (entry.path().extension() == ".danbi")
            if (const graphs::ReadResult read = graphs::load_graph(entry.path()); read.graph)
                collect(*read.graph, new_file.parent_path(), files);
    return files;
}

fs::path free_folder(const fs::path &new_file)
{
    const fs::path parent = new_file.parent_path();
    return parent / graphs::unique_name(new_file.stem().string() + "_kernels", [&](const std::string &name) {
               return graphs::is_present(parent / name);
           });
}

// A graph that never had a folder has no files to bring, so only its kernels' new files need another place.
void redirect(Graph &graph, const fs::path &prefix, bool only_sources)
{
    const auto moved = [&](const std::string &path) {
        return fs::path(path).is_absolute() ? path : (prefix / path).lexically_normal().string();
    };
    for (graphs::Buffer &buffer : graph.buffers)
        if (!only_sources && !buffer.file.empty())
            buffer.file = moved(buffer.file);
    for (Kernel &kernel : graph.kernels)
        if (kernel.use.empty())
            kernel.source = moved(kernel.source_name());
        else if (!only_sources && kernel.uses_subgraph() && fs::path(kernel.use).is_relative())
            kernel.use = "./" + moved(kernel.use);
    if (only_sources)
        return;
    for (std::string &source : graph.sources)
        source = moved(source);
    for (std::vector<std::string> *flags : {&graph.compile_flags, &graph.link_flags})
        for (std::string &flag : *flags)
            if (const auto named = graphs::path_in_flag(flag))
                flag = std::string(named->option) + moved(std::string(named->path));
}

// What was pasted into a graph with no folder names its files by absolute paths.
void anchor(Graph &graph, const fs::path &folder)
{
    const auto relative = [&](const fs::path &path) { return path.lexically_relative(folder).string(); };
    for (graphs::Buffer &buffer : graph.buffers)
        if (fs::path(buffer.file).is_absolute() && is_inside(buffer.file, folder))
            buffer.file = relative(buffer.file);
    for (Kernel &kernel : graph.kernels)
        if (fs::path(kernel.source).is_absolute())
            kernel.source = relative(kernel.source);
        else if (fs::path(kernel.use).is_absolute())
            kernel.use = (is_inside(kernel.use, folder) ? "./" : "") + relative(kernel.use);
}

} // namespace

Relocation plan_relocation(const Document &document, const fs::path &new_file)
{
    const fs::path target = new_file.parent_path();
    const bool is_untitled = document.path().empty();
    const fs::path origin = is_untitled ? target : document.folder();
    Relocation relocation{.folder = target, .redirect = [](Graph &) {}};
    std::error_code ignored;
    if (!is_untitled && fs::equivalent(origin, target, ignored))
        return relocation;

    Paths files;
    collect(document.graph(), origin, files);
    const Paths taken = files_of_other_graphs(new_file);
    fs::path common = origin;
    bool clashes = false;
    for (const fs::path &file : files) {
        while (!is_inside(file, common) && common.has_relative_path())
            common = common.parent_path();
        const fs::path copy = target / file.lexically_relative(origin);
        const bool is_shared_kernel =
            taken.contains(copy) && copy.extension() == graphs::usual_ending(graphs::language_of(copy));
        clashes = clashes || is_shared_kernel || (!is_untitled && would_overwrite(file, copy));
    }
    if (clashes || common != origin) {
        relocation.folder = free_folder(new_file);
        const fs::path prefix = relocation.folder.filename() / origin.lexically_relative(common);
        relocation.redirect = [prefix, is_untitled](Graph &graph) { redirect(graph, prefix, is_untitled); };
    }
    if (is_untitled) {
        relocation.redirect = [target, move_sources = relocation.redirect](Graph &graph) {
            move_sources(graph);
            anchor(graph, target);
        };
        return relocation;
    }
    for (const fs::path &file : files)
        if (graphs::is_present(file))
            relocation.copies[file] = relocation.folder / file.lexically_relative(common);
    add_local_packs(document, target, relocation);
    return relocation;
}

bool would_overwrite(const fs::path &original, const fs::path &copy)
{
    std::string cause;
    const std::optional<std::string> bytes = graphs::read_file(copy, cause);
    return graphs::is_present(copy) && (!bytes || bytes != graphs::read_file(original, cause));
}

std::string copy_files(const Relocation &relocation)
{
    for (const auto &[from, to] : relocation.copies) {
        std::error_code error;
        fs::create_directories(to.parent_path(), error);
        // An installed example's files are read-only, and its copy is there to be edited.
        if (!error && fs::copy_file(from, to, fs::copy_options::skip_existing, error))
            fs::permissions(to, fs::perms::owner_write, fs::perm_options::add, error);
        if (error)
            return "Cannot copy " + from.string() + " to " + to.string() + ": " + error.message();
    }
    return {};
}

} // namespace danbi::studio
