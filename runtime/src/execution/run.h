// What all kernels and workers of one run share: the graph's parts and how the run stands.
#pragma once

#include "base/error.h"
#include "execution/description.h"
#include "execution/descriptor_watch.h"
#include "execution/event_log.h"
#include "execution/gate.h"
#include "execution/run_files.h"
#include "queues/ring.h"

#include <functional>
#include <memory>

namespace danbi::runtime {

class WorkerPool;
class Kernel;
class WakeList;
class FusedGroup;
struct Scheduler;

// What workers do for the other ranks besides firing. Each returns at once if another thread is at it.
class WorkerHooks {
public:
    virtual void before_task(Nanos clock) = 0;
    virtual void before_rest(WorkerPool &pool) = 0; // it may linger until the crew has work

protected:
    ~WorkerHooks() = default;
};

// A strongly connected part of the graph.
struct Cycle {
    std::vector<Kernel *> kernels;
    std::vector<Queue *> inner, entering;
    std::atomic<std::size_t> open_exits{0};
};

class Run {
public:
    explicit Run(Settings settings);
    ~Run();

    danbi_state state() const { return state_.load(); }
    bool cancelled() const { return state() == DANBI_CANCELLED; }
    bool done() const { return kernels_ended() == kernels.size(); }
    std::size_t kernels_ended() const { return kernels_ended_.load(); }

    void stop();
    void cancel();

    // Cancels the run. The first reason gives the exit status.
    void end_with(ExitStatus status, Event reason);
    void fail(const std::string &kernel, const std::string &message);
    ExitStatus status() const;

    // Once no kernel writes any more: replaces the old files if the run is complete, and else keeps them.
    void settle_files(bool is_abandoned = false);

    // For ranks, which tell each other how they stand. The fault is the status that end_with has given.
    ExitStatus fault() const { return status_.load(); }
    void follow(danbi_state state, ExitStatus fault);

    // The init hooks run one after another, in the file's order, before anything fires.
    bool is_turn_to_init(std::size_t kernel) const { return kernels_initialised_.load() == kernel; }
    bool started() const { return is_turn_to_init(kernels.size()); }
    std::size_t kernels_initialised() const { return kernels_initialised_.load(); } // SIZE_MAX before begin()
    Nanos started_at() const { return started_at_.load(); }
    void begin();
    void kernel_initialised(WakeList &wakes);
    void kernel_ended();

    // The clock stands still while the run rests in a pause, which moves started_at() on by as much.
    bool clock_runs() const { return started() && held_at_.load() == 0; }
    void hold_clock();
    void start_clock();
    Nanos elapsed_at(Nanos time) const;

    void announce_all();
    void worker_wakes() { ++workers_awake_; }
    void worker_rests();
    bool all_workers_rest() const { return workers_awake_.load() == 0; }

    void jitter() const
    {
        if (settings.tuning.jitter) [[unlikely]]
            settings.tuning.jitter();
    }

    const Settings settings;
    const Scheduler &scheduler;
    MemoryBudget budget;
    Doorbell doorbell; // wakes the supervisor
    EventLog log{doorbell};
    DescriptorWatch descriptors{doorbell};
    RunFiles files;
    std::function<void()> when_all_workers_rest;
    WorkerHooks *hooks = nullptr;

    alignas(cache_line) Gate gate;

    // Fixed once the graph is assembled.
    GraphShape shape;
    std::vector<std::unique_ptr<Kernel>> kernels;
    std::deque<Queue> queues;
    std::deque<Cycle> cycles;
    std::vector<std::unique_ptr<FusedGroup>> groups;
    std::vector<std::unique_ptr<WorkerPool>> pools; // the ordinary one first

private:
    // Read at every reserve, written a few times.
    alignas(cache_line) std::atomic<danbi_state> state_{DANBI_RUNNING};
    std::atomic<std::size_t> kernels_initialised_{SIZE_MAX};
    std::atomic<ExitStatus> status_{exit_finished};
    std::atomic<bool> has_fired_{false}; // every init hook succeeded
    std::atomic<Nanos> started_at_{0};
    std::atomic<Nanos> held_at_{0};
    Nanos elapsed_when_held_ = 0; // the supervisor's

    alignas(cache_line) std::atomic<std::size_t> workers_awake_{0};
    std::atomic<std::size_t> kernels_ended_{0};
};

} // namespace danbi::runtime
