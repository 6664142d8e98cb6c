#include "execution/unit.h"

#include "execution/cycle_runner.h"
#include "execution/fused_group.h"
#include "execution/kernel.h"
#include "execution/worker.h"
#include "execution/worker_pool.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

Outcome outcome_of(const Kernel &kernel, const Waits &waits)
{
    Outcome outcome{kernel.index};
    for (const Wait &wait : waits) {
        if (wait.kind == Wait::Kind::items)
            return {kernel.index, Outcome::Reason::input_empty, wait.queue->index};
        if (wait.kind == Wait::Kind::room)
            return {kernel.index, Outcome::Reason::output_full, wait.queue->index};
        if (wait.kind == Wait::Kind::turn)
            outcome.reason = Outcome::Reason::waiting_for_turn;
    }
    return outcome;
}

} // namespace

void Unit::add_shared(const void *first, const void *end)
{
    const char *line = static_cast<const char *>(first);
    for (line -= reinterpret_cast<std::uintptr_t>(line) % cache_line; line < end; line += cache_line)
        if (shared_lines_.empty() || shared_lines_.back() != line)
            shared_lines_.push_back(line);
}

void Unit::fetch_shared(const Worker &worker)
{
    if (std::exchange(last_worker_, &worker) != &worker)
        for (const void *line : shared_lines_)
            fetch_for_writing(line);
}

Task *Unit::take(Worker &worker, Kernel *preferred, bool no_other)
{
    const LockGuard hold(lock);
    fetch_shared(worker);
    // The unit is unscheduled before the last look, so that work which that look misses schedules it again.
    // One that many workers share stays scheduled for as long as it has more work, which spares them a write.
    const bool may_stay = pool.size > 1 && !is_brief();
    if (!may_stay)
        pool.unschedule(*this);

    // A cycle's runner reviews all of its units when it is done.
    if (CycleRunner *runner = kernels.empty() || !kernels[0]->cycle ? nullptr : kernels[0]->cycle->runner) {
        if (Task *laps = runner->claim(*this, worker); laps || runner->is_seizing()) {
            pool.unschedule(*this);
            return laps;
        }
    }
    worker.waits.clear();
    Task *task = group ? group->claim(worker) : nullptr;
    if (!task && preferred)
        task = preferred->claim(worker);
    // Downstream kernels go first, since that empties the queues inside a chain and lets it fuse.
    for (auto kernel = kernels.rbegin(); !task && !no_other && kernel != kernels.rend(); ++kernel)
        if (*kernel != preferred)
            task = (*kernel)->claim(worker);
    const auto can_run = [&](Kernel *kernel) { return kernel->can_run(worker.waits); };
    if (may_stay && task && std::ranges::any_of(kernels, can_run)) {
        worker.wakes.add(*this);
        return task;
    }
    if (may_stay)
        pool.unschedule(*this);
    if (!task || pool.size > 1) // A lone worker need not look ahead, since it looks when it comes back.
        look_ahead(worker, nullptr);
    return task;
}

Outcome Unit::retire(Task &task, Worker &worker, Nanos duration)
{
    const LockGuard hold(lock);
    fetch_shared(worker);
    const Nanos typical = typical_duration_.load(std::memory_order_relaxed);
    typical_duration_.store((3 * typical + std::min(duration, 16 * brief)) / 4, std::memory_order_relaxed);

    Kernel &kernel = task.retire(worker);
    const bool has_work = has_work_or_set_alarms(kernel, worker.waits);
    const Outcome outcome = outcome_of(kernel, worker.waits);
    if (has_work)
        worker.wakes.add(*this);
    else
        look_ahead(worker, &kernel);
    return outcome;
}

void Unit::review(Worker &worker)
{
    const LockGuard hold(lock);
    look_ahead(worker, nullptr);
}

void Unit::look_ahead(Worker &worker, const Kernel *except)
{
    if (has_work_or_set_alarms(worker.waits, except))
        worker.wakes.add(*this);
}

bool Unit::has_work_or_set_alarms(Waits &waits, const Kernel *except)
{
    for (Kernel *kernel : kernels)
        if (kernel != except && has_work_or_set_alarms(*kernel, waits))
            return true;
    return false;
}

bool Unit::has_work_or_set_alarms(Kernel &kernel, Waits &waits)
{
    do {
        waits.clear();
        if (kernel.can_run(waits))
            return true;
        kernel.run.jitter();
        set_alarms(waits);
        // The other side may have moved before it could see the alarm.
    } while (std::ranges::any_of(waits, &Wait::is_over));
    return false;
}

} // namespace danbi::runtime
