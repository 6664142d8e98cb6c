#include "execution/batch.h"

#include "execution/batch_layout.h"
#include "execution/block_kernel.h"
#include "execution/region_planner.h"
#include "execution/worker.h"

namespace danbi::runtime {

namespace {

// Each thread keeps its own spare batches, so that their memory stays in its cache.
thread_local std::vector<std::unique_ptr<Batch>> spare_batches;
constexpr std::size_t most_spare_batches = 8;

} // namespace

Batch &Batch::begin(FusedGroup &group, std::size_t first_member, std::size_t members, bool is_region)
{
    if (spare_batches.empty())
        spare_batches.push_back(std::make_unique<Batch>());
    Batch &batch = *spare_batches.back().release();
    spare_batches.pop_back();
    batch.group_ = &group;
    batch.phase_ = Phase::reserved;
    batch.is_void_ = false;
    batch.reservation.reset(group, first_member, members, is_region);
    if (!is_region)
        group.prefetch_reservations(first_member, members);
    return batch;
}

void Batch::seal(bool is_gated)
{
    is_gated_ = is_gated;
    script_.clear();
    if (reservation.is_region) {
        script_.inputs.push_back(reservation.entry_window());
        boundary_.measure(reservation);
    }
    if (group_->region)
        group_->region->batch_begins(*this);
}

void Batch::write_script(bool is_local)
{
    assert(phase_ == Phase::reserved);
    write_interior(reservation, script_, is_local);
    if (reservation.is_region)
        boundary_.add_copies(reservation, script_);
    phase_ = Phase::interior;
}

void Batch::run(Worker &worker)
{
    if (phase_ == Phase::reserved)
        write_script(true);
    if (phase_ == Phase::interior && run_interior(worker))
        note_calls(script_.script.calls, true);
    if (phase_ != Phase::boundary)
        return;
    reservation.stages[0].kernel().run.jitter();
    if (!group_->region->is_turn_of(*this))
        return;
    is_void_ = is_void_ || group_->region->is_broken() || !boundary_.make(reservation, script_, worker);
    if (!is_void_)
        note_calls(script_.script.calls, false);
    phase_ = Phase::made;
}

// Returns false if the batch must park, because it is not its turn at a sequential kernel.
bool Batch::run_interior(Worker &worker)
{
    const auto kernel_of = [this](std::size_t call) -> BlockKernel & {
        return static_cast<BlockKernel &>(script_.contexts[call]->kernel);
    };
    while (!script_.is_done()) {
        const std::size_t first = script_.next_call();
        if (!kernel_of(first).await_turn(awaited_firing(), worker))
            return false;
        script_.run_row(worker);
        // After the last row nobody needs a wake-up, since retiring looks at the whole unit.
        for (std::size_t i = first; i < script_.next_call(); ++i)
            kernel_of(i).pass_turn(script_.script.calls[i].first + script_.script.calls[i].firings,
                                   script_.is_done() ? nullptr : &worker.wakes);
        if (!script_.is_done())
            worker.poll();
    }
    return true;
}

void Batch::note_calls(std::span<const Script::Call> calls, bool of_interior)
{
    auto call = calls.begin();
    for (BatchReservation::Stage &stage : reservation.stages) {
        if (call != calls.end() && call->kernel == stage.kernel().index) {
            stage.made += call->made;
            stage.duration += call++->duration;
        }
    }
    if (of_interior) {
        is_void_ = reservation.is_region && calls.back().made < calls.back().firings;
        phase_ = reservation.is_region ? Phase::boundary : Phase::made;
    }
}

Kernel &Batch::retire(Worker &worker)
{
    assert(phase_ != Phase::reserved);
    BlockKernel &first = reservation.stages[0].kernel();
    if (phase_ == Phase::interior) {
        auto &awaited = static_cast<BlockKernel &>(script_.contexts[script_.next_call()]->kernel);
        awaited.park(*this);
        return awaited;
    }
    const auto commit_all = [&] { commit(worker.wakes); };
    if (phase_ == Phase::boundary) {
        awaits_boundary = true;
    } else if (!is_gated_) {
        commit_all();
        recycle();
    } else if (first.run.gate.pass({StepEvent::Kind::firing, &first, nullptr, first_firing()}, commit_all)) {
        recycle();
    } else {
        first.hold_at_gate(*this);
    }
    return first;
}

void Batch::commit(WakeList &wakes)
{
    assert(phase_ == Phase::made && !awaits_boundary);
    if (!reservation.is_region)
        group_->prefetch_reservations(reservation.first_member, reservation.stages.size());
    if (is_void_)
        for (BatchReservation::Stage &stage : reservation.stages)
            stage.made = 0;
    reservation.commit(wakes);
    if (reservation.is_region && !is_void_)
        boundary_.store_unread(reservation);
    if (group_->region)
        group_->region->batch_ends(*this, is_void_, wakes);
}

void Batch::recycle()
{
    std::unique_ptr<Batch> self(this);
    if (spare_batches.size() < most_spare_batches)
        spare_batches.push_back(std::move(self));
}

void Batch::offload()
{
    write_script(false);
    for (const BatchReservation::Stage &stage : reservation.stages)
        ++stage.kernel().offloaded;
}

void Batch::take_results(std::span<const Script::Call> calls, WakeList &wakes)
{
    assert(phase_ == Phase::interior);
    for (const BatchReservation::Stage &stage : reservation.stages)
        --stage.kernel().offloaded;
    note_calls(calls, true);
    wakes.add(reservation.stages[0].kernel());
    awaits_boundary = phase_ == Phase::boundary;
    if (!awaits_boundary) {
        commit(wakes);
        recycle();
    }
}

std::vector<OpenWindow> Batch::open_windows() const
{
    std::vector<OpenWindow> listed;
    const BatchReservation::PortHold *port = reservation.ports.data();
    for (const InputPort &input : reservation.stages[0].kernel().inputs)
        input.list_windows((port++)->reservation, listed);
    for (const OutputPort &output : reservation.stages[0].kernel().outputs)
        output.list_windows((port++)->reservation, listed);
    return listed;
}

} // namespace danbi::runtime
