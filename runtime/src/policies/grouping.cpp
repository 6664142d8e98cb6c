#include "policies/grouping.h"

#include "base/components.h"

namespace danbi::runtime {

namespace {

using Successors = std::vector<std::optional<KernelId>>;

// A sequential kernel may end in the middle of a batch. The later stages have then numbered firings that they
// never make, and the items of a partial firing are in no ring. A kernel that goes on to read padding would
// show both faults, so the chain ends at the last sequential kernel before it.
void cut_before_padding(const GraphShape &graph, Successors &next)
{
    for (KernelId writer = 0; writer < next.size(); ++writer) {
        if (graph.kernels[writer].parallel)
            continue;
        for (std::optional<KernelId> later = next[writer]; later && next[writer];) {
            const GraphShape::Node &reader = graph.kernels[*later];
            if (graph.queues[reader.inputs[0]].pad_after > 0)
                next[writer].reset();
            later = reader.parallel ? next[*later] : std::nullopt;
        }
    }
}

} // namespace

std::vector<GroupShape> find_groups(const GraphShape &graph, const std::vector<int> &teams,
                                    const Tuning &tuning, bool plans,
                                    const std::function<bool(QueueId)> &affords_scratch)
{
    const std::size_t count = graph.kernels.size();
    const std::vector<RegionShape> regions =
        plans ? std::vector<RegionShape>() : find_regions(graph, teams, tuning);
    std::vector<const RegionShape *> region_of(count);
    for (const RegionShape &region : regions)
        for (const RegionShape::Member &member : region.members)
            region_of[member.kernel] = &region;

    Successors next(count);
    for (QueueId queue = 0; queue < graph.queues.size(); ++queue) {
        const KernelId writer = graph.queues[queue].writer, reader = graph.queues[queue].reader;
        if (graph.can_be_bypassed(queue) && teams[writer] != 0 && teams[reader] != 0 &&
            region_of[writer] == region_of[reader] &&
            (!plans || (graph.kernels[writer].parallel && graph.kernels[reader].parallel)) &&
            affords_scratch(queue))
            next[writer] = reader;
    }
    cut_before_padding(graph, next);
    std::vector<bool> follows(count), is_grouped(count);
    for (const std::optional<KernelId> &reader : next)
        if (reader)
            follows[*reader] = true;

    const auto add_chain = [&](GroupShape &group, std::optional<KernelId> kernel) {
        std::vector<KernelId> chain;
        for (; kernel && !is_grouped[*kernel] && chain.size() < longest_chain; kernel = next[*kernel])
            is_grouped[chain.emplace_back(*kernel)] = true;
        if (!chain.empty())
            group.chains.push_back(std::move(chain));
    };
    std::vector<GroupShape> groups;
    const std::vector<KernelId> order = upstream_first(graph.components);
    // The second pass finds the later parts of chains that are too long for one group.
    for (const bool heads_only : {true, false}) {
        for (const KernelId kernel : order) {
            if (is_grouped[kernel] || (heads_only && follows[kernel]))
                continue;
            GroupShape &group = groups.emplace_back();
            if (const RegionShape *region = region_of[kernel])
                for (const RegionShape::Member &member : group.region.emplace(*region).members)
                    add_chain(group, member.kernel);
            else
                add_chain(group, kernel);
        }
    }
    return groups;
}

} // namespace danbi::runtime
