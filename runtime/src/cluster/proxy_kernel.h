// The proxy for a kernel of another rank. It starts and ends when the real one is known to have, so hooks
// keep their order and the end of a stream crosses ranks as it travels within one.
//
// If the real kernel offloads, the proxy also runs the batches that are sent here, with an init and a finish
// of its own.
#pragma once

#include "base/aligned_bytes.h"
#include "base/workspace.h"
#include "execution/block_context.h"
#include "execution/kernel.h"
#include "execution/script.h"
#include "execution/unit.h"

#include <functional>
#include <mutex>

namespace danbi::runtime {

class RemoteBatch;

class ProxyKernel final : public Kernel {
public:
    using Kernel::Kernel;

    void prepare() override {}
    bool can_run(Waits &) override { return has_work(); }
    Task *claim(Worker &worker) override;
    bool is_busy() const override { return in_flight_ > 0 || is_in_hook(); }
    void tick() override {}
    bool has_unread_firing(const InputPort &) const override { return false; }
    void list_firings(std::vector<FiringState> &) override {}

    // These take the unit's lock.
    void allow(Job hook, WakeList &wakes);
    void receive(RemoteBatch &incoming, WakeList &wakes);
    BlockContext &take_context(Worker &worker); // The first call runs the init hook.
    void give_back(BlockContext &context);

    void retire_batch() { --in_flight_; } // The caller holds the lock.

private:
    bool has_work() const;
    bool call_hook(Job hook, Worker &worker) override;
    void note_ending() override {} // The real kernel's has been sent.

    bool may_init_ DANBI_GUARDED_BY(unit->lock) = false, may_finish_ DANBI_GUARDED_BY(unit->lock) = false;
    std::size_t in_flight_ = 0;
    std::deque<RemoteBatch *> incoming_ DANBI_GUARDED_BY(unit->lock);

    std::once_flag set_up_;
    bool is_set_up_ = false;
    std::deque<BlockContext> contexts_;
    std::vector<BlockContext *> idle_contexts_ DANBI_GUARDED_BY(unit->lock);
};

// Another rank has sent this script here to be run. It owns copies of its inputs and outputs.
class RemoteBatch final : public Task {
public:
    explicit RemoteBatch(Run &run) : run_(run) {}

    // Allocates areas of these sizes for the script that has arrived, and returns its first kernel.
    ProxyKernel &prepare(std::span<const std::uint64_t> input_bytes,
                         std::span<const std::uint64_t> output_bytes);

    void run(Worker &worker) override;
    Kernel &retire(Worker &worker) override;

    ScriptRun calls;
    std::function<void()> when_done; // This is called under the unit's lock.

private:
    ProxyKernel &kernel_of(std::size_t call) const;

    Run &run_;
    Workspace memory_;
};

} // namespace danbi::runtime
