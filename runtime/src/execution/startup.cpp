#include "execution/startup.h"

#include "execution/kernel.h"
#include "execution/wake_list.h"

namespace danbi::runtime {

void Startup::ask_for_settling()
{
    if (!is_settling_due_.exchange(true))
        run_.doorbell.ring();
}

void Startup::add_wave(const std::vector<Kernel *> &wave)
{
    const bool is_late = started();
    std::atomic<bool> &release = is_late && !wave.empty() ? late_releases_.emplace_back(false) : started_;
    std::vector<Turn> turns;
    for (Kernel *kernel : wave) {
        // Ranks may settle late waves in different orders, so none waits for the init hooks of another.
        if (is_late && kernel->is_proxy()) {
            kernel->fire_from(started_, false);
        } else {
            kernel->fire_from(release, true);
            turns.push_back({kernel});
        }
    }
    if (is_late && !turns.empty())
        turns.back().release = &release;
    for (Kernel *kernel : wave)
        kernel->note_settled();
    for (const Kernel *kernel : wave)
        if (kernel->is_initialised())
            kernel->schedule();
    const LockGuard hold(lock_);
    turns_.insert(turns_.end(), turns.begin(), turns.end());
}

void Startup::go_on()
{
    WakeList wakes;
    {
        const LockGuard hold(lock_);
        is_between_waves_.store(false);
        pass_turn(wakes);
    }
    wakes.flush();
}

void Startup::end_turn(WakeList &wakes)
{
    const LockGuard hold(lock_);
    if (std::atomic<bool> *release = turns_.front().release) {
        release->store(true);
        run_.schedule_all();
    }
    turns_.pop_front();
    ++turns_ended_;
    pass_turn(wakes);
}

void Startup::pass_turn(WakeList &wakes)
{
    turn_.store(turns_.empty() ? nullptr : turns_.front().kernel);
    if (!turns_.empty()) {
        wakes.add(*turns_.front().kernel);
    } else if (!started() && is_settling_due()) {
        is_between_waves_.store(true);
        run_.doorbell.ring();
    } else if (!started()) {
        run_.note_start();
        started_.store(true);
        run_.schedule_all();
    }
}

} // namespace danbi::runtime
