#include "base/waiting.h"

#include "base/error.h"

#include <linux/futex.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>

namespace danbi::runtime {

namespace {

// Each thread counts the locks that it holds, by level. The address also marks the thread as an owner.
// The functions that use it are never inlined, since a fiber may change threads between two calls.
thread_local std::array<unsigned, static_cast<std::size_t>(Lock::Level::policy) + 1> locks_held{};

unsigned &locks_held_at(Lock::Level level)
{
    return locks_held[static_cast<std::size_t>(level)];
}

} // namespace

void futex_wait(std::atomic<std::uint32_t> &word, std::uint32_t while_equal_to)
{
    syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, while_equal_to, nullptr, nullptr, 0);
}

void futex_wait_at_most(Nanos time, std::atomic<std::uint32_t> &word, std::uint32_t while_equal_to)
{
    const timespec limit{time / second, time % second};
    syscall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, while_equal_to, &limit, nullptr, 0);
}

void futex_wake(std::atomic<std::uint32_t> &word, int threads)
{
    syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, threads, nullptr, nullptr, 0);
}

void Lock::lock_contended()
{
    // The load is relaxed, since it only tells when the acquiring exchange is worth trying.
    if (spin_until(3 * microsecond,
                   [this] { return state_.load(std::memory_order_relaxed) == vacant && take_if_vacant(); }))
        return;
    while (state_.exchange(held_with_sleepers, std::memory_order_acquire) != vacant)
        futex_wait(state_, held_with_sleepers);
}

[[gnu::noinline]] void Lock::set_owner(bool is_taken)
{
    assert(is_held() != is_taken);
    owner_.store(is_taken ? &locks_held : nullptr, std::memory_order_relaxed);
    locks_held_at(level_) += is_taken ? 1 : -1;
}

[[gnu::noinline]] bool Lock::is_held() const
{
    return owner_.load(std::memory_order_relaxed) == &locks_held;
}

[[gnu::noinline]] bool Lock::none_held()
{
    return locks_held == decltype(locks_held){};
}

[[gnu::noinline]] bool Lock::may_take(Level level)
{
    for (auto inner = static_cast<std::size_t>(level) + 1; inner < locks_held.size(); ++inner)
        if (locks_held[inner] > 0)
            return false;
    return locks_held_at(level) == 0 || level == Level::policy ||
           (level == Level::unit && locks_held_at(Level::detector) > 0);
}

Doorbell::Doorbell() : descriptor_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK))
{
    if (descriptor() < 0)
        throw Error(exit_failed, "cannot open an event descriptor: ", last_system_error());
}

void Doorbell::ring() const
{
    eventfd_write(descriptor(), 1);
}

void Doorbell::silence() const
{
    eventfd_t rings = 0;
    eventfd_read(descriptor(), &rings);
}

} // namespace danbi::runtime
