#include "kernels/block_kernel.h"

#include "regions/region.h"
#include "scheduling/crew.h"
#include "scheduling/worker.h"
#include "stepping/halt.h"

#include <algorithm>

namespace danbi::runtime {

BlockKernel::BlockKernel(Run &run, KernelDescription &description)
    : Kernel(run, description),
      pops_(inputs.size()),
      pushes_(outputs.size()),
      limit_(spec.limited ? spec.firings : never)
{
    const auto note = [this](const Port &port, std::size_t step, std::size_t window) {
        if (step == 0 || window < step || window > (std::uint64_t{1} << 48) / port.item_size)
            throw Error(exit_invalid, name, ".", port.name, " cannot move ", step, " of ", window,
                        " items a firing: a rate is at least 1, at most its peek, and must fit in memory");
        widest_firing_ = std::max<std::uint64_t>(widest_firing_, step * port.item_size);
    };
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        pops_[i] = input_rate(description, i);
        note(inputs[i], pops_[i].pop, pops_[i].peek);
        inputs[i].overlap = pops_[i].peek - pops_[i].pop;
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        pushes_[i] = output_rate(description, i);
        note(outputs[i], pushes_[i], pushes_[i]);
    }
}

void BlockKernel::prepare()
{
    idle_contexts_.push_back(&contexts_.emplace_back(*this));
    limit_firings(limit_);

    unit->add_shared(&idle_contexts_, &in_flight_ + 1);
    cost.list_shared(*unit);
    for (const InputPort &input : inputs) {
        input.list_shared(*unit);
        unit->add_shared(&input.queue->read, &input.queue->read + 1);
    }
    for (const OutputPort &output : outputs) {
        output.list_shared(*unit);
        unit->add_shared(&output.ring.written, &output.ring.written + 1);
    }
}

void BlockKernel::limit_firings(std::uint64_t count)
{
    limit_ = std::min(limit_, count);
    for (std::size_t i = 0; is_source() && i < outputs.size(); ++i)
        if (limit_ < never / pushes_[i])
            outputs[i].expected_items.store(limit_ * pushes_[i]);
}

std::uint64_t BlockKernel::items_per_firing(const Port &port) const
{
    for (std::size_t i = 0; i < inputs.size(); ++i)
        if (&inputs[i] == &port)
            return pops_[i].peek;
    for (std::size_t i = 0; i < outputs.size(); ++i)
        if (&outputs[i] == &port)
            return pushes_[i];
    return 1;
}

bool BlockKernel::has_unread_firing(const InputPort &input) const
{
    return input.supply().items >= items_per_firing(input);
}

void BlockKernel::form_chain(std::span<BlockKernel *const> kernels)
{
    for (std::size_t i = 0; i < kernels.size(); ++i) {
        kernels[i]->next_ = i + 1 < kernels.size() ? kernels[i + 1] : nullptr;
        kernels[i]->chain_end_ = kernels.back();
        kernels[i]->chain_length_ = kernels.size();
    }
}

bool BlockKernel::can_run(Waits &waits)
{
    Plan plan;
    return (is_head_ && region_->resumable()) || resumable(waits) || next_job(plan, waits) != Job::none;
}

Task *BlockKernel::claim(Worker &worker)
{
    if (Batch *batch = resumable(worker.waits)) {
        std::erase(parked_, batch);
        std::erase(halted_, batch);
        return batch;
    }
    Plan plan(worker.allotment());
    const Job job = next_job(plan, worker.waits);
    if (job == Job::none || plan.is_regions || (job == Job::fire && run.gate.stops_before(*this, claimed_)))
        return nullptr;
    if (job == Job::fire) {
        run.gate.note({Deed::Kind::reserve, this, nullptr, claimed_});
        return &Batch::reserve(*this, std::span(plan.firings).first(plan.length), plan.gated, &worker);
    }

    chose_to_end_ = job == Job::finish && has_stopped_itself();
    begin_hook();
    ++in_flight_;
    hook_task_.hook = job;
    return &hook_task_;
}

Batch *BlockKernel::resumable(Waits &waits)
{
    if (!halted_.empty() && !run.gate.holds_task(*this, waits))
        return *std::ranges::min_element(halted_, {}, &Batch::first_firing);
    if (parked_.empty())
        return nullptr;
    Batch *oldest = std::ranges::min(parked_, {}, &Batch::awaited_firing);
    const Wait turn{Wait::Kind::turn, nullptr, 0, &fired_, &turn_alarm_, oldest->awaited_firing()};
    if (turn.is_over())
        return oldest;
    waits.push_back(turn);
    return nullptr;
}

Job BlockKernel::next_job(Plan &plan, Waits &waits)
{
    const Job job = due_job(has_stopped_itself() || has_run_out(), in_flight_ == 0);
    if (job == Job::none || job == Job::init)
        return job;
    if (const auto items = job == Job::fire && is_head_ ? region_->judge(waits) : std::nullopt) {
        plan.is_regions = true;
        return *items > 0 ? job : Job::none;
    }
    if (job == Job::fire && !make_plan(plan, waits))
        return Job::none;
    // The gate comes last, so that a paused kernel still says what else it lacks.
    return run.gate.holds_task(*this, waits) ? Job::none : job;
}

void BlockKernel::list_firings(std::vector<FiringState> &firings)
{
    std::ranges::sort(halted_, {}, &Batch::first_firing);
    for (const Batch *batch : halted_)
        firings.push_back(
            {.kernel = this, .number = batch->first_firing(), .wants = "step", .windows = batch->windows()});
    firings.insert(firings.end(), in_flight_ - halted_.size(), {.kernel = this});
}

bool BlockKernel::has_run_out() const
{
    for (std::size_t i = 0; i < inputs.size(); ++i)
        if (inputs[i].queue->end.load() != never && inputs[i].supply().items < pops_[i].peek)
            return true;
    return false;
}

void BlockKernel::tick()
{
    if (region_ && &region_->leader() == this)
        region_->tick();
    next_stands_still_ = next_ && std::exchange(next_claimed_at_tick_, next_->claimed_) == next_->claimed_ &&
                         !next_->is_busy();
}

bool BlockKernel::stop_holding_back(bool all_workers_rest)
{
    if (Waits unheeded; is_head_ && region_->judge(unheeded))
        return region_->stop_holding_back(all_workers_rest);
    if (!all_workers_rest && !std::exchange(next_stands_still_, false))
        return false;
    // For longer each time: a graph that needs the room in this queue soon keeps it.
    constexpr std::uint64_t for_ever = 20;
    const std::uint64_t capacity = outputs[0].least_capacity();
    holds_back_from_ = ++releases_ < for_ever ? outputs[0].reserved() + (capacity << releases_) : never;
    return true;
}

void BlockKernel::fetch_reservations(std::size_t stages) const
{
    for (const BlockKernel *kernel = this; stages-- > 0 && unit->crew.size > 1; kernel = kernel->next_) {
        for (const InputPort &input : kernel->inputs)
            input.fetch_reservations();
        for (const OutputPort &output : kernel->outputs)
            output.fetch_reservations();
    }
}

BlockContext &BlockKernel::begin_call(const Worker *worker)
{
    ++in_flight_;
    if (!spec.parallel)
        return contexts_.front();
    if (idle_contexts_.empty())
        idle_contexts_.push_back(&contexts_.emplace_back(*this));
    return *take_idle(idle_contexts_, worker);
}

void BlockKernel::end_call(BlockContext &context, Nanos duration, std::uint64_t firings)
{
    if (firings > 0) {
        cost.record(duration, firings);
        size_batches();
    }
    if (spec.parallel)
        idle_contexts_.push_back(&context);
    --in_flight_;
}

void BlockKernel::HookTask::run(Worker &worker)
{
    BlockContext &context = kernel_.contexts_.front();
    context.job = hook;
    worker.enter(kernel_);
    if (kernel_.runs_hook(hook)) {
        context.check(context.call_hook(hook));
        succeeded_ = !kernel_.has_failed();
    }
    if (hook == Job::finish)
        for (BlockContext &each : kernel_.contexts_)
            each.release_scratch();
    worker.leave();
}

Kernel &BlockKernel::HookTask::retire(Worker &worker)
{
    --kernel_.in_flight_;
    kernel_.end_hook(succeeded_, worker.pokes);
    return kernel_;
}

} // namespace danbi::runtime
