#include "observe/sampler.h"

#include "execution/kernel.h"
#include "execution/worker.h"
#include "execution/worker_pool.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

// Returns the counter for the time of a kernel that is in this state and on no worker.
double &waiting_time(KernelStats &stats, const KernelState &state)
{
    using enum Wait::Kind;
    if (state.runnable)
        return stats.ready_seconds;
    if (state.waits_for(room) || state.waits_for(fusion) || state.waits_for(writable))
        return stats.full_seconds;
    if (state.waits_for(items) || state.waits_for(description) || state.waits_for(readable))
        return stats.empty_seconds;
    return state.waits_for(turn) && stats.parallel ? stats.ticket_seconds : stats.ready_seconds;
}

bool waits_for_descriptor(const KernelState &state)
{
    return !state.runnable &&
           (state.waits_for(Wait::Kind::readable) || state.waits_for(Wait::Kind::writable));
}

// A queue's two positions are not read at once, so losing the core in between would add to its fill.
double items_held_by(const Queue &queue)
{
    return queue.closed.load() ? 0 : static_cast<double>(std::min(queue.fill(), queue.fill()));
}

void note_signal(QueueStats &stats, const AwaitedSignal &awaited)
{
    const danbi_signal &signal = awaited.signal;
    stats.undescribed = !awaited.is_given();
    stats.sample_rate = signal.sample_rate;
    stats.channels = signal.channels;
    stats.centre_frequency = signal.has_centre ? std::optional(signal.centre_frequency) : std::nullopt;
    stats.width = signal.width;
    stats.height = signal.height;
}

} // namespace

Sampler::Sampler(const Run &run, const std::deque<Worker> &workers)
    : run_(run),
      workers_(workers),
      stats_{.workers = static_cast<int>(run.settings.placement.workers),
             .scheduler = run.settings.scheduler,
             .crowded = run.settings.placement.crowded},
      passed_(run.kernels.size())
{
    for (const auto &kernel : run.kernels)
        stats_.kernels.push_back({.name = kernel->name,
                                  .parallel = kernel->spec.parallel,
                                  .dynamic = kernel->function.form != DANBI_BLOCK,
                                  .blocking = kernel->spec.blocking,
                                  .clock = kernel->spec.clock});
    for (const Queue &queue : run.queues)
        stats_.queues.push_back({.from = queue.from,
                                 .to = queue.to,
                                 .item_size = queue.ring->item_size,
                                 .feedback = queue.feedback,
                                 .leaves_source = queue.writer->is_source(),
                                 .enters_sink = queue.reader->outputs.empty()});
}

void Sampler::sample(const KernelStates &states)
{
    if (!run_.clock_runs())
        return;
    // Time is read from the run's own clock, which leaves pauses out.
    const Nanos before = std::exchange(sampled_at_, run_.elapsed_at(now()));
    const double elapsed = to_seconds(sampled_at_ - before);

    if (run_.gate.paused())
        return;

    std::vector<unsigned> at_work(states.size());
    for (const Worker &worker : workers_)
        if (const Kernel *kernel = worker.kernel())
            ++at_work[kernel->index];

    for (std::size_t i = 0; i < states.size(); ++i) {
        KernelStats &stats = stats_.kernels[i];
        const KernelState &state = states[i];
        if (state.ended)
            continue;
        if (at_work[i] == 0) {
            waiting_time(stats, state) += elapsed;
            stats.outside_seconds += waits_for_descriptor(state) ? elapsed : 0;
            continue;
        }
        // A kernel may run on some workers while tickets keep the others out. Its time is split in that
        // ratio.
        const bool stalls = &waiting_time(stats, state) == &stats.ticket_seconds;
        const double active = stalls ? at_work[i] / static_cast<double>(run_.kernels[i]->unit->pool.size) : 1;
        stats.active_seconds += elapsed * active;
        stats.ticket_seconds += elapsed * (1 - active);
    }
    sample_queues(states, at_work, elapsed);
}

void Sampler::sample_queues(const KernelStates &states, const std::vector<unsigned> &at_work, double elapsed)
{
    const std::vector<std::size_t> &cycles = run_.shape.components;
    std::vector<bool> is_alive(states.size()), is_empty(run_.queues.size()), is_full(run_.queues.size());
    for (std::size_t i = 0; i < states.size(); ++i) {
        const KernelState &state = states[i];
        const bool moves = at_work[i] > 0 || state.busy;
        if (state.ended || run_.kernels[i]->is_proxy())
            continue;
        if (moves || state.runnable || waits_for_descriptor(state))
            is_alive[cycles[i]] = true;
        // A parallel kernel that is at work may lack items or room for further firings.
        if (state.runnable || (moves && !stats_.kernels[i].parallel))
            continue;
        for (const Wait &wait : state.waits)
            if (wait.queue && (wait.kind == Wait::Kind::items || wait.kind == Wait::Kind::room))
                (wait.kind == Wait::Kind::items ? is_empty : is_full)[wait.queue->index] = true;
    }
    for (const Queue &queue : run_.queues) {
        QueueStats &stats = stats_.queues[queue.index];
        stats.fill_seconds += elapsed * queue.fill_ratio();
        stats.item_seconds += elapsed * items_held_by(queue);
        stats.empty_seconds += is_empty[queue.index] ? elapsed : 0;
        stats.full_seconds += is_full[queue.index] ? elapsed : 0;
        stats.loop_seconds += queue.feedback && is_alive[cycles[queue.reader->index]] ? elapsed : 0;
    }
}

const Stats &Sampler::collect()
{
    collect_work();
    for (const Queue &queue : run_.queues) {
        QueueStats &stats = stats_.queues[queue.index];
        // The reader's position is loaded before the writer's, so that popped never exceeds pushed.
        const std::uint64_t given_back = queue.given_back.load();
        const std::uint64_t passed = queue.read.load() - queue.start;
        stats.popped = passed - std::min(passed, given_back);
        stats.pushed = queue.ring->written.load() - queue.start;
        stats.left = stats.pushed - stats.popped;
        stats.initial = queue.initial_count();
        stats.capacity = queue.capacity.load();
        stats.fused_items = std::min(queue.fused_items.load(), stats.popped);
        note_signal(stats, run_.signals[queue.index]);
    }
    collect_breakdown();
    collect_decisions();
    collect_progress();
    if (run_.pacing.has_clock)
        collect_real_time();
    return stats_;
}

void Sampler::collect_work()
{
    const Nanos time = now();
    Nanos last_firing = run_.done() ? 0 : time;
    std::vector<Nanos> work(stats_.kernels.size()), off_core(work.size()), core_wait(work.size());
    for (KernelStats &stats : stats_.kernels)
        stats.firings = 0;
    for (const Worker &worker : workers_) {
        last_firing = std::max(last_firing, worker.last_firing_at());
        for (std::size_t i = 0; i < work.size(); ++i) {
            stats_.kernels[i].firings += worker.counters(i).firings.load(std::memory_order_relaxed);
            work[i] += worker.counters(i).work.load(std::memory_order_relaxed);
            off_core[i] += worker.counters(i).off_core.load(std::memory_order_relaxed);
            core_wait[i] += worker.counters(i).core_wait.load(std::memory_order_relaxed);
        }
        // A call in progress counts too, or a long one would show only once it has returned.
        if (const Kernel *kernel = worker.kernel(); kernel && kernel->is_firing()) {
            const OffCore off = worker.off_core_in_call(time);
            work[kernel->index] += std::max<Nanos>(time - worker.entered_at(), 0);
            off_core[kernel->index] += off.time;
            core_wait[kernel->index] += off.waited;
        }
    }
    for (std::size_t i = 0; i < work.size(); ++i) {
        KernelStats &stats = stats_.kernels[i];
        stats.ended = run_.kernels[i]->has_ended();
        stats.dropped = run_.pacing.kernels[i].dropped.load();
        stats.filled = run_.pacing.kernels[i].filled.load();
        stats.histogram = run_.kernels[i]->cost.histogram();
        stats.work_seconds = std::max(to_seconds(work[i]), run_.done() ? 0 : stats.work_seconds);
        const ProcessWatch::Times interpreter = run_.kernels[i]->interpreter.so_far();
        const double cpu =
            std::clamp(to_seconds(work[i] - off_core[i] + interpreter.cpu), 0.0, stats.work_seconds);
        stats.cpu_seconds = cpu;
        stats.core_wait_seconds =
            std::min(to_seconds(core_wait[i] + interpreter.waited), stats.work_seconds - cpu);
    }
    stats_.seconds = to_seconds(run_.elapsed_at(last_firing));
}

// The breakdown leaves out the threads of blocking kernels, which mostly sleep and take no worker's core.
void Sampler::collect_breakdown()
{
    Breakdown sum;
    double core_wait = 0;
    for (const Worker &worker : workers_) {
        if (&worker.pool != run_.pools.front().get())
            continue;
        const auto spent_on = [&](Account account) {
            return to_seconds(worker.time_accounts().shown(account));
        };
        const double reserving = std::min(spent_on(Account::reserving), spent_on(Account::kernel));
        sum.kernel_seconds += spent_on(Account::kernel) - reserving;
        sum.queue_seconds += spent_on(Account::queue) + reserving;
        sum.scheduler_seconds += spent_on(Account::scheduler);
        sum.stall_seconds += spent_on(Account::stall);
        core_wait += spent_on(Account::core_wait);
        if (const Kernel *kernel = worker.kernel(); kernel && kernel->is_firing())
            sum.kernel_seconds += to_seconds(std::max<Nanos>(now() - worker.entered_at(), 0));
    }
    // The workers go on while they are read, so the sum may be a little ahead of the clock.
    const double whole = static_cast<double>(stats_.workers) * stats_.seconds;
    const double booked = sum.busy_seconds();
    if (booked > whole)
        Breakdown::for_each_field([&](auto, auto part) { sum.*part *= whole / booked; });
    sum.idle_seconds = std::max(whole - booked, 0.0);
    stats_.breakdown = sum;
    stats_.core_wait_seconds = std::min(core_wait, sum.busy_seconds());
}

void Sampler::collect_decisions()
{
    const auto made_by = [&](Rule rule) {
        std::uint64_t count = 0;
        for (const Worker &worker : workers_)
            count += worker.decisions(rule);
        return count;
    };
    stats_.decisions = {made_by(Rule::qes), made_by(Rule::pss), made_by(Rule::prs), made_by(Rule::steal),
                        made_by(Rule::fallback)};
}

// Progress is measured by the items that have been read, since a source may be far ahead of its readers.
void Sampler::collect_progress()
{
    stats_.progress.reset();
    for (const Queue &queue : run_.queues) {
        const std::uint64_t expected = queue.output->expected_items.load();
        if (expected == 0 || expected == DANBI_ENDLESS)
            continue;
        const auto popped = static_cast<double>(stats_.queues[queue.index].popped);
        const double share = queue.closed.load() ? 1 : popped / static_cast<double>(expected);
        stats_.progress = std::min(stats_.progress.value_or(1), share);
    }
}

// The work takes as long as each worker's part of it, or as the busiest sequential kernel. That is set
// against the signal that has passed the clocks, so a graph that falls behind has a share above 1. A blocking
// kernel's sleep is no work.
void Sampler::collect_real_time()
{
    double needed = stats_.breakdown.busy_seconds() / stats_.workers, signal = 0;
    for (const auto &kernel : run_.kernels) {
        KernelStats &stats = stats_.kernels[kernel->index];
        if (!stats.parallel)
            needed = std::max(needed, stats.load_seconds() + stats.core_wait_seconds);
        const double pace = run_.pacing.kernels[kernel->index].pace.load();
        const GraphShape::Node &node = run_.shape.kernels[kernel->index];
        if (pace == 0 || kernel->is_proxy() || (node.inputs.empty() && node.outputs.empty()))
            continue;
        SignalPassed &passed = passed_[kernel->index];
        const std::uint64_t items =
            std::max(passed.items, node.inputs.empty() ? stats_.queues[node.outputs[0]].pushed
                                                       : stats_.queues[node.inputs[0]].popped);
        passed = {items, passed.seconds + static_cast<double>(items - passed.items) / pace};
        stats.signal_seconds = passed.seconds;
        signal = std::max(signal, passed.seconds);
    }
    const double real_time = signal > 0 ? signal : stats_.seconds;
    stats_.latency = run_.pacing.latency;
    stats_.real_time_share = real_time > 0 ? needed / real_time : 0;
}

} // namespace danbi::runtime
