// One run of one graph. It owns the workers, and the thread that calls poll() is the supervisor. It installs
// no signal handler, prints nothing and never exits: that is the host's business.
#pragma once

#include "engine/changes.h"
#include "engine/latency_keeper.h"
#include "engine/live_view.h"
#include "engine/settler.h"
#include "execution/run.h"
#include "execution/worker.h"
#include "observe/deadlock_detector.h"
#include "observe/local_stepper.h"
#include "observe/observed_run.h"
#include "observe/sampler.h"

namespace danbi::runtime {

// The other processes of a shared run, whose figures the first one shows beside its own.
class Peers {
public:
    virtual void add_to(Stats &stats) const = 0;
    virtual void add_to(std::vector<std::string> &thread_names) const = 0;
    // This returns how many calls were dropped.
    virtual std::uint64_t drain_calls(bool wants_more, const TakeCall &take) = 0;
    virtual const Run &whole_graph() const = 0; // Its queues have the positions that were last reported.
    virtual const std::vector<int> &processes_here() const = 0; // These are the ranks on this machine.

protected:
    ~Peers() = default;
};

class Engine final : public ObservedRun {
public:
    // Both throw Error.
    Engine(Description description, Settings settings);
    void start();

    ~Engine();
    Engine(const Engine &) = delete;
    Engine &operator=(const Engine &) = delete;

    // The supervisor calls this until done(). It sleeps until there is news, one of `others` is ready, or
    // about `at_most` has passed.
    void poll(std::span<pollfd> others = {}, Nanos at_most = second);
    bool done() const { return run_.done(); }

    // Joins the workers and logs the closing warnings, once the run is done().
    ExitStatus conclude();

    Run &run() override { return run_; }
    Stepper &stepper() override { return stepper_of_ranks ? *stepper_of_ranks : stepper_; }
    LocalStepper &local_stepper() { return stepper_; }
    std::vector<int> processes_to_debug() const override;
    const Run &whole_graph() const override { return peers ? peers->whole_graph() : run_; }
    Stats stats(bool final) override;
    std::vector<std::string> thread_names() const override;
    std::uint64_t drain_calls(bool wants_more, const TakeCall &take) override;
    void stop() override;

    std::vector<std::string> kernels_at_work(bool in_firings_only) const;
    std::deque<Worker> &workers() { return workers_; }
    Changes &changes() { return changes_; }
    DeadlockDetector &detector() { return detector_; }
    const Settler &settler() const { return settler_; }
    Description &description() { return description_; }

    Peers *peers = nullptr;
    Stepper *stepper_of_ranks = nullptr; // Every rank has one, and only the first has `peers`.

private:
    void settle();
    void replace_policies();
    void tick();
    Nanos fit_to_load(Nanos time);
    void interrupt_blocked_kernels() const;
    void dismiss_workers();

    Description description_;
    Run run_;
    Settler settler_{run_, description_};
    Changes changes_{run_};
    LatencyKeeper latency_{run_};
    std::deque<Worker> workers_;
    std::deque<LiveView> views_; // Each wave gets a new one, and a worker may still be using an older.
    DeadlockDetector detector_{run_};
    Sampler sampler_{run_, workers_};
    LocalStepper stepper_{run_, detector_, workers_};
    Nanos ticked_at_ = 0, tick_period_ = 0, next_tick_ = 0;
    Nanos worked_ = 0; // The workers had worked this long at the last tick.
    danbi_state state_at_tick_ = DANBI_RUNNING;
};

} // namespace danbi::runtime
