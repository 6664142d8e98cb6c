#include "execution/block_kernel.h"

#include "execution/batch.h"
#include "execution/kernel_changes.h"
#include "execution/pause_state.h"
#include "execution/worker.h"
#include "execution/worker_pool.h"

#include <algorithm>
#include <numeric>

namespace danbi::runtime {

BlockKernel::BlockKernel(Run &run, KernelDescription &description)
    : Kernel(run, description),
      pops(inputs.size()),
      pushes(outputs.size()),
      limit_(spec.limited ? spec.firings : never)
{}

void BlockKernel::take_settlement()
{
    Kernel::take_settlement();
    limit_ = std::min(limit_, description.settlement.firings.value_or(never));
    const auto note = [this](const Port &port, std::size_t step, std::size_t window) {
        if (step == 0 || window < step || window > (std::uint64_t{1} << 48) / port.item_size)
            throw Error(exit_invalid, name, ".", port.name, " cannot move ", step, " of ", window,
                        " items a firing: a rate is at least 1, at most its peek, and must fit in memory");
        widest_firing = std::max<std::uint64_t>(widest_firing, step * port.item_size);
    };
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        pops[i] = input_rate(description, i);
        note(inputs[i], pops[i].pop, pops[i].peek);
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        pushes[i] = output_rate(description, i);
        note(outputs[i], pushes[i], pushes[i]);
    }
}

void BlockKernel::prepare()
{
    assert_locked();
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
    assert_locked();
    limit_ = std::min(limit_, count);
    for (std::size_t i = 0; is_source() && i < outputs.size(); ++i)
        if (limit_ < never / pushes[i])
            outputs[i].expected_items.store(limit_ * pushes[i]);
}

bool BlockKernel::has_unread_firing(const InputPort &input) const
{
    return input.supply().items >= run.shape.queues[input.queue->index].peek;
}

bool BlockKernel::can_run(Waits &waits)
{
    assert_locked();
    ChainPlan plan;
    bool is_left_to_region = false;
    return group->has_resumable_batch(*this) || resumable(waits) ||
           next_job(plan, is_left_to_region, waits) != Job::none;
}

Task *BlockKernel::claim(Worker &worker)
{
    assert_locked();
    if (Batch *batch = resumable(worker.waits)) {
        std::erase(parked_, batch);
        std::erase(at_gate_, batch);
        return batch;
    }
    ChainPlan plan(worker.allotment());
    bool is_left_to_region = false;
    const Job job = next_job(plan, is_left_to_region, worker.waits);
    if (job == Job::none || is_left_to_region || (job == Job::fire && run.gate.stops_before(*this, claimed_)))
        return nullptr;
    if (job == Job::fire) {
        run.gate.note({StepEvent::Kind::reserve, this, nullptr, claimed_});
        return &group->reserve(*this, plan, &worker);
    }

    if (job == Job::change) {
        ++in_flight_;
        return changes->begin({claimed_ * items_in_firing()}, claimed_);
    }
    chose_to_end_ = job == Job::finish && has_stopped_itself();
    return begin_hook();
}

Batch *BlockKernel::resumable(Waits &waits)
{
    if (!at_gate_.empty() && !run.gate.holds_task(*this, waits))
        return *std::ranges::min_element(at_gate_, {}, &Batch::first_firing);
    if (parked_.empty())
        return nullptr;
    Batch *oldest = std::ranges::min(parked_, {}, &Batch::awaited_firing);
    const Wait turn = wait_for_turn(oldest->awaited_firing());
    if (turn.is_over())
        return oldest;
    waits.push_back(turn);
    return nullptr;
}

Job BlockKernel::next_job(ChainPlan &plan, bool &is_left_to_region, Waits &waits)
{
    const Job job =
        due_job(is_lent_ || has_stopped_itself() || has_run_out(), in_flight_ == 0, must_change());
    if (job != Job::fire && job != Job::finish)
        return job;
    if (job == Job::fire) {
        const FusedGroup::Next next = group->plan(*this, plan, waits);
        is_left_to_region = next == FusedGroup::Next::region;
        if (next != FusedGroup::Next::chain)
            return is_left_to_region ? job : Job::none;
    }
    // The gate is asked last, so that a paused kernel still says what else it lacks.
    return run.gate.holds_task(*this, waits) ? Job::none : job;
}

void BlockKernel::list_firings(std::vector<FiringState> &firings)
{
    assert_locked();
    std::ranges::sort(at_gate_, {}, &Batch::first_firing);
    for (const Batch *batch : at_gate_)
        firings.push_back({.kernel = this,
                           .number = batch->first_firing(),
                           .wants = "step",
                           .windows = batch->open_windows()});
    firings.insert(firings.end(), is_in_hook() ? 1 : in_flight_ - at_gate_.size(), {.kernel = this});
}

void BlockKernel::tick()
{
    group->tick(*this);
    if (changes)
        changes->tick();
}

bool BlockKernel::stop_holding_back(bool all_workers_rest)
{
    return group->stop_holding_back(*this, all_workers_rest);
}

std::uint64_t BlockKernel::items_in_firing() const
{
    return !inputs.empty() ? pops[0].pop : !outputs.empty() ? pushes[0] : 1;
}

// A staged change waits for the start of a frame, so that all channels meet it at the same time.
void BlockKernel::expect_change()
{
    assert_locked();
    const auto steps_to = [](std::uint64_t end, std::uint64_t step) { return (end + step - 1) / step; };
    const PortCounts *scheduled = changes->next_position();
    change_at_ = scheduled ? steps_to(scheduled->front(), items_in_firing()) : never;
    if (!changes->has_staged())
        return;
    const Settlement &settled = description.settlement;
    const std::uint64_t channels = std::max<std::uint64_t>(!inputs.empty() ? settled.inputs[0].signal.channels
                                                           : !outputs.empty() ? settled.outputs[0].channels
                                                                              : 1,
                                                           1);
    const std::uint64_t grain = channels / std::gcd(channels, items_in_firing());
    change_at_ = std::min(change_at_, steps_to(claimed_, grain) * grain);
}

void BlockKernel::load_live_values()
{
    for (const BlockContext &context : contexts_)
        copy_live_fields(function, fields.data(), context.fields());
}

bool BlockKernel::has_run_out() const
{
    for (std::size_t i = 0; i < inputs.size(); ++i)
        if (inputs[i].queue->end.load() != never && inputs[i].supply().items < pops[i].peek)
            return true;
    return false;
}

std::uint64_t BlockKernel::firings_in_inputs() const
{
    std::uint64_t firings = never;
    for (std::size_t i = 0; i < inputs.size(); ++i)
        firings = std::min(firings, pops[i].firings_in(inputs[i].supply().real));
    return firings;
}

std::uint64_t BlockKernel::firings_supplied(Waits &waits) const
{
    std::uint64_t supplied = never, ever = firings_left();
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const InputPort::Supply supply = inputs[i].supply();
        const std::uint64_t firings = pops[i].firings_in(supply.items);
        if (firings == 0)
            waits.push_back(inputs[i].wait_for(pops[i].peek));
        supplied = std::min(supplied, firings);
        if (supply.ended)
            ever = std::min(ever, firings);
    }
    return std::min(supplied, fair_share(ever, spec.parallel ? unit->pool.size + offloaded : 1));
}

std::uint64_t BlockKernel::firings_with_room(Waits *waits) const
{
    std::uint64_t fitting = never;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        const std::uint64_t firings = divided(outputs[i].room(), pushes[i]);
        if (firings == 0 && waits)
            outputs[i].wait_for(pushes[i], *waits);
        fitting = std::min(fitting, firings);
    }
    return fitting;
}

// A run that looks for races keeps its batches small beside what it has done, so that many of them overlap.
std::uint64_t BlockKernel::most_while_shuffling() const
{
    return run.settings.tuning.shuffles ? claimed_ / 16 + 1 : never;
}

BlockContext &BlockKernel::begin_call(std::uint64_t firings, const Worker *worker)
{
    assert_locked();
    assert(is_firing() && firings <= firings_left());
    claimed_ += firings;
    ++in_flight_;
    if (firings >= batch_firings_ && cost.take_trial())
        size_next_call();
    if (!spec.parallel)
        return contexts_.front();
    if (idle_contexts_.empty())
        idle_contexts_.push_back(&contexts_.emplace_back(*this));
    return *take_idle(idle_contexts_, worker);
}

void BlockKernel::end_call(BlockContext &context, Nanos duration, std::uint64_t made)
{
    assert_locked();
    assert(in_flight_ > 0);
    if (made > 0) {
        cost.record_call(duration, made);
        size_next_call();
    }
    if (spec.parallel)
        idle_contexts_.push_back(&context);
    --in_flight_;
}

BlockContext &BlockKernel::begin_laps(const Worker &worker)
{
    is_lent_ = true;
    return begin_call(0, &worker);
}

void BlockKernel::end_laps(BlockContext &context, Nanos duration, std::uint64_t made)
{
    is_lent_ = false;
    claimed_ += made;
    if (made > 0)
        pass_turn(claimed_, nullptr);
    if (changes && changes->has_staged())
        expect_change();
    end_call(context, duration, made);
}

void BlockKernel::size_next_call()
{
    const Tuning &tuning = run.settings.tuning;
    batch_firings_ =
        std::min(function.has_slow_calls ? ideal_firings(cost, widest_firing, 1, tuning.for_slow_calls())
                                         : ideal_firings(cost, widest_firing, chain_length, tuning),
                 most_while_shuffling());
}

bool BlockKernel::awaits_own_turn(Waits &waits)
{
    if (spec.parallel || fired_.load() == claimed_)
        return false;
    waits.push_back(wait_for_turn(claimed_));
    return true;
}

// Spinning is worth a while, since another worker that went on with the batch would have to fetch it from
// this core.
bool BlockKernel::await_turn(std::uint64_t first, Worker &worker) const
{
    const auto has_come = [&] { return fired_.load() == first; };
    if (spec.parallel || has_come())
        return true;
    const bool came =
        spin_until(run.settings.placement.crowded ? 0 : run.settings.tuning.turn_patience, has_come);
    worker.book(Account::stall);
    return came;
}

void BlockKernel::pass_turn(std::uint64_t next, WakeList *wakes)
{
    if (spec.parallel)
        return;
    run.jitter();
    assert(fired_.load() < next);
    fired_.store(next);
    if (turn_alarm_.rings_at(next) && wakes) {
        wakes->add(*this);
        if (!unit->is_brief())
            wakes->flush();
    }
}

void BlockKernel::park(Batch &batch)
{
    assert_locked();
    parked_.push_back(&batch);
}

void BlockKernel::hold_at_gate(Batch &batch)
{
    assert_locked();
    at_gate_.push_back(&batch);
}

bool BlockKernel::is_busy() const
{
    assert_locked();
    return in_flight_ > at_gate_.size() || is_in_hook();
}

bool BlockKernel::call_hook(Job hook, Worker &worker)
{
    worker.enter(*this);
    const bool is_called = runs_hook(hook);
    if (is_called)
        contexts_.front().run_hook(hook);
    if (is_called && hook == Job::init && changes && !has_failed())
        changes->check_scheduled();
    if (hook == Job::finish)
        for (BlockContext &context : contexts_)
            context.release_scratch();
    worker.leave();
    return is_called && !has_failed();
}

void BlockKernel::note_ending()
{
    Kernel::note_ending();
    ending.firings = claimed_;
    ending.most_firings = limit_;
}

} // namespace danbi::runtime
