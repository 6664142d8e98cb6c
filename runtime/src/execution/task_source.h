// A real worker's access to the units of its pool. It is the WorkSource of policies/work_finder.h, which
// describes the calls.
#pragma once

#include "execution/unit.h"
#include "policies/work_finder.h"

namespace danbi::runtime {

class Run;

class TaskSource {
public:
    using Group = Unit;

    TaskSource(const Run &run, Worker &worker) : run_(run), worker_(worker) {}

    Nanos clock() const;
    bool read_notices();
    Unit *group_of(KernelId kernel) const;
    bool is_ready(const Unit &unit);
    Unit *first_ready_from(std::size_t index) const;
    Unit *ready_nearby(std::size_t index) const;
    Unit *pop_woken();
    void schedule_woken();
    bool take(Unit &unit, const TaskRequest &request);
    void count_decision(Rule rule);

    // These describe the last call of take().
    Unit &unit() const { return *unit_; }
    Task &task() const { return *task_; }
    std::uint64_t most_firings() const { return most_firings_; }

private:
    const Run &run_;
    Worker &worker_;
    Unit *unit_ = nullptr;
    Task *task_ = nullptr;
    std::uint64_t most_firings_ = UINT64_MAX;
};

} // namespace danbi::runtime
