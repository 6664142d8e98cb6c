// What firings, reserves and commits must pass while a run is being stepped. A run that nobody steps pays
// one load of a flag.
//
// The gate is engaged while the run is paused or has breakpoints. Kernels then make one firing at a time,
// with no fusing and no spans. While it is paused, only the kernel that holds the permit may move. Work
// that began before the gate was engaged goes on to its next reserve or commit, or a batch to its end.
#pragma once

#include "execution/breakpoint.h"
#include "queues/wait.h"

namespace danbi::runtime {

class Port;

enum class Stride { operation, firing };

// Something that a kernel has done, and that may complete a step.
struct StepEvent {
    enum class Kind { reserve, refusal, commit, firing, finish };

    Kind kind;
    const Kernel *kernel;
    const Port *port = nullptr; // null for all ports of a block kernel
    std::uint64_t count = 0;    // items, or with no port the firing's number
};

struct Hit {
    std::uint64_t breakpoint;
    const Kernel *kernel;
    std::string message;
    std::uint64_t item = never; // that met a condition
};

class Gate {
public:
    bool engaged() const { return engaged_.load(); }
    bool paused() const { return paused_.load(); }

    // ---- For kernels, under their unit's lock ----

    bool holds(const Kernel &kernel) const { return paused() && permitted_.load() != &kernel; }

    // Whether work that is otherwise ready must wait. A step runs one task at a time.
    bool holds_task(const Kernel &kernel, Waits &waits) const
    {
        return paused() && denies_task(kernel, waits);
    }

    // True if a breakpoint has just paused the run instead.
    bool stops_before(const Kernel &kernel, std::uint64_t firing)
    {
        return engaged() && hits_firing(kernel, firing);
    }

    void note(const StepEvent &event)
    {
        if (!engaged())
            return;
        const LockGuard hold(lock_);
        spend_permit(event);
    }

    // Calls `commit` unless the kernel is held. Commits take turns here, so that the queues still stand as a
    // breakpoint found them when the run has come to rest.
    template <typename Commit>
    bool pass(const StepEvent &event, Commit commit)
    {
        if (!engaged()) {
            commit();
            return true;
        }
        const LockGuard hold(lock_);
        if (holds(*event.kernel))
            return false;
        commit();
        spend_permit(event);
        check_breakpoints(*event.kernel);
        return true;
    }

    // ---- For the supervisor, which then tells the kernels ----

    void pause();
    void resume();
    void permit(const Kernel &kernel, Stride stride);
    bool withdraw_permit(); // whether it was still unspent
    std::optional<StepEvent> take_step_event();
    std::optional<Hit> take_hit();

    void set(Breakpoint breakpoint); // replaces one of the same id
    bool remove(std::uint64_t id);
    void remove_all();

    // For good: a cancelled run must end.
    void dismantle();

private:
    bool denies_task(const Kernel &kernel, Waits &waits) const;
    bool hits_firing(const Kernel &kernel, std::uint64_t firing);
    void spend_permit(const StepEvent &event);
    void check_breakpoints(const Kernel &committer);
    void trip(Hit hit);
    void set_paused(bool paused);

    std::atomic<bool> engaged_{false};
    std::atomic<bool> paused_{false};
    std::atomic<const Kernel *> permitted_{nullptr};

    Lock lock_; // taken after a unit's
    bool dismantled_ = false;
    Stride stride_ = Stride::firing;
    std::vector<Breakpoint> breakpoints_;
    std::optional<StepEvent> step_event_;
    std::optional<Hit> hit_;
};

} // namespace danbi::runtime
