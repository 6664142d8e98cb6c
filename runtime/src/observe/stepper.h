// Pauses and steps a run, for the commands of the protocol. Only the supervisor calls this.
#pragma once

#include "base/error.h"
#include "execution/gate.h"
#include "execution/pause_state.h"
#include "observe/probe.h"

namespace danbi::runtime {

class Stepper {
public:
    // While this is true, the only command that may be given is let_go().
    bool is_settling() const { return phase_ == Phase::stepping || phase_ == Phase::settling; }
    bool is_paused() const { return phase_ == Phase::paused; }

    // poll() answers each of these with one PauseState, unless the run ends first. They throw Error.
    virtual void pause() = 0;
    virtual void step(Stride stride, const Kernel *kernel) = 0; // With no kernel, the next in order steps.

    virtual void resume() = 0;
    virtual void set(Breakpoint breakpoint) = 0;
    virtual bool remove(std::uint64_t breakpoint) = 0;
    virtual void let_go() = 0; // This removes the breakpoints and resumes.

    // The supervisor calls this often. It returns a state when the run has just come to rest.
    virtual std::optional<PauseState> poll() = 0;

    // These are valid while the run is paused. The second is as items_in, and throws Error.
    virtual PauseState pause_state() const = 0;
    virtual Capture items(const Queue &queue, std::uint64_t first, std::uint64_t count) = 0;

protected:
    enum class Phase { free, stepping, settling, paused };

    // Kernel code cannot be stopped, and may sleep for ever. The user gets an answer all the same.
    static constexpr Nanos patience_with_step = 5 * second;
    static constexpr Nanos patience_with_others = second;

    ~Stepper() = default;

    void require_pause() const
    {
        if (!is_paused())
            throw Error(exit_invalid, "the run is not paused; pause it before you step");
    }

    Phase phase_ = Phase::free;
};

} // namespace danbi::runtime
