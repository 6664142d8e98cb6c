// One of the graph's own ports, when it runs as a library. It never fires: the host program's threads move
// its items.
#pragma once

#include "execution/kernel.h"

#include <thread>

namespace danbi::runtime {

class HostPort final : public Kernel {
public:
    using Kernel::Kernel;

    void prepare() override;
    bool can_run(Waits &waits) override;
    Task *claim(Worker &worker) override;
    bool is_busy() const override { return is_in_hook(); }
    void tick() override {}
    bool has_unread_firing(const InputPort &input) const override { return input.supply().items > 0; }
    void list_firings(std::vector<FiringState> &) override {}

    // The host's threads call this. It waits until the deadline for at least one item, or room for one. It
    // returns how many were moved, or nothing if the stream has ended.
    std::optional<std::size_t> move(char *items, std::size_t most, Nanos deadline);
    void close();
    // An output then stays open until an item shows that the host has left something, or its stream ends.
    void close_at_next_item();

    // Once the port has ended, this tells whether more items might have come.
    bool was_cut_short() const { return was_cut_short_; }

private:
    enum class Closing : std::uint8_t { never, at_next_item, now };

    void close(Closing closing);
    bool is_closed() const DANBI_REQUIRES(unit->lock);
    Job next_job() const DANBI_REQUIRES(unit->lock);
    void add_own_wait(Waits &waits) const;
    void wake_sleepers();
    std::uint64_t available() const;
    std::size_t copy(char *items, std::size_t most, WakeList &wakes) DANBI_REQUIRES(unit->lock);
    void sleep(Nanos deadline) DANBI_REQUIRES(unit->lock);
    void add_waits_of_owner(Waits &waits) DANBI_REQUIRES(unit->lock);

    std::vector<HostPort *> others_;
    Closing closing_ DANBI_GUARDED_BY(unit->lock) = Closing::never;
    bool was_cut_short_ = false;
    // This thread was the last to move items here.
    std::optional<std::thread::id> owner_ DANBI_GUARDED_BY(unit->lock);
    std::atomic<std::uint32_t> wakings_{0};

    Lock sleepers_lock_{Lock::Level::leaf};
    std::vector<std::thread::id> sleepers_ DANBI_GUARDED_BY(sleepers_lock_);
};

} // namespace danbi::runtime
