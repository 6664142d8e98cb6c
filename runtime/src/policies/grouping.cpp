#include "policies/grouping.h"

#include "base/components.h"

namespace danbi::runtime {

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

    std::vector<std::optional<KernelId>> next(count);
    std::vector<bool> follows(count), is_grouped(count);
    for (QueueId queue = 0; queue < graph.queues.size(); ++queue) {
        const KernelId writer = graph.queues[queue].writer, reader = graph.queues[queue].reader;
        if (graph.can_be_bypassed(queue) && teams[writer] != 0 && teams[reader] != 0 &&
            region_of[writer] == region_of[reader] &&
            (!plans || (graph.kernels[writer].parallel && graph.kernels[reader].parallel)) &&
            affords_scratch(queue)) {
            next[writer] = reader;
            follows[reader] = true;
        }
    }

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
