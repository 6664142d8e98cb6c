#include "app/services/advice/ledger.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace danbi::advice {

using runtime::Outcome;

Ledger::Ledger(const Workload &workload, const VirtualGraph &graph, const Trial &trial)
    : workload_(workload),
      graph_(graph),
      keeps_timeline_(trial.keeps_timeline),
      stats_{.workers = trial.workers, .scheduler = trial.scheduler},
      period_(std::max(1e9 * workload.work_seconds() * graph.share / trial.workers / 200, 1000.0))
{
    for (int worker = 1; worker <= trial.workers; ++worker)
        add_thread("worker " + std::to_string(worker));
    for (const Stage &stage : workload.stages)
        stats_.kernels.push_back({stage.name, stage.parallel});
    for (const Link &link : workload.links)
        stats_.queues.push_back({link.from, link.to, link.item_size});
}

std::size_t Ledger::add_thread(const std::string &name)
{
    calls_.push_back({static_cast<std::uint32_t>(calls_.size())});
    hello_.threads.push_back(name);
    return calls_.size() - 1;
}

void Ledger::book_call(std::size_t thread, std::size_t stage, double start, double duration)
{
    stats_.kernels[stage].work_seconds += duration / 1e9;
    stats_.breakdown.kernel_seconds += workload_.stages[stage].blocking ? 0 : duration / 1e9;
    keep_call(thread, static_cast<std::uint32_t>(stage), start, duration);
}

void Ledger::book_stall(std::size_t thread, double start, double duration)
{
    stats_.breakdown.stall_seconds += duration / 1e9;
    keep_call(thread, launch::Call::stall, start, duration);
}

void Ledger::keep_call(std::size_t thread, std::uint32_t kernel, double start, double duration)
{
    constexpr double longest = UINT32_MAX;
    while (keeps_timeline_ && duration >= 1) {
        calls_[thread].calls.push_back({static_cast<std::uint64_t>(start),
                                        static_cast<std::uint32_t>(std::min(duration, longest)), kernel});
        start += longest;
        duration -= longest;
    }
}

void Ledger::book_decision(runtime::Rule rule)
{
    launch::Decisions &made = stats_.decisions;
    std::uint64_t *const counts[] = {&made.qes, &made.pss, &made.prs, &made.steals, &made.fallbacks};
    if (rule != runtime::Rule::none)
        ++*counts[static_cast<std::size_t>(rule)];
}

void Ledger::advance_to(double time)
{
    constexpr std::size_t most_at_one_period =
        256; // a serial kernel may make the run far longer than thought
    while (sampled_at_ + period_ <= time) {
        sample(sampled_at_ + period_);
        if (keeps_timeline_)
            samples_.push_back({stats_});
        if (++samples_at_this_period_ % most_at_one_period == 0)
            period_ *= 4;
    }
}

void Ledger::sample(double time)
{
    const double elapsed = (time - std::exchange(sampled_at_, time)) / 1e9;
    stats_.seconds = time / 1e9;
    for (std::size_t index = 0; index < graph_.groups.size(); ++index) {
        const Group &group = graph_.groups[index];
        Outcome outcome;
        graph_.callable(index, outcome);
        const auto account =
            group.running > 0                                ? &launch::KernelStats::active_seconds
            : outcome.reason == Outcome::Reason::input_empty ? &launch::KernelStats::empty_seconds
            : outcome.reason == Outcome::Reason::output_full ? &launch::KernelStats::full_seconds
                                                             : &launch::KernelStats::ready_seconds;
        const double done =
            graph_.share * static_cast<double>(group.committed) / static_cast<double>(group.firings);
        for (const std::size_t stage : group.stages) {
            launch::KernelStats &kernel = stats_.kernels[stage];
            kernel.*account += kernel.ended ? 0 : elapsed;
            kernel.ended = group.has_ended();
            kernel.firings = static_cast<std::uint64_t>(
                std::round(done * static_cast<double>(workload_.stages[stage].firings)));
        }
    }
    for (std::size_t link = 0; link < stats_.queues.size(); ++link) {
        launch::QueueStats &queue = stats_.queues[link];
        queue.capacity = graph_.capacity(link);
        queue.pushed = static_cast<std::uint64_t>(std::round(graph_.pushed(link)));
        queue.popped = static_cast<std::uint64_t>(std::round(graph_.popped(link)));
        queue.left = queue.pushed - queue.popped;
        queue.fused_items = graph_.pipes[link].is_inner ? queue.popped : 0;
        queue.fill_seconds += elapsed * graph_.GraphView::fill(link);
    }
    launch::Breakdown &parts = stats_.breakdown;
    parts.idle_seconds = std::max(stats_.workers * stats_.seconds - parts.kernel_seconds -
                                      parts.queue_seconds - parts.scheduler_seconds - parts.stall_seconds,
                                  0.0);
}

std::vector<launch::Message> Ledger::close(double time)
{
    sample(time);
    stats_.status = launch::RunStatus::finished;
    std::vector<launch::Message> messages{std::move(hello_)};
    std::ranges::move(samples_, std::back_inserter(messages));
    if (keeps_timeline_)
        std::ranges::move(calls_, std::back_inserter(messages));
    messages.emplace_back(launch::End{stats_});
    return messages;
}

} // namespace danbi::advice
