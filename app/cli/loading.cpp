#include "app/cli/loading.h"

#include "app/cli/messages.h"
#include "app/cli/ports.h"
#include "app/services/history/history.h"
#include "app/services/launch/invocation.h"
#include "app/services/launch/resources.h"
#include "codegen/includes.h"
#include "graphs/analysis/pack_graph.h"
#include "graphs/file/encoding.h"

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
        return fmt::format("{} is {:.6}, which {}; save it as UTF-8", shown(file), marked,
                           file.extension() == ".py" ? "Python does not read" : "no C compiler reads");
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
        if (std::string fault = encoding_fault(file); // A Python package may hold data too.
            !fault.empty() && (function.source.extension() != ".py" || file.extension() == ".py"))
            return fault;
    return {};
}

void require_files(const graphs::Plan &plan, const std::string &file, int status)
{
    std::set<std::string> faults; // functions may share a file
    for (const graphs::PlanFunction &function : plan.functions)
        if (std::string fault = file_fault(function, file); !fault.empty())
            faults.insert(std::move(fault));
    for (const std::filesystem::path &source : plan.sources)
        if (std::error_code ignored; !std::filesystem::is_regular_file(source, ignored))
            faults.insert(shown(source) + " is missing, and the graph lists it in `sources`");
        else if (std::string fault = encoding_fault(source); !fault.empty())
            faults.insert(std::move(fault));
    for (const std::string &fault : faults)
        say_error(fault);
    if (!faults.empty())
        throw Refusal({}, status);
}

} // namespace

graphs::ReadResult read_graph_file(const std::string &file)
{
    return unsaved_text ? graphs::read_graph(*unsaved_text, file) : graphs::load_graph(file);
}

Loaded load_with_problems(const std::string &file, const std::vector<std::string> &params, Purpose purpose,
                          const PortFlags *ports)
{
    graphs::ReadResult read = read_graph_file(file);
    graphs::CheckContext context(file, launch::resources().packs);
    context.overrides = params;
    graphs::CheckResult checked =
        read.graph ? graphs::check(*read.graph, context) : graphs::CheckResult{.problems = {read.problem}};
    std::vector<std::string> port_entries;
    if (auto tied = ports && checked.plan ? tie_ports(*read.graph, checked, context, *ports) : std::nullopt) {
        read.graph = std::move(tied->graph);
        port_entries = std::move(tied->entries);
        checked = graphs::check(*read.graph, context);
    }
    for (const graphs::Problem &problem : checked.problems)
        if (!checked.plan || purpose == Purpose::inspection ||
            (purpose == Purpose::running && !problem.is_told_by_program))
            say(graphs::to_string(problem));
    if (!read.graph)
        throw Refusal();
    return {std::move(*read.graph), std::move(checked), std::move(port_entries)};
}

Loaded load_checked(const std::string &file, const std::vector<std::string> &params, Purpose purpose,
                    const PortFlags *ports)
{
    Loaded loaded = load_with_problems(file, params, purpose, ports);
    if (!loaded.checked.plan)
        throw Refusal();
    return loaded;
}

graphs::Plan load_graph_or_pack(const std::string &file, const std::vector<std::string> &params)
{
    const std::filesystem::path path = std::filesystem::absolute(file).lexically_normal();
    if (path.filename() != graphs::manifest_name)
        return *load_checked(file, params).checked.plan;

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
        throw Refusal();
    checked.plan->folder = pack.folder;
    require_files(*checked.plan, file, bad_input);
    return std::move(*checked.plan);
}

Runnable load_runnable(const std::string &file, const std::vector<std::string> &params, Purpose purpose,
                       const PortFlags *ports)
{
    auto [graph, checked, port_entries] = load_checked(file, params, purpose, ports);
    require_files(*checked.plan, file, build_failed);
    return {std::move(*checked.plan), codegen::graph_files(graph, file, checked.files),
            std::move(port_entries)};
}

launch::RunStats load_stats(const std::string &file)
{
    std::string fault;
    auto stats = file.empty() ? launch::RunStats{} : launch::read_stats_file(file, fault);
    if (!stats)
        throw Refusal(fault);
    return std::move(*stats);
}

runtime::FileUse history_file()
{
    return {runtime::FileUse::Kind::source, history::History().file(), "the history of runs"};
}

void guard_output(const runtime::FileUse &written, const graphs::Plan &plan,
                  std::span<const std::string> params, const std::string &statistics)
{
    using enum runtime::FileUse::Kind;
    runtime::FileGuard guard;
    guard.add(history_file());
    guard.add({source, statistics, "the statistics"});
    for (const runtime::FileUse &use : launch::sources_of(plan))
        guard.add(use);
    for (const graphs::PlanBuffer &buffer : plan.buffers)
        guard.add({input, plan.folder / buffer.file, "a buffer"});

    auto paths = launch::paths_in(plan, params);
    for (const graphs::PlanKernel &kernel : plan.kernels) {
        const graphs::PlanFunction &function = plan.functions[kernel.function];
        for (std::size_t i = 0; i < function.params.size(); ++i)
            if (const std::string &name = function.params[i].name;
                graphs::is_path_param(name) && !function.writes(name))
                guard.add({input, paths[kernel.params[i].name], "'" + kernel.name + "'"});
    }
    guard.add(written);
}

} // namespace danbi::cli
