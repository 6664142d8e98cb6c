#include "execution/cycle_runner.h"

#include "execution/block_kernel.h"
#include "execution/firing.h"
#include "execution/worker.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace danbi::runtime {

namespace {

using Role = CycleMember::Role;

void add_downstream_first(Kernel &kernel, std::unordered_set<const Kernel *> &seen,
                          std::vector<Kernel *> &order)
{
    if (!seen.insert(&kernel).second)
        return;
    for (const OutputPort &output : kernel.outputs)
        for (const Queue *queue : output.ring.queues)
            if (queue->reader->cycle == kernel.cycle)
                add_downstream_first(*queue->reader, seen, order);
    order.push_back(&kernel);
}

std::vector<Kernel *> in_order_of_flow(const Cycle &cycle)
{
    if (const CompiledLoop *loop = cycle.kernels[0]->loop)
        return loop->members;
    std::unordered_set<const Kernel *> seen;
    std::vector<Kernel *> order;
    add_downstream_first(*cycle.kernels[0], seen, order);
    return {order.rbegin(), order.rend()};
}

} // namespace

bool CycleRunner::suits(const Cycle &cycle)
{
    // Each task looks at every member, which a very long cycle would not repay.
    constexpr std::size_t most_members = 1024;
    // The kernels after one that describes its output settle later, and until then no worker may look at
    // them.
    const auto is_apart = [](const Kernel *kernel) {
        return kernel->is_proxy() || kernel->spec.blocking || !kernel->awaited.empty();
    };
    return cycle.kernels.size() <= most_members && !cycle.kernels[0]->run.scheduler.plans &&
           std::ranges::none_of(cycle.kernels, is_apart);
}

std::size_t CycleRunner::stack_for_others(const Kernel &kernel)
{
    std::size_t size = 0;
    if (kernel.cycle && kernel.cycle->runner)
        for (const Kernel *other : kernel.cycle->kernels)
            if (other->function.form == DANBI_BLOCK)
                size = std::max({size, BlockKernel::least_stack, other->spec.stack});
    return size;
}

CycleRunner::CycleRunner(const Cycle &cycle) : run_(cycle.kernels[0]->run)
{
    std::unordered_map<const Kernel *, const CycleMember *> member_of;
    for (Kernel *kernel : in_order_of_flow(cycle)) {
        kernel->place_in_cycle = members_.size();
        member_of[kernel] = &members_.emplace_back(*this, *kernel);
        starts_.emplace_back(*this, *kernel);
    }
    for (CycleMember &member : members_)
        for (const InputPort &input : member.kernel.inputs)
            member.writers.push_back(member_of[input.queue->writer]);
    if (CompiledLoop *loop = cycle.kernels[0]->loop)
        laps_.emplace(*loop, members_);
}

bool CycleRunner::has_short_tasks() const
{
    Nanos sum = 0;
    for (const CycleMember &member : members_)
        sum += member.kernel.unit->typical_duration();
    return sum / std::ssize(members_) < run_.settings.tuning.run_round_below;
}

Task *CycleRunner::claim(Unit &unit, Worker &worker)
{
    constexpr auto relaxed = std::memory_order_relaxed;
    if (state_.load() != State::idle || run_.gate.engaged() || !unit.kernels[0]->is_firing() ||
        (!has_paid_.load(relaxed) && !has_short_tasks()))
        return nullptr;
    Start *start = nullptr;
    for (Kernel *kernel : unit.kernels) {
        if (!kernel->can_run(worker.waits))
            continue;
        if (!members_[kernel->place_in_cycle].can_join())
            return nullptr;
        start = &starts_[kernel->place_in_cycle];
    }
    if (const std::uint64_t skipped = tasks_to_skip_.load(relaxed); start && skipped > 0) {
        tasks_to_skip_.store(skipped - 1, relaxed);
        return nullptr;
    }
    State idle = State::idle;
    return start && state_.compare_exchange_strong(idle, State::seizing) ? start : nullptr;
}

void CycleRunner::run(Worker &worker)
{
    worker_ = &worker;
    errno_ = &errno;
    for (CycleMember &member : members_)
        member.seize(worker);
    state_.store(State::running);
    run_.jitter();
    for (CycleMember &member : members_)
        member.borrow();

    worker.enter(members_[0].kernel);
    const std::uint64_t laps = laps_ ? laps_->run(worker) : 0;
    calls_ = laps * members_.size();
    if (laps == 0)
        make_separate_calls();
    if (leave_float_mode() != FloatMode()) [[unlikely]]
        members_[0].kernel.fail_for_float_mode();
    const Nanos duration = worker.leave();
    if (laps_ && laps == 0)
        laps_->record_separate_calls(duration);
    run_.jitter();
    release_members(duration);

    // After a task that did nothing, or whose calls were long, ordinary ones get ever longer turns.
    constexpr std::uint64_t longest_backoff = 1024;
    const bool has_paid =
        calls_ > 0 && duration / static_cast<Nanos>(calls_) / 2 < run_.settings.tuning.run_round_below;
    backoff_ = has_paid ? 0 : std::min(2 * backoff_ + 1, longest_backoff);
    tasks_to_skip_.store(backoff_, std::memory_order_relaxed);
    has_paid_.store(has_paid, std::memory_order_relaxed);
    state_.store(State::idle);

    const Unit *last = nullptr;
    for (const CycleMember &member : members_)
        if (std::exchange(last, member.kernel.unit) != member.kernel.unit)
            member.kernel.unit->review(worker);
}

void CycleRunner::make_separate_calls()
{
    // Switching fibers takes longer than a short firing. So the fiber of the only dynamic member calls the
    // others itself, if its stack is as large as theirs must be.
    after_host_.clear();
    const auto host = std::ranges::find(members_, Role::dynamic, &CycleMember::role);
    if (std::ranges::count(members_, Role::dynamic, &CycleMember::role) == 1 &&
        host->firing->can_host_cycle())
        for (std::size_t i = 1; i < members_.size(); ++i)
            after_host_.push_back(&members_[(host->kernel.place_in_cycle + i) % members_.size()]);

    is_over_ = std::ranges::any_of(members_, &CycleMember::has_stopped);
    calls_to_time_ = 2 * members_.size();
    next_look_ = 0;
    last_reading_ = now();
    for (bool has_moved = true; std::exchange(has_moved, false);)
        for (CycleMember &member : members_)
            has_moved = (member.role == Role::dynamic ? resume(member) : fire(member)) || has_moved;

    // A firing that waits for the runner goes on to the ordinary runtime, which parks it properly.
    stop();
    for (CycleMember &member : members_)
        if (member.role == Role::dynamic && (member.awaited || member.firing->is_unstarted()))
            member.firing->resume_in_cycle();
}

[[gnu::always_inline]] inline bool CycleRunner::fire(CycleMember &member)
{
    if (is_over_ || member.role == Role::absent)
        return false;
    const std::uint64_t firings = member.fire(never, *worker_);
    if (member.has_stopped) [[unlikely]]
        stop();
    if (firings > 0)
        count_call(member, firings);
    return firings > 0;
}

bool CycleRunner::resume(CycleMember &member)
{
    Firing &firing = *member.firing;
    if (is_over_)
        return false;
    if (member.awaited) {
        if (CycleMember::extend(*member.awaited) < member.awaited_count)
            return false;
    } else if (firing.is_parked()) {
        const LockGuard hold(member.kernel.unit->lock);
        worker_->waits.clear();
        if (!firing.can_resume(worker_->waits))
            return false;
    }
    firing.resume_in_cycle();
    if (member.awaited)
        return true;
    ++member.made;
    count_call(member, 1);
    if (!firing.is_parked())
        stop();
    return true;
}

[[gnu::always_inline]] inline bool CycleRunner::let_others_fire(CycleMember &member)
{
    const bool has_own_mode = !member.trusts_float_mode;
    const FloatMode mode = has_own_mode ? leave_float_mode() : FloatMode();
    bool has_moved = after_host_.empty();
    if (after_host_.empty())
        member.firing->yield_to_cycle();
    for (CycleMember *other : after_host_)
        has_moved = fire(*other) || has_moved;
    worker_->pass_to(member.kernel, *member.firing);
    if (has_own_mode && leave_float_mode() != FloatMode()) [[unlikely]]
        member.kernel.fail_for_float_mode();
    if (has_own_mode)
        enter_float_mode(mode);
    return has_moved;
}

void *CycleRunner::serve(CycleMember &member, PortHandle &handle, const Request &request)
{
    if (is_over_ || (handle.farthest_limit == 0 && !member.borrow(handle)))
        return nullptr;
    std::uint64_t there = CycleMember::extend(handle);
    if (there < request.least || members_.size() == 1) {
        ++member.made;
        count_call(member, 1);
    }
    for (; there < request.least; there = CycleMember::extend(handle)) {
        member.awaited = &handle;
        member.awaited_count = request.least;
        const int error = *errno_; // A reserve leaves errno as it was.
        const bool may_have_come = !is_over_ && let_others_fire(member);
        *errno_ = error;
        member.awaited = nullptr;
        if (!may_have_come)
            return nullptr;
    }
    const std::size_t count = std::min<std::uint64_t>(request.most, there);
    if (!danbi_port_take(&handle, count, count - request.peeked()))
        return nullptr;
    if (request.got)
        *request.got = count;
    return danbi_port_window(&handle, handle.port().item_size);
}

void CycleRunner::time_call(CycleMember &member, std::uint64_t firings)
{
    const Nanos before = last_reading_;
    look_at_clock();
    if (calls_ > calls_to_time_)
        return;
    constexpr double memory = 0.95;
    member.sampled_nanos = memory * member.sampled_nanos + static_cast<double>(last_reading_ - before);
    member.sampled_firings = memory * member.sampled_firings + static_cast<double>(firings);
}

// Reading the clock takes longer than a short call, so it is read ever less often, at the pace so far.
void CycleRunner::look_at_clock()
{
    constexpr std::uint64_t most_unwatched = 4096;
    last_reading_ = now();
    const Nanos elapsed = last_reading_ - worker_->entered_at(), slice = run_.settings.tuning.slice;
    if (elapsed >= slice || run_.gate.engaged() || run_.cancelled())
        stop();
    next_look_ = calls_ < calls_to_time_ ? 0 : calls_ + std::min(calls_ / 2, most_unwatched);
}

void CycleRunner::stop()
{
    is_over_ = true;
    for (CycleMember &member : members_)
        if (member.role == Role::dynamic)
            member.firing->recall();
}

void CycleRunner::release_members(Nanos duration)
{
    const auto weight_of = [](const CycleMember &member) {
        return static_cast<double>(member.made) * member.sampled_nanos / member.sampled_firings;
    };
    double total = 1e-9;
    for (const CycleMember &member : members_)
        total += weight_of(member);
    Nanos start = worker_->entered_at();
    for (CycleMember &member : members_) {
        if (member.role == Role::absent)
            continue;
        const auto share = static_cast<Nanos>(static_cast<double>(duration) * weight_of(member) / total);
        member.release(*worker_, std::exchange(start, start + share), share);
    }
}

} // namespace danbi::runtime
