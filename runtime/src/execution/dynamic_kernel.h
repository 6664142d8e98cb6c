// A kernel that reserves for itself. Its firings run on fibers and park when a reserve has to wait.
//
// It runs in one of two ways. Alone: one fiber fires again and again on spans lent to it, with no tickets
// since nothing can overtake. Shared: each firing has a fiber and a ticket. Sequential kernels always run
// alone, and parallel ones for as long as their firings are too short to gain from a second worker.
#pragma once

#include "execution/firing.h"
#include "execution/kernel.h"

namespace danbi::runtime {

// What the firings of a kernel share about one of its ports.
//
// A firing has one ticket, for all links. Taking it puts the firing in line at every linked port, it has
// the turn where it stands at the front, and it gives up a turn, now or in advance, by leaving that line
// (tests/models/ticket_turn.pml).
struct PortOrder {
    static constexpr std::size_t unlinked = SIZE_MAX;

    bool is_linked() const { return issuer != unlinked; }

    Port *port = nullptr;
    std::size_t issuer = unlinked; // the position of the port that issues for this one
    IntrusiveList<Access> turns;
    bool exhausted = false; // a firing got NULL here, so all later ones do
    std::uint64_t span = 0; // items to lend at a time
};

class DynamicKernel final : public Kernel {
public:
    DynamicKernel(Run &run, KernelDescription &description);

    void link(const Port &issuer, const Port &port);

    void prepare() override;
    bool can_run(Waits &waits) override;
    Task *claim(Worker &worker) override;
    bool is_busy() const override { return in_flight_ > parked_.size(); }
    void tick() override;
    bool has_unread_firing(const InputPort &input) const override;
    bool holds_push() const override;

    void list_firings(std::vector<FiringState> &firings) override;

    const std::vector<BufferDescription> &robs;

private:
    friend class Firing;

    std::size_t position_of(const Port &port) const;
    Firing *resumable(Waits &waits, bool &congested);
    Job next_job(bool congested, Waits &waits) const;
    Firing *idle_firing(const Worker &worker);
    void retire(Firing &firing, WakeList &wakes);
    void choose_how_to_run();

    std::vector<PortOrder> ports_; // inputs, then outputs
    bool may_share_ = false;
    std::size_t most_in_flight_ = 1;
    std::deque<Firing> firings_;
    std::vector<Firing *> idle_;
    std::vector<Firing *> parked_;

    std::size_t in_flight_ = 0;
    Firing *alone_ = nullptr; // the one in flight, if it runs alone
    bool shares_ = false;
    Nanos began_sharing_at_ = 0; // in its own working time

    bool ending_ = false;
    std::uint64_t begun_ = 0; // firings
    std::uint64_t next_ticket_;
    std::uint64_t last_valid_ticket_ = never; // that of the firing which ended the kernel
};

} // namespace danbi::runtime
