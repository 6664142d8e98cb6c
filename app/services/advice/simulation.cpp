// The events of a simulated run. Its workers find their work with the runtime's own WorkFinder.
#include "app/services/advice/simulation.h"

#include "app/services/advice/call_costs.h"
#include "app/services/advice/ledger.h"
#include "base/error.h"
#include "policies/work_finder.h"

#include <algorithm>
#include <queue>
#include <set>
#include <utility>

namespace danbi::advice {
namespace {

using runtime::Outcome;
using Next = runtime::WorkFinder::Next;

constexpr double spin_nanoseconds = 30e3, waking_nanoseconds = 20e3;
constexpr double lines_under_lock = 4; // A claim and its commit fetch these from the group's last worker.

class Simulation final : public VirtualGraph {
public:
    Simulation(const Workload &workload, const Trial &trial, const runtime::Scheduler &scheduler,
               double most_calls)
        : VirtualGraph(workload, static_cast<std::size_t>(trial.workers), scheduler, most_calls),
          workload_(workload),
          hardware_(trial.hardware),
          scheduler_(scheduler),
          costs_(workload, *this, hardware_),
          ledger_(workload, *this, trial),
          threads_(workers),
          sites_(groups.size()),
          turn_free_at_(kernels.size())
    {
        for (auto &policy : scheduler.make_policies(*this))
            finders_.emplace_back(scheduler, std::move(policy));
        for (std::size_t index = 0; index < groups.size(); ++index) {
            const Node &head = kernels[groups[index].stages.front()];
            for (std::size_t i = 0; head.blocking && i < groups[index].most_calls; ++i)
                sites_[index].own_threads.push_back(ledger_.add_thread(head.name));
            threads_.resize(threads_.size() + sites_[index].own_threads.size());
        }
    }

    // Returns nothing if the simulation takes more than `most_calls`.
    std::optional<Prediction> run(double most_calls)
    {
        for (std::size_t worker = 0; worker < workers; ++worker)
            wake(worker, 0);
        while (!std::ranges::all_of(groups, &Group::has_ended)) {
            for (std::size_t index = 0; index < groups.size(); ++index)
                review(index);
            recruit();
            for (; !events_.empty(); recruit()) {
                if (calls_ > most_calls)
                    return std::nullopt;
                take_event();
            }
            loosen();
        }
        return Prediction{std::max(last_commit_ / 1e9 / share, workload_.outside_seconds), share,
                          ledger_.close(last_commit_)};
    }

    // The calls so far have brought the run this share of its way.
    double progress() const
    {
        double sum = 0;
        for (const Group &group : groups)
            sum += group.first_call == 0
                       ? 0
                       : static_cast<double>(group.first_call) * static_cast<double>(group.firings) /
                             static_cast<double>(group.committed);
        return calls_ / std::max(sum, calls_);
    }

    void notify(runtime::WorkerId worker) override
    {
        Thread &thread = threads_[worker];
        thread.has_notice = true;
        if (thread.state == State::waiting || thread.state == State::idle)
            wake(worker, owed_ + time_to_wake(thread));
        else if (thread.state == State::busy && hardware_.interrupts)
            schedule(now_ + owed_, Event::Kind::interrupt, worker);
    }

    void charge(Traffic traffic) override
    {
        if (workers > 1)
            owed_ += traffic == Traffic::message ? hardware_.message_nanoseconds : hardware_.line_nanoseconds;
    }

private:
    enum class State { idle, waiting, waking, busy };

    struct Thread {
        State state = State::idle;
        double since = 0;
        bool has_notice = false, is_in_wait = false;
        std::size_t group = 0;
        std::uint64_t call = 0, firings = 0;
        double work = 0;
    };
    struct Site { // of a group
        double lock_free_at = 0, boundary_free_at = 0;
        std::size_t last_thread = runtime::no_worker;
        std::vector<std::size_t> own_threads; // those of a blocking kernel that are free
    };
    struct Event {
        enum class Kind { call_ends, looks, gives_up, interrupt, turn_passes };

        bool operator<(const Event &other) const
        {
            return std::pair(time, number) > std::pair(other.time, other.number);
        }

        double time;
        std::uint64_t number;
        Kind kind;
        std::size_t subject; // a thread, or for a turn a group
    };

    // One worker's WorkSource. Whatever a simulated worker wakes is scheduled at once.
    struct Source {
        using Group = advice::Group;

        runtime::Nanos clock() const { return static_cast<runtime::Nanos>(simulation.now_); }
        bool read_notices() const { return std::exchange(simulation.threads_[worker].has_notice, false); }
        Group *group_of(runtime::KernelId kernel) const
        {
            return simulation.kernels[kernel].blocking ? nullptr
                                                       : &simulation.groups[simulation.group_of[kernel]];
        }
        bool is_ready(const Group &group) const { return simulation.runnable_.contains(group.index); }
        Group *first_ready_from(std::size_t index) const
        {
            const auto found = simulation.runnable_.lower_bound(index);
            return found == simulation.runnable_.end() ? nullptr : &simulation.groups[*found];
        }
        static Group *ready_nearby(std::size_t) { return nullptr; } // All simulated cores are equally near.
        static Group *pop_woken() { return nullptr; }
        static void schedule_woken() {}
        bool take(const Group &group, const runtime::TaskRequest &request) const
        {
            // A fused kernel other than the first never finds items in its own queue.
            return (!request.only_preferred || request.preferred == group.stages.front()) &&
                   simulation.try_call(worker, group.index, request.most_firings);
        }
        void count_decision(runtime::Rule rule) const { simulation.ledger_.book_decision(rule); }

        Simulation &simulation;
        std::size_t worker;
    };

    void schedule(double time, Event::Kind kind, std::size_t subject)
    {
        events_.push({time, ++scheduled_, kind, subject});
    }

    void take_event()
    {
        const Event event = events_.top();
        events_.pop();
        if (event.kind == Event::Kind::call_ends)
            ledger_.advance_to(event.time);
        now_ = event.time;
        owed_ = 0;
        woken_.clear();
        if (event.kind == Event::Kind::turn_passes)
            return review(event.subject);
        Thread &thread = threads_[event.subject];
        if (event.kind == Event::Kind::call_ends) {
            end_call(event.subject);
        } else if (event.kind == Event::Kind::interrupt && thread.state == State::busy) {
            finders_[event.subject].policy().poll();
        } else if (event.kind == Event::Kind::looks) {
            --waking_;
            look(event.subject, {.reason = Outcome::Reason::idle});
        } else if (event.kind == Event::Kind::gives_up && thread.state == State::waiting &&
                   now_ >= patience_ends(thread)) {
            end_wait(event.subject, now_);
            look(event.subject, {.reason = Outcome::Reason::idle});
        }
    }

    double patience_ends(const Thread &thread) const
    {
        return thread.since + static_cast<double>(scheduler_.patience);
    }

    double time_to_wake(const Thread &thread) const
    {
        return now_ - thread.since > spin_nanoseconds ? waking_nanoseconds : hardware_.line_nanoseconds;
    }

    void end_wait(std::size_t worker, double time)
    {
        const Thread &thread = threads_[worker];
        if (thread.state == State::waiting && scheduler_.plans && time > thread.since)
            ledger_.book_stall(worker, thread.since, time - thread.since);
    }

    void wake(std::size_t worker, double delay)
    {
        end_wait(worker, now_);
        idle_.erase(worker);
        threads_[worker].state = State::waking;
        ++waking_;
        schedule(now_ + delay, Event::Kind::looks, worker);
    }

    // One at a time, as each worker that finds work wakes the next.
    void recruit()
    {
        if (waking_ == 0 && !runnable_.empty() && !idle_.empty())
            wake(*idle_.begin(), time_to_wake(threads_[*idle_.begin()]));
    }

    std::uint64_t callable_now(std::size_t index) const
    {
        Outcome outcome;
        const std::uint64_t firings = callable(index, outcome);
        return turn_free_at_[groups[index].stages.front()] <= now_ ? firings : 0;
    }

    void review(std::size_t index)
    {
        Site &site = sites_[index];
        if (kernels[groups[index].stages.front()].blocking) {
            for (; !site.own_threads.empty() && callable_now(index) > 0; site.own_threads.pop_back())
                begin_call(site.own_threads.back(), index, callable_now(index));
        } else if (callable_now(index) > 0) {
            runnable_.insert(index);
            woken_.push_back(groups[index].stages.front());
        } else {
            runnable_.erase(index);
        }
    }

    void look(std::size_t worker, const Outcome &last)
    {
        Thread &thread = threads_[worker];
        Source source{*this, worker};
        runtime::WorkFinder &finder = finders_[worker];
        thread.state = State::waking;
        Next next =
            thread.is_in_wait ? finder.end_wait(source, thread.has_notice) : finder.find(source, last);
        while (next == Next::wait && thread.has_notice)
            next = finder.end_wait(source, true);
        thread.is_in_wait = next == Next::wait;
        if (next == Next::run)
            return;
        thread.state = thread.is_in_wait ? State::waiting : State::idle;
        thread.since = now_;
        if (thread.is_in_wait)
            schedule(patience_ends(thread), Event::Kind::gives_up, worker);
        else
            idle_.insert(worker);
    }

    bool try_call(std::size_t worker, std::size_t index, std::uint64_t most_firings)
    {
        const std::uint64_t firings = callable_now(index);
        if (firings > 0)
            begin_call(worker, index, std::min(firings, most_firings));
        woken_.clear();
        review(index);
        if (firings > 0)
            finders_[worker].policy().offer(woken_);
        return firings > 0;
    }

    void begin_call(std::size_t thread_index, std::size_t index, std::uint64_t firings)
    {
        Site &site = sites_[index];
        const bool is_worker = thread_index < workers;
        const double asked_at = now_ + (is_worker ? std::exchange(owed_, 0) : 0);
        const bool is_foreign = std::exchange(site.last_thread, thread_index) != thread_index;
        site.lock_free_at = std::max(asked_at, site.lock_free_at) +
                            (is_foreign ? lines_under_lock * hardware_.line_nanoseconds : 0);
        double time = site.lock_free_at + costs_.of_moving_items(index, firings, thread_index);
        ledger_.book_scheduler(asked_at - now_);
        ledger_.book_queues(is_worker ? time - asked_at : 0);

        const std::vector<std::size_t> &stages = groups[index].stages;
        double work = 0;
        const auto wait_until = [&](double turn) {
            if (turn > time)
                ledger_.book_stall(thread_index, time, turn - time);
            time = std::max(time, turn);
        };
        const auto run_stages = [&](double part) {
            for (const std::size_t stage : stages) {
                wait_until(turn_free_at_[stage]);
                const double duration = part * costs_.of_work(stage, firings);
                ledger_.book_call(thread_index, stage, time, duration);
                time += duration;
                work += duration;
                if (!kernels[stage].parallel && stages.size() > 1)
                    turn_free_at_[stage] = time;
            }
        };
        const double boundary = groups[index].boundary_share;
        run_stages(1 - boundary);
        if (boundary > 0) {
            wait_until(site.boundary_free_at);
            run_stages(boundary);
            site.boundary_free_at = time;
        }
        if (turn_free_at_[stages.front()] > now_)
            schedule(turn_free_at_[stages.front()], Event::Kind::turn_passes, index);

        Thread &thread = threads_[thread_index];
        thread.state = State::busy;
        thread.group = index;
        ++calls_;
        thread.call = claim(index, firings);
        thread.firings = firings;
        thread.work = work;
        schedule(time, Event::Kind::call_ends, thread_index);
    }

    void end_call(std::size_t thread_index)
    {
        const Thread thread = threads_[thread_index];
        commit(thread.group, thread.call);
        last_commit_ = now_;
        if (thread_index >= workers)
            sites_[thread.group].own_threads.push_back(thread_index);
        for (const std::size_t link : groups[thread.group].inputs)
            review(pipes[link].writer);
        for (const std::size_t link : groups[thread.group].outputs)
            review(pipes[link].reader);
        review(thread.group);
        if (thread_index >= workers)
            return;

        Outcome outcome;
        callable(thread.group, outcome);
        outcome.firings = thread.firings;
        outcome.work = static_cast<runtime::Nanos>(thread.work);
        finders_[thread_index].policy().offer(woken_);
        look(thread_index, outcome);
    }

    const Workload &workload_;
    const Hardware hardware_;
    const runtime::Scheduler &scheduler_;
    std::vector<runtime::WorkFinder> finders_;
    CallCosts costs_;
    Ledger ledger_;
    std::vector<Thread> threads_; // the workers, then those of blocking kernels
    std::vector<Site> sites_;
    std::vector<double> turn_free_at_; // for each sequential stage of a fused group

    std::priority_queue<Event> events_;
    std::uint64_t scheduled_ = 0;
    double now_ = 0, last_commit_ = 0, calls_ = 0;
    double owed_ = 0; // by the worker of this event, for its policy's traffic
    std::set<std::size_t> runnable_, idle_;
    std::size_t waking_ = 0;
    std::vector<runtime::KernelId> woken_;
};

} // namespace

Prediction simulate(const Workload &workload, const Trial &trial)
{
    try {
        // Each worker and each kernel needs its share of calls, or the run would be all start and end.
        const double budget =
            12'000 + 100.0 * trial.workers + 20.0 * static_cast<double>(workload.stages.size());
        // Small queues and cycles make calls shorter than planned, and then a smaller part must do.
        for (double calls = budget;;) {
            Simulation simulation(workload, trial, runtime::scheduler_named(trial.scheduler), calls);
            if (std::optional<Prediction> prediction = simulation.run(1.5 * budget))
                return std::move(*prediction);
            calls = simulation.planned_calls * simulation.progress() / 2;
        }
    } catch (const runtime::Error &refusal) {
        throw Error(refusal.what());
    }
}

std::vector<std::string> scheduler_names()
{
    std::vector<std::string> names;
    for (const runtime::Scheduler &scheduler : runtime::schedulers())
        names.emplace_back(scheduler.name);
    return names;
}

} // namespace danbi::advice
