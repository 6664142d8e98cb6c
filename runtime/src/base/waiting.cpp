#include "base/waiting.h"

#include "base/error.h"

#include <linux/futex.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace danbi::runtime {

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
    // Relaxed: the load only tells when the acquiring exchange is worth trying.
    if (spin_until(3 * microsecond,
                   [this] { return state_.load(std::memory_order_relaxed) == vacant && try_lock(); }))
        return;
    while (state_.exchange(held_with_sleepers, std::memory_order_acquire) != vacant)
        futex_wait(state_, held_with_sleepers);
}

Doorbell::Doorbell() : descriptor_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK))
{
    if (descriptor_ < 0)
        throw Error(exit_failed, "cannot open an event descriptor: ", last_system_error());
}

Doorbell::~Doorbell()
{
    close(descriptor_);
}

void Doorbell::ring() const
{
    eventfd_write(descriptor_, 1);
}

void Doorbell::silence() const
{
    eventfd_t rings = 0;
    eventfd_read(descriptor_, &rings);
}

} // namespace danbi::runtime
