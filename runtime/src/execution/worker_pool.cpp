#include "execution/worker_pool.h"

#include "execution/notifier.h"
#include "execution/run.h"

#include <algorithm>
#include <bit>
#include <climits>

namespace danbi::runtime {

// There are at most two words for each worker, unless the units need more.
WorkerPool::WorkerPool(Run &run, std::size_t size, Nanos patience)
    : size(size),
      run_(run),
      patience_(patience),
      shift_(size == 1 ? 6 : std::min<unsigned>(std::bit_width(run.kernels.size() / (2 * size)), 6))
{
    // Only the workers of the ordinary pool, which is made first, are pinned.
    form_neighbourhoods(run.pools.empty() ? run.settings.placement : Placement());
}

void WorkerPool::form_neighbourhoods(const Placement &placement)
{
    for (std::size_t worker = 0; worker < size; ++worker) {
        const std::size_t domain = worker < placement.domains.size() ? placement.domains[worker] : 0;
        if (worker > 0 && domain == neighbourhoods_.back().domain &&
            worker < neighbourhoods_.back().first_worker + Neighbourhood::most_workers)
            continue;
        Neighbourhood &added = neighbourhoods_.emplace_back();
        added.first_worker = worker;
        added.domain = domain;
        added.node = worker < placement.worker_nodes.size() ? placement.worker_nodes[worker] : 0;
    }
    for (Neighbourhood &home : neighbourhoods_) {
        for (Neighbourhood &other : neighbourhoods_)
            home.nearest_first.push_back(&other);
        std::ranges::sort(home.nearest_first, {}, [&](const Neighbourhood *other) {
            const std::size_t from = home.first_worker, to = other->first_worker;
            return std::pair(placement.homes.empty() ? 0 : placement.distance(from, to),
                             (to + size - from) % size);
        });
    }
}

Neighbourhood &WorkerPool::enrol()
{
    assert(enrolled_ < size);
    Neighbourhood &home =
        *std::prev(std::ranges::upper_bound(neighbourhoods_, enrolled_++, {}, &Neighbourhood::first_worker));
    ++home.awake;
    return home;
}

Unit &WorkerPool::add_unit()
{
    if (units_.size() >> shift_ == words_.size())
        words_.emplace_back();
    return units_.emplace_back(*this, units_.size());
}

void WorkerPool::schedule(const Unit &unit, const Neighbourhood *from)
{
    if (is_scheduled(unit))
        return;
    Word &word = words_[unit.index >> shift_];
    word.bits.fetch_or(bit(unit.index));
    if (from)
        word.domain.store(from->domain, std::memory_order_relaxed);
    run_.jitter();
    if (from && is_light())
        return;
    if (Neighbourhood *sleepy = to_wake(from ? *from : neighbourhoods_.front()))
        wake(*sleepy, 1);
}

void WorkerPool::unschedule(const Unit &unit)
{
    unit.lock.assert_held();
    if (is_scheduled(unit))
        words_[unit.index >> shift_].bits.fetch_and(~bit(unit.index));
}

bool WorkerPool::is_scheduled(const Unit &unit) const
{
    return (words_[unit.index >> shift_].bits.load() & bit(unit.index)) != 0;
}

Unit *WorkerPool::lowest_unit(std::size_t word, std::uint64_t bits)
{
    return &units_[(word << shift_) + static_cast<std::size_t>(std::countr_zero(bits))];
}

Unit *WorkerPool::first_scheduled(std::size_t from_index)
{
    std::uint64_t wanted = ~(bit(from_index) - 1);
    for (std::size_t word = from_index >> shift_, end = words_.size(); word < end; ++word) {
        if (const std::uint64_t found = words_[word].bits.load() & wanted)
            return lowest_unit(word, found);
        wanted = ~std::uint64_t{0};
    }
    return nullptr;
}

Unit *WorkerPool::scheduled_near(const Neighbourhood &home, std::size_t from_index)
{
    for (std::size_t step = 0; neighbourhoods_.back().domain > 0 && step < words_.size(); ++step) {
        const std::size_t word = ((from_index >> shift_) + step) % words_.size();
        const std::uint64_t found = words_[word].bits.load();
        if (found != 0 && words_[word].domain.load(std::memory_order_relaxed) == home.domain)
            return lowest_unit(word, found);
    }
    return nullptr;
}

// A worker that spins will find the work by itself, or look once more before it sleeps.
Neighbourhood *WorkerPool::to_wake(const Neighbourhood &from)
{
    for (Neighbourhood *other : from.nearest_first) {
        const bool has_sleeper = other->sleepers.load() > 0;
        if (other->spinners.load() > 0)
            return nullptr;
        if (has_sleeper)
            return other;
    }
    return nullptr;
}

void WorkerPool::recruit(const Neighbourhood &home)
{
    if (!is_light())
        wake_for_scheduled(home);
}

void WorkerPool::note_load(bool is_light)
{
    is_light_.store(is_light, std::memory_order_relaxed);
    wake_for_scheduled(neighbourhoods_.front());
}

void WorkerPool::wake_for_scheduled(const Neighbourhood &from)
{
    if (Neighbourhood *sleepy = to_wake(from); sleepy && first_scheduled(0))
        wake(*sleepy, 1);
}

void WorkerPool::idle(const Notifier &notifier, Neighbourhood &home)
{
    assert(Lock::none_held());
    const auto has_news = [&] { return first_scheduled(0) || notifier.has_news() || dismissed(); };

    ++home.spinners;
    const bool found = spin_until(patience(), has_news);
    --home.spinners;
    if (found)
        return;

    if (--home.awake == 0)
        run_.neighbourhood_rests();
    const std::uint32_t wakings = home.wakings.load();
    run_.jitter();
    ++home.sleepers;
    if (!has_news()) {
        run_.jitter();
        futex_wait(home.wakings, wakings);
    }
    --home.sleepers;
    ++home.awake;
}

bool WorkerPool::has_idle_worker() const
{
    return std::ranges::any_of(neighbourhoods_, [](const Neighbourhood &each) {
        return each.sleepers.load() + each.spinners.load() > 0;
    });
}

bool WorkerPool::all_rest() const
{
    return std::ranges::all_of(neighbourhoods_,
                               [](const Neighbourhood &each) { return each.awake.load() == 0; });
}

void WorkerPool::dismiss()
{
    dismissed_.store(true);
    wake_all();
}

void WorkerPool::wake_all()
{
    for (Neighbourhood &neighbourhood : neighbourhoods_)
        wake(neighbourhood, INT_MAX);
}

void WorkerPool::wake(Neighbourhood &neighbourhood, int workers)
{
    ++neighbourhood.wakings;
    futex_wake(neighbourhood.wakings, workers);
}

} // namespace danbi::runtime
