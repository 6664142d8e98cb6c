#include "scheduling/notices.h"

#include "scheduling/crew.h"

namespace danbi::runtime {

void Notices::post(Crew &crew)
{
    ++count_;
    const Posture posture = posture_.load();
    if (posture == Posture::waiting)
        futex_wake(count_, 1);
    else if (posture == Posture::asleep)
        crew.wake_all();
}

bool Notices::wait(Nanos spinning, Nanos patience)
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

void Notices::sleep_with(Crew &crew)
{
    posture_.store(Posture::asleep);
    crew.idle(*this);
    posture_.store(Posture::awake);
}

} // namespace danbi::runtime
