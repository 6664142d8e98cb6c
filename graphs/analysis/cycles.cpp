// Cycles: each needs a feedback queue, and enough items to go round.
#include "graphs/analysis/digraph.h"
#include "graphs/analysis/flow.h"

#include <fmt/core.h>
#include <utility>

namespace danbi::graphs {

namespace {

// Some of the edges, as the arcs of a graph on the plan's kernels.
struct Flow {
    std::vector<const Edge *> edges;
    Digraph graph;
};

Flow flow_of(const Unfolding &run, const std::function<bool(const Edge &)> &is_wanted)
{
    std::vector<const Edge *> edges;
    std::vector<Digraph::Arc> arcs;
    for (const Edge &edge : run.edges) {
        if (is_wanted(edge)) {
            edges.push_back(&edge);
            arcs.push_back({edge.writer, edge.reader});
        }
    }
    return {std::move(edges), Digraph(run.plan.kernels.size(), std::move(arcs))};
}

void report_cycle(const Unfolding &run, const Flow &flow, std::span<const std::size_t> cycle,
                  std::set<const Queue *> &blamed)
{
    // The queue that leads back, in the outermost file that the cycle runs through.
    const Edge *closing = flow.edges[cycle.back()];
    for (const std::size_t arc : cycle)
        if (flow.edges[arc]->scope->path.size() <= closing->scope->path.size())
            closing = flow.edges[arc];
    if (!blamed.insert(closing->queue).second)
        return;

    constexpr std::size_t most_shown = 8;
    std::string route;
    for (const std::size_t arc : cycle.first(std::min(cycle.size(), most_shown)))
        route += run.plan.kernels[flow.edges[arc]->writer].name + " -> ";
    route += (cycle.size() > most_shown ? "... -> " : "") +
             run.plan.kernels[flow.edges[cycle.back()]->reader].name;
    closing->scope->error(
        {closing->queue, nullptr, "feedback"},
        fmt::format("the cycle {} needs a queue with feedback = true, such as this one to '{}'", route,
                    closing->queue->to.text()),
        fix_in(&Graph::queues, closing->queue->id, "Make it a feedback queue",
               [](Queue &queue) { queue.feedback = true; }));
}

// Fires the block kernels of every cycle, with all that comes from outside the cycle at hand. Work is
// bounded: a cycle that is still going after many rounds is taken to be alive.
class Rehearsal {
public:
    // `extra` items are added to those of the arc `fuller`.
    explicit Rehearsal(const Flow &cycles, std::size_t fuller = 0, std::int64_t extra = 0)
        : cycles_(cycles), backward_(cycles.graph.reversed()), rounds_(backward_.node_count())
    {
        for (const Edge *edge : cycles.edges)
            items_.push_back(std::ssize(edge->queue->initial.items()));
        if (extra > 0)
            items_[fuller] += extra;
        for (std::size_t arc = 0; arc < items_.size(); ++arc) {
            is_untouched_.push_back(items_[arc] == 0);
            items_[arc] += std::min(*cycles.edges[arc]->pad_before, INT64_MAX - items_[arc]);
        }
        std::deque<std::size_t> ready;
        for (const Digraph::Arc &arc : cycles.graph.arcs())
            ready.push_back(arc.to);
        for (; !ready.empty(); ready.pop_front())
            if (fire(ready.front()))
                for (const std::size_t arc : cycles.graph.arcs_from(ready.front()))
                    ready.push_back(cycles.edges[arc]->reader);
    }

    bool was_cut_short(std::size_t kernel) const { return rounds_[kernel] >= most_rounds; }

    // Padding is read only once the stream has a first item.
    std::int64_t shortfall(std::size_t arc) const
    {
        const std::int64_t lacking = *cycles_.edges[arc]->peek - items_[arc];
        return is_untouched_[arc] ? std::max<std::int64_t>(lacking, 1) : lacking;
    }

private:
    static constexpr int most_rounds = 100;

    bool fire(std::size_t kernel)
    {
        std::int64_t firings = was_cut_short(kernel) ? 0 : INT64_MAX;
        for (const std::size_t arc : backward_.arcs_from(kernel))
            firings =
                std::min(firings, shortfall(arc) > 0 ? 0 : -shortfall(arc) / *cycles_.edges[arc]->pop + 1);
        if (firings == 0)
            return false;
        ++rounds_[kernel];
        for (const std::size_t arc : backward_.arcs_from(kernel))
            items_[arc] -= firings * *cycles_.edges[arc]->pop;
        for (const std::size_t arc : cycles_.graph.arcs_from(kernel)) {
            std::int64_t pushed = 0;
            is_untouched_[arc] = false;
            if (__builtin_mul_overflow(firings, *cycles_.edges[arc]->push, &pushed) ||
                __builtin_add_overflow(items_[arc], pushed, &items_[arc])) {
                items_[arc] = 0;
                rounds_[kernel] = most_rounds;
            }
        }
        return true;
    }

    const Flow &cycles_;
    Digraph backward_;
    std::vector<int> rounds_;
    std::vector<std::int64_t> items_;
    std::vector<bool> is_untouched_;
};

constexpr std::int64_t most_zeros = 1024;

// The first kernel to stall may lack fewer items than one after it does.
std::int64_t items_to_keep_going(const Flow &cycles, const Edge &edge, std::int64_t shortfall)
{
    const auto arc = static_cast<std::size_t>(std::ranges::find(cycles.edges, &edge) - cycles.edges.begin());
    const auto keeps_going = [&](std::int64_t extra) {
        return Rehearsal(cycles, arc, extra).was_cut_short(edge.reader);
    };
    std::int64_t too_few = shortfall - 1, enough = most_zeros;
    if (shortfall > enough || !keeps_going(enough))
        return shortfall;
    while (enough - too_few > 1) {
        const std::int64_t middle = (too_few + enough) / 2;
        (keeps_going(middle) ? enough : too_few) = middle;
    }
    return enough;
}

void report_starved(const Edge &edge, std::int64_t shortfall)
{
    const Queue &queue = *edge.queue;
    const std::size_t initial = queue.initial.items().size();
    std::optional<Fix> fix;
    if (edge.holds_numbers && shortfall <= most_zeros)
        fix = fix_in(&Graph::queues, queue.id,
                     shortfall == 1 ? "Add an initial zero" : fmt::format("Add {} initial zeros", shortfall),
                     [shortfall](Queue &edited) {
                         std::vector<Value> items = edited.initial.items();
                         items.insert(items.end(), static_cast<std::size_t>(shortfall), 0);
                         edited.initial = Value::array(std::move(items));
                     });
    edge.scope->warning({&queue, nullptr, "initial"},
                        fmt::format("this cycle has too few initial items and will stall: the queue to '{}' "
                                    "starts with {} and needs at least {}",
                                    queue.to.text(), initial, initial + static_cast<std::size_t>(shortfall)),
                        std::move(fix));
}

} // namespace

void check_cycles(const Unfolding &run)
{
    const Flow flow = flow_of(run, [](const Edge &edge) { return !edge.queue->feedback; });
    std::set<const Queue *> blamed;
    int reports_left = 100; // each walks its cycle
    flow.graph.forward_order([&](std::span<const std::size_t> cycle) {
        if (reports_left-- > 0)
            report_cycle(run, flow, cycle, blamed);
    });
}

void check_cycle_ranks(const Scope &top)
{
    const Unfolding &run = top.run;
    const std::vector<PlanKernel> &kernels = run.plan.kernels;
    if (std::ranges::none_of(kernels, [](const PlanKernel &kernel) { return kernel.rank.has_value(); }))
        return;
    const std::vector<std::size_t> component =
        flow_of(run, [](const Edge &) { return true; }).graph.components();
    std::vector<const PlanKernel *> first_placed(kernels.size());
    std::vector<char> is_reported(kernels.size());
    for (std::size_t i = 0; i < kernels.size(); ++i) {
        const PlanKernel &kernel = kernels[i], *&first = first_placed[component[i]];
        if (!kernel.rank)
            continue;
        if (!first)
            first = &kernel;
        if (first->rank != kernel.rank && !std::exchange(is_reported[component[i]], true))
            top.error({find_id(top.graph().kernels, kernel.element), nullptr, "rank"},
                      fmt::format("'{}' is on rank {} and '{}' on rank {}, but they are in one cycle, and a "
                                  "cycle stays on one rank",
                                  first->name, first->rank.value_or(0), kernel.name, *kernel.rank));
    }
}

void check_initial_items(const Unfolding &run)
{
    if (std::ranges::none_of(run.edges, [](const Edge &edge) { return edge.queue->feedback; }))
        return;
    const auto has_rates = [](const Edge &edge) {
        return edge.push && edge.pop && edge.peek && edge.pad_before && *edge.peek >= *edge.pop;
    };
    const std::vector<std::size_t> component = flow_of(run, has_rates).graph.components();
    const Flow cycles = flow_of(run, [&](const Edge &edge) {
        return has_rates(edge) && component[edge.writer] == component[edge.reader];
    });
    const Rehearsal rehearsal(cycles);

    std::vector<bool> is_settled(component.size());
    for (std::size_t kernel = 0; kernel < component.size(); ++kernel)
        if (rehearsal.was_cut_short(kernel))
            is_settled[component[kernel]] = true;

    // What has stalled waits in a ring of queues that are all too empty. One of those is a feedback queue.
    std::vector<std::int64_t> shortfalls(run.edges.size());
    for (std::size_t arc = 0; arc < cycles.edges.size(); ++arc)
        shortfalls[cycles.edges[arc] - run.edges.data()] = rehearsal.shortfall(arc);
    const auto shortfall = [&](const Edge &edge) { return shortfalls[&edge - run.edges.data()]; };
    const Flow waits = flow_of(run, [&](const Edge &edge) { return shortfall(edge) > 0; });
    const std::vector<std::size_t> ring = waits.graph.components();
    int searches_left = 4; // each rehearses all cycles a dozen times
    for (const Edge *edge : waits.edges) {
        if (edge->queue->feedback && ring[edge->writer] == ring[edge->reader] &&
            !is_settled[component[edge->reader]]) {
            is_settled[component[edge->reader]] = true;
            report_starved(*edge, searches_left-- > 0 ? items_to_keep_going(cycles, *edge, shortfall(*edge))
                                                      : shortfall(*edge));
        }
    }
}

} // namespace danbi::graphs
