#include "kernels/batch.h"

#include "kernels/block_kernel.h"
#include "regions/region.h"
#include "scheduling/worker.h"
#include "stepping/halt.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

// Per thread, so that a worker meets the same warm memory again. Batches never run on a fiber.
thread_local std::vector<std::unique_ptr<Batch>> spare_batches;
constexpr std::size_t most_spare_batches = 2;

} // namespace

danbi_status BlockContext::done_after(std::uint64_t count)
{
    if (job != Job::fire)
        return fail("danbi_done_after belongs in the fire function; in init, call danbi_set_firings");
    if (kernel.spec.parallel)
        return fail("danbi_done_after needs a sequential kernel; set parallel = false, or call "
                    "danbi_set_firings in init");
    if (count > offered_)
        return fail(concat("danbi_done_after(k, ", count, ") is more than the ", offered_,
                           " firings of this call; pass at most n"));
    made_ = count;
    return DANBI_DONE;
}

BlockContext::Fired BlockContext::fire(std::uint64_t first, std::uint64_t firings)
{
    set_field(offsetof(KernelHead, first), first);
    job = Job::fire;
    offered_ = firings;
    made_ = never;
    kernel.enter_code();
    const danbi_status status =
        call_kernel<danbi_status(const void *, std::size_t)>(kernel.function.fire, fields(), firings);
    kernel.leave_code(Job::fire);
    if (status == DANBI_OK)
        return {firings, false};
    if (status == DANBI_DONE && made_ != never)
        return {made_, true};
    if (status == DANBI_DONE)
        fail("a block kernel returned DANBI_DONE; return danbi_done_after(k, m) to say how many firings it "
             "made");
    else
        check(status);
    return {0, status == DANBI_DONE};
}

Batch &Batch::reserve(BlockKernel &first, std::span<const std::uint64_t> firings, bool gated,
                      const Worker *worker)
{
    if (spare_batches.empty())
        spare_batches.push_back(std::make_unique<Batch>());
    Batch &batch = *spare_batches.back().release(); // it owns itself until it retires
    spare_batches.pop_back();

    // Reservations must not move once they stand in line, so make room for all of them now.
    const std::size_t windows = first.inputs.size() + 2 * firings.size() + first.chain_end_->outputs.size();
    if (batch.windows_.size() < windows)
        batch.windows_.resize(windows);
    batch.stages_.clear();
    batch.windows_used_ = batch.next_ = 0;
    batch.gated_ = gated;
    if (first.region_)
        first.region_->batch_begins();
    first.fetch_reservations(firings.size());
    BlockKernel *kernel = &first;
    for (std::size_t i = 0; i < firings.size(); ++i, kernel = kernel->next_)
        batch.reserve_stage(*kernel, firings[i], i + 1 == firings.size(), worker);
    return batch;
}

void Batch::reserve_stage(BlockKernel &kernel, std::uint64_t firings, bool is_last, const Worker *worker)
{
    const bool is_first = stages_.empty();
    stages_.push_back({.kernel = &kernel,
                       .context = &kernel.begin_call(worker),
                       .first = kernel.claimed_,
                       .reserved = firings,
                       .windows = windows_used_,
                       .is_light = kernel.takes_less_than(kernel.run.settings.tuning.tile_below)});
    kernel.claimed_ += firings;

    for (std::size_t i = 0; i < kernel.inputs.size(); ++i) {
        Window &window = windows_[windows_used_++];
        const auto [pop, peek] = kernel.pops_[i];
        window.firing_bytes = pop * kernel.inputs[i].item_size;
        if (is_first)
            window.items =
                kernel.inputs[i].reserve(window.reservation, (firings - 1) * pop + peek, firings * pop);
        else
            kernel.inputs[i].claim(window.reservation, firings * pop);
    }
    for (std::size_t i = 0; i < kernel.outputs.size(); ++i) {
        Window &window = windows_[windows_used_++];
        window.firing_bytes = kernel.pushes_[i] * kernel.outputs[i].item_size;
        if (is_last)
            window.items = kernel.outputs[i].reserve(window.reservation, firings * kernel.pushes_[i]);
        else
            kernel.outputs[i].bypass(window.reservation, firings * kernel.pushes_[i]);
    }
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
    first.fetch_reservations(stages_.size());
    if (!gated_) {
        commit_all();
    } else if (!first.run.gate.pass({Deed::Kind::firing, &first, nullptr, first_firing()}, commit_all)) {
        first.halted_.push_back(this);
        return first;
    }
    recycle(worker.pokes);
    return first;
}

void Batch::recycle(Pokes &pokes)
{
    if (const BlockKernel &first = *stages_.front().kernel; first.region_)
        first.region_->batch_ends(first, pokes);
    std::unique_ptr<Batch> self(this);
    if (spare_batches.size() < most_spare_batches)
        spare_batches.push_back(std::move(self));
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
        if (&stage != stages_.data())
            kernel.inputs[i].queue->count_fused(items);
    }
    for (std::size_t i = 0; i < kernel.outputs.size(); ++i, ++window)
        kernel.outputs[i].commit(window->reservation, stage.made * kernel.pushes_[i], pokes);
    kernel.end_call(*stage.context, stage.duration, stage.made);
}

} // namespace danbi::runtime
