// The order of the steps of a check.
#include "graphs/analysis/check.h"

#include "graphs/analysis/check_cache.h"
#include "graphs/analysis/draft.h"
#include "graphs/analysis/flow.h"
#include "graphs/analysis/graph_params.h"
#include "graphs/analysis/left_out.h"
#include "graphs/analysis/records.h"
#include "graphs/analysis/tunables.h"
#include "graphs/model/limits.h"

#include <fmt/core.h>

namespace danbi::graphs {

namespace {

namespace fs = std::filesystem;

// Refuses what would be too much to unfold.
void check_size(const Scope &top, const Sources &sources)
{
    if (const auto &excess = sources.excess())
        top.refuse({excess->kernel, nullptr, "use"}, excess->message);
    if (top.source.kernels > limits::kernels)
        top.refuse_as_larger_than(fmt::format("{} kernels", limits::kernels));
    if (top.source.subgraphs > limits::subgraph_uses)
        top.refuse_as_larger_than(fmt::format("{} uses of subgraphs", limits::subgraph_uses));
    if (top.source.bytes > limits::unfolded_bytes)
        top.refuse_as_larger_than(fmt::format("{} MiB of text", limits::unfolded_bytes >> 20));
    top.count_pins(top.source.pins + top.source.grouped_ports);
    top.run.pins = top.source.pins; // each group is counted again as it is made
}

std::vector<PlanPort> edge_ports(const Plan &plan, const std::vector<ResolvedPort> &ports,
                                 const std::vector<Pin> &pins)
{
    std::vector<PlanPort> edge;
    for (std::size_t i = 0; i < ports.size(); ++i) {
        edge.push_back({ports[i].name, ports[i].type, ports[i].note});
        for (const Route &route : pins[i].routes)
            edge.back().ends.push_back(
                {route.is_own_input ? "" : plan.kernels[route.kernel].name, route.port});
    }
    return edge;
}

void judge(const Scope &top)
{
    Unfolding &run = top.run;
    run.plan.kernels.reserve(top.source.kernels);
    run.plan.queues.reserve(top.graph().queues.size());
    gather_records(top);
    Card edge = unfold(top, bind_top_params(top));
    join_held_queues(top, edge);
    run.plan.inputs = edge_ports(run.plan, edge.interface.inputs, edge.inputs);
    run.plan.outputs = edge_ports(run.plan, edge.interface.outputs, edge.outputs);
    add_left_out_functions(run);
    name_functions(top);
    settle_streams(top, edge);
    drop_small_joined_capacities(run);
    check_cycles(run);
    check_cycle_ranks(top);
    check_capacities(run);
    check_balance(run);
    check_initial_items(run);
    find_live_tunables(run);
}

// By place in the checked graph, where a fault in another file has that of its kernel. New elements go last.
void sort_problems(std::vector<Problem> &problems, const Scope &top)
{
    std::unordered_map<ElementId, Position> cards;
    const auto is_elsewhere = [&](const Problem &problem) { return problem.file != top.source.shown_path; };
    if (std::ranges::any_of(problems, is_elsewhere))
        for (const Kernel &kernel : top.graph().kernels)
            cards[kernel.id] = kernel.where("use");
    std::ranges::stable_sort(problems, {}, [&](const Problem &problem) {
        const Position place = is_elsewhere(problem) ? cards[problem.element] : problem.position;
        return std::tuple(place.line == 0, place, is_elsewhere(problem) ? problem.position : Position{});
    });
}

} // namespace

Card unfold(const Scope &scope, Bindings params)
{
    const Graph &graph = scope.graph();
    std::vector<PlanQueue> &queues = scope.run.plan.queues;
    Sheet sheet{scope, std::move(params)};
    check_header(scope);
    check_latency(sheet);
    check_buffers(sheet);

    const auto first_queue = std::ssize(queues);
    sheet.cards.reserve(graph.kernels.size());
    for (const Kernel &kernel : graph.kernels) {
        Card &card = sheet.cards.emplace_back(
            kernel.enabled && !kernel.bypass ? check_kernel(sheet, kernel) : left_out_card(sheet, kernel));
        card.kernel = &kernel;
        check_name(scope, kernel, "kernel", sheet.card_named.emplace(kernel.name, &card).second);
    }
    const auto first_own_queue = std::ssize(queues);
    check_queues(sheet);
    std::rotate(queues.begin() + first_queue, queues.begin() + first_own_queue, queues.end());

    Card outside = check_own_ports(sheet);
    check_loose_ports(sheet);
    check_tickets(sheet);
    if (!scope.card)
        for (Card &card : sheet.cards)
            scope.run.result.interfaces.emplace(card.kernel->id, std::move(card.interface));
    return outside;
}

CheckContext::CheckContext(fs::path graph_path, const fs::path &built_in_packs)
    : path(std::move(graph_path)), packs(built_in_packs), cache_(std::make_shared<CheckCache>())
{}

fs::path CheckContext::folder() const
{
    std::error_code error;
    const fs::path folder = fs::absolute(path.empty() ? "untitled" : path, error).parent_path();
    const fs::path real = fs::weakly_canonical(folder, error);
    return error ? folder : real;
}

CheckResult check(const Graph &graph, CheckContext &context)
{
    const Sources sources(graph, context);
    Unfolding run{context};
    const Scope top{run, sources.top()};
    try {
        check_size(top, sources);
        judge(top);
    } catch (const TooLarge &) {
        for (const Kernel &kernel : graph.kernels)
            run.result.interfaces[kernel.id] = {.origin = Interface::Origin::missing};
    }

    sort_problems(run.result.problems, top);
    run.result.files = sources.files();
    if (!run.has_errors) {
        run.plan.name = graph.name.empty() ? context.path.stem().string() : graph.name;
        run.plan.note = graph.note;
        run.plan.folder = top.source.folder;
        run.plan.files = run.result.files;
        run.plan.files.insert(run.plan.files.begin(), context.path);
        run.plan.is_subgraph = !graph.inputs.empty() || !graph.outputs.empty();
        run.result.plan = std::move(run.plan);
    } else {
        run.result.tunables_without_plan = std::move(run.plan.tunables);
    }
    return std::move(run.result);
}

} // namespace danbi::graphs
