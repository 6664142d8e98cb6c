#include "app/services/launch/clangd.h"

#include "app/services/launch/resources.h"
#include "app/services/launch/toolchain.h"
#include "graphs/file/confined_folder.h"
#include "graphs/file/disk.h"
#include "graphs/model/edits.h"

#include <nlohmann/json.hpp>

#include <set>

namespace danbi::launch {
namespace {

namespace fs = std::filesystem;

constexpr const char *database_name = "compile_commands.json";

// Nothing unless `file` is a regular file with no link on the way from the graph's folder.
std::optional<std::string> read(const fs::path &root, const fs::path &file)
{
    std::string cause;
    if (!graphs::ConfinedFolder(root).link_at(file.lexically_relative(root)).empty() ||
        !fs::is_regular_file(file))
        return std::nullopt;
    return graphs::read_file(file, cause);
}

// Editors watch these files, so an unchanged one is left alone.
void save(const fs::path &root, const fs::path &file, const std::string &text)
{
    if (read(root, file) != text)
        graphs::ConfinedFolder(root).write(file.lexically_relative(root), text);
}

void write_generated_files(const codegen::Program &program, const fs::path &root, const fs::path &folder)
{
    std::set<fs::path> wanted;
    for (const codegen::GeneratedFile &file : program.files)
        save(root, *wanted.insert(folder / file.name).first, file.text);
    std::vector<fs::path> stale;
    for (const fs::directory_entry &entry : fs::recursive_directory_iterator(folder))
        if (entry.path().string().ends_with(".gen.h") && !wanted.contains(entry) &&
            !fs::is_directory(entry.symlink_status()))
            stale.push_back(entry);
    for (const fs::path &header : stale)
        graphs::ConfinedFolder(root).remove(header.lexically_relative(root));
}

// A missing library is for `danbi run` to report. The rest of a kernel can be understood without it.
LibraryFlags installed_library_flags(const graphs::Plan &plan)
{
    try {
        return library_flags(plan.libraries);
    } catch (const std::runtime_error &) {
        return {};
    }
}

// Graphs in one folder share the database. Each entry's directory tells whose it is.
void add_other_graphs(nlohmann::json &commands, const std::string &database, const fs::path &generated)
{
    const nlohmann::json earlier = nlohmann::json::parse(database, nullptr, false);
    for (const nlohmann::json &entry : earlier.is_array() ? earlier : nlohmann::json::array()) {
        if (!entry.contains("directory") || !entry["directory"].is_string())
            continue;
        const fs::path owner = entry["directory"].get<std::string>();
        if (owner != generated && owner.parent_path() == generated.parent_path())
            commands.push_back(entry);
    }
}

void write_files(const graphs::Plan &plan, const fs::path &graph_file)
{
    const fs::path hidden = plan.folder / ".danbi";
    const fs::path generated = hidden / (graph_file.stem().string() + ".generated");
    const codegen::Program program = codegen::generate_program(plan);
    write_generated_files(program, plan.folder, generated);
    save(plan.folder, hidden / ".gitignore", "*\n");

    nlohmann::json commands = nlohmann::json::array();
    const LibraryFlags libraries = installed_library_flags(plan);
    for (const codegen::KernelUnit &unit : program.units) {
        CommandLine command = kernel_command(unit, generated, libraries);
        append(command, {"-c", unit.source});
        commands.push_back(
            {{"directory", generated.string()}, {"file", unit.source.string()}, {"arguments", command}});
    }
    add_other_graphs(commands, read(plan.folder, hidden / database_name).value_or(""), generated);
    save(plan.folder, hidden / database_name,
         commands.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');

    const auto is_there = [&](const char *name) {
        return fs::exists(fs::symlink_status(plan.folder / name));
    };
    if (!is_there(database_name) && !is_there("compile_flags.txt"))
        fs::create_symlink(fs::path(".danbi") / database_name, plan.folder / database_name);
}

// A kernel is mostly written before it is connected, so this plans the file's kernels alone, with each port
// tied to one of the graph's own.
std::optional<graphs::Plan> plan_alone(const graphs::Graph &graph, const graphs::CheckResult &checked,
                                       const fs::path &graph_file, const fs::path &source)
{
    std::vector<graphs::ElementId> kernels;
    for (const auto &[id, interface] : checked.interfaces)
        if (std::error_code missing; fs::equivalent(interface.file, source, missing))
            kernels.push_back(id);
    graphs::Graph part = graphs::select_elements(graph, kernels);
    part.queues.clear();
    part.compile_flags = graph.compile_flags;
    for (const graphs::Kernel &kernel : part.kernels) {
        const graphs::Interface &interface = checked.interfaces.at(kernel.id);
        for (const graphs::ResolvedPort &port : interface.inputs) {
            part.inputs.emplace_back().to = {{kernel.name, port.name}};
            part.inputs.back().name = "in" + std::to_string(part.inputs.size());
        }
        for (const graphs::ResolvedPort &port : interface.outputs) {
            part.outputs.emplace_back().from = {kernel.name, port.name};
            part.outputs.back().name = "out" + std::to_string(part.outputs.size());
        }
    }
    graphs::CheckContext context(graph_file, resources().packs);
    return graphs::check(part, context).plan;
}

} // namespace

CodeContext code_context(const graphs::Graph &graph, const graphs::CheckResult &checked,
                         const fs::path &graph_file, const fs::path &source, const fs::path &generated)
{
    const std::optional<graphs::Plan> alone =
        checked.plan ? std::nullopt : plan_alone(graph, checked, graph_file, source);
    const std::optional<graphs::Plan> &plan = checked.plan ? checked.plan : alone;
    CodeContext context;
    codegen::KernelUnit unit{.source = source};
    if (plan) {
        codegen::Program program = codegen::generate_program(*plan);
        unit.include_folders = plan->include_folders;
        for (const codegen::KernelUnit &each : program.units)
            if (std::error_code missing;
                !context.is_compiled && fs::equivalent(each.source, source, missing)) {
                unit = each;
                context.is_compiled = true;
            }
        std::erase_if(program.files, [](const auto &file) { return !file.name.ends_with(".gen.h"); });
        context.headers = std::move(program.files);
    }
    context.command = kernel_command(unit, generated, plan ? installed_library_flags(*plan) : LibraryFlags());
    append(context.command, {"-c", source});
    return context;
}

std::optional<std::string> write_clangd_files(const graphs::Plan &plan, const fs::path &graph_file)
{
    try {
        write_files(plan, graph_file);
        return std::nullopt;
    } catch (const fs::filesystem_error &fault) {
        return "cannot write under " + (plan.folder / ".danbi").string() + ": " + fault.code().message();
    }
}

} // namespace danbi::launch
