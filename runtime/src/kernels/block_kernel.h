// A kernel whose ports declare their rates. The runtime reserves for it, many firings at a time, and where
// it can it carries the same batch on through the kernels after it without touching their queues.
#pragma once

#include "kernels/batch.h"
#include "kernels/kernel.h"

#include <array>

namespace danbi::runtime {

class Region;

class BlockKernel final : public Kernel {
public:
    static constexpr std::size_t longest_chain = 256;

    BlockKernel(Run &run, KernelDescription &description);

    void prepare() override;
    bool can_run(Waits &waits) override;
    Task *claim(Worker &worker) override;
    bool is_busy() const override { return in_flight_ > halted_.size(); }
    void tick() override;
    bool stop_holding_back(bool all_workers_rest) override;
    bool has_unread_firing(const InputPort &input) const override;
    std::uint64_t items_per_firing(const Port &port) const override;

    void list_firings(std::vector<FiringState> &firings) override;

    // Each reads the one before it, through a queue that can be bypassed.
    static void form_chain(std::span<BlockKernel *const> kernels);

    void limit_firings(std::uint64_t count);

    // In batch_spreading.cpp, under the unit's lock. `places` is how many batches all ranks can hold.
    bool is_worth_spreading() const;
    Outing *outing(std::uint64_t places, Pokes &pokes);

private:
    friend class Batch;
    friend class Region;
    friend class Slab;

    // A batch: how many firings of this kernel and of each one after it.
    struct Plan {
        explicit Plan(std::uint64_t allotment = UINT64_MAX) : allotment(allotment) { firings[0] = 1; }

        std::size_t length = 1;
        std::array<std::uint64_t, longest_chain> firings; // only `length` of them are set
        std::uint64_t allotment;                          // of this kernel
        bool gated = false;      // it is a single firing, whose commit must pass the gate
        bool is_regions = false; // there is no batch: the firings are left to a slab
    };

    class HookTask final : public Task {
    public:
        explicit HookTask(BlockKernel &kernel) : kernel_(kernel) {}
        void run(Worker &worker) override;
        Kernel &retire(Worker &worker) override;

        Job hook = Job::none;

    private:
        BlockKernel &kernel_;
        bool succeeded_ = false;
    };

    Job next_job(Plan &plan, Waits &waits);
    Batch *resumable(Waits &waits);
    bool has_stopped_itself() const { return claimed_ >= limit_ || done_.load(); }
    bool has_run_out() const;
    bool may_fire() const { return due_job(has_stopped_itself() || has_run_out(), false) == Job::fire; }

    // In batch_planning.cpp.
    bool make_plan(Plan &plan, Waits &waits);
    static bool extend(Plan &plan, std::uint64_t &units, BlockKernel *&last, std::uint64_t most_of_next);
    std::uint64_t firings_in_inputs() const;
    std::uint64_t firings_supplied(Waits &waits) const;
    std::uint64_t firings_with_room(Waits *waits) const;
    std::uint64_t firings_wanted() const { return std::min(ideal_firings_, limit_ - claimed_); }
    void size_batches();
    bool has_too_many_parked() const;
    std::uint64_t unfused_size(std::uint64_t firings) const;
    bool takes_less_than(double nanos_per_byte) const
    {
        return cost.per_firing() < nanos_per_byte * static_cast<double>(widest_firing_);
    }
    bool is_worth_fusing() const;
    bool holds_back() const
    {
        return away_ == 0 && is_worth_fusing() && outputs[0].reserved() >= holds_back_from_;
    }
    std::uint64_t unread_by_next() const { return outputs[0].reserved() - next_->inputs[0].reserved(); }

    // In batch_spreading.cpp.
    bool can_spread_with_next() const;
    double usual_cost() const;
    double nanos_of(const Plan &plan) const;
    bool is_heavy(const Plan &plan, const BlockKernel &last) const;

    void fetch_reservations(std::size_t stages) const; // of this kernel and those after it
    BlockContext &begin_call(const Worker *worker);
    void end_call(BlockContext &context, Nanos duration, std::uint64_t firings);

    std::vector<InputRate> pops_;
    std::vector<std::size_t> pushes_;
    std::uint64_t widest_firing_ = 1; // bytes, on any one port
    BlockKernel *next_ = nullptr;
    const BlockKernel *chain_end_ = this;
    std::size_t chain_length_ = 1;
    Region *region_ = nullptr;
    bool is_head_ = false;              // of that region
    std::deque<BlockContext> contexts_; // a sequential kernel has just one
    HookTask hook_task_{*this};

    // What every batch writes, on one line.
    alignas(cache_line) std::vector<BlockContext *> idle_contexts_;
    std::uint64_t ideal_firings_ = 1;
    std::uint64_t limit_;
    std::uint64_t claimed_ = 0;
    std::size_t in_flight_ = 0;
    std::size_t away_ = 0;        // of those, on other ranks
    std::vector<Batch *> parked_; // waiting for their turn here
    std::vector<Batch *> halted_; // waiting at the gate to commit

    std::uint64_t holds_back_from_ = 0;
    std::uint64_t releases_ = 0;
    std::uint64_t next_claimed_at_tick_ = never;
    bool next_stands_still_ = false;

    // A sequential kernel's turn, which passes without the lock.
    alignas(cache_line) Position fired_;
    Alarm turn_alarm_;
    std::atomic<bool> done_{false};
};

} // namespace danbi::runtime
