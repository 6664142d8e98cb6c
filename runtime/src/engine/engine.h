// One run of one graph. It owns the workers; the thread that calls tend() is the supervisor. It installs no
// signal handler, prints nothing and never exits: that is the host's business.
#pragma once

#include "engine/live_view.h"
#include "engine/run.h"
#include "liveness/reviewer.h"
#include "monitor/sampler.h"
#include "scheduling/worker.h"
#include "stepping/stepper.h"

namespace danbi::runtime {

// The other ranks, as rank 0 shows them beside its own part.
class Partners {
public:
    using TakeCall = std::function<void(std::size_t thread, const Call &)>; // timed from the first firing

    virtual void add_to(Stats &stats) const = 0;
    virtual void add_to(std::vector<std::string> &thread_names) const = 0;
    virtual std::uint64_t drain_calls(bool wants_more, const TakeCall &take) = 0; // gives those dropped
    virtual const Run &whole_graph() const = 0; // with every queue's positions as last reported

protected:
    ~Partners() = default;
};

class Engine {
public:
    // Both throw Error.
    Engine(Description description, Settings settings);
    void start();

    ~Engine();
    Engine(const Engine &) = delete;
    Engine &operator=(const Engine &) = delete;

    // Call until done(). Sleeps until there is news, one of `others` is ready, or about `at_most` has passed.
    void tend(std::span<pollfd> others = {}, Nanos at_most = second);
    bool done() const { return run_.done(); }

    // Ends the sources, a pause and the breakpoints, so that the graph drains.
    void stop();

    // After done(): joins the workers and writes the closing warnings to the journal.
    ExitStatus conclude();

    Stats stats(bool final);
    std::vector<std::string> kernels_at_work(bool in_firings_only) const;
    std::vector<std::string> thread_names() const;
    std::uint64_t drain_calls(bool wants_more, const Partners::TakeCall &take);
    std::deque<Worker> &workers() { return workers_; }
    Run &run() { return run_; }
    Stepper &stepper() { return stepper_; }
    Reviewer &reviewer() { return reviewer_; }
    Description &description() { return description_; }

    Partners *partners = nullptr;

private:
    static Run &assembled(Run &run, Description &description);
    void tick();
    void interrupt_blocked_kernels() const;
    void dismiss_workers();

    Description description_;
    Run run_;
    std::deque<Worker> workers_;
    LiveView view_;
    Reviewer reviewer_{run_};
    Sampler sampler_{run_, workers_};
    Stepper stepper_{run_, reviewer_, workers_};
    Nanos ticked_at_ = 0, tick_period_ = 0, next_tick_ = 0;
    danbi_state state_at_tick_ = DANBI_RUNNING;
};

} // namespace danbi::runtime
