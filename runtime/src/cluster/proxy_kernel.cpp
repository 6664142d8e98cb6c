#include "cluster/proxy_kernel.h"

#include "cluster/remote_batch.h"
#include "execution/worker.h"

namespace danbi::runtime {

bool ProxyKernel::has_work() const
{
    assert_locked();
    // Ranks hear of a cancel at different points, and then no longer agree on the order of the init hooks.
    if (is_unborn())
        return (may_init_ || run.cancelled()) && run.startup.is_turn_of(*this);
    return is_firing() && run.started() && (!incoming_.empty() || (may_finish_ && in_flight_ == 0));
}

Task *ProxyKernel::claim(Worker &)
{
    assert_locked();
    if (!has_work())
        return nullptr;
    if (is_unborn() || incoming_.empty())
        return begin_hook();
    ++in_flight_;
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
    worker.enter(*this);
    if (is_set_up_)
        contexts_.front().run_hook(hook);
    for (BlockContext &context : contexts_)
        context.release_scratch();
    worker.leave();
    return true;
}

} // namespace danbi::runtime
