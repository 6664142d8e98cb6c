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
    std::deque<Worker> &workers() { return workers_; }
    Run &run() { return run_; }
    Stepper &stepper() { return stepper_; }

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
