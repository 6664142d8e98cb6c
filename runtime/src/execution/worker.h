// A thread that runs one task after another. Its WorkFinder chooses them, and its WorkerActivity measures
// them.
#pragma once

#include "execution/notifier.h"
#include "execution/task_source.h"
#include "execution/wake_list.h"
#include "execution/worker_activity.h"

#include <pthread.h>

namespace danbi::runtime {

class alignas(cache_line) Worker : public WorkerActivity {
public:
    // The host gives the signal that interrupt() sends a handler that does nothing and restarts no call.
    static int interrupt_signal();

    // Returns null on any other thread. It is for signal handlers: a firing may change threads, so it is told
    // its worker.
    static Worker *of_this_thread();

    Worker(Run &run, WorkerPool &pool, const Scheduler &scheduler, std::unique_ptr<Policy> policy);

    // The thread may run on `cpus`, or anywhere if that is empty. Throws Error.
    void start(std::size_t stack_size, std::vector<unsigned> cpus);
    void join();
    void interrupt() const;

    // The worker follows this policy from its next choice on.
    void replace_policy(std::unique_ptr<Policy> policy);

    // Gives the run's hooks their turn. A long task calls this between its kernel calls.
    void poll() const;

    // The policy allows the task that is being claimed at most this many firings.
    std::uint64_t allotment() const { return source_.most_firings(); }

    // The crash handler recognises a stack overflow by an address just below this one.
    const char *stack_bottom() const { return fiber_stack_ ? fiber_stack_ : thread_stack_; }

    WorkerPool &pool;
    Neighbourhood &home;
    Notifier notifier;
    WakeList wakes;
    Waits waits; // This list is reused, so that looking at a kernel allocates nothing.

private:
    static void *thread_main(void *worker);
    void work();
    void take_next_policy();
    Outcome run_task();
    void offer_woken();
    void let_others_overtake();
    bool wait_for_notice();
    void sleep(const Outcome &last);

    Run &run_;
    const Scheduler &scheduler_;
    WorkFinder finder_;
    TaskSource source_;
    std::vector<Unit *> woken_;
    std::vector<KernelId> offered_;
    std::uint64_t shuffled_tasks_ = 0;

    Lock next_policy_lock_{Lock::Level::leaf};
    std::unique_ptr<Policy> next_policy_ DANBI_GUARDED_BY(next_policy_lock_);
    std::atomic<bool> has_next_policy_{false};

    std::vector<unsigned> cpus_;
    pthread_t thread_{};
    bool started_ = false;
    const char *thread_stack_ = nullptr;
};

} // namespace danbi::runtime
