// The stand-in for a kernel of another rank. It is born and ends when the real one is known to have, so hooks
// keep their order and the end of a stream spreads across ranks as it does within one.
//
// If the real kernel spreads, the stand-in also runs the batches that are sent here, with an init and a
// finish of its own.
#pragma once

#include "kernels/batch.h"
#include "kernels/kernel.h"

#include <mutex>

namespace danbi::runtime {

class GuestBatch;

class RemoteKernel final : public Kernel {
public:
    RemoteKernel(Run &run, KernelDescription &description);

    void prepare() override {}
    bool can_run(Waits &) override { return has_work(); }
    Task *claim(Worker &worker) override;
    bool is_busy() const override { return in_flight_ > 0; }
    void tick() override {}
    bool has_unread_firing(const InputPort &) const override { return false; }
    std::uint64_t items_per_firing(const Port &port) const override;
    void list_firings(std::vector<FiringState> &) override {}

    // These take the unit's lock.
    void allow(Job hook, Pokes &pokes);
    void receive(GuestBatch &guest, Pokes &pokes);

    const KernelDescription &description;

private:
    friend class GuestBatch;

    class HookTask final : public Task {
    public:
        explicit HookTask(RemoteKernel &kernel) : kernel_(kernel) {}
        void run(Worker &worker) override;
        Kernel &retire(Worker &worker) override;

    private:
        RemoteKernel &kernel_;
    };

    bool has_work() const;

    // For guests, which hold no lock. The first call runs init.
    BlockContext &take_context(Worker &worker);
    void give_back(BlockContext &context);

    HookTask hook_task_{*this};
    bool may_init_ = false, may_finish_ = false;
    std::size_t in_flight_ = 0;
    std::deque<GuestBatch *> guests_;

    std::once_flag set_up_;
    bool is_set_up_ = false;
    std::deque<BlockContext> contexts_;
    std::vector<BlockContext *> idle_contexts_;
};

} // namespace danbi::runtime
