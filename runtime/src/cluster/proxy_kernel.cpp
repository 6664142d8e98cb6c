#include "cluster/proxy_kernel.h"

#include "cluster/remote_batch.h"
#include "execution/worker.h"

namespace danbi::runtime {

bool ProxyKernel::has_work() const
{
    if (is_unborn())
        return may_init_ && run.is_turn_to_init(index);
    return is_firing() && run.started() && (!guests_.empty() || (may_finish_ && in_flight_ == 0));
}

Task *ProxyKernel::claim(Worker &)
{
    if (!has_work())
        return nullptr;
    ++in_flight_;
    if (is_unborn() || guests_.empty()) {
        begin_hook();
        return &hook_task_;
    }
    RemoteBatch *guest = guests_.front();
    guests_.pop_front();
    return guest;
}

void ProxyKernel::allow(Job hook, WakeList &wakes)
{
    const LockGuard hold(unit->lock);
    (hook == Job::init ? may_init_ : may_finish_) = true;
    wakes.add(*this);
}

void ProxyKernel::receive(RemoteBatch &guest, WakeList &wakes)
{
    const LockGuard hold(unit->lock);
    guests_.push_back(&guest);
    wakes.add(*this);
}

BlockContext &ProxyKernel::take_context(Worker &worker)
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

void ProxyKernel::HookTask::run(Worker &worker)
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

Kernel &ProxyKernel::HookTask::retire(Worker &worker)
{
    --kernel_.in_flight_;
    kernel_.end_hook(true, worker.wakes);
    return kernel_;
}

} // namespace danbi::runtime
