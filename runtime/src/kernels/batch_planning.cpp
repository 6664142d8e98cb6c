// Chooses a block kernel's next batch: how many firings, and through how many kernels.
#include "kernels/block_kernel.h"
#include "scheduling/crew.h"

#include <algorithm>
#include <numeric>

namespace danbi::runtime {

namespace {

// Requests that fit a queue side by side: for each worker one in hand and one ready.
std::uint64_t windows_for(const Kernel &kernel)
{
    return 2 * (kernel.spec.parallel ? kernel.unit->crew.size : 1);
}

} // namespace

bool BlockKernel::make_plan(Plan &plan, Waits &waits)
{
    if (!spec.parallel && fired_.load() != claimed_) {
        waits.push_back({Wait::Kind::turn, nullptr, 0, &fired_, &turn_alarm_, claimed_});
        return false;
    }
    if (has_too_many_parked())
        return false;
    const std::uint64_t supplied = firings_supplied(waits);
    if (supplied == 0)
        return false;
    if (run.gate.engaged()) {
        plan.gated = true;
        return firings_with_room(&waits) > 0;
    }
    const std::uint64_t wanted = std::min({supplied, firings_wanted(), plan.allotment});

    // The plan first holds the smallest whole batch, of which `units` are then taken.
    std::uint64_t units = wanted;
    BlockKernel *last = this;
    while (last->is_worth_fusing() && extend(plan, units, last, last->next_->firings_wanted())) {
    }
    for (OutputPort &output : last->outputs)
        output.fit_requests(1, 2 * unit->crew.size);

    // Writing into the queue now would keep it from ever being empty, which fusing needs.
    const bool jammed = last->holds_back() && last->unread_by_next() >= last->next_->pops_[0].pop;
    const std::uint64_t firings_of_last = plan.firings[plan.length - 1];
    if (last != this) {
        units = jammed ? 0 : std::min(units, last->firings_with_room(nullptr) / firings_of_last);
        for (std::uint64_t &firings : std::span(plan.firings).first(plan.length))
            firings *= units;
        if (units > 0)
            return true;
    }
    if (last == this ? jammed : holds_back()) {
        const auto earlier_waits = std::ssize(waits);
        waits.push_back({Wait::Kind::fusion, outputs[0].ring.queues[0]});
        if (jammed)
            return false;
        run.jitter();
        // To be told when the end of the chain has more room. What has come meanwhile would ring no alarm.
        for (OutputPort &output : last->outputs)
            output.wait_for(output.room() + 1, waits);
        if (last->firings_with_room(nullptr) < firings_of_last)
            return false;
        waits.erase(waits.begin() + earlier_waits, waits.end());
        plan = Plan(plan.allotment);
        return make_plan(plan, waits);
    }
    plan.length = 1;
    plan.firings[0] = unfused_size(std::min(wanted, firings_with_room(&waits)));
    return plan.firings[0] > 0;
}

bool BlockKernel::extend(Plan &plan, std::uint64_t &units, BlockKernel *&last, std::uint64_t most_of_next)
{
    if (last->unread_by_next() != 0)
        return false;
    BlockKernel &next = *last->next_;
    const std::uint64_t pushed = plan.firings[plan.length - 1] * last->pushes_[0];
    const std::uint64_t pop = next.pops_[0].pop;
    const std::uint64_t common = pushed == pop ? pop : std::gcd(pushed, pop);
    const std::uint64_t scale = divided(pop, common), firings = divided(pushed, common);
    const std::uint64_t fitting = divided(last->outputs[0].least_capacity(), pop);
    const std::uint64_t fused_units =
        std::min(divided(units, scale), divided(std::min(most_of_next, fitting), firings));
    if (fused_units == 0)
        return false;

    for (std::size_t earlier = 0; scale > 1 && earlier < plan.length; ++earlier)
        plan.firings[earlier] *= scale;
    plan.firings[plan.length++] = firings;
    units = fused_units;
    last = &next;
    return true;
}

bool BlockKernel::is_worth_fusing() const
{
    if (!next_ || outputs[0].is_tapped() || next_->due_job(next_->has_stopped_itself(), false) != Job::fire)
        return false;
    const double threshold = run.settings.tuning.fuse_below;
    return takes_less_than(threshold) && next_->takes_less_than(threshold);
}

std::uint64_t BlockKernel::firings_in_inputs() const
{
    std::uint64_t firings = never;
    for (std::size_t i = 0; i < inputs.size(); ++i)
        firings = std::min(firings, pops_[i].firings_in(inputs[i].supply().items));
    return firings;
}

std::uint64_t BlockKernel::firings_supplied(Waits &waits) const
{
    std::uint64_t supplied = never;
    std::uint64_t ever = limit_ - claimed_;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const InputPort::Supply supply = inputs[i].supply();
        const std::uint64_t firings = pops_[i].firings_in(supply.items);
        if (firings == 0)
            waits.push_back(inputs[i].wait_for(pops_[i].peek));
        supplied = std::min(supplied, firings);
        if (supply.ended)
            ever = std::min(ever, firings);
    }
    // Near the end, leave the other workers their share.
    const std::uint64_t workers = spec.parallel ? unit->crew.size + away_ : 1;
    return ever == 0 ? 0 : std::min(supplied, divided(ever - 1, workers) + 1);
}

std::uint64_t BlockKernel::firings_with_room(Waits *waits) const
{
    std::uint64_t fitting = never;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        const std::uint64_t firings = divided(outputs[i].room(), pushes_[i]);
        if (firings == 0 && waits)
            outputs[i].wait_for(pushes_[i], *waits);
        fitting = std::min(fitting, firings);
    }
    return fitting;
}

void BlockKernel::size_batches()
{
    const Tuning &tuning = run.settings.tuning;
    // However long a chain is, its worker must come back to the scheduler soon.
    constexpr Nanos slices_of_a_chain = 8;
    const auto length = static_cast<Nanos>(chain_length_);
    const Nanos slice = tuning.slice * slices_of_a_chain / std::max(length, slices_of_a_chain);
    // Light kernels in a chain work in place, so their batch needs the cache only once.
    const bool is_tiled = length > 1 && takes_less_than(tuning.tile_below);
    const std::uint64_t bytes = is_tiled ? tuning.batch_bytes * 3 / 2 : tuning.batch_bytes;
    const std::uint64_t cached = std::max<std::uint64_t>(divided(bytes, widest_firing_), 1);
    ideal_firings_ = std::min({cost.firings_in(slice), cached, tuning.shuffles ? claimed_ / 16 + 1 : never});
}

// Behind a slower kernel, or a worker that has lost its core. Each holds its items in memory of its own.
bool BlockKernel::has_too_many_parked() const
{
    constexpr std::uint64_t most_parked = 32;
    const std::size_t workers = unit->crew.size;
    const std::size_t here = in_flight_ - away_;
    if (here <= workers)
        return false;
    const std::uint64_t fitting =
        run.settings.tuning.batch_bytes * workers / (ideal_firings_ * widest_firing_);
    return here > workers + std::clamp<std::uint64_t>(fitting, workers, std::max(most_parked, workers));
}

std::uint64_t BlockKernel::unfused_size(std::uint64_t firings) const
{
    const auto share_of = [this](std::uint64_t capacity, std::uint64_t rate) {
        return std::max<std::uint64_t>(divided(divided(capacity, rate), windows_for(*this)), 1);
    };
    for (std::size_t i = 0; i < inputs.size(); ++i)
        firings = std::min(firings, share_of(inputs[i].queue->capacity.load(), pops_[i].pop));
    for (std::size_t i = 0; i < outputs.size(); ++i)
        firings = std::min(firings, share_of(outputs[i].least_capacity(), pushes_[i]));

    // End where the next kernel can take everything, so that the batch after this one may fuse.
    if (next_) {
        const std::uint64_t grain = next_->pops_[0].pop / std::gcd(pushes_[0], next_->pops_[0].pop);
        const std::uint64_t excess = (claimed_ + firings) % grain;
        if (excess < firings)
            firings -= excess;
    }
    return firings;
}

} // namespace danbi::runtime
