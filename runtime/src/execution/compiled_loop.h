// A loop that codegen has compiled for some kernels of this run: see <danbi/loop.h>.
//
// The same firings can always be made by separate calls. Those are faster if the compiler did badly, or if a
// cycle holds so many items that each call is long. So both ways are timed, and the faster one is used.
#pragma once

#include "base/clock.h"
#include "base/waiting.h"

#include <danbi/loop.h>

#include <array>
#include <atomic>
#include <span>
#include <vector>

namespace danbi::runtime {

class BlockContext;
class Kernel;
class Worker;

class CompiledLoop {
public:
    static constexpr std::size_t most_members = 32;

    // What one call works on. Each list follows the loop's members, and a member that only copies has no
    // context.
    struct Call {
        std::array<BlockContext *, most_members> contexts;
        std::array<void *, most_members> structs;
        std::array<std::uint64_t, most_members> made; // run() sets these counts of firings.
        const bool *is_tight = nullptr;
    };

    CompiledLoop(const danbi_loop &code, std::vector<Kernel *> kernels);

    std::span<const danbi_loop_step> steps() const { return {code_.steps, code_.step_count}; }
    std::span<const danbi_loop_link> links() const { return {code_.links, code_.link_count}; }
    std::uint64_t firings_in_lap(std::size_t member) const { return firings_in_lap_[member]; }

    // Returns whether the next laps should be made by the compiled code. The caller then records how long
    // they took, whichever way it made them.
    bool is_chosen(const Call &call);
    void record(bool was_compiled, Nanos duration, std::uint64_t laps);
    void give_up() { fitness_.store(Fitness::unfit, relaxed); }

    // The contexts must have their windows, and must have begun. Returns whether all laps were made.
    bool run(Call &call, std::uint64_t laps, Worker &worker) const;

    // Separate calls tell how the members share the time of the compiled code.
    Nanos share_of(std::size_t member) const { return shares_[member].load(relaxed); }
    void set_share(std::size_t member, Nanos time) { shares_[member].store(time, relaxed); }

    const std::vector<Kernel *> members;

private:
    enum class Fitness { unknown, fit, unfit };

    // Batches on several workers may use one loop. What they share only steers a choice, so it is relaxed.
    static constexpr auto relaxed = std::memory_order_relaxed;

    struct Way {
        std::atomic<double> lap_nanos{0}; // This is 0 until the way has been tried.
        std::atomic<Nanos> last_duration{0};
    };

    const danbi_loop &code_;
    std::vector<std::uint64_t> firings_in_lap_;
    std::vector<const void *> marks_;
    std::vector<std::atomic<Nanos>> shares_;
    std::atomic<Fitness> fitness_{Fitness::unknown};

    alignas(cache_line) Way separate_;
    Way compiled_;
    std::atomic<Nanos> since_trial_{0}; // The faster way has worked this long since the other was tried.
    std::atomic<Nanos> one_in_{2};
};

} // namespace danbi::runtime
