#include "kernels/remote_kernel.h"

#include "kernels/guest_batch.h"
#include "scheduling/worker.h"

namespace danbi::runtime {

RemoteKernel::RemoteKernel(Run &run, KernelDescription &description)
    : Kernel(run, description), description(description)
{
    for (std::size_t i = 0; i < inputs.size(); ++i)
        inputs[i].overlap = input_rate(description, i).peek - input_rate(description, i).pop;
}

std::uint64_t RemoteKernel::items_per_firing(const Port &port) const
{
    for (std::size_t i = 0; i < inputs.size(); ++i)
        if (&inputs[i] == &port)
            return input_rate(description, i).peek;
    for (std::size_t i = 0; i < outputs.size(); ++i)
        if (&outputs[i] == &port)
            return output_rate(description, i);
    return 1;
}

bool RemoteKernel::has_work() const
{
    if (is_unborn())
        return may_init_ && run.is_turn_to_init(index);
    return is_firing() && run.started() && (!guests_.empty() || (may_finish_ && in_flight_ == 0));
}

Task *RemoteKernel::claim(Worker &)
{
    if (!has_work())
        return nullptr;
    ++in_flight_;
    if (is_unborn() || guests_.empty()) {
        begin_hook();
        return &hook_task_;
    }
    GuestBatch *guest = guests_.front();
    guests_.pop_front();
    return guest;
}

void RemoteKernel::allow(Job hook, Pokes &pokes)
{
    const Hold hold(unit->lock);
    (hook == Job::init ? may_init_ : may_finish_) = true;
    pokes.add(*this);
}

void RemoteKernel::receive(GuestBatch &guest, Pokes &pokes)
{
    const Hold hold(unit->lock);
    guests_.push_back(&guest);
    pokes.add(*this);
}

BlockContext &RemoteKernel::take_context(Worker &worker)
{
    std::call_once(set_up_, [&] {
        BlockContext &context = contexts_.emplace_back(*this);
        context.job = Job::init;
        worker.enter(*this);
        context.check(context.call_hook(Job::init));
        worker.leave();
        is_set_up_ = !has_failed();
        idle_contexts_.push_back(&context);
    });
    const Hold hold(unit->lock);
    if (idle_contexts_.empty())
        idle_contexts_.push_back(&contexts_.emplace_back(*this));
    return *take_idle(idle_contexts_, &worker);
}

void RemoteKernel::give_back(BlockContext &context)
{
    const Hold hold(unit->lock);
    idle_contexts_.push_back(&context);
}

void RemoteKernel::HookTask::run(Worker &worker)
{
    if (!kernel_.is_finishing() || kernel_.contexts_.empty())
        return;
    BlockContext &context = kernel_.contexts_.front();
    context.job = Job::finish;
    worker.enter(kernel_);
    if (kernel_.is_set_up_)
        context.check(context.call_hook(Job::finish));
    for (BlockContext &each : kernel_.contexts_)
        each.release_scratch();
    worker.leave();
}

Kernel &RemoteKernel::HookTask::retire(Worker &worker)
{
    --kernel_.in_flight_;
    kernel_.end_hook(true, worker.pokes);
    return kernel_;
}

} // namespace danbi::runtime
