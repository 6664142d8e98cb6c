// The events of a simulated run. A virtual worker finds its work as runtime/src/scheduling/finding_work.cpp
// does.
#include "app/services/advice/simulation.h"

#include "app/services/advice/call_costs.h"
#include "app/services/advice/ledger.h"
#include "base/error.h"
#include "policies/fair_rounds.h"

#include <algorithm>
#include <queue>
#include <set>
#include <utility>

namespace danbi::advice {
namespace {

using runtime::Choice;
using runtime::nobody;
using runtime::Pause;

constexpr double most_calls = 60'000;
constexpr double spin_nanoseconds = 30e3, waking_nanoseconds = 20e3;
constexpr double lines_under_lock = 4; // that a claim and its commit fetch from the chain's last worker

class Simulation final : public VirtualGraph {
public:
    Simulation(const Workload &workload, const Trial &trial, const runtime::Scheduler &scheduler)
        : VirtualGraph(workload, static_cast<std::size_t>(trial.workers), scheduler, most_calls),
          workload_(workload),
          hardware_(trial.hardware),
          scheduler_(scheduler),
          policies_(scheduler.make_policies(*this)),
          costs_(workload, *this, hardware_),
          ledger_(workload, *this, trial),
          threads_(workers),
          sites_(chains.size()),
          turn_free_at_(kernels.size())
    {
        for (std::size_t index = 0; index < chains.size(); ++index) {
            const Node &head = kernels[chains[index].stages.front()];
            for (std::size_t i = 0; head.blocking && i < chains[index].most_calls; ++i)
                sites_[index].own_threads.push_back(ledger_.add_thread(head.name));
            threads_.resize(threads_.size() + sites_[index].own_threads.size());
        }
    }

    Prediction run()
    {
        for (std::size_t worker = 0; worker < workers; ++worker)
            rouse(worker, 0);
        while (!std::ranges::all_of(chains, &Chain::has_ended)) {
            for (std::size_t index = 0; index < chains.size(); ++index)
                review(index);
            recruit();
            for (; !events_.empty(); recruit())
                take_event();
            loosen();
        }
        return {std::max(last_commit_ / 1e9 / share, workload_.outside_seconds), share,
                ledger_.close(last_commit_)};
    }

    void notify(runtime::WorkerId worker) override
    {
        Thread &thread = threads_[worker];
        thread.has_notice = true;
        if (thread.state == State::waiting || thread.state == State::idle)
            rouse(worker, owed_ + time_to_wake(thread));
        else if (thread.state == State::busy && hardware_.interrupts)
            schedule(now_ + owed_, Event::Kind::interrupt, worker);
    }

    void charge(Traffic traffic) override
    {
        if (workers > 1)
            owed_ += traffic == Traffic::message ? hardware_.message_nanoseconds : hardware_.line_nanoseconds;
    }

private:
    enum class State { idle, waiting, roused, busy };

    struct Thread {
        State state = State::idle;
        double since = 0;
        bool has_notice = false, gave_up_waiting = false;
        std::size_t chain = 0;
        std::uint64_t call = 0, firings = 0;
        double work = 0;
        std::size_t round_position = 0;
        double round_started = 0, round_due = 0;
    };
    struct Site { // of a chain
        double lock_free_at = 0;
        std::size_t last_thread = nobody;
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
        std::size_t subject; // a thread, or for a turn a chain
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
        poked_.clear();
        if (event.kind == Event::Kind::turn_passes)
            return review(event.subject);
        Thread &thread = threads_[event.subject];
        if (event.kind == Event::Kind::call_ends) {
            end_call(event.subject);
        } else if (event.kind == Event::Kind::interrupt && thread.state == State::busy) {
            policies_[event.subject]->attend();
        } else if (event.kind == Event::Kind::looks) {
            --roused_;
            look(event.subject, {.reason = Pause::Reason::idle});
        } else if (event.kind == Event::Kind::gives_up && thread.state == State::waiting &&
                   now_ >= patience_ends(thread)) {
            thread.gave_up_waiting = true;
            end_wait(event.subject, now_);
            look(event.subject, {.reason = Pause::Reason::idle});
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

    void rouse(std::size_t worker, double delay)
    {
        end_wait(worker, now_);
        idle_.erase(worker);
        threads_[worker].state = State::roused;
        ++roused_;
        schedule(now_ + delay, Event::Kind::looks, worker);
    }

    // One at a time, as each worker that finds work wakes the next.
    void recruit()
    {
        if (roused_ == 0 && !runnable_.empty() && !idle_.empty())
            rouse(*idle_.begin(), time_to_wake(threads_[*idle_.begin()]));
    }

    std::uint64_t callable_now(std::size_t index, Pause &pause) const
    {
        const std::uint64_t firings = callable(index, pause);
        return turn_free_at_[chains[index].stages.front()] <= now_ ? firings : 0;
    }

    void review(std::size_t index)
    {
        Pause pause;
        Site &site = sites_[index];
        if (kernels[chains[index].stages.front()].blocking) {
            for (; !site.own_threads.empty() && callable_now(index, pause) > 0; site.own_threads.pop_back())
                begin_call(site.own_threads.back(), index, callable_now(index, pause));
        } else if (callable_now(index, pause) > 0) {
            runnable_.insert(index);
            poked_.push_back(chains[index].stages.front());
        } else {
            runnable_.erase(index);
        }
    }

    void look(std::size_t worker, const Pause &pause)
    {
        Thread &thread = threads_[worker];
        thread.state = State::roused;
        if (!scheduler_.plans && now_ >= thread.round_due && continue_round(worker))
            return;
        for (Choice choice = ask(worker, pause);;) {
            if (choice.kernel != nobody) {
                const std::size_t index = chain_of[choice.kernel];
                const bool fits = !scheduler_.plans || chains[index].stages.front() == choice.kernel;
                if (fits && try_call(worker, index, choice.most_firings))
                    return;
                if (!scheduler_.dispatches)
                    break;
                choice = ask(worker, {choice.kernel, Pause::Reason::refused});
            } else if (choice.waits && thread.has_notice) {
                choice = ask(worker, {.reason = Pause::Reason::idle});
            } else if (choice.waits && !thread.gave_up_waiting) {
                return rest(worker, State::waiting);
            } else {
                break;
            }
        }
        const auto downstream = runnable_.upper_bound(thread.chain);
        if (runnable_.empty() ||
            !try_call(worker, downstream == runnable_.end() ? *runnable_.begin() : *downstream, UINT64_MAX))
            return rest(worker, State::idle);
        ledger_.book_decision(runtime::Rule::fallback);
    }

    bool continue_round(std::size_t worker)
    {
        Thread &thread = threads_[worker];
        if (thread.round_position == 0)
            thread.round_started = now_;
        if (const auto next = runnable_.lower_bound(thread.round_position); next != runnable_.end()) {
            thread.round_position = *next + 1;
            return try_call(worker, *next, UINT64_MAX);
        }
        thread.round_position = 0;
        const auto length = static_cast<runtime::Nanos>(now_ - thread.round_started);
        thread.round_due = now_ + static_cast<double>(runtime::time_to_next_round(length));
        return false;
    }

    Choice ask(std::size_t worker, const Pause &pause)
    {
        Thread &thread = threads_[worker];
        thread.gave_up_waiting = !std::exchange(thread.has_notice, false) && thread.gave_up_waiting;
        const Choice choice = policies_[worker]->next(pause);
        ledger_.book_decision(choice.rule);
        return choice;
    }

    void rest(std::size_t worker, State state)
    {
        Thread &thread = threads_[worker];
        thread.state = state;
        thread.since = now_;
        if (state == State::idle)
            idle_.insert(worker);
        else
            schedule(patience_ends(thread), Event::Kind::gives_up, worker);
    }

    bool try_call(std::size_t worker, std::size_t index, std::uint64_t most_firings)
    {
        Pause pause;
        if (!runnable_.contains(index) || callable_now(index, pause) == 0)
            return false;
        begin_call(worker, index, std::min(callable_now(index, pause), most_firings));
        poked_.clear();
        review(index);
        policies_[worker]->offer(poked_);
        return true;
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

        const std::vector<std::size_t> &stages = chains[index].stages;
        double work = 0;
        for (const std::size_t stage : stages) {
            if (turn_free_at_[stage] > time)
                ledger_.book_stall(thread_index, time, turn_free_at_[stage] - time);
            time = std::max(time, turn_free_at_[stage]);
            const double duration = costs_.of_work(stage, firings);
            ledger_.book_call(thread_index, stage, time, duration);
            time += duration;
            work += duration;
            if (!kernels[stage].parallel && stages.size() > 1)
                turn_free_at_[stage] = time;
        }
        if (turn_free_at_[stages.front()] > now_)
            schedule(turn_free_at_[stages.front()], Event::Kind::turn_passes, index);

        Thread &thread = threads_[thread_index];
        thread.state = State::busy;
        thread.chain = index;
        thread.call = claim(index, firings);
        thread.firings = firings;
        thread.work = work;
        schedule(time, Event::Kind::call_ends, thread_index);
    }

    void end_call(std::size_t thread_index)
    {
        const Thread thread = threads_[thread_index];
        commit(thread.chain, thread.call);
        last_commit_ = now_;
        if (thread_index >= workers)
            sites_[thread.chain].own_threads.push_back(thread_index);
        for (const std::size_t link : chains[thread.chain].inputs)
            review(pipes[link].writer);
        for (const std::size_t link : chains[thread.chain].outputs)
            review(pipes[link].reader);
        review(thread.chain);
        if (thread_index >= workers)
            return;

        Pause pause;
        callable(thread.chain, pause);
        pause.firings = thread.firings;
        pause.work = static_cast<runtime::Nanos>(thread.work);
        policies_[thread_index]->offer(poked_);
        look(thread_index, pause);
    }

    const Workload &workload_;
    const Hardware hardware_;
    const runtime::Scheduler &scheduler_;
    runtime::Policies policies_;
    CallCosts costs_;
    Ledger ledger_;
    std::vector<Thread> threads_; // the workers, then those of blocking kernels
    std::vector<Site> sites_;
    std::vector<double> turn_free_at_; // for each sequential stage of a fused chain

    std::priority_queue<Event> events_;
    std::uint64_t scheduled_ = 0;
    double now_ = 0, last_commit_ = 0;
    double owed_ = 0; // by the worker of this event, for its policy's traffic
    std::set<std::size_t> runnable_, idle_;
    std::size_t roused_ = 0;
    std::vector<runtime::KernelId> poked_;
};

} // namespace

Prediction simulate(const Workload &workload, const Trial &trial)
{
    try {
        return Simulation(workload, trial, runtime::scheduler_named(trial.scheduler)).run();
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
