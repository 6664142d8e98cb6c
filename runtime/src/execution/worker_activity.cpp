#include "execution/worker_activity.h"

#include "execution/kernel.h"

#include <algorithm>

namespace danbi::runtime {

// The spare counters keep the next worker's out of the same cache line.
WorkerActivity::WorkerActivity(const Run &run)
    : timed_run_(run), counters_(run.kernels.size() + cache_line / sizeof(Counters))
{}

void WorkerActivity::start_clocks()
{
    core_watch_.start();
    clock_ = now();
}

void WorkerActivity::enter(const Kernel &kernel, const char *fiber_stack)
{
    fiber_stack_ = fiber_stack;
    context_ = nullptr;
    book(Account::scheduler);
    entered_at_.store(clock_, relaxed);
    set_kernel(&kernel);
}

Nanos WorkerActivity::leave()
{
    set_kernel(nullptr);
    book(Account::kernel);
    task_totals_.work += clock_ - entered_at();
    return clock_ - entered_at();
}

void WorkerActivity::count(const Kernel &kernel, std::uint64_t firings, Nanos start, Nanos duration)
{
    if (!task_totals_.first_kernel)
        task_totals_.first_kernel = &kernel;
    task_totals_.firings += task_totals_.first_kernel == &kernel ? firings : 0;
    add(counters_[kernel.index].firings, firings);
    add(counters_[kernel.index].work, duration);
    if (off_core_.time > 0) [[unlikely]]
        count_off_core(counters_[kernel.index], duration);
    calls.add({start, duration, static_cast<std::uint32_t>(kernel.index)});
    if (last_firing_at() == clock_)
        return;
    last_firing_at_.store(clock_, relaxed);
    time_accounts_.show();
}

// The kernels that have shared a stretch share its time off the core in the same proportions.
void WorkerActivity::count_off_core(Counters &counters, Nanos duration)
{
    const double share =
        static_cast<double>(duration) / static_cast<double>(std::max<Nanos>(clock_ - entered_at(), 1));
    add(counters.off_core, static_cast<Nanos>(share * static_cast<double>(off_core_.time)));
    add(counters.core_wait, static_cast<Nanos>(share * static_cast<double>(off_core_.waited)));
}

void WorkerActivity::book(Account account)
{
    const Nanos before = std::exchange(clock_, now());
    off_core_ = {};
    if (account >= Account::stall)
        core_watch_.after_rest(before, clock_);
    else
        off_core_ = core_watch_.after_work(before, clock_);
    if (last_firing_at() == 0 && (before < timed_run_.started_at() || !timed_run_.clock_runs())) {
        time_accounts_.clear(); // A run is timed from its first firing.
        return;
    }
    time_accounts_.add(account, clock_ - before);
    time_accounts_.add(Account::core_wait, off_core_.waited);
    if (account == Account::stall)
        calls.add({before, clock_ - before, Call::stall});
}

void WorkerActivity::end_reserving(Nanos began)
{
    constexpr Nanos longest = 50 * microsecond; // A longer sample means that the thread lost its core.
    if (began != 0)
        time_accounts_.add(Account::reserving, timed_one_in * std::min(now() - began, longest));
}

} // namespace danbi::runtime
