#include "engine/latency_keeper.h"

#include "execution/kernel.h"

#include <algorithm>
#include <cmath>

namespace danbi::runtime {

namespace {

// Gives the kernels that `first` waits for through waits of this kind, near or far, and itself.
std::vector<const Kernel *> awaited_by(const Kernel &first, Wait::Kind kind, const KernelStates &states)
{
    std::vector<const Kernel *> found{&first};
    std::vector<bool> is_found(states.size());
    for (std::size_t next = 0; next < found.size(); ++next) {
        for (const Wait &wait : states[found[next]->index].waits) {
            if (wait.kind != kind)
                continue;
            const Kernel *other = kind == Wait::Kind::room ? wait.queue->reader : wait.queue->writer;
            if (!is_found[other->index])
                found.push_back(other);
            is_found[other->index] = true;
        }
    }
    return found;
}

// Gives a full queue with a limit that holds up `writer`, if its readers wait for a source that is silent.
Queue *limit_before_outside_world(const Kernel &writer, const KernelStates &states)
{
    const auto is_silent = [&](const Kernel *source) {
        const KernelState &state = states[source->index];
        return source->is_source() && (state.waits_for(Wait::Kind::readable) || state.busy);
    };
    Queue *limited = nullptr;
    bool awaits_source = false;
    for (const Kernel *kernel : awaited_by(writer, Wait::Kind::room, states)) {
        awaits_source =
            awaits_source || std::ranges::any_of(awaited_by(*kernel, Wait::Kind::items, states), is_silent);
        for (const Wait &wait : states[kernel->index].waits)
            if (wait.kind == Wait::Kind::room && wait.queue->is_limited())
                limited = wait.queue;
    }
    return awaits_source ? limited : nullptr;
}

Queue *limit_that_starves(const std::vector<const Kernel *> &clocks, const KernelStates &states)
{
    for (const Kernel *clock : clocks)
        if (clock->outputs.empty() && states[clock->index].waits_for(Wait::Kind::items))
            for (const Kernel *writer : awaited_by(*clock, Wait::Kind::items, states))
                if (Queue *queue = limit_before_outside_world(*writer, states))
                    return queue;
    return nullptr;
}

// A rank knows only its own kernels' waits. So where a stream could leave and come back, it suspects any
// limit.
Queue *limit_on_this_rank(const std::vector<const Kernel *> &clocks, const KernelStates &states)
{
    const auto is_sink = [](const Kernel *clock) { return !clock->inputs.empty() && clock->outputs.empty(); };
    if (std::ranges::none_of(clocks, &Kernel::is_source) || std::ranges::none_of(clocks, is_sink))
        return nullptr;
    for (const KernelState &state : states)
        for (const Wait &wait : state.waits)
            if (wait.kind == Wait::Kind::room && wait.queue->is_limited() && !wait.queue->writer->is_proxy())
                return wait.queue;
    return nullptr;
}

} // namespace

LatencyKeeper::LatencyKeeper(Run &run) : run_(run)
{
    if (!run.pacing.has_clock)
        return;
    for (const auto &kernel : run.kernels)
        if (kernel->spec.clock)
            clocks_.push_back(kernel.get());
    for (const Queue &queue : run.queues)
        flows_.push_back({.read = queue.start});
    plan();
}

TimedKernel LatencyKeeper::facts_of(const Kernel &kernel) const
{
    const KernelClock &clock = run_.pacing.kernels[kernel.index];
    TimedKernel facts{.is_clock = kernel.spec.clock, .has_rates = has_rates(kernel.description)};
    if (!facts.is_clock)
        return facts;
    facts.is_started = kernel.is_proxy() ? clock.is_initialised_elsewhere.load() : kernel.is_initialised();
    facts.cannot_wait = facts.is_started && kernel.is_source() && !clock.can_wait.load();
    facts.pace = clock.pace.load();
    return facts;
}

void LatencyKeeper::follow_clocks(bool has_settled)
{
    const auto has_news = [this](const Kernel *clock) {
        return facts_of(*clock) != planned_for_[clock->index];
    };
    if (!clocks_.empty() && (has_settled || std::ranges::any_of(clocks_, has_news)))
        plan();
}

void LatencyKeeper::plan()
{
    planned_for_.clear();
    for (const auto &kernel : run_.kernels)
        planned_for_.push_back(facts_of(*kernel));
    std::vector<TimedQueue> queues;
    queues.reserve(run_.queues.size());
    for (const Queue &queue : run_.queues)
        queues.push_back({items_a_second(run_.signals[queue.index].signal), Run::is_cut(queue)});
    const std::vector<QueueTiming> timings =
        plan_latency(run_.shape, planned_for_, queues, run_.pacing.latency);
    for (Queue &queue : run_.queues) {
        Flow &flow = flows_[queue.index];
        if (const double estimate = timings[queue.index].rate; estimate != flow.timing.rate)
            flow.average = flow.rate = estimate;
        flow.timing = timings[queue.index];
        apply(queue);
    }
}

// The writer's process owns the limit. Returns whether the capacity has more than doubled.
bool LatencyKeeper::apply(Queue &queue)
{
    if (queue.writer->is_proxy())
        return false;
    const Flow &flow = flows_[queue.index];
    const auto wanted = [&] {
        return flow.timing.kind == QueueTiming::Kind::unlimited
                   ? never
                   : limited_capacity(run_.shape.queues[queue.index], flow.rate * flow.timing.seconds,
                                      queue.needed.load());
    };
    if (wanted() == queue.limit.load())
        return false;
    const std::uint64_t before = queue.capacity.load();
    {
        const LockGuard hold(queue.writer->unit->lock);
        queue.output->limit(queue, wanted());
    }
    // A smaller queue changes what its kernels wait for, too.
    queue.writer->schedule();
    queue.reader->schedule();
    return queue.capacity.load() / 2 >= before;
}

bool LatencyKeeper::tick(const KernelStates &states)
{
    using enum QueueTiming::Kind;
    if (clocks_.empty() || !run_.clock_runs())
        return false;
    const Nanos before = std::exchange(ticked_at_, run_.elapsed_at(now()));
    const double elapsed = to_seconds(ticked_at_ - before);
    if (elapsed <= 0)
        return false;
    // The average spans many of a device's bursts, each of which may be as long as the latency.
    const double weight = -std::expm1(-elapsed / std::max(8 * run_.pacing.latency, 0.1));
    bool is_rising = false;
    for (Queue &queue : run_.queues) {
        Flow &flow = flows_[queue.index];
        const std::uint64_t read = queue.read.load(), moved = read - std::exchange(flow.read, read);
        moved_at_ = moved > 0 ? ticked_at_ : moved_at_;
        flow.average += weight * (static_cast<double>(moved) / elapsed - flow.average);
        const double estimate = flow.timing.rate;
        const bool is_borne_out = flow.average <= estimate * 5 / 4 &&
                                  (flow.average >= estimate / 2 || flow.timing.kind == at_least);
        if (flow.timing.kind == paced || is_borne_out)
            flow.rate = estimate;
        else if (std::abs(flow.average - flow.rate) > flow.rate / 8)
            flow.rate = flow.average;
        if (flow.timing.pace_ahead > 0) {
            flow.ceiling =
                next_ceiling(flow.timing, std::min(flow.ceiling, 2 * flow.average), moved, elapsed);
            flow.rate = std::min(flow.rate, flow.ceiling);
        }
        is_rising = apply(queue) || is_rising;
    }
    if (ticked_at_ - moved_at_ > patience_)
        relieve_outer_loops(states);
    return is_rising;
}

// A stream may leave through one device or socket, come back through another, and meet the items that waited
// for it. No wait cycle shows there, so a limit gives way once it has starved a clock in a graph that stands
// still.
void LatencyKeeper::relieve_outer_loops(const KernelStates &states)
{
    Queue *queue =
        run_.settings.part ? limit_on_this_rank(clocks_, states) : limit_that_starves(clocks_, states);
    if (!queue)
        return;
    queue->needed.store(2 * queue->capacity.load());
    apply(*queue);
    patience_ = 20 * millisecond;
}

} // namespace danbi::runtime
