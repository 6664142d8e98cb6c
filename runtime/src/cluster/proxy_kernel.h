// The stand-in for a kernel of another rank. It is born and ends when the real one is known to have, so hooks
// keep their order and the end of a stream spreads across ranks as it does within one.
//
// If the real kernel spreads, the stand-in also runs the batches that are sent here, with an init and a
// finish of its own.
#pragma once

#include "execution/block_context.h"
#include "execution/kernel.h"
#include "execution/unit.h"

#include <mutex>

namespace danbi::runtime {

class RemoteBatch;

class ProxyKernel final : public Kernel {
public:
    using Kernel::Kernel;

    void prepare() override {}
    bool can_run(Waits &) override { return has_work(); }
    Task *claim(Worker &worker) override;
    bool is_busy() const override { return in_flight_ > 0; }
    void tick() override {}
    bool has_unread_firing(const InputPort &) const override { return false; }
    void list_firings(std::vector<FiringState> &) override {}

    // These take the unit's lock.
    void allow(Job hook, WakeList &wakes);
    void receive(RemoteBatch &guest, WakeList &wakes);

private:
    friend class RemoteBatch;

    class HookTask final : public Task {
    public:
        explicit HookTask(ProxyKernel &kernel) : kernel_(kernel) {}
        void run(Worker &worker) override;
        Kernel &retire(Worker &worker) override;

    private:
        ProxyKernel &kernel_;
    };

    bool has_work() const;

    // For guests, which hold no lock. The first call runs init.
    BlockContext &take_context(Worker &worker);
    void give_back(BlockContext &context);

    HookTask hook_task_{*this};
    bool may_init_ = false, may_finish_ = false;
    std::size_t in_flight_ = 0;
    std::deque<RemoteBatch *> guests_;

    std::once_flag set_up_;
    bool is_set_up_ = false;
    std::deque<BlockContext> contexts_;
    std::vector<BlockContext *> idle_contexts_;
};

} // namespace danbi::runtime
