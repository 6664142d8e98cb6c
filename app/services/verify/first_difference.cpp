#include "app/services/verify/first_difference.h"

#include "app/services/verify/streams.h"
#include "graphs/analysis/digraph.h"
#include "graphs/model/item_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>

namespace danbi::verify {
namespace {

using graphs::Digraph;

// Kernels as nodes, and queues as arcs of the same numbers.
Digraph flow_of(const graphs::Plan &plan)
{
    std::unordered_map<std::string_view, std::size_t> kernels;
    for (const graphs::PlanKernel &kernel : plan.kernels)
        kernels.emplace(kernel.name, kernels.size());
    std::vector<Digraph::Arc> arcs;
    arcs.reserve(plan.queues.size());
    for (const graphs::PlanQueue &queue : plan.queues)
        arcs.push_back({kernels.at(queue.from.kernel), kernels.at(queue.to.kernel)});
    return {plan.kernels.size(), std::move(arcs)};
}

std::vector<bool> reached_from(std::vector<std::size_t> open, const Digraph &flow)
{
    std::vector<bool> reached(flow.node_count());
    while (!open.empty()) {
        const std::size_t node = open.back();
        open.pop_back();
        if (reached[node])
            continue;
        reached[node] = true;
        for (const std::size_t arc : flow.arcs_from(node))
            open.push_back(flow.arcs()[arc].to);
    }
    return reached;
}

std::string hint_for(const graphs::PlanKernel &kernel, bool is_record)
{
    const char *cause = kernel.parallel && !kernel.ordered
                            ? "has `ordered = false`, so its items may come in any order"
                        : kernel.parallel ? "is parallel: it may keep state that its firings share, which "
                                            "`danbi run --sanitize thread` finds, "
                                            "or push on a port that is in no ticket link"
                        : kernel.inputs.empty()
                            ? "is a source: it may read something that changes, or that can be read only once"
                            : "is sequential: it may depend on timing, through danbi_wait_any or the size of "
                              "a call or a window";
    return fmt::format("'{}' {}.{}", kernel.name, cause,
                       is_record ? " A field that it leaves unwritten differs too." : "");
}

class Search {
public:
    Search(const graphs::Plan &plan, const Recording &expected, const Recording &found)
        : plan_(plan),
          expected_(expected),
          found_(found),
          ours_(streams_of(plan, expected)),
          theirs_(streams_of(plan, found)),
          flow_(flow_of(plan)),
          mismatches_(plan.queues.size()),
          lengths_matter_(plan.queues.size())
    {}

    Comparison run()
    {
        compare_items();
        if (expected_.finished() && found_.finished())
            compare_lengths();
        if (const auto queue = first_queue())
            comparison_.difference = describe(*queue);
        return std::move(comparison_);
    }

private:
    std::uint64_t common_length(std::size_t queue) const
    {
        return std::min(ours_[queue].pushed, theirs_[queue].pushed);
    }

    // Queues of one output carry the same items, but one whose reader has ended may count fewer.
    void compare_items()
    {
        std::map<std::filesystem::path, std::size_t> longest;
        for (std::size_t i = 0; i < ours_.size(); ++i)
            if (std::size_t &known = longest.try_emplace(ours_[i].file, i).first->second;
                common_length(i) > common_length(known))
                known = i;
        for (const auto &[file, i] : longest) {
            const std::uint64_t compared = std::min(ours_[i].kept, theirs_[i].kept);
            comparison_.items += compared;
            if (compared < common_length(i))
                comparison_.cut_short.push_back(plan_.queues[i].from.text());
            mismatches_[i] = first_mismatch(ours_[i], theirs_[i], plan_.queues[i].type, plan_);
        }
    }

    // How far a kernel got before its readers ended varies. So it counts that a reader took more in one run
    // only if that shows: the reader is a sink, or what it pushed and was read to the end differs too.
    void compare_lengths()
    {
        const auto &ours = expected_.stats.queues, &theirs = found_.stats.queues;
        std::vector<std::size_t> open;
        for (std::size_t kernel = 0; kernel < flow_.node_count(); ++kernel)
            if (flow_.arcs_from(kernel).empty())
                open.push_back(kernel);
        for (std::size_t i = 0; i < ours.size(); ++i)
            if (mismatches_[i] && ours[i].left == 0 && theirs[i].left == 0)
                open.push_back(flow_.arcs()[i].from);

        const Digraph backward = flow_.reversed();
        while (!open.empty()) {
            const std::size_t reader = open.back();
            open.pop_back();
            for (const std::size_t i : backward.arcs_from(reader)) {
                if (lengths_matter_[i] || ours[i].popped == theirs[i].popped || !ran_out_in_one_run(i))
                    continue;
                lengths_matter_[i] = true;
                open.push_back(flow_.arcs()[i].from);
            }
        }
    }

    // Whether the reader took more in one run than there was in the other, give or take what it left there.
    bool ran_out_in_one_run(std::size_t queue) const
    {
        const auto &ours = expected_.stats.queues[queue], &theirs = found_.stats.queues[queue];
        return ours.left == theirs.left ||
               std::max(ours.popped, theirs.popped) > std::min(ours.pushed, theirs.pushed);
    }

    bool differs(std::size_t queue) const { return mismatches_[queue] || lengths_matter_[queue]; }

    std::uint64_t index_in(std::size_t queue) const
    {
        return mismatches_[queue] ? mismatches_[queue]->index : common_length(queue);
    }

    // In a cycle each difference comes after another. There, the first is the one earliest in its stream.
    std::optional<std::size_t> first_queue() const
    {
        const std::vector<bool> is_spoiled = reached_from(spoiled_readers(), flow_);
        std::optional<std::size_t> first;
        const auto earliness = [&](std::size_t i) { return 1.0 * index_in(i) / (common_length(i) + 1); };
        for (const std::size_t writer : flow_.forward_order())
            for (const std::size_t i : flow_.arcs_from(writer))
                if (differs(i) && !is_spoiled[writer] && (!first || earliness(i) < earliness(*first)))
                    first = i;
        return first;
    }

    // The kernels just after each kernel that pushed a difference, or after the cycle that it is in.
    std::vector<std::size_t> spoiled_readers() const
    {
        const std::vector<Digraph::Arc> &arcs = flow_.arcs();
        const std::vector<std::size_t> component = flow_.components();
        std::vector<bool> has_difference(flow_.node_count());
        for (std::size_t i = 0; i < arcs.size(); ++i)
            if (differs(i))
                has_difference[component[arcs[i].from]] = true;
        std::vector<std::size_t> readers;
        for (const auto &[from, to] : arcs)
            if (has_difference[component[from]] && component[from] != component[to])
                readers.push_back(to);
        return readers;
    }

    // Nothing past the end of the stream.
    std::optional<std::string> shown(const Stream &stream, std::uint64_t index, const std::string &type) const
    {
        if (index >= stream.pushed)
            return std::nullopt;
        const std::string item = stream.item(index);
        return item.empty() ? "an item that was not kept" : graphs::item_text(type, plan_.records, item);
    }

    Difference describe(std::size_t i) const
    {
        const graphs::PlanQueue &queue = plan_.queues[i];
        const std::optional<Mismatch> &mismatch = mismatches_[i];
        const std::uint64_t index = index_in(i);
        return {.from = queue.from.text(),
                .to = queue.to.text(),
                .type = queue.type,
                .item = index + queue.initial.items().size(),
                .field = mismatch ? mismatch->field : "",
                .expected_workers = expected_.workers,
                .found_workers = found_.workers,
                .expected = mismatch ? mismatch->expected : shown(ours_[i], index, queue.type),
                .found = mismatch ? mismatch->found : shown(theirs_[i], index, queue.type),
                .hint = hint_for(plan_.kernels[flow_.arcs()[i].from],
                                 mismatch && !graphs::find_number_type(queue.type))};
    }

    const graphs::Plan &plan_;
    const Recording &expected_, &found_;
    const std::vector<Stream> ours_, theirs_;
    const Digraph flow_;
    std::vector<std::optional<Mismatch>> mismatches_;
    std::vector<bool> lengths_matter_;
    Comparison comparison_;
};

} // namespace

Comparison compare(const graphs::Plan &plan, const Recording &expected, const Recording &found)
{
    return Search(plan, expected, found).run();
}

} // namespace danbi::verify
