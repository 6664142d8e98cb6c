// How a thread waits for another: a bounded spin, then the kernel's futex.
#pragma once

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/thread_safety.h"

#include <atomic>
#include <cassert>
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

// A spin is always bounded, because the thread that would end the wait may have lost its core.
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

// A mutex for sections of a few dozen instructions. Builds with assertions check its owner and these rules:
//
// - A thread takes locks in the order of their levels, and holds at most one of each level. Only the deadlock
//   detector holds several units' locks, which is safe because it holds its own lock first.
// - No lock is held while kernel code runs, while a fiber is switched, or while a worker sleeps.
class DANBI_THREAD_SAFETY(capability("mutex")) Lock {
public:
    // The locks of a policy may nest, in an order that the policy keeps by itself.
    enum class Level : std::uint32_t { messaging, detector, unit, gate, leaf, policy };

    Lock() = default;
    explicit Lock(Level level) : level_(level) {}

    void lock() DANBI_THREAD_SAFETY(acquire_capability())
    {
        assert(may_take(level_));
        if (!take_if_vacant())
            lock_contended();
        note_owner(true);
    }

    // This never waits, so it may be called out of order.
    bool try_lock() DANBI_THREAD_SAFETY(try_acquire_capability(true))
    {
        if (!take_if_vacant())
            return false;
        note_owner(true);
        return true;
    }

    void unlock() DANBI_THREAD_SAFETY(release_capability())
    {
        note_owner(false);
        // The release pairs with the next owner's acquire, which so sees all that this section wrote.
        if (state_.exchange(vacant, std::memory_order_release) == held_with_sleepers)
            futex_wake(state_, 1);
    }

    void assert_held() const DANBI_THREAD_SAFETY(assert_capability()) { assert(is_held()); }

    // These ask about the calling thread, and are valid only in builds with assertions.
    bool is_held() const;
    static bool none_held();

private:
    enum : std::uint32_t { vacant, held, held_with_sleepers };

    // A failed attempt enters no section, so it needs no ordering.
    bool take_if_vacant()
    {
        std::uint32_t expected = vacant;
        return state_.compare_exchange_strong(expected, held, std::memory_order_acquire,
                                              std::memory_order_relaxed);
    }

    void note_owner([[maybe_unused]] bool is_taken)
    {
#ifndef NDEBUG
        set_owner(is_taken);
#endif
    }

    void lock_contended();
    void set_owner(bool is_taken);
    static bool may_take(Level level);

    std::atomic<std::uint32_t> state_{vacant};
    Level level_ = Level::policy;
    std::atomic<const void *> owner_{nullptr}; // This is relaxed, since a thread only looks for its own mark.
};

// Holds a Lock for a scope. <mutex> would double the compile time of every file that needs one.
class DANBI_THREAD_SAFETY(scoped_lockable) LockGuard {
public:
    explicit LockGuard(Lock &lock) DANBI_THREAD_SAFETY(acquire_capability(lock)) : lock_(lock)
    {
        lock_.lock();
    }
    ~LockGuard() DANBI_THREAD_SAFETY(release_capability()) { lock_.unlock(); }
    LockGuard(const LockGuard &) = delete;
    LockGuard &operator=(const LockGuard &) = delete;

private:
    Lock &lock_;
};

// Wakes a thread that sleeps in poll. Ringing is safe in a signal handler.
class Doorbell {
public:
    Doorbell();

    int descriptor() const { return descriptor_.get(); }
    void ring() const;
    void silence() const;

private:
    Descriptor descriptor_;
};

} // namespace danbi::runtime
