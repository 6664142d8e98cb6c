// What one worker is doing, and what it has done so far.
//
// Only the worker writes here, while the supervisor and the crash handler may read at any time. Every atomic
// is relaxed, since it has one writer and orders nothing.
#pragma once

#include "base/core_watch.h"
#include "execution/call_log.h"
#include "execution/time_accounts.h"
#include "policies/policy.h"

namespace danbi::runtime {

class BlockContext;
class Context;
class Kernel;
class Run;

class WorkerActivity {
public:
    struct Counters {
        std::atomic<std::uint64_t> firings{0};
        std::atomic<Nanos> work{0};
        std::atomic<Nanos> off_core{0}, core_wait{0}; // Each is a part of the one before.
    };

    explicit WorkerActivity(const Run &run);

    // ---- The worker's calls ----

    // enter() and leave() bracket kernel code, and leave() returns its time. `fiber_stack` is the lowest
    // address of the fiber that the code runs on, if there is one.
    void enter(const Kernel &kernel, const char *fiber_stack = nullptr);
    void pass_to(const Kernel &kernel, const Context &context)
    {
        set_kernel(&kernel);
        context_ = &context;
    }
    void pass_to_stack(const char *fiber_stack) { fiber_stack_ = fiber_stack; }
    const void **mark() { return &kernel_; } // A compiled loop, which is C, stores its kernels here.
    Nanos leave();

    // This follows leave(), unless the code was an init or a finish hook.
    void count(const Kernel &kernel, std::uint64_t firings, Nanos start, Nanos duration);
    void count_decision(Rule rule) { add(decisions_[static_cast<std::size_t>(rule)], std::uint64_t{1}); }

    // Reads the clock, and books the time since it was last read. clock() returns that reading.
    void book(Account account);
    Nanos clock() const { return clock_; }

    // The clock is too slow to read around every reserve and commit of a dynamic kernel, so some are sampled.
    Nanos begin_reserving() { return ++reserves_ % timed_one_in == 0 ? now() : 0; }
    void end_reserving(Nanos began);

    // ---- Any thread's calls ----

    const Kernel *kernel() const
    {
        return static_cast<const Kernel *>(__atomic_load_n(&kernel_, __ATOMIC_RELAXED));
    }
    Nanos entered_at() const { return entered_at_.load(relaxed); }
    Nanos last_firing_at() const { return last_firing_at_.load(relaxed); }
    const Counters &counters(KernelId kernel) const { return counters_[kernel]; }
    OffCore off_core_in_call(Nanos time) const { return core_watch_.so_far(entered_at(), time); }
    const TimeAccounts &time_accounts() const { return time_accounts_; }
    std::uint64_t decisions(Rule rule) const
    {
        return decisions_[static_cast<std::size_t>(rule)].load(relaxed);
    }

    // A crash is reported from these two. The second is set only while a compiled loop runs.
    const Context *context_in_call() const { return context_; }
    BlockContext *const *contexts_in_loop = nullptr;

    CallLog calls;

protected:
    // What the present task has done. Only the firings of its first kernel count.
    struct TaskTotals {
        const Kernel *first_kernel = nullptr;
        std::uint64_t firings = 0;
        Nanos work = 0;
    };

    void start_clocks(); // The worker's own thread calls this first.

    TaskTotals task_totals_;
    const char *fiber_stack_ = nullptr;
    Nanos clock_ = 0;

private:
    static constexpr auto relaxed = std::memory_order_relaxed;
    static constexpr unsigned timed_one_in = 7; // This is odd, since reserves and commits come in pairs.

    template <typename Number>
    static void add(std::atomic<Number> &counter, Number amount)
    {
        counter.store(counter.load(relaxed) + amount, relaxed);
    }

    void count_off_core(Counters &counters, Nanos duration);
    void set_kernel(const void *kernel) { __atomic_store_n(&kernel_, kernel, __ATOMIC_RELAXED); }

    const Run &timed_run_;
    unsigned reserves_ = 0;
    TimeAccounts time_accounts_;
    CoreWatch core_watch_;
    OffCore off_core_; // This is of the stretch that was booked last.
    std::array<std::atomic<std::uint64_t>, static_cast<std::size_t>(Rule::none) + 1> decisions_{};
    std::vector<Counters> counters_;
    const void *kernel_ = nullptr;
    const Context *context_ = nullptr;
    std::atomic<Nanos> entered_at_{0};
    std::atomic<Nanos> last_firing_at_{0};
};

} // namespace danbi::runtime
