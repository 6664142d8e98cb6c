// The rule by which a worker finds its next task: a fair round if one is due, else its policy's choice, and
// failing that any group that is ready. Real and simulated workers both follow it.
#pragma once

#include "policies/policy.h"

#include <algorithm>
#include <concepts>
#include <utility>

namespace danbi::runtime {

// What a worker asks of the group that it takes a task from.
struct TaskRequest {
    KernelId preferred = no_kernel;
    bool only_preferred = false;
    std::uint64_t most_firings = UINT64_MAX;
};

// One worker's access to the groups of kernels. Their `index` counts from upstream to downstream. A call that
// returns a group returns null if there is none.
template <typename Source, typename Group = typename Source::Group>
concept WorkSource = requires(Source source, Group &group, std::size_t index, KernelId kernel) {
    { source.clock() } -> std::same_as<Nanos>;
    // This says whether the worker has been notified since the last call.
    { source.read_notices() } -> std::same_as<bool>;
    // A kernel that has threads of its own is in no group of this worker's.
    { source.group_of(kernel) } -> std::same_as<Group *>;
    { source.is_ready(group) } -> std::same_as<bool>;
    { source.first_ready_from(index) } -> std::same_as<Group *>;
    // This group was fed by a worker that shares a cache with this one. The search starts at `index`.
    { source.ready_nearby(index) } -> std::same_as<Group *>;
    // A worker may keep the groups that it has woken to itself, until it takes or schedules them.
    { source.pop_woken() } -> std::same_as<Group *>;
    source.schedule_woken();
    // If the group has no task to give, it also ceases to be ready.
    { source.take(group, TaskRequest()) } -> std::same_as<bool>;
    source.count_decision(Rule::none);
};

class WorkFinder {
public:
    enum class Next {
        run,   // The source has taken a task.
        wait,  // The worker waits for a notice, within the scheduler's patience, and then calls end_wait().
        sleep, // No group is ready.
    };

    WorkFinder(const Scheduler &scheduler, std::unique_ptr<Policy> policy)
        : scheduler_(scheduler), policy_(std::move(policy))
    {}

    Policy &policy() const { return *policy_; }
    void replace_policy(std::unique_ptr<Policy> policy) { policy_ = std::move(policy); }

    Next find(WorkSource auto &source, const Outcome &last)
    {
        // A static plan must hear of every task, and is fair by itself.
        if (source.clock() >= round_due_ && !scheduler_.plans && continue_round(source))
            return Next::run;
        return follow_policy(source, last);
    }

    Next end_wait(WorkSource auto &source, bool was_notified)
    {
        gave_up_waiting_ = !was_notified;
        return was_notified ? follow_policy(source, {.reason = Outcome::Reason::idle}) : fall_back(source);
    }

private:
    // A round gives each ready group one task whatever the policy prefers, so that no kernel starves.
    bool continue_round(WorkSource auto &source)
    {
        if (round_position_ == 0)
            round_started_ = source.clock();
        source.schedule_woken();
        while (auto *group = source.first_ready_from(round_position_)) {
            round_position_ = group->index + 1;
            if (take(source, *group, {}))
                return true;
        }
        // The policy keeps most of the time, however long a round takes.
        const Nanos length = source.clock() - round_started_;
        round_due_ = source.clock() + std::clamp(4 * length, 2 * millisecond, 50 * millisecond);
        round_position_ = 0;
        return false;
    }

    Next follow_policy(WorkSource auto &source, Outcome last)
    {
        for (;;) {
            if (source.read_notices())
                gave_up_waiting_ = false;
            const Choice choice = policy_->next(last);
            source.count_decision(choice.rule);
            if (choice.kernel == no_kernel)
                return choice.waits && !gave_up_waiting_ ? Next::wait : fall_back(source);
            if (take_chosen(source, choice))
                return Next::run;
            if (!scheduler_.dispatches)
                return fall_back(source);
            last = {choice.kernel, Outcome::Reason::refused};
        }
    }

    bool take_chosen(WorkSource auto &source, const Choice &choice)
    {
        auto *group = source.group_of(choice.kernel);
        // A policy that lists tasks may know of one that another worker has not scheduled yet.
        if (!group || !(scheduler_.dispatches || source.is_ready(*group)))
            return false;
        // A listed task without a limit stands for its whole group.
        const bool is_limited = choice.most_firings != UINT64_MAX;
        return take(source, *group,
                    {.preferred = is_limited || !scheduler_.dispatches ? choice.kernel : no_kernel,
                     .only_preferred = is_limited && scheduler_.plans,
                     .most_firings = choice.most_firings});
    }

    // The groups that this worker has just fed come first, since their items are still in its cache, and then
    // those that its neighbours have fed.
    Next fall_back(WorkSource auto &source)
    {
        for (;;) {
            auto *group = source.pop_woken();
            group = group ? group : source.ready_nearby(last_group_ + 1);
            group = group ? group : source.first_ready_from(last_group_ + 1);
            group = group ? group : source.first_ready_from(0);
            if (!group)
                return Next::sleep;
            if (take(source, *group, {})) {
                source.count_decision(Rule::fallback);
                return Next::run;
            }
        }
    }

    bool take(WorkSource auto &source, auto &group, const TaskRequest &request)
    {
        if (!source.take(group, request))
            return false;
        last_group_ = group.index;
        return true;
    }

    const Scheduler &scheduler_;
    std::unique_ptr<Policy> policy_;
    bool gave_up_waiting_ = false; // A wait has timed out, and no notice has come since.
    std::size_t last_group_ = 0;
    std::size_t round_position_ = 0;
    Nanos round_started_ = 0, round_due_ = 0;
};

} // namespace danbi::runtime
