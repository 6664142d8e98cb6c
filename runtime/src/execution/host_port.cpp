#include "execution/host_port.h"

#include "execution/worker.h"

#include <algorithm>
#include <climits>

namespace danbi::runtime {

void HostPort::prepare()
{
    for (const auto &kernel : run.kernels)
        if (auto *other = dynamic_cast<HostPort *>(kernel.get()); other && other != this)
            others_.push_back(other);
}

bool HostPort::is_closed() const
{
    return closing_ == Closing::now || (closing_ == Closing::at_next_item && available() > 0);
}

Job HostPort::next_job() const
{
    const bool has_run_out = !is_source() && inputs[0].supply().ended && available() == 0;
    return due_job(is_closed() || has_run_out, true);
}

std::uint64_t HostPort::available() const
{
    return is_source() ? outputs[0].room() : inputs[0].supply().items;
}

bool HostPort::can_run(Waits &waits)
{
    assert_locked();
    if (has_ended()) // The unit asks this as soon as it has retired the finish hook.
        wake_sleepers();
    if (const Job job = next_job(); job != Job::fire)
        return job != Job::none;
    const bool is_closing = closing_ == Closing::at_next_item;
    if (!is_closing && available() > 0) {
        wake_sleepers();
        add_waits_of_owner(waits);
    } else if (const LockGuard hold(sleepers_lock_); is_closing || !sleepers_.empty()) {
        add_own_wait(waits);
    }
    return false;
}

// A thread that sleeps at another port cannot serve this one. Where that closes a wait cycle, a queue grows
// as in any other. Which thread serves a port is only a guess, so a cycle with no queue to grow, in which a
// thread pops what it has yet to push, is not reported. A port that nobody has used yet may belong to a
// thread that is just starting, so it gets some time.
void HostPort::add_waits_of_owner(Waits &waits)
{
    constexpr Nanos patience_with_newcomer = 200 * millisecond;
    const bool is_unclaimed = !owner_ && now() - run.started_at() > patience_with_newcomer;
    for (HostPort *other : others_) {
        const LockGuard hold(other->sleepers_lock_);
        const auto could_serve = [&, owner = owner_](std::thread::id sleeper) {
            return is_unclaimed || owner == sleeper;
        };
        if ((other->is_source() || !is_source()) && std::ranges::any_of(other->sleepers_, could_serve))
            waits.push_back({.kind = Wait::Kind::host, .port = other});
    }
}

Task *HostPort::claim(Worker &)
{
    assert_locked();
    if (const Job job = next_job(); job == Job::none || job == Job::fire)
        return nullptr;
    // The library's instance reports by itself what was never popped.
    was_cut_short_ = !is_source() && !inputs[0].supply().ended;
    chose_to_end_ = is_closed() && (is_source() || was_cut_short_ || available() > 0);
    return begin_hook();
}

void HostPort::add_own_wait(Waits &waits) const
{
    if (is_source())
        outputs[0].wait_for(1, waits);
    else
        waits.push_back(inputs[0].wait_for(1));
}

void HostPort::wake_sleepers()
{
    const LockGuard hold(sleepers_lock_);
    if (sleepers_.empty())
        return;
    sleepers_.clear();
    ++wakings_;
    futex_wake(wakings_, INT_MAX);
}

std::size_t HostPort::copy(char *items, std::size_t most, WakeList &wakes)
{
    if (is_source())
        outputs[0].fit_requests(1, 2 * run.settings.placement.workers);
    const std::size_t count = std::min<std::uint64_t>(most, available());
    if (count == 0)
        return 0;
    Reservation reservation;
    if (is_source()) {
        std::memcpy(outputs[0].reserve(reservation, count), items, count * outputs[0].item_size);
        outputs[0].commit(reservation, count, wakes);
    } else {
        std::memcpy(items, inputs[0].reserve(reservation, count, count), count * inputs[0].item_size);
        inputs[0].commit(reservation, count, wakes);
    }
    if (next_job() != Job::fire)
        wakes.add(*this);
    return count;
}

// Sleeping lets go of the unit's lock meanwhile.
void HostPort::sleep(Nanos deadline)
{
    Waits waits;
    add_own_wait(waits);
    set_alarms(waits);
    if (available() > 0)
        return;
    const std::thread::id thread = std::this_thread::get_id();
    const std::uint32_t wakings = wakings_.load();
    {
        const LockGuard hold(sleepers_lock_);
        sleepers_.push_back(thread);
    }
    unit->lock.unlock();
    futex_wait_at_most(std::max<Nanos>(deadline - now(), 0), wakings_, wakings);
    unit->lock.lock();
    const LockGuard hold(sleepers_lock_);
    std::erase(sleepers_, thread);
}

std::optional<std::size_t> HostPort::move(char *items, std::size_t most, Nanos deadline)
{
    WakeList wakes;
    std::optional<std::size_t> moved;
    {
        const LockGuard hold(unit->lock);
        owner_ = std::this_thread::get_id();
        while (next_job() == Job::fire) {
            const std::size_t count = copy(items, most, wakes);
            if (count > 0 || most == 0 || now() >= deadline) {
                moved = count;
                break;
            }
            sleep(deadline);
        }
    }
    wakes.flush();
    return moved;
}

void HostPort::close()
{
    close(Closing::now);
}

void HostPort::close_at_next_item()
{
    close(is_source() ? Closing::now : Closing::at_next_item);
}

void HostPort::close(Closing closing)
{
    WakeList wakes;
    {
        const LockGuard hold(unit->lock);
        closing_ = std::max(closing_, closing);
        wakes.add(*this);
    }
    wakes.flush();
}

} // namespace danbi::runtime
