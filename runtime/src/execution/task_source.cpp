#include "execution/task_source.h"

#include "execution/kernel.h"
#include "execution/worker.h"
#include "execution/worker_pool.h"

namespace danbi::runtime {

Nanos TaskSource::clock() const
{
    return worker_.clock();
}

bool TaskSource::read_notices()
{
    const bool has_news = worker_.notifier.has_news();
    worker_.notifier.mark_as_read();
    return has_news;
}

Unit *TaskSource::group_of(KernelId kernel) const
{
    const Kernel &chosen = *run_.kernels[kernel];
    return chosen.is_settled() && &chosen.unit->pool == &worker_.pool ? chosen.unit : nullptr;
}

bool TaskSource::is_ready(const Unit &unit)
{
    return worker_.wakes.remove(unit) || worker_.pool.is_scheduled(unit);
}

Unit *TaskSource::first_ready_from(std::size_t index) const
{
    return worker_.pool.first_scheduled(index);
}

Unit *TaskSource::ready_nearby(std::size_t index) const
{
    return worker_.pool.scheduled_near(worker_.home, index);
}

Unit *TaskSource::pop_woken()
{
    while (!worker_.wakes.empty()) {
        Unit &unit = worker_.wakes.take_oldest();
        if (&unit.pool == &worker_.pool)
            return &unit;
        unit.pool.schedule(unit);
    }
    return nullptr;
}

void TaskSource::schedule_woken()
{
    worker_.wakes.flush();
}

bool TaskSource::take(Unit &unit, const TaskRequest &request)
{
    Kernel *preferred = request.preferred == no_kernel ? nullptr : run_.kernels[request.preferred].get();
    worker_.wakes.remove(unit);
    most_firings_ = request.most_firings;
    unit_ = &unit;
    task_ = unit.take(worker_, preferred, request.only_preferred);
    return task_ != nullptr;
}

void TaskSource::count_decision(Rule rule)
{
    worker_.count_decision(rule);
}

} // namespace danbi::runtime
