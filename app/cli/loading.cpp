#include "app/cli/loading.h"

#include "app/cli/commands.h"
#include "app/cli/messages.h"
#include "app/services/launch/resources.h"
#include "codegen/includes.h"
#include "graphs/analysis/pack_graph.h"
#include "graphs/file/encoding.h"
#include "graphs/file/reader.h"

#include <fmt/core.h>

#include <fstream>
#include <set>

namespace danbi::cli {
namespace {

// Compilers take any encoding that extends ASCII, so a source need not be valid UTF-8.
std::string encoding_fault(const std::filesystem::path &file)
{
    std::string start(4, ' ');
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    if (const char *marked = graphs::marked_encoding(start); marked && std::string_view(marked) != "UTF-8")
        return fmt::format("{} is {:.6}, which no C compiler reads; save it as UTF-8", shown(file), marked);
    return start.find('\0') == std::string::npos
               ? ""
               : shown(file) + " holds zero bytes, as UTF-16 does; save it as UTF-8";
}

std::string file_fault(const graphs::PlanFunction &function, const std::string &graph_file)
{
    std::error_code ignored;
    if (!std::filesystem::exists(function.source, ignored))
        return function.pack.empty()
                   ? fmt::format("{} is missing; `danbi stubs {}` writes it", shown(function.source),
                                 graph_file)
                   : fmt::format("{} is missing from the pack {}", shown(function.source), function.pack);
    // The compiler would prefer it, and the kernel and the wiring could then disagree about the struct.
    const std::filesystem::path copy = function.source.parent_path() / (function.name + ".gen.h");
    if (std::filesystem::exists(copy, ignored))
        return shown(copy) + " hides the header that is generated from the graph; remove it";
    for (const std::filesystem::path &file :
         function.pack.empty() ? codegen::with_included_files(function.source) : std::vector{function.source})
        if (std::string fault = encoding_fault(file); !fault.empty())
            return fault;
    return {};
}

bool has_its_files(const graphs::Plan &plan, const std::string &file)
{
    std::set<std::string> faults; // functions may share a file
    for (const graphs::PlanFunction &function : plan.functions)
        if (std::string fault = file_fault(function, file); !fault.empty())
            faults.insert(std::move(fault));
    for (const std::string &fault : faults)
        say_error(fault);
    return faults.empty();
}

} // namespace

std::optional<graphs::Graph> read_graph_file(const std::string &file)
{
    graphs::ReadResult read = graphs::load_graph(file);
    if (!read.graph)
        say(graphs::to_string(read.problem));
    return std::move(read.graph);
}

graphs::CheckResult check_graph(const graphs::Graph &graph, const std::string &file,
                                const std::vector<std::string> &params)
{
    graphs::CheckContext context(file, launch::resources().packs);
    context.overrides = params;
    graphs::CheckResult checked = graphs::check(graph, context);
    for (const graphs::Problem &problem : checked.problems)
        say(graphs::to_string(problem));
    return checked;
}

std::optional<graphs::Plan> load_plan(const std::string &file, const std::vector<std::string> &params)
{
    const auto graph = read_graph_file(file);
    return graph ? check_graph(*graph, file, params).plan : std::nullopt;
}

std::optional<graphs::Plan> load_graph_or_pack(const std::string &file,
                                               const std::vector<std::string> &params)
{
    const std::filesystem::path path = std::filesystem::absolute(file).lexically_normal();
    if (path.filename() != graphs::manifest_name)
        return load_plan(file, params);
    const graphs::Pack pack = graphs::load_pack(path.parent_path());
    // A graph beside the pack finds it before any other of its name.
    graphs::CheckContext context(pack.folder.parent_path() / path.filename(), launch::resources().packs);
    graphs::CheckResult checked{.problems = pack.problems};
    if (pack.problems.empty())
        checked = graphs::check(graphs::graph_of_pack(pack, context), context);
    for (graphs::Problem &problem : checked.problems) {
        problem.file = file;
        say(graphs::to_string(problem));
    }
    if (!checked.plan)
        return std::nullopt;
    checked.plan->folder = pack.folder;
    return has_its_files(*checked.plan, file) ? std::move(checked.plan) : std::nullopt;
}

int refuse_incomplete(const graphs::Plan &plan, const std::string &file, bool is_library)
{
    if (plan.is_subgraph && !is_library) {
        say_error(file +
                  " has ports of its own, so it runs only inside a graph that uses it, or in a program that "
                  "links what `danbi export --library` writes");
        return bad_input;
    }
    return has_its_files(plan, file) ? success : build_failed;
}

} // namespace danbi::cli
