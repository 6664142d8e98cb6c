#include "execution/kernel.h"

#include "execution/kernel_changes.h"
#include "execution/worker.h"
#include "execution/worker_pool.h"

#include <span>

namespace danbi::runtime {

namespace {

void call_off_and_tell(Kernel &kernel, WakeList &wakes)
{
    kernel.call_off();
    wakes.add(kernel);
}

void close_input(Queue &queue, WakeList &wakes)
{
    queue.closed.store(true);
    Kernel &writer = *queue.writer;
    if (--writer.open_queues == 0)
        writer.call_off();
    wakes.add(writer);

    // A cycle whose last exit has closed is called off, since its kernels would feed each other for ever.
    Cycle *cycle = writer.cycle;
    if (cycle && cycle != queue.reader->cycle && --cycle->open_exits == 0)
        for (Kernel *member : cycle->kernels)
            call_off_and_tell(*member, wakes);
}

} // namespace

Kernel::Kernel(Run &run, KernelDescription &description)
    : run(run),
      index(run.kernels.size()),
      name(description.spec.name),
      spec(description.spec),
      offloads(run.settings.part && run.settings.part->offloads(index)),
      function(*spec.function),
      description(description),
      fields(description.fields),
      awaited(description.described_outputs.size())
{
    for (const danbi_port_info &port : std::span(function.inputs, function.input_count))
        inputs.emplace_back(port.name, port.item_size);
    for (const danbi_port_info &port : std::span(function.outputs, function.output_count))
        outputs.emplace_back(port.name, port.item_size, run.budget);
    if (function.live_param_count > 0 && !is_proxy())
        changes = std::make_unique<KernelChanges>(*this);
}

Kernel::~Kernel() = default;

void Kernel::join(Unit &its_unit)
{
    if (unit)
        std::erase(unit->kernels, this);
    unit = &its_unit;
    unit->kernels.push_back(this);
    for (InputPort &input : inputs)
        input.guard_with(unit->lock);
    for (OutputPort &output : outputs)
        output.guard_with(unit->lock);
}

void Kernel::take_settlement()
{
    if (is_skipped())
        return call_off();
    for (std::size_t i = 0; !is_proxy() && i < inputs.size(); ++i) {
        const Settlement::Input &input = description.settlement.inputs[i];
        const std::uint64_t most =
            std::min(InputPort::most_padding, run.budget.limit() / inputs[i].item_size);
        if (const std::uint64_t longer = std::max(input.pad_before, input.pad_after); longer > most)
            throw Error(exit_invalid, name, ".", inputs[i].name, " cannot be padded with ",
                        counted(longer, "item"), ": the memory limit allows ", grouped(most));
        inputs[i].pad_before = input.pad_before;
        inputs[i].pad_after = input.pad_after;
    }
}

void Kernel::fire_from(const std::atomic<bool> &release, bool needs_init)
{
    release_ = &release;
    if (!needs_init)
        phase_.store(Phase::live);
}

void Kernel::schedule() const
{
    if (is_settled())
        unit->pool.schedule(*unit);
}

Job Kernel::due_job(bool over, bool idle, bool must_change) const
{
    const Phase phase = phase_.load();
    if (phase == Phase::unborn && run.startup.is_turn_of(*this))
        return Job::init;
    if (phase != Phase::live || !release_->load())
        return Job::none;
    if (must_change && initialised_ && !run.cancelled()) [[unlikely]]
        return idle ? Job::change : Job::none;
    if (over || is_told_to_end())
        return idle && !(changes && changes->is_being_checked()) ? Job::finish : Job::none;
    return Job::fire;
}

// Sets how many items count as ample in each input. A larger backlog gains nothing, and at the end of the
// stream one worker alone may have to clear it.
void Kernel::note_pace()
{
    if (cost.total() == 0)
        return;
    const double share =
        static_cast<double>(run.settings.tuning.ample_backlog) / static_cast<double>(cost.total());
    for (const InputPort &input : inputs) {
        const double items =
            share * static_cast<double>(std::max(input.reserved(), input.queue->start) - input.queue->start);
        const GraphShape::Edge &rates = run.shape.queues[input.queue->index];
        const auto least = static_cast<double>(4 * unit->pool.size *
                                               std::max({rates.peek, rates.pop * cost.worthwhile_firings(),
                                                         input.queue->largest_request.load()}));
        input.queue->ample.store(static_cast<std::uint64_t>(std::min(std::max(items, least), 1e18)),
                                 std::memory_order_relaxed);
    }
}

Task *Kernel::begin_hook()
{
    assert_locked();
    assert((is_unborn() || is_firing()) && !is_busy());
    phase_.store(is_unborn() ? Phase::initialising : Phase::finishing);
    return &hook_task_;
}

void Kernel::HookTask::run(Worker &worker)
{
    succeeded_ = kernel_.call_hook(kernel_.is_finishing() ? Job::finish : Job::init, worker);
}

Kernel &Kernel::HookTask::retire(Worker &worker)
{
    kernel_.end_hook(succeeded_, worker.wakes);
    return kernel_;
}

void Kernel::end_hook(bool succeeded, WakeList &wakes)
{
    assert_locked();
    assert(is_in_hook());
    if (phase_.load() == Phase::initialising) {
        initialised_ = succeeded;
        phase_.store(Phase::live);
        if (changes)
            expect_change();
        run.startup.end_turn(wakes);
        return;
    }
    if (changes)
        changes->report_unreached();
    note_ending();
    close_queues(wakes);
    phase_.store(Phase::ended);
    run.gate.note({StepEvent::Kind::finish, this});
    run.kernel_ended();
}

void Kernel::note_ending()
{
    using enum Ending::Cause;
    ending.cause = chose_to_end_ ? chose : is_called_off() ? called_off : ran_out;
    for (const InputPort &input : inputs)
        ending.inputs.push_back(
            {input.queue->read.load() - input.queue->start - input.queue->given_back.load(), input.overlap});
    for (const OutputPort &output : outputs)
        ending.outputs.push_back({output.ring.written.load(), output.expected_items.load()});
}

void Kernel::fail_for_float_mode()
{
    if (note_failure())
        run.fail(name,
                 "it or a kernel that is fused with it changed the floating-point mode by calling another "
                 "file; include <fenv.h> in the file of the kernel that does so");
}

void Kernel::note_float_mode(Job job, FloatMode left)
{
    if (job == Job::fire && is_float_mode_trusted_ && function.form != DANBI_BLOCK)
        fail_for_float_mode();
    if (job != Job::fire || !spec.parallel)
        float_mode_ = left;
    else if (!firings_change_mode())
        firings_change_mode_.store(true, std::memory_order_relaxed);
}

void Kernel::close_queues(WakeList &wakes)
{
    for (OutputPort &output : outputs) {
        for (Queue *queue : output.ring.queues) {
            // A feedback queue may have been ended before, when its cycle ran dry.
            queue->end.store(std::min(queue->end.load(), output.ring.written.load()));
            wakes.add(*queue->reader);
        }
    }
    for (InputPort &input : inputs)
        close_input(*input.queue, wakes);
}

} // namespace danbi::runtime
