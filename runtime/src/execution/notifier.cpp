#include "execution/notifier.h"

#include "execution/worker_pool.h"

namespace danbi::runtime {

void Notifier::post(WorkerPool &pool)
{
    ++count_;
    const State state = state_.load();
    if (state == State::waiting)
        futex_wake(count_, 1);
    else if (state == State::asleep)
        pool.wake_all();
}

bool Notifier::wait(Nanos spinning, Nanos patience)
{
    const Nanos deadline = now() + patience;
    if (spin_until(spinning, [this] { return has_news(); }))
        return true;
    state_.store(State::waiting);
    for (Nanos left = 0; !has_news() && (left = deadline - now()) > 0;)
        futex_wait_at_most(left, count_, read_);
    state_.store(State::awake);
    return has_news();
}

void Notifier::sleep_with(WorkerPool &pool, Neighbourhood &home)
{
    state_.store(State::asleep);
    pool.idle(*this, home);
    state_.store(State::awake);
}

} // namespace danbi::runtime
