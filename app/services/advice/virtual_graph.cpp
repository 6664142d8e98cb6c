#include "app/services/advice/virtual_graph.h"

#include "policies/batch_sizing.h"
#include "policies/grouping.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace danbi::advice {
namespace {

using runtime::Outcome;

constexpr double rounding = 1e-6; // of a firing

std::uint64_t whole(double count)
{
    return static_cast<std::uint64_t>(std::clamp(count + rounding, 0.0, 1e18));
}

std::uint64_t rate_of(const Stage &stage, double items)
{
    return stage.dynamic ? 1 : std::max<std::uint64_t>(whole(items + 0.5), 1);
}

} // namespace

VirtualGraph::VirtualGraph(const Workload &workload, std::size_t worker_count,
                           const runtime::Scheduler &scheduler, double most_calls)
    : group_of(workload.stages.size()), costs_(workload.stages.size())
{
    workers = worker_count;
    describe(workload);
    form_groups(workload, scheduler);
    for (Group &group : groups) {
        group.firings = std::max<std::uint64_t>(workload.stages[group.stages.front()].firings, 1);
        for (const std::size_t stage : group.stages)
            group_of[stage] = group.index;
    }
    lay_pipes(workload);
    for (Group &group : groups)
        size_calls(workload, group);
    shorten(most_calls);
}

void VirtualGraph::describe(const Workload &workload)
{
    for (const Stage &stage : workload.stages) {
        costs_[kernels.size()].record(static_cast<runtime::Nanos>(whole(1e9 * stage.seconds)), stage.firings);
        kernels.push_back({.name = stage.name,
                           .parallel = stage.parallel,
                           .blocking = stage.blocking,
                           .dynamic = stage.dynamic});
    }
    std::map<std::string, std::size_t> outputs;
    for (const Link &link : workload.links) {
        const std::uint64_t pop =
            rate_of(workload.stages[link.reader], workload.items_popped_per_firing(link));
        kernels[link.writer].outputs.push_back(queues.size());
        kernels[link.reader].inputs.push_back(queues.size());
        queues.push_back(
            {.writer = link.writer,
             .reader = link.reader,
             .push = rate_of(workload.stages[link.writer], workload.items_pushed_per_firing(link)),
             .pop = pop,
             .peek = pop + link.overlap,
             .initial = link.initial,
             .output = outputs.try_emplace(link.from, outputs.size()).first->second,
             .item_size = link.item_size,
             .capacity = link.sized_by_runtime ? 0 : link.capacity,
             .feedback = link.feedback});
    }
    find_cycles();
}

// Where the runtime's group is not worth fusing as a whole, each part that is fused becomes a group here.
void VirtualGraph::form_groups(const Workload &workload, const runtime::Scheduler &scheduler)
{
    const std::vector<bool> is_taken =
        scheduler.plans ? std::vector<bool>(kernels.size()) : fuse_cycles(workload);
    const auto is_cheap = [this](std::size_t stage) {
        return runtime::is_cheap_enough_to_fuse(costs_[stage], widest_firing(stage), tuning_);
    };
    for (const runtime::GroupShape &shape :
         runtime::find_groups(*this, std::vector<int>(kernels.size(), 1), tuning_, scheduler.plans,
                              [](runtime::QueueId) { return true; })) {
        const auto is_in_cycle = [&](const runtime::RegionShape::Member &member) {
            return is_taken[member.kernel];
        };
        if (shape.region && std::ranges::none_of(shape.region->members, is_in_cycle) &&
            fuse_region(*shape.region))
            continue;
        for (const std::vector<std::size_t> &chain : shape.chains) {
            for (std::size_t i = 0; i < chain.size(); ++i) {
                if (is_taken[chain[i]])
                    continue;
                const bool is_fused =
                    i > 0 && !is_taken[chain[i - 1]] && is_cheap(chain[i - 1]) && is_cheap(chain[i]);
                (is_fused ? groups.back() : add_group()).stages.push_back(chain[i]);
            }
        }
    }
}

// A cycle that one worker ran round in the profiled run stays on one, so its items never cross between cores.
std::vector<bool> VirtualGraph::fuse_cycles(const Workload &workload)
{
    std::vector<bool> is_taken(kernels.size());
    for (const Link &link : workload.links) {
        const std::size_t cycle = components[link.reader];
        if (!link.closes_fused_cycle || is_taken[link.reader] || components[link.writer] != cycle)
            continue;
        Group &group = add_group();
        group.is_cycle = true;
        for (std::size_t stage = 0; stage < kernels.size(); ++stage)
            if (components[stage] == cycle) {
                group.stages.push_back(stage);
                is_taken[stage] = true;
            }
        // The group counts in the firings of its first kernel, so that must be the one with the most.
        std::ranges::stable_sort(group.stages, std::greater(),
                                 [&](std::size_t stage) { return workload.stages[stage].firings; });
    }
    return is_taken;
}

bool VirtualGraph::fuse_region(const runtime::RegionShape &region)
{
    double nanos = 0;
    for (const runtime::RegionShape::Member &member : region.members)
        nanos += member.firings * costs_[member.kernel].per_firing();
    const std::uint64_t batch = region.batch_items(nanos, tuning_);
    if (batch == 0)
        return false;
    Group &group = add_group();
    for (const runtime::RegionShape::Member &member : region.members)
        group.stages.push_back(member.kernel);
    const Edge &entry = queues[kernels[group.stages.front()].inputs.front()];
    group.is_region = true;
    group.largest_call = std::max<std::uint64_t>(batch / entry.pop, 1);
    // The first member finds its whole window in the entry's queue, so that window makes no boundary.
    group.boundary_share =
        std::clamp((region.reach - static_cast<double>(entry.peek)) / static_cast<double>(batch), 0.0, 1.0);
    return true;
}

std::uint64_t VirtualGraph::widest_firing(std::size_t stage) const
{
    std::uint64_t bytes = 1;
    for (const std::size_t link : kernels[stage].inputs)
        bytes = std::max(bytes, queues[link].pop * queues[link].item_size);
    for (const std::size_t link : kernels[stage].outputs)
        bytes = std::max(bytes, queues[link].push * queues[link].item_size);
    return bytes;
}

void VirtualGraph::lay_pipes(const Workload &workload)
{
    constexpr std::uint64_t memory_limit = std::uint64_t{64} << 30;
    for (const Link &link : workload.links) {
        Group &writer = groups[group_of[link.writer]], &reader = groups[group_of[link.reader]];
        const double push = static_cast<double>(link.pushed) / static_cast<double>(writer.firings);
        const double pop = static_cast<double>(link.popped) / static_cast<double>(reader.firings);
        const bool is_inner = &writer == &reader && (reader.is_cycle || reader.stages.front() != link.reader);
        // A region widens the queues at its border until they take its batches as if those were firings.
        const auto firings_of = [&](const Group &group) {
            return static_cast<double>(group.is_region && !is_inner ? group.largest_call : 1);
        };
        const double window = push * firings_of(writer) + pop * firings_of(reader);
        const std::uint64_t usual = runtime::default_capacity(
            tuning_, workers, memory_limit, workload.links.size(), link.item_size, whole(window) + 2);
        if (!is_inner) {
            writer.outputs.push_back(pipes.size());
            reader.inputs.push_back(pipes.size());
        }
        pipes.push_back(
            {.writer = writer.index,
             .reader = reader.index,
             .push = push,
             .pop = pop,
             .initial = static_cast<double>(link.initial),
             .capacity = static_cast<double>(std::max(link.capacity, link.sized_by_runtime ? usual : 0)),
             .ample = std::max(static_cast<double>(link.popped) * runtime::to_seconds(tuning_.ample_backlog) /
                                   std::max(workload.stages[link.reader].seconds, 1e-12),
                               4 * static_cast<double>(workers) *
                                   std::max(workload.items_popped_per_firing(link), 1.0)),
             .is_inner = is_inner,
             .holds_reader = pop > 0 && (!link.feedback || link.initial > 0)});
    }
}

void VirtualGraph::size_calls(const Workload &workload, Group &group) const
{
    const Stage &head = workload.stages[group.stages.front()];
    const std::size_t length = group.stages.size();
    if (group.is_cycle) {
        double seconds = 1e-12;
        for (const std::size_t stage : group.stages)
            seconds += workload.stages[stage].seconds;
        group.largest_call =
            1 + whole(static_cast<double>(group.firings) * runtime::to_seconds(tuning_.slice) / seconds);
        return;
    }
    group.most_calls = length > 1 || head.spreads() ? workers : 1;
    if (head.dynamic)
        group.largest_call = head.spreads() ? 1 : costs_[group.stages.front()].firings_in(tuning_.slice);
    if (head.dynamic || group.is_region)
        return;

    double largest = HUGE_VAL, coarsest = 1;
    for (const std::size_t stage : group.stages) {
        std::uint64_t firings = runtime::ideal_firings(costs_[stage], widest_firing(stage), length, tuning_);
        // A fused call may fill a whole queue, while the calls of a lone kernel share theirs.
        const auto fit = [&](std::size_t link, std::uint64_t rate) {
            firings =
                std::min(firings, length > 1 ? capacity(link) / rate
                                             : runtime::queue_share(capacity(link), rate, group.most_calls));
        };
        for (const std::size_t link : kernels[stage].inputs)
            fit(link, queues[link].pop);
        for (const std::size_t link : kernels[stage].outputs)
            fit(link, queues[link].push);
        const double head_firings_for_one =
            static_cast<double>(group.firings) /
            std::max(static_cast<double>(workload.stages[stage].firings), 1.0);
        largest = std::min(largest, static_cast<double>(firings) * head_firings_for_one);
        coarsest = std::max(coarsest, head_firings_for_one);
    }
    group.largest_call = whole(std::max(largest, coarsest));
}

void VirtualGraph::shorten(double most_calls)
{
    double calls = 0;
    for (const Group &group : groups)
        calls += static_cast<double>(group.firings) / static_cast<double>(group.largest_call);
    share = std::min(most_calls / calls, 1.0);
    planned_calls = share * calls;
    // A kernel with few firings keeps at least one, which then moves fewer items.
    std::vector<double> shrinkage;
    for (Group &group : groups) {
        const double exact = share * static_cast<double>(group.firings);
        group.firings = std::max<std::uint64_t>(whole(std::ceil(exact)), 1);
        shrinkage.push_back(exact / static_cast<double>(group.firings));
    }
    for (Pipe &pipe : pipes) {
        pipe.push *= shrinkage[pipe.writer];
        pipe.pop *= shrinkage[pipe.reader];
    }
}

double VirtualGraph::pushed(std::size_t link) const
{
    const Pipe &pipe = pipes[link];
    return pipe.initial + pipe.push * static_cast<double>(groups[pipe.writer].committed);
}

double VirtualGraph::popped(std::size_t link) const
{
    return std::min(pushed(link),
                    pipes[link].pop * static_cast<double>(groups[pipes[link].reader].committed));
}

std::uint64_t VirtualGraph::items(runtime::QueueId queue) const
{
    return pipes[queue].is_inner ? 0 : whole(std::ceil(pushed(queue) - popped(queue) - rounding));
}

std::uint64_t VirtualGraph::capacity(runtime::QueueId queue) const
{
    return whole(pipes[queue].capacity);
}

double VirtualGraph::fill(runtime::QueueId queue) const
{
    return std::min(static_cast<double>(items(queue)) / std::min(pipes[queue].capacity, pipes[queue].ample),
                    1.0);
}

std::uint64_t VirtualGraph::callable(std::size_t index, Outcome &outcome) const
{
    const Group &group = groups[index];
    outcome = {group.stages.front()};
    const std::uint64_t left = group.firings - group.claimed;
    std::uint64_t firings = std::min(group.largest_call, runtime::fair_share(left, group.most_calls)),
                  least = 1;
    if (group.is_region) {
        const bool entry_has_ended = groups[pipes[group.inputs.front()].writer].has_ended();
        firings = runtime::region_batch(group.largest_call, left, entry_has_ended, workers);
        least = std::min(firings, runtime::least_region_batch(group.largest_call, 1, group.running > 0));
    }
    const auto limit = [&](double until, Outcome::Reason reason, std::size_t link) {
        const std::uint64_t allowed = whole(until) - std::min(whole(until), group.claimed);
        if (allowed < least && firings > 0)
            outcome = {outcome.kernel, reason, link};
        firings = allowed < least ? 0 : std::min(firings, allowed);
    };
    for (const std::size_t link : group.inputs)
        if (const Pipe &pipe = pipes[link]; pipe.holds_reader && !groups[pipe.writer].has_ended())
            limit(pushed(link) / pipe.pop, Outcome::Reason::input_empty, link);
    for (const std::size_t link : group.outputs)
        if (const Pipe &pipe = pipes[link];
            pipe.push > 0 && pipe.holds_reader && !groups[pipe.reader].has_ended())
            limit((popped(link) + pipe.capacity - pipe.initial) / pipe.push, Outcome::Reason::output_full,
                  link);
    return group.running < group.most_calls ? firings : 0;
}

std::uint64_t VirtualGraph::claim(std::size_t index, std::uint64_t firings)
{
    Group &group = groups[index];
    group.claimed += firings;
    ++group.running;
    group.calls.push_back({firings});
    return group.first_call + group.calls.size() - 1;
}

// Calls become visible in the order in which they began.
void VirtualGraph::commit(std::size_t index, std::uint64_t call)
{
    Group &group = groups[index];
    --group.running;
    group.calls[call - group.first_call].has_ended = true;
    for (; !group.calls.empty() && group.calls.front().has_ended; group.calls.pop_front(), ++group.first_call)
        group.committed += group.calls.front().firings;
}

void VirtualGraph::loosen()
{
    Pipe *smallest_full = nullptr, *empty = nullptr;
    for (std::size_t index = 0; index < groups.size(); ++index) {
        Outcome outcome;
        callable(index, outcome);
        Pipe *pipe = outcome.reason == Outcome::Reason::fired ? nullptr : &pipes[outcome.queue];
        if (outcome.reason == Outcome::Reason::output_full &&
            (!smallest_full || pipe->capacity < smallest_full->capacity))
            smallest_full = pipe;
        else if (outcome.reason == Outcome::Reason::input_empty && (!empty || pipe->initial > 0))
            empty = pipe;
    }
    if (smallest_full)
        smallest_full->capacity *= 2;
    else if (empty)
        empty->holds_reader = false;
}

} // namespace danbi::advice
