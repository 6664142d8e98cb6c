// Steps the kernels of this process: it works the gate, waits until they are at rest, and says how they stand
// then.
#pragma once

#include "observe/kernel_state.h"
#include "observe/stepper.h"

#include <deque>

namespace danbi::runtime {

class DeadlockDetector;
class Run;
class Worker;

class LocalStepper final : public Stepper {
public:
    LocalStepper(Run &run, DeadlockDetector &detector, const std::deque<Worker> &workers);

    void pause() override;
    void step(Stride stride, const Kernel *kernel) override;
    void resume() override { resume_after(gate_.last_hit()); }
    void set(Breakpoint breakpoint) override;
    bool remove(std::uint64_t breakpoint) override;
    void let_go() override;
    std::optional<PauseState> poll() override;
    PauseState pause_state() const override;
    Capture items(const Queue &queue, std::uint64_t first, std::uint64_t count) override;

    void hold(PauseState state = {"pause",
                                  "paused"}); // This is pause(), and does nothing to a cancelled run.
    void resume_after(std::uint64_t hit);     // The run stays paused if the gate knows of a later hit.
    void list_kernels(); // The supervisor calls this when kernels have been settled, and so grouped anew.

    // A step with no kernel tries them in this order. Those that are ready waited only for a step when the
    // run came to rest.
    const std::vector<const Kernel *> &order() const { return order_; }
    const std::vector<std::size_t> &ready() const { return ready_; }

private:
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
    std::vector<std::size_t> ready_;

    Nanos deadline_ = 0;
    PauseState pause_state_;

    Stride stride_ = Stride::firing;
    const Kernel *chosen_ = nullptr;    // The user has named this kernel for the step.
    const Kernel *permitted_ = nullptr; // This kernel holds the permit now.
    std::size_t next_in_order_ = 0;
};

} // namespace danbi::runtime
