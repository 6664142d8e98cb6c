#include "execution/region_planner.h"

#include "execution/batch.h"
#include "execution/block_kernel.h"
#include "execution/worker.h"
#include "execution/worker_pool.h"

namespace danbi::runtime {

namespace {

std::uint64_t times(std::uint64_t count, double factor)
{
    return static_cast<std::uint64_t>(std::min(static_cast<double>(count) * factor, 1e18));
}

} // namespace

RegionPlanner::RegionPlanner(FusedGroup &group, RegionShape shape) : group_(group), shape_(std::move(shape))
{
    for (std::size_t i = 0; i < group.members.size(); ++i) {
        assert(group.members[i].kernel->index == shape_.members[i].kernel);
        for (const std::size_t push : group.members[i].kernel->pushes) {
            const FusedGroup::Stream &stream = group.streams[flows_.size()];
            const bool leaves = stream.readers.size() < stream.port->ring.queues.size();
            if (leaves)
                exits_.push_back(flows_.size());
            flows_.push_back({shape_.members[i].firings * static_cast<double>(push), leaves});
        }
    }
}

bool RegionPlanner::must_be_stored(std::size_t stream) const
{
    return flows_[stream].leaves || group_.streams[stream].port->is_tapped();
}

// Batches commit in order, so what earlier ones have reserved for reading will be out of a bypassed queue in
// time.
std::uint64_t RegionPlanner::room_in(std::size_t stream, bool is_stored) const
{
    const OutputPort &port = *group_.streams[stream].port;
    if (is_stored)
        return port.room();
    const std::uint64_t limit = group_.streams[stream].oldest_unread() + port.least_capacity();
    return limit - std::min(limit, port.reserved());
}

bool RegionPlanner::makes_batches() const
{
    return wanted_ > 0 && hold_back_.applies_at(leader().claimed()) && !leader().run.gate.engaged() &&
           leader().may_fire();
}

std::optional<std::uint64_t> RegionPlanner::next_batch_size(Waits &waits) const
{
    if (!makes_batches())
        return std::nullopt;
    const BlockKernel &head = leader();
    const InputPort &input = head.inputs[0];
    const auto [pop, peek] = head.pops[0];
    std::uint64_t firings = head.firings_in_inputs();
    for (std::size_t i = 0; i < head.outputs.size(); ++i)
        firings = std::min(firings, room_in(i, must_be_stored(i)) / head.pushes[i]);
    if (firings == 0)
        return std::nullopt;
    // A boundary would have to wait for the members' own batches, and one of those may stop at the gate.
    if (chain_batches_ > 0) {
        waits.push_back({Wait::Kind::fusion, input.queue});
        return 0;
    }
    // Finished batches wait behind the oldest unfinished one, each holding memory, so their number is capped.
    constexpr std::uint64_t spare_batches = 16;
    if (begun_ - committed_.load() >= 2 * (head.unit->pool.size + slots_) + spare_batches)
        return 0;

    const bool has_ended = input.queue->end.load() != never;
    const std::uint64_t least = least_region_batch(wanted_, pop, !in_flight_.empty());
    const std::uint64_t supplied = firings * pop;
    if (supplied < least && !has_ended) {
        if (const Wait more = input.wait_for(least - pop + peek); !more.is_over()) {
            waits.push_back(more);
            return 0;
        }
    }
    std::uint64_t items = region_batch(wanted_, supplied, has_ended, head.unit->pool.size + head.offloaded);
    for (const std::size_t exit : exits_) {
        const OutputPort &port = *group_.streams[exit].port;
        const std::uint64_t needed =
            std::min(times(std::min(least, supplied), flows_[exit].items) + 1, port.least_capacity());
        const std::uint64_t room = port.room();
        if (room < needed) {
            port.wait_for(needed, waits);
            waits.push_back({Wait::Kind::fusion, port.ring.queues[0]});
            return 0;
        }
        items = std::min(items, times(room, 1 / flows_[exit].items));
    }
    return std::max<std::uint64_t>(items, pop);
}

Batch *RegionPlanner::resumable() const
{
    Batch *oldest = in_flight_.front();
    return oldest && oldest->awaits_boundary ? oldest : nullptr;
}

bool RegionPlanner::is_turn_of(const Batch &batch) const
{
    return committed_.load() == batch.number;
}

Task *RegionPlanner::claim(Worker &worker)
{
    if (Batch *batch = resumable()) {
        batch->awaits_boundary = false;
        return batch;
    }
    // A member that has ended gets its finish hook first, since batches might never leave a gap for it.
    for (const FusedGroup::Member &member : group_.members)
        if (member.kernel->is_firing() && !member.kernel->may_fire())
            if (Task *task = member.kernel->claim(worker))
                return task;
    const std::optional<std::uint64_t> items = next_batch_size(worker.waits);
    worker.waits.clear();
    constexpr std::uint64_t calls_to_know_a_cost = 10;
    if (!items && leader().run.started() &&
        chain_batches_ended_ < calls_to_know_a_cost * group_.members.size())
        return claim_from_laggard(worker);
    return items > 0 ? &reserve(*items, &worker) : nullptr;
}

// At first the member that is furthest behind fires. So all costs are known before any queue inside has
// filled, which only long boundaries could empty again.
Task *RegionPlanner::claim_from_laggard(Worker &worker) const
{
    std::vector<std::pair<double, std::size_t>> progress;
    progress.reserve(group_.members.size());
    for (std::size_t i = 0; i < group_.members.size(); ++i)
        progress.emplace_back(
            static_cast<double>(group_.members[i].kernel->claimed()) / shape_.members[i].firings, i);
    std::ranges::sort(progress);
    for (const auto &[items, member] : progress)
        if (Task *task = group_.members[member].kernel->claim(worker))
            return task;
    return nullptr;
}

// Each member gets all the firings that it can make once the entry has moved on by `items`.
Batch &RegionPlanner::reserve(std::uint64_t items, const Worker *worker)
{
    std::uint64_t entry_end = 0;
    for (const InputPort &input : leader().inputs)
        entry_end = std::max(entry_end, input.reserved() + input.overlap + items);
    entry_end = std::min(entry_end, leader().inputs[0].queue->ring->written.load());

    Batch &batch = Batch::begin(group_, 0, group_.members.size(), true);
    std::vector<bool> is_stored;
    for (std::size_t index = 0; index < group_.members.size(); ++index) {
        const FusedGroup::Member &member = group_.members[index];
        const BlockKernel &kernel = *member.kernel;
        // A member that has fallen behind catches up bit by bit, since all those firings are boundary.
        const std::uint64_t most =
            times(items + static_cast<std::uint64_t>(shape_.reach) + 1, 2 * shape_.members[index].firings) +
            1;
        // The leader is not asked again, since a batch must have at least one firing.
        std::uint64_t firings = index == 0 || kernel.may_fire() ? std::min(most, kernel.firings_left()) : 0;
        for (std::size_t i = 0; i < kernel.inputs.size(); ++i) {
            const std::size_t source = member.sources[i];
            const std::uint64_t end =
                source == FusedGroup::outside ? entry_end : group_.streams[source].port->reserved();
            firings = std::min(firings,
                               kernel.pops[i].firings_in(end - std::min(end, kernel.inputs[i].reserved())));
        }
        is_stored.clear();
        for (std::size_t i = 0, stream = member.first_stream; i < kernel.outputs.size(); ++i, ++stream) {
            // If a probe has just begun to want items and the leader's ring is full, the ring is bypassed
            // once more, since the leader must fire.
            is_stored.push_back(must_be_stored(stream) &&
                                (index > 0 || room_in(stream, true) >= kernel.pushes[i]));
            firings = std::min(firings, room_in(stream, is_stored.back()) / kernel.pushes[i]);
        }
        assert(index > 0 || firings > 0);
        batch.reservation.add_stage(
            firings, [&](std::size_t output) -> bool { return is_stored[output]; }, worker);
    }
    batch.seal();
    return batch;
}

void RegionPlanner::batch_begins(Batch &batch)
{
    if (!batch.reservation.is_region) {
        ++chain_batches_;
        return;
    }
    batch.number = begun_++;
    in_flight_.push_back(batch);
    constexpr std::uint64_t forgiven_after = 16;
    if (begun_ % forgiven_after == 0)
        hold_back_.shorten_next_release();
}

void RegionPlanner::batch_ends(Batch &batch, bool is_void, WakeList &wakes)
{
    if (batch.reservation.is_region) {
        assert(in_flight_.front() == &batch);
        in_flight_.remove(batch);
        is_broken_ = is_void;
        committed_.store(batch.number + 1);
    } else {
        --chain_batches_;
        ++chain_batches_ended_;
    }
    if (batch.reservation.first_member == 0)
        update_cost_estimate(wakes);
}

void RegionPlanner::update_cost_estimate(WakeList &wakes)
{
    const Tuning &tuning = leader().run.settings.tuning;
    nanos_ = 0;
    std::uint64_t trusted = never;
    for (std::size_t i = 0; i < group_.members.size(); ++i) {
        const BlockKernel &kernel = *group_.members[i].kernel;
        if (kernel.has_ended())
            continue;
        // The members fire on their own until all have passed their padding, which a batch does not hold.
        if (std::ranges::any_of(kernel.inputs, &InputPort::is_before_start))
            trusted = 0;
        nanos_ += shape_.members[i].firings * kernel.usual_cost();
        trusted = std::min(trusted, times(kernel.cost.most_trusted(), 1 / shape_.members[i].firings) + 1);
    }
    wanted_ = std::min({shape_.batch_items(nanos_, tuning), trusted, leader().most_while_shuffling()});
    if (wanted_ > fitted_items_)
        fit_queues(wakes);
    if (leader().run.pacing.has_clock) // Its limits rise and fall.
        measure_queues();
    wanted_ = std::min(wanted_, fitting_items_);
}

// The queues at the border must hold all batches in flight, and as many again that are ready or done.
void RegionPlanner::fit_queues(WakeList &wakes)
{
    fitted_items_ = std::max(fitted_items_, wanted_ + wanted_ / 4);
    const std::uint64_t workers = leader().unit->pool.size, batches = slots_ + workers;
    const std::uint64_t spanned = fitted_items_ + static_cast<std::uint64_t>(shape_.reach);
    leader().inputs[0].mention_request(spanned * batches / workers, wakes);
    for (std::size_t i = 0; i < flows_.size(); ++i)
        group_.streams[i].port->fit_requests(times(spanned, flows_[i].items) + 1,
                                             flows_[i].leaves ? 2 * batches : 1);
    measure_queues();
}

void RegionPlanner::measure_queues()
{
    const std::uint64_t spanned = fitted_items_ + static_cast<std::uint64_t>(shape_.reach);
    fitting_items_ = never;
    for (std::size_t i = 0; i < flows_.size(); ++i) {
        const std::uint64_t held = times(group_.streams[i].port->least_capacity(), 1 / flows_[i].items);
        fitting_items_ = std::min(fitting_items_, held < spanned ? held / 2 : never);
    }
}

// A region with nothing in flight waits only because an exit is full.
bool RegionPlanner::stop_holding_back(bool all_workers_rest)
{
    Waits ignored;
    return in_flight_.empty() && chain_batches_ == 0 && next_batch_size(ignored) == 0 &&
           hold_back_.release(leader().claimed(), wanted_, all_workers_rest);
}

bool RegionPlanner::is_worth_offloading() const
{
    return makes_batches() && nanos_ >= leader().run.settings.tuning.offload_above * shape_.border_bytes;
}

Batch *RegionPlanner::reserve_for_offloading(std::uint64_t slots, WakeList &wakes)
{
    if (slots > slots_) {
        slots_ = slots;
        fit_queues(wakes);
    }
    Waits ignored;
    const std::uint64_t items = next_batch_size(ignored).value_or(0);
    const bool is_long = items > 0 && items >= wanted_ / 2 &&
                         is_worth_a_trip(nanos_ * static_cast<double>(items), leader().run.settings.tuning);
    return is_long ? &reserve(items, nullptr) : nullptr;
}

} // namespace danbi::runtime
