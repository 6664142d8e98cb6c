// The order in which kernels are initialised, and when they may fire.
//
// Kernels are settled in *waves*: first all that wait for no description, and then those for which one has
// come. Their init hooks run one at a time, in the file's order within a wave. The run starts once every wave
// that the init hooks themselves bring about has been initialised. A later wave fires once all of it has.
#pragma once

#include "base/waiting.h"

#include <deque>
#include <vector>

namespace danbi::runtime {

class Kernel;
class Run;
class WakeList;

class Startup {
public:
    explicit Startup(Run &run) : run_(run) {}

    bool started() const { return started_.load(); }
    bool is_turn_of(const Kernel &kernel) const { return turn_.load() == &kernel; }
    std::size_t turns_ended() const { return turns_ended_.load(); }
    void end_turn(WakeList &wakes);

    // Any thread calls this when something has happened that a kernel may be waiting for in order to settle.
    void ask_for_settling();
    bool is_settling_due() const { return is_settling_due_.load(); }

    // ---- The supervisor calls these ----

    // Before the start, a wave must wait for the init hooks of the one before it.
    bool may_settle() const { return started() || is_between_waves_.load(); }
    void begin_settling() { is_settling_due_.store(false); }

    // Lets the workers at these kernels, whose units are complete. The wave may be empty.
    void add_wave(const std::vector<Kernel *> &wave);
    void go_on(); // This follows the first wave when the run begins, and each later one at once.

private:
    struct Turn {
        Kernel *kernel;
        std::atomic<bool> *release = nullptr; // The last kernel of a late wave sets this.
    };

    void pass_turn(WakeList &wakes) DANBI_REQUIRES(lock_);

    Run &run_;
    alignas(cache_line) std::atomic<bool> started_{false}; // Every look at a kernel reads this line.
    alignas(cache_line) std::atomic<const Kernel *> turn_{nullptr};
    std::atomic<bool> is_settling_due_{false}, is_between_waves_{false};
    std::atomic<std::size_t> turns_ended_{0};
    std::deque<std::atomic<bool>> late_releases_;

    Lock lock_{Lock::Level::leaf};
    std::deque<Turn> turns_ DANBI_GUARDED_BY(lock_);
};

} // namespace danbi::runtime
