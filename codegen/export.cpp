// Gathers the files of an export, decides where each one goes, and writes them.
#include "codegen/export.h"

#include "codegen/content_hash.h"
#include "codegen/export_names.h"
#include "codegen/export_texts.h"
#include "codegen/host_api.h"
#include "codegen/includes.h"
#include "graphs/file/confined_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <set>

namespace danbi::codegen {
namespace {

namespace fs = std::filesystem;

fs::path common_folder(const fs::path &first, const fs::path &second)
{
    fs::path common;
    for (auto a = first.begin(), b = second.begin(); a != first.end() && b != second.end() && *a == *b;
         ++a, ++b)
        common /= *a;
    return common;
}

// `wanted`, or if another file has that place, the same with a number before its name.
std::string free_place(const ExportFiles &files, const fs::path &wanted, const fs::path &original)
{
    fs::path place = wanted;
    const ExportFiles::mapped_type contents = original;
    for (int number = 2; files.contains(place) && files.at(place) != contents; ++number)
        place.replace_filename(fmt::format("{}_{}", number, wanted.filename().string()));
    return place;
}

// Copies the units' sources and what they include to `folder`. Relative includes keep working, because
// the files keep their places relative to each other, and an include follows a name that was not plain.
void add_sources(ExportFiles &files, const std::vector<KernelUnit *> &units, const fs::path &folder)
{
    std::vector<fs::path> needed;
    for (const KernelUnit *unit : units)
        std::ranges::move(with_included_files(unit->source, unit->include_folders),
                          std::back_inserter(needed));
    const std::vector<fs::path> include_folders = units.front()->include_folders;
    fs::path root = needed.front().lexically_normal().parent_path();
    for (const fs::path &included : include_folders)
        root = common_folder(root, included);
    for (const fs::path &file : needed)
        root = common_folder(root, file.lexically_normal().parent_path());
    const auto place_of = [&](const fs::path &file) {
        return folder / file.lexically_normal().lexically_relative(root);
    };
    std::vector<fs::path> places;
    std::ranges::transform(needed, std::back_inserter(places), place_of);
    std::ranges::transform(include_folders, std::back_inserter(places), place_of);
    const PlainNames names(places);
    const auto plain = [&](const fs::path &path) { return names.of(path); };
    for (const fs::path &file : std::set(needed.begin(), needed.end())) {
        auto &contents = files[plain(place_of(file))] = file;
        const bool is_python = units.front()->language() == graphs::Language::python;
        if (auto text = is_python ? std::nullopt : with_renamed_includes(file, plain))
            contents = std::move(*text);
    }
    for (KernelUnit *unit : units) {
        unit->source = plain(place_of(unit->source));
        for (fs::path &included : unit->include_folders)
            included = plain(place_of(included));
    }
}

// A source whose ending build tools might not know is compiled through one that includes it.
void make_buildable(Program &program, ExportFiles &files)
{
    for (std::size_t i = 0; i < program.units.size(); ++i) {
        fs::path &source = program.units[i].source;
        const std::string_view ending = graphs::usual_ending(program.units[i].language());
        if (source.extension() == ending)
            continue;
        const std::string wrapper = fmt::format("generated/source_{}{}", i + 1, ending);
        files[wrapper] = fmt::format("#include \"../{}\"\n", source.string());
        source = wrapper;
    }
}

void add_kernels(ExportFiles &files, std::vector<KernelUnit> &all)
{
    std::map<std::string, std::vector<KernelUnit *>> units_of_pack;
    for (KernelUnit &unit : all)
        units_of_pack[unit.pack].push_back(&unit);
    for (const auto &[pack, units] : units_of_pack)
        add_sources(files, units, pack.empty() ? "kernels" : "packs/" + pack);
}

// The generated code names these files, so they get their places before it is written.
void add_python_kernels(ExportFiles &files, graphs::Plan &plan)
{
    std::vector<KernelUnit> units;
    for (std::size_t i = 0; i < plan.functions.size(); ++i)
        if (graphs::language_of(plan.functions[i].source) == graphs::Language::python)
            units.push_back(
                {.source = plan.functions[i].source, .pack = plan.functions[i].pack, .functions = {i}});
    add_kernels(files, units);
    for (const KernelUnit &unit : units)
        plan.functions[unit.functions.front()].source = unit.source;
}

void add_buffer_files(ExportFiles &files, graphs::Plan &plan)
{
    for (graphs::PlanBuffer &buffer : plan.buffers) {
        if (buffer.file.empty())
            continue;
        const fs::path original = plan.folder / buffer.file;
        buffer.file = free_place(files, fs::path("data") / made_plain(buffer.file.filename()), original);
        files[buffer.file] = original;
    }
}

void add_library_files(ExportFiles &files, const graphs::Plan &plan)
{
    const std::string name = library_name(plan);
    files["include/" + name + ".h"] = host_header(plan);
    files["example.c"] = host_example(plan);
    files["generated/exports.map"] =
        fmt::format("/* All else is hidden, so that one program can use several of these libraries. */\n{{ "
                    "global: {}_graph_*; local: *; }};\n",
                    name);
}

void add_runtime(ExportFiles &files, const ExportSources &sources)
{
    for (const fs::directory_entry &entry : fs::recursive_directory_iterator(sources.runtime))
        if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.') &&
            entry.path().extension() != ".pyc")
            files["runtime" / entry.path().lexically_relative(sources.runtime)] = entry.path();
    // The built runtime saves most of the build, on machines where runtime/fingerprint.sh finds that it fits.
    std::error_code missing;
    if (!fs::is_empty(sources.libraries / "danbi_runtime.fingerprint", missing) && !missing)
        for (const std::string name : {"libdanbi_runtime.a", "danbi_runtime.fingerprint"})
            files["runtime/prebuilt/" + name] = sources.libraries / name;
}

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

// Brings a folder up to date with an export, without losing anything that its user wrote.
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

} // namespace

ExportResult export_project(const graphs::Plan &plan, std::span<const GeneratedFile> graph_files,
                            const fs::path &folder, const ExportSources &sources, Product product,
                            std::span<const std::string> port_entries)
{
    const RuntimeParts parts = runtime_parts(sources.runtime);
    if (parts.empty())
        return {.error = fmt::format("the runtime's source is missing from {}", sources.runtime.string())};
    if (plan.is_subgraph && product == Product::program)
        return {.error = "a program needs a file for each of the graph's own ports"};

    ExportFiles files;
    graphs::Plan exported = plan;
    add_python_kernels(files, exported);
    add_buffer_files(files, exported);
    for (graphs::PlanFunction &function : exported.functions)
        for (graphs::PlanConstant &constant : function.constants)
            constant.file = constant.file.filename();
    std::vector<std::string> defaults = default_values(exported);
    defaults.insert(defaults.end(), port_entries.begin(), port_entries.end());
    Program program = product == Product::library ? generate_library(exported)
                                                  : generate_program(exported, defaults, graph_files);
    if (program.is_library)
        add_library_files(files, exported);
    for (const GeneratedFile &file : program.files)
        files["generated/" + file.name] = file.text;
    add_kernels(files, program.units);
    make_buildable(program, files);
    add_runtime(files, sources);
    for (const auto &[name, part] : parts)
        files["runtime/parts/" + part.file.name] = part.file.text;
    add_cmake_files(files, exported, program);
    files["Makefile"] = makefile_text(exported, program, parts);
    files["README.md"] = readme_text(exported, program);
    files["LICENSE"] = sources.license;
    files[".gitignore"] = std::string("/build/\n/runtime/prebuilt/\n");

    ExportResult result = update_export_folder(folder, files);
    result.program = program.is_library ? library_file_name(exported) : exported_program_name(exported);
    return result;
}

} // namespace danbi::codegen
