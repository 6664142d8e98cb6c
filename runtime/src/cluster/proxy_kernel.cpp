#include "cluster/proxy_kernel.h"

#include "execution/change_call.h"
#include "execution/worker.h"

#include <numeric>

namespace danbi::runtime {

bool ProxyKernel::has_work() const
{
    assert_locked();
    // Ranks hear of a cancel at different points, and then no longer agree on the order of the init hooks.
    if (is_unborn())
        return (may_init_ || run.cancelled()) && run.startup.is_turn_of(*this);
    return is_firing() && run.started() &&
           (!incoming_.empty() || ((may_finish_ || is_far_behind()) && in_flight_ == 0));
}

bool ProxyKernel::is_far_behind() const
{
    assert_locked();
    constexpr std::size_t most_unmade = 64;
    return unmade_.size() > most_unmade;
}

Task *ProxyKernel::claim(Worker &)
{
    assert_locked();
    if (!has_work())
        return nullptr;
    if (is_unborn() || (incoming_.empty() && may_finish_))
        return begin_hook();
    ++in_flight_;
    if (incoming_.empty())
        return &catch_up_;
    RemoteBatch *incoming = incoming_.front();
    incoming_.pop_front();
    return incoming;
}

void ProxyKernel::allow(Job hook, WakeList &wakes)
{
    const LockGuard hold(unit->lock);
    (hook == Job::init ? may_init_ : may_finish_) = true;
    wakes.add(*this);
}

void ProxyKernel::receive(RemoteBatch &incoming, WakeList &wakes)
{
    const LockGuard hold(unit->lock);
    incoming_.push_back(&incoming);
    wakes.add(*this);
}

void ProxyKernel::follow(AppliedChange change, WakeList &wakes)
{
    const LockGuard hold(unit->lock);
    unmade_.push_back(std::move(change));
    if (is_far_behind())
        wakes.add(*this);
}

// The real kernel meets a change only when all its batches have come back, so none is at work here.
void ProxyKernel::make_changes(Worker &worker)
{
    if (function.live_param_count == 0)
        return;
    const std::scoped_lock one_at_a_time(changing_);
    std::deque<AppliedChange> changes;
    {
        const LockGuard hold(unit->lock);
        changes.swap(unmade_);
    }
    for (const AppliedChange &change : changes) {
        if (!is_set_up_ || run.cancelled())
            return;
        ChangeCall call(*this, change.values);
        worker.enter(*this);
        call.make(change.first);
        worker.leave();
        const LockGuard hold(unit->lock);
        call.commit();
    }
}

void ProxyKernel::load_live_values()
{
    for (const BlockContext &context : contexts_)
        copy_live_fields(function, fields.data(), context.fields());
}

BlockContext &ProxyKernel::take_context(Worker &worker)
{
    std::call_once(set_up_, [&] {
        BlockContext &context = contexts_.emplace_back(*this);

        worker.enter(*this);
        if (!is_skipped())
            context.run_hook(Job::init);
        worker.leave();
        is_set_up_ = !is_skipped() && !has_failed();
        give_back(context);
    });
    make_changes(worker);
    const LockGuard hold(unit->lock);
    if (idle_contexts_.empty())
        idle_contexts_.push_back(&contexts_.emplace_back(*this));
    return *take_idle(idle_contexts_, &worker);
}

void ProxyKernel::give_back(BlockContext &context)
{
    const LockGuard hold(unit->lock);
    idle_contexts_.push_back(&context);
}

bool ProxyKernel::call_hook(Job hook, Worker &worker)
{
    if (hook == Job::init || contexts_.empty())
        return true;
    make_changes(worker);
    worker.enter(*this);
    if (is_set_up_)
        contexts_.front().run_hook(hook);
    for (BlockContext &context : contexts_)
        context.release_scratch();
    worker.leave();
    return true;
}

ProxyKernel &RemoteBatch::kernel_of(std::size_t call) const
{
    return static_cast<ProxyKernel &>(*run_.kernels[calls.script.calls[call].kernel]);
}

ProxyKernel &RemoteBatch::prepare(std::span<const std::uint64_t> input_bytes,
                                  std::span<const std::uint64_t> output_bytes)
{
    const auto total = [](std::span<const std::uint64_t> sizes) {
        return std::transform_reduce(sizes.begin(), sizes.end(), std::uint64_t{0}, std::plus(), whole_lines);
    };
    char *place = memory_.at_least(total(input_bytes) + total(output_bytes));
    const auto lay_out = [&place](std::span<const std::uint64_t> sizes, Areas &areas) {
        for (const std::uint64_t size : sizes)
            areas.emplace_back(std::exchange(place, place + whole_lines(size)), size);
    };
    lay_out(input_bytes, calls.inputs);
    lay_out(output_bytes, calls.outputs);
    return kernel_of(0);
}

void RemoteBatch::run(Worker &worker)
{
    for (std::size_t call = 0; call < calls.script.calls.size(); ++call)
        calls.contexts.push_back(&kernel_of(call).take_context(worker));
    while (!calls.is_done()) {
        calls.run_row(worker);
        worker.poll();
    }
    for (std::size_t call = 0; call < calls.contexts.size(); ++call)
        kernel_of(call).give_back(*calls.contexts[call]);
}

Kernel &RemoteBatch::retire(Worker &)
{
    ProxyKernel &first = kernel_of(0);
    first.retire_batch();
    when_done();
    return first;
}

} // namespace danbi::runtime
