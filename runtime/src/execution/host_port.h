// One of the graph's own ports, when it runs as a library. It never fires: the host program's threads move
// its items.
#pragma once

#include "execution/kernel.h"
#include "execution/unit.h"

#include <thread>

namespace danbi::runtime {

class HostPort final : public Kernel {
public:
    using Kernel::Kernel;

    void prepare() override;
    bool can_run(Waits &waits) override;
    Task *claim(Worker &worker) override;
    bool is_busy() const override { return is_in_hook_; }
    void tick() override {}
    bool has_unread_firing(const InputPort &input) const override { return input.supply().items > 0; }
    void list_firings(std::vector<FiringState> &) override {}

    // For the host's threads. It waits for at least one item, or for room for one, until the deadline, and
    // gives the items moved. Nothing if the stream has ended.
    std::optional<std::size_t> move(char *items, std::size_t most, Nanos deadline);
    void close();

private:
    class HookTask final : public Task {
    public:
        explicit HookTask(HostPort &kernel) : kernel_(kernel) {}
        void run(Worker &) override {}
        Kernel &retire(Worker &worker) override;

    private:
        HostPort &kernel_;
    };

    Job next_job() const;
    void wake_sleepers();
    std::uint64_t available() const;
    std::size_t copy(char *items, std::size_t most, WakeList &wakes);
    void sleep(Nanos deadline);
    void add_waits_of_owner(Waits &waits);

    std::vector<HostPort *> others_;
    HookTask hook_task_{*this};
    bool is_in_hook_ = false, is_closed_ = false;
    std::optional<std::thread::id> owner_; // the last to move items here
    std::atomic<std::uint32_t> wakings_{0};

    Lock sleepers_lock_; // taken after any unit's
    std::vector<std::thread::id> sleepers_;
};

} // namespace danbi::runtime
