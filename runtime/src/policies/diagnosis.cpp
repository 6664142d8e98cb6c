#include "policies/diagnosis.h"

#include "base/text.h"
#include "policies/run_load.h"
#include "policies/tuning.h"

#include <algorithm>
#include <cmath>

namespace danbi::runtime {

namespace {

// Each test of the rule either writes its verdict and returns true, or leaves the run to the next test.
class Diagnoser {
public:
    Diagnoser(const RunGraph &graph, const Stats &span) : run_(graph, span), span_(span) {}

    Diagnosis judge()
    {
        verdict_.machine = busy_machine_text(span_);
        if (!judge_clocks())
            find_culprit();
        if (is_behind_ && verdict_.cause != Cause::machine)
            verdict_.finding.insert(0, verdict_.finding.empty() ? "The graph falls behind its clock."
                                                                : "The graph falls behind its clock. ");
        return std::move(verdict_);
    }

private:
    using Cause = Diagnosis::Cause;

    static constexpr double saturated = 0.85, all_busy = 0.8, all_the_time = 0.97;

    bool find_culprit()
    {
        // A kernel that waits for the outside may only be an idle input, unless the graph is idle too.
        return blame_loop() || blame_saturated(saturated) || blame_busy_workers() ||
               (run_.busy_workers < 0.5 && blame_outside(saturated)) || blame_lone_parallel() ||
               blame_queue() || blame_outside(0.5) || blame_overhead() || blame_sleeper(run_.busiest) ||
               blame_saturated(0.65) || blame_restless() || blame_turns();
    }

    bool give(Cause cause, std::size_t kernel, std::string finding, std::string remedy = {})
    {
        verdict_.cause = cause;
        verdict_.kernel = span_.kernels[kernel].name;
        verdict_.finding = std::move(finding);
        verdict_.remedy = std::move(remedy);
        return true;
    }

    bool blame(Cause cause, std::size_t kernel, std::string reason, std::string remedy)
    {
        if (const double fill = run_.input_fill(kernel); fill >= 0.5 && cause != Cause::ticket)
            reason +=
                concat(cause == Cause::work ? "" : ",", " and its input is ", percent_text(fill), " full");
        return give(cause, kernel, concat(span_.kernels[kernel].name, " is the bottleneck: ", reason, "."),
                    std::move(remedy));
    }

    // A clock is kept if its items last as long as the span, or if it mostly waits for their time to come.
    // Returns nothing for a kernel that sets no pace, such as a device that is switched off.
    std::optional<bool> is_kept(std::size_t kernel) const
    {
        const KernelStats &clock = span_.kernels[kernel];
        if (!clock.clock || (clock.ended && clock.life_seconds() < span_.seconds / 2))
            return std::nullopt;
        if (!clock.cpu_seconds)
            return span_.real_time_share.value_or(0) < all_the_time;
        if (!clock.signal_seconds)
            return run_.outside_wait(kernel) >= 0.05 ? std::optional(true) : std::nullopt;
        return *clock.signal_seconds >= 0.95 * clock.life_seconds() || run_.outside_wait(kernel) >= 0.5;
    }

    // Of several clocks, the slowest holds the others back, so one that is kept is enough.
    bool judge_clocks()
    {
        std::optional<bool> keeps_up;
        bool has_lost = false;
        for (std::size_t i = 0; i < span_.kernels.size(); ++i) {
            keeps_up = std::max(keeps_up, is_kept(i));
            has_lost = has_lost || span_.kernels[i].dropped > 0 || span_.kernels[i].filled > 0;
        }
        is_behind_ = !keeps_up.value_or(true);
        verdict_.is_trouble = is_behind_ || has_lost;
        const bool has_room = keeps_up.value_or(false) && run_.needed() < all_the_time;
        if (verdict_.is_trouble && !verdict_.machine.empty() && (has_room || would_keep_up_alone()))
            return give(
                Cause::machine, run_.busiest, "The graph would keep up with its clock on a quiet machine.",
                span_.crowded ? "Run it with fewer workers." : "Close other programs, or raise the latency.");
        if (!has_room)
            return false;
        const std::string room = percent_text(std::min(1 - run_.needed(), 0.99));
        if (has_lost)
            return give(
                Cause::latency, run_.busiest,
                concat("The graph has ", room, " of the time to spare, so a longer latency may help."));
        return give(Cause::keeps_up, run_.busiest,
                    concat("The graph keeps up with its clock, with ", room, " of the time to spare."));
    }

    bool would_keep_up_alone() const
    {
        double signal = 0, work = 0, own = 0;
        for (const KernelStats &kernel : span_.kernels) {
            signal = std::max(signal, kernel.signal_seconds.value_or(0));
            work += kernel.load_seconds() + kernel.core_wait_seconds;
            own += kernel.load_seconds();
        }
        // A graph that is far from busy even now is held back by something else.
        return run_.needed() >= 0.5 && run_.needed() * own / work < saturated * run_.share(signal);
    }

    bool blame_loop()
    {
        if (!run_.loop || run_.loop->alive < saturated || is_held_by_more_than_its_laps(*run_.loop))
            return false;
        const LoopLoad &loop = *run_.loop;
        const QueueStats &feedback = span_.queues[loop.feedback];
        verdict_.queue = feedback.to;
        for (const std::size_t queue : loop.queues)
            verdict_.loop.push_back(span_.queues[queue].to);
        verdict_.items = loop.items;
        verdict_.lap_seconds = loop.items * loop.alive * span_.seconds / static_cast<double>(feedback.popped);
        const std::string &slowest = span_.kernels[loop.slowest].name;
        return give(Cause::loop, loop.slowest,
                    concat("The loop through ", feedback.name(), " is the bottleneck: it holds ",
                           loop.is_exact ? "" : "about ",
                           counted(static_cast<std::uint64_t>(std::fmin(loop.items, 1e18)), "item"),
                           ", and a lap takes ", duration_text(verdict_.lap_seconds), "."),
                    concat("Let more items go round at once, or shorten the lap. Its slowest kernel is ",
                           slowest, "."));
    }

    bool is_held_by_more_than_its_laps(const LoopLoad &loop) const
    {
        const bool fills_workers = run_.workers > 1 && loop.load >= all_busy * run_.workers;
        if (fills_workers || (are_all_busy() && loop.load < (run_.busy_workers - run_.overhead_workers) / 2))
            return true;
        // With a firing's worth of items for every worker and more, it is the workers that are scarce.
        const std::size_t reader = run_.graph.queues[loop.feedback].reader;
        const double firings_held = loop.items * static_cast<double>(span_.kernels[reader].firings) /
                                    static_cast<double>(span_.queues[loop.feedback].popped);
        if (are_all_busy() && firings_held > 4 * run_.workers)
            return true;
        const std::size_t kernel = most_saturated();
        const auto input = std::ranges::find(
            loop.queues, kernel, [this](std::size_t queue) { return run_.graph.queues[queue].reader; });
        if (input == loop.queues.end())
            return run_.saturation(kernel) > loop.alive;
        // More items would not help if they pile up before one kernel already.
        const auto firings = static_cast<double>(span_.kernels[kernel].firings);
        return run_.load(kernel) >= saturated && run_.saturation(kernel) >= saturated &&
               run_.mean_items(*input) * firings >= 2 * static_cast<double>(span_.queues[*input].popped);
    }

    std::size_t most_saturated() const
    {
        return run_.top_kernel(
            [this](std::size_t kernel) { return run_.saturation(kernel) + run_.load(kernel) / 1e3; });
    }

    bool blame_saturated(double least)
    {
        const std::size_t kernel = most_saturated();
        if (run_.saturation(kernel) < least)
            return false;
        const KernelStats &stats = span_.kernels[kernel];
        if (stats.parallel)
            return blame_work(kernel);
        return blame_sleeper(kernel) ||
               blame(Cause::sequential, kernel,
                     concat("it is sequential and works ", percent_text(run_.load(kernel)), " of the time"),
                     "Make it parallel or faster, or split it into several kernels.");
    }

    bool blame_sleeper(std::size_t kernel)
    {
        const KernelStats &stats = span_.kernels[kernel];
        if (stats.blocking || run_.load(kernel) < 0.3 || stats.asleep_seconds() <= 0.4 * stats.own_seconds())
            return false;
        return blame(Cause::asleep, kernel,
                     concat("it holds a worker but sleeps for ",
                            percent_text(stats.asleep_seconds() / stats.own_seconds()), " of its time"),
                     "It waits in a system call or for a lock. Use danbi_wait_fd or mark it blocking, or do "
                     "without the lock.");
    }

    bool blame_work(std::size_t kernel)
    {
        return blame(
            Cause::work, kernel, concat("it does ", percent_text(run_.work_share(kernel)), " of the work"),
            span_.kernels[kernel].parallel ? "Make it faster, or use more cores."
                                           : "Make it faster, or make it parallel and use more cores.");
    }

    bool are_all_busy() const { return run_.busy_workers >= all_busy * run_.workers; }
    bool is_mostly_overhead() const { return run_.overhead_workers >= std::max(run_.busy_workers / 2, 0.25); }

    // Every queue fills and drains in turn while workers are scarce, so only a tiny one is suspect here.
    bool blame_busy_workers()
    {
        constexpr std::uint64_t tiny_capacity = 16;
        if (!are_all_busy())
            return false;
        if (is_mostly_overhead())
            return blame_queue(tiny_capacity) || blame_overhead();
        const std::size_t kernel = run_.busiest;
        if (blame_sleeper(kernel))
            return true;
        if (run_.work_share(kernel) >= 0.4)
            return blame_work(kernel);
        return give(Cause::balanced, kernel,
                    concat("Every worker is busy, and no kernel stands out: ", span_.kernels[kernel].name,
                           " does the most, ", percent_text(run_.work_share(kernel)), " of the work."),
                    "Use more cores.");
    }

    bool blame_overhead()
    {
        if (!is_mostly_overhead())
            return false;
        return blame(Cause::overhead, run_.busiest,
                     concat("its calls are so short that queues and scheduling take ",
                            percent_text(run_.overhead_workers / run_.busy_workers), " of the workers' time"),
                     "Move more items in each firing, or make it a block kernel.");
    }

    // A kernel that moves items is likelier to be waited for than one that has never had any.
    bool blame_outside(double least)
    {
        const std::size_t kernel = run_.top_kernel([this](std::size_t index) {
            const double wait = run_.outside_wait(index);
            return wait + (wait >= 0.5 && span_.kernels[index].firings > 0 ? 1 : 0);
        });
        if (run_.outside_wait(kernel) < least)
            return false;
        const bool is_unsure = span_.kernels[kernel].blocking && !span_.kernels[kernel].cpu_seconds;
        return blame(Cause::outside, kernel,
                     concat("it waits for something outside the graph", is_unsure ? ", or computes, " : " ",
                            percent_text(run_.outside_wait(kernel)), " of the time"),
                     "Use a faster file, pipe, device or server. More cores will not help.");
    }

    bool blame_lone_parallel()
    {
        const std::size_t kernel = run_.busiest;
        const KernelStats &stats = span_.kernels[kernel];
        if (!stats.parallel || run_.workers == 1)
            return false;
        const double firing =
            stats.own_seconds() / static_cast<double>(std::max<std::uint64_t>(stats.firings, 1));
        if (stats.dynamic && run_.load(kernel) >= 0.65 && firing < to_seconds(Tuning().share_above))
            return blame(
                Cause::short_firings, kernel,
                concat("its firings of ", duration_text(firing), " are too short to share among workers"),
                "Move more items in each firing, or make it a block kernel.");
        const double wait = stats.life_seconds() > 0 ? stats.ticket_seconds / stats.life_seconds() : 0;
        return wait >= 0.25 &&
               blame(Cause::ticket, kernel,
                     concat("it does ", percent_text(run_.work_share(kernel)),
                            " of the work and waits for a ticket ", percent_text(wait), " of the time"),
                     "Give up a kept ticket sooner, or reserve on every linked port before computing.");
    }

    // A queue that only passes on the backlog of a slow kernel has a reader that never lacks items.
    bool blame_queue(std::uint64_t largest = UINT64_MAX)
    {
        const std::optional<std::size_t> found = run_.top_queue([&](std::size_t index) {
            const QueueStats &queue = span_.queues[index];
            const double full = run_.share(queue.full_seconds);
            const double both = std::min(full, run_.input_wait(run_.graph.queues[index].reader));
            return both >= 0.15 && queue.capacity <= largest ? both + full / 8 : 0;
        });
        if (!found)
            return false;
        const QueueStats &queue = span_.queues[*found];
        const std::size_t reader = run_.graph.queues[*found].reader;
        verdict_.queue = queue.to;
        return give(Cause::queue, reader,
                    concat("The queue ", queue.name(), " is the bottleneck: with room for ",
                           counted(queue.capacity, "item"), ", it stops its writer ",
                           percent_text(run_.share(queue.full_seconds)), " of the time, and yet ",
                           span_.kernels[reader].name, " lacks input ", percent_text(run_.input_wait(reader)),
                           " of the time."),
                    "Give it a larger capacity.");
    }

    // A worker that has no core to wake on counts as idle, though a kernel has work for it all the while.
    bool blame_restless()
    {
        const KernelStats &stats = span_.kernels[run_.busiest];
        return run_.load(run_.busiest) >= 0.5 &&
               run_.share(stats.active_seconds + stats.ready_seconds) >= saturated &&
               run_.input_wait(run_.busiest) < 1 - saturated && blame_work(run_.busiest);
    }

    bool blame_turns()
    {
        const std::size_t kernel = run_.busiest;
        return run_.all_work_seconds > 0 &&
               give(Cause::turns, kernel,
                    concat("The kernels wait for each other, so the workers are idle ",
                           percent_text(1 - run_.busy_workers / run_.workers), " of the time. ",
                           span_.kernels[kernel].name, " does the most, ",
                           percent_text(run_.work_share(kernel)), " of the work."),
                    "Look on the timeline for phases, or for one long firing.");
    }

    const RunLoad run_;
    const Stats &span_;
    Diagnosis verdict_;
    bool is_behind_ = false;
};

} // namespace

Diagnosis diagnose(const RunGraph &graph, const Stats &span, const Stats &whole)
{
    if (whole.status == RunStatus::failed || whole.status == RunStatus::deadlock || span.kernels.empty())
        return {};
    if (is_too_short(whole) || span.seconds <= 0)
        return {.cause = Diagnosis::Cause::too_short, .finding = "The run is too short to judge."};
    return Diagnoser(graph, span).judge();
}

Diagnosis diagnose(const Stats &whole)
{
    return diagnose(RunGraph(whole), whole, whole);
}

// A shorter run has only a few samples. With a clock, it also takes a while for the queues to fill.
bool is_too_short(const Stats &whole)
{
    const auto sets_pace = [](const KernelStats &kernel) { return kernel.signal_seconds.has_value(); };
    return whole.seconds < (std::ranges::any_of(whole.kernels, sets_pace) ? 0.25 : 0.05);
}

double item_seconds_of(const Stats &stats, std::size_t queue)
{
    const QueueStats &own = stats.queues[queue];
    return own.item_seconds > 0 ? own.item_seconds : own.fill_seconds * static_cast<double>(own.capacity);
}

} // namespace danbi::runtime
