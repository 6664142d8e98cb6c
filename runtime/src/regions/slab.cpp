// Reserves and commits a slab.
#include "regions/slab.h"

#include "kernels/block_kernel.h"
#include "regions/region.h"
#include "scheduling/worker.h"

#include <algorithm>

namespace danbi::runtime {

Slab::Slab(Region &region)
    : region_(region),
      stages_(region.members_.size()),
      stretches_(region.streams_.size()),
      reservations_(region.ports_)
{}

void Slab::reserve(std::uint64_t number, std::uint64_t items, const Worker *worker)
{
    number_ = number;
    due_ = Due::body;
    is_whole_ = true;
    entry_from_ = never;
    entry_to_ = 0;

    std::uint64_t entry_end = 0;
    const BlockKernel &leader = region_.leader();
    for (const InputPort &input : leader.inputs)
        entry_end = std::max(entry_end, input.reserved() + input.overlap + items);
    const Ring &entry = *leader.inputs[0].queue->ring;
    entry_end = std::min(entry_end, entry.written.load());

    // A member that has fallen behind catches up bit by bit, since all that is seam.
    const double most_items = 2 * (static_cast<double>(items) + region_.outline_.reach);
    for (std::size_t member = 0; member < stages_.size(); ++member) {
        const double most = std::min(most_items * region_.outline_.members[member].firings, 1e18);
        reserve_stage(member, entry_end, static_cast<std::uint64_t>(most) + 1, worker);
    }
    assert(stages_[0].firings > 0);
    entry_items_ = entry.readable(entry_from_);
    for (std::size_t stream = 0; stream < stretches_.size(); ++stream)
        stretches_[stream].unread = region_.streams_[stream].oldest_unread();
}

void Slab::reserve_stage(std::size_t index, std::uint64_t entry_end, std::uint64_t most, const Worker *worker)
{
    const Region::Member &member = region_.members_[index];
    BlockKernel &kernel = *member.kernel;
    const auto beyond = [](std::uint64_t end, const InputPort &input) {
        return end - std::min(end, input.reserved());
    };
    const bool takes_part = kernel.may_fire() || index == 0; // the leader was asked a moment ago
    std::uint64_t firings = takes_part ? std::min(most, kernel.limit_ - kernel.claimed_) : 0, seam = 0;
    for (std::size_t i = 0; i < kernel.inputs.size(); ++i) {
        const std::size_t source = member.sources[i];
        const InputRate rate = kernel.pops_[i];
        const std::uint64_t end = source == Region::entry ? entry_end : stretches_[source].end;
        firings = std::min(firings, rate.firings_in(beyond(end, kernel.inputs[i])));
        if (source != Region::entry)
            seam =
                std::max(seam, (beyond(stretches_[source].body, kernel.inputs[i]) + rate.pop - 1) / rate.pop);
    }
    for (std::size_t i = 0; i < kernel.outputs.size(); ++i) {
        const Region::Stream &stream = region_.streams_[member.first_stream + i];
        // A tap that has only just woken must not leave the leader without a firing.
        const bool is_stored =
            stream.must_be_stored() && (index > 0 || stream.room(true) >= kernel.pushes_[i]);
        stretches_[member.first_stream + i] = {is_stored};
        firings = std::min(firings, stream.room(is_stored) / kernel.pushes_[i]);
    }
    seam = std::min(seam, firings);

    stages_[index] = {takes_part ? &kernel.begin_call(worker) : nullptr, kernel.claimed_, seam, firings};
    kernel.claimed_ += firings;
    Reservation *reservation = &reservations_[member.first_port];
    for (std::size_t i = 0; i < kernel.inputs.size(); ++i, ++reservation) {
        if (firings == 0)
            continue;
        InputPort &input = kernel.inputs[i];
        input.claim(*reservation, firings * kernel.pops_[i].pop);
        if (member.sources[i] == Region::entry) {
            entry_from_ = std::min(entry_from_, reservation->start);
            entry_to_ = std::max(entry_to_, input.reserved() + input.overlap);
        } else if (seam > 0) {
            Stretch &read = stretches_[member.sources[i]];
            read.seam_from = std::min(read.seam_from, reservation->start);
            read.seam_to = std::max(read.seam_to, position(index, i, seam) + input.overlap);
        }
    }
    for (std::size_t i = 0; i < kernel.outputs.size(); ++i, ++reservation) {
        OutputPort &output = kernel.outputs[i];
        const std::uint64_t start = output.reserved(), push = kernel.pushes_[i];
        Stretch &written = stretches_[member.first_stream + i];
        written.start = written.seam_from = start;
        written.body = written.seam_to = start + seam * push;
        written.end = start + firings * push;
        if (firings > 0 && written.is_stored)
            written.window = output.reserve(*reservation, firings * push);
        else if (firings > 0)
            output.bypass(*reservation, firings * push);
    }
}

// Where the window starts. `firing` counts from the member's first in this slab.
std::uint64_t Slab::position(std::size_t index, std::size_t input, std::uint64_t firing) const
{
    const Region::Member &member = region_.members_[index];
    return reservations_[member.first_port + input].start + firing * member.kernel->pops_[input].pop;
}

void Slab::come_home(std::span<const StageCall> made, Pokes &pokes)
{
    --region_.away_;
    note_body(made);
    is_parked = true;
    pokes.add(region_.leader());
}

Kernel &Slab::retire(Worker &worker)
{
    if (due_ == Due::commit)
        commit(worker.pokes);
    else
        is_parked = true;
    return region_.leader();
}

// Upstream first, so that no queue ever shows more items read than written.
void Slab::commit(Pokes &pokes)
{
    region_.is_broken_ = !is_whole_;
    for (std::size_t index = 0; index < stages_.size(); ++index) {
        const Region::Member &member = region_.members_[index];
        const Stage &stage = stages_[index];
        BlockKernel &kernel = *member.kernel;
        const std::uint64_t made = is_whole_ ? stage.firings : 0;
        Reservation *reservation = &reservations_[member.first_port];
        for (std::size_t i = 0; stage.firings > 0 && i < kernel.inputs.size(); ++i) {
            const std::uint64_t items = made * kernel.pops_[i].pop;
            if (const std::size_t source = member.sources[i];
                source != Region::entry && !stretches_[source].is_stored) {
                const std::uint64_t from_ring = stretches_[source].start - reservation->start;
                kernel.inputs[i].queue->count_fused(items - std::min(items, from_ring));
            }
            kernel.inputs[i].commit(*reservation++, items, pokes);
        }
        for (std::size_t i = 0; stage.firings > 0 && i < kernel.outputs.size(); ++i)
            kernel.outputs[i].commit(*reservation++, made * kernel.pushes_[i], pokes);
        if (stage.context)
            kernel.end_call(*stage.context, stage.duration, made);
    }
    for (std::size_t stream = 0; is_whole_ && stream < stretches_.size(); ++stream)
        store_unread(stretches_[stream], *region_.streams_[stream].port);
    region_.slab_ends(*this, pokes);
}

// This follows the commits, since they free the part of the ring that the items go into.
void Slab::store_unread(const Stretch &stretch, OutputPort &port) const
{
    const std::uint64_t first = std::max(stretch.unread, stretch.start),
                        of_body = std::max(first, stretch.body);
    if (stretch.window || first == stretch.end)
        return;
    const std::size_t size = port.item_size;
    char *const window = port.store_late(first);
    if (first < of_body)
        std::memcpy(window, seams_.data() + stretch.seam + (first - stretch.seam_from) * size,
                    (of_body - first) * size);
    if (of_body < stretch.end)
        std::memcpy(window + (of_body - first) * size, edges_.data() + stretch.tail,
                    (stretch.end - of_body) * size);
}

} // namespace danbi::runtime
