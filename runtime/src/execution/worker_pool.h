// Workers that share a set of units. A unit is *scheduled* while it may have work, and workers sleep while
// none is. A run has one pool for its ordinary kernels and one for each blocking kernel.
//
// The pool has no word that all its workers write. A unit's bit is written by those that feed it or take from
// it, and workers count themselves idle in a *neighbourhood*: a few that share a cache and a NUMA node.
//
// Bits and counts are sequentially consistent: a waker sets a bit and then counts the sleepers, a worker
// counts itself and then reads the bits, and one must see the other (tests/models/sleep_wake.pml).
#pragma once

#include "execution/unit.h"

#include <deque>

namespace danbi::runtime {

class Notifier;
class Run;
struct Placement;

struct Neighbourhood {
    static constexpr std::size_t most_workers = 8;

    std::size_t first_worker = 0, domain = 0;
    unsigned node = 0;
    std::vector<Neighbourhood *> nearest_first; // This lists all of the pool's, beginning with this one.

    alignas(cache_line) std::atomic<std::uint32_t> spinners{0};
    std::atomic<std::uint32_t> sleepers{0};
    std::atomic<std::uint32_t> awake{0}; // Spinners count as awake.
    std::atomic<std::uint32_t> wakings{0};
};

class WorkerPool {
public:
    WorkerPool(Run &run, std::size_t size, Nanos patience);

    // Each worker calls this once, in the order of the run's placement, and counts as awake from then on.
    Neighbourhood &enrol();

    Unit &add_unit();
    std::deque<Unit> &units() { return units_; }

    // Wakes the sleeper that is nearest to `from`, which is one of this pool's neighbourhoods or null.
    void schedule(const Unit &unit, const Neighbourhood *from = nullptr);
    void unschedule(const Unit &unit);
    bool is_scheduled(const Unit &unit) const;
    Unit *first_scheduled(std::size_t from_index);

    // Returns a unit that was scheduled from the same domain, and so has its items in the shared cache. It is
    // null if there is none, or only one domain.
    Unit *scheduled_near(const Neighbourhood &home, std::size_t from_index);

    // Passes the wake-up on if there is more work than the caller took.
    void recruit(const Neighbourhood &home);

    // Returns when a unit may have work, the worker has a notice, or the pool is dismissed.
    void idle(const Notifier &notifier, Neighbourhood &home);
    void wake_all();
    Nanos patience() const { return is_light() ? 0 : patience_; }

    // Under a light load no worker spins, and none wakes another for work that it will soon do itself. In
    // case it does not, the supervisor calls this every few milliseconds, which wakes a worker for what is
    // left.
    void note_load(bool is_light);

    bool has_idle_worker() const;
    bool all_rest() const; // Each worker was at rest at some moment of this call.

    void dismiss();
    bool dismissed() const { return dismissed_.load(); }

    const std::size_t size;

private:
    // A word holds the bits of as few units as keeps a look at all words short.
    struct alignas(cache_line) Word {
        std::atomic<std::uint64_t> bits{0};
        std::atomic<std::size_t> domain{0}; // The last bit was set from here. It is a hint, so it is relaxed.
    };

    std::uint64_t bit(std::size_t unit) const { return std::uint64_t{1} << (unit & ((1U << shift_) - 1)); }
    Unit *lowest_unit(std::size_t word, std::uint64_t bits);

    void form_neighbourhoods(const Placement &placement);
    bool is_light() const { return is_light_.load(std::memory_order_relaxed); }
    void wake_for_scheduled(const Neighbourhood &from);
    static Neighbourhood *to_wake(const Neighbourhood &from);
    static void wake(Neighbourhood &neighbourhood, int workers);

    Run &run_;
    const Nanos patience_;              // An idle worker spins this long before it sleeps.
    std::atomic<bool> is_light_{false}; // This is only a hint, so it is relaxed.
    const unsigned shift_;              // A word has the bits of 2^shift_ units.
    std::deque<Unit> units_;
    std::deque<Word> words_;
    std::deque<Neighbourhood> neighbourhoods_;
    std::size_t enrolled_ = 0;
    std::atomic<bool> dismissed_{false};
};

} // namespace danbi::runtime
