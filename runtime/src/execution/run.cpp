#include "execution/run.h"

#include "execution/cycle_runner.h"
#include "execution/fused_group.h"
#include "execution/kernel.h"
#include "execution/worker_pool.h"

namespace danbi::runtime {

Run::Run(Settings settings)
    : settings(std::move(settings)),
      scheduler(scheduler_named(this->settings.scheduler)),
      budget(this->settings.memory_limit, this->settings.placement.nodes)
{}

Run::~Run() = default;

void Run::stop()
{
    danbi_state running = DANBI_RUNNING;
    if (!state_.compare_exchange_strong(running, DANBI_STOPPING))
        return;
    // Nothing else would ever end a cycle that feeds itself.
    for (Cycle &cycle : cycles)
        if (cycle.entering.empty())
            for (Kernel *kernel : cycle.kernels)
                kernel->call_off();
    schedule_all();
}

void Run::cancel()
{
    if (state_.exchange(DANBI_CANCELLED) == DANBI_CANCELLED)
        return;
    gate.dismantle();
    startup.ask_for_settling();
    schedule_all();
}

void Run::end_with(ExitStatus status, Event reason)
{
    ExitStatus none = exit_finished;
    // Later failures are mostly echoes of the first, but one in a finish hook may be news.
    if (status_.compare_exchange_strong(none, status) || reason.kind == Event::Kind::failure)
        log.add(std::move(reason));
    cancel();
}

void Run::fail(const std::string &kernel, const std::string &message)
{
    end_with(exit_failed, {Event::Kind::failure, kernel, message});
}

void Run::fail_draining(const std::string &kernel, const std::string &message)
{
    stop(); // Other ranks cancel a run that has a fault unless it is stopping, so this comes first.
    ExitStatus none = exit_finished;
    status_.compare_exchange_strong(none, exit_failed);
    log.add({Event::Kind::failure, kernel, message});
}

ExitStatus Run::status() const
{
    const ExitStatus status = status_.load();
    return status == exit_finished && state() != DANBI_RUNNING ? exit_stopped : status;
}

void Run::settle_files(bool is_abandoned)
{
    using enum RunFiles::Outcome;
    // A block form writes its calls in any order, and its input has been read as far as none is missing.
    for (const auto &kernel : kernels)
        if (kernel->is_in_block_form() && !kernel->is_source())
            if (const Queue *queue = kernel->inputs[0].queue)
                files.note_whole_size(kernel->name,
                                      (queue->read.load() - queue->start) * queue->ring->item_size);
    for (Event &event : files.settle(!has_fired_.load()            ? not_started
                                     : cancelled() || is_abandoned ? broken_off
                                                                   : complete)) {
        if (event.kind == Event::Kind::failure)
            end_with(exit_failed, std::move(event));
        else
            log.add(std::move(event));
    }
}

void Run::follow(danbi_state state, ExitStatus fault)
{
    ExitStatus none = exit_finished;
    const bool is_new_fault = fault != none && status_.compare_exchange_strong(none, fault);
    if (state == DANBI_STOPPING)
        stop();
    else if (state == DANBI_CANCELLED || is_new_fault)
        cancel();
}

void Run::begin()
{
    started_at_.store(now());
    startup.go_on();
}

void Run::hold_clock()
{
    elapsed_when_held_ = elapsed_at(now());
    held_at_.store(now());
}

void Run::start_clock()
{
    if (held_at_.load() == 0)
        return;
    started_at_.store(now() - elapsed_when_held_);
    held_at_.store(0);
}

Nanos Run::elapsed_at(Nanos time) const
{
    return std::max(elapsed_when_held_, clock_runs() ? time - started_at() : 0);
}

void Run::note_start()
{
    has_fired_.store(!cancelled());
    started_at_.store(now());
    if (pacing.has_clock) // The supervisor sizes the queues by what the clocks have said in their init hooks.
        doorbell.ring();
}

void Run::kernel_ended()
{
    if (++kernels_ended_ == kernels.size())
        doorbell.ring();
}

bool Run::is_cut(const Queue &queue)
{
    return queue.writer->is_proxy() != queue.reader->is_proxy();
}

void Run::schedule_all()
{
    for (const auto &kernel : kernels)
        kernel->schedule();
    doorbell.ring();
}

bool Run::all_workers_rest() const
{
    return std::ranges::all_of(pools, &WorkerPool::all_rest);
}

// The last worker of all to rest sees the others' counts at zero, since it lowers its own before it looks.
void Run::neighbourhood_rests()
{
    if (!all_workers_rest())
        return;
    when_all_workers_rest();
    if (gate.paused()) // The supervisor is waiting for a paused run to come to rest.
        doorbell.ring();
}

} // namespace danbi::runtime
