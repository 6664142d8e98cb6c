// Workers that share a set of units. A unit is *scheduled* while it may have work, and workers sleep while
// none is. A run has one pool for its ordinary kernels and one for each blocking kernel.
//
// Every atomic here is sequentially consistent: a waker sets a bit and then counts the sleepers, a
// worker counts itself and then reads the bits, and one must see the other (tests/models/sleep_wake.pml).
#pragma once

#include "execution/unit.h"

#include <deque>

namespace danbi::runtime {

class Notifier;
class Run;

class WorkerPool {
public:
    WorkerPool(Run &run, std::size_t size, Nanos patience) : size(size), run_(run), patience_(patience) {}

    Unit &add_unit();
    std::deque<Unit> &units() { return units_; }

    void schedule(const Unit &unit);
    void unschedule(const Unit &unit);
    bool is_scheduled(const Unit &unit) const;
    Unit *first_scheduled(std::size_t from_index);

    // Passes the wake-up on if there is more work than the caller took.
    void recruit();

    // Returns when a unit may have work, the worker has a notice, or the pool is dismissed.
    void idle(const Notifier &notifier);
    void wake_all();
    Nanos patience() const { return patience_; }

    bool has_idle_worker() const { return sleepers_.load() + spinners_.load() > 0; }

    void dismiss();
    bool dismissed() const { return dismissed_.load(); }

    const std::size_t size;

private:
    static constexpr std::size_t word_bits = 64;
    static std::uint64_t bit(const Unit &unit) { return std::uint64_t{1} << unit.index % word_bits; }

    bool needs_waking() const { return sleepers_.load() > 0 && spinners_.load() == 0; }
    void wake(int workers);

    Run &run_;
    const Nanos patience_; // An idle worker spins this long before it sleeps.
    std::deque<Unit> units_;
    std::deque<std::atomic<std::uint64_t>> scheduled_;
    std::atomic<bool> dismissed_{false};

    alignas(cache_line) std::atomic<std::uint32_t> spinners_{0};
    std::atomic<std::uint32_t> sleepers_{0};
    std::atomic<std::uint32_t> wakings_{0};
};

} // namespace danbi::runtime
