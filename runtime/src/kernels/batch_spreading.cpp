// Batches of heavy parallel kernels that another rank runs. They are reserved and committed here like any
// other, so their order, the end of the stream and back-pressure need nothing further.
#include "kernels/block_kernel.h"
#include "regions/region.h"
#include "scheduling/crew.h"
#include "scheduling/pokes.h"

#include <algorithm>

namespace danbi::runtime {

bool BlockKernel::can_spread_with_next() const
{
    return next_ && next_->spreads && !outputs[0].is_tapped() &&
           next_->due_job(next_->has_stopped_itself(), false) == Job::fire;
}

// One call that has lost its core must not make a kernel look heavy.
double BlockKernel::usual_cost() const
{
    const double mean =
        static_cast<double>(cost.total()) / static_cast<double>(std::max<std::uint64_t>(claimed_, 1));
    return cost.total() == 0 ? cost.per_firing() : std::min(cost.per_firing(), 1.5 * mean);
}

double BlockKernel::nanos_of(const Plan &plan) const
{
    double nanos = 0;
    const BlockKernel *kernel = this;
    for (std::size_t i = 0; i < plan.length; ++i, kernel = kernel->next_)
        nanos += kernel->usual_cost() * static_cast<double>(plan.firings[i]);
    return nanos;
}

bool BlockKernel::is_heavy(const Plan &plan, const BlockKernel &last) const
{
    std::uint64_t bytes = 0;
    for (std::size_t i = 0; i < inputs.size(); ++i)
        bytes += plan.firings[0] * pops_[i].pop * inputs[i].item_size;
    for (std::size_t i = 0; i < last.outputs.size(); ++i)
        bytes += plan.firings[plan.length - 1] * last.pushes_[i] * last.outputs[i].item_size;
    constexpr std::uint64_t most_bytes = 256 << 20;
    return bytes <= most_bytes &&
           nanos_of(plan) >= run.settings.tuning.spread_above * static_cast<double>(bytes);
}

// First calls are slow for reasons of their own, so it takes some time to know. One call that lasts is
// enough.
bool BlockKernel::is_worth_spreading() const
{
    if (region_ && region_->is_worth_spreading())
        return this == &region_->leader();
    const Nanos evidence = 2 * run.settings.tuning.spread_slice;
    const bool is_known = cost.total() >= evidence ||
                          (cost.total() == 0 && in_flight_ > 0 && run.elapsed_at(now()) >= evidence);
    if (!is_known || has_ended())
        return false;
    double nanos_per_byte = 0;
    for (const BlockKernel *kernel = this; kernel;
         kernel = kernel->can_spread_with_next() ? kernel->next_ : nullptr)
        nanos_per_byte += kernel->usual_cost() / static_cast<double>(kernel->widest_firing_);
    return nanos_per_byte >= run.settings.tuning.spread_above;
}

Outing *BlockKernel::outing(std::uint64_t places, Pokes &pokes)
{
    if (region_ && region_->is_worth_spreading())
        return region_->slab_for_other_rank(places, pokes);
    if (!may_fire() || run.gate.engaged())
        return nullptr;
    Waits unheeded;
    std::uint64_t units = firings_supplied(unheeded);
    if (units == 0)
        return nullptr;
    Plan plan;
    BlockKernel *last = this;
    while (last->can_spread_with_next() &&
           extend(plan, units, last, last->next_->limit_ - last->next_->claimed_)) {
    }
    if (!is_heavy(plan, *last))
        return nullptr;

    const Tuning &tuning = run.settings.tuning;
    const double in_slice = static_cast<double>(tuning.spread_slice) / nanos_of(plan);
    const std::uint64_t in_parcel = tuning.parcel_bytes / (plan.firings[0] * widest_firing_);
    const std::uint64_t wanted =
        std::max<std::uint64_t>(std::min(static_cast<std::uint64_t>(std::min(in_slice, 1e15)), in_parcel), 1);

    // The queues must hold every batch that is away, and those that the workers here make meanwhile.
    const std::uint64_t windows = 2 * (places + unit->crew.size);
    const auto fit = [&](std::uint64_t capacity, std::uint64_t items_per_unit) {
        units = std::min(units, std::max<std::uint64_t>(capacity / items_per_unit / (windows / 2), 1));
    };
    units = std::min(units, wanted);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const std::uint64_t items = plan.firings[0] * pops_[i].pop;
        inputs[i].mention_request(wanted * items * windows / 2, pokes);
        fit(inputs[i].queue->capacity.load(), items);
    }
    BlockKernel *kernel = this;
    for (std::size_t stage = 0; stage < plan.length; ++stage, kernel = kernel->next_) {
        for (std::size_t i = 0; i < kernel->outputs.size(); ++i) {
            const std::uint64_t items = plan.firings[stage] * kernel->pushes_[i];
            kernel->outputs[i].fit_requests(wanted * items, windows);
            fit(kernel->outputs[i].least_capacity(), items);
        }
    }
    units = std::min(units, last->firings_with_room(nullptr) / plan.firings[plan.length - 1]);
    if (units == 0)
        return nullptr;

    const std::span<std::uint64_t> firings = std::span(plan.firings).first(plan.length);
    for (std::uint64_t &of_stage : firings)
        of_stage *= units;
    Batch &batch = Batch::reserve(*this, firings, false, nullptr);
    batch.leave_home();
    pokes.add(*this); // what it waits for has changed
    return &batch;
}

void Batch::leave_home()
{
    script.clear();
    inputs.clear();
    outputs.clear();
    const auto lend = [this](const Window &window, const Port &port, Script::Side side, Areas &areas) {
        script.windows.push_back({side, static_cast<std::uint32_t>(areas.size())});
        areas.emplace_back(window.items, window.reservation.shown * port.item_size);
    };
    const Window *window = windows_.data();
    for (const InputPort &input : stages_.front().kernel->inputs)
        lend(*window++, input, Script::Side::input, inputs);
    for (const Stage &stage : stages_) {
        ++stage.kernel->away_;
        script.calls.push_back({stage.kernel->index, stage.first, stage.reserved});
        if (&stage == &stages_.back())
            break;
        script.windows.insert(script.windows.end(), 2, {Script::Side::scratch, 0, script.scratch_bytes});
        script.scratch_bytes += whole_lines(stage.reserved * window->firing_bytes);
        window += 2;
    }
    for (const OutputPort &output : stages_.back().kernel->outputs)
        lend(*window++, output, Script::Side::output, outputs);
}

void Batch::come_home(std::span<const StageCall> made, Pokes &pokes)
{
    for (std::size_t i = 0; i < stages_.size(); ++i) {
        Stage &stage = stages_[i];
        stage.made = made[i].firings;
        stage.duration = made[i].duration;
        commit(stage, pokes);
        --stage.kernel->away_;
    }
    pokes.add(*stages_.front().kernel);
    recycle(pokes);
}

} // namespace danbi::runtime
