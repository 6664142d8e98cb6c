#include "execution/fused_group.h"

#include "execution/batch.h"
#include "execution/block_kernel.h"
#include "execution/region_planner.h"
#include "execution/wake_list.h"
#include "execution/worker_pool.h"

#include <unordered_map>

namespace danbi::runtime {

FusedGroup::FusedGroup(Run &run, const GroupShape &shape)
{
    std::unordered_map<const OutputPort *, std::size_t> stream_of;
    for (const std::vector<KernelId> &chain : shape.chains) {
        for (const KernelId index : chain) {
            auto &kernel = static_cast<BlockKernel &>(*run.kernels[index]);
            kernel.group = this;
            kernel.place_in_group = members.size();
            kernel.chain_length = chain.size();
            if (index != chain.front())
                members.back().kernel->next_in_chain = &kernel;

            const std::size_t port = members.empty() ? 0 : members.back().end_port;
            Member &member = members.emplace_back(Member{
                &kernel, {}, streams.size(), port, port + kernel.inputs.size() + kernel.outputs.size()});
            for (const InputPort &input : kernel.inputs) {
                const auto found = stream_of.find(input.queue->output);
                member.sources.push_back(found == stream_of.end() ? outside : found->second);
                if (found != stream_of.end())
                    streams[found->second].readers.push_back(&input);
            }
            for (OutputPort &output : kernel.outputs) {
                stream_of[&output] = streams.size();
                streams.push_back({&output});
            }
        }
    }
    if (shape.region)
        region = std::make_unique<RegionPlanner>(*this, *shape.region);
}

FusedGroup::~FusedGroup() = default;

std::uint64_t FusedGroup::Stream::oldest_unread() const
{
    std::uint64_t oldest = port->reserved();
    for (const InputPort *reader : readers)
        if (!reader->queue->closed.load())
            oldest = std::min(oldest, reader->reserved());
    return oldest;
}

// The heads of a region read nothing but its entry, so they are the ones that must wait for its batches.
bool FusedGroup::is_region_head(const BlockKernel &kernel) const
{
    return region && std::ranges::all_of(members[kernel.place_in_group].sources,
                                         [](std::size_t source) { return source == outside; });
}

FusedGroup::Next FusedGroup::plan(BlockKernel &kernel, ChainPlan &plan, Waits &waits) const
{
    kernel.assert_locked();
    // The region must be woken when items come, even if the leader's own chain has too many batches to care.
    if (region && kernel.place_in_group == 0 && kernel.firings_supplied(waits) == 0)
        return Next::wait;
    if (const auto items = is_region_head(kernel) ? region->next_batch_size(waits) : std::nullopt)
        return *items > 0 ? Next::region : Next::wait;
    return plan_chain(kernel, plan, waits) ? Next::chain : Next::wait;
}

Batch &FusedGroup::reserve(const BlockKernel &first, const ChainPlan &plan, const Worker *worker)
{
    Batch &batch = Batch::begin(*this, first.place_in_group, plan.length, false);
    for (std::size_t i = 0; i < plan.length; ++i)
        batch.reservation.add_stage(
            plan.firings[i], [is_last = i + 1 == plan.length](std::size_t) { return is_last; }, worker);
    batch.seal(plan.is_gated);
    return batch;
}

Task *FusedGroup::claim(Worker &worker) const
{
    return region ? region->claim(worker) : nullptr;
}

bool FusedGroup::has_resumable_batch(const BlockKernel &kernel) const
{
    return is_region_head(kernel) && region->resumable();
}

void FusedGroup::tick(BlockKernel &kernel) const
{
    kernel.assert_locked();
    if (region && kernel.place_in_group == 0)
        region->tick();
    if (const BlockKernel *next = kernel.next_in_chain)
        kernel.hold_back.note_progress(next->claimed(), next->is_busy());
}

bool FusedGroup::stop_holding_back(BlockKernel &kernel, bool all_workers_rest) const
{
    kernel.assert_locked();
    if (Waits ignored; is_region_head(kernel) && region->next_batch_size(ignored))
        return region->stop_holding_back(all_workers_rest);
    const OutputPort &output = kernel.outputs[0];
    return kernel.hold_back.release(output.reserved(), output.least_capacity(), all_workers_rest);
}

bool FusedGroup::is_worth_offloading(const BlockKernel &kernel) const
{
    return region && region->is_worth_offloading() ? kernel.place_in_group == 0
                                                   : is_chain_worth_offloading(kernel);
}

Batch *FusedGroup::reserve_for_offloading(BlockKernel &kernel, std::uint64_t slots, WakeList &wakes)
{
    kernel.assert_locked();
    if (kernel.run.gate.engaged()) // Another rank's calls would not pass the gate.
        return nullptr;
    Batch *batch = nullptr;
    if (region && region->is_worth_offloading())
        batch = region->reserve_for_offloading(slots, wakes);
    else if (ChainPlan plan; plan_offloaded_chain(kernel, slots, plan, wakes))
        batch = &reserve(kernel, plan, nullptr);
    if (batch)
        batch->offload();
    // A batch changes what the members wait for. So may planning one, which widens queues and rings no alarm.
    kernel.unit->lock.assert_held();
    if (Waits waits; batch || kernel.unit->has_work_or_set_alarms(waits))
        wakes.add(kernel);
    return batch;
}

void FusedGroup::prefetch_reservations(std::size_t first_member, std::size_t count) const
{
    if (members[0].kernel->unit->pool.size == 1)
        return;
    for (const Member &member : std::span(members).subspan(first_member, count)) {
        for (const InputPort &input : member.kernel->inputs)
            input.fetch_reservations();
        for (const OutputPort &output : member.kernel->outputs)
            output.fetch_reservations();
    }
}

} // namespace danbi::runtime
