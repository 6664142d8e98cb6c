#include "execution/chain_planner.h"

#include "execution/block_kernel.h"
#include "execution/wake_list.h"
#include "execution/worker_pool.h"

#include <numeric>

namespace danbi::runtime {

namespace {

std::uint64_t unread_by_next(const BlockKernel &kernel)
{
    return kernel.outputs[0].reserved() - kernel.next_in_chain->inputs[0].reserved();
}

// A probe must see the items in the ring, so a queue that has one is not bypassed.
bool can_reach_next(const BlockKernel &kernel)
{
    return kernel.next_in_chain && !kernel.outputs[0].is_tapped() && kernel.next_in_chain->wants_to_fire();
}

bool is_worth_fusing_with_next(const BlockKernel &kernel)
{
    const auto is_cheap = [](const BlockKernel &each) {
        return is_cheap_enough_to_fuse(each.cost, each.widest_firing, each.run.settings.tuning);
    };
    return can_reach_next(kernel) && is_cheap(kernel) && is_cheap(*kernel.next_in_chain);
}

bool can_offload_with_next(const BlockKernel &kernel)
{
    return can_reach_next(kernel) && kernel.next_in_chain->offloads;
}

bool holds_back(const BlockKernel &kernel)
{
    return kernel.offloaded == 0 && is_worth_fusing_with_next(kernel) &&
           kernel.hold_back.applies_at(kernel.outputs[0].reserved());
}

// Returns whether the kernel's outputs can hold so many firings, once those that may be widened are.
bool fit_outputs(BlockKernel &kernel, std::uint64_t firings)
{
    for (std::size_t i = 0; i < kernel.outputs.size(); ++i) {
        kernel.outputs[i].fit_requests(firings * kernel.pushes[i], 2 * kernel.unit->pool.size);
        if (kernel.outputs[i].least_capacity() < firings * kernel.pushes[i])
            return false;
    }
    return true;
}

// Grows a plan down the chain. Until scale() it holds the smallest whole batch, of which `repeats` will be
// taken, and no more than `most_repeats` can be.
struct ChainWalk {
    bool extend(std::uint64_t wanted_of_next)
    {
        if (unread_by_next(*last) != 0)
            return false;
        const std::uint64_t pushed = firings_of_last() * last->pushes[0],
                            pop = last->next_in_chain->pops[0].pop;
        const std::uint64_t common = pushed == pop ? pop : std::gcd(pushed, pop);
        const std::uint64_t factor = divided(pop, common), firings = divided(pushed, common);
        const std::uint64_t fitting = divided(last->outputs[0].least_capacity(), pop);
        const std::uint64_t most_fused =
            std::min(divided(most_repeats, factor),
                     divided(std::min(last->next_in_chain->firings_left(), fitting), firings));
        std::uint64_t fused_repeats =
            std::min({most_fused, divided(repeats, factor), divided(wanted_of_next, firings)});
        // One firing of a frame is taken whole, even if that is a longer batch than its neighbours would
        // want.
        const bool is_one_firing = firings == 1 || (factor == 1 && has_single_firing);
        if (fused_repeats == 0 && most_fused > 0 && is_one_firing &&
            fit_outputs(*last->next_in_chain, firings))
            fused_repeats = 1;
        if (fused_repeats == 0)
            return false;
        if (factor > 1)
            scale(factor);
        plan.firings[plan.length++] = firings;
        repeats = fused_repeats;
        most_repeats = most_fused;
        has_single_firing = is_one_firing;
        last = last->next_in_chain;
        return true;
    }

    void scale(std::uint64_t factor) const
    {
        for (std::uint64_t &firings : std::span(plan.firings).first(plan.length))
            firings *= factor;
    }

    std::uint64_t firings_of_last() const { return plan.firings[plan.length - 1]; }
    std::uint64_t repeats_with_room() const { return last->firings_with_room(nullptr) / firings_of_last(); }

    ChainPlan &plan;
    BlockKernel *last;
    std::uint64_t repeats;
    std::uint64_t most_repeats = repeats;
    bool has_single_firing = true; // Some kernel fires just once in the smallest batch.
};

// Batches pile up behind a slower kernel, or a worker that has lost its core. Each holds scratch memory, so
// their number is capped.
bool has_too_many_parked(const BlockKernel &kernel)
{
    constexpr std::uint64_t most_parked = 32;
    const std::size_t workers = kernel.unit->pool.size, local = kernel.in_flight() - kernel.offloaded;
    if (local <= workers)
        return false;
    const std::uint64_t fitting =
        kernel.run.settings.tuning.batch_bytes * workers / (kernel.batch_firings() * kernel.widest_firing);
    return local > workers + std::clamp<std::uint64_t>(fitting, workers, std::max(most_parked, workers));
}

std::uint64_t unfused_size(const BlockKernel &kernel, std::uint64_t firings)
{
    const std::uint64_t workers = kernel.spec.parallel ? kernel.unit->pool.size : 1;
    // The short queues of a graph with a clock are not shared out in calls that cost more than their work.
    const std::uint64_t least =
        kernel.run.pacing.has_clock ? std::min(firings, kernel.cost.firings_in(Unit::brief)) : 0;
    for (std::size_t i = 0; i < kernel.inputs.size(); ++i)
        firings = std::min(firings,
                           queue_share(kernel.inputs[i].queue->capacity.load(), kernel.pops[i].pop, workers));
    for (std::size_t i = 0; i < kernel.outputs.size(); ++i)
        firings =
            std::min(firings, queue_share(kernel.outputs[i].least_capacity(), kernel.pushes[i], workers));
    firings = std::max(firings, least);

    // The batch ends where the next kernel can take everything, so that the batch after it may be fused.
    if (const BlockKernel *next = kernel.next_in_chain) {
        const std::uint64_t grain = next->pops[0].pop / std::gcd(kernel.pushes[0], next->pops[0].pop);
        const std::uint64_t padding = divided(next->inputs[0].pad_before, kernel.pushes[0]);
        if (const std::uint64_t excess = (kernel.claimed() + padding + firings) % grain; excess < firings)
            firings -= excess;
    }
    return firings;
}

} // namespace

bool plan_chain(BlockKernel &first, ChainPlan &plan, Waits &waits)
{
    if (first.awaits_own_turn(waits) || has_too_many_parked(first))
        return false;
    const std::uint64_t supplied = first.firings_supplied(waits);
    if (supplied == 0)
        return false;
    if (first.run.gate.engaged()) {
        plan.is_gated = true;
        return first.firings_with_room(&waits) > 0;
    }
    const std::uint64_t possible = std::min({supplied, first.firings_left(), plan.allotment});
    const std::uint64_t wanted = std::min(possible, first.firings_wanted());
    ChainWalk walk{plan, &first, wanted, possible};
    while (is_worth_fusing_with_next(*walk.last) && walk.extend(walk.last->next_in_chain->firings_wanted())) {
    }
    BlockKernel &last = *walk.last;
    for (OutputPort &output : last.outputs)
        output.fit_requests(1, 2 * first.unit->pool.size);

    // There are three outcomes. The batch is fused if its last stage has room and is not jammed. Otherwise
    // `first` waits if it holds back, and else fires alone.
    //
    // Fusing needs an empty queue, and writing more into this one would keep it from ever being empty.
    // Padding can be read only once the stream has an item.
    const bool is_jammed =
        holds_back(last) && last.claimed() > 0 && unread_by_next(last) >= last.next_in_chain->pops[0].pop;
    if (const std::uint64_t repeats =
            &last == &first || is_jammed ? 0 : std::min(walk.repeats, walk.repeats_with_room())) {
        walk.scale(repeats);
        return true;
    }
    const auto earlier_waits = std::ssize(waits);
    const bool holds = &last == &first ? is_jammed : holds_back(first);
    if (holds) {
        waits.push_back({Wait::Kind::fusion, first.outputs[0].ring.queues[0]});
    } else if (const std::uint64_t room = first.firings_with_room(&waits); room > 0) {
        plan.length = 1;
        plan.firings[0] = unfused_size(first, std::min(wanted, room));
        return plan.firings[0] > 0;
    }
    if (is_jammed || &last == &first)
        return false;

    // The kernel is woken when the end of the chain has more room. Room that has come meanwhile would ring no
    // alarm, so it looks once more.
    first.run.jitter();
    const std::size_t own_waits = waits.size();
    for (OutputPort &output : last.outputs)
        output.wait_for(output.room() + 1, waits);
    // Unless it holds back, batches in flight fill its own queue. It goes on after them, so it is not stuck.
    for (std::size_t i = own_waits; !holds && i < waits.size(); ++i)
        waits[i].kind = Wait::Kind::turn;
    if (walk.repeats_with_room() == 0)
        return false;
    waits.erase(waits.begin() + earlier_waits, waits.end());
    plan = ChainPlan(plan.allotment);
    return plan_chain(first, plan, waits);
}

// A kernel's first calls are slow for reasons of their own, so its cost counts only after it has worked a
// while.
bool is_chain_worth_offloading(const BlockKernel &first)
{
    const Tuning &tuning = first.run.settings.tuning;
    const Nanos evidence = 2 * tuning.offload_slice;
    const bool is_in_long_first_call =
        first.cost.total() == 0 && first.in_flight() > 0 && first.run.elapsed_at(now()) >= evidence;
    if ((first.cost.total() < evidence && !is_in_long_first_call) || first.has_ended())
        return false;
    double nanos_per_byte = 0;
    for (const BlockKernel *kernel = &first; kernel;
         kernel = can_offload_with_next(*kernel) ? kernel->next_in_chain : nullptr)
        nanos_per_byte += kernel->usual_cost() / static_cast<double>(kernel->widest_firing);
    return nanos_per_byte >= tuning.offload_above;
}

bool plan_offloaded_chain(BlockKernel &first, std::uint64_t slots, ChainPlan &plan, WakeList &wakes)
{
    Waits ignored;
    ChainWalk walk{plan, &first,
                   first.may_fire() && !first.run.gate.engaged() ? first.firings_supplied(ignored) : 0};
    if (walk.repeats == 0)
        return false;
    while (can_offload_with_next(*walk.last) && walk.extend(walk.last->next_in_chain->firings_left())) {
    }

    double nanos = 0;
    std::uint64_t bytes = 0;
    BlockKernel *kernel = &first;
    for (std::size_t i = 0; i < plan.length; ++i, kernel = kernel->next_in_chain)
        nanos += kernel->usual_cost() * static_cast<double>(plan.firings[i]);
    for (std::size_t i = 0; i < first.inputs.size(); ++i)
        bytes += plan.firings[0] * first.pops[i].pop * first.inputs[i].item_size;
    for (std::size_t i = 0; i < walk.last->outputs.size(); ++i)
        bytes += walk.firings_of_last() * walk.last->pushes[i] * walk.last->outputs[i].item_size;
    const Tuning &tuning = first.run.settings.tuning;
    constexpr std::uint64_t most_bytes = 256 << 20;
    if (bytes > most_bytes || nanos < tuning.offload_above * static_cast<double>(bytes))
        return false;

    const auto in_slice =
        static_cast<std::uint64_t>(std::min(static_cast<double>(tuning.offload_slice) / nanos, 1e15));
    const std::uint64_t in_transfer = tuning.transfer_bytes / (plan.firings[0] * first.widest_firing);
    const std::uint64_t wanted = std::max<std::uint64_t>(std::min(in_slice, in_transfer), 1);

    // The queues must hold every batch that is offloaded, and those that the local workers make meanwhile.
    const std::uint64_t batches = slots + first.unit->pool.size;
    std::uint64_t repeats = std::min(walk.repeats, wanted);
    const auto fit = [&](std::uint64_t capacity, std::uint64_t items_per_repeat) {
        repeats = std::min(repeats, std::max<std::uint64_t>(capacity / items_per_repeat / batches, 1));
    };
    for (std::size_t i = 0; i < first.inputs.size(); ++i) {
        const std::uint64_t items = plan.firings[0] * first.pops[i].pop;
        first.inputs[i].mention_request(wanted * items * batches, wakes);
        fit(first.inputs[i].queue->capacity.load(), items);
    }
    kernel = &first;
    for (std::size_t stage = 0; stage < plan.length; ++stage, kernel = kernel->next_in_chain) {
        for (std::size_t i = 0; i < kernel->outputs.size(); ++i) {
            const std::uint64_t items = plan.firings[stage] * kernel->pushes[i];
            kernel->outputs[i].fit_requests(wanted * items, 2 * batches);
            fit(kernel->outputs[i].least_capacity(), items);
        }
    }
    repeats = std::min(repeats, walk.repeats_with_room());
    walk.scale(repeats);
    return repeats > 0 && is_worth_a_trip(nanos * static_cast<double>(repeats), tuning);
}

} // namespace danbi::runtime
