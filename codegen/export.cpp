// Gathers the files of an export, and decides where each one goes.
#include "codegen/export.h"

#include "codegen/export_names.h"
#include "codegen/export_texts.h"
#include "codegen/host_api.h"
#include "codegen/includes.h"

#include <fmt/core.h>

#include <algorithm>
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
        std::ranges::move(with_included_files(unit->source), std::back_inserter(needed));
    fs::path root = needed.front().lexically_normal().parent_path();
    for (const fs::path &file : needed)
        root = common_folder(root, file.lexically_normal().parent_path());
    const auto place_of = [&](const fs::path &file) {
        return folder / file.lexically_normal().lexically_relative(root);
    };
    std::vector<fs::path> places;
    std::ranges::transform(needed, std::back_inserter(places), place_of);
    const PlainNames names(places);
    const auto plain = [&](const fs::path &path) { return names.of(path); };
    for (const fs::path &file : std::set(needed.begin(), needed.end())) {
        auto &contents = files[plain(place_of(file))] = file;
        if (auto text = with_renamed_includes(file, plain))
            contents = std::move(*text);
    }
    for (KernelUnit *unit : units)
        unit->source = plain(place_of(unit->source));
}

// A source that build tools would not take for C is compiled through one that includes it.
void make_buildable(Program &program, ExportFiles &files)
{
    for (std::size_t i = 0; i < program.units.size(); ++i) {
        fs::path &source = program.units[i].source;
        if (source.extension() == ".c")
            continue;
        const std::string wrapper = fmt::format("generated/source_{}.c", i + 1);
        files[wrapper] = fmt::format("#include \"../{}\"\n", source.string());
        source = wrapper;
    }
}

void add_kernels(ExportFiles &files, Program &program)
{
    std::map<std::string, std::vector<KernelUnit *>> units_of_pack;
    for (KernelUnit &unit : program.units)
        units_of_pack[unit.pack].push_back(&unit);
    for (const auto &[pack, units] : units_of_pack)
        add_sources(files, units, pack.empty() ? "kernels" : "packs/" + pack);
    make_buildable(program, files);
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
        if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.'))
            files["runtime" / entry.path().lexically_relative(sources.runtime)] = entry.path();
    // The built runtime saves most of the build, on machines where runtime/fingerprint.sh finds that it fits.
    std::error_code missing;
    if (!fs::is_empty(sources.libraries / "danbi_runtime.fingerprint", missing) && !missing)
        for (const std::string name : {"libdanbi_runtime.a", "danbi_runtime.fingerprint"})
            files["runtime/prebuilt/" + name] = sources.libraries / name;
}

} // namespace

ExportResult export_project(const graphs::Plan &plan, std::span<const GeneratedFile> graph_files,
                            const fs::path &folder, const ExportSources &sources, Product product)
{
    const RuntimeParts parts = runtime_parts(sources.runtime);
    if (parts.empty())
        return {.error = fmt::format("the runtime's source is missing from {}", sources.runtime.string())};
    if (plan.is_subgraph && product == Product::program)
        return {.error =
                    "a graph with ports of its own cannot run; export it as a library, or one that uses it"};

    ExportFiles files;
    graphs::Plan exported = plan;
    add_buffer_files(files, exported);
    for (graphs::PlanFunction &function : exported.functions)
        for (graphs::PlanConstant &constant : function.constants)
            constant.file = constant.file.filename();
    Program program = product == Product::library
                          ? generate_library(exported)
                          : generate_program(exported, default_values(exported), graph_files);
    if (program.is_library)
        add_library_files(files, exported);
    for (const GeneratedFile &file : program.files)
        files["generated/" + file.name] = file.text;
    add_kernels(files, program);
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
