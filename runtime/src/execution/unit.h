// What workers take work from: one dynamic kernel, or a fused group of block kernels. Its lock guards those
// kernels and their ends of their queues. Lock, in base/waiting.h, gives the order in which locks are taken.
#pragma once

#include "policies/policy.h"
#include "queues/wait.h"

namespace danbi::runtime {

class WorkerPool;
class FusedGroup;
class Worker;

// A stretch of work that a kernel has handed to a worker.
class Task {
public:
    virtual void run(Worker &worker) = 0;

    // This is called under the unit's lock once run() has returned. It returns the kernel at which the task
    // ended or parked.
    virtual Kernel &retire(Worker &worker) = 0;

protected:
    ~Task() = default;
};

// policies/ calls a unit a group. A unit of block kernels also has a FusedGroup, which plans their batches.
class Unit {
public:
    Unit(WorkerPool &pool, std::size_t index) : pool(pool), index(index) {}

    // take() returns null if there is nothing to do. After either call, the unit is on the worker's wake list
    // if it has more work, and else its kernels' alarms are set.
    Task *take(Worker &worker, Kernel *preferred, bool no_other = false);
    Outcome retire(Task &task, Worker &worker, Nanos duration);

    // Does the same for a unit whose kernels another unit's task has moved.
    void review(Worker &worker);

    // Serves those who change what the kernels wait for, but are no workers. They must wake a unit with work.
    bool has_work_or_set_alarms(Waits &waits, const Kernel *except = nullptr) DANBI_REQUIRES(lock);

    // Registers memory that the kernels write under the lock. A worker that comes after another prefetches
    // all of it, where it would otherwise wait for one cache line after the other.
    void add_shared(const void *first, const void *end);
    std::size_t shared_lines() const { return shared_lines_.size(); }

    // The tasks of a brief unit end sooner than another worker could be woken.
    bool is_brief() const { return typical_duration() < brief; }
    Nanos typical_duration() const { return typical_duration_.load(std::memory_order_relaxed); }
    static constexpr Nanos brief = 4 * microsecond;

    WorkerPool &pool;
    const std::size_t index;       // Each pool numbers its own units.
    std::vector<Kernel *> kernels; // They are listed upstream first.
    FusedGroup *group = nullptr;   // A unit of block kernels has one.
    alignas(cache_line) Lock lock{Lock::Level::unit};

private:
    bool has_work_or_set_alarms(Kernel &kernel, Waits &waits) DANBI_REQUIRES(lock);
    void fetch_shared(const Worker &worker) DANBI_REQUIRES(lock);
    void look_ahead(Worker &worker, const Kernel *except) DANBI_REQUIRES(lock);

    std::vector<const void *> shared_lines_;
    const Worker *last_worker_ DANBI_GUARDED_BY(lock) = nullptr;
    std::atomic<Nanos> typical_duration_{2 * brief}; // This is only a hint, so it is relaxed.
};

} // namespace danbi::runtime
