#include "app/services/advice/virtual_graph.h"

#include "execution/description.h"

#include <algorithm>
#include <cmath>

namespace danbi::advice {
namespace {

using runtime::Pause;

constexpr double rounding = 1e-6; // of a firing

std::uint64_t whole(double count)
{
    return static_cast<std::uint64_t>(std::clamp(count + rounding, 0.0, 1e18));
}

std::uint64_t rate_of(const Stage &stage, double items)
{
    return stage.dynamic ? 1 : std::max<std::uint64_t>(whole(items + 0.5), 1);
}

} // namespace

VirtualGraph::VirtualGraph(const Workload &workload, std::size_t worker_count,
                           const runtime::Scheduler &scheduler, double most_calls)
{
    workers = worker_count;
    describe(workload);
    form_chains(workload, scheduler);
    lay_pipes(workload);
    for (Chain &chain : chains)
        size_calls(workload, chain);
    shorten(most_calls);
}

void VirtualGraph::describe(const Workload &workload)
{
    for (const Stage &stage : workload.stages)
        kernels.push_back({.name = stage.name,
                           .parallel = stage.parallel,
                           .blocking = stage.blocking,
                           .dynamic = stage.dynamic});
    for (const Link &link : workload.links) {
        const std::uint64_t pop =
            rate_of(workload.stages[link.reader], workload.items_popped_per_firing(link));
        kernels[link.writer].outputs.push_back(queues.size());
        kernels[link.reader].inputs.push_back(queues.size());
        queues.push_back(
            {.writer = link.writer,
             .reader = link.reader,
             .push = rate_of(workload.stages[link.writer], workload.items_pushed_per_firing(link)),
             .pop = pop,
             .peek = pop,
             .initial = link.initial});
    }
}

void VirtualGraph::form_chains(const Workload &workload, const runtime::Scheduler &scheduler)
{
    std::vector<std::size_t> next(kernels.size(), runtime::nobody);
    std::vector<bool> follows(kernels.size());
    for (const Link &link : workload.links) {
        const Node &writer = kernels[link.writer], &reader = kernels[link.reader];
        if (link.fused && !link.feedback && writer.outputs.size() == 1 && reader.inputs.size() == 1 &&
            (!scheduler.plans || (writer.parallel && reader.parallel))) {
            next[link.writer] = link.reader;
            follows[link.reader] = true;
        }
    }
    chain_of.resize(kernels.size());
    for (std::size_t head = 0; head < kernels.size(); ++head) {
        if (follows[head])
            continue;
        Chain &chain = chains.emplace_back();
        for (std::size_t stage = head; stage != runtime::nobody; stage = next[stage]) {
            chain_of[stage] = chains.size() - 1;
            chain.stages.push_back(stage);
        }
        chain.inputs = kernels[head].inputs;
        chain.outputs = kernels[chain.stages.back()].outputs;
        chain.firings = std::max<std::uint64_t>(workload.stages[head].firings, 1);
    }
}

void VirtualGraph::lay_pipes(const Workload &workload)
{
    const runtime::Settings settings{.placement = {workers}, .memory_limit = std::uint64_t{64} << 30};
    for (const Link &link : workload.links) {
        const std::size_t writer = chain_of[link.writer], reader = chain_of[link.reader];
        const double push = static_cast<double>(link.pushed) / static_cast<double>(chains[writer].firings);
        const double pop = static_cast<double>(link.popped) / static_cast<double>(chains[reader].firings);
        const std::uint64_t usual =
            runtime::default_capacity(settings.tuning, settings.placement.workers, settings.memory_limit,
                                      workload.links.size(), link.item_size, whole(push + pop) + 2);
        pipes.push_back(
            {.writer = writer,
             .reader = reader,
             .push = push,
             .pop = pop,
             .initial = static_cast<double>(link.initial),
             .capacity = static_cast<double>(std::max(link.capacity, link.sized_by_runtime ? usual : 0)),
             .ample = std::max(
                 static_cast<double>(link.popped) * runtime::to_seconds(settings.tuning.ample_backlog) /
                     std::max(workload.stages[link.reader].seconds, 1e-12),
                 4 * static_cast<double>(workers) * std::max(workload.items_popped_per_firing(link), 1.0)),
             .is_inner = chains[reader].stages.front() != link.reader,
             .holds_reader = pop > 0 && (!link.feedback || link.initial > 0)});
    }
}

void VirtualGraph::size_calls(const Workload &workload, Chain &chain) const
{
    const runtime::Tuning tuning;
    const Stage &head = workload.stages[chain.stages.front()];
    const bool spreads = chain.stages.size() > 1 || head.spreads();
    const auto firings = static_cast<double>(chain.firings);
    const double windows = spreads ? 2 * static_cast<double>(workers) : 2;
    double largest = head.dynamic && spreads ? 1 : firings;
    for (const std::size_t stage : chain.stages) {
        const double seconds = std::max(workload.stages[stage].seconds, 1e-12);
        largest = std::min(largest, runtime::to_seconds(tuning.slice) / seconds * firings);
        for (const auto &links : {kernels[stage].inputs, kernels[stage].outputs}) {
            for (const std::size_t link : links) {
                const Link &measured = workload.links[link];
                const double items = std::max(static_cast<double>(measured.pushed), 1.0) / firings;
                const double cached =
                    static_cast<double>(tuning.batch_bytes) / static_cast<double>(measured.item_size);
                const double fitting = pipes[link].capacity / (chain.stages.size() > 1 ? 1 : windows);
                largest = head.dynamic ? largest : std::min(largest, std::min(cached, fitting) / items);
            }
        }
    }
    // A chain's calls are whole firings of its coarsest kernel.
    for (const std::size_t stage : chain.stages)
        largest =
            std::max(largest, firings / std::max(static_cast<double>(workload.stages[stage].firings), 1.0));
    chain.largest_call = std::max<std::uint64_t>(whole(largest), 1);
    chain.most_calls = spreads ? workers : 1;
}

void VirtualGraph::shorten(double most_calls)
{
    double calls = 0;
    for (const Chain &chain : chains)
        calls += static_cast<double>(chain.firings) / static_cast<double>(chain.largest_call);
    share = std::min(most_calls / calls, 1.0);
    // A kernel with few firings keeps at least one, which then moves fewer items.
    std::vector<double> shrinkage;
    for (Chain &chain : chains) {
        const double exact = share * static_cast<double>(chain.firings);
        chain.firings = std::max<std::uint64_t>(whole(std::ceil(exact)), 1);
        shrinkage.push_back(exact / static_cast<double>(chain.firings));
    }
    for (Pipe &pipe : pipes) {
        pipe.push *= shrinkage[pipe.writer];
        pipe.pop *= shrinkage[pipe.reader];
    }
}

double VirtualGraph::pushed(std::size_t link) const
{
    const Pipe &pipe = pipes[link];
    return pipe.initial + pipe.push * static_cast<double>(chains[pipe.writer].committed);
}

double VirtualGraph::popped(std::size_t link) const
{
    return std::min(pushed(link),
                    pipes[link].pop * static_cast<double>(chains[pipes[link].reader].committed));
}

std::uint64_t VirtualGraph::items(runtime::QueueId queue) const
{
    return pipes[queue].is_inner ? 0 : whole(std::ceil(pushed(queue) - popped(queue) - rounding));
}

std::uint64_t VirtualGraph::capacity(runtime::QueueId queue) const
{
    return whole(pipes[queue].capacity);
}

double VirtualGraph::fill(runtime::QueueId queue) const
{
    return std::min(static_cast<double>(items(queue)) / std::min(pipes[queue].capacity, pipes[queue].ample),
                    1.0);
}

std::uint64_t VirtualGraph::callable(std::size_t index, Pause &pause) const
{
    const Chain &chain = chains[index];
    pause = {chain.stages.front()};
    const std::uint64_t left = chain.firings - chain.claimed;
    std::uint64_t firings = std::min(chain.largest_call, (left + chain.most_calls - 1) / chain.most_calls);
    const auto limit = [&](double until, Pause::Reason reason, std::size_t link) {
        const std::uint64_t allowed = whole(until) - std::min(whole(until), chain.claimed);
        if (allowed == 0 && firings > 0)
            pause = {pause.kernel, reason, link};
        firings = std::min(firings, allowed);
    };
    for (const std::size_t link : chain.inputs)
        if (const Pipe &pipe = pipes[link]; pipe.holds_reader && !chains[pipe.writer].has_ended())
            limit(pushed(link) / pipe.pop, Pause::Reason::input_empty, link);
    for (const std::size_t link : chain.outputs)
        if (const Pipe &pipe = pipes[link];
            pipe.push > 0 && pipe.holds_reader && !chains[pipe.reader].has_ended())
            limit((popped(link) + pipe.capacity - pipe.initial) / pipe.push, Pause::Reason::output_full,
                  link);
    return chain.running < chain.most_calls ? firings : 0;
}

std::uint64_t VirtualGraph::claim(std::size_t index, std::uint64_t firings)
{
    Chain &chain = chains[index];
    chain.claimed += firings;
    ++chain.running;
    chain.calls.push_back({firings});
    return chain.first_call + chain.calls.size() - 1;
}

// Calls become visible in the order in which they began.
void VirtualGraph::commit(std::size_t index, std::uint64_t call)
{
    Chain &chain = chains[index];
    --chain.running;
    chain.calls[call - chain.first_call].has_ended = true;
    for (; !chain.calls.empty() && chain.calls.front().has_ended; chain.calls.pop_front(), ++chain.first_call)
        chain.committed += chain.calls.front().firings;
}

void VirtualGraph::loosen()
{
    Pipe *smallest_full = nullptr, *empty = nullptr;
    for (std::size_t index = 0; index < chains.size(); ++index) {
        Pause pause;
        callable(index, pause);
        Pipe *pipe = pause.reason == Pause::Reason::fired ? nullptr : &pipes[pause.queue];
        if (pause.reason == Pause::Reason::output_full &&
            (!smallest_full || pipe->capacity < smallest_full->capacity))
            smallest_full = pipe;
        else if (pause.reason == Pause::Reason::input_empty && (!empty || pipe->initial > 0))
            empty = pipe;
    }
    if (smallest_full)
        smallest_full->capacity *= 2;
    else if (empty)
        empty->holds_reader = false;
}

} // namespace danbi::advice
