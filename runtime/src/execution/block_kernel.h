// A kernel whose ports declare their rates. The runtime reserves for it, many firings at a time, in the
// batches that its FusedGroup plans. This class keeps the count of its firings, their contexts and their
// order.
//
// All calls come under the unit's lock, except await_turn and pass_turn.
#pragma once

#include "execution/block_context.h"
#include "execution/hold_back.h"
#include "execution/kernel.h"

namespace danbi::runtime {

class Batch;
class FusedGroup;
struct ChainPlan;

class BlockKernel final : public Kernel {
public:
    static constexpr std::size_t least_stack = std::size_t{8} << 20;

    BlockKernel(Run &run, KernelDescription &description);

    void take_settlement() override;
    void prepare() override;
    bool can_run(Waits &waits) override;
    Task *claim(Worker &worker) override;
    bool is_busy() const override;
    void tick() override;
    bool stop_holding_back(bool all_workers_rest) override;
    bool has_unread_firing(const InputPort &input) const override;
    void list_firings(std::vector<FiringState> &firings) override;

    void expect_change() override;
    void load_live_values() override;
    void end_change() override { --in_flight_; }

    void limit_firings(std::uint64_t count);

    // ---- What planners ask. A call that takes `waits` adds to them if its answer is 0 ----

    // A kernel wants to fire until it ends itself, and may do so until an input has run out too.
    // It does neither while a change is due, and the firings that it has left end at the next one.
    bool wants_to_fire() const
    {
        return due_job(has_stopped_itself() || is_lent_, false, must_change()) == Job::fire;
    }
    bool may_fire() const { return wants_to_fire() && !has_run_out(); }

    std::uint64_t claimed() const { return claimed_; }
    std::uint64_t firings_left() const { return std::min(limit_, std::max(change_at_, claimed_)) - claimed_; }
    std::uint64_t batch_firings() const { return batch_firings_; }
    std::uint64_t firings_wanted() const { return std::min(batch_firings_, firings_left()); }
    std::uint64_t firings_in_inputs() const; // This leaves out those that read padding behind the end.
    std::uint64_t firings_supplied(Waits &waits) const; // This leaves other workers their share at the end.
    std::uint64_t firings_with_room(Waits *waits) const;
    std::uint64_t most_while_shuffling() const;
    std::size_t in_flight() const { return in_flight_; }

    bool is_cheaper_than(double nanos_per_byte) const
    {
        return is_cheap_in_tiles(cost, widest_firing, nanos_per_byte);
    }
    double usual_cost() const { return cost.usual(claimed_); }

    // ---- What batches do ----

    BlockContext &begin_call(std::uint64_t firings, const Worker *worker);
    void end_call(BlockContext &context, Nanos duration, std::uint64_t made);

    // A cycle's runner makes the firings in between, and no batch may.
    BlockContext &begin_laps(const Worker &worker);
    void end_laps(BlockContext &context, Nanos duration, std::uint64_t made);

    // A sequential kernel makes its firings in order: a batch has the turn once all before its first were
    // made.
    bool awaits_own_turn(Waits &waits); // This asks for a batch that would start here.
    bool await_turn(std::uint64_t first, Worker &worker) const;
    void pass_turn(std::uint64_t next, WakeList *wakes);

    void park(Batch &batch);
    void hold_at_gate(Batch &batch);

    // These are fixed once the kernel is settled.
    std::vector<InputRate> pops;
    std::vector<std::size_t> pushes;
    std::uint64_t widest_firing = 1; // One firing moves at most this many bytes on any port.
    FusedGroup *group = nullptr;
    std::size_t place_in_group = 0, chain_length = 1;
    BlockKernel *next_in_chain = nullptr;

    // These change seldom.
    std::size_t offloaded = 0; // Other processes are making this many of the calls in flight.
    HoldBack hold_back;

private:
    bool call_hook(Job hook, Worker &worker) override;
    void note_ending() override;
    Job next_job(ChainPlan &plan, bool &is_left_to_region, Waits &waits);
    Batch *resumable(Waits &waits) DANBI_REQUIRES(unit->lock);
    Wait wait_for_turn(std::uint64_t firing)
    {
        return {Wait::Kind::turn, nullptr, 0, &fired_, &turn_alarm_, firing};
    }
    bool has_stopped_itself() const { return claimed_ >= limit_ || has_said_done(); }
    bool has_run_out() const;
    bool must_change() const { return claimed_ >= change_at_ && !has_said_done(); }
    std::uint64_t items_in_firing() const; // The position of a change counts these.
    void size_next_call();

    std::deque<BlockContext> contexts_; // A sequential kernel has just one.
    std::uint64_t change_at_ = never;   // This firing is the first to meet the next change.

    // Every batch writes these, so they share one cache line.
    alignas(cache_line) std::vector<BlockContext *> idle_contexts_ DANBI_GUARDED_BY(unit->lock);
    std::uint64_t batch_firings_ = 1;
    std::uint64_t limit_;
    std::uint64_t claimed_ = 0;
    std::size_t in_flight_ = 0;
    bool is_lent_ = false;

    std::vector<Batch *> parked_ DANBI_GUARDED_BY(unit->lock);  // These wait for their turn here.
    std::vector<Batch *> at_gate_ DANBI_GUARDED_BY(unit->lock); // These wait for a step before they commit.

    // The turn passes without the lock.
    alignas(cache_line) Position fired_;
    Alarm turn_alarm_;
};

} // namespace danbi::runtime
