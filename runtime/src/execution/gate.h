// Firings, reserves and commits must pass the gate while a run is being stepped. A run that nobody steps pays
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
    const Port *port = nullptr; // This is null for a block kernel, which uses all its ports at once.
    std::uint64_t count = 0;    // This counts items, or with no port gives the firing's number.
};

struct Hit {
    std::uint64_t breakpoint;
    const Kernel *kernel;
    std::string message;
    std::uint64_t item = never;
};

class Gate {
public:
    bool engaged() const { return engaged_.load(); }
    bool paused() const { return paused_.load(); }

    // ---- Kernels call these under their unit's lock ----

    bool holds(const Kernel &kernel) const { return paused() && permitted_.load() != &kernel; }

    // Returns whether work that is otherwise ready must wait. A step runs one task at a time.
    bool holds_task(const Kernel &kernel, Waits &waits) const
    {
        return paused() && denies_task(kernel, waits);
    }

    // Returns true if a breakpoint has just paused the run before this firing.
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

    // ---- The supervisor calls these, and then wakes the kernels ----

    void pause();
    void resume(std::uint64_t after_hit); // The gate stays shut if it knows of a later hit.
    void permit(const Kernel &kernel, Stride stride);
    bool withdraw_permit(); // This returns whether the permit was still unspent.
    std::optional<StepEvent> take_step_event();
    std::optional<Hit> take_hit();

    void set(Breakpoint breakpoint); // This replaces a breakpoint with the same id.
    bool remove(std::uint64_t id);
    void remove_all();

    // The pauses that breakpoints cause are numbered from 1. Ranks pass the number on before any item that
    // was committed with the hit, so the reader is held before it can take that item.
    std::uint64_t last_hit();
    std::uint64_t open_hit(); // This is 0 once the run has resumed after the last hit.
    void follow_hit(std::uint64_t number);

    // Opens the gate for good, since a cancelled run must end.
    void dismantle();

private:
    bool denies_task(const Kernel &kernel, Waits &waits) const;
    bool hits_firing(const Kernel &kernel, std::uint64_t firing);
    void spend_permit(const StepEvent &event) DANBI_REQUIRES(lock_);
    void check_breakpoints(const Kernel &committer) DANBI_REQUIRES(lock_);
    void trip(Hit hit) DANBI_REQUIRES(lock_);
    void set_paused(bool paused) DANBI_REQUIRES(lock_);

    // These are written under the lock, and read without it.
    std::atomic<bool> engaged_{false};
    std::atomic<bool> paused_{false};
    std::atomic<const Kernel *> permitted_{nullptr};

    Lock lock_{Lock::Level::gate};
    bool dismantled_ DANBI_GUARDED_BY(lock_) = false;
    Stride stride_ DANBI_GUARDED_BY(lock_) = Stride::firing;
    std::vector<Breakpoint> breakpoints_ DANBI_GUARDED_BY(lock_);
    std::optional<StepEvent> step_event_ DANBI_GUARDED_BY(lock_);
    std::optional<Hit> hit_ DANBI_GUARDED_BY(lock_);
    std::uint64_t last_hit_ DANBI_GUARDED_BY(lock_) = 0, resumed_after_ DANBI_GUARDED_BY(lock_) = 0;
};

} // namespace danbi::runtime
