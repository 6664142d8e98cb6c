// The supervisor's side of stepping: it works the gate, waits until the run is at rest, and says how it
// stands then.
#pragma once

#include "execution/gate.h"
#include "execution/pause_state.h"
#include "observe/kernel_state.h"

#include <deque>

namespace danbi::runtime {

class DeadlockDetector;
class Run;
class Worker;

class Stepper {
public:
    Stepper(Run &run, DeadlockDetector &detector, const std::deque<Worker> &workers);

    // While this is true, the only command that may be given is let_go().
    bool is_settling() const { return phase_ == Phase::stepping || phase_ == Phase::settling; }
    bool is_paused() const { return phase_ == Phase::paused; }

    // poll() answers each of these with one PauseState, unless the run ends first. They throw Error.
    void pause(std::string reason = "pause");
    void step(Stride stride, const Kernel *kernel); // With no kernel, the next in order steps.

    void resume();
    void set(Breakpoint breakpoint);
    bool remove(std::uint64_t breakpoint);
    void let_go(); // This removes the breakpoints and resumes.

    void list_kernels(); // The supervisor calls this when kernels have been settled, and so grouped anew.

    // The supervisor calls this often. It returns a state when the run has just come to rest.
    std::optional<PauseState> poll();

    // This is valid while the run is paused.
    PauseState pause_state() const;

private:
    enum class Phase { free, stepping, settling, paused };

    void refuse_if_shared() const;
    void settle();
    std::optional<KernelStates> states_at_rest();
    bool is_long_in_code(const Kernel &kernel) const;
    bool permit_next(const KernelStates &states);
    void explain(const KernelStates &states);

    Run &run_;
    Gate &gate_;
    DeadlockDetector &detector_;
    const std::deque<Worker> &workers_;
    std::vector<const Kernel *> order_;

    Phase phase_ = Phase::free;
    Nanos deadline_ = 0;
    PauseState pause_state_;

    Stride stride_ = Stride::firing;
    const Kernel *chosen_ = nullptr;    // The user has named this kernel for the step.
    const Kernel *permitted_ = nullptr; // This kernel holds the permit now.
    std::size_t next_in_order_ = 0;
};

} // namespace danbi::runtime
