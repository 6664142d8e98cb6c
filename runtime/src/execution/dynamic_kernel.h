// A kernel that reserves for itself. Its firings run on fibers and park when a reserve has to wait.
//
// It runs in one of two ways. When it runs *alone*, one fiber fires again and again on borrowed spans, with
// no tickets since nothing can overtake. When it *shares*, each firing has a fiber and a ticket. Sequential
// kernels always run alone, and parallel ones for as long as their firings are too short to gain from a
// second worker.
#pragma once

#include "execution/firing.h"
#include "execution/kernel.h"

namespace danbi::runtime {

class DynamicKernel final : public Kernel {
public:
    DynamicKernel(Run &run, KernelDescription &description);

    void link(const Port &issuer, const Port &port);

    void take_settlement() override;
    void prepare() override;
    bool can_run(Waits &waits) override;
    Task *claim(Worker &worker) override;
    bool is_busy() const override;
    void tick() override;
    bool has_unread_firing(const InputPort &input) const override;
    bool holds_push() const override;

    void list_firings(std::vector<FiringState> &firings) override;

    void expect_change() override;
    void load_live_values() override;
    void end_change() override;

    // A cycle's runner may have the one firing of a kernel that runs alone, be it parked or new. It gives the
    // firing back by retiring it.
    bool can_lend_firing() const;
    bool awaits_input() const; // Its firing is parked at an input, and holds nothing.
    Firing *lend_firing(const Worker &worker);

    // ---- Firings call these ----
    void retire(Firing &firing, WakeList &wakes);
    void release_scratch();

private:
    void note_ending() override;
    bool was_refused_at(std::size_t port) const;
    std::size_t index_of(const Port &port) const;
    PortCounts position() const;
    bool must_change() const DANBI_REQUIRES(unit->lock);
    bool knows_where_next_firing_starts() const DANBI_REQUIRES(unit->lock);
    Firing *resumable(Waits &waits, bool &congested) DANBI_REQUIRES(unit->lock);
    Job next_job(bool congested, Waits &waits) const DANBI_REQUIRES(unit->lock);
    Firing *idle_firing(const Worker &worker) DANBI_REQUIRES(unit->lock);
    void choose_how_to_run() DANBI_REQUIRES(unit->lock);

    const std::vector<BufferDescription> &buffers_;
    FiringOrder order_;
    std::deque<Firing> firings_;

    std::vector<Firing *> idle_ DANBI_GUARDED_BY(unit->lock);
    std::vector<Firing *> parked_ DANBI_GUARDED_BY(unit->lock);
    std::size_t in_flight_ DANBI_GUARDED_BY(unit->lock) = 0;
    std::size_t most_in_flight_ DANBI_GUARDED_BY(unit->lock) = 1;
    Firing *alone_ DANBI_GUARDED_BY(unit->lock) = nullptr; // This is the firing in flight, if it runs alone.
    const Firing *newest_ DANBI_GUARDED_BY(unit->lock) = nullptr; // This is null once that firing has ended.
    std::uint64_t firings_begun_ DANBI_GUARDED_BY(unit->lock) = 0;
    bool shares_ DANBI_GUARDED_BY(unit->lock) = false;
    Nanos began_sharing_at_ DANBI_GUARDED_BY(unit->lock) = 0; // This counts the kernel's own working time.
};

} // namespace danbi::runtime
