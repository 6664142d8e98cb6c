#include "kernels/batch.h"

#include "kernels/block_kernel.h"
#include "scheduling/worker.h"
#include "stepping/halt.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

// Per thread, so that a worker meets the same warm memory again. Batches never run on a fiber.
thread_local std::vector<std::unique_ptr<Batch>> spare_batches;
constexpr std::size_t most_spare_batches = 4;

} // namespace

danbi_status BlockContext::done_after(std::uint64_t count)
{
    if (job != Job::fire)
        return fail("danbi_done_after belongs in the fire function; in init, call danbi_set_firings");
    if (kernel.spec.parallel)
        return fail("danbi_done_after needs a sequential kernel; set parallel = false, or call "
                    "danbi_set_firings in init");
    if (count > offered)
        return fail(concat("danbi_done_after(k, ", count, ") is more than the ", offered,
                           " firings of this call; pass at most n"));
    made = count;
    return DANBI_DONE;
}

Batch &Batch::reserve(BlockKernel &first, std::span<const std::uint64_t> firings, bool gated, Worker &worker)
{
    if (spare_batches.empty())
        spare_batches.push_back(std::make_unique<Batch>());
    Batch &batch = *spare_batches.back().release(); // it owns itself until it retires
    spare_batches.pop_back();

    // Reservations must not move once they stand in line, so make room for all of them now.
    const std::size_t windows =
        first.inputs.size() + 2 * firings.size() + first.unit->kernels.back()->outputs.size();
    if (batch.windows_.size() < windows)
        batch.windows_.resize(windows);
    batch.stages_.clear();
    batch.windows_used_ = batch.next_ = 0;
    batch.gated_ = gated;
    BlockKernel *kernel = &first;
    for (std::size_t i = 0; i < firings.size(); ++i, kernel = kernel->next_)
        batch.reserve_stage(*kernel, firings[i], i + 1 == firings.size(), worker);
    return batch;
}

void Batch::reserve_stage(BlockKernel &kernel, std::uint64_t firings, bool is_last, const Worker &worker)
{
    const bool is_first = stages_.empty();
    stages_.push_back({.kernel = &kernel,
                       .context = &kernel.take_context(worker),
                       .first = kernel.claimed_,
                       .reserved = firings,
                       .windows = windows_used_});
    kernel.claimed_ += firings;
    ++kernel.in_flight_;

    for (std::size_t i = 0; i < kernel.inputs.size(); ++i) {
        Window &window = windows_[windows_used_++];
        const auto [pop, peek] = kernel.pops_[i];
        window.items = nullptr;
        if (is_first)
            window.items =
                kernel.inputs[i].reserve(window.reservation, (firings - 1) * pop + peek, firings * pop);
        else
            kernel.inputs[i].claim(window.reservation, firings * pop);
    }
    for (std::size_t i = 0; i < kernel.outputs.size(); ++i) {
        Window &window = windows_[windows_used_++];
        window.items = nullptr;
        if (is_last)
            window.items = kernel.outputs[i].reserve(window.reservation, firings * kernel.pushes_[i]);
        else
            kernel.outputs[i].bypass(window.reservation, firings * kernel.pushes_[i]);
    }
}

void Batch::run(Worker &worker)
{
    for (; next_ < stages_.size(); ++next_) {
        Stage &stage = stages_[next_];
        BlockKernel &kernel = *stage.kernel;
        if (!has_turn(stage, worker))
            return;
        if (const std::uint64_t firings = firings_possible(next_); firings > 0)
            call(stage, firings, worker);
        if (kernel.spec.parallel)
            continue;

        kernel.run.jitter();
        kernel.fired_.store(stage.first + stage.reserved);
        // After the last stage, retiring looks at the whole unit anyway.
        if (kernel.turn_alarm_.rings_at(stage.first + stage.reserved) && next_ + 1 < stages_.size()) {
            worker.pokes.add(kernel);
            if (!kernel.unit->is_brief())
                worker.pokes.flush();
        }
    }
}

bool Batch::has_turn(const Stage &stage, Worker &worker)
{
    const BlockKernel &kernel = *stage.kernel;
    const auto has_come = [&] { return kernel.fired_.load() == stage.first; };
    if (kernel.spec.parallel || has_come())
        return true;
    // Worth a wait: if another worker goes on with this batch, it must fetch it from this core.
    const bool came = spin_until(kernel.run.settings.placement.crowded ? 0 : 20 * microsecond, has_come);
    worker.book(Account::stall);
    return came;
}

std::uint64_t Batch::firings_possible(std::size_t stage) const
{
    const BlockKernel &kernel = *stages_[stage].kernel;
    if (kernel.done_.load() || kernel.run.cancelled())
        return 0;
    if (stage == 0)
        return stages_[0].reserved;
    const Stage &before = stages_[stage - 1];
    return before.made * before.kernel->pushes_[0] / kernel.pops_[0].pop;
}

void Batch::call(Stage &stage, std::uint64_t firings, Worker &worker)
{
    BlockKernel &kernel = *stage.kernel;
    BlockContext &context = *stage.context;
    const Window *window = &windows_[stage.windows];
    for (std::size_t i = 0; i < kernel.inputs.size(); ++i, ++window)
        context.set_field(kernel.function.inputs[i].field,
                          window->items ? window->items : between_[(next_ + 1) % 2].data());
    for (std::size_t i = 0; i < kernel.outputs.size(); ++i, ++window) {
        const std::size_t bytes = window->reservation.count * kernel.outputs[i].item_size;
        context.set_field(kernel.function.outputs[i].field,
                          window->items ? window->items : between_[next_ % 2].at_least(bytes));
    }
    context.set_field(offsetof(KernelHead, first), stage.first);
    context.job = Job::fire;
    context.offered = firings;
    context.made = never;

    worker.enter(kernel);
    const danbi_status status =
        call_kernel<danbi_status(const void *, std::size_t)>(kernel.function.fire, context.fields(), firings);
    if (status == DANBI_OK) {
        stage.made = firings;
    } else if (status == DANBI_DONE && context.made != never) {
        stage.made = context.made;
        kernel.done_.store(true);
    } else if (status == DANBI_DONE) {
        context.fail("a block kernel returned DANBI_DONE; return danbi_done_after(k, m) to say how many "
                     "firings it made");
    } else {
        context.check(status);
    }
    stage.duration = worker.leave(stage.made);
}

Kernel &Batch::retire(Worker &worker)
{
    if (next_ < stages_.size()) {
        stages_[next_].kernel->parked_.push_back(this);
        return *stages_[next_].kernel;
    }
    // Upstream first, so that no queue ever shows more items read than written.
    const auto commit_all = [&] {
        for (Stage &stage : stages_)
            commit(stage, worker.pokes);
    };
    BlockKernel &first = *stages_.front().kernel;
    if (!gated_) {
        commit_all();
    } else if (!first.run.gate.pass({Deed::Kind::firing, &first, nullptr, first_firing()}, commit_all)) {
        first.halted_.push_back(this);
        return first;
    }
    std::unique_ptr<Batch> self(this);
    if (spare_batches.size() < most_spare_batches)
        spare_batches.push_back(std::move(self));
    return first;
}

std::vector<OpenWindow> Batch::windows() const
{
    std::vector<OpenWindow> listed;
    const Window *window = windows_.data();
    for (const InputPort &input : stages_[0].kernel->inputs)
        input.list_windows((window++)->reservation, listed);
    for (const OutputPort &output : stages_[0].kernel->outputs)
        output.list_windows((window++)->reservation, listed);
    return listed;
}

void Batch::commit(Stage &stage, Pokes &pokes)
{
    BlockKernel &kernel = *stage.kernel;
    Window *window = &windows_[stage.windows];
    for (std::size_t i = 0; i < kernel.inputs.size(); ++i, ++window) {
        const std::uint64_t items = stage.made * kernel.pops_[i].pop;
        kernel.inputs[i].commit(window->reservation, items, pokes);
        if (!window->items)
            kernel.inputs[i].queue->fused_items.fetch_add(items, std::memory_order_relaxed); // a statistic
    }
    for (std::size_t i = 0; i < kernel.outputs.size(); ++i, ++window)
        kernel.outputs[i].commit(window->reservation, stage.made * kernel.pushes_[i], pokes);

    if (stage.made > 0)
        kernel.cost.record(stage.duration, stage.made);
    if (kernel.spec.parallel)
        kernel.idle_contexts_.push_back(stage.context);
    --kernel.in_flight_;
}

} // namespace danbi::runtime
