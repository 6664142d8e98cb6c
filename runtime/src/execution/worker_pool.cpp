#include "execution/worker_pool.h"

#include "execution/notifier.h"
#include "execution/run.h"

#include <bit>
#include <climits>

namespace danbi::runtime {

Unit &WorkerPool::add_unit()
{
    if (units_.size() % word_bits == 0)
        scheduled_.emplace_back(0);
    return units_.emplace_back(*this, units_.size());
}

void WorkerPool::schedule(const Unit &unit)
{
    if (is_scheduled(unit))
        return;
    scheduled_[unit.index / word_bits].fetch_or(bit(unit));
    run_.jitter();
    if (needs_waking())
        wake(1);
}

void WorkerPool::unschedule(const Unit &unit)
{
    unit.lock.assert_held();
    if (is_scheduled(unit))
        scheduled_[unit.index / word_bits].fetch_and(~bit(unit));
}

bool WorkerPool::is_scheduled(const Unit &unit) const
{
    return (scheduled_[unit.index / word_bits].load() & bit(unit)) != 0;
}

Unit *WorkerPool::first_scheduled(std::size_t from_index)
{
    std::uint64_t wanted = ~std::uint64_t{0} << from_index % word_bits;
    for (std::size_t word = from_index / word_bits; word < scheduled_.size(); ++word) {
        if (const std::uint64_t found = scheduled_[word].load() & wanted)
            return &units_[word * word_bits + static_cast<std::size_t>(std::countr_zero(found))];
        wanted = ~std::uint64_t{0};
    }
    return nullptr;
}

void WorkerPool::recruit()
{
    if (needs_waking() && first_scheduled(0))
        wake(1);
}

void WorkerPool::idle(const Notifier &notifier)
{
    assert(Lock::none_held());
    const auto has_news = [&] { return first_scheduled(0) || notifier.has_news() || dismissed(); };

    ++spinners_;
    const bool found = spin_until(patience_, has_news);
    --spinners_;
    if (found)
        return;

    run_.worker_rests();
    const std::uint32_t wakings = wakings_.load();
    run_.jitter();
    ++sleepers_;
    if (!has_news()) {
        run_.jitter();
        futex_wait(wakings_, wakings);
    }
    --sleepers_;
    run_.worker_wakes();
}

void WorkerPool::dismiss()
{
    dismissed_.store(true);
    wake_all();
}

void WorkerPool::wake_all()
{
    wake(INT_MAX);
}

void WorkerPool::wake(int workers)
{
    ++wakings_;
    futex_wake(wakings_, workers);
}

} // namespace danbi::runtime
