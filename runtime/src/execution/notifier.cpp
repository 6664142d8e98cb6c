#include "execution/notifier.h"

#include "execution/worker_pool.h"

namespace danbi::runtime {

void Notifier::post(WorkerPool &pool)
{
    ++count_;
    const Posture posture = posture_.load();
    if (posture == Posture::waiting)
        futex_wake(count_, 1);
    else if (posture == Posture::asleep)
        pool.wake_all();
}

bool Notifier::wait(Nanos spinning, Nanos patience)
{
    const Nanos deadline = now() + patience;
    if (spin_until(spinning, [this] { return has_news(); }))
        return true;
    posture_.store(Posture::waiting);
    for (Nanos left = 0; !has_news() && (left = deadline - now()) > 0;)
        futex_wait_at_most(left, count_, read_);
    posture_.store(Posture::awake);
    return has_news();
}

void Notifier::sleep_with(WorkerPool &pool)
{
    posture_.store(Posture::asleep);
    pool.idle(*this);
    posture_.store(Posture::awake);
}

} // namespace danbi::runtime
