// What all kernels and workers of one run share: the graph's parts and how the run stands.
#pragma once

#include "base/error.h"
#include "execution/change_log.h"
#include "execution/description.h"
#include "execution/descriptor_watch.h"
#include "execution/event_log.h"
#include "execution/gate.h"
#include "execution/pacing.h"
#include "execution/run_files.h"
#include "execution/startup.h"
#include "queues/ring.h"

#include <functional>
#include <memory>

namespace danbi::runtime {

class WorkerPool;
class Kernel;
class WakeList;
class FusedGroup;
class CompiledLoop;
class CycleRunner;
struct Scheduler;

// Workers exchange messages with other processes through these. Each returns at once if another thread is
// doing so.
class WorkerHooks {
public:
    virtual void before_task(Nanos clock) = 0;
    virtual void before_rest(WorkerPool &pool) = 0; // This may spin until the pool has work.

    virtual bool may_hold_wakeups() = 0; // This is true while some thread is exchanging messages.

protected:
    ~WorkerHooks() = default;
};

// A strongly connected part of the graph.
struct Cycle {
    std::vector<Kernel *> kernels;
    std::vector<Queue *> inner, entering;
    std::atomic<std::size_t> open_exits{0};
    CycleRunner *runner = nullptr;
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
    void fail_draining(const std::string &kernel, const std::string &message); // This only stops the run.
    ExitStatus status() const;

    // Replaces the old files if the run is complete, and else keeps them. No kernel may still be writing.
    void settle_files(bool is_abandoned = false);

    // Processes that share a run tell each other their state and fault, which is the status that end_with()
    // gave.
    ExitStatus fault() const { return status_.load(); }
    void follow(danbi_state state, ExitStatus fault);

    bool started() const { return startup.started(); }
    bool has_fired() const { return has_fired_.load(); }
    Nanos started_at() const { return started_at_.load(); }
    void begin();
    void note_start();
    void kernel_ended();

    // The clock stands still while the run rests in a pause, which moves started_at() on by as much.
    bool clock_runs() const { return started() && held_at_.load() == 0; }
    void hold_clock();
    void start_clock();
    Nanos elapsed_at(Nanos time) const;

    static bool is_cut(const Queue &queue); // One of its ends is in another process.

    void schedule_all();
    void neighbourhood_rests();
    bool all_workers_rest() const;

    void jitter() const
    {
        if (settings.tuning.jitter) [[unlikely]]
            settings.tuning.jitter();
    }

    const Settings settings;
    const Scheduler &scheduler;
    MemoryBudget budget;
    Doorbell doorbell; // Ringing this wakes the supervisor.
    EventLog log{doorbell};
    DescriptorWatch descriptors{doorbell};
    RunFiles files;
    ChangeLog changes_to_record, changes_to_send;
    Pacing pacing;
    std::function<void()> when_all_workers_rest;
    WorkerHooks *hooks = nullptr;

    alignas(cache_line) Gate gate;
    Startup startup{*this};

    // These are fixed once the graph is assembled, but for the rates and groups of kernels that settle later.
    GraphShape shape;
    std::vector<std::unique_ptr<Kernel>> kernels;
    std::deque<Queue> queues;
    std::deque<AwaitedSignal> signals; // There is one for each queue, which the supervisor gives.
    std::deque<Cycle> cycles;
    std::vector<std::unique_ptr<FusedGroup>> groups;
    std::vector<std::unique_ptr<CompiledLoop>> loops;
    std::vector<std::unique_ptr<CycleRunner>> runners;
    std::vector<std::unique_ptr<WorkerPool>> pools; // The ordinary pool is the first.

private:
    // Every reserve reads this cache line, and it is written only a few times in a run.
    alignas(cache_line) std::atomic<danbi_state> state_{DANBI_RUNNING};
    std::atomic<ExitStatus> status_{exit_finished};
    std::atomic<bool> has_fired_{false}; // Every init hook before the start has succeeded.
    std::atomic<Nanos> started_at_{0};
    std::atomic<Nanos> held_at_{0};
    Nanos elapsed_when_held_ = 0; // Only the supervisor uses this.

    alignas(cache_line) std::atomic<std::size_t> kernels_ended_{0};
};

} // namespace danbi::runtime
