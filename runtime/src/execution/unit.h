// What workers take work from: one dynamic kernel, or a chain or region of block kernels. Its lock
// guards those kernels and their ends of their queues. No worker holds two such locks, or one while
// kernel code runs.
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

    // Under the unit's lock, once run has returned. Gives the kernel at which the task ended or parked.
    virtual Kernel &retire(Worker &worker) = 0;

protected:
    ~Task() = default;
};

class Unit {
public:
    Unit(WorkerPool &pool, std::size_t index) : pool(pool), index(index) {}

    // Null if there is nothing to do. Either way, if work is left the worker's pokes name this unit, and
    // otherwise its alarms are set.
    Task *take(Worker &worker, Kernel *preferred, bool no_other = false);
    Outcome retire(Task &task, Worker &worker, Nanos duration);

    // What its kernels write under the lock. A worker that comes after another fetches all of it at once,
    // where it would otherwise wait for one cache line after the other.
    void add_shared(const void *first, const void *end);
    std::size_t shared_lines() const { return shared_lines_.size(); }

    // Its tasks end sooner than another worker could be woken.
    bool is_brief() const { return typical_duration_.load(std::memory_order_relaxed) < brief; }
    static constexpr Nanos brief = 4 * microsecond;

    WorkerPool &pool;
    const std::size_t index;       // in its crew
    std::vector<Kernel *> kernels; // from upstream to downstream
    FusedGroup *group = nullptr;   // A unit of block kernels has one.
    alignas(cache_line) Lock lock;

private:
    bool has_work_or_set_alarms(Kernel &kernel, Waits &waits);
    void fetch_shared(const Worker &worker);
    void look_ahead(Worker &worker, const Kernel *except);

    std::vector<const void *> shared_lines_;
    const Worker *last_worker_ = nullptr;
    std::atomic<Nanos> typical_duration_{2 * brief}; // a hint, hence relaxed
};

} // namespace danbi::runtime
