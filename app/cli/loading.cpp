#include "app/cli/loading.h"

#include "app/cli/commands.h"
#include "app/cli/messages.h"
#include "app/launch/resources.h"
#include "graphs/file/reader.h"

#include <fmt/core.h>

#include <set>

namespace danbi::cli {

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

int refuse_incomplete(const graphs::Plan &plan, const std::string &file)
{
    if (plan.is_subgraph) {
        say_error(file + " has ports of its own, so it runs only inside a graph that uses it");
        return bad_input;
    }
    std::set<std::filesystem::path> missing;
    for (const graphs::PlanFunction &function : plan.functions) {
        std::error_code ignored;
        if (std::filesystem::exists(function.source, ignored) || !missing.insert(function.source).second)
            continue;
        say_error(fmt::format("{} is missing{}", shown(function.source),
                              function.pack.empty() ? fmt::format("; `danbi stubs {}` writes it", file)
                                                    : " from the pack " + function.pack));
    }
    return missing.empty() ? success : build_failed;
}

} // namespace danbi::cli
