// A thread that runs tasks, and the counters that it alone writes.
#pragma once

#include "execution/call_log.h"
#include "execution/notifier.h"
#include "execution/time_accounts.h"
#include "execution/unit.h"
#include "execution/wake_list.h"

#include <pthread.h>

namespace danbi::runtime {

class Run;

class alignas(cache_line) Worker {
public:
    // Read by the monitor at any time. Relaxed throughout: each has one writer and orders nothing.
    struct Counters {
        std::atomic<std::uint64_t> firings{0};
        std::atomic<Nanos> work{0};
    };

    // The signal that interrupt() sends. The host installs a handler that does nothing and restarts nothing.
    static int interrupt_signal();

    // The calling thread's, or null. For signal handlers: firings change threads, so they are told theirs.
    static Worker *of_this_thread();

    Worker(Run &run, WorkerPool &pool, const Scheduler &scheduler, std::unique_ptr<Policy> policy);

    // `cpus` is where it may run, or empty for anywhere. Throws Error.
    void start(std::size_t stack_size, std::vector<unsigned> cpus);
    void join();
    void interrupt() const;

    // Bracket kernel code. `stack_bottom` is that of the fiber it runs on, if any. leave gives the time.
    void enter(const Kernel &kernel, const char *stack_bottom = nullptr);
    void pass_to(const Kernel &kernel) { kernel_.store(&kernel, std::memory_order_relaxed); }
    Nanos leave();

    // After leaving, unless it was a hook.
    void count(const Kernel &kernel, std::uint64_t firings, Nanos start, Nanos duration);

    // Gives the run's hooks their turn. A long task calls this between its kernel calls.
    void poll() const;

    // Reads the clock, and books the time since it was last read.
    void book(Account account);

    // The clock is too slow to read around every reserve and commit of a dynamic kernel, so some are timed.
    Nanos begin_reserving() { return ++reserves_ % timed_one_in == 0 ? now() : 0; }
    void end_reserving(Nanos began);

    const TimeAccounts &time_accounts() const { return time_accounts_; }
    std::uint64_t decisions(Rule rule) const
    {
        return decisions_[static_cast<std::size_t>(rule)].load(std::memory_order_relaxed);
    }
    const Kernel *kernel() const { return kernel_.load(std::memory_order_relaxed); }
    Nanos entered_at() const { return entered_at_.load(std::memory_order_relaxed); }
    Nanos last_firing_at() const { return last_firing_at_.load(std::memory_order_relaxed); }
    const Counters &counters(KernelId kernel) const { return counters_[kernel]; }
    const char *stack_bottom() const { return fiber_stack_ ? fiber_stack_ : own_stack_; }

    // The most firings that the policy allows the task that is being claimed.
    std::uint64_t allotment() const { return allotment_; }

    WorkerPool &pool;
    Notifier notifier;
    WakeList wakes;
    CallLog calls;
    Waits waits; // spare, so that looking at a kernel allocates nothing

private:
    struct Assignment {
        Unit *unit = nullptr;
        Task *task = nullptr;
        explicit operator bool() const { return task != nullptr; }
    };

    static constexpr unsigned timed_one_in = 7; // odd, since reserves and commits come in pairs

    static void *thread_main(void *worker);
    void work();
    Pause carry_out(const Assignment &assignment);
    void let_others_overtake();
    void rest(bool stalled);

    // In finding_work.cpp.
    Assignment find(const Pause &pause);
    Choice ask(const Pause &pause);
    Assignment follow(const Choice &choice);
    bool wait_for_notice();
    Assignment take_any();
    Assignment continue_round();
    Assignment take(Unit &unit, Kernel *preferred, bool no_other = false);
    void offer_woken();
    void count_decision(Rule rule);

    Run &run_;
    const Scheduler &scheduler_;
    std::unique_ptr<Policy> policy_;
    std::vector<Unit *> woken_;
    std::vector<KernelId> offered_;
    std::uint64_t allotment_ = UINT64_MAX;
    bool gave_up_waiting_ = false; // and has had no notice since
    std::vector<unsigned> cpus_;
    pthread_t thread_{};
    bool started_ = false;
    const char *own_stack_ = nullptr;
    const char *fiber_stack_ = nullptr;

    Nanos clock_ = 0;  // as last read
    Nanos worked_ = 0; // in the present task
    std::uint64_t fired_ = 0;
    const Kernel *began_at_ = nullptr;
    std::size_t last_unit_ = 0;

    // A round gives every announced unit a turn, whatever the policy likes.
    Nanos round_due_ = 0;
    Nanos round_started_ = 0;
    std::size_t round_position_ = 0;

    std::uint64_t shuffled_tasks_ = 0;
    unsigned reserves_ = 0;
    TimeAccounts time_accounts_;
    std::array<std::atomic<std::uint64_t>, static_cast<std::size_t>(Rule::none) + 1> decisions_{};
    std::vector<Counters> counters_;
    std::atomic<const Kernel *> kernel_{nullptr};
    std::atomic<Nanos> entered_at_{0};
    std::atomic<Nanos> last_firing_at_{0};
};

} // namespace danbi::runtime
