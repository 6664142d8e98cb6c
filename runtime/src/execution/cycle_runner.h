// Lets one worker run round a cycle, with no scheduler, lock or wake-up between its calls.
//
// A cycle that holds few items allows only short calls, one at a time, and scheduling each would take far
// longer than making it. So the worker seizes all the cycle's kernels for a slice, and fires them in turn: by
// their compiled loop if they have one, and else by separate calls. The kernels keep their own units, and go
// back to ordinary tasks in a pause, at their end, or if their calls are long enough to share among workers.
#pragma once

#include "execution/cycle_laps.h"
#include "execution/unit.h"

#include <optional>

namespace danbi::runtime {

struct Cycle;

class CycleRunner {
public:
    // Returns whether a runner can have all of this cycle's kernels.
    static bool suits(const Cycle &cycle);

    // Returns the stack that a dynamic kernel's fiber needs beyond its own, to call the rest of its cycle.
    static std::size_t stack_for_others(const Kernel &kernel);

    explicit CycleRunner(const Cycle &cycle);

    // The caller holds the lock of one of the cycle's units. While the kernels are being seized, that unit
    // must give no task. Otherwise claim() returns the runner's task, or null if an ordinary one is better.
    bool is_seizing() const { return state_.load() == State::seizing; }
    Task *claim(Unit &unit, Worker &worker);

    // A dynamic member calls this on its fiber, for a reserve that its span cannot serve. The other members
    // fire until the request can be granted. Returns null if it must go to the ordinary runtime.
    void *serve(CycleMember &member, PortHandle &handle, const Request &request);

private:
    enum class State { idle, seizing, running };

    // Each kernel has its own task, since another worker may start the runner before the last task retires.
    struct Start final : Task {
        Start(CycleRunner &runner, Kernel &kernel) : runner(runner), kernel(kernel) {}
        void run(Worker &worker) override { runner.run(worker); }
        Kernel &retire(Worker &) override { return kernel; }

        CycleRunner &runner;
        Kernel &kernel;
    };

    bool has_short_tasks() const;
    void run(Worker &worker);
    void make_separate_calls();
    bool fire(CycleMember &member);
    bool resume(CycleMember &member);
    bool let_others_fire(CycleMember &member);
    void count_call(CycleMember &member, std::uint64_t firings)
    {
        if (++calls_ >= next_look_) [[unlikely]]
            time_call(member, firings);
    }
    void time_call(CycleMember &member, std::uint64_t firings);
    void look_at_clock();
    void stop();
    void release_members(Nanos duration);

    const Run &run_;
    std::deque<CycleMember> members_; // They are listed in the order in which items flow.
    std::deque<Start> starts_;
    std::optional<CycleLaps> laps_;

    // Taking the state from idle gives a worker the members, and all the fields further down.
    std::atomic<State> state_{State::idle};
    // These two are hints that any unit reads, so they are relaxed.
    std::atomic<bool> has_paid_{false};
    std::atomic<std::uint64_t> tasks_to_skip_{0};

    std::uint64_t backoff_ = 0;
    Worker *worker_ = nullptr;
    int *errno_ = nullptr;                  // No member leaves the worker's thread while the runner has it.
    std::vector<CycleMember *> after_host_; // If one dynamic member's fiber hosts the others, they are here.
    bool is_over_ = false;
    std::uint64_t calls_ = 0, calls_to_time_ = 0, next_look_ = 0;
    Nanos last_reading_ = 0;
};

} // namespace danbi::runtime
