// The proxy for a kernel of another rank. It starts and ends when the real one is known to have, so hooks
// keep their order and the end of a stream crosses ranks as it travels within one.
//
// If the real kernel offloads, the proxy also runs the batches that are sent here, with an init and a finish
// of its own. It then makes every change that the real kernel has met, in order, before the next batch.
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

    void load_live_values() override;

    // These take the unit's lock.
    void follow(AppliedChange change, WakeList &wakes);
    void allow(Job hook, WakeList &wakes);
    void receive(RemoteBatch &incoming, WakeList &wakes);
    BlockContext &take_context(Worker &worker); // This runs the init hook and the changes that are due.
    void give_back(BlockContext &context);

    void retire_batch() { --in_flight_; } // The caller holds the lock.

private:
    // Makes the changes of a kernel that gets no batches, so that they do not pile up.
    struct CatchUp final : Task {
        explicit CatchUp(ProxyKernel &kernel) : kernel(kernel) {}
        void run(Worker &worker) override { kernel.give_back(kernel.take_context(worker)); }
        Kernel &retire(Worker &) override
        {
            kernel.retire_batch();
            return kernel;
        }

        ProxyKernel &kernel;
    };

    bool has_work() const;
    bool is_far_behind() const;
    void make_changes(Worker &worker);
    bool call_hook(Job hook, Worker &worker) override;
    void note_ending() override {} // The real kernel's has been sent.

    bool may_init_ DANBI_GUARDED_BY(unit->lock) = false, may_finish_ DANBI_GUARDED_BY(unit->lock) = false;
    std::size_t in_flight_ = 0;
    std::deque<RemoteBatch *> incoming_ DANBI_GUARDED_BY(unit->lock);

    std::deque<AppliedChange> unmade_ DANBI_GUARDED_BY(unit->lock);
    std::mutex changing_; // A batch waits here while another makes the changes that both need.
    CatchUp catch_up_{*this};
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
