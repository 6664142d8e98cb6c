// How a thread waits for another: a bounded spin, then the kernel's futex.
#pragma once

#include "base/clock.h"

#include <atomic>
#include <cstddef>

namespace danbi::runtime {

constexpr std::size_t cache_line = 64;

void futex_wait(std::atomic<std::uint32_t> &word, std::uint32_t while_equal_to);
void futex_wait_at_most(Nanos time, std::atomic<std::uint32_t> &word, std::uint32_t while_equal_to);
void futex_wake(std::atomic<std::uint32_t> &word, int threads);

inline void relax_cpu()
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
}

// Always bounded, because whoever would end the wait may have lost its core.
template <typename Condition>
bool spin_until(Nanos patience, Condition condition)
{
    if (condition())
        return true;
    for (const Nanos deadline = now() + patience; now() < deadline;) {
        for (int i = 0; i < 4; ++i)
            relax_cpu();
        if (condition())
            return true;
    }
    return false;
}

// A mutex for sections of a few dozen instructions.
class Lock {
public:
    void lock()
    {
        if (!try_lock())
            lock_contended();
    }

    bool try_lock()
    {
        std::uint32_t expected = vacant;
        return state_.compare_exchange_strong(expected, held, std::memory_order_acquire,
                                              std::memory_order_relaxed);
    }

    void unlock()
    {
        if (state_.exchange(vacant, std::memory_order_release) == held_with_sleepers)
            futex_wake(state_, 1);
    }

private:
    enum : std::uint32_t { vacant, held, held_with_sleepers };

    void lock_contended();

    std::atomic<std::uint32_t> state_{vacant};
};

// Holds a Lock for a scope. <mutex> would double the compile time of every file that needs one.
class LockGuard {
public:
    explicit LockGuard(Lock &lock) : lock_(lock) { lock_.lock(); }
    ~LockGuard() { lock_.unlock(); }
    LockGuard(const LockGuard &) = delete;
    LockGuard &operator=(const LockGuard &) = delete;

private:
    Lock &lock_;
};

// Wakes a thread that sleeps in poll. Ringing is safe in a signal handler.
class Doorbell {
public:
    Doorbell();
    ~Doorbell();
    Doorbell(const Doorbell &) = delete;
    Doorbell &operator=(const Doorbell &) = delete;

    int descriptor() const { return descriptor_; }
    void ring() const;
    void silence() const;

private:
    int descriptor_;
};

} // namespace danbi::runtime
